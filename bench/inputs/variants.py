"""Variants of a model as people print, publish and scan it, made with real Booleans."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import fast_simplification
import numpy as np
import open3d
import trimesh
from manifold3d import Manifold, ManifoldError, Mesh, OpType
from measure import data
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation
from skimage.measure import marching_cubes

Random = np.random.Generator
Floats = NDArray[np.float64]

DIAGONAL = 40.0
"""The diagonal that a model is given before it is changed, in millimetres."""


GROUPS = ("figures", "printed parts", "standard parts")
"""Standard parts are screws, profiles and the like, in families that differ only in length."""


def originals(tuning: bool, random: Random, group: str) -> list[Path]:
    """The models of a group in a random order: those to tune on, or the others."""
    folders = {
        "figures": [data("psb/train" if tuning else "psb/test")],
        "printed parts": sorted(data("printers").glob("voron*" if tuning else "prusa*")),
        "standard parts": [data("parts/meshes")],
    }[group]
    found = sorted(
        it for folder in folders for it in folder.rglob("*") if it.suffix in (".off", ".stl")
    )
    return [found[index] for index in random.permutation(len(found))]


def solid_of(mesh: trimesh.Trimesh) -> Manifold:
    return Manifold(Mesh(mesh.vertices.astype(np.float32), mesh.faces.astype(np.uint32)))


def mesh_of(solid: Manifold) -> trimesh.Trimesh:
    mesh = solid.to_mesh()
    return trimesh.Trimesh(mesh.vert_properties[:, :3], mesh.tri_verts, process=False)


def solids(paths: list[Path], random: Random) -> Iterator[tuple[Path, Manifold]]:
    """Those that Booleans work on, tilted as for a resin printer and standing on z = 0."""
    for path in paths:
        mesh = trimesh.load_mesh(path)
        if not mesh.is_watertight or not mesh.is_winding_consistent:
            continue
        if mesh.volume < 0:
            mesh.invert()
        mesh.vertices = Rotation.random(rng=random).apply(mesh.vertices) * DIAGONAL / mesh.scale
        mesh.vertices -= [*mesh.bounds.mean(axis=0)[:2], mesh.bounds[0, 2]]
        try:
            solid = solid_of(mesh)
        except ManifoldError:
            continue
        if solid.volume() > 0:
            yield path, solid


def union(parts: list[Manifold]) -> Manifold:
    return Manifold.batch_boolean(parts, OpType.Add)


def beside(*parts: Manifold) -> trimesh.Trimesh:
    """The parts as separate shells of one mesh."""
    meshes = [mesh_of(part) for part in parts]
    joined: trimesh.Trimesh = trimesh.util.concatenate(meshes)  # type: ignore[assignment]
    return joined


def pillar(x: float, y: float, top: float) -> list[Manifold]:
    shaft = Manifold.cylinder(top - 2.0, 0.5, 0.5, 8).translate((x, y, 0.5))
    return [shaft, Manifold.cylinder(1.9, 0.48, 0.2, 8).translate((x, y, top - 1.7))]


def on_supports(solid: Manifold, random: Random) -> list[Manifold]:
    """The raised model, a raft, and up to 40 pillars that end at its underside."""
    raised = solid.translate((0, 0, 6))
    mesh = mesh_of(raised)
    points = trimesh.sample.sample_surface(mesh, 400, seed=int(random.integers(1 << 30)))[0]
    feet: list[Floats] = []
    for point in points:
        if len(feet) < 40 and all(np.linalg.norm(point[:2] - foot[:2]) > 1.5 for foot in feet):
            feet.append(point * [1, 1, 0])
    hits = mesh.ray.intersects_location(feet, [[0, 0, 1]] * len(feet), multiple_hits=False)[0]
    width, depth, _ = mesh.extents + 4
    raft = Manifold.cube((width, depth, 1), True).translate((0, 0, 0.5))
    return [raised, raft, *(part for hit in hits for part in pillar(*hit))]


def base(top: float = 1.0) -> Manifold:
    return Manifold.cylinder(3, 16, 15, 64).translate((0, 0, top - 3))


def hollowed(solid: Manifold, random: Random) -> trimesh.Trimesh:
    """With an inner wall, made as slicers do from voxels, and a drain hole."""
    mesh, wall = mesh_of(solid), 0.8
    low, high = mesh.bounds
    cavity = Manifold()
    while cavity.is_empty() and wall > 0.1:
        grid = np.stack(
            np.meshgrid(*map(np.arange, low - 1, high + 2, [0.8] * 3), indexing="ij"), -1
        )
        depth = depths(mesh, grid.reshape(-1, 3)).reshape(grid.shape[:3]) - wall
        if depth.max() > 0:
            vertices, faces, *_ = marching_cubes(depth, 0, spacing=(0.8,) * 3, method="lorensen")
            inner = trimesh.Trimesh(vertices + low - 1, faces, process=False)
            if inner.volume < 0:
                inner.invert()
            with suppress(ManifoldError):
                cavity = solid_of(inner)
        wall /= 2
    deepest = grid.reshape(-1, 3)[depth.argmax()]
    drain = Manifold.cylinder(DIAGONAL, 0.6, 0.6, 16).translate(deepest - [0, 0, DIAGONAL])
    return mesh_of(solid - cavity - drain)


def cut(solid: Manifold, random: Random, share: float) -> trimesh.Trimesh:
    """What lies beyond a plane that leaves `share` of the surface there, with its cap."""
    normal = Rotation.random(rng=random).apply([0, 0, 1])
    points = trimesh.sample.sample_surface(mesh_of(solid), 5000, seed=0)[0]
    return mesh_of(solid.trim_by_plane(normal, float(np.quantile(points @ normal, 1 - share))))


def on_floor(solid: Manifold, random: Random) -> trimesh.Trimesh:
    side = DIAGONAL * random.uniform(1, 3)
    corners = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * side
    floor = trimesh.Trimesh(corners, [[0, 1, 2], [0, 2, 3]])
    joined: trimesh.Trimesh = mesh_of(solid) + floor
    return joined


def with_speck(solid: Manifold, random: Random) -> trimesh.Trimesh:
    place = Rotation.random(rng=random).apply([0, 0, DIAGONAL * random.uniform(3, 30)])
    return beside(solid, Manifold.tetrahedron().scale((0.2,) * 3).translate(place))


KINDS: dict[str, Callable[[Manifold, Random], trimesh.Trimesh]] = {
    "supports": lambda solid, random: beside(*on_supports(solid, random)),
    "fused-supports": lambda solid, random: mesh_of(union(on_supports(solid, random))),
    "base": lambda solid, _: mesh_of(solid + base()),
    "hollowed": hollowed,
    "half": lambda solid, random: cut(solid, random, 0.5),
    "tenth": lambda solid, random: cut(solid, random, 0.1),
    "floor": on_floor,
    "speck": with_speck,
}


def remeshed_half(solid: Manifold, random: Random) -> trimesh.Trimesh:
    """A half in which no triangle of the original is left."""
    half = cut(solid, random, 0.5)
    fine = mesh_of(solid_of(half).refine_to_length(DIAGONAL / 120))
    count = max(len(half.faces), 3000)
    shaken = fine.vertices + random.normal(0, DIAGONAL * 1e-4, fine.vertices.shape)
    kept = min(count, len(fine.faces) // 2)
    return trimesh.Trimesh(*fast_simplification.simplify(shaken, fine.faces, target_count=kept))


def on_standard_stand(mesh: trimesh.Trimesh) -> trimesh.Trimesh:
    """Standing among 25 pillars on a square base, which are the same for every model."""
    spots = [(x, y) for x in range(-8, 9, 4) for y in range(-8, 9, 4)]
    pillars = [part for x, y in spots for part in pillar(x, y, 10)]
    stand = mesh_of(union([Manifold.cube((25, 25, 3), True).translate((0, 0, -0.5)), *pillars]))
    vertices = (mesh.vertices - mesh.bounds.mean(axis=0)) * DIAGONAL / mesh.scale
    vertices[:, 2] += 1 - vertices[:, 2].min()
    joined: trimesh.Trimesh = stand + trimesh.Trimesh(vertices, mesh.faces, process=False)
    return joined


def moved(mesh: trimesh.Trimesh, random: Random, scale: float) -> trimesh.Trimesh:
    vertices = Rotation.random(rng=random).apply(mesh.vertices) + random.normal(0, 20, 3)
    return trimesh.Trimesh(vertices * scale, mesh.faces, process=False)


def ray_scene(mesh: trimesh.Trimesh) -> "open3d.t.geometry.RaycastingScene":
    scene = open3d.t.geometry.RaycastingScene(1)
    scene.add_triangles(mesh.vertices.astype(np.float32), mesh.faces.astype(np.uint32))
    return scene


def depths(mesh: trimesh.Trimesh, points: Floats) -> Floats:
    """How far inside the mesh each point is."""
    signed = ray_scene(mesh).compute_signed_distance(points.astype(np.float32), 1, 3)
    return -np.asarray(signed.numpy(), float)


def scan(mesh: trimesh.Trimesh, random: Random, noise: float = 0.05) -> trimesh.Trimesh:
    """What a range scanner sees from one random side, with noise on every coordinate."""
    side = 200
    right, up, forward = Rotation.random(rng=random).as_matrix()
    steps = np.linspace(-0.5, 0.5, side) * mesh.scale
    across, down = (it.reshape(-1, 1) for it in np.meshgrid(steps, steps))
    starts = mesh.bounds.mean(axis=0) + across * right + down * up - mesh.scale * forward
    rays = np.hstack([starts, np.tile(forward, (len(starts), 1))]).astype(np.float32)
    depth = ray_scene(mesh).cast_rays(rays, 1)["t_hit"].numpy().astype(float)
    depth[np.isinf(depth)] = np.nan
    first = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    faces = np.vstack([first + [0, side, 1], first + [1, side, side + 1]])
    faces = faces[np.ptp(depth[faces], axis=1) < 4 * mesh.scale / side]
    points = starts + depth[:, None] * forward + random.normal(0, noise, starts.shape)
    used, numbers = np.unique(faces, return_inverse=True)
    return trimesh.Trimesh(points[used], numbers.reshape(-1, 3), process=False)
