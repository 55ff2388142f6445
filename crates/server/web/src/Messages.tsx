// What is going on in the library, and what came of the user's last change. It lies below the view
// and not over it, so that it covers no control.

import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Schemas } from "./api";
import { sentence, whole } from "./format";
import { useCell } from "./state/cell";
import { notice, undo, undoable } from "./state/changes";
import { useKeys } from "./state/keyboard";
import { useLibrary } from "./state/library";

const NOTICE_MS = 8000;

function Activity({ stage, done, total }: Schemas["Progress"]): VNode {
  return (
    <p class="activity">
      <span>{stage}</span>
      {total ? <progress aria-label={stage} value={done} max={total} /> : <span class="spinner" />}
      <small>
        {(done > 0 || Boolean(total)) && whole(done)}
        {total ? ` of ${whole(total)}` : ""}
      </small>
    </p>
  );
}

function Notice(): VNode | null {
  const [shown, canUndo] = [useCell(notice), useCell(undoable).at(-1)];
  useEffect(() => {
    if (shown?.failed || shown?.undo) return;
    const timer = setTimeout(() => notice.set(undefined), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  useKeys({ u: undo });
  if (!shown) return null;
  return (
    <p class={shown.failed ? "notice failed" : "notice"} role={shown.failed ? "alert" : "status"}>
      <span>{shown.text}</span>
      {shown === canUndo && <button onClick={undo}>Undo</button>}
      <button class="last" aria-label="Dismiss" onClick={() => notice.set(undefined)}>
        ×
      </button>
    </p>
  );
}

export function Messages(): VNode {
  const { status, error } = useLibrary();
  const warnings = [
    status && error && sentence(error),
    status?.scan_error && `The folder is no longer followed: ${status.scan_error}`,
    status?.vision.is_on && status.vision.error && `Vision has stopped: ${status.vision.error}`,
    ...(status?.roots ?? []).map(
      ({ missing, path }) =>
        missing &&
        `${path} cannot be reached. Its models stay searchable. If it has moved, run “akin3d relocate”.`,
    ),
  ].filter(Boolean);
  return (
    <footer>
      {warnings.map((warning, place) => (
        <p key={place} class="warning" role="alert">
          {warning}
        </p>
      ))}
      {!error && status?.activities.map((progress, place) => <Activity key={place} {...progress} />)}
      <Notice />
    </footer>
  );
}
