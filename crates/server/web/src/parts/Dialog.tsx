// A modal dialog, which is open for as long as it is drawn.

import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  title: string;
  close: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, close, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    // Closing, unlike removing, gives the focus back.
    return () => element.close();
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onCancel={close}>
      <div class="heading">
        <h2>{title}</h2>
        <button class="icon" aria-label="Close" onClick={close}>
          ×
        </button>
      </div>
      {children}
    </dialog>
  );
}
