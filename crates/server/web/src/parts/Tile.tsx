// Models as pictures with their names.

import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Model } from "../api";
import { size } from "../format";
import { library, useStatus } from "../state/library";
import type { Reason } from "../verdicts";
import { captions, type Caption } from "./captions";

export function Thumbnail({ model }: { model: Model }): VNode {
  const [failed, setFailed] = useState<string | null>();
  const image = useRef<HTMLImageElement>(null);
  // A picture that has scrolled away must give up its place among the browser's few connections.
  useEffect(() => () => image.current?.removeAttribute("src"), []);
  // The cause of a failure may go with the next change, such as a drive's return.
  useEffect(() => {
    if (!failed) return;
    const { revision } = library.value;
    return library.listen(() => library.value.revision !== revision && setFailed(undefined));
  }, [failed]);
  return (
    <span class="thumbnail">
      {model.thumbnail && failed !== model.thumbnail ? (
        <img
          ref={(element) => void (image.current = element ?? image.current)}
          loading="lazy"
          decoding="async"
          src={model.thumbnail}
          alt=""
          draggable={false}
          onError={() => setFailed(model.thumbnail)}
        />
      ) : (
        <small>No picture</small>
      )}
    </span>
  );
}

/** A model, with what its tile says and offers besides. */
export interface Item {
  model: Model;
  href?: string;
  badge?: Reason;
  /** In place of the model's size. */
  detail?: string;
  /** Buttons and links. */
  actions?: ComponentChildren;
}

export function Tile({ model, href, badge, detail, actions, caption }: Item & { caption: Caption }): VNode {
  return (
    <div class="tile" data-id={model.id}>
      <a href={href ?? `/models/${model.id}`} title={model.path ?? model.name}>
        <Thumbnail model={model} />
        <bdi class="name">
          {caption.name}
          <span>{caption.ending}</span>
        </bdi>
        <small class="place">
          {caption.place.map((step, at) => (
            <bdi key={at}>{step}</bdi>
          ))}
        </small>
        <small class="detail">{detail ?? size(model)}</small>
        <span class="badges">
          {badge && (
            <span class={badge.isVerdict ? "badge reason verdict" : "badge reason"}>{badge.text}</span>
          )}
          {model.class && <bdi class="badge class">{model.class.split("/").at(-1)}</bdi>}
          {model.copies > 1 && (
            <span class="badge copies" title="Copies and re-exports of this design">
              {model.copies} files
            </span>
          )}
        </span>
      </a>
      {actions && <div class="actions">{actions}</div>}
    </div>
  );
}

/** Tiles side by side. `layout` is the class that arranges them. */
export function Tiles({ items, layout = "tiles" }: { items: Item[]; layout?: string }): VNode {
  const all = captions(
    items.map(({ model }) => model),
    useStatus().roots,
  );
  return (
    <div class={layout}>
      {items.map((item, at) => (
        <Tile key={item.model.id} {...item} caption={all[at]!} />
      ))}
    </div>
  );
}
