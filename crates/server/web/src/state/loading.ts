// Data from the server. It is known by a key, follows the library's changes, and is remembered so
// that a view which the user returns to is there at once.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { paths } from "../../schema";
import { getJson, messageOf, type Json, type Params } from "../api";
import { useLibrary } from "./library";

const MOST_REMEMBERED = 60;

export interface Loading<T> {
  /** The latest for this very key. It stays while it is loaded again, also if that fails. */
  value?: T;
  /** The value, or else that of the key before. */
  latest?: T;
  error?: string;
  /** Whether the value is missing or out of date, and on its way. */
  busy: boolean;
  retry: () => void;
}

/**
 * `live` data follows every change, and `settled` data waits for a scan to end. `fixed` data cannot
 * change under its key; it is large and not remembered, and is loaded again only after an error.
 */
type Pace = "live" | "settled" | "fixed";

interface Entry {
  key: string;
  revision: string;
  value?: unknown;
  error?: string;
}

const remembered = new Map<string, Entry>();

function remember(entry: Entry): void {
  remembered.delete(entry.key);
  remembered.set(entry.key, entry);
  if (remembered.size > MOST_REMEMBERED) remembered.delete(remembered.keys().next().value!);
}

/** `inputs` must name all that `load` depends on. Without them, nothing is loaded. */
export function useLoad<T>(
  inputs: unknown[] | undefined,
  load: (signal: AbortSignal) => Promise<T>,
  pace: Pace = "settled",
): Loading<T> {
  const library = useLibrary();
  const [own, setOwn] = useState<Entry>();
  const [attempt, setAttempt] = useState(0);
  const key = JSON.stringify(inputs ?? null);
  const entry = own?.key === key ? own : remembered.get(key);
  const present = `${pace === "settled" ? library.settled : library.revision}/${attempt}`;
  const wanted = pace === "fixed" && entry && !entry.error ? entry.revision : present;

  // A load is abandoned for another key, but not for a newer revision, or a scan would starve it.
  const asked = useRef({ key, revision: wanted });
  if (asked.current.key !== key || asked.current.revision === entry?.revision)
    asked.current = { key, revision: wanted };
  const { revision } = asked.current;
  useLayoutEffect(() => {
    if (!inputs) return;
    if (entry) setOwn(entry);
    if (entry?.revision === revision) return;
    const request = new AbortController();
    load(request.signal).then(
      (value) => {
        if (request.signal.aborted) return;
        if (pace !== "fixed") remember({ key, revision, value });
        setOwn({ key, revision, value });
      },
      (error) =>
        request.signal.aborted || setOwn({ key, revision, value: entry?.value, error: messageOf(error) }),
    );
    return () => request.abort();
  }, [key, revision]);

  return {
    value: entry?.value as T | undefined,
    latest: (entry ?? own)?.value as T | undefined,
    error: entry?.error,
    busy: inputs !== undefined && entry?.revision !== wanted,
    retry: () => setAttempt(attempt + 1),
  };
}

export function useApi<Path extends keyof paths>(
  path: Path,
  params: Params<Path> | undefined,
  pace?: Pace,
): Loading<Json<Path>> {
  return useLoad(params && [path, params], (signal) => getJson(path, params!, signal), pace);
}
