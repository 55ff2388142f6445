"""The speed of `duplicates` beside `index`, of `compare` beside trimesh, and of a clean-up."""

import argparse
from functools import partial

import numpy as np
import trimesh
from inputs import copies
from inputs.copies import Mesh
from inputs.shapes import ring
from measure import Run, cost_of, data, fastest, run_parts, timed


def ring_mesh(around: int, across: int) -> Mesh:
    mesh = ring(around, across)
    return Mesh(mesh.vertices, mesh.faces)


def collections(run: Run) -> None:
    for name in ["psb/test", "printers", "parts"]:
        library = run.library(data(name).name)
        index = library.cost_of("index", data(name))
        first, second = (library.cost_of("duplicates") for _ in range(2))
        print(
            f"{name}, in CPU time: index {index.cpu:.2f} s, "
            f"duplicates {first.cpu:.2f} s for {first.document['checked']} pairs"
        )
        run.targets.at_most("duplicates over index", first.cpu / index.cpu, 1)
        run.targets.at_most("second run, s", second.wall, 0.1)


def turned(run: Run) -> None:
    mesh, random, library = ring_mesh(40, 16), np.random.default_rng(1), run.library()
    for number in range(1000):
        copies.turned(mesh, random).write(run.scratch / "copies" / f"{number}.stl")
    library.command("index", run.scratch / "copies", "--descriptors", "silhouette")
    found = library.command("duplicates")
    run.targets.at_least("turned copies in one group", len(found["groups"][0]["members"]), 1000)
    run.targets.at_most("checks for them", found["checked"], 1000)


def large(run: Run) -> None:
    mesh, random = ring_mesh(500, 200), np.random.default_rng(1)
    original = mesh.write(run.scratch / "original.stl")
    others = {
        "same": mesh,
        "remeshed": ring_mesh(400, 250),
        "revised": copies.stretched(mesh, random),
    }
    walls = {}
    for expected, other in others.items():
        other = copies.turned(copies.reordered(other, random), random)
        path = other.write(run.scratch / f"{expected}.stl")
        cost = fastest(2, partial(cost_of, "compare", original, path))
        if cost.document["verdict"] != expected:
            raise SystemExit(f"expected {expected}: {cost.stdout}")
        walls[expected] = cost.wall
        run.targets.at_most(f"compare, 200,000 triangles, {expected}, s", cost.wall, 1)
    a, b = trimesh.load_mesh(original), trimesh.load_mesh(run.scratch / "same.stl")
    peer = timed(partial(trimesh.registration.mesh_other, a, b)).wall
    print(f"trimesh.registration.mesh_other, without reading: {peer:.1f} s")
    run.targets.at_least("times as fast", peer / walls["same"], 10)


def cleanup(run: Run) -> None:
    """Copies of one file are the worst case, since they make a single group."""
    part, walls = trimesh.creation.box([1, 2, 3]).export(file_type="stl"), []
    for count in (500, 5000):
        folder, library = run.scratch / str(count), run.library(str(count))
        folder.mkdir()
        for number in range(count + 1):
            (folder / f"{number}.stl").write_bytes(part)
        library.command("index", folder)
        library.command("cleanup", "plan", run.scratch / "plan.txt", "--across-folders")
        cost = library.cost_of("cleanup", "apply", run.scratch / "plan.txt")
        run.targets.at_least("copies moved", len(cost.document["moved"]), count)
        walls.append(cost.wall)
    run.targets.at_most("cleanup apply, 5,000 copies, s", walls[1], 2)
    run.targets.at_most("over the time for 500", walls[1] / walls[0], 15)


if __name__ == "__main__":
    run_parts(argparse.ArgumentParser(description=__doc__), collections, turned, large, cleanup)
