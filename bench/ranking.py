"""Measures the default ranking on the Princeton Shape Benchmark, through the real binary."""

import argparse
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from inputs.bending import bent
from inputs.copies import (
    Mesh,
    Random,
    decimated,
    deviation,
    mirrored,
    reordered,
    scaled,
    subdivided,
    turned,
)
from inputs.samples import psb_classes
from measure import Targets, choose_parts, command, data, scratch_folder, timed
from numpy.typing import NDArray

Change = Callable[[Mesh, Random], Mesh]

FOLDS = 30
FIGURES = ("apatosaurus", "bee", "dolphin", "dragon", "feline", "human", "pig", "spider", "trex")


@dataclass(frozen=True)
class Library:
    """A folder of models and the library of it."""

    folder: Path

    def run(self, *arguments: str | Path) -> Any:
        return command(*arguments, "--db", self.folder.with_suffix(".db"))

    def hold(self, files: Iterable[Path]) -> "Library":
        """Makes these files, and no others, the library's."""
        self.folder.mkdir(exist_ok=True)
        wanted = {file.name: file for file in files}
        for link in self.folder.iterdir():
            if wanted.pop(link.name, None) is None:
                link.unlink()
        for name, file in wanted.items():
            (self.folder / name).write_bytes(file.read_bytes())
        self.run("index", self.folder)
        return self

    def search(self, queries: list[Path], count: int) -> list[list[Any]]:
        def one(query: Path) -> Any:
            return self.run("search", query, "-n", str(count), "--threads", "1")["results"]

        with ThreadPoolExecutor(2) as threads:
            return list(threads.map(one, queries))

    def score(self, labels: Path) -> Any:
        return self.run("eval", "--labels", labels, "--method", "default")["methods"]["default"]


@dataclass(frozen=True)
class Half:
    """One half of the benchmark, indexed."""

    cla: Path
    classes: dict[Path, str]
    library: Library
    scratch: Path

    def copy(self, file: Path, name: str, seed: int, *changes: Change) -> Path:
        """A changed copy of a model, in a random pose, scale and order."""
        mesh, random = Mesh.read(file), np.random.default_rng(seed)
        for change in (*changes, reordered, turned, scaled):
            mesh = change(mesh, random)
        return mesh.write(self.scratch / name / f"copy-{seed}-{file.stem}.ply")

    def copies(self, name: str, *changes: Change) -> list[Path]:
        return [self.copy(file, name, seed, *changes) for seed, file in enumerate(self.classes)]


def open_half(name: str, scratch: Path) -> Half:
    cla, classes = data(f"psb/classes/{name}.cla"), psb_classes(name)
    return Half(cla, classes, Library(scratch / "whole").hold(classes), scratch)


def accuracy(half: Half, targets: Targets) -> None:
    """Leave-one-out, with no labels."""
    scores = half.library.score(half.cla)
    least = (0.72, 0.86) if half.cla.stem == "train" else (0.66, 0.796)
    targets.at_least("R-precision", scores["r_precision"], least[0])
    targets.at_least("nearest neighbour", scores["nearest_neighbour"], least[1])


def held_out(half: Half, targets: Targets) -> None:
    """Turned queries that the library lacks, against members, over the same possible results."""
    files, posed = list(half.classes), half.copies("posed")
    class_of = {file.name: label for file, label in half.classes.items()}
    rest, shares = Library(half.scratch / "rest"), []
    for fold in range(FOLDS):
        queries = files[fold::FOLDS]
        present = {file.name for file in files} - {query.name for query in queries}
        rest.hold(file for file in files if file.name in present)
        members = half.library.search([half.library.folder / it.name for it in queries], 100)
        outsiders = rest.search(posed[fold::FOLDS], 100)
        for query, *rankings in zip(queries, members, outsiders, strict=True):
            label = half.classes[query]
            relevant = sum(class_of[name] == label for name in present)
            names = [[Path(found["path"]).name for found in ranking] for ranking in rankings]
            first = [[name for name in ranked if name in present][:relevant] for ranked in names]
            shares.append([np.mean([class_of[name] == label for name in top]) for top in first])
    member, outsider = np.mean(shares, axis=0)
    print(f"R-precision: {member:.3f} as members, {outsider:.3f} held out and turned")
    targets.at_most("loss when held out and turned", member - outsider, 0.01)


def copies(half: Half, targets: Targets) -> None:
    """How often a copy finds its original, or a model equal to that, first."""
    kinds: dict[str, list[Change]] = {
        "turned and scaled": [],
        "mirrored": [mirrored],
        "subdivided": [subdivided],
    }
    members = [half.library.folder / file.name for file in half.classes]
    equals = [
        {str(member)} | {found["path"] for found in nearest if found["similarity"] > 0.99999}
        for member, nearest in zip(members, half.library.search(members, 3), strict=True)
    ]

    def hits(queries: list[Path]) -> NDArray[np.bool_]:
        firsts = half.library.search(queries, 1)
        return np.array([it["path"] in equal for (it,), equal in zip(firsts, equals, strict=True)])

    for name, changes in kinds.items():
        share = hits(half.copies(name, *changes)).mean()
        targets.at_least(f"{name} copies that find the original", share, 0.99)

    # Taking most triangles from a coarse or open mesh can leave another shape, which is no copy.
    faithful: list[bool] = []

    def checked_decimation(mesh: Mesh, random: Random) -> Mesh:
        coarse = decimated(mesh, random)
        faithful.append(deviation(mesh, coarse) <= 0.01)
        return coarse

    found = hits(half.copies("decimated", checked_decimation))
    print(
        f"{found.mean():.3f} of decimated models find the original; {sum(faithful)} are within 1% of it"
    )
    targets.at_least("of those, copies that find the original", found[faithful].mean(), 0.99)


def crowds(half: Half, targets: Targets) -> None:
    """The ranking among the originals, once every 30th has twenty copies in other poses."""
    extra = [
        half.copy(file, "crowd", seed) for file in list(half.classes)[::30] for seed in range(20)
    ]
    crowded = Library(half.scratch / "crowded").hold([*half.classes, *extra])

    def among_originals(library: Library) -> Any:
        matrix = half.scratch / "originals.matrix"
        library.run("export", "--matrix", matrix, "--labels", half.cla)
        (scores,) = library.run("eval", "--labels", half.cla, "--matrix", matrix)[
            "methods"
        ].values()
        return scores["r_precision"]

    before, after = among_originals(half.library), among_originals(crowded)
    print(
        f"R-precision among the originals: {before:.4f} alone, {after:.4f} with {len(extra)} copies"
    )
    targets.at_most("loss to copies", before - after, 0.002)


def steps(half: Half, targets: Targets) -> None:
    """A library built in five steps, with deletions between, against one built at once."""
    files, random = list(half.classes), np.random.default_rng(0)
    library = Library(half.scratch / "stepwise")
    for end in (100, 300, 600, 800):
        library.hold(file for file in files[:end] if random.random() < 0.7)
    stepwise = library.hold(files).score(half.cla)["r_precision"]
    at_once = half.library.score(half.cla)["r_precision"]
    print(f"R-precision: {at_once:.4f} at once, {stepwise:.4f} in steps")
    targets.at_most("difference when built in steps", abs(at_once - stepwise), 0.005)


def bending(half: Half, _: Targets) -> None:
    """Twelve poses each of some figures, where a class is one figure."""
    folder = half.scratch / "bent"
    for label in FIGURES:
        meshes = (Mesh.read(file) for file, own in half.classes.items() if own == label)
        suitable = [mesh for mesh in meshes if 1200 < len(mesh.faces) < 25000]
        for number, mesh in enumerate(suitable[: 8 if label == "human" else 3]):
            (folder / f"{label}-{number}").mkdir(parents=True)
            for pose, copy in enumerate(bent(mesh, 12, number)):
                copy.write(folder / f"{label}-{number}" / f"{pose}.ply")
    library = Library(folder)
    print(f"{library.run('index', folder)['added']} bent figures")
    for descriptors in ("default", "views,patches,normals"):
        flags = ["--labels", "folders", "--method", "default", "--descriptors", descriptors]
        scores = library.run("eval", *flags)["methods"]["default"]
        print(f"  R-precision by {descriptors}: {scores['r_precision']:.3f}")


def report(half: Half, targets: Targets) -> None:
    """The time of the paper's experiment, with all descriptors."""
    library = Library(half.scratch / "all")
    library.run("index", half.library.folder, "--descriptors", "all")
    options = ["--protocol", "half-split", "--report", str(half.scratch / "report")]
    took = timed(lambda: library.run("eval", "--labels", half.cla, *options))
    targets.at_most("report of 100 splits, s", took.wall, 60)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=["train", "test"], default="train", help="tune on train")
    parts, options = choose_parts(
        parser, accuracy, held_out, copies, crowds, steps, bending, report
    )
    targets = Targets()
    with scratch_folder() as scratch:
        half = open_half(options.half, scratch)
        for part in parts:
            part(half, targets)
    targets.finish()


if __name__ == "__main__":
    main()
