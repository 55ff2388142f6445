// Why a search came out as it did: a row for each descriptor, as in figure 1 of Bustos et al.

import type { VNode } from "preact";
import type { Schemas } from "../api";
import { useLibrary } from "../library";
import { Tile } from "../Tile";

export function Explanation({ descriptors }: { descriptors: Schemas["DescriptorUse"][] }): VNode {
  const heaviest = Math.max(...descriptors.map(({ weight }) => weight)) || 1;
  const hasLabels = Boolean(useLibrary().status?.labelled);
  return (
    <section class="explanation card" aria-label="Explanation">
      <p class="note">
        Each row has the nearest models by one descriptor alone. Impurity is how mixed the classes of its
        nearest labelled models are{hasLabels ? "." : ", so it is 0 until some models have labels."}
      </p>
      {descriptors.map(({ name, weight, impurity, nearest }) => (
        <div class="descriptor" key={name}>
          <div>
            <h3>{name}</h3>
            <small>Impurity {impurity.toFixed(2)}</small>
            <small>Weight {weight.toFixed(2)}</small>
            <progress aria-label="Weight" value={weight} max={heaviest} />
          </div>
          {nearest.map(({ model, distance }) => (
            <Tile key={model.id} model={model} detail={`at ${distance.toPrecision(3)}`} />
          ))}
        </div>
      ))}
    </section>
  );
}
