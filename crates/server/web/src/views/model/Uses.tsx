// The plates and assemblies that hold a part.

import type { VNode } from "preact";
import type { Model, Schemas } from "../../api";
import { counted, whole } from "../../format";
import { FoldedReasons } from "../../parts/Reasons";
import { Loaded } from "../../parts/states";
import { Tiles } from "../../parts/Tile";
import { useApi, type Loading } from "../../state/loading";
import { verdictName } from "../../verdicts";

const LIMIT = 1000;

type Usage = Schemas["Usage"];

function places(uses: Usage[]): number {
  return uses.reduce((sum, { count }) => sum + count, 0);
}

/** One file's uses, where only those that are not the part as it is need a word. */
function detail(uses: Usage[]): string {
  const isPlain = ({ verdict }: Usage) => ["identical", "same", "remeshed", "within"].includes(verdict);
  const others = uses.filter((use) => !isPlain(use));
  return others.map((use) => `${use.count} × ${verdictName(use).toLowerCase()}`).join(", ");
}

export function useUses({ id, thumbnail }: Model): Loading<Schemas["Uses"]> {
  return useApi("/api/models/{id}/uses", thumbnail ? { path: { id }, query: { limit: LIMIT } } : undefined);
}

/** `versions` are the ids of the files that are the part itself in some form, and so do not use it. */
export function Uses({ found, versions }: { found: Loading<Schemas["Uses"]>; versions: string[] }): VNode {
  return (
    <section aria-label="Used in">
      <h2>Used in</h2>
      <Loaded
        from={found}
        waiting="Looking inside plates and assemblies. The first time, this reads every model."
      >
        {({ total, uses: all, skipped }) => {
          const uses = all.filter(({ model, count }) => count > 1 || !versions.includes(model.id));
          const files = new Map<string, Usage[]>();
          for (const use of uses) files.set(use.model.id, [...(files.get(use.model.id) ?? []), use]);
          const items = [...files.values()].map((uses) => ({
            model: uses[0]!.model,
            badge: { text: counted(places(uses), "time"), isVerdict: true },
            detail: detail(uses) || undefined,
          }));
          return (
            <>
              <p class="note">
                {uses.length === 0
                  ? "No plate or assembly holds this part."
                  : `Found ${counted(places(uses), "time")} in ${counted(files.size, "file")}.`}
                {total > LIMIT && ` Only the first ${whole(LIMIT)} are counted.`}
              </p>
              <Tiles items={items} />
              <FoldedReasons files={skipped} what="could not be looked into" />
            </>
          );
        }}
      </Loaded>
    </section>
  );
}
