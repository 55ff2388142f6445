// The user's changes to the library. They are made one at a time, in order, and can be undone in turn.

import { messageOf } from "../api";
import { Cell } from "./cell";
import { refresh } from "./library";

export interface Notice {
  text: string;
  failed?: boolean;
  undo?: () => Promise<unknown>;
}

/** What came of the latest change. */
export const notice = new Cell<Notice | undefined>(undefined);
/** The changes that can be undone, the latest last. */
export const undoable = new Cell<Notice[]>([]);
let queue = Promise.resolve();

export function tellFailure(cause: unknown): void {
  notice.set({ text: messageOf(cause), failed: true });
}

/** Makes a change, tells the user what came of it, and has views load again. */
export function change(action: () => Promise<Notice | undefined>): Promise<void> {
  queue = queue.then(action).then((done) => {
    if (done?.undo) undoable.set([...undoable.value, done]);
    notice.set(done);
  }, tellFailure);
  return queue.then(() => refresh({ isOwnChange: true }));
}

export function undo(): void {
  void change(async () => {
    const last = undoable.value.at(-1);
    if (!last) return { text: "There is nothing to undo." };
    undoable.set(undoable.value.slice(0, -1));
    await last.undo?.();
    return { text: `Undone: ${last.text}` };
  });
}
