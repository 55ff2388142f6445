// A ranking, in which each tile says why it is there.

import type { ComponentChildren, VNode } from "preact";
import type { Model, Schemas } from "../api";
import { counted, sentence } from "../format";
import { changed, go, numberParameter } from "../state/address";
import { reasons } from "../verdicts";
import { Tiles } from "./Tile";

const FIRST_RESULTS = 48;
const MOST_RESULTS = 1000;

/** How many results the address asks for. */
export function resultCount(): number {
  return Math.min(numberParameter("count") ?? FIRST_RESULTS, MOST_RESULTS);
}

interface Props {
  found: Schemas["Findings"];
  isByLooks?: boolean;
  actions?: (model: Model) => ComponentChildren;
}

export function Results({
  found: { results, note, left_out, unembedded },
  isByLooks,
  actions,
}: Props): VNode {
  const [badges, count] = [reasons(results, isByLooks), resultCount()];
  const items = results.map(({ model }, at) => ({ model, badge: badges[at], actions: actions?.(model) }));
  const showMore = () => go(changed({ count: Math.min(2 * count, MOST_RESULTS) }), { replace: true });
  return (
    <>
      {note && <p class="note">{sentence(note)}.</p>}
      {left_out > 0 && (
        <p class="note">{counted(left_out, "shape")} cannot be found until the next scan describes them.</p>
      )}
      {unembedded > 0 && (
        <p class="note">
          Vision has yet to see {counted(unembedded, "shape")}, so these results will improve.
        </p>
      )}
      <Tiles items={items} layout="tiles results" />
      {results.length >= count && count < MOST_RESULTS && (
        <p class="pager">
          <button onClick={showMore}>Show more</button>
        </p>
      )}
    </>
  );
}
