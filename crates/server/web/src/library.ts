// What every view knows of the library. It is polled, so views follow scans and other programs.

import { createContext } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { answer, api, messageOf, type Schemas } from "./api";
import { useLoad } from "./loading";

const POLL_WHILE_BUSY_MS = 700;
const POLL_WHILE_IDLE_MS = 2000;

export interface Notice {
  text: string;
  failed?: boolean;
  undo?: () => Promise<unknown>;
}

export interface Library {
  status?: Schemas["Status"];
  error?: string;
  /** Changes whenever the library is seen to. */
  revision: string;
  /** Like `revision`, but it rests during a scan: for what is slow to load. */
  settled: string;
  notice?: Notice;
  tell: (notice?: Notice) => void;
  /** Makes a change, has views load again, and tells the user what came of it. */
  change: (action: () => Promise<Notice | undefined>) => Promise<void>;
}

export const LibraryContext = createContext<Library | undefined>(undefined);

export function useLibrary(): Library {
  return useContext(LibraryContext)!;
}

export function usePolledLibrary(): Library {
  const [changes, setChanges] = useState(0);
  const [notice, tell] = useState<Notice>();
  const polled = useLoad((signal) => answer(api.GET("/api/status", { signal })), [changes]);
  const latest = useRef<{ status?: Schemas["Status"]; error?: string; settled: string }>({ settled: "" });
  if (!polled.busy) {
    const status = polled.value ?? latest.current.status;
    latest.current = { ...latest.current, status, error: polled.error };
  }
  const { status, error } = latest.current;
  const isBusy = Boolean(status?.activities.length);
  useEffect(() => {
    if (polled.busy) return;
    const timer = setTimeout(polled.reload, isBusy ? POLL_WHILE_BUSY_MS : POLL_WHILE_IDLE_MS);
    return () => clearTimeout(timer);
  }, [polled.busy, polled.value, polled.error]);

  const counts = [status?.models, status?.shapes, status?.labelled, status?.skipped].join();
  if (!isBusy) latest.current.settled = counts;
  async function change(action: () => Promise<Notice | undefined>) {
    tell(await action().catch((cause: unknown) => ({ text: messageOf(cause), failed: true })));
    setChanges((count) => count + 1);
  }
  const [revision, settled] = [`${counts}/${changes}`, `${latest.current.settled}/${changes}`];
  return { status, error, revision, settled, notice, tell, change };
}
