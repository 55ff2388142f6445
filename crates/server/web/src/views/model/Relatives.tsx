// A model's relatives by kind. Each was checked on its geometry.

import type { VNode } from "preact";
import type { Schemas } from "../../api";
import { date, percent } from "../../format";
import { CompareLink } from "../../parts/CompareLink";
import { Loaded } from "../../parts/states";
import { Tiles, type Item } from "../../parts/Tile";
import { useApi } from "../../state/loading";
import { verdictName } from "../../verdicts";
import { Uses, useUses } from "./Uses";

type Relative = Schemas["Relative"];
type Dated = Schemas["DatedModel"];

const KINDS = ["Copies", "Revisions", "The other hand", "Other sizes", "Supported and cut versions"] as const;

function kindOf({ verdict, mirrored }: Relative): (typeof KINDS)[number] {
  if (mirrored) return "The other hand";
  if (verdict === "scaled") return "Other sizes";
  if (verdict === "near" || verdict === "revised") return "Revisions";
  return verdict === "within" || verdict === "contains" ? "Supported and cut versions" : "Copies";
}

function itemOf(own: Dated, relative: Relative): Item & { model: Dated } {
  const { model, verdict, shared } = relative;
  const isOlder = kindOf(relative) === "Revisions" && (model.modified ?? 0) < (own.modified ?? 0);
  const share = verdict === "contains" ? `${percent(shared[0]!)} of this model` : undefined;
  return {
    model,
    badge: { text: verdictName(relative), isVerdict: true },
    detail: share ?? date(model.modified),
    actions: isOlder ? <CompareLink a={model} b={own} /> : <CompareLink a={own} b={model} />,
  };
}

function Kind({ own, kind, all }: { own: Dated; kind: string; all: Relative[] }): VNode | null {
  const items = all.filter((relative) => kindOf(relative) === kind).map((relative) => itemOf(own, relative));
  if (items.length === 0) return null;
  if (kind === "Revisions") {
    items.push({ model: own, badge: { text: "This one", isVerdict: false }, detail: date(own.modified) });
    items.sort((a, b) => (b.model.modified ?? 0) - (a.model.modified ?? 0));
  }
  return (
    <section aria-label={kind}>
      <h2>
        {kind} {kind === "Revisions" && <small>Newest first</small>}
      </h2>
      <Tiles items={items} />
    </section>
  );
}

export function Relatives({ model }: { model: Dated }): VNode {
  const relatives = useApi("/api/models/{id}/relatives", { path: { id: model.id } });
  const uses = useUses(model);
  // What holds the part more than once is a plate or an assembly, and no version of it.
  const isPlate = ({ model }: Relative) =>
    uses.value?.uses.some((use) => use.model.id === model.id && use.count > 1);
  return (
    <Loaded from={relatives} waiting="Checking the closest models on their geometry">
      {(all) => (
        <>
          {all.length === 0 && (
            <p class="note">No copy, revision, mirror image or other version was found.</p>
          )}
          {KINDS.map((kind) => (
            <Kind
              key={kind}
              own={model}
              kind={kind}
              all={all.filter((it) => it.verdict !== "within" || !isPlate(it))}
            />
          ))}
          {model.thumbnail && (
            <Uses
              found={uses}
              versions={all.filter((it) => it.verdict !== "within").map((it) => it.model.id)}
            />
          )}
        </>
      )}
    </Loaded>
  );
}
