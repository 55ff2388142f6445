// Model files whose shapes and sizes are known.

import { crc32 } from "node:zlib";

type Triple = [number, number, number];

const FACES = [
  [0, 2, 3, 1],
  [4, 5, 7, 6],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 4, 6, 2],
  [1, 3, 7, 5],
] as const;

type Triangle = Triple[];

export function box(size: Triple, at: Triple = [0, 0, 0]): Triangle[] {
  const corner = (bits: number) =>
    size.map((side, axis) => at[axis]! + side * ((bits >> axis) & 1)) as Triple;
  return FACES.flatMap(([a, b, c, d]) => [[a, b, c].map(corner), [a, c, d].map(corner)]);
}

/** A solid that no turn or reflection maps onto itself. */
export function bracket(): Triangle[] {
  return [...box([40, 20, 4]), ...box([4, 20, 22], [0, 0, 5]), ...box([9, 5, 7], [24, 1, 5])];
}

export function moved(triangles: Triangle[], move: (point: Triple) => Triple): Triangle[] {
  return triangles.map((corners) => corners.map(move));
}

/** A cylinder along z, whose ends are fans. */
export function cylinder(radius: number, height: number, sides: number): Triangle[] {
  const rim = (step: number, z: number): Triple => {
    const angle = (2 * Math.PI * (step % sides)) / sides;
    return [radius * Math.cos(angle), radius * Math.sin(angle), z];
  };
  return Array.from({ length: sides }, (_, step): Triangle[] => {
    const [a, b, c, d] = [rim(step, 0), rim(step + 1, 0), rim(step + 1, height), rim(step, height)];
    return [
      [a, b, c],
      [a, c, d],
      [[0, 0, 0], b, a],
      [[0, 0, height], d, c],
    ];
  }).flat();
}

export function stl(...solids: Triangle[][]): string {
  const facet = (corners: Triangle) =>
    `facet normal 0 0 0\nouter loop\n${corners.map((it) => `vertex ${it.join(" ")}\n`).join("")}endloop\nendfacet\n`;
  return `solid test\n${solids.flat().map(facet).join("")}endsolid test\n`;
}

export function obj(triangles: Triangle[]): string {
  return triangles
    .map((corners) => `${corners.map((it) => `v ${it.join(" ")}\n`).join("")}f -3 -2 -1\n`)
    .join("");
}

/** In metres, with y up, as the format demands. */
export function gltf(triangles: Triangle[]): string {
  const bytes = Buffer.from(new Float32Array(triangles.flat(2)).buffer);
  return JSON.stringify({
    asset: { version: "2.0" },
    buffers: [
      { byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString("base64")}` },
    ],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    accessors: [{ bufferView: 0, componentType: 5126, type: "VEC3", count: 3 * triangles.length }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
  });
}

/** In inches. */
export function collada(triangles: Triangle[], up: "X" | "Y" | "Z"): string {
  const count = 3 * triangles.length;
  return `<COLLADA><asset><unit meter="0.0254"/><up_axis>${up}_UP</up_axis></asset>
    <library_geometries><geometry id="g"><mesh>
    <source id="p"><float_array id="n" count="${3 * count}">${triangles.flat(2).join(" ")}</float_array>
    <technique_common><accessor source="#n" count="${count}" stride="3">
    <param name="X"/><param name="Y"/><param name="Z"/></accessor></technique_common></source>
    <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
    <triangles count="${triangles.length}"><input semantic="VERTEX" source="#v" offset="0"/>
    <p>${[...Array(count).keys()].join(" ")}</p></triangles></mesh></geometry></library_geometries></COLLADA>`;
}

export function fbx(triangles: Triangle[], up: "Y" | "Z"): string {
  const corners = [...Array(3 * triangles.length).keys()].map((at) => (at % 3 === 2 ? ~at : at));
  const axes = { UpAxis: up === "Y" ? 1 : 2, FrontAxis: up === "Y" ? 2 : 1, CoordAxis: 0 };
  const settings = Object.entries(axes).map(
    ([name, axis]) =>
      `P: "${name}", "int", "Integer", "", ${axis}\nP: "${name}Sign", "int", "Integer", "", 1\n`,
  );
  return `; FBX 7.4.0 project file
    FBXHeaderExtension: { FBXVersion: 7400\n}
    GlobalSettings: { Properties70: {\n${settings.join("")}}\n}
    Objects: {
    Geometry: 1, "Geometry::g", "Mesh" {
    Vertices: *${3 * corners.length} { a: ${triangles.flat(2).join()}\n}
    PolygonVertexIndex: *${corners.length} { a: ${corners.join()}\n}\n}
    Model: 2, "Model::m", "Mesh" {\n}\n}
    Connections: {\nC: "OO",1,2\nC: "OO",2,0\n}\n`;
}

/** A zip file whose members are stored as they are. */
export function zip(members: Record<string, string>): Buffer {
  const fields = (...sized: [bytes: number, value: number][]) =>
    Buffer.concat(
      sized.map(([bytes, value]) => Buffer.from(new BigUint64Array([BigInt(value)]).buffer, 0, bytes)),
    );
  let [entries, directory] = [Buffer.alloc(0), Buffer.alloc(0)];
  for (const [text, content] of Object.entries(members)) {
    const [name, bytes] = [Buffer.from(text), Buffer.from(content)];
    const head = fields(
      [2, 20],
      [2, 0x800],
      [6, 0],
      [4, crc32(bytes)],
      [4, bytes.length],
      [4, bytes.length],
      [4, name.length],
    );
    const listing = [
      fields([4, 0x02014b50], [2, 20]),
      head,
      fields([6, 0], [4, 0], [4, entries.length]),
      name,
    ];
    directory = Buffer.concat([directory, ...listing]);
    entries = Buffer.concat([entries, fields([4, 0x04034b50]), head, name, bytes]);
  }
  const count = Object.keys(members).length;
  const end = fields([8, 0x06054b50], [2, count], [2, count], [4, directory.length], [6, entries.length]);
  return Buffer.concat([entries, directory, end]);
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

export const BRICK = stl(box([10, 20, 30]));
export const LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n";
