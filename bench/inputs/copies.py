"""Seeded copies and hard negatives of a mesh, and an independent measure of their deviation."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import fast_simplification
import igl
import numpy as np
import trimesh
from measure import command
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

EXACT = ("identical", "same", "scaled", "mirrored")
"""The verdicts on copies that keep the whole surface."""

Points = NDArray[np.float64]
Random = np.random.Generator


@dataclass(frozen=True)
class Mesh:
    vertices: Points
    faces: NDArray[np.int64]

    @staticmethod
    @cache
    def read(path: Path) -> "Mesh":
        loaded = trimesh.load_mesh(path, process=False)
        corners = np.asarray(loaded.triangles).reshape(-1, 3)
        vertices, numbers = np.unique(corners, axis=0, return_inverse=True)
        return Mesh(vertices, numbers.reshape(-1, 3))

    def as_trimesh(self) -> trimesh.Trimesh:
        return trimesh.Trimesh(self.vertices, self.faces, process=False)

    def write(self, path: Path) -> Path:
        path.parent.mkdir(exist_ok=True)
        self.as_trimesh().export(path)
        return path

    def moved(self, matrix: Points) -> "Mesh":
        return Mesh(trimesh.transform_points(self.vertices, matrix), self.faces)

    def diameter(self) -> float:
        """Of a sphere around it, within a few percent of the smallest (Badoiu and Clarkson)."""
        centre = (self.vertices.min(axis=0) + self.vertices.max(axis=0)) / 2
        least = np.inf
        for step in range(30):
            distances = np.linalg.norm(self.vertices - centre, axis=1)
            least = min(least, distances.max())
            centre = centre + (self.vertices[distances.argmax()] - centre) / (step + 5)
        return 2 * float(least)


def deviation(a: Mesh, b: Mesh) -> float:
    """The largest distance that libigl finds from many points of each mesh to the other."""

    def one_way(source: Mesh, target: Mesh) -> float:
        surface = source.as_trimesh()
        scattered = trimesh.sample.sample_surface(surface, 1000, seed=0)[0]
        points = np.vstack([source.vertices, surface.triangles_center, scattered])
        return float(
            igl.point_mesh_squared_distance(points, target.vertices, target.faces)[0].max()
        )

    return float(np.sqrt(max(one_way(a, b), one_way(b, a))) / b.diameter())


def is_proved(a: Path, b: Path) -> bool:
    """Whether libigl confirms that the turn and scale from `compare` map one mesh onto the other."""
    matrix = np.array(command("compare", a, b)["transform"])
    gram = matrix[:3, :3].T @ matrix[:3, :3]
    is_turn = np.linalg.det(matrix) > 0 and np.allclose(gram / gram[0, 0], np.eye(3), atol=1e-6)
    return bool(is_turn and deviation(Mesh.read(a).moved(matrix), Mesh.read(b)) <= 1e-4)


def is_near(a: Mesh, b: Mesh) -> bool:
    """The definition of `near`, for two meshes that are already aligned."""
    axes = np.linalg.eigh(np.cov(trimesh.sample.sample_surface(a.as_trimesh(), 5000, seed=0)[0].T))[
        1
    ]
    sizes = [
        np.append(np.ptp(mesh.vertices @ axes, axis=0), mesh.as_trimesh().area) for mesh in (a, b)
    ]
    return (
        bool(np.all(abs(sizes[0] - sizes[1]) <= 0.02 * np.maximum(*sizes)))
        and deviation(a, b) <= 0.01
    )


def random_pose(random: Random, spread: float) -> Points:
    """Any turn, and a shift of about `spread` along each axis."""
    pose = np.eye(4)
    pose[:3, :3] = Rotation.random(rng=random).as_matrix()
    pose[:3, 3] = random.normal(size=3) * spread
    return pose


def turned(mesh: Mesh, random: Random) -> Mesh:
    shift = random.uniform(-1, 1, 3) * np.ptp(mesh.vertices, axis=0).max()
    return Mesh(mesh.vertices @ Rotation.random(rng=random).as_matrix() + shift, mesh.faces)


def reordered(mesh: Mesh, random: Random) -> Mesh:
    order = random.permutation(len(mesh.vertices))
    faces = random.permutation(np.argsort(order)[mesh.faces])
    return Mesh(mesh.vertices[order], np.roll(faces, 1, axis=1))


def scaled(mesh: Mesh, random: Random) -> Mesh:
    return Mesh(mesh.vertices * random.choice([0.37, 1.03, 2.7, 25.4]), mesh.faces)


def mirrored(mesh: Mesh, _: Random) -> Mesh:
    return Mesh(mesh.vertices * [-1, 1, 1], mesh.faces[:, ::-1].copy())


def subdivided(mesh: Mesh, _: Random) -> Mesh:
    fine = mesh.as_trimesh().subdivide()
    return Mesh(fine.vertices, fine.faces)


def decimated(mesh: Mesh, random: Random) -> Mesh:
    vertices, faces = fast_simplification.simplify(
        mesh.vertices, mesh.faces, random.uniform(0.2, 0.7)
    )
    used, numbers = np.unique(faces, return_inverse=True)
    return Mesh(vertices[used].astype(np.float64), numbers.reshape(-1, 3))


def stretched(mesh: Mesh, _: Random) -> Mesh:
    longest = np.ptp(mesh.vertices, axis=0).argmax()
    return Mesh(mesh.vertices * np.where(np.arange(3) == longest, 1.03, 1), mesh.faces)


def marked(height: float | None) -> Callable[[Mesh, Random], Mesh]:
    """Cuts a hole, at most 1% of the model across, in its roomiest triangle. With a height, as a
    share of the model, it raises a boss there."""

    def mark(mesh: Mesh, _: Random) -> Mesh:
        surface, size = mesh.as_trimesh(), np.ptp(mesh.vertices, axis=0).max()
        sides = np.linalg.norm(surface.triangles - np.roll(surface.triangles, 1, axis=1), axis=2)
        chosen = int((surface.area_faces / (sides.sum(axis=1) + 1e-30)).argmax())
        middle, outer = surface.triangles_center[chosen], mesh.faces[chosen]
        rim = middle + (mesh.vertices[outer] - middle) * min(0.5, 0.01 * size / sides[chosen].max())
        inner = len(mesh.vertices) + np.arange(3)
        faces = [[outer[i - 1], outer[i], inner[i]] for i in range(3)]
        faces += [[outer[i - 1], inner[i], inner[i - 1]] for i in range(3)]
        if height is not None:
            rim = np.vstack([rim, middle + surface.face_normals[chosen] * height * size])
            faces += [[inner[i - 1], inner[i], inner[2] + 1] for i in range(3)]
        return Mesh(
            np.vstack([mesh.vertices, rim]), np.vstack([np.delete(mesh.faces, chosen, 0), faces])
        )

    return mark
