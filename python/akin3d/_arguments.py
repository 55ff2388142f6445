"""From what users pass to what the native module takes."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from akin3d import _native
from akin3d.errors import ArgumentError, ModelError


class HasFaces(Protocol):
    """A mesh of any package, such as a `trimesh.Trimesh`."""

    @property
    def vertices(self) -> Any: ...
    @property
    def faces(self) -> Any: ...


class BecomesMesh(Protocol):
    """Several meshes, such as a `trimesh.Scene`."""

    def to_mesh(self) -> HasFaces: ...


Path: TypeAlias = str | os.PathLike[str]
Model: TypeAlias = Path | HasFaces | BecomesMesh | tuple[ArrayLike, ArrayLike]
"""A file, also as `kit.zip!/arm.stl`; a trimesh object; or `(vertices, faces)` in millimetres."""
Labels: TypeAlias = Path | Mapping[Any, Any]
"""The word "folders", a .cla or CSV file, or a mapping from paths or ids to classes."""
Progress: TypeAlias = Callable[[str, int, int | None], object]
"""Hears the stage, the steps done and their total, if known. What it raises stops the call."""
Floats: TypeAlias = NDArray[np.float32]


def path(given: Path) -> str:
    return os.path.expanduser(os.fsdecode(given))


def paths(given: Path | Iterable[Path]) -> list[str]:
    return [path(it) for it in ([given] if isinstance(given, str | os.PathLike) else given)]


def optional_path(given: Path | None) -> str | None:
    return None if given is None else path(given)


def files(
    csv: Path | None, report: Path | None, force: bool
) -> tuple[str | None, str | None, bool]:
    return optional_path(csv), optional_path(report), force


def shown(given: Path | Iterable[Path]) -> list[str]:
    """Paths as results show them, with escapes for the bytes that are not UTF-8."""
    return [os.fsencode(it).decode(errors="backslashreplace") for it in paths(given)]


def places(given: Path | Iterable[Path] | None) -> list[str]:
    """What to scan. An empty list, as from a glob that matched nothing, must not mean everything."""
    named = [] if given is None else paths(given)
    if given is not None and not named:
        raise ArgumentError("there are no paths to index; pass None to refresh the whole library")
    return named


def location(given: Path | None) -> str | None:
    """A library's place, in a form that a later change of the working folder does not move."""
    typed = given if given is not None else os.environ.get("AKIN3D_DB") or None
    if typed is None:
        return None
    return path(typed) if _native.is_address(path(typed)) else os.path.abspath(path(typed))


def words(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def names(given: str | Iterable[str] | None) -> str | None:
    return None if given is None else ",".join(words(given))


def floats(given: ArrayLike, dimensions: int, what: str) -> Floats:
    array = np.ascontiguousarray(given, np.float32)
    if array.ndim != dimensions:
        raise ArgumentError(
            f"{what} must have {dimensions} dimensions, not the shape {array.shape}"
        )
    return array


def model(given: Any) -> str | tuple[NDArray[np.float64], NDArray[np.int64]]:
    if isinstance(given, str | os.PathLike):
        return path(given)
    mesh = given.to_mesh() if hasattr(given, "to_mesh") else given
    pair = (mesh.vertices, mesh.faces) if hasattr(mesh, "faces") else mesh
    if not (isinstance(pair, tuple) and len(pair) == 2):
        kind = type(given).__name__
        raise TypeError(f"a model is a path, a trimesh object or (vertices, faces), not {kind}")
    vertices, faces = np.ascontiguousarray(pair[0], np.float64), np.asarray(pair[1])
    if vertices.shape[1:] != (3,) or faces.shape[1:] != (3,) or faces.dtype.kind not in "iu":
        raise ModelError(
            "a mesh needs n × 3 vertices and m × 3 integers for its triangles, not "
            f"{vertices.shape} and {faces.shape} of {faces.dtype}"
        )
    return vertices, np.ascontiguousarray(faces, np.int64)


def points(given: Any) -> NDArray[np.float64]:
    array = np.ascontiguousarray(getattr(given, "vertices", given), np.float64)
    if array.shape[1:] != (3,):
        raise ModelError(f"a point cloud needs n × 3 coordinates, not {array.shape}")
    return array


def labels(given: Labels) -> str | list[tuple[str, str]]:
    if isinstance(given, str | os.PathLike):
        return path(given)
    # NaN, which pandas has for a missing class, differs from itself.
    known = ((id, label) for id, label in given.items() if label is not None and label == label)  # noqa: PLR0124
    return [(str(id), str(label)) for id, label in known]


def scan(
    descriptors: str | Iterable[str] | None, exclude: str | Iterable[str], retry: bool, embed: bool
) -> dict[str, object]:
    return {
        "descriptors": names(descriptors),
        "exclude": words(exclude),
        "retry": retry,
        "embed": embed,
    }


def ranking(
    descriptors: str | Iterable[str] | None, k: int, norm: float | None
) -> dict[str, object]:
    if k < 1:
        raise ArgumentError("k must be at least 1")
    return {"descriptors": names(descriptors), "k": k, "norm": norm}
