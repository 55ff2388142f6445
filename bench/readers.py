"""Times each reader against trimesh and assimp, and STEP against cascadio, on large files.

In `meshes` all three only load: trimesh with process=False, assimp with no post-processing.
Start-up and imports are not counted. It needs the system's assimp, and
`cargo build --release -p akin3d-formats --example read`.

In `step` our time is that of the whole process `akin3d info`, with its worker.
"""

import argparse
import ctypes
import ctypes.util
import importlib
import multiprocessing
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import TypeVar

import peers
import trimesh
from inputs.files import join_step
from inputs.formats import FILES, TRIANGLES, generate
from inputs.samples import step_files
from measure import Run, Targets, binary, cost_of, fastest, measure, run_parts, timed

T = TypeVar("T")
# A peer that needs more seconds is stopped, and counted as if it had taken these.
PATIENCE = 4.0


def with_trimesh(path: Path) -> float | None:
    if path.suffix in (".fbx", ".amf"):
        return None
    for lazily_imported in ("collada", "lxml.etree", "networkx"):
        importlib.import_module(lazily_imported)
    start = perf_counter()
    scene = trimesh.load_scene(path, process=False)
    seconds = perf_counter() - start
    assert sum(len(mesh.faces) for mesh in scene.geometry.values()) == TRIANGLES
    return seconds


def bytes_only(path: Path) -> float:
    return timed(path.read_bytes).wall


def with_assimp(path: Path) -> float | None:
    load = ctypes.CDLL(ctypes.util.find_library("assimp")).aiImportFile
    load.restype = ctypes.c_void_p
    start = perf_counter()
    scene = load(bytes(path), 0)
    return perf_counter() - start if scene else None


def apart(work: Callable[[Path], T], path: Path, seconds: float | None = None) -> T:
    """Runs in a fresh process, as our reader does, and keeps this one small."""
    with multiprocessing.Pool(1) as pool:
        return pool.apply_async(work, [path]).get(seconds)


def best(work: Callable[[Path], float | None], path: Path) -> float | None:
    """The quickest of three runs, or one run where that is long enough to be steady."""
    try:
        first = apart(work, path, PATIENCE + 1)
    except multiprocessing.TimeoutError:
        return PATIENCE
    if first is None or first > 0.4:
        return first
    return min(first, apart(work, path) or first, apart(work, path) or first)


def compare(path: Path, targets: Targets) -> None:
    runs = [measure([binary().parent / "examples" / "read", path]) for _ in range(3)]
    assert all(int(run.stdout.split()[0]) == TRIANGLES for run in runs)
    ours = min(float(run.stdout.split()[2]) for run in runs)
    others = {"trimesh": best(with_trimesh, path), "assimp": best(with_assimp, path)}
    times = {name: seconds for name, seconds in others.items() if seconds is not None}
    figures = [f"{name} {1000 * seconds:.0f} ms" for name, seconds in times.items()]
    figures.append(f"bytes alone {1000 * (best(bytes_only, path) or 0):.0f} ms")
    size, peak = path.stat().st_size / 1e6, runs[0].peak_bytes / 1e6
    print(
        f"{path.name}: {size:.0f} MB, akin3d {1000 * ours:.1f} ms in {peak:.0f} MB",
        *figures,
        sep=", ",
    )
    targets.at_least(f"{path.name}, speed over the faster peer", min(times.values()) / ours, 2)


def meshes(run: Run) -> None:
    folder = run.options.keep or run.scratch
    folder.mkdir(exist_ok=True)
    if not all((folder / name).exists() for name in FILES):
        apart(generate, folder)
    for name in run.options.file or FILES:
        compare(folder / name, run.targets)


def step(run: Run) -> None:
    """Real parts, joined into two large files."""
    importlib.import_module("cascadio")
    splines = [it for it in step_files("formats") if b"B_SPLINE_SURFACE" in it.read_bytes()]
    path = run.scratch / "large.step"
    for name, sources in [("machine parts", step_files("pairs")), ("splines", splines * 2)]:
        join_step(sources, path)
        ours, start = fastest(2, partial(cost_of, "info", path)), perf_counter()
        converted = peers.convert_step(path, run.scratch)
        seconds = perf_counter() - start
        [model], theirs = (
            ours.document["models"],
            trimesh.load_scene(converted, process=False).to_mesh(),
        )
        print(f"{name}: {len(sources)} files as one of {path.stat().st_size / 1e6:.1f} MB")
        print(f"  akin3d {ours.wall:.2f} s, {model['triangles']} triangles")
        print(f"  cascadio {seconds:.2f} s, {len(theirs.faces)} triangles")
        # A GLB is in metres.
        difference = abs(model["area"] / (theirs.area * 1e6) - 1)
        run.targets.at_most(f"{name}, difference in area", difference, 0.01)
        run.targets.at_least(f"{name}, speed over cascadio", seconds / ours.wall, 2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--file", action="append", choices=FILES, help="may be repeated")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the files between runs")
    run_parts(parser, meshes, step)
