// Models in 3D, turned by pointer, touch or keys.

import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../api";
import { Failure, Waiting } from "../parts/states";
import { storedCell, useCell } from "../state/cell";
import { useLoad, type Loading } from "../state/loading";
import type { Layer } from "./objects";
import type { Spot, Stage } from "./stage";

const STEP = Math.PI / 12;

const KEYS: Record<string, (stage: Stage) => void> = {
  ArrowLeft: (stage) => stage.turn(-STEP, 0),
  ArrowRight: (stage) => stage.turn(STEP, 0),
  ArrowUp: (stage) => stage.turn(0, -STEP),
  ArrowDown: (stage) => stage.turn(0, STEP),
  "+": (stage) => stage.zoom(1.2),
  "-": (stage) => stage.zoom(1 / 1.2),
  Home: (stage) => stage.resetView(),
};

const wantsSizes = storedCell(localStorage, "sizes", true);

interface Props {
  /** What the panes come from. */
  from: Loading<unknown>;
  panes?: Layer[][];
  /** The sides of the box along x, y and z, to be shown along it. */
  sizes?: string[];
  /** The view turns to each new one. */
  spot?: Spot;
  /** Captions to lay over it. */
  children?: ComponentChildren;
}

export function Viewer({ from, panes, sizes, spot, children }: Props): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const labels = useRef<HTMLDivElement>(null);
  const [stage, setStage] = useState<Stage>();
  const [refusal, setRefusal] = useState<string>();
  const code = useLoad(["stage"], () => import("./stage"), "fixed");
  useLayoutEffect(() => {
    if (!code.value) return;
    try {
      const made = new code.value.Stage(canvas.current!, [...labels.current!.querySelectorAll("span")]);
      setStage(made);
      return () => made.dispose();
    } catch (cause) {
      setRefusal(`The viewer needs WebGL 2. ${messageOf(cause)}`);
    }
  }, [code.value]);

  const withSizes = useCell(wantsSizes) && sizes !== undefined;
  useLayoutEffect(() => stage?.showOutline(withSizes), [stage, withSizes]);
  useLayoutEffect(() => panes && stage?.show(panes), [stage, panes]);
  useLayoutEffect(() => spot && panes && stage?.visit(spot), [stage, spot, panes?.length]);

  function onKeyDown(event: KeyboardEvent) {
    const action = KEYS[event.key];
    if (!action || !stage || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(stage);
  }
  const failure = from.error ?? code.error ?? refusal;
  const isDrawn = Boolean(stage && panes && !failure);
  return (
    <div class="viewer" aria-busy={!isDrawn && !failure}>
      <canvas
        ref={canvas}
        tabIndex={0}
        role="img"
        aria-label="3D view; the arrow keys turn it"
        style={{ visibility: isDrawn ? undefined : "hidden" }}
        onKeyDown={onKeyDown}
      />
      <div ref={labels} class="sizes" hidden={!withSizes || !isDrawn}>
        {[0, 1, 2].map((axis) => (
          <span key={axis}>{sizes?.[axis]}</span>
        ))}
      </div>
      {failure ? <Failure error={failure} retry={from.retry} /> : isDrawn ? children : <Waiting />}
      <div class="controls" hidden={!isDrawn}>
        {sizes && (
          <button data-repeats aria-pressed={withSizes} onClick={() => wantsSizes.set(!withSizes)}>
            Sizes
          </button>
        )}
        <button onClick={() => stage?.resetView()}>Reset view</button>
      </div>
    </div>
  );
}
