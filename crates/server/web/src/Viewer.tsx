// Models in 3D, turned by pointer, touch or keys.

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { rounded } from "./format";
import { Failure, useLoad, Waiting } from "./loading";
import type { Layer, Stage } from "./stage";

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

interface Props {
  layers?: Layer[];
  error?: string;
  /** The sides of the box, to be shown along it. */
  extents?: number[];
}

export function Viewer({ layers, error, extents }: Props): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const labels = useRef<HTMLDivElement>(null);
  const [wantsSizes, setWantsSizes] = useState(true);
  const [isDrawn, setDrawn] = useState(false);
  const { value: stage, error: stageError } = useLoad(async (signal) => {
    const { Stage } = await import("./stage");
    signal.throwIfAborted();
    const stage = new Stage(canvas.current!, [...labels.current!.querySelectorAll("span")]);
    signal.addEventListener("abort", () => stage.dispose());
    return stage;
  }, []);
  const withSizes = wantsSizes && extents !== undefined;
  useEffect(() => {
    if (!stage || !layers) return;
    stage.show(layers, withSizes);
    setDrawn(true);
  }, [stage, layers, withSizes]);

  function onKeyDown(event: KeyboardEvent) {
    const action = KEYS[event.key];
    if (!action || !stage || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(stage);
  }
  const failure = error ?? (stageError && `The viewer needs WebGL 2. ${stageError}`);
  return (
    <div class="viewer" aria-busy={!isDrawn && !failure}>
      <canvas
        ref={canvas}
        tabIndex={0}
        role="img"
        aria-label="3D view; the arrow keys turn it"
        onKeyDown={onKeyDown}
      />
      <div ref={labels} class="sizes" hidden={!withSizes || !isDrawn}>
        {[0, 1, 2].map((axis) => (
          <span key={axis}>{rounded(extents?.[axis] ?? 0)} mm</span>
        ))}
      </div>
      {failure ? <Failure error={failure} /> : !isDrawn && <Waiting />}
      <div class="controls" hidden={!isDrawn}>
        {extents && (
          <button aria-pressed={wantsSizes} onClick={() => setWantsSizes(!wantsSizes)}>
            Sizes
          </button>
        )}
        <button onClick={() => stage?.resetView()}>Reset view</button>
      </div>
    </div>
  );
}
