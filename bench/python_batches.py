"""Times `search_many` beside a loop of `search`, and the graph of a large library."""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter, process_time

import akin3d
import numpy as np
from measure import Targets, data, measure, tool

K = 10
ROUNDS = 3
SAMPLED_ROWS = 200


def seconds(work: Callable[[], object]) -> tuple[float, float]:
    """The wall and CPU time of the quickest round."""

    def once() -> tuple[float, float]:
        wall, cpu = perf_counter(), process_time()
        work()
        return perf_counter() - wall, process_time() - cpu

    return min(once() for _ in range(ROUNDS))


def batches(library: akin3d.Library, targets: Targets) -> None:
    members = library.paths()
    meshes = [akin3d.read(it) for it in sorted(data("psb/test").glob("*.off"))[::6]]
    kinds: dict[str, list[akin3d.Example]] = {
        "members": [*members],
        "new meshes": [*meshes],
        "described meshes": [akin3d.describe(it) for it in meshes],
    }
    for kind, queries in kinds.items():

        def one_by_one(queries: list[akin3d.Example] = queries) -> None:
            for query in queries:
                library.search(query, K)

        loop, loop_cpu = seconds(one_by_one)
        print(f"{len(queries)} {kind}: a loop takes {loop:.2f} s, {loop_cpu:.2f} s of CPU")
        for verify in [True, False]:
            wall, cpu = seconds(partial(library.search_many, queries, K, verify=verify))
            name = f"  search_many with verify={verify} takes {wall:.2f} s, {cpu:.2f} s of CPU"
            targets.at_least(f"{name}; its speed over the loop's", loop / wall, 2)


def graph(location: Path, models: int, targets: Targets) -> None:
    measure([tool(), "perturb", location, str(models)])
    akin3d.Library(location).index()
    # Each round opens the library anew, so that nothing is loaded yet.
    wall, cpu = seconds(lambda: akin3d.Library(location).kneighbors_graph(K))
    targets.at_most(f"the graph of {models:,} models, with {cpu:.2f} s of CPU", wall, 5)

    library = akin3d.Library(location)
    sample = np.random.default_rng(0).choice(models, SAMPLED_ROWS, replace=False)
    exact = np.sort(library.pairwise_distances(rows=sample, method="fused"))[:, [K]]
    found = library.kneighbors_graph(K).data.reshape(-1, K)[sample]
    print(f"Its recall of the {K} nearest is {(found <= exact + 1e-5).mean():.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=100_000, help="the size of the large library")
    models, targets = parser.parse_args().models, Targets()
    with tempfile.TemporaryDirectory() as scratch:
        location = Path(scratch, "library.db")
        with akin3d.Library(location) as library:
            library.index(data("psb/train"))
            batches(library, targets)
        graph(location, models, targets)
    targets.finish()


if __name__ == "__main__":
    main()
