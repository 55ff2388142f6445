// Files that were left out or left alone, and why.

import type { VNode } from "preact";
import type { Schemas } from "../api";
import { counted, sentence, shortened, whole } from "../format";
import { useStatus } from "../state/library";

const MOST_FOLDED = 500;

export function Reasons({ files }: { files: Schemas["Skipped"][] }): VNode {
  const { roots } = useStatus();
  return (
    <ul class="reasons">
      {files.map(({ path, reason }, place) => (
        <li key={place}>
          <bdi title={path}>{shortened(path, roots)}</bdi>
          <small>{sentence(reason)}</small>
        </li>
      ))}
    </ul>
  );
}

export function FoldedReasons({ files, what }: { files: Schemas["Skipped"][]; what: string }): VNode | null {
  if (files.length === 0) return null;
  return (
    <details>
      <summary>
        {counted(files.length, "file")} {what}
      </summary>
      <Reasons files={files.slice(0, MOST_FOLDED)} />
      {files.length > MOST_FOLDED && <p>And {whole(files.length - MOST_FOLDED)} more.</p>}
    </details>
  );
}
