"""What can be done without a library."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from akin3d import _arguments, _batches, _evaluation, _native
from akin3d._arguments import Floats, Labels, Matrices, Model, Path, Progress
from akin3d._checks import checked
from akin3d._records import build
from akin3d.errors import ArgumentError, ModelError, NotFoundError
from akin3d.results import Comparison, Diff, Evaluation, Picture

__all__ = [
    "Model",
    "compare",
    "describe",
    "describe_all",
    "diff",
    "distances",
    "eval_matrices",
    "picture",
    "read",
]


@checked
def describe(model: Model, descriptors: str | Iterable[str] = "default") -> dict[str, Floats]:
    """One vector for each descriptor, by name, as a library would store it.

    A model is a path, a trimesh object, or `(vertices, faces)`, whose faces may be any polygons.
    `descriptors` are names such as "views" or "voxel:125", or the sets "default", "paper",
    "paper15" and "all". No turn, shift or scale of the model changes its `distances`.

    >>> akin3d.describe("bracket.stl", "paper")["voxel"]
    """
    return _describe(_arguments.model(model, "model"), _arguments.words(descriptors, "descriptors"))


def _describe(model: _native._Model, descriptors: list[str]) -> dict[str, Floats]:
    vectors = _native.describe(model, ",".join(descriptors))
    return {name: np.frombuffer(vector, np.float32) for name, vector in vectors}


@checked
def describe_all(
    models: Iterable[Model], descriptors: str | Iterable[str] = "default", *, skip_bad: bool = False
) -> dict[str, Floats]:
    """Like `describe` on all cores, with one row for each model.

    A model that cannot be described raises an error with its place. With `skip_bad` it gets a row
    of NaN instead, and there is one warning.

    >>> akin3d.describe_all(["bracket.stl", mesh])["patches"]
    """
    names, cores = _arguments.words(descriptors, "descriptors"), os.cpu_count() or 1
    failures = _batches.Failures("models", skip_bad)
    rows: dict[int, dict[str, Floats]] = {}
    # Few models wait at a time, so that a generator's need not fit in memory.
    waiting: deque[tuple[int, Future[dict[str, Floats]]]] = deque()

    def collect(most_left: int) -> None:
        while len(waiting) > most_left:
            place, task = waiting.popleft()
            try:
                rows[place] = task.result()
            except (ModelError, NotFoundError) as error:
                failures.note([(place, error)])

    with ThreadPoolExecutor(cores) as pool:
        for place, model in failures.converted(_batches.models(models, "models"), _arguments.model):
            waiting.append((place, pool.submit(_describe, model, names)))
            collect(8 * cores)
        collect(0)
    failures.warn()
    first, places = next(iter(rows.values()), {}), range(len(rows) + len(failures.errors))
    blank = {name: np.full_like(vector, np.nan) for name, vector in first.items()}
    return {name: np.stack([rows.get(it, blank)[name] for it in places]) for name in blank}


@checked
def distances(descriptor: str, query: ArrayLike, vectors: ArrayLike) -> Floats:
    """A descriptor's own distance from one vector to each row of `vectors`.

    Those of "views" and "normals" try several poses, so no plain norm stands in for them.

    >>> views = akin3d.describe_all(["bracket.stl", mesh])["views"]
    >>> akin3d.distances("views", views[0], views)
    """
    one, rows = _arguments.floats(query, 1, "query"), _arguments.floats(vectors, 2, "vectors")
    found = np.frombuffer(_native.distances(descriptor, one, rows), np.float32)
    found[np.isnan(rows).any(axis=1) | np.isnan(one).any()] = np.nan
    return found


@checked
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
    "remeshed" to rescaled copies. `picture` is a PNG file to draw the changes in; with `force` it
    may replace a file that is no earlier picture.

    >>> akin3d.compare("bracket.stl", mesh, picture="changes.png").verdict
    """
    models = _arguments.model(a, "a"), _arguments.model(b, "b")
    file = _arguments.optional_path(picture, "picture")
    return build(Comparison, _native.compare(models, tolerance, any_scale, file, force))


@checked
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

    >>> akin3d.diff("v1", "v2", report="changes.html").added
    """
    sides = _arguments.path(old, "old"), _arguments.path(new, "new")
    files = _arguments.files(csv, report, force)
    return build(Diff, _native.diff(*sides, tolerance, any_scale, files, progress))


@checked
def eval_matrices(
    labels: Labels,
    matrices: Matrices,
    *,
    protocol: Literal["leave-one-out", "half-split"] = "leave-one-out",
    splits: int = 100,
    seed: int = 0,
    level: int | None = None,
    largest_classes: int | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Scores distance matrices, whose rows are in the order of `labels`, as `Library.eval` does.

    >>> away = [[0, 1, 5], [1, 0, 4], [5, 4, 0]]
    >>> akin3d.eval_matrices(["a", "a", "b"], {"mine": away})["mine"].r_precision
    """
    request = _evaluation.request(
        None,
        labels,
        matrices,
        protocol=protocol,
        splits=splits,
        seed=seed,
        level=level,
        largest_classes=largest_classes,
    )
    if not request["matrices"]:
        raise ArgumentError("matrices is empty")
    return _evaluation.result(_native.evaluate_matrices(request, progress))


@checked
def picture(model: Model) -> Picture:
    """A small PNG picture, which a notebook shows.

    >>> akin3d.picture("bracket.stl")
    """
    return Picture(_native.picture(_arguments.model(model, "model")))


@checked
def read(path: Path) -> tuple[NDArray[np.float64], NDArray[np.uint32]]:
    """The vertices, in millimetres, and the triangles of all that a file holds.

    >>> vertices, faces = akin3d.read("bracket.stl")
    """
    vertices, faces = _native.read(_arguments.path(path, "path"))
    return np.frombuffer(vertices).reshape(-1, 3), np.frombuffer(faces, np.uint32).reshape(-1, 3)
