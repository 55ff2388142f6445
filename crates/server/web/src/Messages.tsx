// What is going on in the library, and what came of the user's last change.

import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { useKeys } from "./keyboard";
import { useLibrary } from "./library";

const NOTICE_MS = 12_000;

export function Banners(): VNode {
  const { status, error } = useLibrary();
  const warnings = [
    status && error,
    status?.scan_error && `The folder is no longer followed: ${status.scan_error}`,
    ...(status?.roots ?? []).map(
      (root) => root.missing && `${root.path} cannot be reached. Its models stay searchable.`,
    ),
  ].filter(Boolean);
  return (
    <div class="banners">
      {warnings.map((warning, place) => (
        <p key={place} class="warning" role="alert">
          {warning}
        </p>
      ))}
      {status?.activities.map(({ stage, done, total }, place) => (
        <p key={place} class="activity">
          <span>{stage}</span>
          {total ? <progress aria-label={stage} value={done} max={total} /> : <span class="spinner" />}
          <small>
            {done > 0 || total ? done.toLocaleString("en") : ""}
            {total ? ` of ${total.toLocaleString("en")}` : ""}
          </small>
        </p>
      ))}
    </div>
  );
}

export function Toast(): VNode | null {
  const { notice, tell, change } = useLibrary();
  useEffect(() => {
    if (notice?.failed) return;
    const timer = setTimeout(() => tell(), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  const action = notice?.undo;
  function undo() {
    tell();
    void change(async () => action?.().then(() => ({ text: "Undone." })));
  }
  useKeys({ u: action && undo });
  if (!notice) return null;
  return (
    <div class={notice.failed ? "toast failed" : "toast"} role={notice.failed ? "alert" : "status"}>
      <span>{notice.text}</span>
      {action && <button onClick={undo}>Undo</button>}
      <button aria-label="Dismiss" onClick={() => tell()}>
        ×
      </button>
    </div>
  );
}
