// The user's word that two models are no duplicates.

import type { VNode } from "preact";
import { answer, api } from "../api";
import { useLibrary } from "../library";
import { Empty, Loaded, useLoad } from "../loading";
import { PlacedTile } from "./PlacedTile";

export function NotDuplicate({ a, b, isMarked }: { a: string; b: string; isMarked?: boolean }): VNode {
  const { change } = useLibrary();
  const params = { path: { a, b } };
  const mark = () => answer(api.PUT("/api/distinct/{a}/{b}", { params }));
  const unmark = () => answer(api.DELETE("/api/distinct/{a}/{b}", { params }));
  async function flip() {
    await (isMarked ? unmark() : mark());
    return isMarked
      ? { text: "The mark is gone.", undo: mark }
      : { text: "Marked as not a duplicate.", undo: unmark };
  }
  return (
    <button onClick={() => void change(flip)}>
      {isMarked ? "Unmark “not a duplicate”" : "Not a duplicate"}
    </button>
  );
}

export function Distinct(): VNode {
  const pairs = useLoad((signal) => answer(api.GET("/api/distinct", { signal })), [useLibrary().settled]);
  return (
    <Loaded from={pairs}>
      {(pairs) =>
        pairs.length === 0 ? (
          <Empty title="No pair is marked">
            “Not a duplicate” keeps two models out of one group and out of every clean-up.
          </Empty>
        ) : (
          <div class="cards">
            {pairs.map(({ a, b }) => (
              <section class="card" key={`${a.id} ${b.id}`}>
                <div class="pair">
                  <PlacedTile model={a} />
                  <PlacedTile model={b} />
                </div>
                <div class="buttons">
                  <a href={`/compare/${a.id}/${b.id}`}>Compare</a>
                  <NotDuplicate a={a.id} b={b.id} isMarked />
                </div>
              </section>
            ))}
          </div>
        )
      }
    </Loaded>
  );
}
