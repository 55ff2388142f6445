"""Meshes of any size, made from nothing."""

from pathlib import Path

import numpy as np
import trimesh
from measure import measure, tool

# The large libraries hold lower numbers, so these models are in none of them.
FIRST_NUMBER = 5_000_000


def ring(around: int, across: int, noise: float = 0) -> trimesh.Trimesh:
    """A knobbly torus with no symmetry, of twice `around` times `across` triangles."""
    mesh: trimesh.Trimesh = trimesh.creation.torus(
        40, 15, major_sections=around, minor_sections=across
    )
    bumps = 3 * np.sin(mesh.vertices[:, [1, 2, 0]] / [7, 5, 11] + 1)
    mesh.vertices += bumps + np.random.default_rng(0).normal(0, noise, bumps.shape)
    return mesh


def generated(folder: Path, count: int) -> list[Path]:
    """Writes small models, each into the folder of its class."""
    measure([tool(), "generate", folder, str(FIRST_NUMBER), str(FIRST_NUMBER + count)])
    return sorted(folder.glob("*/*.ply"))
