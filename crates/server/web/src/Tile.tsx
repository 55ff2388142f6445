// A model as a picture with its name.

import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Model } from "./api";
import { size } from "./format";

export function Thumbnail({ model }: { model: Model }): VNode {
  const [failed, setFailed] = useState<string | null>();
  const image = useRef<HTMLImageElement>(null);
  // A picture that has scrolled away must give up its place among the browser's few connections.
  useEffect(() => {
    const element = image.current;
    return () => element?.removeAttribute("src");
  }, []);
  return (
    <span class="thumbnail">
      {model.thumbnail && failed !== model.thumbnail ? (
        <img
          ref={image}
          loading="lazy"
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

interface Props {
  model: Model;
  href?: string;
  badge?: string;
  /** In place of the model's size. */
  detail?: string;
  /** Buttons and links. */
  children?: ComponentChildren;
}

export function Tile({ model, href, badge, detail, children }: Props): VNode {
  return (
    <div class="tile" data-id={model.id}>
      <a href={href ?? `/models/${model.id}`} title={model.path ?? model.name}>
        <Thumbnail model={model} />
        <bdi class="name">{model.name}</bdi>
        <small class="detail">{detail ?? size(model)}</small>
        {badge && <span class="badge">{badge}</span>}
        {model.class && (
          <bdi class="badge class" title={model.class}>
            {model.class.split("/").at(-1)}
          </bdi>
        )}
      </a>
      {children && <div class="actions">{children}</div>}
    </div>
  );
}
