// Marking two models as not duplicates.

import type { VNode } from "preact";
import { answer, api, type Model } from "../../api";
import { Empty, Loaded } from "../../parts/states";
import { change } from "../../state/changes";
import { useApi } from "../../state/loading";
import { RelatedPair } from "./RelatedPair";

export function NotDuplicate({ a, b, isMarked }: { a: Model; b: Model; isMarked?: boolean }): VNode {
  const params = { path: { a: a.id, b: b.id } };
  const mark = () => answer(api.PUT("/api/distinct/{a}/{b}", { params }));
  const unmark = () => answer(api.DELETE("/api/distinct/{a}/{b}", { params }));
  async function flip() {
    await (isMarked ? unmark() : mark());
    return isMarked
      ? { text: `Took the mark off ${a.name} and ${b.name}.`, undo: mark }
      : { text: `Marked ${b.name} as not a duplicate of ${a.name}.`, undo: unmark };
  }
  return (
    <button onClick={() => void change(flip)}>{isMarked ? "Take the mark off" : "Not a duplicate"}</button>
  );
}

export function Distinct(): VNode {
  return (
    <Loaded from={useApi("/api/distinct", {})}>
      {(pairs) =>
        pairs.length === 0 ? (
          <Empty title="No pair is marked">
            “Not a duplicate” keeps two models out of one group and out of every clean-up.
          </Empty>
        ) : (
          <div class="cards">
            {pairs.map(({ a, b }) => (
              <RelatedPair key={`${a.id} ${b.id}`} a={a} b={b}>
                <NotDuplicate a={a} b={b} isMarked />
              </RelatedPair>
            ))}
          </div>
        )
      }
    </Loaded>
  );
}
