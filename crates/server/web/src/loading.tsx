// Data on its way from the server, and the states in which a view has none to show.

import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "./api";

export interface Loading<T> {
  /** The latest that arrived, which stays while its successor loads. */
  value?: T;
  error?: string;
  busy: boolean;
  reload: () => void;
}

/** Loads again whenever one of `inputs` changes, and abandons the load that was under way. */
export function useLoad<T>(load: (signal: AbortSignal) => Promise<T>, inputs: unknown[]): Loading<T> {
  const [state, setState] = useState<Omit<Loading<T>, "reload">>({ busy: true });
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    const request = new AbortController();
    setState(({ value }) => ({ value, busy: true }));
    load(request.signal).then(
      (value) => request.signal.aborted || setState({ value, busy: false }),
      (error) => request.signal.aborted || setState({ error: messageOf(error), busy: false }),
    );
    return () => request.abort();
  }, [...inputs, attempt]);
  return { ...state, reload: () => setAttempt((count) => count + 1) };
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="state">
      <h2>{title}</h2>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Failure({ error, retry }: { error: string; retry?: () => void }): VNode {
  return (
    <div class="state" role="alert">
      <h2>That did not work</h2>
      <p>{error}</p>
      {retry && <button onClick={retry}>Try again</button>}
    </div>
  );
}

export function Waiting({ text = "Loading" }: { text?: string }): VNode {
  return (
    <div class="state waiting" role="status">
      <span class="spinner" />
      <p>{text}</p>
    </div>
  );
}

interface Props<T> {
  from: Loading<T>;
  waiting?: string;
  children: (value: T) => ComponentChildren;
}

export function Loaded<T>({ from, waiting, children }: Props<T>): VNode {
  if (from.error) return <Failure error={from.error} retry={from.reload} />;
  if (from.value === undefined) return <Waiting text={waiting} />;
  return <>{children(from.value)}</>;
}
