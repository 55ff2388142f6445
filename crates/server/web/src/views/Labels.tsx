// The unlabelled models one at a time, beside the classes so far. The address names the one in hand,
// so no change in the library can put another in its place.

import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Model } from "../api";
import { counted, whole } from "../format";
import { LabelEditor } from "../parts/LabelEditor";
import { Empty, Failure, Loaded, Waiting } from "../parts/states";
import { Tiles } from "../parts/Tile";
import { addressOf, go, parameter, useTitle } from "../state/address";
import { Cell, useCell } from "../state/cell";
import { undo, undoable } from "../state/changes";
import { useKeys } from "../state/keyboard";
import { useApi } from "../state/loading";
import { Portrait } from "./model/Portrait";

const UPCOMING = 12;
/** In the address, it stands for the place after the last model. */
const END = "end";

/** The ids of the models that were in hand before, the latest last. */
const trail = new Cell<string[]>([]);

function take(id: string): void {
  go(addressOf("/labels", { model: id }), { replace: location.pathname === "/labels" });
}

function Classes(): VNode {
  return (
    <Loaded from={useApi("/api/classes", {})}>
      {(classes) => (
        <>
          <h2>{counted(classes.length, "class", "classes")}</h2>
          {classes.length === 0 && (
            <p class="note">
              Once a few models have labels, classes are suggested for the rest. If your folders are classes,{" "}
              <code>akin3d label folders</code> labels everything at once.
            </p>
          )}
          <div class="chips">
            {classes.map(({ name, shapes }) => (
              <a class="chip" key={name} href={addressOf("/", { class: name })}>
                <bdi>{name}</bdi> <small>{whole(shapes)}</small>
              </a>
            ))}
          </div>
        </>
      )}
    </Loaded>
  );
}

/** The unlabelled models after one. Until they arrive, the earlier list serves, so quick keys are not lost. */
function useUpcoming(after: string | undefined) {
  const query = { unlabelled: true, fold: true, after, limit: UPCOMING };
  const loading = useApi("/api/models", { query }, "live");
  const earlier = loading.latest?.models ?? [];
  const at = earlier.findIndex(({ id }) => id === after);
  const rest = at >= 0 && at + 1 < earlier.length ? earlier.slice(at + 1) : undefined;
  return { loading, models: loading.value?.models ?? rest, current: earlier[at] };
}

function InHand({ id }: { id: string }): VNode {
  const upcoming = useUpcoming(id);
  const loading = useApi("/api/models/{id}", { path: { id } }, "live");
  // The list that named it may be replaced before it has loaded, and keys must work meanwhile.
  const known = useRef<Model>(undefined);
  known.current = [loading.value, upcoming.current, known.current].find((it) => it?.id === id);
  const model = known.current;
  const earlier = useCell(trail);
  function next() {
    if (!upcoming.models) return;
    trail.set([...earlier, id]);
    take(upcoming.models[0]?.id ?? END);
  }
  function previous() {
    trail.set(earlier.slice(0, -1));
    take(earlier.at(-1) ?? id);
  }
  useKeys({ n: next, p: previous });
  const items = (upcoming.models ?? []).map((model) => ({
    model,
    href: addressOf("/labels", { model: model.id }),
  }));
  return (
    <div class="split">
      <div class="side">
        {loading.error ? (
          <Failure error={loading.error} />
        ) : model ? (
          <>
            <Portrait model={model} isBrief />
            <LabelEditor model={model} onLabel={next} onUndo={() => take(id)} />
          </>
        ) : (
          <Waiting />
        )}
        <p class="buttons">
          <button data-repeats disabled={earlier.length === 0} onClick={previous}>
            Previous
          </button>
          <button data-repeats onClick={next}>
            Skip
          </button>
          <button class="last" disabled={useCell(undoable).length === 0} onClick={undo}>
            Undo last
          </button>
        </p>
      </div>
      <section class="beside">
        <h2>{counted(upcoming.loading.latest?.passing ?? 0, "model")} to label</h2>
        <Tiles items={items} />
        <Classes />
      </section>
    </div>
  );
}

function Between({ isAtEnd }: { isAtEnd: boolean }): VNode {
  const { loading } = useUpcoming(undefined);
  const first = isAtEnd || loading.busy ? undefined : loading.value?.models[0];
  useLayoutEffect(() => first && take(first.id), [first]);
  return (
    <Loaded from={loading}>
      {({ passing }) => (
        <div class="page">
          <h1 class="unseen">Labels</h1>
          {passing === 0 && <Empty title="No model is without a label" />}
          {passing > 0 && isAtEnd && (
            <Empty title="That was the last">
              <a href="/labels">Go back to the {counted(passing, "model")} that you skipped</a>
            </Empty>
          )}
          <Classes />
        </div>
      )}
    </Loaded>
  );
}

export function Labels(): VNode {
  useTitle("Labels");
  const id = parameter("model");
  return id && id !== END ? <InHand id={id} /> : <Between isAtEnd={id === END} />;
}
