"""Measures the descriptor `vision` through the real binary: what it gains, and what it costs.

Libraries stay in the work folder, so a later run embeds nothing again.
"""

import argparse
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import Any
from urllib.parse import urlencode

import numpy as np
from inputs.samples import psb_classes, table
from measure import Targets, binary, choose_parts, command, data, fastest, measure, tool
from servers import served

REFERENCE = {"words": 0.855, "photo": 0.753, "drawing": 0.705}
"""R-precision on queries/train.tsv of the mean of two pictures, y up and z up, smoothed."""


@dataclass(frozen=True)
class Bench:
    work: Path
    half: str
    targets: Targets

    def library(self, name: str, models: Path, descriptors: str = "default,vision") -> Path:
        location = self.work / f"{name}.db"
        cost = measure([binary(), "index", models, "--descriptors", descriptors, "--db", location])
        print(f"{name}: {cost.stdout.splitlines()[-1]}; {cost.cpu:.1f} s of CPU", flush=True)
        self.targets.at_most("peak memory, GB", cost.peak_bytes / 1e9, 1)
        return location

    def benchmark(self) -> Path:
        return self.library(self.half, data(f"psb/{self.half}"))

    def labels(self) -> Path:
        return data(f"psb/classes/{self.half}.cla")


def r_precision(library: Path, labels: str | Path, *options: str) -> float:
    report = command("eval", "--labels", labels, *options, "--db", library)
    scores = report["methods"]["default"]
    print(f"nearest neighbour {scores['nearest_neighbour']:.3f}", *options)
    return float(scores["r_precision"])


def shapes(bench: Bench) -> None:
    library = bench.benchmark()
    print(f"by geometry: {r_precision(library, bench.labels(), '--descriptors', 'default'):.3f}")
    bench.targets.at_least("R-precision", r_precision(library, bench.labels()), 0.82)


def turned(bench: Bench) -> None:
    """Every model in one of the 24 poses at right angles, as a library and as queries."""
    folder, random = bench.work / f"turned-{bench.half}", np.random.default_rng(0)
    if not folder.exists():
        folder.mkdir()
        for file in sorted(data(f"psb/{bench.half}").glob("*.off")):
            rotation = random.permutation(np.diag(random.choice([-1, 1], 3)))
            rotation[0] *= round(np.linalg.det(rotation))
            lines = file.read_text().splitlines()
            end = 2 + int(lines[1].split()[0])
            vertices = np.loadtxt(lines[2:end]) @ rotation.T
            lines[2:end] = (f"{x} {y} {z}" for x, y, z in vertices.tolist())
            (folder / file.name).write_text("\n".join(lines))
    library = bench.library(folder.name, folder)
    bench.targets.at_least("R-precision when turned", r_precision(library, bench.labels()), 0.78)
    unturned, copies = bench.benchmark(), sorted(folder.iterdir())[::10]
    first = (command("search", it, "-n", "1", "--db", unturned)["results"][0] for it in copies)
    found = [Path(hit["path"]).name == it.name for hit, it in zip(first, copies, strict=True)]
    bench.targets.at_least(f"share of {len(found)} turned copies that come first", mean(found), 1)


def parts(bench: Bench) -> None:
    library, labels = bench.library("parts", data("parts")), data("parts/labels.tsv")
    before = r_precision(library, labels, "--descriptors", "default")
    bench.targets.at_least("R-precision on parts", r_precision(library, labels), before)


def members(bench: Bench) -> dict[str, set[str]]:
    """The files of each class."""
    classes = defaultdict(set)
    for file, name in psb_classes(bench.half).items():
        classes[name].add(file.name)
    return classes


def query_scores(bench: Bench, library: Path, kinds: list[str]) -> dict[str, float]:
    """R-precision for each kind of query. The test half has only its classes' names."""
    classes = members(bench)
    rows = [["words", name.replace("_", " "), name] for name in classes]
    if bench.half == "train":
        rows = [[*row.values()] for row in table("queries/train.tsv")]
    scores, unfit = defaultdict(list), 0
    for kind, query, names in (row for row in rows if row[0] in kinds):
        relevant = set().union(*(classes[name] for name in names.split()))
        asked: list[Any] = ["--text", query] if kind == "words" else [data(f"queries/{query}")]
        found = command("search", *asked, "-n", str(len(relevant)), "--db", library)
        right = [Path(it["path"]).name in relevant for it in found["results"]]
        scores[kind].append((right[0], sum(right) / len(relevant)))
        unfit += found["nothing_fits"]
    for kind, pairs in scores.items():
        print(f"{len(pairs)} {kind} queries: nearest neighbour {mean(it for it, _ in pairs):.2f}")
    print(f"{unfit} were said to fit nothing")
    return {kind: mean(it for _, it in pairs) for kind, pairs in scores.items()}


def queries(bench: Bench) -> None:
    library = bench.benchmark()
    whole = query_scores(bench, library, list(REFERENCE))
    for kind, score in whole.items():
        if bench.half == "train":
            bench.targets.at_least(f"R-precision of {kind} queries", score, REFERENCE[kind])
        else:
            print(f"R-precision of {kind} queries: {score:.3f}")
    quarter = bench.work / f"quarter-{bench.half}.db"
    if not quarter.exists():
        measure([tool(), "embed-share", quarter, data(f"psb/{bench.half}"), "0.25"])
    kept = query_scores(bench, quarter, ["words"])["words"] / whole["words"]
    bench.targets.at_least("share of the words' score with a quarter embedded", kept, 0.85)
    time_process(bench, library)


def time_process(bench: Bench, library: Path) -> None:
    cost = fastest(5, partial(measure, [binary(), "search", "--text", "dragon", "--db", library]))
    bench.targets.at_most(f"a whole search by words, s ({cost.cpu:.2f} of CPU)", cost.wall, 0.5)


def million(bench: Bench) -> None:
    """Perturbed copies of the benchmark's vectors. Words read no other column, so that one is small."""
    library = bench.work / "million.db"
    if not library.exists():
        bench.library("million", data(f"psb/{bench.half}"), "moments,vision")
        measure([tool(), "perturb", library, "1000000"])
        measure([binary(), "index", "--db", library])
    time_process(bench, library)
    with served(library) as server:
        paths = (f"/api/search?{urlencode({'text': it})}" for it in members(bench))
        milliseconds = median(map(server.milliseconds_inside, paths))
    bench.targets.at_most(
        "a search by words in an open library of a million, ms", milliseconds, 150
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="a folder with room for 4 GB")
    parser.add_argument("--half", choices=["train", "test"], default="train")
    jobs, options = choose_parts(parser, shapes, turned, parts, queries, million)
    options.work.mkdir(parents=True, exist_ok=True)
    bench = Bench(options.work.resolve(), options.half, Targets())
    for job in jobs:
        job(bench)
    bench.targets.finish()


if __name__ == "__main__":
    main()
