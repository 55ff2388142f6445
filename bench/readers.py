"""Times each reader against trimesh and assimp on a large generated file of its format.

All three only load: trimesh with process=False, assimp with no post-processing. Start-up and
imports are not counted. Needs numpy, trimesh (with lxml, networkx and pycollada), assimp, and
`cargo build --release -p akin3d-formats --example read`.
"""

import argparse
import ctypes
import ctypes.util
import importlib
import multiprocessing
import struct
import subprocess
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any, TypeVar

from measure import REPOSITORY, Targets, measure

READER = REPOSITORY / "target" / "release" / "examples" / "read"
T = TypeVar("T")
SIDE = 500
# A peer that needs more seconds is stopped, and counted as if it had taken these.
PATIENCE = 4.0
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
    import numpy as np
    import trimesh

    torus = trimesh.creation.torus(40, 12, major_sections=SIDE, minor_sections=SIDE)
    torus.vertices += np.random.default_rng(0).normal(0, 0.01, torus.vertices.shape)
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


def with_trimesh(path: Path) -> float | None:
    if path.suffix in (".fbx", ".amf"):
        return None
    import trimesh

    for lazily_imported in ("collada", "lxml.etree", "networkx"):
        importlib.import_module(lazily_imported)
    start = perf_counter()
    scene = trimesh.load_scene(path, process=False)
    seconds = perf_counter() - start
    assert sum(len(mesh.faces) for mesh in scene.geometry.values()) == TRIANGLES
    return seconds


def bytes_only(path: Path) -> float:
    start = perf_counter()
    path.read_bytes()
    return perf_counter() - start


def with_assimp(path: Path) -> float | None:
    load = ctypes.CDLL(ctypes.util.find_library("assimp")).aiImportFile
    load.restype = ctypes.c_void_p
    start = perf_counter()
    scene = load(bytes(path), 0)
    return perf_counter() - start if scene else None


def apart(work: Callable[[Path], T], path: Path, seconds: float | None = None) -> T:
    """Runs in a fresh process, as our reader does, and keeps this one small."""
    with multiprocessing.Pool(1) as pool:
        return pool.apply_async(work, [path]).get(seconds)


def best(work: Callable[[Path], float | None], path: Path) -> float | None:
    """The quickest of three runs, or one run where that is long enough to be steady."""
    try:
        first = apart(work, path, PATIENCE + 1)
    except multiprocessing.TimeoutError:
        return PATIENCE
    if first is None or first > 0.4:
        return first
    return min(first, apart(work, path) or first, apart(work, path) or first)


def compare(path: Path, targets: Targets) -> None:
    runs = [measure([READER, path]) for _ in range(3)]
    assert all(int(run.stdout.split()[0]) == TRIANGLES for run in runs)
    ours = min(float(run.stdout.split()[2]) for run in runs)
    peers = {"trimesh": best(with_trimesh, path), "assimp": best(with_assimp, path)}
    times = {name: seconds for name, seconds in peers.items() if seconds is not None}
    figures = [f"{name} {1000 * seconds:.0f} ms" for name, seconds in times.items()]
    figures.append(f"bytes alone {1000 * (best(bytes_only, path) or 0):.0f} ms")
    size, peak = path.stat().st_size / 1e6, runs[0].peak_bytes / 1e6
    print(
        f"{path.name}: {size:.0f} MB, akin3d {1000 * ours:.1f} ms in {peak:.0f} MB",
        *figures,
        sep=", ",
    )
    targets.at_least(f"{path.name}, speed over the faster peer", min(times.values()) / ours, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"some of {FILES}; all by default")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the files between runs")
    arguments = parser.parse_args()
    targets = Targets()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        if not all((folder / name).exists() for name in FILES):
            apart(generate, folder)
        for name in arguments.names or FILES:
            compare(folder / name, targets)
    targets.finish()


if __name__ == "__main__":
    main()
