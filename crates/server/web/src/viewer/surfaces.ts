// Meshes as the API sends them.

import { answer, api, succeeded, type Model, type Query, type Schemas } from "../api";
import { useLoad, type Loading } from "../state/loading";

export interface Surface {
  positions: Float32Array;
  /** A triangle whose last two corners are equal is a line. */
  corners: Uint32Array;
  /** In an overlay, how much was added at each vertex, or removed if below 0. */
  depths: Float32Array;
}

export interface Shape {
  surface: Surface;
  /** The file's axis that points up. */
  up: Schemas["Axis"];
  /** The file's unit in millimetres, if it states one. */
  unit?: number;
}

export type Overlay = Schemas["Alignment"] & { surfaces: [Surface, Surface] };

/** The first surface in `buffer`, and the rest. */
function readSurface(buffer: ArrayBuffer): [Surface, ArrayBuffer] {
  let offset = 0;
  const take = (words: number) => buffer.slice(offset, (offset += 4 * words));
  const [vertices = 0, triangles = 0, depths = 0] = new Uint32Array(take(3));
  const surface = {
    positions: new Float32Array(take(3 * vertices)),
    corners: new Uint32Array(take(3 * triangles)),
    depths: new Float32Array(take(depths)),
  };
  return [surface, buffer.slice(offset)];
}

/** The address of a thumbnail changes with the file and with its way up, and so does a mesh. */
export function useShape({ id, thumbnail }: Model): Loading<Shape> {
  async function load(signal: AbortSignal): Promise<Shape> {
    const request = api.GET("/api/models/{id}/mesh", {
      params: { path: { id } },
      parseAs: "arrayBuffer",
      signal,
    });
    const { data, headers } = await succeeded(request);
    const [up, unit] = [headers.get("Model-Up") as Schemas["Axis"], Number(headers.get("Model-Unit"))];
    return { surface: readSurface(data)[0], up, unit: unit || undefined };
  }
  return useLoad(["mesh", id, thumbnail], load, "fixed");
}

export function useOverlay(
  a: Model,
  b: Model,
  query: Query<"/api/compare/{a}/{b}/overlay">,
): Loading<Overlay> {
  async function load(signal: AbortSignal): Promise<Overlay> {
    const params = { path: { a: a.id, b: b.id }, query };
    const bytes = await answer(
      api.GET("/api/compare/{a}/{b}/overlay", { params, parseAs: "arrayBuffer", signal }),
    );
    const [first, rest] = readSurface(bytes);
    const [second, json] = readSurface(rest);
    return {
      ...(JSON.parse(new TextDecoder().decode(json)) as Schemas["Alignment"]),
      surfaces: [first, second],
    };
  }
  return useLoad(["overlay", a.thumbnail, b.thumbnail, query], load, "fixed");
}
