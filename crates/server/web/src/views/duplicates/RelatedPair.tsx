// Two models on a card, with how they are related.

import type { ComponentChildren, VNode } from "preact";
import type { Model, Schemas } from "../../api";
import { percent, rounded } from "../../format";
import { CompareLink } from "../../parts/CompareLink";
import { Tiles } from "../../parts/Tile";
import { verdictName } from "../../verdicts";

interface Props {
  a: Model;
  b: Model;
  relation?: Schemas["Relation"];
  /** In place of the shares. */
  remark?: string;
  /** Further buttons. */
  children?: ComponentChildren;
}

function Heading({ relation, remark }: { relation: Schemas["Relation"]; remark?: string }): VNode {
  const { verdict, shared, scale } = relation;
  const isPartial = ["near", "within", "contains", "revised"].includes(verdict);
  const facts = [
    Math.abs(scale - 1) >= 1e-3 && `${rounded(scale)} × the size`,
    remark ?? (isPartial && `${shared.map(percent).join(" and ")} shared`),
  ];
  return (
    <p>
      <b>{verdictName(relation, { isPair: true })}</b> <small>{facts.filter(Boolean).join(", ")}</small>
    </p>
  );
}

export function RelatedPair({ a, b, relation, remark, children }: Props): VNode {
  return (
    <div class="card">
      {relation && <Heading relation={relation} remark={remark} />}
      <Tiles items={[{ model: a }, { model: b }]} layout="pair" />
      <div class="buttons">
        <CompareLink a={a} b={b} />
        {children}
      </div>
    </div>
  );
}
