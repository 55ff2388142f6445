// A model in 3D, with its facts and the ways to its file.

import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { answer, api, type Model, type Schemas } from "../../api";
import { bytes, counted, date, folderOf, rounded, shortened, size, unitOf } from "../../format";
import { Options, type Option } from "../../parts/controls";
import { conditions } from "../../parts/Filters";
import { addressOf } from "../../state/address";
import { change, notice } from "../../state/changes";
import { useStatus } from "../../state/library";
import { useShape, type Shape } from "../../viewer/surfaces";
import { Viewer } from "../../viewer/Viewer";

type Axis = Schemas["Axis"];

const AXES: Axis[] = ["z", "y", "x", "-z", "-y", "-x"];
/** For each axis that may be up, the file's axes that then lie along the viewer's. */
const TURNED: Record<string, number[]> = { z: [0, 1, 2], y: [0, 2, 1], x: [1, 2, 0] };
const UNITS: Record<string, string> = {
  0.001: "micrometres",
  1: "millimetres",
  10: "centimetres",
  25.4: "inches",
  305: "feet",
  "1,000": "metres",
};

function axisName(axis: Axis): string {
  return axis.toUpperCase().replace("-", "−");
}

function unitText(model: Model, shape?: Shape): string {
  if (!model.has_unit || (shape && !shape.unit)) return "None stated; filters take it as mm";
  const length = shape?.unit ? rounded(shape.unit) : undefined;
  return length ? `The file is in ${UNITS[length] ?? `units of ${length} mm`}` : "Stated in the file";
}

function setUp(id: string, up: Axis | null | undefined): Promise<Model> {
  const params = { path: { id } };
  return answer(
    up
      ? api.PUT("/api/models/{id}/up", { params, body: { up } })
      : api.DELETE("/api/models/{id}/up", { params }),
  );
}

function UpChoice({ model, shown }: { model: Model; shown?: Axis }): VNode {
  const automatic = shown && !model.chosen_up ? `Automatic (${axisName(shown)})` : "Automatic";
  const options: Option[] = [["", automatic], ...AXES.map((axis): Option => [axis, axisName(axis)])];
  const choose = (up?: Axis) =>
    change(async () => {
      await setUp(model.id, up);
      const text = `Set the way up of ${model.name} to ${up ? axisName(up) : "automatic"}.`;
      return { text, undo: () => setUp(model.id, model.chosen_up) };
    });
  return (
    <select
      aria-label="Way up"
      value={model.chosen_up ?? ""}
      onChange={(event) => void choose(AXES.find((axis) => axis === event.currentTarget.value))}
    >
      <Options options={options} />
    </select>
  );
}

function FullPath({ id, path }: { id: string; path: string }): VNode {
  // Browsers keep their newer clipboard from pages on plain HTTP, as on a home network.
  function copy() {
    getSelection()?.selectAllChildren(document.getElementById("path")!);
    notice.set({
      text: document.execCommand("copy") ? "Copied the path." : "The path is selected; copy it by hand.",
    });
  }
  return (
    <>
      <div class="buttons">
        <a class="primary" download href={`/api/models/${id}/file`}>
          Download
        </a>
        <button onClick={copy}>Copy path</button>
      </div>
      <bdi id="path">{path}</bdi>
    </>
  );
}

/** With `isBrief`, it has only what it takes to recognise the model. */
export function Portrait({
  model,
  isBrief,
}: {
  model: Model & { modified?: number | null };
  isBrief?: boolean;
}): VNode {
  const { roots } = useStatus();
  const loading = useShape(model);
  const shape = loading.value;
  const panes = useMemo(() => shape && [[{ surface: shape.surface, paint: "#8fb4e3" }]], [shape]);
  const sizes = TURNED[shape?.up.at(-1) ?? "z"]!.map((axis) => rounded(model.extents[axis]!) + unitOf(model));
  const [folder, file] = [folderOf(model), model.thumbnail && model.path];
  const isReduced = shape && shape.surface.corners.length / 3 < model.triangles;
  return (
    <section class="portrait">
      {model.thumbnail && <Viewer from={loading} panes={panes} sizes={sizes} />}
      <h1>
        <bdi>{model.name}</bdi>
      </h1>
      {file ? (
        <a class="in-folder" href={addressOf("/", { ...conditions(), folder })}>
          <bdi>{shortened(folder, roots)}</bdi>
        </a>
      ) : (
        <small>
          {model.path ? "Imported vectors, with no file" : "A dropped file, which is not in the library"}
        </small>
      )}
      {file && !isBrief && <FullPath id={model.id} path={file} />}
      {model.thumbnail && !isBrief && (
        <dl class="facts">
          <dt>Size</dt>
          <dd>{size(model)}</dd>
          <dt>Unit</dt>
          <dd>{unitText(model, shape)}</dd>
          <dt>File</dt>
          <dd>
            {model.format}, {bytes(model.bytes)}, {counted(model.triangles, "triangle")}
            {isReduced && ", reduced for display"}
            {model.partial && ". Some faces could not be meshed."}
          </dd>
          {file && (
            <>
              <dt>Modified</dt>
              <dd>{date(model.modified)}</dd>
              <dt>Way up</dt>
              <dd>
                <UpChoice model={model} shown={shape?.up} />
              </dd>
            </>
          )}
        </dl>
      )}
    </section>
  );
}
