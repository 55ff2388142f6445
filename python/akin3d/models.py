"""What can be done with models alone, without a library."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import ArrayLike, NDArray

from akin3d import _arguments, _native
from akin3d._arguments import Floats, Model, Path, Progress
from akin3d.results import Comparison, Diff, Picture, build

__all__ = ["Model", "compare", "describe", "describe_all", "diff", "distances", "picture", "read"]


def describe(model: Model, descriptors: str | Iterable[str] = "default") -> dict[str, Floats]:
    """One vector for each descriptor, by name, as a library would store it.

    `descriptors` are names such as "views" or "voxel:125", or the sets "default", "paper",
    "paper15" and "all". No turn, shift or scale of the model changes its `distances`.
    """
    vectors = _native.describe(_arguments.model(model), _arguments.names(descriptors) or "")
    return {name: np.frombuffer(vector, np.float32) for name, vector in vectors}


def describe_all(
    models: Iterable[Model], descriptors: str | Iterable[str] = "default"
) -> dict[str, Floats]:
    """Like `describe` on all cores, with one row for each model."""
    names = _arguments.words(descriptors)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = list(pool.map(lambda model: describe(model, names), models))
    return {name: np.stack([row[name] for row in rows]) for name in (rows[0] if rows else ())}


def distances(descriptor: str, query: ArrayLike, vectors: ArrayLike) -> Floats:
    """A descriptor's own distance from one vector to each row of `vectors`.

    Those of "views" and "normals" try several poses, so no plain norm stands in for them.
    """
    one, rows = _arguments.floats(query, 1, "query"), _arguments.floats(vectors, 2, "vectors")
    return np.frombuffer(_native.distances(descriptor, one, rows), np.float32)


def compare(
    a: Model,
    b: Model,
    *,
    tolerance: float | None = None,
    any_scale: bool = False,
    picture: Path | None = None,
    force: bool = False,
) -> Comparison:
    """Aligns two models, and says how they are related and what changed from `a` to `b`.

    Differences of up to `tolerance` millimetres are overlooked. `any_scale` extends "near" and
    "remeshed" to rescaled copies. `picture` is a PNG file to draw the changes in; with `force` it may
    replace a file that is no earlier picture.
    """
    models, file = (_arguments.model(a), _arguments.model(b)), _arguments.optional_path(picture)
    return build(Comparison, _native.compare(models, tolerance, any_scale, file, force))


def diff(
    old: Path,
    new: Path,
    *,
    tolerance: float | None = None,
    any_scale: bool = False,
    csv: Path | None = None,
    report: Path | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Diff:
    """Pairs the models of two folders or archives by their geometry, and lists what changed.

    `csv` and `report` are files for a table and for a web page with a picture of each change.
    """
    sides, files = (
        (_arguments.path(old), _arguments.path(new)),
        _arguments.files(csv, report, force),
    )
    return build(Diff, _native.diff(*sides, tolerance, any_scale, files, progress))


def picture(model: Model) -> Picture:
    """A small PNG picture, which a notebook shows."""
    return Picture(_native.picture(_arguments.model(model)))


def read(path: Path) -> tuple[NDArray[np.float64], NDArray[np.uint32]]:
    """The vertices, in millimetres, and the triangles of all that a file holds."""
    vertices, faces = _native.read(_arguments.path(path))
    return np.frombuffer(vertices).reshape(-1, 3), np.frombuffer(faces, np.uint32).reshape(-1, 3)
