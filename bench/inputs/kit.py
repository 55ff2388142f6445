"""A folder with what a user's library holds besides unrelated models, and files to ask it with."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import trimesh

from inputs.shapes import generated, ring

STRAYS = 100
RELEASED = 40


@dataclass(frozen=True)
class Figure:
    """A model and its relatives. Only the original and the revision are in the library."""

    triangles: int
    original: Path
    revision: Path
    supported: Path
    piece: Path
    scan: Path

    def write(self, proportions: tuple[float, float, float]) -> None:
        side = round((self.triangles / 4) ** 0.5)
        mesh = ring(2 * side, side)
        mesh.vertices *= proportions
        mesh.export(self.original)
        revised(mesh).export(self.revision)
        supported(mesh).export(self.supported)
        beyond = mesh.faces[mesh.triangles_center @ [3, 1, 1] > 20]
        trimesh.Trimesh(mesh.vertices, beyond).export(self.piece)
        points, faces = trimesh.sample.sample_surface(mesh, self.triangles, seed=0)[:2]
        seen = points[mesh.face_normals[faces] @ [0.2, 0.3, 1] > 0.2]
        np.savetxt(self.scan, seen + np.random.default_rng(0).normal(0, 0.05, seen.shape), "%.4f")


def revised(mesh: trimesh.Trimesh) -> trimesh.Trimesh:
    """With one end pulled out."""
    vertices = np.array(mesh.vertices)
    vertices[vertices[:, 0] > np.quantile(vertices[:, 0], 0.93), 0] += 0.04 * mesh.extents[0]
    return trimesh.Trimesh(vertices, mesh.faces, process=False)


def supported(mesh: trimesh.Trimesh) -> trimesh.Trimesh:
    """On a raft and 40 pillars."""
    floor, width = mesh.bounds[0, 2] - 8, 1.1 * mesh.extents.max()
    raft = trimesh.creation.box([width, width, 1]).apply_translation([0, 0, floor])
    below = mesh.triangles_center[mesh.face_normals[:, 2] < -0.8]
    pillars = [
        trimesh.creation.cylinder(0.5, segment=[[x, y, floor], [x, y, z]], sections=8)
        for x, y, z in np.random.default_rng(0).choice(below, 40, replace=False)
    ]
    return sum([raft, *pillars], mesh)


class Kit:
    """It is written once. Libraries index its `folder`, and nothing beside that."""

    def __init__(self, home: Path) -> None:
        self.folder, self.queries = home / "kit", home / "queries"
        self.old, self.new, self.strays = (self.folder / it for it in ("old", "new", "strays"))
        self.member, self.stray = self.strays / "0.ply", self.strays / "0 (1).ply"
        self.plated = self.strays / "1.ply"
        self.unknown = self.queries / "unknown.ply"
        self.figures = [self._figure(4_000), self._figure(200_000)]
        if not self.unknown.exists():
            self._write(generated(home / "kit-parts", STRAYS + RELEASED + 1))

    def _figure(self, triangles: int) -> Figure:
        held = (self.folder / f"figure-{triangles}-{it}.stl" for it in ("original", "revision"))
        asked = ("supported.stl", "piece.stl", "scan.xyz")
        return Figure(triangles, *held, *(self.queries / f"{triangles}-{it}" for it in asked))

    def _write(self, parts: list[Path]) -> None:
        for folder in (self.old, self.new, self.strays, self.queries):
            folder.mkdir(parents=True, exist_ok=True)
        for figure, proportions in zip(self.figures, [(1, 0.7, 1), (1, 0.9, 1.8)], strict=True):
            figure.write(proportions)
        for number, part in enumerate(parts[:STRAYS]):
            shutil.copy(part, self.strays / f"{number}.ply")
            shutil.copy(part, self.strays / f"{number} (1).ply")
        for number, part in enumerate(parts[STRAYS:-1]):
            mesh = trimesh.load_mesh(part)
            mesh.export(self.old / f"{number}.stl")
            (revised(mesh) if number % 2 else mesh).export(self.new / f"part-{number}.ply")
        plate = [
            trimesh.load_mesh(self.plated).apply_translation([n * 500, 0, 0]) for n in range(4)
        ]
        trimesh.Scene(plate).export(self.folder / "plate.3mf")  # type: ignore[no-untyped-call]
        shutil.copy(parts[-1], self.unknown)
