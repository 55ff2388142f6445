// One model in 3D, beside the models that are like it or that use it.

import type { VNode } from "preact";
import { addressOf, useTitle } from "../address";
import { answer, api, getModel, type Model } from "../api";
import { Tabs } from "../controls";
import { bytes, counted, folderOf, shortened, size } from "../format";
import { LabelEditor } from "../LabelEditor";
import { useLibrary } from "../library";
import { Loaded, useLoad } from "../loading";
import { readSurfaces } from "../surfaces";
import { Viewer } from "../Viewer";
import { Similar } from "./Similar";
import { Uses } from "./Uses";

export function Portrait({ model }: { model: Model }): VNode {
  const { value: layers, error } = useLoad(
    async (signal) => {
      const params = { path: { id: model.id } };
      const mesh = await answer(api.GET("/api/models/{id}/mesh", { params, parseAs: "arrayBuffer", signal }));
      return readSurfaces(mesh).map((surface) => ({ surface, paint: "#8fb4e3" }));
    },
    [model.thumbnail],
  );
  const isReduced = layers?.some(({ surface }) => surface.corners.length / 3 < model.triangles);
  const folder = folderOf(model);
  const roots = useLibrary().status?.roots;
  return (
    <section class="portrait">
      <Viewer layers={layers} error={error} extents={model.extents} />
      <h1>
        <bdi>{model.name}</bdi>
      </h1>
      {folder && (
        <a class="folder" href={addressOf("/", { folder })} title={folder}>
          <bdi>{shortened(folder, roots)}</bdi>
        </a>
      )}
      {!model.path && <small>A dropped file, which is not in the library</small>}
      {model.thumbnail && (
        <ul class="facts">
          <li>{size(model)}</li>
          <li>
            {counted(model.triangles, "triangle")}
            {isReduced && ", reduced for display"}
          </li>
          <li>
            {model.format}, {bytes(model.bytes)}
          </li>
          {model.partial && <li>Some faces could not be meshed</li>}
        </ul>
      )}
    </section>
  );
}

export function ModelView({ id, tab }: { id: string; tab?: string }): VNode {
  const model = useLoad((signal) => getModel(id, signal), [useLibrary().settled]);
  useTitle(model.value?.name);
  const tabs = (
    <Tabs
      label="About this model"
      links={[
        [`/models/${id}`, "Similar"],
        [`/models/${id}/uses`, "Where it is used"],
      ]}
    />
  );
  return (
    <Loaded from={model}>
      {(model) => (
        <div class="split">
          <aside>
            <Portrait model={model} />
            <LabelEditor model={model} />
          </aside>
          <section class="beside">
            {tabs}
            {tab === "uses" ? <Uses id={id} /> : <Similar id={id} />}
          </section>
        </div>
      )}
    </Loaded>
  );
}
