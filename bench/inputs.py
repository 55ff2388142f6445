"""Small and large model files of kinds that nothing was tuned to."""

import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import trimesh
from measure import data, measure, tool
from step import join, step_files


def scan(triangles: int) -> trimesh.Trimesh:
    """A knobbly, noisy surface with no symmetry."""
    side = round((triangles / 2) ** 0.5)
    mesh: trimesh.Trimesh = trimesh.creation.torus(40, 15, major_sections=side, minor_sections=side)
    bumps = 3 * np.sin(mesh.vertices[:, [1, 2, 0]] / [7, 5, 11] + 1)
    mesh.vertices += bumps + np.random.default_rng(0).normal(0, 0.005, bumps.shape)
    return mesh


def generated(folder: Path, count: int) -> list[Path]:
    measure([tool(), "generate", folder, "5000000", str(5_000_000 + count)])
    return sorted(folder.glob("*/*.ply"))


def write_plate(path: Path) -> None:
    parts = [
        trimesh.load_mesh(it).subdivide() for it in generated(path.parent / "plate-parts", 200)
    ]
    scene = trimesh.Scene([it.apply_translation([300 * n, 0, 0]) for n, it in enumerate(parts)])
    scene.export(path)  # type: ignore[no-untyped-call]


def write_zip(path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in generated(path.parent / "zipped", 2000):
            archive.write(file, f"{file.parent.name}/{file.name}")


WRITERS: dict[str, Callable[[Path], object]] = {
    "cube.stl": lambda path: trimesh.creation.box().export(path),
    "scan.ply": lambda path: scan(5_000_000).export(path),
    "text.obj": lambda path: scan(1_000_000).export(path),
    "plate.3mf": write_plate,
    "assembly.step": lambda path: join(step_files(data("pairs")), path),
    "kit.zip": write_zip,
}


def inputs(folder: Path) -> list[Path]:
    folder.mkdir(exist_ok=True)
    for name, write in WRITERS.items():
        if not (folder / name).exists():
            write(folder / name)
    return [folder / name for name in WRITERS]
