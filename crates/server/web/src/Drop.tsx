// Searching with a file, which is dropped anywhere on the page or chosen in a dialog.

import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { go } from "./address";
import { answer, api, messageOf } from "./api";
import { bytes } from "./format";
import { useKeys } from "./keyboard";
import { useLibrary } from "./library";

async function upload(file: File, limit: number): Promise<string> {
  if (file.size > limit) {
    throw new Error(`${file.name} is over the limit of ${bytes(limit)}; use “akin3d search FILE”.`);
  }
  const request = api.POST("/api/uploads", {
    params: { query: { name: file.name } },
    headers: { "Content-Type": "application/octet-stream" },
    body: file.name,
    bodySerializer: () => file,
  });
  return (await answer(request)).id;
}

export function Drop(): VNode {
  const { status, tell } = useLibrary();
  const input = useRef<HTMLInputElement>(null);
  const [curtain, setCurtain] = useState<string>();
  const limit = status?.upload_limit ?? Infinity;

  async function search(files: FileList | null | undefined) {
    const [file, ...others] = files ?? [];
    setCurtain(file && `Reading ${file.name}`);
    if (!file) return;
    try {
      go(`/models/${await upload(file, limit)}`);
      tell(others.length > 0 ? { text: `Only the first file, ${file.name}, is searched with.` } : undefined);
    } catch (error) {
      tell({ text: messageOf(error), failed: true });
    }
    setCurtain(undefined);
    input.current!.value = "";
  }
  useEffect(() => {
    const listening = new AbortController();
    const onFiles = (name: "dragover" | "dragleave" | "drop", act: (event: DragEvent) => unknown) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        act(event);
      };
      addEventListener(name, listener, { signal: listening.signal });
    };
    onFiles("dragover", () => setCurtain("Drop a model to find others like it"));
    onFiles("dragleave", (event) => event.relatedTarget ?? setCurtain(undefined));
    onFiles("drop", (event) => search(event.dataTransfer?.files));
    return () => listening.abort();
  }, [limit]);
  const choose = () => input.current!.click();
  useKeys({ o: choose });

  return (
    <>
      <button class="primary" title="Or drop a file anywhere" onClick={choose}>
        Search by file
      </button>
      <input ref={input} type="file" hidden onChange={(event) => void search(event.currentTarget.files)} />
      {curtain && (
        <div class="curtain" role="status">
          {curtain}
        </div>
      )}
    </>
  );
}
