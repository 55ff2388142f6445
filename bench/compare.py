"""How `akin3d compare` does on real revisions, mirror images, exports, unrelated models and slivers.

The second model of each pair is turned and moved at random, except in the part `formats`.
libigl measures the shares of surface under each transform.
"""

import argparse
import statistics
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from pathlib import Path
from time import process_time
from typing import Any

import igl
import numpy as np
import peers
import trimesh
from inputs.copies import EXACT, is_proved, random_pose
from inputs.samples import neighbouring_fasteners, psb_classes, table
from inputs.slivers import PAIRS
from measure import Cost, Run, command, cost_of, data, fastest, run_parts, scratch_folder
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

Matrix = NDArray[np.float64]
Pair = tuple[Path, Path]

CLOSE = (*EXACT, "remeshed", "near")
UNRELATED_PAIRS = 500
# Kind, area, depth and sorted extents, from the dimensions of each edit.
EDITS = {
    "v2-pocket": ("removed", 288, 3, [3, 12, 12]),
    "v3-boss": ("added", 288, 3, [3, 12, 12]),
    "v4-hole": ("removed", np.pi * 8 * 6, 4, [6, 8, 8]),
    "v5-widerhole": ("removed", np.pi * 10 * 6, 5, [6, 10, 10]),
}
random = np.random.default_rng(1)


def load(path: Path) -> trimesh.Trimesh:
    return trimesh.load_mesh(path, process=False)


@dataclass(frozen=True)
class Trial:
    """One run of `compare`, with the second model as it was turned."""

    found: Any
    turned: trimesh.Trimesh
    pose: Matrix
    cost: Cost


def compare(a: Path, b: Path, runs: int = 1) -> Trial:
    mesh = load(b)
    mesh.apply_transform(pose := random_pose(random, mesh.scale))
    with scratch_folder() as scratch:
        mesh.export(turned := scratch / "turned.stl")
        cost = fastest(runs, partial(cost_of, "compare", a, turned))
    return Trial(cost.document, mesh, pose, cost)


def diagonal(mesh: trimesh.Trimesh) -> float:
    return float(np.linalg.norm(mesh.extents))


def shares(a: trimesh.Trimesh, b: trimesh.Trimesh, transform: Matrix, tolerance: float) -> Matrix:
    def share(source: trimesh.Trimesh, target: trimesh.Trimesh) -> float:
        points, faces = trimesh.sample.sample_surface(source, 8000, seed=1)[:2]
        solid = target.area_faces > 0
        squared, nearest, _ = igl.point_mesh_squared_distance(
            np.asarray(points), np.asarray(target.vertices), np.asarray(target.faces[solid])
        )
        cosines = (source.face_normals[faces] * target.face_normals[solid][nearest]).sum(axis=1)
        return float(np.mean((squared < tolerance**2) & (abs(cosines) > 0.8)))

    moved = a.copy().apply_transform(transform)
    return np.array([share(moved, b), share(b, moved)])


def successors(run: Run) -> None:
    rows = table("printers/successors.tsv")
    costs, peer_times, right, peer_right = [], [], Counter[str](), Counter[str]()
    total = Counter[str]()
    for row in rows:
        listed = np.array([row["old_on_new"], row["new_on_old"]], float)
        if listed.min() <= 0.5:
            continue
        old, new = (data("printers") / row[side] for side in ("old", "new"))
        a, trial, project = load(old), compare(old, new, runs=5), row["old"].split("-")[0]
        size = min(diagonal(a), diagonal(load(new)))
        found = shares(a, trial.turned, np.array(trial.found["transform"]), 0.0025 * size)
        is_right = all(found >= listed - 0.05) and trial.found["verdict"] != "different"
        total[project] += 1
        right[project] += is_right
        costs.append(trial.cost)
        if not is_right:
            print(f"    {row['old']}: {trial.found['verdict']}, {found} against {listed}")
        if run.options.open3d:
            start = process_time()
            transform = peers.open3d_pose(a, trial.turned, size)
            peer_times.append(process_time() - start)
            found = shares(a, trial.turned, transform, 0.0025 * size)
            peer_right[project] += all(found >= listed - 0.05)
    for project, count in total.items():
        run.targets.at_least(
            f"of {count} {project} successors, % right", 100 * right[project] / count, 95
        )
    cpu = statistics.median(cost.cpu for cost in costs)
    print(f"median CPU time of the whole command: {1000 * cpu:.0f} ms")
    run.targets.at_most(
        "median time, ms", 1000 * statistics.median(cost.wall for cost in costs), 30
    )
    if run.options.open3d:
        peer_cpu = statistics.median(peer_times)
        print(f"Open3D: {dict(peer_right)} right, in a median CPU time of {1000 * peer_cpu:.0f} ms")
        run.targets.at_least("right poses beyond Open3D's", right.total() - peer_right.total(), 0)
        run.targets.at_least("times Open3D's speed", peer_cpu / cpu, 5)


def verdicts(title: str, pairs: list[Pair], usual: tuple[str, ...]) -> list[str]:
    """Prints their counts, and the pairs that get none of the `usual` ones."""
    given = []
    for a, b in pairs:
        found = compare(a, b).found
        given.append(found["verdict"])
        if found["verdict"] not in usual:
            print(f"    {a.name} and {b.name}: {found['verdict']}, {found['deviation_mm']:.3f} mm")
    print(f"{len(pairs)} {title}: {dict(Counter(given))}")
    return given


def mirrors(run: Run) -> None:
    rows = table("printers/mirrors.tsv")
    pairs = [(data("printers") / row["a"], data("printers") / row["b"]) for row in rows]
    found = verdicts("left and right pairs", pairs, ("mirrored",))
    run.targets.at_least("mirrored, %", 100 * found.count("mirrored") / len(pairs), 90)


def step_twins() -> Iterator[Pair]:
    for release in sorted(data("printers").glob("prusa-*")):
        meshes = {path.stem.lower(): path for path in release.rglob("*.stl")}
        steps = sorted(release.glob("STEP/*"))
        yield from ((it, meshes[it.stem.lower()]) for it in steps if it.stem.lower() in meshes)


def exports(run: Run) -> None:
    found = verdicts("STEP files beside their STL", list(step_twins()), ("remeshed",))
    run.targets.at_least("remeshed, %", 100 * found.count("remeshed") / len(found), 90)
    step = data("cases/stale/carrier.step")
    pairs = [(step, stale) for stale in sorted(step.parent.glob("stale-*"))]
    found = verdicts("stale exports", pairs, ("near", "revised"))
    run.targets.at_most("stale exports called remeshed", found.count("remeshed"), 0)


def edits(run: Run) -> None:
    plain, right = data("cases/edits/plate-v1.stl"), 0
    for name, (kind, area, depth, extents) in EDITS.items():
        edited = plain.with_stem(f"plate-{name}")
        trial = compare(plain, edited)
        # An edit's vertices are those that the plain plate lacks.
        vertices, corners = load(edited).vertices, load(plain).vertices
        own = vertices[np.linalg.norm(vertices[:, None] - corners, axis=2).min(axis=1) > 1e-3]
        centre = trial.pose @ [*(own.min(axis=0) + own.max(axis=0)) / 2, 1]
        change, *others = trial.found["changes"]
        sizes = [change["area"], change["depth"], *sorted(change["extents"])]
        right += (
            (change["kind"], others) == (kind, [])
            and np.allclose(sizes, [area, depth, *extents], rtol=0.05)
            and np.allclose(change["centre"], centre[:3], atol=0.05 * min(extents))
        )
    run.targets.at_least("edits listed once, in place and within 5%", right, len(EDITS))


def unrelated(run: Run) -> None:
    root = data("parts/meshes")
    parts = [path for path in sorted(root.rglob("*.stl")) if path.stat().st_size > 200]
    folders = {path: path.relative_to(root).parts[0] for path in parts}
    for title, groups in [
        ("classes of psb/train", psb_classes("train")),
        ("folders of parts", folders),
    ]:
        paths, pairs = list(groups), list[Pair]()
        while len(pairs) < UNRELATED_PAIRS:
            a, b = (paths[index] for index in random.integers(len(paths), size=2))
            pairs += [(a, b)] * (groups[a] != groups[b])
        found = verdicts(f"pairs from different {title}", pairs, ("different",))
        related = len(pairs) - sum(found.count(verdict) for verdict in ("different", *EXACT))
        run.targets.at_most("related, %", 100 * related / len(pairs), 1)


def fasteners(run: Run) -> None:
    pairs, usual = neighbouring_fasteners(), ("different", "revised", "within", "contains")
    found = verdicts("neighbouring sizes of fasteners", pairs, usual)
    run.targets.at_most("neighbouring sizes called remeshed", found.count("remeshed"), 0)
    exact = [pair for pair, verdict in zip(pairs, found, strict=True) if verdict in EXACT]
    run.targets.at_most("called exact, but are not", sum(not is_proved(*it) for it in exact), 0)


def formats(run: Run) -> None:
    """STEP files beside an STL of about their area, and one object in several formats."""

    def count(title: str, pairs: list[Pair], is_odd: Callable[[str], bool]) -> Counter[str]:
        counts = Counter[str]()
        for a, b in pairs:
            try:
                verdict = command("compare", a, b)["verdict"]
            except subprocess.CalledProcessError:
                verdict = "refused"
            counts[verdict] += 1
            if is_odd(verdict):
                print(f"    {a.name} and {b.name}: {verdict}")
        print(f"{len(pairs)} {title}: {dict(counts)}")
        return counts

    twins = []
    for row in table("pairs/pairs.tsv"):
        step, stl = (float(row[area] or "nan") for area in ("step_area", "stl_area"))
        if abs(stl - step) <= 0.02 * step:
            twins.append((data("pairs") / row["step"], data("pairs") / row["stl"]))
    counts = count("STEP files beside their STL", twins, lambda it: it not in CLOSE)
    run.targets.at_least(
        "near or closer, %", 100 * sum(counts[it] for it in CLOSE) / len(twins), 95
    )

    objects: dict[str, list[Path]] = {}
    for row in table("formats/MANIFEST.tsv"):
        if row["same_object"]:
            objects.setdefault(row["same_object"], []).append(data("formats") / row["path"])
    pairs = [pair for files in objects.values() for pair in combinations(files, 2)]
    counts = count("pairs of one object in two files", pairs, lambda it: it == "different")
    run.targets.at_least("pairs with a verdict", len(pairs) - counts["refused"], 40)


def slivers(run: Run) -> None:
    """How the time grows on long thin triangles."""
    files = run.scratch / "a.stl", run.scratch / "b.stl"
    for make in PAIRS:
        seconds = []
        for triangles in (2_000, 20_000):
            a, b = make(triangles)
            b.vertices = Rotation.random(rng=1).apply(np.array(b.vertices)) + [5, 6, 7]
            a.export(files[0])
            b.export(files[1])
            cost = fastest(3, partial(cost_of, "compare", *files))
            seconds.append(cost.cpu)
            print(
                f"{make.__name__}, {triangles}: {cost.document['verdict']}, {cost.cpu:.3f} s of CPU"
            )
        run.targets.at_most("the cost of ten times the triangles", seconds[1] / seconds[0], 15)
    fans = fastest(3, partial(cost_of, "compare", *sorted(data("cases/fans").iterdir())))
    run.targets.at_most("cases/fans, s", fans.wall, 0.2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--open3d", action="store_true", help="also run Open3D on the successors")
    run_parts(parser, successors, mirrors, exports, edits, unrelated, fasteners, formats, slivers)
