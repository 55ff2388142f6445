"""Measures `akin3d index` beside trimesh's loading of the same files, and beside `find`."""

import argparse
import json
import os
import shutil
import struct
import sys
import tempfile
import time
from pathlib import Path

from measure import Cost, Run, binary, cost_of, data, fastest, measure, run_parts

# The most CPU time that indexing with a set may take, as a share of trimesh's loading alone.
CPU_SHARES = {"default": 0.25, "paper": 0.5, "all": 1.5}

# These run in processes of their own, so that this one stays small beside those that it measures.
# Starting Python and importing trimesh are left out of its time.
TIME_TRIMESH = """
import json, sys, time, trimesh
options, paths = json.loads(sys.argv[1]), sys.argv[2:]
cpu, wall = time.process_time(), time.perf_counter()
for path in paths:
    trimesh.load(path, **options)
print(time.process_time() - cpu, time.perf_counter() - wall)
"""
WRITE_AS_OBJ = """
import pathlib, sys, trimesh
for path in map(pathlib.Path, sys.argv[2:]):
    trimesh.load(path, process=False).export(pathlib.Path(sys.argv[1], path.stem + ".obj"))
"""
WRITE_LARGE_STL = """
import sys, numpy, trimesh
mesh = trimesh.creation.torus(30, 10, major_sections=1000, minor_sections=600)
mesh.vertices += numpy.sin(mesh.vertices[:, [1, 2, 0]] / 3)
mesh.export(sys.argv[1])
"""


def trimesh_load(paths: list[Path], **options: bool) -> tuple[float, float]:
    """The CPU and wall time that trimesh takes to load the files."""
    cpu, wall = measure(
        [sys.executable, "-c", TIME_TRIMESH, json.dumps(options), *paths]
    ).stdout.split()
    return float(cpu), float(wall)


def index(library: Path, path: Path, *options: str, **expected: int) -> Cost:
    """Runs a scan, whose report must have the expected counts."""
    cost = cost_of("index", path, "--db", library, *options)
    report = cost.document
    if report["skipped"] or any(report[count] != expected[count] for count in expected):
        sys.exit(f"expected {expected}, but the scan reported {report}")
    return cost


def new_library(scratch: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=scratch), "library.db")


def collection(run: Run) -> None:
    """The Princeton Shape Benchmark's test half: a first scan, a second, and one search."""
    scratch, options, targets = run.scratch, run.options, run.targets
    folder = data("psb/test")
    files = sorted(folder.rglob("*.off"))
    peer, _ = trimesh_load(files, process=False)
    print(f"trimesh loads {len(files)} models in {peer:.2f} s of CPU time")

    def scan_with(descriptors: str) -> None:
        def first_scan(library: Path, threads: int) -> Cost:
            flags = ["--descriptors", descriptors, "--threads", str(threads)]
            return index(library, folder, *flags, added=len(files))

        libraries = [new_library(scratch) for _ in range(options.runs)]
        unused = iter(libraries)
        one = fastest(options.runs, lambda: first_scan(new_library(scratch), 1))
        two = fastest(options.runs, lambda: first_scan(next(unused), 2))
        again = fastest(10, lambda: index(libraries[0], folder, unchanged=len(files)))
        print(
            f"{descriptors}: {two.cpu:.2f} s of CPU time; {one.wall:.2f} s on one thread, "
            f"{two.wall:.2f} s on two, {again.wall * 1e3:.1f} ms unchanged"
        )
        if descriptors in CPU_SHARES:
            targets.at_most("CPU time over trimesh's", two.cpu / peer, CPU_SHARES[descriptors])
        targets.at_least("speed of two threads over one", one.wall / two.wall, 1.8)
        targets.at_most("unchanged scan over first", again.wall / two.wall, 0.02)
        search = fastest(10, lambda: measure([binary(), "search", files[0], "--db", libraries[0]]))
        targets.at_most("search, in ms", search.wall * 1e3, 30)

    for descriptors in options.descriptors or ["default", "paper"]:
        scan_with(descriptors)


def beside_trimesh(run: Run, folder: Path, pattern: str, **options: bool) -> None:
    """Copies the files that both programs read into one folder, and times the two on it."""
    files = Path(tempfile.mkdtemp(dir=run.scratch))
    for number, path in enumerate(sorted(folder.rglob(pattern))):
        shutil.copy(path, files / f"{number}{path.suffix}")
    paths = sorted(files.iterdir())
    peer_cpu, peer_wall = trimesh_load(paths, **options)
    cost = fastest(
        run.options.runs, lambda: index(new_library(run.scratch), files, added=len(paths))
    )
    print(
        f"{len(paths)} files: {cost.cpu:.2f} s of CPU time and {cost.wall:.2f} s in all; "
        f"trimesh loads them in {peer_cpu:.2f} s and {peer_wall:.2f} s"
    )
    run.targets.at_least("trimesh's CPU time over ours", peer_cpu / cost.cpu, 3)


def obj(run: Run) -> None:
    """The same models as OBJ files."""
    folder = run.scratch / "obj"
    folder.mkdir()
    measure([sys.executable, "-c", WRITE_AS_OBJ, folder, *data("psb/test").rglob("*.off")])
    beside_trimesh(run, folder, "*.obj", process=False)


def printers(run: Run) -> None:
    """Printed parts as STL, which trimesh welds by default."""
    beside_trimesh(run, data("printers"), "*.[sS][tT][lL]")


def large(run: Run) -> None:
    """One binary STL of 1.2 million triangles."""
    scratch, options, targets = run.scratch, run.options, run.targets
    stl = scratch / "large.stl"
    measure([sys.executable, "-c", WRITE_LARGE_STL, stl])
    peer = min(trimesh_load([stl])[1] for _ in range(options.runs))
    size = stl.stat().st_size
    for descriptors in options.descriptors or ["default"]:
        flags = ["--descriptors", descriptors]
        costs = [index(new_library(scratch), stl, *flags, added=1) for _ in range(options.runs)]
        wall, peak = min(cost.wall for cost in costs), max(cost.peak_bytes for cost in costs)
        print(
            f"{descriptors}: an STL of {size / 1e6:.0f} MB takes {wall:.3f} s and "
            f"{peak / 1e6:.0f} MB; trimesh loads it in {peer:.2f} s"
        )
        targets.at_least("speed over trimesh's", peer / wall, 8)
        targets.at_most("memory over file size", peak / size, 3)


def write_triangle(path: Path, height: float) -> None:
    corners = (0, 0, 0, 1, 0, 0, 0, height, 0)
    path.write_bytes(struct.pack("<80xI12x9f2x", 1, *corners))


def rescan(run: Run) -> None:
    """100,000 files that have not changed. They are copies of 100, which a rescan cannot tell."""
    folder, library, targets = run.scratch / "many", new_library(run.scratch), run.targets
    for kit in range(1000):
        kit_folder = folder / f"maker-{kit % 40}" / f"kit-{kit}"
        kit_folder.mkdir(parents=True)
        for part in range(100):
            write_triangle(kit_folder / f"part-{part}.stl", 1 + part)
    os.sync()
    time.sleep(0.1)  # A file that is read in the moment it was written is read once more.
    first = index(library, folder, added=100_000)

    find = fastest(5, lambda: measure(["find", folder, "-type", "f", "-size", "+1G"]))
    again = fastest(5, lambda: index(library, folder, unchanged=100_000))
    write_triangle(folder / "new.stl", 0.25)
    found = index(library, folder, added=1)
    write_triangle(folder / "named.stl", 0.35)
    named = index(library, folder / "named.stl", added=1)
    print(
        f"100,000 files: {first.wall:.2f} s at first, {again.wall:.3f} s unchanged "
        f"({again.cpu:.3f} s of CPU time, {again.peak_bytes / 1e6:.0f} MB), {found.wall:.3f} s to "
        f"find one new file, {named.wall:.3f} s to add one by name; find takes {find.wall:.3f} s"
    )
    targets.at_most("unchanged scan over find with stat", again.wall / find.wall, 3)
    targets.at_most("adding one file, in s", found.wall, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--descriptors", action="append", metavar="SET", help="may be repeated")
    parser.add_argument("--runs", type=int, default=3, help="the fastest of these counts")
    run_parts(parser, collection, obj, printers, large, rescan)


if __name__ == "__main__":
    main()
