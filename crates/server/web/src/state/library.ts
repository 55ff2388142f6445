// What every view knows of the library. It is polled, so views follow scans and other programs.

import { getJson, messageOf, type Schemas } from "../api";
import { Cell, useCell } from "./cell";

const POLL_MS = 700;
/** A large library is slow to summarise, so polling rests this many times as long as it took. */
const REST_FACTOR = 4;
const LONGEST_REST_MS = 5000;
/** During a long scan, what is slow to load follows it at this interval. */
const SETTLE_MS = 10_000;

interface Library {
  status?: Schemas["Status"];
  /** Why the server cannot be asked. */
  error?: string;
  /** Changes with anything in the library, and whenever the cause of an error may have gone. */
  revision: string;
  /** Like `revision`, but it rests during a scan. */
  settled: string;
}

export const library = new Cell<Library>({ revision: "", settled: "" });
let [asked, settledAt] = [0, 0];
/** Counts the reasons to load again that the server cannot know of. */
let doubts = 0;
let timer: ReturnType<typeof setTimeout> | undefined;

export function useLibrary(): Library {
  return useCell(library);
}

/** The status, which every view has by the time that it is drawn. */
export function useStatus(): Schemas["Status"] {
  return useLibrary().status!;
}

/** Asks for the status now, and goes on polling. After the user's own change, nothing rests. */
export async function refresh({ isOwnChange = false } = {}): Promise<void> {
  const [turn, start] = [++asked, performance.now()];
  clearTimeout(timer);
  if (isOwnChange) [settledAt, doubts] = [-Infinity, doubts + 1];
  const outcome = await getJson("/api/status", {}).catch(messageOf);
  if (turn !== asked) return;
  const next = typeof outcome === "string" ? { ...library.value, error: outcome } : withStatus(outcome);
  if (JSON.stringify(next) !== JSON.stringify(library.value)) library.set(next);
  const rest = Math.min(Math.max(POLL_MS, REST_FACTOR * (performance.now() - start)), LONGEST_REST_MS);
  timer = setTimeout(() => document.hidden || void refresh(), rest);
}

function withStatus(status: Schemas["Status"]): Library {
  if (library.value.error) doubts++;
  const revision = `${status.revision}/${doubts}`;
  const rests = status.is_scanning && performance.now() < settledAt + SETTLE_MS;
  if (!rests) settledAt = performance.now();
  return { status, revision, settled: rests ? library.value.settled : revision };
}

export function followLibrary(): void {
  void refresh();
  document.addEventListener("visibilitychange", () => document.hidden || void refresh());
}
