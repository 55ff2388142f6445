// Model files whose shapes and sizes are known.

type Triple = [number, number, number];

const FACES = [
  [0, 2, 3, 1],
  [4, 5, 7, 6],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 4, 6, 2],
  [1, 3, 7, 5],
] as const;

/** The facets of a box, to be joined by `stl`. */
export function box(size: Triple, at: Triple = [0, 0, 0]): string {
  const corner = (bits: number) =>
    `vertex ${size.map((side, axis) => at[axis]! + side * ((bits >> axis) & 1)).join(" ")}\n`;
  const triangles = FACES.flatMap(([a, b, c, d]) => [
    [a, b, c],
    [a, c, d],
  ]);
  return triangles
    .map((it) => `facet normal 0 0 0\nouter loop\n${it.map(corner).join("")}endloop\nendfacet\n`)
    .join("");
}

export function stl(...boxes: string[]): string {
  return `solid test\n${boxes.join("")}endsolid test\n`;
}

/** A rolling square of `2 * cells²` triangles and 100 mm a side, as a binary STL file. */
export function landscape(cells: number): Buffer {
  const file = Buffer.alloc(84 + 100 * cells ** 2);
  file.writeUInt32LE(2 * cells ** 2, 80);
  let at = 84;
  for (let cell = 0; cell < cells ** 2; cell++) {
    for (const corners of [
      [0, 1, 3],
      [0, 3, 2],
    ]) {
      at += 12;
      for (const bits of corners) {
        const [x, y] = [
          ((cell % cells) + (bits & 1)) / cells,
          (Math.floor(cell / cells) + (bits >> 1)) / cells,
        ];
        for (const number of [100 * x, 100 * y, 10 * Math.sin(9 * x) * Math.cos(7 * y)])
          at = file.writeFloatLE(number, at);
      }
      at += 2;
    }
  }
  return file;
}

/** Three rods, three plates and a cube. */
export const PARTS = {
  "rods/rod-1.stl": stl(box([100, 4, 4])),
  "rods/rod-2.stl": stl(box([90, 4, 4])),
  "rods/rod-3.stl": stl(box([80, 4, 4])),
  "plates/plate-1.stl": stl(box([40, 30, 2])),
  "plates/plate-2.stl": stl(box([40, 33, 2])),
  "plates/plate-3.stl": stl(box([40, 36, 2])),
  "cube.stl": stl(box([10, 10, 10])),
};
