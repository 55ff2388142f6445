// The user's choices for a clean-up. They are kept in the browser until they are applied.

import type { Model, Schemas } from "../../api";
import { storedCell, useCell } from "../../state/cell";
import { useStatus } from "../../state/library";

export type Group = Schemas["ProposedGroup"];

export interface Choices {
  /** Whether the user has ticked a file or unticked it, and `undefined` if they have done neither. */
  of: (model: Model) => boolean | undefined;
  set: (models: Model[], isTicked: boolean | undefined) => void;
}

/** A choice is about one file with one content, so it follows a rename but not an edit. */
function keyOf({ id, content }: Model): string {
  return `${id} ${content}`;
}

export function useChoices(): Choices {
  const cell = storedCell<Record<string, boolean | undefined>>(
    localStorage,
    `ticks ${useStatus().library}`,
    {},
  );
  const ticks = useCell(cell);
  return {
    of: (model) => ticks[keyOf(model)],
    set: (models, isTicked) =>
      cell.set({ ...cell.value, ...Object.fromEntries(models.map((model) => [keyOf(model), isTicked])) }),
  };
}

/** A group as the user has chosen. If what they kept has gone since, the proposed file stays. */
export function decided({ keep, move }: Group, choices: Choices): Group {
  const all = [...keep, ...move];
  const unticked = all.filter((model) => !choices.of(model));
  const kept = unticked.length > 0 ? unticked : all.slice(0, 1);
  return { keep: kept, move: all.filter((model) => !kept.includes(model)) };
}
