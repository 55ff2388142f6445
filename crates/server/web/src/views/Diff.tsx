// What changed between two folders, with their models paired by geometry.

import type { VNode } from "preact";
import type { Model, Schemas } from "../api";
import { counted, whole } from "../format";
import { Save, Switch } from "../parts/controls";
import { FolderChoice } from "../parts/FolderTree";
import { FoldedReasons } from "../parts/Reasons";
import { Empty, Loaded } from "../parts/states";
import { Tiles } from "../parts/Tile";
import { isOn, parameter, refine, useTitle } from "../state/address";
import { useApi } from "../state/loading";
import { RelatedPair } from "./duplicates/RelatedPair";

/** What must be made again comes first. The others are shown on request. */
const KINDS = {
  changed: "Changed",
  mirrored: "Mirrored",
  added: "Added",
  removed: "Removed",
  "re-exported": "Re-exported",
  unchanged: "Unchanged",
};

type Kind = keyof typeof KINDS;

function Outcome({ diff }: { diff: Schemas["FolderDiff"] }): VNode {
  const models = new Map(diff.models.map((model) => [model.path, model]));
  const alone = (paths: string[]) =>
    paths.flatMap((path) => models.get(path) ?? []).map((model) => ({ model }));
  const pairs = (kind: Kind) => diff.pairs.filter(({ status }) => status === kind);
  const countOf = (kind: Kind) => (kind === "added" || kind === "removed" ? diff[kind] : pairs(kind)).length;
  const kinds = (Object.keys(KINDS) as Kind[]).filter(countOf);
  const asked = kinds.find((kind) => kind === parameter("kind"));
  const shown = asked ? [asked] : kinds.filter((kind) => kind !== "re-exported" && kind !== "unchanged");

  function content(kind: Kind): VNode {
    if (kind === "added" || kind === "removed") return <Tiles items={alone(diff[kind])} />;
    if (kind === "unchanged") return <Tiles items={alone(pairs(kind).map((pair) => pair.new))} />;
    return (
      <div class="cards">
        {pairs(kind).map((pair) => {
          const [a, b] = [pair.old, pair.new].map((path): Model | undefined => models.get(path));
          const remark = pair.changes.length > 0 ? counted(pair.changes.length, "change") : undefined;
          return a && b && <RelatedPair key={a.id} a={a} b={b} relation={pair} remark={remark} />;
        })}
      </div>
    );
  }
  return (
    <>
      <div class="toolbar" role="group" aria-label="Kinds of change">
        {kinds.map((kind) => (
          <button
            key={kind}
            aria-pressed={kind === asked}
            onClick={() => refine({ kind: kind !== asked && kind })}
          >
            {whole(countOf(kind))} {kind}
          </button>
        ))}
      </div>
      {shown.length === 0 && <Empty title="No shape has changed" />}
      {shown.map((kind) => (
        <section key={kind} aria-label={KINDS[kind]}>
          <h2>{KINDS[kind]}</h2>
          {content(kind)}
        </section>
      ))}
      <FoldedReasons files={diff.skipped} what="could not be compared" />
    </>
  );
}

export function Diff(): VNode {
  useTitle("Compare folders");
  const [older, newer] = [parameter("old"), parameter("new")];
  const query = older && newer ? { old: older, new: newer, any_scale: isOn("any_scale") } : undefined;
  const diff = useApi("/api/diff", query && { query });
  return (
    <div class="page">
      <div class="toolbar">
        <h1>Compare folders</h1>
        {query && diff.value && <Save path="/api/diff" query={query} />}
      </div>
      <div class="toolbar">
        From
        <FolderChoice label="Old folder" chosen={older} choose={(old) => refine({ old })} />
        to
        <FolderChoice label="New folder" chosen={newer} choose={(folder) => refine({ new: folder })} />
        <button aria-label="Swap the folders" onClick={() => refine({ old: newer, new: older })}>
          Swap
        </button>
        <Switch name="any_scale">At any scale</Switch>
      </div>
      {query ? (
        <Loaded from={diff} waiting="Pairing the models by their geometry">
          {(diff) => <Outcome diff={diff} />}
        </Loaded>
      ) : (
        <Empty title="Choose two folders or archives">
          See which parts changed between two releases, whatever they are called now. To compare two models,
          open one and choose Compare on a result.
        </Empty>
      )}
    </div>
  );
}
