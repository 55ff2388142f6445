"""How `akin3d compare` does on real revisions, mirror images, STEP twins and unrelated models.

The second model of each pair is turned and moved at random. libigl measures the shares of surface
under each transform. `--open3d` adds Open3D's global registration, after `pip install open3d`.
"""

import argparse
import json
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import igl
import numpy as np
import trimesh
from duplicates_samples import neighbouring_fasteners, table
from measure import Cost, Targets, binary, data, measure
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

Matrix = NDArray[np.float64]
Pair = tuple[Path, Path]

COPIES = ("identical", "same", "scaled", "mirrored")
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


def compare(a: Path, b: Path) -> Trial:
    pose = np.eye(4)
    mesh = load(b)
    pose[:3, :3] = Rotation.random(rng=random).as_matrix()
    pose[:3, 3] = random.normal(size=3) * mesh.scale
    mesh.apply_transform(pose)
    with tempfile.TemporaryDirectory() as work:
        mesh.export(turned := Path(work, "turned.stl"))
        cost = measure([binary(), "compare", a, turned, "--json"])
    return Trial(json.loads(cost.stdout), mesh, pose, cost)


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


def register_with_open3d(
    a: trimesh.Trimesh, b: trimesh.Trimesh, size: float
) -> tuple[Matrix, float]:
    """FPFH features, RANSAC and point-to-plane ICP, and the CPU time that they took."""
    import open3d as o3d

    steps, voxel, start = o3d.pipelines.registration, size / 50, time.process_time()
    o3d.utility.random.seed(1)
    dense, sparse, features = [], [], []
    for mesh in (a, b):
        vertices = o3d.utility.Vector3dVector(np.array(mesh.vertices))
        surface = o3d.geometry.TriangleMesh(
            vertices, o3d.utility.Vector3iVector(np.array(mesh.faces))
        )
        dense.append(surface.sample_points_uniformly(20_000, use_triangle_normal=True))
        sparse.append(dense[-1].voxel_down_sample(voxel).normalize_normals())
        around = o3d.geometry.KDTreeSearchParamHybrid(5 * voxel, 100)
        features.append(steps.compute_fpfh_feature(sparse[-1], around))
    checks = [
        steps.CorrespondenceCheckerBasedOnEdgeLength(0.9),
        steps.CorrespondenceCheckerBasedOnDistance(1.5 * voxel),
    ]
    transform = steps.registration_ransac_based_on_feature_matching(
        *sparse,
        *features,
        True,
        1.5 * voxel,
        steps.TransformationEstimationPointToPoint(False),
        3,
        checks,
        steps.RANSACConvergenceCriteria(100_000, 0.999),
    ).transformation
    for reach in (1.5 * voxel, 0.4 * voxel):
        to_planes = steps.TransformationEstimationPointToPlane()
        transform = steps.registration_icp(*dense, reach, transform, to_planes).transformation
    return np.array(transform), time.process_time() - start


def check_successors(targets: Targets, with_open3d: bool) -> None:
    rows = table("printers/successors.tsv")
    costs, peer_times, right, peer_right = [], [], Counter[str](), Counter[str]()
    total = Counter[str]()
    for row in rows:
        listed = np.array([row["old_on_new"], row["new_on_old"]], float)
        if listed.min() <= 0.5:
            continue
        old, new = (data("printers") / row[side] for side in ("old", "new"))
        a, trial, project = load(old), compare(old, new), row["old"].split("-")[0]
        size = min(diagonal(a), diagonal(load(new)))
        found = shares(a, trial.turned, np.array(trial.found["transform"]), 0.0025 * size)
        is_right = all(found >= listed - 0.05) and trial.found["verdict"] != "different"
        total[project] += 1
        right[project] += is_right
        costs.append(trial.cost)
        if not is_right:
            print(f"    {row['old']}: {trial.found['verdict']}, {found} against {listed}")
        if with_open3d:
            transform, seconds = register_with_open3d(a, trial.turned, size)
            found = shares(a, trial.turned, transform, 0.0025 * size)
            peer_right[project] += all(found >= listed - 0.05)
            peer_times.append(seconds)
    for project, count in total.items():
        targets.at_least(
            f"of {count} {project} successors, % right", 100 * right[project] / count, 95
        )
    cpu = statistics.median(cost.cpu for cost in costs)
    print(f"median CPU time of the whole command: {1000 * cpu:.0f} ms")
    targets.at_most("median time, ms", 1000 * statistics.median(cost.wall for cost in costs), 30)
    if with_open3d:
        peer_cpu = statistics.median(peer_times)
        print(f"Open3D: {dict(peer_right)} right, in a median CPU time of {1000 * peer_cpu:.0f} ms")
        targets.at_least("right poses beyond Open3D's", right.total() - peer_right.total(), 0)
        targets.at_least("times Open3D's speed", peer_cpu / cpu, 5)


def verdicts(title: str, pairs: list[Pair], usual: tuple[str, ...]) -> Counter[str]:
    """Counts the verdicts, and prints the pairs that get none of the `usual` ones."""
    counts = Counter[str]()
    for a, b in pairs:
        found = compare(a, b).found
        counts[found["verdict"]] += 1
        if found["verdict"] not in usual:
            print(f"    {a.name} and {b.name}: {found['verdict']}, {found['deviation_mm']:.3f} mm")
    print(f"{len(pairs)} {title}: {dict(counts)}")
    return counts


def check_mirrors(targets: Targets) -> None:
    rows = table("printers/mirrors.tsv")
    pairs = [(data("printers") / row["a"], data("printers") / row["b"]) for row in rows]
    counts = verdicts("left and right pairs", pairs, ("mirrored",))
    targets.at_least("mirrored, %", 100 * counts["mirrored"] / len(pairs), 90)


def step_twins() -> Iterator[Pair]:
    for release in sorted(data("printers").glob("prusa-*")):
        meshes = {path.stem.lower(): path for path in release.rglob("*.stl")}
        steps = sorted(release.glob("STEP/*"))
        yield from ((it, meshes[it.stem.lower()]) for it in steps if it.stem.lower() in meshes)


def check_exports(targets: Targets) -> None:
    counts = verdicts("STEP files beside their STL", list(step_twins()), ("remeshed",))
    targets.at_least("remeshed, %", 100 * counts["remeshed"] / counts.total(), 90)
    step = data("cases/stale/carrier.step")
    pairs = [(step, stale) for stale in sorted(step.parent.glob("stale-*"))]
    counts = verdicts("stale exports", pairs, ("near", "revised"))
    targets.at_most("stale exports called remeshed", counts["remeshed"], 0)


def check_edits(targets: Targets) -> None:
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
    targets.at_least("edits listed once, in place and within 5%", right, len(EDITS))


def psb_classes() -> dict[Path, str]:
    classes, name = {}, ""
    for words in map(str.split, data("psb/classes/train.cla").read_text().splitlines()[2:]):
        if len(words) == 3:
            name = words[0]
        elif words and (path := data("psb/train") / f"m{words[0]}.off").exists():
            classes[path] = name
    return classes


def check_unrelated(targets: Targets) -> None:
    root = data("parts/meshes")
    parts = [path for path in sorted(root.rglob("*.stl")) if path.stat().st_size > 200]
    folders = {path: path.relative_to(root).parts[0] for path in parts}
    for title, groups in [("classes of psb/train", psb_classes()), ("folders of parts", folders)]:
        paths, pairs = list(groups), list[Pair]()
        while len(pairs) < UNRELATED_PAIRS:
            a, b = (paths[index] for index in random.integers(len(paths), size=2))
            pairs += [(a, b)] * (groups[a] != groups[b])
        counts = verdicts(f"pairs from different {title}", pairs, ("different",))
        related = len(pairs) - sum(counts[verdict] for verdict in ("different", *COPIES))
        targets.at_most("related, %", 100 * related / len(pairs), 1)
    usual = ("different", "revised", "within", "contains")
    counts = verdicts("neighbouring sizes of fasteners", neighbouring_fasteners(), usual)
    targets.at_most("neighbouring sizes called remeshed", counts["remeshed"], 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--open3d", action="store_true", help="also run Open3D on the successors")
    targets = Targets()
    check_successors(targets, parser.parse_args().open3d)
    for check in (check_mirrors, check_exports, check_edits, check_unrelated):
        check(targets)
    targets.finish()


if __name__ == "__main__":
    main()
