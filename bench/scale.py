"""Measures libraries of up to a million models beside faiss, and draws docs/scale.svg.

The libraries stay in the work folder, which needs 45 GB, so once `build` and `first_scan` have run,
any other part can run alone. `postgresql` needs PostgreSQL on the PATH.
"""

import argparse
import json
import os
import shutil
import statistics
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path
from time import perf_counter
from typing import Any, TypeVar
from unittest.mock import patch

import akin3d
import faiss
import numpy as np
import trimesh
from measure import (
    REPOSITORY,
    Cost,
    Targets,
    binary,
    choose_parts,
    data,
    fastest,
    measure,
    scratch_folder,
    timed,
    tool,
)
from servers import postgres

Item = TypeVar("Item")

MILLION = 1_000_000
SIZES = [1_000, 10_000, 100_000, MILLION]
QUERIES = 100
CANDIDATES = 4096

# In a process of its own, so that its memory is that of searching alone.
TIME_SEARCHES = """
import akin3d, json, re, statistics, sys, time
library, seconds = akin3d.Library(sys.argv[1]), []
for query in sys.argv[2:] * 2:
    start = time.perf_counter()
    library.search(query)
    seconds.append(time.perf_counter() - start)
private = int(re.search(r"RssAnon:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
print(json.dumps([statistics.median(seconds[len(seconds) // 2 :]), private]))
"""


class Work:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.targets = Targets()
        self.folder.mkdir(parents=True, exist_ok=True)

    def library(self, size: int | str) -> Path:
        return self.folder / f"{size}.db"

    def run(self, size: int | str, *words: str | Path) -> Cost:
        return measure([binary(), *words, "--db", self.library(size)])

    def remove(self, size: int | str) -> None:
        measure(["rm", "-rf", *self.folder.glob(f"{size}.db*")])

    def generated(self, size: int) -> list[Path]:
        """The folders that together hold this many generated models."""
        folders = []
        for first, end in pairwise([0, *SIZES[: SIZES.index(size) + 1]]):
            folders.append(self.folder / f"models-{end}")
            if not folders[-1].exists():
                measure([tool(), "generate", folders[-1], str(first), str(end)])
        return folders

    def as_process(self, location: str | Path, *words: str) -> float:
        """The median milliseconds of a search as a whole process, at the second try."""

        def run(query: Path) -> Cost:
            return measure([binary(), "search", query, *words, "--db", location])

        return 1e3 * statistics.median(
            fastest(2, partial(run, it)).wall for it in self.few_queries()
        )

    def when_open(self, location: str | Path, call: str = "search", **query: object) -> float:
        """The median milliseconds of a call on an open library."""
        words: list[str | Path] = [
            "time",
            call,
            location,
            *self.few_queries(),
            "--query",
            json.dumps(query),
        ]
        return 1e3 * statistics.median(map(float, measure([tool(), *words]).document))

    def few_queries(self) -> list[Path]:
        return self.queries()[::5]

    def queries(self) -> list[Path]:
        """Real and generated members, half and half."""
        real = sorted(data("psb/test").glob("*.off"))
        made = sorted(self.generated(SIZES[0])[0].glob("*/*.ply"))
        return [
            it
            for files in [real, made]
            for it in files[:: 2 * len(files) // QUERIES][: QUERIES // 2]
        ]


def median_seconds(work: Callable[[Item], object], items: Iterable[Item]) -> float:
    return statistics.median(timed(partial(work, item)).wall for item in items)


def build(work: Work) -> None:
    """Generated models through the real `index` and `duplicates`, with the benchmark's mixed in."""
    costs = {}
    for size in SIZES[:-1]:
        folders = work.generated(size)
        work.remove(size)
        measure(["sync"])
        costs[size] = {
            "index": work.run(size, "index", *folders),
            "duplicates without near": work.run(
                size, "duplicates", "--verdict", "identical,same,scaled,mirrored"
            ),
            "duplicates": work.run(size, "duplicates", "--json"),
        }
        checked = json.loads(costs[size]["duplicates"].stdout)["checked"]
        for name, cost in costs[size].items():
            print(
                f"{size:,}: {name} {cost.wall:.2f} s, {cost.cpu:.2f} s of CPU, {cost.peak_bytes / 1e6:.0f} MB"
            )
        print(
            f"{size:,}: {checked:,} pairs aligned; again {work.run(size, 'duplicates').wall:.2f} s",
            flush=True,
        )
        work.run(size, "index", data("psb/test"))
    for name in costs[100_000]:
        growth = costs[100_000][name].wall / 10 / costs[10_000][name].wall
        work.targets.at_most(f"{name} per model, 100,000 over 10,000", growth, 1.5)

    folders = work.generated(100_000)
    find = fastest(5, lambda: measure(["find", *folders, "-type", "f", "-size", "+1G"]))
    again = fastest(5, lambda: work.run(100_000, "index", *folders))
    print(f"a rescan of 100,000 files takes {again.wall:.3f} s, and find {find.wall:.3f} s")
    work.targets.at_most("rescan over find with stat", again.wall / find.wall, 3)


def first_scan(work: Work) -> None:
    """A million generated files, and the benchmark's, into an empty library."""
    folders = work.generated(MILLION)
    work.remove(MILLION)
    cost = work.run(MILLION, "index", *folders, data("psb/test"))
    print(f"{cost.stdout.strip()}: {cost.wall:.0f} s, {cost.cpu:.0f} s of CPU")
    work.targets.at_most("peak memory, in GB", cost.peak_bytes / 1e9, 1)


def options(work: Work) -> None:
    """Filters, sizes, the paper's methods and `status` at 100,000, with every model labelled."""
    with scratch_folder() as scratch:
        library = scratch / "labelled.db"
        work.run(100_000, "copy", library)
        measure([binary(), "label", "folders", "--db", library])
        method = "entropy-combination"
        searches: list[tuple[list[str], dict[str, Any], float]] = [
            (["--name", "777"], {"filter": {"names": ["777"]}}, 15),
            (["--same-size"], {"same_size": True}, 15),
            (["--method", method], {"method": method}, 50),
        ]
        print(
            f"a plain search: {work.when_open(library):.1f} ms, {work.as_process(library):.0f} ms as a process"
        )
        for words, query, target in searches:
            print(f"{' '.join(words)} as a process: {work.as_process(library, *words):.0f} ms")
            work.targets.at_most(
                f"{' '.join(words)}, in ms", work.when_open(library, **query), target
            )
        status = fastest(5, lambda: measure([binary(), "status", "--db", library]))
        print(f"status of an open library: {work.when_open(library, 'status'):.1f} ms")
        work.targets.at_most("status as a process, in ms", status.wall * 1e3, 15)


def million(work: Work) -> None:
    """A default search of the largest library, as a whole process."""
    library = work.library(MILLION)
    print(f"a search of an open million: {work.when_open(library):.1f} ms")
    work.targets.at_most("as a whole process, in ms", work.as_process(library), 30)


def postgresql(work: Work) -> None:
    """Searches of the 100,000 on a server, from a machine without a mirror and then with one."""
    with (
        scratch_folder() as cache,
        postgres() as server,
        patch.dict(os.environ, HOME=str(cache), XDG_CACHE_HOME=str(cache)),
    ):
        url, query = server.new_database(), work.queries()[0]
        work.run(100_000, "copy", url)
        server.sql("VACUUM ANALYZE", url)
        [mirrors] = cache.glob("**/mirrors")
        shutil.rmtree(mirrors)
        for machine in ["without a mirror", "with a mirror"]:
            print(
                f"{machine}: {work.as_process(url):.0f} ms as a process, {work.when_open(url, same_size=True):.0f} ms with --same-size"
            )
            work.targets.at_most(f"a search {machine}, in ms", work.when_open(url), 30)
            paper = measure(
                [binary(), "search", query, "--method", "entropy-combination", "--db", url]
            )
            print(f"{machine}: the paper's method as a process takes {paper.wall:.2f} s")


def exact(work: Work) -> None:
    """Definition 3 over the paper's five descriptors, beside faiss doing the same."""
    work.run("paper", "index", *work.generated(100_000), data("psb/test"), "--descriptors", "paper")
    work.run("paper", "label", "folders")
    library = akin3d.Library(work.library("paper"))
    stored = library.vectors()
    classes = np.unique([label or "" for label in stored.labels], return_inverse=True)[1]
    rows = {id: row for row, id in enumerate(stored.ids)}
    pool = ThreadPoolExecutor(faiss.omp_get_max_threads())

    # faiss shares only batches of queries among threads, so each descriptor gets a thread. This is
    # its flat L1 scan without the sorting that an index would add.
    def term(vectors: Any, row: int) -> Any:
        away = faiss.pairwise_distances(vectors[row : row + 1], vectors, faiss.METRIC_L1)[0]
        few = np.argpartition(away, 4)[:4]
        nearest = [it for it in few[away[few].argsort()] if it != row][:3]
        shares = np.unique(classes[nearest], return_counts=True)[1] / 3
        return away / np.float32(away.max() * (1 - (shares * np.log2(shares)).sum()))

    def peer(query: Path) -> list[str]:
        row = rows[str(query)]
        total = np.sum(list(pool.map(lambda it: term(it, row), stored.columns.values())), axis=0)
        nearest = np.argpartition(total, 11)[:11]
        return [stored.ids[it] for it in nearest[total[nearest].argsort()] if it != row][:10]

    def ours(query: Path) -> list[str]:
        return [it.path for it in library.search(query, method="entropy-combination")]

    queries = work.queries()
    same = statistics.mean(set(ours(query)) == set(peer(query)) for query in queries)
    indexes = [faiss.IndexFlat(it.shape[1], faiss.METRIC_L1) for it in stored.columns.values()]
    for index, vectors in zip(indexes, stored.columns.values(), strict=True):
        index.add(vectors)

    def sorting(row: int) -> None:
        list(pool.map(lambda it: it.search(it.reconstruct_n(row, 1), it.ntotal), indexes))

    print(
        f"faiss indexes, asked for every distance, take {median_seconds(sorting, range(10)) * 1e3:.0f} ms"
    )
    theirs, own = median_seconds(peer, queries), median_seconds(ours, queries)
    once = fastest(
        5, lambda: work.run("paper", "search", queries[0], "--method", "entropy-combination")
    )
    print(
        f"exact search: {own * 1e3:.1f} ms ({once.wall * 1e3:.0f} ms as a process), faiss {theirs * 1e3:.1f} ms"
    )
    work.targets.at_least("queries with the first ten of faiss", same, 1)
    work.targets.at_least("speed of the exact search over faiss", theirs / own, 5)


def candidates(work: Work) -> None:
    """The default ranking against itself on every model, and its scan of codes beside faiss HNSW."""
    library, queries = akin3d.Library(work.library(100_000)), work.queries()
    # Asking for half of a library has every model scored.
    truths = [{it.path for it in library.search(query, 51_000)[:10]} for query in queries]

    def recall(found: Iterable[Iterable[str]]) -> float:
        return statistics.mean(
            len(truth & set(it)) / 10 for truth, it in zip(truths, found, strict=True)
        )

    agreement = recall([it.path for it in library.search(query)] for query in queries)
    work.targets.at_least("first ten shared with exhaustive candidates", agreement, 0.95)

    scans = json.loads(
        measure([tool(), "candidates", work.library(100_000), str(CANDIDATES), *queries]).stdout
    )
    wanted, seconds = (
        recall(it["paths"] for it in scans),
        statistics.median(it["seconds"] for it in scans),
    )
    print(
        f"scan of codes: {CANDIDATES} candidates hold {wanted:.3f} of the first ten, in {seconds * 1e3:.2f} ms"
    )
    stored = library.vectors("patches")
    vectors, start = stored.columns["patches"], perf_counter()
    graph = faiss.IndexHNSWFlat(vectors.shape[1], 32)
    graph.add(vectors)
    print(f"faiss HNSW takes {perf_counter() - start:.0f} s to build")
    asked = [vectors[stored.ids.index(str(query))][None] for query in queries]
    for count in [2**power for power in range(6, 15)]:
        graph.hnsw.efSearch = count
        reached = recall([stored.ids[row] for row in graph.search(it, count)[1][0]] for it in asked)
        seconds = median_seconds(lambda it, count=count: graph.search(it, count), asked)  # type: ignore[misc]
        print(
            f"faiss HNSW: {count} candidates hold {reached:.3f}, in {seconds * 1e3:.2f} ms",
            flush=True,
        )
        if reached >= wanted:
            break


def search(work: Work) -> None:
    """A default search at each size, and one new file at the largest."""
    queries, rows = work.queries(), []
    for size in SIZES:
        timing = measure([sys.executable, "-c", TIME_SEARCHES, work.library(size), *queries])
        seconds, private = json.loads(timing.stdout)
        once = work.as_process(work.library(size)) / 1e3
        rows.append((akin3d.Library(work.library(size)).status().shapes, seconds, once, private))
        print(
            f"{size:,}: {seconds * 1e3:.1f} ms, {once * 1e3:.0f} ms as a process, {private / 1e6:.0f} MB private",
            flush=True,
        )

    vectors = akin3d.Library(work.library(MILLION)).vectors("patches").columns["patches"]
    flat = faiss.IndexFlatL2(vectors.shape[1])
    flat.add(vectors)
    scan = median_seconds(lambda row: flat.search(vectors[row : row + 1], 10), range(20))
    print(f"one faiss flat scan of {len(vectors):,} patches vectors takes {scan * 1e3:.0f} ms")
    work.targets.at_most("a default search over that scan", rows[-1][1] / scan, 0.2)
    work.targets.at_most("its private memory, in GB", rows[-1][3] / 1e9, 2)
    draw(rows, scan)

    new = work.folder / "new.stl"
    trimesh.creation.annulus(3, 7.3, 2.1).export(new)
    work.targets.at_most("adding one file, in s", work.run(MILLION, "index", new).wall, 1)
    work.run(MILLION, "forget", new)


def draw(rows: list[tuple[int, float, float, int]], scan: float) -> None:
    import matplotlib.pyplot as plt

    sizes, warm, once, private = np.array(rows).T
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "akin3d"})
    figure, (time, memory) = plt.subplots(1, 2, figsize=(9, 3.2), layout="constrained")
    time.loglog(sizes, once * 1e3, "o-", label="a whole process")
    time.loglog(sizes, warm * 1e3, "o-", label="an open library")
    time.loglog(sizes[-1], scan * 1e3, "k^", label="one faiss flat scan")
    time.set(xlabel="Models", ylabel="Default search (ms)")
    time.legend()
    memory.semilogx(sizes, private / 1e6, "o-", color="C1")
    memory.set(xlabel="Models", ylabel="Private memory, with Python's (MB)", ylim=0)
    figure.savefig(REPOSITORY / "docs" / "scale.svg", metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the work folder")
    parts, arguments = choose_parts(
        parser, build, first_scan, options, million, postgresql, exact, candidates, search
    )
    work = Work(arguments.folder)
    for part in parts:
        part(work)
    work.targets.finish()


if __name__ == "__main__":
    main()
