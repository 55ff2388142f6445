"""Pairs of meshes of long thin triangles, which CAD exports are full of."""

import numpy as np
import trimesh
from numpy.typing import NDArray

Pair = tuple[trimesh.Trimesh, trimesh.Trimesh]


def prism(triangles: int, apex: float) -> trimesh.Trimesh:
    """A cylinder whose caps are fans from the corner that is `apex` of the way round."""
    sides = triangles // 4
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    rim = np.column_stack([10 * np.cos(angles), 10 * np.sin(angles), np.zeros(sides)])
    low = np.roll(np.arange(sides), int(apex * sides))
    high, following = low + sides, np.roll(low, -1)
    cap = np.column_stack([np.full(sides - 2, low[0]), low[1:-1], low[2:]])
    walls = [[low, following, high], [following, following + sides, high]]
    faces = np.vstack([cap[:, ::-1], cap + sides, *map(np.column_stack, walls)])
    return trimesh.Trimesh(np.vstack([rim, rim + [0, 0, 30]]), faces, process=False)


def soup(corners: NDArray[np.float64]) -> trimesh.Trimesh:
    faces = np.arange(3 * len(corners)).reshape(-1, 3)
    return trimesh.Trimesh(corners.reshape(-1, 3), faces, process=False)


def fan(triangles: int) -> Pair:
    return prism(triangles, 0), prism(triangles, 1 / 3)


def dented_cylinder(triangles: int) -> Pair:
    whole, dented = (trimesh.creation.cylinder(10, 30, sections=triangles // 4) for _ in range(2))
    vertices = np.array(dented.vertices)
    vertices[(vertices[:, 0] > 9.9) & (vertices[:, 2] > 0), 0] -= 0.15
    return whole, trimesh.Trimesh(vertices, dented.faces, process=False)


def dented_copy(triangles: int) -> Pair:
    return dented_cylinder(triangles)[1], dented_cylinder(triangles)[1]


def needles(triangles: int) -> Pair:
    """Spikes around a hub, and the same with a tenth of them longer."""
    random = np.random.default_rng(1)
    ways = trimesh.unitize(random.normal(size=(triangles, 3)))[:, None]
    corners = ways * [[1], [1], [10]] * [3, 2, 1] + random.normal(0, 0.01, (triangles, 3, 3))
    longer = corners.copy()
    longer[::10, 2] *= 1.1
    return soup(corners), soup(longer)


def crossing_needles(triangles: int) -> Pair:
    """Loose triangles that cross a box in every direction, and the same with a tenth moved."""
    random = np.random.default_rng(1)
    corners = random.uniform(0, [30, 20, 10], (triangles, 3, 3))
    corners[:, 2] = corners[:, 1] + random.normal(0, 0.01, (triangles, 3))
    moved = corners + 0.5 * (np.arange(triangles) % 10 == 0)[:, None, None]
    return soup(corners), soup(moved)


def crossing_copy(triangles: int) -> Pair:
    return crossing_needles(triangles)[0], crossing_needles(triangles)[0]


PAIRS = [fan, dented_cylinder, dented_copy, needles, crossing_needles, crossing_copy]
