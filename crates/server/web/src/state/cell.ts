// State that outlives the components that show it.

import { useLayoutEffect, useReducer } from "preact/hooks";

export class Cell<T> {
  private readonly listeners = new Set<() => void>();

  constructor(private current: T) {}

  get value(): T {
    return this.current;
  }

  set(value: T): void {
    if (value === this.current) return;
    this.current = value;
    for (const listener of [...this.listeners]) listener();
  }

  /** Returns what ends the listening. */
  listen(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

/** The cell's value. The caller is drawn again whenever it changes. */
export function useCell<T>(cell: Cell<T>): T {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => cell.listen(() => redraw()), [cell]);
  return cell.value;
}

const stored = new Map<string, Cell<unknown>>();

/** A cell that outlives a reload too. In `localStorage`, the browser's tabs share it. */
export function storedCell<T>(storage: Storage, name: string, initial: T): Cell<T> {
  if (!stored.has(name)) {
    const parse = (text: string | null): unknown => (text ? JSON.parse(text) : initial);
    const cell = new Cell(parse(storage.getItem(name)));
    cell.listen(() => storage.setItem(name, JSON.stringify(cell.value)));
    addEventListener("storage", (event) => event.key === name && cell.set(parse(event.newValue)));
    stored.set(name, cell);
  }
  return stored.get(name) as Cell<T>;
}
