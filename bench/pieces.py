"""Finds models from their supported, based, hollowed and cut variants, and from scans.

Run it with the packages in requirements-pieces.txt. Name some of its parts to run only those:
variants, stands, scans, costs (which needs AKIN3D_BASELINE) and million. With --tuning it uses the models that thresholds were chosen on.
"""

import argparse
import os
import re
import shutil
import sqlite3
import statistics
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice
from json import loads
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import open3d
import trimesh
from inputs import variants
from measure import Cost, Targets, binary, command, data, fastest, measure, tool

RELATED = ("within", "contains", "revised", "near", "remeshed")


@dataclass
class Bench:
    folder: Path
    tuning: bool
    count: int
    targets: Targets

    @property
    def library(self) -> Path:
        return self.folder / "library.db"

    def search(self, file: Path, count: int, library: Path | None = None) -> list[dict[str, Any]]:
        found = command("--db", library or self.library, "search", file, "-n", str(count))
        return list(found["results"])

    def twins(self, original: Path, verdicts: tuple[str, ...]) -> set[str]:
        """A model and its copies, which no query can tell apart."""
        found = self.search(original, 30)
        return {str(original), *(it["path"] for it in found if it["verdict"] in verdicts)}


def find_variants(bench: Bench) -> None:
    random = np.random.default_rng(17)
    kinds = {**variants.KINDS, "remeshed-half": variants.remeshed_half}
    made: dict[Path, list[Path]] = defaultdict(list)
    first: dict[str, dict[str, list[bool]]] = {kind: defaultdict(list) for kind in kinds}
    for group in variants.GROUPS:
        paths = variants.originals(bench.tuning, random, group)
        count = bench.count // 2 if group == "standard parts" else bench.count
        for number, (path, solid) in enumerate(islice(variants.solids(paths, random), count)):
            twins = bench.twins(path, ("identical", "same", "scaled", "mirrored"))
            true_scale = (trimesh.load_mesh(path).area / solid.surface_area()) ** 0.5
            for kind, make in kinds.items():
                is_remeshed = kind not in variants.KINDS
                # Other triangles give no scale, so a remeshed piece is left at its true size.
                scale = true_scale if is_remeshed else random.uniform(0.3, 3)
                file = bench.folder / kind / f"{group}-{number}.stl"
                file.parent.mkdir(exist_ok=True)
                variants.moved(make(solid, random), random, scale).export(file)
                first[kind][group].append(bench.search(file, 1)[0]["path"] in twins)
                if not is_remeshed and group != "standard parts":
                    made[path].append(file)
    for kind, groups in first.items():
        for group, hits in groups.items():
            name = f"{kind}, {group}: original first for {sum(hits)} of {len(hits)}"
            if kind in variants.KINDS:
                bench.targets.at_least(name, statistics.mean(hits), 0.95)
            else:
                print("      ", name)

    both = bench.folder / "both.db"
    command("--db", bench.library, "copy", both)
    command("--db", both, "index", *(bench.folder / kind for kind in variants.KINDS))
    found = []
    for path, files in made.items():
        count = len(files) + len(bench.twins(path, ("identical", "same", "scaled", "mirrored"))) + 1
        results = {it["path"] for it in bench.search(path, count, both)}
        found += [str(file) in results for file in files]
    bench.targets.at_least("variants among the original's first ten", statistics.mean(found), 0.9)


def keep_stands_apart(bench: Bench) -> None:
    random = np.random.default_rng(18)
    paths = variants.originals(bench.tuning, random, "figures")
    folder, library = bench.folder / "stands", bench.folder / "stands.db"
    (folder / "bare").mkdir(parents=True)
    (folder / "standing").mkdir()
    for path in paths[:200]:
        mesh = trimesh.load_mesh(path)
        shutil.copy(path, folder / "bare")
        standing = variants.moved(variants.on_standard_stand(mesh), random, 1)
        standing.export(folder / "standing" / f"{path.stem}.stl")

    def related(side: str) -> set[frozenset[str]]:
        db = library.with_stem(side)
        command("--db", db, "index", folder / side)
        pairs = [(it["a"], it["b"]) for it in command("--db", db, "duplicates")["variants"]]
        for file in (folder / side).iterdir():
            found = bench.search(file, 10, db)
            pairs += [(file, it["path"]) for it in found if it["verdict"] in RELATED]
        return {frozenset(Path(it).stem for it in pair) for pair in pairs}

    # A few of the figures do share parts with each other.
    standing_only = related("standing") - related("bare")
    for pair in standing_only:
        print("  related:", *sorted(pair))
    bench.targets.at_most("pairs of 200 figures that one stand relates", len(standing_only), 0)


def features(points: Any, voxel: float) -> tuple[Any, Any]:
    near = open3d.geometry.KDTreeSearchParamHybrid
    cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))
    cloud = cloud.voxel_down_sample(voxel)
    cloud.estimate_normals(near(2 * voxel, 30))
    # Both clouds get normals that point away from their middles.
    cloud.orient_normals_towards_camera_location(cloud.get_center())
    return cloud, open3d.pipelines.registration.compute_fpfh_feature(cloud, near(5 * voxel, 100))


def open3d_order(scan: trimesh.Trimesh, candidates: list[str]) -> list[str]:
    """The candidates by FPFH, RANSAC and ICP, with the settings of Open3D's tutorial."""
    registration, voxel = open3d.pipelines.registration, scan.scale / 40
    source, source_features = features(scan.vertices, voxel)

    def fit(path: str) -> tuple[float, float]:
        mesh = trimesh.load_mesh(path)
        points, faces = trimesh.sample.sample_surface(mesh, 30_000, seed=0)[:2]
        target, target_features = features(points, voxel)
        checkers = [
            registration.CorrespondenceCheckerBasedOnEdgeLength(0.9),
            registration.CorrespondenceCheckerBasedOnDistance(1.5 * voxel),
        ]
        rough = registration.registration_ransac_based_on_feature_matching(
            *(source, target, source_features, target_features, True, 1.5 * voxel),
            *(registration.TransformationEstimationPointToPoint(False), 3, checkers),
            registration.RANSACConvergenceCriteria(100_000, 0.999),
        )
        dense = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))
        dense.normals = open3d.utility.Vector3dVector(np.array(mesh.face_normals[faces]))
        plane = registration.TransformationEstimationPointToPlane()
        fine = registration.registration_icp(
            source, dense, 0.4 * voxel, rough.transformation, plane
        )
        return -round(fine.fitness, 2), fine.inlier_rmse

    return sorted(candidates, key=fit)


def find_scans(bench: Bench) -> None:
    random = np.random.default_rng(19)
    open3d.utility.set_verbosity_level(open3d.utility.VerbosityLevel.Error)
    hits: dict[str, list[bool]] = defaultdict(list)
    seconds: dict[str, list[float]] = defaultdict(list)
    groups = [variants.originals(bench.tuning, random, it) for it in variants.GROUPS[1:]]
    paths = [path for pair in islice(zip(*groups, strict=False), bench.count) for path in pair]
    for number, path in enumerate(paths):
        scan = variants.moved(variants.scan(trimesh.load_mesh(path), random), random, 1)
        files = {"mesh": bench.folder / "scan.ply", "points": bench.folder / "scan.xyz"}
        scan.export(files["mesh"])
        np.savetxt(files["points"], scan.vertices, "%.4f")
        twins = bench.twins(path, ("identical", "same"))
        for kind, file in files.items():
            cost = measure([binary(), "--db", bench.library, "search", file, "-n", "3", "--json"])
            hits[kind].append(any(it["path"] in twins for it in loads(cost.stdout)["results"]))
            seconds[kind].append(cost.wall)
            seconds[f"{kind} CPU"].append(cost.cpu)
            if not hits[kind][-1]:
                print("  missed:", kind, "of", path.name, flush=True)
        if number < 8:
            candidates = scan_candidates(bench, files["points"])
            start = perf_counter()
            hits["Open3D"].append(bool(twins & set(open3d_order(scan, candidates)[:3])))
            seconds["Open3D"].append(perf_counter() - start)
    for kind in ("mesh", "points"):
        bench.targets.at_least(f"{kind}: part in the first three", statistics.mean(hits[kind]), 0.8)
        bench.targets.at_most(f"{kind}: 95th percentile, s", np.quantile(seconds[kind], 0.95), 1)
    for kind, times in seconds.items():
        print(f"       {kind}: median {statistics.median(times):.2f} s")
    tried = len(hits["Open3D"])
    ours, theirs = sum(hits["points"][:tried]), sum(hits["Open3D"])
    print(f"       of the first {tried}: akin3d finds {ours}, and Open3D {theirs}")


def scan_candidates(bench: Bench, file: Path) -> list[str]:
    """The parts that a search lays the scan on, which its log names."""
    log = subprocess.run(
        [binary(), "--db", bench.library, "-vvv", "search", file], capture_output=True, check=True
    ).stderr.decode()
    return re.findall(r"checking (/.*)", log)


def measure_costs(bench: Bench) -> None:
    """Against the binary that AKIN3D_BASELINE names, which takes no fingerprints."""
    with closing(sqlite3.connect(bench.library)) as db:
        tables = "'postings', 'segments', 'recent_fingerprints', 'unposted_fingerprints'"
        (postings,) = db.execute(
            f"SELECT sum(pgsize) FROM dbstat WHERE name IN ({tables})"
        ).fetchone()
        own = (
            "SELECT sum(length(data) + 50), count(*) FROM extracts WHERE extractor = 'fingerprint'"
        )
        stored, shapes = db.execute(own).fetchone()
    bench.targets.at_most("bytes a model, with postings", (postings + stored) / shapes, 2000)

    programs = {"new": binary(), "old": Path(os.environ["AKIN3D_BASELINE"])}

    def run(program: str, *words: str | Path) -> Cost:
        return measure(
            [programs[program], "--db", bench.folder / f"{program}.db", *words, "--json"]
        )

    def index(program: str, folder: str) -> float:
        measure(["rm", "-rf", *bench.folder.glob(f"{program}.db*")])
        return run(program, "index", data(folder)).cpu

    for folder in ("parts", "psb/test"):
        runs = [[index(program, folder) for program in programs] for _ in range(3)]
        new, old = np.min(runs, axis=0)
        bench.targets.at_most(
            f"indexing {folder}, {new:.2f} s of CPU over {old:.2f}", new / old, 1.25
        )

    for kind, folder in [("member", "psb/test"), ("new file", "psb/train")]:
        costs = []
        for file in sorted(data(folder).iterdir())[::10]:
            pair = [fastest(3, partial(run, program, "search", file)) for program in programs]
            if all(it["verdict"] in (None, "different") for it in loads(pair[0].stdout)["results"]):
                costs.append([[it.wall, it.cpu] for it in pair])
        new, old = np.median(costs, axis=0)[:, 1] * 1e3
        print(f"       median CPU of a {kind}'s search: {new:.1f} ms over {old:.1f}")
        for clock, (new, old) in zip(("time", "CPU"), np.mean(costs, axis=0).T * 1e3, strict=True):
            name = f"{clock} of a {kind}'s search that finds nothing, {new:.1f} ms over {old:.1f}"
            bench.targets.at_most(name, new / old, 1.5)


def look_up_among_a_million(bench: Bench) -> None:
    large = bench.folder / "million.db"
    command("--db", bench.library, "copy", large)
    writing, *lookups = map(float, measure([tool(), "postings", large, "1000000"]).stdout.split())
    print(f"       writing the postings: {writing:.0f} s; the file: {large.stat().st_size:,} bytes")
    print(f"       median lookup: {1e3 * statistics.median(lookups):.1f} ms")
    bench.targets.at_most("lookup, 95th percentile, ms", 1e3 * np.quantile(lookups, 0.95), 20)


PARTS: dict[str, Callable[[Bench], None]] = {
    "variants": find_variants,
    "stands": keep_stands_apart,
    "scans": find_scans,
    "costs": measure_costs,
    "million": look_up_among_a_million,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--count", type=int, default=50, help="how many models of each group")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder).resolve(), arguments.tuning, arguments.count, Targets())
        command("--db", bench.library, "index", *map(data, ("psb", "parts", "printers")))
        for part in arguments.parts:
            PARTS[part](bench)
    bench.targets.finish()


if __name__ == "__main__":
    main()
