"""Poses of a figure, for measuring how well a ranking sees through bending."""

from collections.abc import Iterator

import numpy as np
import trimesh
from scipy.sparse import csgraph, csr_matrix
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from inputs.copies import Mesh


def bent(mesh: Mesh, count: int, seed: int) -> Iterator[Mesh]:
    """Poses in which each extremity is bent, by up to 100°, at narrow places on the way to it."""
    fine = mesh.as_trimesh().subdivide_to_size(np.ptp(mesh.vertices, axis=0).max() / 22)
    assert isinstance(fine, trimesh.Trimesh)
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
