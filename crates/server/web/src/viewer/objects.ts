// From surfaces to the objects that three.js draws.

import {
  BufferAttribute,
  BufferGeometry,
  Color,
  DoubleSide,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshLambertMaterial,
} from "three";
import type { Surface } from "./surfaces";

/** From the least change to the deepest, as in the style sheet's legend and in the reports. */
const ADDED = [new Color("#7dbeff"), new Color("#0a55e1")] as const;
const REMOVED = [new Color("#ffb969"), new Color("#e6410a")] as const;
const UNCHANGED = new Color("#c9c9c9");

export interface Layer {
  surface: Surface;
  /** One colour, or the depth of change that gets the strongest. */
  paint: string | number;
  /** Draws only what has changed, and lets what is behind show through. */
  isGhost?: boolean;
}

export type Drawn =
  Mesh<BufferGeometry, MeshLambertMaterial> | LineSegments<BufferGeometry, LineBasicMaterial>;

function colours(depths: Float32Array, deepest: number): BufferAttribute {
  const [all, colour] = [new Float32Array(3 * depths.length), new Color()];
  depths.forEach((depth, vertex) => {
    const [least, most] = depth > 0 ? ADDED : REMOVED;
    const shown =
      depth === 0 ? UNCHANGED : colour.lerpColors(least, most, Math.min(Math.abs(depth) / deepest, 1));
    shown.toArray(all, 3 * vertex);
  });
  return new BufferAttribute(all, 3);
}

export function objectsOf(
  { surface: { positions, corners, depths }, paint, isGhost }: Layer,
  order: number,
): Drawn[] {
  const faces = new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3));
  if (typeof paint === "number") faces.setAttribute("color", colours(depths, paint));
  const kept = isGhost ? corners.filter((_, at) => depths[corners[at - (at % 3)]!] !== 0) : corners;
  const ends: number[] = [];
  for (let at = 0; at < kept.length; at += 3) {
    if (kept[at + 1] === kept[at + 2]) ends.push(kept[at]!, kept[at + 1]!);
  }
  const look = typeof paint === "number" ? { vertexColors: true } : { color: paint };
  const material = new MeshLambertMaterial({
    ...look,
    ...(isGhost && { transparent: true, opacity: 0.5, depthWrite: false, forceSinglePass: true }),
    flatShading: true,
    side: DoubleSide,
    // Without an offset, surfaces that coincide would flicker through each other.
    polygonOffset: true,
    polygonOffsetFactor: 1 + order,
    polygonOffsetUnits: 1 + 8 * order,
  });
  const wires =
    ends.length > 0 ? [new LineSegments(faces.clone().setIndex(ends), new LineBasicMaterial(look))] : [];
  return [new Mesh(faces.setIndex(new BufferAttribute(kept, 1)), material), ...wires];
}
