// A grid of any length, which loads and draws only the rows in sight.

import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Model, Query, Schemas } from "../api";
import { useStatus } from "../state/library";
import { useApi } from "../state/loading";
import { captions } from "./captions";
import { Tile } from "./Tile";

export const PAGE = 200;
const SPARE_ROWS = 1;
const GAP = 12;
const NARROWEST = 160;
const CAPTION = 78;
/** Browsers cut taller elements short, so a longer grid moves faster than its scroll bar. */
const TALLEST = 8_000_000;

interface Props {
  query: Query<"/api/models">;
  /** Its first `PAGE` models. */
  start: Schemas["ModelPage"];
}

function layOut(width: number, height: number, top: number, total: number) {
  const columns = Math.max(2, Math.floor((width + GAP) / (NARROWEST + GAP)));
  const rowHeight = Math.round((width + GAP) / columns) + CAPTION;
  const whole = Math.ceil(total / columns) * rowHeight;
  const shown = Math.min(whole, TALLEST);
  const passed = whole > TALLEST ? (top * (whole - height)) / (shown - height) : top;
  const row = Math.max(0, Math.floor(Math.min(passed, whole) / rowHeight) - SPARE_ROWS);
  const rows = Math.ceil(height / rowHeight) + 2 * SPARE_ROWS + 1;
  const end = Math.min((row + rows) * columns, total);
  return { columns, rowHeight, shown, shift: top - passed, first: row * columns, end };
}

/** The tiles of one page. They are made once, so scrolling redraws none that stay in sight. */
function usePage({ query, start }: Props, page: number, isNeeded: boolean): Map<number, [Model, VNode]> {
  const { roots } = useStatus();
  const params = { query: { ...query, offset: page * PAGE, limit: PAGE } };
  const loaded = useApi("/api/models", isNeeded && page > 0 ? params : undefined, "live").value;
  const models = (page === 0 ? start : loaded)?.models;
  return useMemo(() => {
    const all = captions(models ?? [], roots);
    return new Map(
      models?.map((model, at) => [page * PAGE + at, [model, <Tile model={model} caption={all[at]!} />]]),
    );
  }, [models]);
}

export function Grid(props: Props): VNode {
  const sheet = useRef<HTMLDivElement>(null);
  const { total } = props.start;
  const [{ columns, rowHeight, shown, shift, first, end }, setLayout] = useState(layOut(0, 0, 0, 0));
  useLayoutEffect(() => {
    const scroller = sheet.current!.closest(".scroller")!;
    function measure() {
      const next = layOut(sheet.current!.clientWidth, scroller.clientHeight, scroller.scrollTop, total);
      setLayout((layout) => (JSON.stringify(layout) === JSON.stringify(next) ? layout : next));
    }
    const observer = new ResizeObserver(measure);
    observer.observe(scroller);
    scroller.addEventListener("scroll", measure);
    measure();
    return () => {
      observer.disconnect();
      scroller.removeEventListener("scroll", measure);
    };
  }, [total]);

  // Each of three hooks keeps its page for as long as that is near the rows in sight.
  const firstPage = Math.floor(first / PAGE);
  const pages = [0, 1, 2].map((hook) => {
    const page = firstPage + ((hook - (firstPage % 3) + 3) % 3);
    return usePage(props, page, page * PAGE < Math.min(total, end + PAGE / 2));
  });
  const seen = new Set<string>();
  const cells = Array.from({ length: Math.max(0, end - first) }, (_, step) => {
    const place = first + step;
    const [model, tile] = pages[Math.floor(place / PAGE) % 3]!.get(place) ?? [];
    // During a scan, two pages can for a moment hold one model.
    const isNew = model && !seen.has(model.id) && seen.add(model.id);
    const style = {
      top: `${shift + Math.floor(place / columns) * rowHeight}px`,
      left: `calc(${place % columns} * (100% + ${GAP}px) / ${columns})`,
      width: `calc((100% + ${GAP}px) / ${columns} - ${GAP}px)`,
      height: `${rowHeight}px`,
    };
    return (
      <div key={isNew ? model.id : `blank ${place}`} style={style}>
        {isNew ? tile : <span class="thumbnail" />}
      </div>
    );
  });
  return (
    <div class="sheet" ref={sheet} style={{ height: `${shown}px` }}>
      {cells}
    </div>
  );
}
