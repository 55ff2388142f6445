// Where the user was in each step of the history: how far things were scrolled, and on which link.
// Whatever scrolls is named by its `data-place`.

import { storedCell } from "./cell";

const MOST_PLACES = 100;
/** How long a place waits for its content to load. */
const PATIENCE_MS = 15_000;

interface Place {
  tops: Record<string, number>;
  link?: string | null;
}

const places = storedCell<[key: string, place: Place][]>(sessionStorage, "places", []);
let returning = new AbortController();

function scrollers(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>("[data-place]")];
}

export function leavePlace(key: string): void {
  returning.abort();
  const tops = Object.fromEntries(scrollers().map((it) => [it.dataset.place!, it.scrollTop]));
  const link = document.activeElement?.closest("main a")?.getAttribute("href");
  const others = places.value.filter(([other]) => other !== key).slice(-MOST_PLACES);
  places.set([...others, [key, { tops, link }]]);
}

/** Scrolls to the top: of everything, or of the results alone. */
export function resetPlace(onlyResults: boolean): void {
  returning.abort();
  for (const scroller of scrollers())
    if (!onlyResults || scroller.dataset.place === "results") scroller.scrollTop = 0;
}

/** Tries in each frame until the content has arrived, or the user has moved on. */
export function returnToPlace(key: string): void {
  const place = places.value.find(([other]) => other === key)?.[1];
  if (!place) return;
  const attempt = (returning = new AbortController());
  for (const name of ["wheel", "pointerdown", "keydown"])
    addEventListener(name, () => attempt.abort(), { signal: attempt.signal });
  const deadline = performance.now() + PATIENCE_MS;
  requestAnimationFrame(function retry(now) {
    if (attempt.signal.aborted) return;
    if (restore(place) || now > deadline) attempt.abort();
    else requestAnimationFrame(retry);
  });
}

/** Returns whether all of the place was there. */
function restore({ tops, link }: Place): boolean {
  const present = scrollers();
  const reached = Object.entries(tops).map(([name, top]) => {
    const scroller = present.find((it) => it.dataset.place === name);
    if (scroller) scroller.scrollTop = top;
    return Math.abs((scroller?.scrollTop ?? 0) - top) < 1;
  });
  const focus = link && document.querySelector<HTMLElement>(`main a[href="${CSS.escape(link)}"]`);
  if (focus) focus.focus({ preventScroll: true });
  return reached.every(Boolean) && Boolean(focus) === Boolean(link);
}
