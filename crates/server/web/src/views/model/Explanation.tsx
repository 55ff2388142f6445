// Why a search came out as it did: a row for each descriptor, as in figure 1 of Bustos et al.

import type { VNode } from "preact";
import type { Schemas } from "../../api";
import { sentence } from "../../format";
import { Choice, Options, type Option } from "../../parts/controls";
import { Tiles } from "../../parts/Tile";
import { parameter } from "../../state/address";
import { useStatus } from "../../state/library";

const DESCRIPTORS: Record<string, string> = {
  views: "Views from all sides",
  normals: "Directions of its faces",
  patches: "Patches of its surface",
  geodesic: "Distances along its surface",
  vision: "Looks, by the vision model",
};

/** The paper's other measures of impurity are for research, and can be named in the address. */
const LEARNT: Option[] = [
  ["entropy-selection", "The best descriptor for this model"],
  ["entropy-combination", "Descriptors weighted for this model"],
];

function descriptorName(name: string): string {
  return DESCRIPTORS[name] ?? sentence(name.replaceAll("-", " "));
}

export function MethodChoice(): VNode {
  const { descriptors, methods, labelled } = useStatus();
  const general: Option[] = [
    ["", "Best overall"],
    ["equal-weights", "All descriptors equally"],
  ];
  const current = parameter("method") ?? "";
  const learnt = labelled > 0 ? [...LEARNT] : [];
  if (methods.includes(current) && ![...general, ...learnt].some(([name]) => name === current))
    learnt.push([current, descriptorName(current)]);
  return (
    <Choice name="method" label="Method" options={general}>
      {learnt.length > 0 && (
        <optgroup label="Learnt from your labels">
          <Options options={learnt} />
        </optgroup>
      )}
      <optgroup label="One descriptor alone">
        <Options options={descriptors.map((name) => [name, descriptorName(name)])} />
      </optgroup>
    </Choice>
  );
}

export function Explanation({ descriptors }: { descriptors: Schemas["DescriptorUse"][] }): VNode {
  const heaviest = Math.max(...descriptors.map(({ weight }) => weight)) || 1;
  const hasLabels = useStatus().labelled > 0;
  return (
    <section class="explanation card" aria-label="Explanation">
      <p class="note">
        Each row has the nearest models by one descriptor alone. Impurity is how mixed the classes of its
        nearest labelled models are{hasLabels ? "." : ", so it is 0 until some models have labels."}
      </p>
      {descriptors.map(({ name, weight, impurity, nearest }) => (
        <div class="descriptor" key={name} data-name={name}>
          <div>
            <h2>{descriptorName(name)}</h2>
            <small>Impurity {impurity.toFixed(2)}</small>
            <small>Weight {weight.toFixed(2)}</small>
            <progress aria-label="Weight" value={weight} max={heaviest} />
          </div>
          <Tiles
            layout="nearest"
            items={nearest.map(({ model, distance }) => ({
              model,
              detail: `at ${distance?.toPrecision(3)}`,
            }))}
          />
        </div>
      ))}
    </section>
  );
}
