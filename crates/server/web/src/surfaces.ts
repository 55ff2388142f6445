// Meshes as the API sends them.

export interface Surface {
  positions: Float32Array;
  /** A triangle whose last two corners are equal is a line. */
  corners: Uint32Array;
  /** Empty except in an overlay. */
  deviations: Float32Array;
}

export function readSurfaces(buffer: ArrayBuffer): Surface[] {
  const surfaces = [];
  let offset = 0;
  const take = (words: number) => buffer.slice(offset, (offset += 4 * words));
  while (offset < buffer.byteLength) {
    const [vertices = 0, triangles = 0, deviations = 0] = new Uint32Array(take(3));
    surfaces.push({
      positions: new Float32Array(take(3 * vertices)),
      corners: new Uint32Array(take(3 * triangles)),
      deviations: new Float32Array(take(deviations)),
    });
  }
  return surfaces;
}
