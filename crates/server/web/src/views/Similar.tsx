// A search by shape, which more examples refine.

import type { VNode } from "preact";
import { changed, go, numberParameter, parameter } from "../address";
import { answer, api, getModel } from "../api";
import { Choice, isOn, Switch } from "../controls";
import { conditions, Filters } from "../Filters";
import { counted } from "../format";
import { useKeys } from "../keyboard";
import { useLibrary } from "../library";
import { Empty, Loaded, useLoad } from "../loading";
import { Thumbnail, Tile } from "../Tile";
import { Explanation } from "./Explanation";

const STEP = 48;
const MOST_RESULTS = 1000;

type Side = "like" | "unlike";

function examples(side: Side): string[] {
  return parameter(side)?.split(",") ?? [];
}

function addExample(side: Side, id: string | undefined): void {
  if (id) go(changed({ [side]: [...new Set([...examples(side), id])].join() }));
}

function Example({ side, id }: { side: Side; id: string }): VNode {
  const model = useLoad((signal) => getModel(id, signal), [id]).value;
  const remove = () =>
    go(
      changed({
        [side]: examples(side)
          .filter((other) => other !== id)
          .join(),
      }),
    );
  return (
    <span class={`chip ${side}`}>
      {model && <Thumbnail model={model} />}
      <span>
        {side === "like" ? "More like" : "Less like"} <bdi>{model?.name ?? id}</bdi>
      </span>
      <button aria-label="Remove this example" onClick={remove}>
        ×
      </button>
    </span>
  );
}

export function Similar({ id }: { id: string }): VNode {
  const { status, settled } = useLibrary();
  const count = numberParameter("count") ?? STEP;
  const query = {
    ...conditions(),
    like: [id, ...examples("like")].join(),
    unlike: parameter("unlike"),
    method: parameter("method"),
    same_size: isOn("same_size"),
    explain: isOn("explain") ? 5 : 0,
    count,
  };
  const found = useLoad(
    (signal) => answer(api.GET("/api/search", { params: { query }, signal })),
    [location.search, settled],
  );
  const focused = () => document.activeElement?.closest<HTMLElement>(".results .tile")?.dataset.id;
  useKeys({ "+": () => addExample("like", focused()), "-": () => addExample("unlike", focused()) });

  const methods = [...(status?.methods ?? []), ...(status?.descriptors ?? [])].map(
    (name): [string, string] => (name === "default" ? ["", "Default method"] : [name, name]),
  );
  return (
    <>
      <div class="toolbar">
        <Choice name="method" label="Method" options={methods} />
        <Filters />
        <Switch name="same_size">Same size</Switch>
        <Switch name="explain">Explain</Switch>
      </div>
      <div class="chips">
        {(["like", "unlike"] as const).flatMap((side) =>
          examples(side).map((id) => <Example key={side + id} side={side} id={id} />),
        )}
      </div>
      <Loaded from={found} waiting="Searching">
        {({ results, descriptors, left_out, note }) => (
          <>
            {isOn("explain") && <Explanation descriptors={descriptors} />}
            {note && <p class="note">{note.charAt(0).toUpperCase() + note.slice(1)}.</p>}
            {left_out > 0 && (
              <p class="note">
                {counted(left_out, "shape")} cannot be found until the next scan describes them.
              </p>
            )}
            {results.length === 0 && (
              <Empty title="No other model matches">Loosen the filters, or index more models.</Empty>
            )}
            <div class="tiles results" aria-busy={found.busy}>
              {results.map(({ model, similarity }) => (
                <Tile key={model.id} model={model} badge={`${Math.floor(similarity * 100)}%`}>
                  <button
                    aria-label="More like this"
                    title="More like this"
                    onClick={() => addExample("like", model.id)}
                  >
                    +
                  </button>
                  <button
                    aria-label="Less like this"
                    title="Less like this"
                    onClick={() => addExample("unlike", model.id)}
                  >
                    −
                  </button>
                  <a href={`/compare/${id}/${model.id}`}>Compare</a>
                </Tile>
              ))}
            </div>
            {results.length === count && count < MOST_RESULTS && (
              <p class="pager">
                <button
                  onClick={() => go(changed({ count: Math.min(2 * count, MOST_RESULTS) }), { replace: true })}
                >
                  Show more
                </button>
              </p>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
