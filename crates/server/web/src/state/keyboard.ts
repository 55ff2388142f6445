// Shortcuts, moving among tiles with the arrow keys, and presses that were not meant twice.

import { useLayoutEffect } from "preact/hooks";

/** Runs the action of a key, unless the user is typing or a dialog is open. */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  useLayoutEffect(() => {
    function act(event: KeyboardEvent) {
      const isTaken = (event.target as Element).closest("input:not([type=checkbox]), select, dialog[open]");
      const action = actions[event.key];
      // Where there are no tiles, the arrow keys are left to scroll.
      const isIdle = event.key.startsWith("Arrow") && !document.querySelector(".tile");
      if (
        !action ||
        isTaken ||
        isIdle ||
        event.defaultPrevented ||
        event.ctrlKey ||
        event.metaKey ||
        event.altKey
      )
        return;
      event.preventDefault();
      if (!event.repeat || event.key.startsWith("Arrow")) action();
    }
    addEventListener("keydown", act);
    return () => removeEventListener("keydown", act);
  });
}

/**
 * A first click often changes what lies under the pointer, so the second of a double click would
 * act on something else. So would a key that is held. Controls with `data-repeats` take them all.
 */
export function ignoreRepeats(): void {
  let first: EventTarget | null = null;
  function ignore(event: Event) {
    event.preventDefault();
    event.stopPropagation();
  }
  function onClick(event: MouseEvent) {
    const target = event.target as Element;
    if (event.detail <= 1) first = target;
    else if (target !== first || target.closest(":is(a, button):not([data-repeats])")) ignore(event);
  }
  addEventListener("click", onClick, true);
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && ignore(event), true);
}

/** Focuses the nearest tile in a direction or, where none has the focus, the first in sight. */
export function focusTile(right: number, down: number): void {
  const tiles = [...document.querySelectorAll<HTMLElement>(".tile > a")];
  const place = tiles.indexOf(document.activeElement as HTMLElement);
  const from = tiles[place]?.getBoundingClientRect();
  if (!from) {
    const isInSight = (tile: HTMLElement) => {
      const { x, y, width } = tile.getBoundingClientRect();
      return tile.contains(document.elementFromPoint(x + width / 2, y + width / 2));
    };
    (tiles.find(isInSight) ?? tiles[0])?.focus();
  } else if (right !== 0) {
    tiles[place + right]?.focus();
  } else {
    const ahead = tiles
      .map((tile) => ({ tile, box: tile.getBoundingClientRect() }))
      .map(({ tile, box }) => ({
        tile,
        along: Math.round((box.y - from.y) * down),
        aside: Math.abs(box.x - from.x),
      }))
      .filter(({ along }) => along > from.height / 2);
    ahead.sort((a, b) => a.along - b.along || a.aside - b.aside)[0]?.tile.focus();
  }
}
