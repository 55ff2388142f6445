// A small canvas on which to draw what to find, by pointer or by keys.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Dialog } from "../parts/Dialog";
import { Cell, useCell } from "../state/cell";
import { searchByPicture } from "./files";

const SIDE = 448;
const KEY_STEP = SIDE / 28;

type Point = [x: number, y: number];

const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The drawing stays, so that it can be improved after a search. */
const strokes = new Cell<Point[][]>([]);

function begin(point: Point): void {
  strokes.set([...strokes.value, [point, point]]);
}

function extend(point: Point): void {
  strokes.set([...strokes.value.slice(0, -1), [...(strokes.value.at(-1) ?? []), point]]);
}

function pointOf({ currentTarget, offsetX, offsetY }: PointerEvent): Point {
  const scale = SIDE / (currentTarget as Element).clientWidth;
  return [offsetX * scale, offsetY * scale];
}

export function Sketch({ close }: { close: () => void }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const lines = useCell(strokes);
  const [pen, setPen] = useState<{ at: Point; isDown: boolean }>({ at: [SIDE / 2, SIDE / 2], isDown: false });
  useLayoutEffect(() => {
    const context = canvas.current!.getContext("2d")!;
    context.reset();
    Object.assign(context, { lineWidth: 7, lineCap: "round", lineJoin: "round" });
    for (const line of lines) line.forEach((point, at) => context[at ? "lineTo" : "moveTo"](...point));
    context.stroke();
  }, [lines]);

  function onKeyDown(event: KeyboardEvent) {
    const way = ARROWS[event.key];
    if (way) {
      const at = pen.at.map((it, axis) => Math.min(Math.max(it + KEY_STEP * way[axis]!, 0), SIDE)) as Point;
      setPen({ ...pen, at });
      if (pen.isDown) extend(at);
    } else if (event.key === " ") {
      setPen({ ...pen, isDown: !pen.isDown });
      if (!pen.isDown) begin(pen.at);
    } else return;
    event.preventDefault();
  }
  function onPointerDown(event: PointerEvent) {
    canvas.current!.setPointerCapture(event.pointerId);
    begin(pointOf(event));
  }
  function search() {
    searchByPicture(canvas.current!);
    close();
  }
  return (
    <Dialog title="Draw what to find" close={close}>
      <div class="sketch">
        <canvas
          ref={canvas}
          width={SIDE}
          height={SIDE}
          tabIndex={0}
          role="img"
          aria-label="Drawing; the arrow keys move the pen, and the space bar lowers or lifts it"
          onKeyDown={onKeyDown}
          onPointerDown={onPointerDown}
          onPointerMove={(event) =>
            event.currentTarget.hasPointerCapture(event.pointerId) && extend(pointOf(event))
          }
        />
        <span
          class="pen"
          style={{ left: `${(100 * pen.at[0]) / SIDE}%`, top: `${(100 * pen.at[1]) / SIDE}%` }}
        />
      </div>
      <div class="buttons">
        <button data-repeats disabled={lines.length === 0} onClick={() => strokes.set(lines.slice(0, -1))}>
          Undo a line
        </button>
        <button disabled={lines.length === 0} onClick={() => strokes.set([])}>
          Clear
        </button>
        <button class="primary last" disabled={lines.length === 0} onClick={search}>
          Search
        </button>
      </div>
    </Dialog>
  );
}
