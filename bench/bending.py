"""Changed copies of a mesh: turned, remeshed or bent."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import trimesh
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_matrix
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation


@dataclass(frozen=True)
class Mesh:
    vertices: NDArray[np.float64]
    faces: NDArray[np.int64]

    @property
    def size(self) -> float:
        return float(np.ptp(self.vertices, axis=0).max())


def read_off(path: Path) -> Mesh:
    """The benchmark's files hold triangles only."""
    numbers = np.fromstring(path.read_text().removeprefix("OFF"), sep=" ")
    end = 3 + 3 * int(numbers[0])
    return Mesh(numbers[3:end].reshape(-1, 3), numbers[end:].reshape(-1, 4)[:, 1:].astype(int))


def write_ply(mesh: Mesh, stem: Path) -> Path:
    path = stem.with_suffix(".ply")
    trimesh.Trimesh(mesh.vertices, mesh.faces, process=False).export(path)
    return path


def posed(mesh: Mesh, seed: int) -> Mesh:
    """Turned, scaled and shifted at random, with its triangles in another order."""
    random = np.random.default_rng(seed)
    vertices = Rotation.random(rng=random).apply(mesh.vertices) + random.normal(size=3)
    return Mesh(vertices * 10 ** random.uniform(-1, 2), random.permutation(mesh.faces))


def subdivided(mesh: Mesh) -> Mesh:
    fine = trimesh.Trimesh(mesh.vertices, mesh.faces, process=False).subdivide()
    return Mesh(fine.vertices, fine.faces)


def decimated(mesh: Mesh) -> Mesh:
    """With the vertices in each cell of a grid merged, at 200 cells along the longest side."""
    cells = np.floor(mesh.vertices / mesh.size * 200)
    _, cluster, counts = np.unique(cells, axis=0, return_inverse=True, return_counts=True)
    sums = [np.bincount(cluster, weights=axis) for axis in mesh.vertices.T]
    return Mesh(np.stack(sums, axis=1) / counts[:, None], cluster[mesh.faces])


def bent(mesh: Mesh, count: int, seed: int) -> Iterator[Mesh]:
    """Poses in which each extremity is bent, by up to 100°, at narrow places on the way to it."""
    fine = trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)
    fine = fine.subdivide_to_size(mesh.size / 22)
    points = trimesh.sample.sample_surface(fine, 3000, seed=seed)[0]
    lengths, others = KDTree(points).query(points, 11)
    steps = csr_matrix((lengths.ravel(), (np.arange(len(points)).repeat(11), others.ravel())))
    pieces = csgraph.connected_components(steps, directed=False)[1]
    body = pieces == np.bincount(pieces).argmax()
    points, steps = points[body], steps[body][:, body]
    walks = [csgraph.dijkstra(steps, False, 0)]
    for _ in range(7):
        walks.append(csgraph.dijkstra(steps, False, np.min(walks[1:] or walks, axis=0).argmax()))
    span, nearest = np.max(walks), KDTree(points).query(fine.vertices, 4)[1]

    random = np.random.default_rng(seed)
    for _ in range(count):
        moved = np.concatenate([points, fine.vertices])
        for walk in walks[1:] * 2:
            reach = random.uniform(0.12, 0.55) * span
            ring = moved[: len(points)][abs(walk - reach) < 0.02 * span]
            girth = np.linalg.norm(ring - ring.mean(0), axis=1).max() if len(ring) else np.inf
            if girth < 0.15 * span:
                axis = random.normal(size=3)
                turn = axis / np.linalg.norm(axis) * random.uniform(0.6, 1.7)
                beyond = reach - np.concatenate([walk, walk[nearest].mean(axis=1)])
                share = np.clip(beyond / max(3 * girth, 0.06 * span) + 0.5, 0, 1)
                joint = ring.mean(0)
                moved = Rotation.from_rotvec(share[:, None] * turn).apply(moved - joint) + joint
        yield Mesh(moved[len(points) :], fine.faces)
