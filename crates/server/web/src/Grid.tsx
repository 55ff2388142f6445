// A grid of any length, which loads and draws only the rows in sight.

import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Schemas } from "./api";
import { Failure, useLoad, Waiting } from "./loading";
import { Tile } from "./Tile";

const PAGE = 200;
const SPARE_ROWS = 2;
const GAP = 12;
const CAPTION = 44;
/** Browsers cut taller elements short, so a longer grid moves faster than its scroll bar. */
const TALLEST = 8_000_000;

/** Where each listing was left, for the way back to it. */
const scrolled = new Map<string, number>();

type Page = Schemas["ModelPage"];

interface Props {
  /** What is listed. */
  listing: string;
  revision: string;
  load: (offset: number, limit: number, signal: AbortSignal) => Promise<Page>;
  onTotal: (total: number) => void;
  empty: ComponentChildren;
}

function layOut(width: number, height: number, top: number, total: number) {
  const columns = Math.max(2, Math.floor(width / (width < 600 ? 118 : 170)));
  const rowHeight = Math.round((width + GAP) / columns) + CAPTION;
  const whole = Math.ceil(total / columns) * rowHeight;
  const shown = Math.min(whole, TALLEST);
  const passed = whole > TALLEST ? (top * (whole - height)) / (shown - height) : top;
  const row = Math.max(0, Math.floor(Math.min(passed, whole) / rowHeight) - SPARE_ROWS);
  const rows = Math.ceil(height / rowHeight) + 2 * SPARE_ROWS + 1;
  const shift = top - passed + row * rowHeight;
  return { columns, rowHeight, shown, shift, first: row * columns, end: (row + rows) * columns };
}

export function Grid({ listing, revision, load, onTotal, empty }: Props): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const sheet = useRef<HTMLDivElement>(null);
  const [view, setView] = useState({ width: 0, height: 0, top: 0 });
  const [total, setTotal] = useState<number>();
  const pages = useRef(new Map<number, Page & { revision: string }>()).current;

  function measure() {
    if (!scroller.current || !sheet.current) return;
    const { clientHeight: height, scrollTop: top } = scroller.current;
    setView({ width: sheet.current.clientWidth, height, top });
  }
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    observer.observe(scroller.current!);
    measure();
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (total !== undefined) scroller.current!.scrollTop = scrolled.get(listing) ?? 0;
  }, [total === undefined]);

  const { columns, rowHeight, shown, shift, first, end } = layOut(
    view.width,
    view.height,
    view.top,
    total ?? 0,
  );
  const [firstPage, lastPage] = [Math.floor(first / PAGE), Math.floor((end + PAGE / 4) / PAGE)];
  const loading = useLoad(
    async (signal) => {
      for (let number = firstPage; number <= lastPage; number++) {
        if (pages.get(number)?.revision === revision) continue;
        const page = await load(number * PAGE, PAGE, signal);
        pages.set(number, { ...page, revision });
        setTotal(page.total);
        onTotal(page.total);
      }
    },
    [firstPage, lastPage, revision],
  );

  const places = Array.from(
    { length: Math.max(0, Math.min(end, total ?? 0) - first) },
    (_, step) => first + step,
  );
  const seen = new Set<string>();
  const tiles = places.map((place) => {
    const model = pages.get(Math.floor(place / PAGE))?.models[place % PAGE];
    // During a scan, two pages can for a moment hold one model.
    if (!model || seen.has(model.id)) return <span key={`blank ${place}`} class="thumbnail" />;
    seen.add(model.id);
    return <Tile key={model.id} model={model} />;
  });
  const onScroll = () => {
    scrolled.set(listing, scroller.current!.scrollTop);
    measure();
  };
  return (
    <div class="scroller" ref={scroller} onScroll={onScroll}>
      {loading.error && !total && <Failure error={loading.error} retry={loading.reload} />}
      {!loading.error && (total === undefined ? <Waiting /> : total === 0 && empty)}
      <div class="sheet" ref={sheet} style={{ height: `${shown}px` }}>
        <div
          class="rows"
          style={{
            gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
            gridAutoRows: `${rowHeight}px`,
            columnGap: `${GAP}px`,
            transform: `translateY(${shift}px)`,
          }}
        >
          {tiles}
        </div>
      </div>
    </div>
  );
}
