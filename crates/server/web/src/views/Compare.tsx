// Two models, with the material that was added and removed between them.

import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Model, Schemas } from "../api";
import { counted, percent, rounded, sentence, sides } from "../format";
import { Switch, Tabs } from "../parts/controls";
import { Failure, Waiting } from "../parts/states";
import { Tiles } from "../parts/Tile";
import { changed, isOn, parameter, useTitle } from "../state/address";
import { useApi } from "../state/loading";
import { MEANINGS, verdictName } from "../verdicts";
import type { Layer } from "../viewer/objects";
import type { Spot } from "../viewer/stage";
import { useOverlay, type Overlay } from "../viewer/surfaces";
import { Viewer } from "../viewer/Viewer";
import { NotDuplicate } from "./duplicates/Distinct";

/** As in the style sheet's legend. They are unlike the colours of changes. */
const MODEL_COLOURS = ["#b78ae0", "#5fbf9a"];

const SHOWS = { "": "Together", sides: "Side by side", a: "Only A", b: "Only B" };

function deepestOf({ changes }: Schemas["Comparison"]): number {
  return Math.max(0, ...changes.map(({ depth }) => depth));
}

function panesOf({ surfaces, comparison }: Overlay, show: string): Layer[][] {
  const deepest = deepestOf(comparison);
  const [a, b] = surfaces.map((surface, side) => ({
    surface,
    paint: deepest || (comparison.verdict === "different" ? MODEL_COLOURS[side]! : 1),
  })) as [Layer, Layer];
  if (show === "sides") return [[a], [b]];
  if (show) return [[show === "a" ? a : b]];
  return [[b, { ...a, isGhost: comparison.verdict !== "different" }]];
}

function Legend({ comparison }: { comparison: Schemas["Comparison"] }): VNode {
  const deepest = deepestOf(comparison);
  return (
    <span class="legend">
      {deepest > 0 ? (
        <>
          {rounded(deepest)} mm removed <i class="removed" /> 0 <i class="added" /> {rounded(deepest)} mm
          added
        </>
      ) : comparison.verdict === "different" ? (
        <>
          <i class="a" /> A <i class="b" /> B
        </>
      ) : (
        "No changes"
      )}
    </span>
  );
}

function Verdict({ comparison }: { comparison: Schemas["Comparison"] }): VNode {
  const { verdict, mirrored, scale, shared, deviation_mm, changes } = comparison;
  const [onB, onA] = shared.map(percent);
  return (
    <>
      <h1>{verdictName(comparison, { isPair: true })}</h1>
      <p>{MEANINGS[verdict]}</p>
      <ul class="remarks">
        {mirrored && <li>A is shown mirrored</li>}
        {Math.abs(scale - 1) >= 1e-3 && <li>B is {rounded(scale)} × the size of A</li>}
        {changes.length > 0 && (
          <li>
            {onB} of A lies on B, and {onA} of B on A
          </li>
        )}
        {verdict === "remeshed" && <li>They are at most {rounded(deviation_mm)} mm apart</li>}
      </ul>
    </>
  );
}

function Changes({
  overlay,
  spot,
  visit,
}: {
  overlay: Overlay;
  spot?: Spot;
  visit: (spot: Spot) => void;
}): VNode {
  const { changes } = overlay.comparison;
  return (
    <section aria-label="Changes">
      <h2>
        {counted(changes.length, "change")} <small>From A to B, largest first</small>
      </h2>
      <ol class="changes">
        {changes.map(({ kind, extents, depth, area }, at) => {
          const centre = overlay.places[at]!;
          return (
            <li key={at}>
              <button
                aria-pressed={spot?.centre === centre}
                onClick={() => visit({ centre, radius: Math.hypot(...extents) / 2 })}
              >
                <i class={kind} />
                <span>
                  {sentence(kind)} {sides(extents.map((side) => Number(side.toFixed(2))))} mm
                  <small>
                    {rounded(depth)} mm deep, {rounded(area)} mm² of surface
                  </small>
                </span>
              </button>
            </li>
          );
        })}
      </ol>
    </section>
  );
}

function Comparison({ a, b }: { a: Model; b: Model }): VNode {
  const loading = useOverlay(a, b, { any_scale: isOn("any_scale") });
  const overlay = loading.value;
  const show = parameter("show") ?? "";
  const panes = useMemo(() => overlay && panesOf(overlay, show), [overlay, show]);
  const [chosen, setChosen] = useState<Spot>();
  const spot = overlay?.places.some((place) => place === chosen?.centre) ? chosen : undefined;
  const marks = useApi("/api/distinct", {}).value;
  const isMarked = marks?.some((pair) => [a, b].every(({ id }) => pair.a.id === id || pair.b.id === id));
  const items = [a, b].map((model, side) => ({ model, badge: { text: "AB"[side]!, isVerdict: true } }));
  function visit(spot: Spot) {
    setChosen(spot);
    document.querySelector(".viewer")?.scrollIntoView({ block: "nearest" });
  }
  return (
    <div class="split compare">
      <div class="side">
        {overlay ? (
          <Verdict comparison={overlay.comparison} />
        ) : (
          <h1>{loading.error ? "Compare" : "Aligning"}</h1>
        )}
        <Tiles items={items} layout="pair" />
        <div class="buttons">
          <a data-stay href={`/compare/${b.id}/${a.id}${location.search}`}>
            Swap
          </a>
          {overlay?.comparison.verdict !== "different" && a.path && b.path && a.id !== b.id && (
            <NotDuplicate a={a} b={b} isMarked={isMarked} />
          )}
          <Switch name="any_scale">At any scale</Switch>
        </div>
        {overlay && overlay.places.length > 0 && <Changes overlay={overlay} spot={spot} visit={visit} />}
        {!a.has_unit && !b.has_unit && <p class="note">The files state no unit, so mm is assumed.</p>}
      </div>
      <section class="beside">
        <div class="toolbar">
          <Tabs
            label="Show"
            current={Object.keys(SHOWS).indexOf(show)}
            stay
            links={Object.entries(SHOWS).map(([show, text]) => [changed({ show }), text])}
          />
          {overlay && <Legend comparison={overlay.comparison} />}
        </div>
        <Viewer from={loading} panes={panes} spot={spot}>
          {show === "sides" && (
            <div class="pane-names">
              <bdi>A: {a.name}</bdi>
              <bdi>B: {b.name}</bdi>
            </div>
          )}
        </Viewer>
      </section>
    </div>
  );
}

export function Compare({ ids }: { ids: [string, string] }): VNode {
  useTitle("Compare");
  const a = useApi("/api/models/{id}", { path: { id: ids[0] } });
  const b = useApi("/api/models/{id}", { path: { id: ids[1] } });
  const failed = [a, b].find(({ error }) => error);
  if (failed) return <Failure error={failed.error!} retry={failed.retry} />;
  return a.value && b.value ? <Comparison a={a.value} b={b.value} /> : <Waiting />;
}
