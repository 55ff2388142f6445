"""Times Python's calls beside Rust's, `search_many` beside a loop, and a large library's graph."""

import argparse
from collections.abc import Callable
from functools import partial
from itertools import count, pairwise
from pathlib import Path

import akin3d
import numpy as np
from measure import Run, data, measure, run_parts, timed, tool

K = 10
ROUNDS = 3
SAMPLED_ROWS = 200


def sample() -> list[Path]:
    return sorted(data("psb/test").glob("*.off"))[::6]


def indexed(run: Run) -> akin3d.Library:
    library = akin3d.Library(run.library().location)
    library.index(data("psb/train"))
    return library


def calls(run: Run) -> None:
    """The two languages take turns, so that other work disturbs both alike."""
    files, folder = sample(), data("psb/test")
    libraries = (run.library(str(number)) for number in count())

    def beside_rust(name: str, rust: Callable[[], float], python: Callable[[], object]) -> None:
        theirs, ours = np.min([(rust(), timed(python).wall) for _ in range(ROUNDS)], axis=0)
        run.targets.at_most(f"{name}, Python over Rust's {theirs:.2f} s", ours / theirs, 1.1)

    beside_rust(
        "index",
        lambda: next(libraries).cost_of("index", folder).wall,
        lambda: akin3d.Library(next(libraries).location).index(folder),
    )
    location = run.library("0").location
    library, pairs = akin3d.Library(location), list(pairwise([*files, files[0]]))

    def in_rust(name: str) -> float:
        return float(sum(measure([tool(), "time", name, location, *files]).document))

    for name, python in {
        "describe": lambda: [akin3d.describe(it) for it in files],
        "compare": lambda: [akin3d.compare(*it) for it in pairs],
        "search": lambda: [library.search(it) for it in files],
    }.items():
        beside_rust(f"{name} of {len(files)} files", partial(in_rust, name), python)


def batches(run: Run) -> None:
    library, meshes = indexed(run), [akin3d.read(it) for it in sample()]
    kinds: dict[str, list[akin3d.Example]] = {
        "members": [*library.paths()],
        "new meshes": [*meshes],
        "described meshes": [akin3d.describe(it) for it in meshes],
    }

    def one_by_one(queries: list[akin3d.Example]) -> None:
        for query in queries:
            library.search(query, K)

    for kind, queries in kinds.items():
        loop = timed(partial(one_by_one, queries), ROUNDS)
        print(f"{len(queries)} {kind}: a loop takes {loop}")
        for verify in [True, False]:
            many = timed(partial(library.search_many, queries, K, verify=verify), ROUNDS)
            name = f"  search_many with verify={verify} takes {many}; its speed over the loop's"
            run.targets.at_least(name, loop.wall / many.wall, 2)


def graph(run: Run) -> None:
    location, models = run.library().location, run.options.models
    indexed(run).close()
    measure([tool(), "perturb", location, str(models)])
    akin3d.Library(location).index()
    # Each round opens the library anew, so that nothing is loaded yet.
    took = timed(lambda: akin3d.Library(location).kneighbors_graph(K), ROUNDS)
    run.targets.at_most(f"the graph of {models:,} models takes {took}", took.wall, 5)

    library = akin3d.Library(location)
    rows = np.random.default_rng(0).permutation(models)[:SAMPLED_ROWS]
    exact = np.sort(library.pairwise_distances(rows=rows, method="fused"))[:, [K]]
    found = library.kneighbors_graph(K).data.reshape(-1, K)[rows]
    print(f"Its recall of the {K} nearest is {(found <= exact + 1e-5).mean():.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=100_000, help="the size of the large library")
    run_parts(parser, calls, batches, graph)
