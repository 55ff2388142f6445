"""One large mesh in every format. assimp's command writes two of the files."""

import struct
import subprocess
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from inputs.shapes import ring

SIDE = 500
TRIANGLES = 2 * SIDE * SIDE

# The trimesh options that write each file, where trimesh can.
BY_TRIMESH: dict[str, dict[str, Any]] = {
    "binary.stl": {},
    "text.stl": {"file_type": "stl_ascii"},
    "text.off": {"digits": 6},
    "text.obj": {"digits": 6},
    "binary.ply": {},
    "text.ply": {"encoding": "ascii"},
    "binary.glb": {},
    "zipped.3mf": {},
}
BY_ASSIMP = {"text.fbx": "fbxa", "text.dae": "collada"}
FILES = [*BY_TRIMESH, *BY_ASSIMP, "zipped.fbx", "text.amf"]


# A name, its properties, each already encoded, and its children.
Record = tuple[str, list[bytes], list["Record"]]


def fbx_records(records: list[Record], start: int) -> bytes:
    encoded = b""
    for name, properties, children in records:
        body = name.encode() + b"".join(properties)
        size = len(body) - len(name)
        if children:
            body += fbx_records(children, start + len(encoded) + 13 + len(body))
        end = start + len(encoded) + 13 + len(body)
        encoded += struct.pack("<IIIB", end, len(properties), size, len(name)) + body
    return encoded + bytes(13)


def binary_fbx(vertices: Any, faces: Any) -> bytes:
    """Written here because assimp 5.2 cannot read its own binary FBX."""

    def text(value: str) -> bytes:
        return b"S" + struct.pack("<I", len(value)) + value.encode()

    def array(code: bytes, values: Any) -> bytes:
        packed = zlib.compress(values.tobytes())
        return code + struct.pack("<III", values.size, 1, len(packed)) + packed

    root, geometry, model = (b"L" + struct.pack("<q", number) for number in range(3))
    arrays: list[Record] = [
        ("Vertices", [array(b"d", vertices)], []),
        ("PolygonVertexIndex", [array(b"i", (faces ^ [0, 0, -1]).astype("<i4"))], []),
    ]
    version: Record = ("FBXVersion", [b"I" + struct.pack("<i", 7400)], [])
    objects: list[Record] = [
        ("Geometry", [geometry, text("torus\0\1Geometry"), text("Mesh")], arrays),
        ("Model", [model, text("torus\0\1Model"), text("Mesh")], [version]),
    ]
    links: list[Record] = [
        ("C", [text("OO"), *pair], []) for pair in ((geometry, model), (model, root))
    ]
    header = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
    records: list[Record] = [
        ("FBXHeaderExtension", [], [version]),
        ("Objects", [], objects),
        ("Connections", [], links),
    ]
    return header + fbx_records(records, len(header)) + bytes(160)


def generate(folder: Path) -> None:
    """Writes a rough torus in every format."""
    torus = ring(SIDE, SIDE, 0.01)
    torus.vertices = torus.vertices.round(6)
    for name, options in BY_TRIMESH.items():
        torus.export(folder / name, **options)
    for name, kind in BY_ASSIMP.items():
        command = ["assimp", "export", str(folder / "binary.ply"), str(folder / name), f"-f{kind}"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    (folder / "zipped.fbx").write_bytes(binary_fbx(torus.vertices, torus.faces))
    with (folder / "text.amf").open("w") as amf:
        amf.write('<?xml version="1.0"?>\n<amf><object id="1"><mesh><vertices>\n')
        vertex = "<vertex><coordinates><x>%.6f</x><y>%.6f</y><z>%.6f</z></coordinates></vertex>"
        np.savetxt(amf, torus.vertices, vertex)
        amf.write("</vertices><volume>\n")
        np.savetxt(amf, torus.faces, "<triangle><v1>%d</v1><v2>%d</v2><v3>%d</v3></triangle>")
        amf.write("</volume></mesh></object></amf>\n")
