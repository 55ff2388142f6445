import type { VNode } from "preact";
import type { Model } from "../api";
import { folderOf, shortened } from "../format";
import { useLibrary } from "../library";
import { Tile } from "../Tile";

/** A tile that shows its folder, which is often all that tells copies apart. */
export function PlacedTile({ model, badge }: { model: Model; badge?: string }): VNode {
  const steps = shortened(folderOf(model), useLibrary().status?.roots).split("/");
  return <Tile model={model} badge={badge} detail={`in ${steps.at(-1)}`} />;
}
