"""Changing a library's records, and taking them out as arrays. Each job's change is undone."""

from collections.abc import Iterator
from functools import cache
from itertools import count

import akin3d
import numpy as np

from features.subject import Feature, Subject

BATCH = 100


def changes(it: Subject) -> Iterator[Feature]:
    file, numbers = it.scratch / "added.off", count(1)
    label = f"/api/models/{it.id(it.kit.member)}/label"

    def write() -> None:
        file.write_text(f"OFF\n3 1 0\n0 0 0\n1 0 0\n0 {next(numbers)} 0\n3 0 1 2\n")

    def write_and_index() -> None:
        write()
        it.python.index(file)

    def forget() -> None:
        it.python.forget(file)

    rescan = it.command("index")
    yield Feature("Rescan", rescan, python=lambda: it.python.index(), prepare=rescan)
    yield Feature(
        "Add a file",
        it.command("index", file),
        python=lambda: it.python.index(file),
        before=write,
        after=forget,
    )
    yield Feature("Forget it", it.command("forget", file), python=forget, before=write_and_index)

    vertices, faces = akin3d.read(it.kit.unknown)

    def add(size: int) -> Feature:
        meshes = {f"mesh-{n}": (vertices * [1, 1 + n / BATCH, 1], faces) for n in range(size)}
        return Feature(
            "Add a mesh" if size == 1 else f"Add {size} meshes",
            python=lambda: it.python.add(meshes),
            after=lambda: it.python.forget(meshes),
            runs=2,
        )

    yield from map(add, [1, BATCH])
    yield Feature(
        "Label a model",
        http=lambda: it.server.request("PUT", label, {"class": "strays"}),
        python=lambda: it.python.label({it.kit.member: "strays"}, add=True),
    )
    yield Feature(
        "Label by folders",
        it.command("label", "folders"),
        python=lambda: it.python.label("folders"),
    )

    # Copies share one vector.
    paths = cache(lambda: [path for path in it.python.paths() if not path.endswith("(1).ply")])
    vectors = cache(lambda: np.random.default_rng(0).random((len(paths()), 32), np.float32))
    array, ids = it.scratch / "mine.npy", it.scratch / "ids.txt"

    def save() -> None:
        np.save(array, vectors())
        ids.write_text("\n".join(paths()))

    yield Feature(
        "Import a column",
        it.command("import", array, "--ids", ids),
        python=lambda: it.python.import_vectors("mine", vectors(), paths()),
        prepare=save,
        after=lambda: it.python.remove_vectors("mine"),
        runs=2,
    )
    yield Feature("Check", it.command("check"), runs=2)


def arrays(it: Subject) -> Iterator[Feature]:
    members = sorted(it.kit.strays.glob("*).ply"))[:BATCH]
    meshes = [(vertices * [1, 1.2, 1], faces) for vertices, faces in map(akin3d.read, members)]
    out, copy = it.scratch / "exported", it.scratch / "copy.db"

    def remove_copy() -> None:
        for file in it.scratch.glob("copy.db*"):
            if file.is_file():
                file.unlink()

    python = it.python
    yield Feature("Paths", python=python.paths)
    yield Feature(
        "Rows of a search's results",
        python=lambda: [found.row for found in python.search(it.kit.member)],
    )
    yield Feature(
        "Export a column",
        it.command("export", out, "--descriptors", "patches"),
        python=lambda: python.vectors("patches"),
    )
    yield Feature(f"Search by {BATCH} members", python=lambda: python.search_many(members))
    yield Feature(
        f"Search by {BATCH} members, unverified",
        python=lambda: python.search_many(members, verify=False),
    )
    yield Feature(f"Search by {BATCH} new meshes", python=lambda: python.search_many(meshes))
    yield Feature("The graph of ten neighbours", python=python.kneighbors_graph)
    yield Feature(
        "Distances from ten rows", python=lambda: python.pairwise_distances(rows=range(10))
    )
    yield Feature("Copy to a file", it.command("copy", copy), after=remove_copy, runs=2)
