// Two models, one over the other, coloured by how far apart they are.

import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { parameter, useTitle } from "../address";
import { answer, api, getModel } from "../api";
import { Choice } from "../controls";
import { bytes, counted, percent, rounded, size, VERDICTS } from "../format";
import { useLibrary } from "../library";
import { Loaded, useLoad } from "../loading";
import { readSurfaces } from "../surfaces";
import { Tile } from "../Tile";
import { Viewer } from "../Viewer";
import { NotDuplicate } from "./Distinct";

/** As in the style sheet's legend. */
const COLOURS = ["#e8963c", "#5b9be6"];
/** Less than this is rounding, which must not glow. */
const LEAST_HOTTEST = 0.001;

export function Compare({ a, b }: { a: string; b: string }): VNode {
  useTitle("Compare");
  const params = { path: { a, b } };
  const models = useLoad((signal) => Promise.all([getModel(a, signal), getModel(b, signal)]), []);
  const comparison = useLoad((signal) => answer(api.GET("/api/compare/{a}/{b}", { params, signal })), []);
  const marks = useLoad((signal) => answer(api.GET("/api/distinct", { signal })), [useLibrary().settled]);
  const surfaces = useLoad(
    async (signal) =>
      readSurfaces(
        await answer(api.GET("/api/compare/{a}/{b}/overlay", { params, parseAs: "arrayBuffer", signal })),
      ),
    [],
  );
  const [shown, byModel] = [parameter("show"), parameter("colour") === "model"];
  const hottest = useMemo(
    () =>
      Math.max(
        LEAST_HOTTEST,
        ...(surfaces.value ?? []).map((it) => it.deviations.reduce((x, y) => Math.max(x, y), 0)),
      ),
    [surfaces.value],
  );
  const layers = useMemo(
    () =>
      surfaces.value
        ?.map((surface, side) => ({ surface, paint: byModel ? COLOURS[side]! : hottest }))
        .filter((_, side) => shown !== ["b", "a"][side]),
    [surfaces.value, shown, byModel],
  );
  const isMarked = marks.value?.some((pair) => [a, b].every((id) => pair.a.id === id || pair.b.id === id));

  return (
    <Loaded from={models}>
      {(pair) => (
        <div class="split compare">
          <aside>
            <Loaded from={comparison} waiting="Aligning">
              {({ verdict, scale, deviation }) => (
                <>
                  <h1 class="verdict">{verdict}</h1>
                  <p>{VERDICTS[verdict]}</p>
                  <ul class="facts">
                    <li>Deviation {percent(deviation)} of the diameter</li>
                    <li>
                      {rounded(scale) === "1" ? "The same size" : `B is ${rounded(scale)} × the size of A`}
                    </li>
                  </ul>
                  {verdict !== "different" && pair.every((model) => model.path) && (
                    <p>
                      <NotDuplicate a={a} b={b} isMarked={isMarked} />
                    </p>
                  )}
                </>
              )}
            </Loaded>
            <div class="pair">
              {pair.map((model, side) => (
                <div key={side}>
                  <Tile model={model} badge={"AB"[side]} detail={size(model)} />
                  <small>
                    {model.format}, {bytes(model.bytes)}, {counted(model.triangles, "triangle")}
                  </small>
                </div>
              ))}
            </div>
          </aside>
          <section class="beside">
            <div class="toolbar">
              <Choice
                name="show"
                label="Show"
                options={[
                  ["", "Both models"],
                  ["a", "Only A"],
                  ["b", "Only B"],
                ]}
              />
              <Choice
                name="colour"
                label="Colour"
                options={[
                  ["", "By deviation"],
                  ["model", "By model"],
                ]}
              />
              {byModel ? (
                <span class="legend">
                  <i class="a" /> A <i class="b" /> B
                </span>
              ) : (
                <span class="legend">
                  0% <i class="ramp" /> {percent(hottest)}
                </span>
              )}
            </div>
            <Viewer layers={layers} error={surfaces.error} />
          </section>
        </div>
      )}
    </Loaded>
  );
}
