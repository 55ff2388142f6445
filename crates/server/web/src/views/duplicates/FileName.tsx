import type { VNode } from "preact";
import type { Model } from "../../api";
import { bytes, folderOf, shortened } from "../../format";
import { useStatus } from "../../state/library";

/** A file in a list of copies, where its folder is often all that tells it apart. */
export function FileName({ model }: { model: Model }): VNode {
  return (
    <span class="file">
      <bdi>{model.name}</bdi>
      <small>
        <bdi>{shortened(folderOf(model), useStatus().roots)}</bdi> · {bytes(model.bytes)}
      </small>
    </span>
  );
}
