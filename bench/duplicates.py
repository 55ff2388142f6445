"""How often `akin3d duplicates` gives the right verdict on seeded copies, and on real parts."""

import argparse
import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from heapq import heappop, heappush
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from inputs import copies
from inputs.copies import EXACT, Mesh, Random, is_proved
from measure import Run, data, print_table, run_parts

LOOSE = ("remeshed", "near", "revised", "within", "contains")
# Nothing here searches by descriptor, so the quickest will do.
INDEX = ("index", "--descriptors", "silhouette")


@dataclass(frozen=True)
class Kind:
    name: str
    verdict: str | None
    """`None` for a negative, which may have any verdict but an exact one or `remeshed`."""
    change: Callable[[Mesh, Random], Mesh]
    suffix: str
    turn: bool = True


KINDS = [
    Kind("another format", "same", lambda mesh, _: mesh, ".obj", turn=False),
    Kind("reordered", "same", copies.reordered, ".stl", turn=False),
    Kind("turned", "same", copies.reordered, ".stl"),
    Kind("scaled", "scaled", copies.scaled, ".ply"),
    Kind("mirrored", "mirrored", copies.mirrored, ".stl"),
    Kind("subdivided", "same", copies.subdivided, ".ply"),
    Kind("decimated", "near", copies.decimated, ".ply"),
    Kind("small hole", None, copies.marked(None), ".ply"),
    Kind("small boss", None, copies.marked(0.002), ".ply"),
    Kind("stretched 3%", None, copies.stretched, ".ply"),
]


class Report:
    """What the output of `duplicates` says of any two models, through the links between them."""

    def __init__(self, found: Any) -> None:
        self.links: dict[str, list[tuple[str, str, float]]] = {}
        members = [it for group in found["groups"] for it in group["members"][1:]]
        links = [(it["copy_of"], it["path"], "same", 1.0) for it in members]
        links += [(it["a"], it["b"], it["verdict"], it["scale"]) for it in found["variants"]]
        for a, b, verdict, scale in links:
            self.links.setdefault(a, []).append((b, verdict, scale))
            self.links.setdefault(b, []).append((a, verdict, 1 / scale))

    def verdict(self, a: Path, b: Path) -> str:
        """By the chain of links whose loosest is the closest."""
        waiting, seen = [(0, str(a), False, 1.0)], set[str]()
        while waiting:
            looseness, here, mirrored, scale = heappop(waiting)
            if here == str(b):
                exact = "mirrored" if mirrored else "scaled" if abs(scale - 1) > 1e-6 else "same"
                return LOOSE[looseness - 1] if looseness else exact
            for there, verdict, by in [] if here in seen else self.links.get(here, []):
                loosest = max(looseness, 0 if verdict in EXACT else 1 + LOOSE.index(verdict))
                scaled = scale * by if verdict in ("scaled", "mirrored") else scale
                heappush(waiting, (loosest, there, mirrored != (verdict == "mirrored"), scaled))
            seen.add(here)
        return "different"


def is_symmetric(mesh: Mesh) -> bool:
    """Whether a plane through its middle, along the file's axes, mirrors it onto itself."""
    middle = (mesh.vertices.min(axis=0) + mesh.vertices.max(axis=0)) / 2
    images = [
        Mesh((mesh.vertices - middle) * signs + middle, mesh.faces) for signs in 1 - 2 * np.eye(3)
    ]
    return any(copies.deviation(mesh, image) < 1e-6 for image in images)


def is_right(kind: Kind, verdict: str, original: Path, copy: Path) -> bool:
    if kind.verdict == "mirrored" and verdict == "same":
        return is_proved(original, copy)
    if kind.verdict == verdict == "mirrored":
        return not is_symmetric(Mesh.read(original))
    if kind.verdict == "near":
        return verdict in ("remeshed", "near") or verdict in EXACT and is_proved(original, copy)
    return verdict == kind.verdict if kind.verdict else verdict not in (*EXACT, "remeshed")


@cache
def hashes(path: Path) -> tuple[str, str]:
    return hashlib.sha256(path.read_bytes()).hexdigest(), trimesh.load_mesh(path).identifier_hash


def choose(count: int, folder: Path, random: Random) -> list[Path]:
    """Copies models into `folder`: half from each collection, of up to about 20,000 triangles."""
    folder.mkdir(exist_ok=True)
    for source, pattern in [("psb/train", "*.off"), ("parts", "*.stl")]:
        usable = [
            it for it in sorted(data(source).rglob(pattern)) if 600 < it.stat().st_size < 700_000
        ]
        for number in random.choice(len(usable), count // 2, replace=False):
            shutil.copy(usable[number], folder / f"{number}{usable[number].suffix}")
    return sorted(folder.iterdir())


def make(kind: Kind, original: Path, folder: Path, random: Random) -> Path | None:
    """Writes the copy, unless the change fails to make what its kind promises."""
    mesh = Mesh.read(original)
    changed = kind.change(mesh, random)
    if kind.verdict == "near" and not (len(changed.faces) and copies.is_near(mesh, changed)):
        return None
    # A hole in one of two coincident faces leaves the surface as it was.
    if kind.verdict is None and copies.deviation(mesh, changed) < 2e-4:
        return None
    changed = copies.turned(changed, random) if kind.turn else changed
    return changed.write(folder / (original.name + kind.suffix))


def make_all(kind: Kind, originals: list[Path], folder: Path, random: Random) -> Any:
    """Each original and its copy, with whether their hashes agree. An earlier run's are reused."""
    record = folder.with_suffix(".json")
    if not record.exists():
        pairs = [(it, copy) for it in originals if (copy := make(kind, it, folder, random))]
        rows = [(str(a), str(b), np.equal(hashes(a), hashes(b)).tolist()) for a, b in pairs]
        record.write_text(json.dumps(rows))
    return json.loads(record.read_text())


def seeded(run: Run) -> None:
    """Right answers on copies and hard negatives, beside two kinds of hash."""
    count, seed = run.options.models, run.options.seed
    work = (run.options.keep or run.scratch).resolve() / f"{count}-{seed}"
    work.mkdir(parents=True, exist_ok=True)
    originals = choose(count, work / "a", np.random.default_rng(seed))
    totals, rights = Counter[str](), Counter[str]()
    mistakes: list[tuple[Kind, Path, str]] = []

    def rows() -> Iterator[list[object]]:
        for number, kind in enumerate(KINDS):
            folder, library = work / f"b{number}", run.library(str(number))
            made = make_all(kind, originals, folder, np.random.default_rng([seed, number]))
            pairs = [(Path(a), Path(b)) for a, b, _ in made]
            library.command(*INDEX, work / "a", folder)
            report = Report(library.command("duplicates"))
            wrong = [pair for pair in pairs if not is_right(kind, report.verdict(*pair), *pair)]
            mistakes.extend((kind, b, report.verdict(a, b)) for a, b in wrong)
            sort = "exact" if kind.verdict in EXACT else kind.verdict or "negative"
            totals[sort] += len(pairs)
            rights[sort] += len(pairs) - len(wrong)
            equal = np.sum([agreements for *_, agreements in made], axis=0)
            by_hashes = equal if kind.verdict else len(pairs) - equal
            yield [kind.name, len(pairs), len(pairs) - len(wrong), *by_hashes]

    print_table(["Right answers", "Pairs", "akin3d", "File hash", "`identifier_hash`"], rows())
    for _, copy, verdict in mistakes:
        print(f"    {copy.relative_to(work)}: {verdict}")
    called, targets = Counter(it for kind, _, it in mistakes if not kind.verdict), run.targets
    targets.at_most("exact copies missed, %", 100 - 100 * rights["exact"] / totals["exact"], 1)
    targets.at_least("remeshed copies found, %", 100 * rights["near"] / totals["near"], 95)
    targets.at_most("negatives called exact", sum(called[it] for it in EXACT), 0)
    targets.at_most(
        "negatives called remeshed, %", 100 * called["remeshed"] / totals["negative"], 1
    )


def parts(run: Run) -> None:
    """Every copy that it reports among real parts must be one."""
    run.library().command(*INDEX, data("parts"))
    groups = run.library().command("duplicates", "--verdict", "identical,same")["groups"]
    pairs = [(it["copy_of"], it["path"]) for group in groups for it in group["members"][1:]]
    print(f"{len(groups)} groups in parts/, with {len(pairs)} copies")
    unproved = sum(not is_proved(Path(a), Path(b)) for a, b in pairs)
    run.targets.at_most("copies that libigl does not confirm", unproved, 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=500, help="how many get seeded copies")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the copies for the next run")
    run_parts(parser, seeded, parts)
