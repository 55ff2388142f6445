"""How often `akin3d duplicates` gives the right verdict on seeded copies and hard negatives."""

import argparse
import hashlib
import json
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from inputs import copies
from inputs.copies import Mesh, Random
from measure import Targets, command, data

EXACT = ("identical", "same", "scaled", "mirrored")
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
        waiting: list[tuple[str, str, list[str], float]] = [(str(a), "", [], 1.0)]
        while waiting:
            here, previous, way, scale = waiting.pop()
            if here == str(b):
                for loose in ("near", "remeshed"):
                    if loose in way:
                        return loose
                if way.count("mirrored") % 2:
                    return "mirrored"
                return "scaled" if "scaled" in way and abs(scale - 1) > 1e-6 else "same"
            onward = (link for link in self.links.get(here, []) if link[0] != previous)
            waiting += [(there, here, [*way, verdict], scale * by) for there, verdict, by in onward]
        return "different"


def is_proved(a: Path, b: Path) -> bool:
    """Whether libigl confirms that the turn and scale from `compare` map one mesh onto the other."""
    matrix = np.array(command("compare", a, b)["transform"])
    gram = matrix[:3, :3].T @ matrix[:3, :3]
    is_turn = np.linalg.det(matrix) > 0 and np.allclose(gram / gram[0, 0], np.eye(3), atol=1e-6)
    return bool(is_turn and copies.deviation(Mesh.read(a).moved(matrix), Mesh.read(b)) <= 1e-4)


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


def run(work: Path, count: int, seed: int) -> None:
    originals = choose(count, work / "a", np.random.default_rng(seed))
    totals, rights, mistakes = Counter[str](), Counter[str](), Counter[str]()
    print(f"{'right answers':16}{'pairs':>7}{'akin3d':>8}{'file hash':>11}{'identifier_hash':>17}")
    for number, kind in enumerate(KINDS):
        folder = work / f"b{number}"
        rows = make_all(kind, originals, folder, np.random.default_rng([seed, number]))
        pairs = [(Path(a), Path(b)) for a, b, _ in rows]
        with tempfile.TemporaryDirectory() as scratch:
            command(*INDEX, work / "a", folder, "--db", Path(scratch, "library.db"))
            report = Report(command("duplicates", "--db", Path(scratch, "library.db")))
        wrong = [pair for pair in pairs if not is_right(kind, report.verdict(*pair), *pair)]
        equal = np.sum([agreements for *_, agreements in rows], axis=0)
        file_hash, identifier = equal if kind.verdict else len(pairs) - equal
        print(
            f"{kind.name:16}{len(pairs):7}{len(pairs) - len(wrong):8}{file_hash:11}{identifier:17}",
            flush=True,
        )
        for a, b in wrong:
            print(f"    {b.relative_to(work)}: {report.verdict(a, b)}", flush=True)
        sort = "exact" if kind.verdict in EXACT else kind.verdict or "negative"
        mistakes.update(report.verdict(*pair) for pair in wrong if kind.verdict is None)
        totals[sort] += len(pairs)
        rights[sort] += len(pairs) - len(wrong)

    targets = Targets()
    targets.at_most("exact copies missed, %", 100 - 100 * rights["exact"] / totals["exact"], 1)
    targets.at_least("remeshed copies found, %", 100 * rights["near"] / totals["near"], 95)
    targets.at_most("negatives called exact", sum(mistakes[it] for it in EXACT), 0)
    share = 100 * mistakes["remeshed"] / totals["negative"]
    targets.at_most("negatives called remeshed, %", share, 1)
    targets.finish()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the copies for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        work = (
            arguments.keep or Path(temporary)
        ).resolve() / f"{arguments.models}-{arguments.seed}"
        work.mkdir(parents=True, exist_ok=True)
        run(work, arguments.models, arguments.seed)


if __name__ == "__main__":
    main()
