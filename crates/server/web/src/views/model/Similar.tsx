// A search by shape, which more examples refine.

import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Model } from "../../api";
import { CompareLink } from "../../parts/CompareLink";
import { Switch } from "../../parts/controls";
import { conditions, Filters } from "../../parts/Filters";
import { FolderChoice } from "../../parts/FolderTree";
import { resultCount, Results } from "../../parts/Results";
import { Empty, Loaded } from "../../parts/states";
import { Thumbnail } from "../../parts/Tile";
import { isOn, parameter, refine } from "../../state/address";
import { useKeys } from "../../state/keyboard";
import { useApi } from "../../state/loading";
import { Explanation, MethodChoice } from "./Explanation";

const SIDES = { like: "More like", unlike: "Less like" };

type Side = keyof typeof SIDES;

function examples(side: Side): string[] {
  return parameter(side)?.split(",") ?? [];
}

function Example({ side, id }: { side: Side; id: string }): VNode {
  const { value: model, error } = useApi("/api/models/{id}", { path: { id } });
  const others = examples(side).filter((other) => other !== id);
  return (
    <span class={`chip ${side}`}>
      {model && <Thumbnail model={model} />}
      <span>
        {SIDES[side]} <bdi>{model?.name ?? (error && "a model that has gone")}</bdi>
      </span>
      <button aria-label="Remove this example" onClick={() => refine({ [side]: others.join() })}>
        ×
      </button>
    </span>
  );
}

export function Similar({ model }: { model: Model }): VNode {
  const query = {
    ...conditions(),
    like: [model.id, ...examples("like")].join(),
    unlike: parameter("unlike"),
    method: parameter("method"),
    same_size: isOn("same_size"),
    explain: isOn("explain") ? 5 : 0,
    fold: !isOn("unfolded"),
    count: resultCount(),
  };
  const found = useApi("/api/search", { query });

  // An example leaves the results, and would take the focus with it.
  const wantsFocus = useRef(false);
  useLayoutEffect(() => {
    if (!found.value || !wantsFocus.current) return;
    wantsFocus.current = false;
    document.querySelector<HTMLElement>(".results .tile > a")?.focus();
  }, [found.value]);
  function addExample(side: Side, id: string | undefined) {
    if (!id) return;
    wantsFocus.current = true;
    refine({ [side]: [...new Set([...examples(side), id])].join() });
  }
  const focused = () => document.activeElement?.closest<HTMLElement>(".results .tile")?.dataset.id;
  useKeys({ "+": () => addExample("like", focused()), "-": () => addExample("unlike", focused()) });

  const actions = (result: Model) => (
    <>
      <button
        aria-label="More like this"
        title="More like this"
        onClick={() => addExample("like", result.id)}
      >
        +
      </button>
      <button
        aria-label="Less like this"
        title="Less like this"
        onClick={() => addExample("unlike", result.id)}
      >
        −
      </button>
      <CompareLink a={model} b={result} />
    </>
  );
  return (
    <>
      <div class="toolbar">
        <FolderChoice
          label="Folder"
          filters={conditions()}
          chosen={query.folder}
          choose={(folder) => refine({ folder })}
        />
        <Filters />
        <Switch name="same_size">Same size</Switch>
        <Switch name="unfolded">Every file</Switch>
        <Switch name="explain">Explain</Switch>
        {(isOn("explain") || query.method) && <MethodChoice />}
      </div>
      <div class="chips">
        {(["like", "unlike"] as const).flatMap((side) =>
          examples(side).map((id) => <Example key={side + id} side={side} id={id} />),
        )}
      </div>
      <Loaded from={found} waiting="Searching" lingers>
        {(found) => (
          <>
            {isOn("explain") && <Explanation descriptors={found.descriptors} />}
            <Results found={found} actions={actions} />
            {found.results.length === 0 && (
              <Empty title="No other model matches">Loosen the filters, or index more models.</Empty>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
