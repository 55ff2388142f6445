// Shortcuts, and moving among tiles with the arrow keys.

import { useLayoutEffect } from "preact/hooks";

/** Runs the action of a key, unless the user is typing or a dialog is open. */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  useLayoutEffect(() => {
    function act(event: KeyboardEvent) {
      const isTaken = (event.target as Element).closest("input:not([type=checkbox]), select, dialog");
      const action = actions[event.key];
      if (!action || isTaken || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey)
        return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", act);
    return () => removeEventListener("keydown", act);
  });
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
