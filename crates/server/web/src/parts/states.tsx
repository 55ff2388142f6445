// The states in which a view has nothing to show.

import type { ComponentChildren, VNode } from "preact";
import { sentence } from "../format";
import type { Loading } from "../state/loading";

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="state">
      <h2>{title}</h2>
      {children && <div>{children}</div>}
    </div>
  );
}

export function Failure({ error, retry }: { error: string; retry?: () => void }): VNode {
  return (
    <div class="state" role="alert">
      <h2>That did not work</h2>
      <div>{sentence(error)}</div>
      {retry && <button onClick={retry}>Try again</button>}
    </div>
  );
}

export function Waiting({ text = "Loading" }: { text?: string }): VNode {
  return (
    <div class="state waiting" role="status">
      <span class="spinner" />
      <div>{text}</div>
    </div>
  );
}

interface Props<T> {
  from: Loading<T>;
  waiting?: string;
  /** Whether the value of the key before stays, dimmed, until the new one arrives. */
  lingers?: boolean;
  children: (value: T) => ComponentChildren;
}

export function Loaded<T>({ from, waiting, lingers, children }: Props<T>): VNode {
  const value = lingers ? from.latest : from.value;
  if (from.error) return <Failure error={from.error} retry={from.retry} />;
  if (value === undefined) return <Waiting text={waiting} />;
  return (
    <div class="loaded" aria-busy={from.value === undefined}>
      {children(value)}
    </div>
  );
}
