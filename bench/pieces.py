"""Finds models from their supported, based, hollowed and cut variants, and from scans.

With --tuning it uses the models that thresholds were chosen on.
"""

import argparse
import re
import shutil
import sqlite3
import statistics
import subprocess
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import peers
import trimesh
from inputs import variants as changes
from inputs.copies import EXACT
from measure import (
    Targets,
    binary,
    choose_parts,
    command,
    cost_of,
    data,
    measure,
    scratch_folder,
    tool,
)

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


def variants(bench: Bench) -> None:
    random = np.random.default_rng(17)
    kinds = {**changes.KINDS, "remeshed-half": changes.remeshed_half}
    made: dict[Path, list[Path]] = defaultdict(list)
    first: dict[str, dict[str, list[bool]]] = {kind: defaultdict(list) for kind in kinds}
    for group in changes.GROUPS:
        paths = changes.originals(bench.tuning, random, group)
        count = bench.count // 2 if group == "standard parts" else bench.count
        for number, (path, solid) in enumerate(islice(changes.solids(paths, random), count)):
            twins = bench.twins(path, EXACT)
            true_scale = (trimesh.load_mesh(path).area / solid.surface_area()) ** 0.5
            for kind, make in kinds.items():
                is_remeshed = kind not in changes.KINDS
                # Other triangles give no scale, so a remeshed piece is left at its true size.
                scale = true_scale if is_remeshed else random.uniform(0.3, 3)
                file = bench.folder / kind / f"{group}-{number}.stl"
                file.parent.mkdir(exist_ok=True)
                changes.moved(make(solid, random), random, scale).export(file)
                first[kind][group].append(bench.search(file, 1)[0]["path"] in twins)
                if not is_remeshed and group != "standard parts":
                    made[path].append(file)
    for kind, groups in first.items():
        for group, hits in groups.items():
            name = f"{kind}, {group}: original first for {sum(hits)} of {len(hits)}"
            if kind in changes.KINDS:
                bench.targets.at_least(name, statistics.mean(hits), 0.95)
            else:
                print("      ", name)

    both = bench.folder / "both.db"
    command("--db", bench.library, "copy", both)
    command("--db", both, "index", *(bench.folder / kind for kind in changes.KINDS))
    found = []
    for path, files in made.items():
        count = len(files) + len(bench.twins(path, EXACT)) + 1
        results = {it["path"] for it in bench.search(path, count, both)}
        found += [str(file) in results for file in files]
    bench.targets.at_least("variants among the original's first ten", statistics.mean(found), 0.9)


def stands(bench: Bench) -> None:
    random = np.random.default_rng(18)
    paths = changes.originals(bench.tuning, random, "figures")
    folder, library = bench.folder / "stands", bench.folder / "stands.db"
    (folder / "bare").mkdir(parents=True)
    (folder / "standing").mkdir()
    for path in paths[:200]:
        mesh = trimesh.load_mesh(path)
        shutil.copy(path, folder / "bare")
        standing = changes.moved(changes.on_standard_stand(mesh), random, 1)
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


def scans(bench: Bench) -> None:
    random = np.random.default_rng(19)
    hits: dict[str, list[bool]] = defaultdict(list)
    seconds: dict[str, list[float]] = defaultdict(list)
    groups = [changes.originals(bench.tuning, random, it) for it in changes.GROUPS[1:]]
    paths = [path for pair in islice(zip(*groups, strict=False), bench.count) for path in pair]
    for number, path in enumerate(paths):
        scan = changes.moved(changes.scan(trimesh.load_mesh(path), random), random, 1)
        files = {"mesh": bench.folder / "scan.ply", "points": bench.folder / "scan.xyz"}
        scan.export(files["mesh"])
        np.savetxt(files["points"], scan.vertices, "%.4f")
        twins = bench.twins(path, ("identical", "same"))
        for kind, file in files.items():
            cost = cost_of("--db", bench.library, "search", file, "-n", "3")
            hits[kind].append(any(it["path"] in twins for it in cost.document["results"]))
            seconds[kind].append(cost.wall)
            seconds[f"{kind} CPU"].append(cost.cpu)
            if not hits[kind][-1]:
                print("  missed:", kind, "of", path.name, flush=True)
        if number < 8:
            candidates = scan_candidates(bench, files["points"])
            start = perf_counter()
            hits["Open3D"].append(bool(twins & set(peers.open3d_order(scan, candidates)[:3])))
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


def size(bench: Bench) -> None:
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


def million(bench: Bench) -> None:
    large = bench.folder / "million.db"
    command("--db", bench.library, "copy", large)
    writing, *lookups = map(float, measure([tool(), "postings", large, "1000000"]).stdout.split())
    print(f"       writing the postings: {writing:.0f} s; the file: {large.stat().st_size:,} bytes")
    print(f"       median lookup: {1e3 * statistics.median(lookups):.1f} ms")
    bench.targets.at_most("lookup, 95th percentile, ms", 1e3 * np.quantile(lookups, 0.95), 20)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--count", type=int, default=50, help="how many models of each group")
    parts, options = choose_parts(parser, variants, stands, scans, size, million)
    with scratch_folder() as folder:
        bench = Bench(folder, options.tuning, options.count, Targets())
        command("--db", bench.library, "index", *map(data, ("psb", "parts", "printers")))
        for part in parts:
            part(bench)
    bench.targets.finish()


if __name__ == "__main__":
    main()
