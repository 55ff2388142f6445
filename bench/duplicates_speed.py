"""The speed of `duplicates` beside `index`, of `compare` beside trimesh, and of a clean-up."""

import json
import tempfile
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np
import trimesh
from inputs import copies
from inputs.copies import Mesh
from measure import Targets, binary, command, data, fastest, measure


def bumpy_ring(around: int, across: int) -> Mesh:
    """A lopsided torus of twice `around` times `across` triangles."""
    ring = trimesh.creation.torus(30, 10, major_sections=around, minor_sections=across)
    x, y, z = ring.vertices.T
    waves = np.column_stack([np.sin(y / 4 + 1), np.sin(z / 3 + 2), np.sin(x / 5) + x * y / 300])
    return Mesh(ring.vertices + 1.5 * waves, ring.faces)


def check_library(work: Path, targets: Targets) -> None:
    library: list[str | Path] = ["--db", work / "parts.db", "--json"]
    index = measure([binary(), "index", data("parts"), *library])
    first, second = (measure([binary(), "duplicates", *library]) for _ in range(2))
    checked = json.loads(first.stdout)["checked"]
    print(f"parts/: index {index.wall:.2f} s, duplicates {first.wall:.2f} s for {checked} pairs")
    targets.at_most("duplicates over index", first.wall / index.wall, 2)
    targets.at_most("second run, s", second.wall, 0.2)


def check_copies(work: Path, targets: Targets) -> None:
    mesh, random = bumpy_ring(40, 16), np.random.default_rng(1)
    for number in range(1000):
        copies.turned(mesh, random).write(work / "copies" / f"{number}.stl")
    library: list[str | Path] = ["--db", work / "copies.db", "--json"]
    measure([binary(), "index", work / "copies", "--descriptors", "silhouette", *library])
    found = json.loads(measure([binary(), "duplicates", *library]).stdout)
    targets.at_least("turned copies in one group", len(found["groups"][0]["members"]), 1000)
    targets.at_most("checks for them", found["checked"], 1000)


def check_compare(work: Path, targets: Targets) -> None:
    mesh, random = bumpy_ring(500, 200), np.random.default_rng(1)
    original = mesh.write(work / "original.stl")
    others = {
        "same": mesh,
        "remeshed": bumpy_ring(400, 250),
        "revised": copies.stretched(mesh, random),
    }
    walls = {}
    for expected, other in others.items():
        path = copies.turned(copies.reordered(other, random), random).write(
            work / f"{expected}.stl"
        )
        command: list[str | Path] = [binary(), "compare", original, path, "--json"]
        cost = fastest(2, partial(measure, command))
        if json.loads(cost.stdout)["verdict"] != expected:
            raise SystemExit(f"expected {expected}: {cost.stdout}")
        walls[expected] = cost.wall
        targets.at_most(f"compare, 200,000 triangles, {expected}, s", cost.wall, 1)
    a, b = trimesh.load_mesh(original), trimesh.load_mesh(work / "same.stl")
    start = perf_counter()
    trimesh.registration.mesh_other(a, b)
    peer = perf_counter() - start
    print(f"trimesh.registration.mesh_other, without reading: {peer:.1f} s")
    targets.at_least("times as fast", peer / walls["same"], 10)


def check_cleanup(work: Path, targets: Targets) -> None:
    """Copies of one file are the worst case, since they make a single group."""
    part, walls = trimesh.creation.box([1, 2, 3]).export(file_type="stl"), []
    for count in (500, 5000):
        folder = work / f"cleanup-{count}"
        folder.mkdir()
        for number in range(count + 1):
            (folder / f"{number}.stl").write_bytes(part)
        library: list[str | Path] = ["--db", folder.with_suffix(".db")]
        command("index", folder, *library)
        command("cleanup", "plan", work / "plan.txt", "--across-folders", *library)
        cost = measure([binary(), "cleanup", "apply", work / "plan.txt", "--json", *library])
        targets.at_least("copies moved", len(json.loads(cost.stdout)["moved"]), count)
        walls.append(cost.wall)
    targets.at_most("cleanup apply, 5,000 copies, s", walls[1], 2)
    targets.at_most("over the time for 500", walls[1] / walls[0], 15)


def main() -> None:
    targets = Targets()
    with tempfile.TemporaryDirectory() as work:
        for check in (check_library, check_copies, check_compare, check_cleanup):
            check(Path(work), targets)
    targets.finish()


if __name__ == "__main__":
    main()
