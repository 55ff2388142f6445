"""From what users pass to what the native module takes. `name` is what errors call the argument."""

import numbers
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from akin3d import _native
from akin3d._checks import real, text, wrong_type
from akin3d.errors import ArgumentError, ModelError
from akin3d.results import Found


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
Id: TypeAlias = Path | int
"""A model's path, or the id that it was added or imported under."""
Model: TypeAlias = Path | HasFaces | BecomesMesh | tuple[ArrayLike, ArrayLike]
"""A file, also as `kit.zip!/arm.stl`; a trimesh object; or `(vertices, faces)` in millimetres."""
Example: TypeAlias = Model | int | NDArray[np.floating] | bytes | Found | Mapping[str, ArrayLike]
"""A model, a member's id, a scan's n × 3 points, an image's path or bytes, an earlier result, or
one vector for each descriptor."""
Labels: TypeAlias = Path | Mapping[Any, Any] | Sequence[Any] | NDArray[Any]
"""The word "folders", a .cla or CSV file, a mapping from paths or ids to classes, or a class for
each row."""
Matrices: TypeAlias = Path | Iterable[Path] | Mapping[str, ArrayLike]
"""Files of distances, or square arrays by name."""
Progress: TypeAlias = Callable[[str, int, int | None], object]
"""Hears the stage, the steps done and their total, if known. What it raises stops the call."""
Floats: TypeAlias = NDArray[np.float32]

MEMORY = ":memory:"


def path(given: Any, name: str) -> str:
    if not isinstance(given, str | bytes | os.PathLike):
        raise wrong_type(name, "a path", given)
    return os.path.expanduser(os.fsdecode(given))


def optional_path(given: Path | None, name: str) -> str | None:
    return None if given is None else path(given, name)


def member(given: Any, name: str) -> str:
    """A path, or an id that may be a number."""
    if isinstance(given, Found):
        return given.path
    is_number = isinstance(given, numbers.Integral) and not isinstance(given, bool)
    return str(given) if is_number else path(given, name)


def items(given: Any, name: str, wanted: str) -> Iterator[Any]:
    if isinstance(given, str | bytes):
        raise wrong_type(name, wanted, given)
    try:
        return iter(cast(Iterable[Any], given))
    except TypeError:
        raise wrong_type(name, wanted, given) from None


def one_or_more(given: Any, name: str, convert: Callable[[Any, str], str]) -> list[str]:
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        return [convert(given, name)]
    return [convert(it, f"{name}[{place}]") for place, it in enumerate(given)]


def paths(given: Path | Iterable[Path], name: str) -> list[str]:
    return one_or_more(given, name, path)


def words(given: str | Iterable[str], name: str) -> list[str]:
    return one_or_more(given, name, text)


def descriptors(given: str | Iterable[str] | None) -> str | None:
    return None if given is None else ",".join(words(given, "descriptors"))


def files(
    csv: Path | None, report: Path | None, force: bool
) -> tuple[str | None, str | None, bool]:
    return optional_path(csv, "csv"), optional_path(report, "report"), force


def shown(given: Any, name: str) -> str:
    """A path as results show it, with escapes for the bytes that are not UTF-8."""
    return os.fsencode(path(given, name)).decode(errors="backslashreplace")


def places(given: Path | Iterable[Path] | None) -> list[str]:
    """What to scan. An empty list, as from a glob that matched nothing, must not mean everything."""
    named = [] if given is None else paths(given, "paths")
    if given is not None and not named:
        raise ArgumentError("there are no paths to index; pass None to refresh the whole library")
    return named


def location(given: Path | None) -> str | None:
    """A library's place, in a form that a later change of the working folder does not move."""
    typed = given if given is not None else os.environ.get("AKIN3D_DB") or None
    if typed is None:
        return None
    place = path(typed, "location")
    return place if given == MEMORY or _native.is_address(place) else os.path.abspath(place)


def _plain_list(given: Any, name: str, wanted: str) -> list[Any]:
    """A list of Python's own values, since a tensor's items would print as `tensor(1)`."""
    if isinstance(given, set | frozenset):
        raise wrong_type(name, wanted, given)
    return list(items(given.tolist() if hasattr(given, "tolist") else given, name, wanted))


def _as_text(given: Any, name: str) -> str:
    if isinstance(given, str | bytes | os.PathLike):
        return os.fsencode(given).decode(errors="backslashreplace")
    if given is None or isinstance(given, list | np.ndarray):
        raise wrong_type(name, "a string or a number", given)
    return str(given)


def ids(given: Iterable[object], name: str = "ids") -> list[str]:
    listed = _plain_list(given, name, "a list of strings or numbers")
    return [_as_text(it, f"{name}[{place}]") for place, it in enumerate(listed)]


def rows(given: ArrayLike) -> list[int]:
    array = _array(given, None, "rows")
    if array.ndim != 1 or (array.size and (array.dtype.kind not in "iu" or array.min() < 0)):
        raise ArgumentError("rows must be a list of row numbers, from 0")
    return [int(it) for it in array]


def _array(given: Any, kind: type[np.number] | None, name: str) -> NDArray[Any]:
    try:
        if kind and np.iscomplexobj(given):
            raise TypeError("it is complex")
        return np.asarray(given, kind, order="C")
    except (TypeError, ValueError, RuntimeError) as cause:
        raise ArgumentError(f"{name} must be an array of numbers: {cause}") from None


def floats(given: ArrayLike, dimensions: int, name: str) -> Floats:
    array = _array(given, np.float32, name)
    if array.ndim != dimensions:
        wanted = "1 dimension" if dimensions == 1 else f"{dimensions} dimensions"
        raise ArgumentError(f"{name} must have {wanted}, not the shape {array.shape}")
    return array


def box(given: Any) -> list[float] | None:
    if given is None:
        return None
    sides = [real(it, "a side of fits") for it in items(given, "fits", "three lengths")]
    if len(sides) != 3:
        raise ArgumentError(f"fits must be three lengths, not {len(sides)}")
    return sides


def _vertices_and_faces(given: Any) -> tuple[Any, Any] | None:
    mesh = given.to_mesh() if hasattr(given, "to_mesh") else given
    if hasattr(mesh, "vertices"):
        # Open3D calls its faces triangles.
        faces = mesh.faces if hasattr(mesh, "faces") else getattr(mesh, "triangles", None)
        return None if faces is None else (mesh.vertices, faces)
    is_pair = isinstance(mesh, tuple | list) and len(mesh) == 2 and not is_one_model(mesh[0])
    return (mesh[0], mesh[1]) if is_pair else None


def _polygons(faces: Any, name: str) -> tuple[NDArray[np.int64], NDArray[np.int64] | None]:
    """All corners in a row, and how many each face has, unless all are triangles."""
    try:
        corners = np.asarray(faces)
        count, width = corners.shape if corners.size else (0, 3)
        sides = None if width == 3 else np.full(count, width, np.int64)
    except ValueError:
        try:
            corners, sides = np.concatenate(faces), np.array([*map(len, faces)], np.int64)
        except (TypeError, ValueError):
            raise ModelError(f"{name}: faces must hold a list of vertices for each face") from None
    if corners.size and corners.dtype.kind not in "iu":
        raise ModelError(f"{name}: faces must be integers, not {corners.dtype}")
    if sides is not None and (sides.min() < 3 or sides.sum() != corners.size):
        raise ModelError(f"{name}: each face needs three or more vertices")
    return np.ascontiguousarray(corners, np.int64).ravel(), sides


def _points(given: Any, name: str, what: str) -> NDArray[np.float64]:
    array = _array(given, np.float64, f"{name}: {what}")
    if array.shape[1:] != (3,):
        raise ModelError(f"{name}: {what} must be n × 3 coordinates, not {array.shape}")
    return array


def model(given: Any, name: str) -> Any:
    if isinstance(given, str | os.PathLike):
        return path(given, name)
    pair = _vertices_and_faces(given)
    if pair is None:
        raise wrong_type(name, "a path, a trimesh object or (vertices, faces)", given)
    return _points(pair[0], name, "the vertices"), *_polygons(pair[1], name)


def is_one_model(given: Any) -> bool:
    """Whether it is a model, as opposed to a list of models, which may have two items as well."""
    if isinstance(given, tuple | list):
        return len(given) == 2 and _is_point(given[0]) and _is_corner_list(given[1])
    return isinstance(given, str | os.PathLike) or any(
        hasattr(given, it) for it in ["vertices", "to_mesh"]
    )


def _first_number(table: Any) -> Any:
    try:
        return None if isinstance(table, Mapping | bytes) else table[0][0]
    except (TypeError, LookupError):
        return None


def _is_point(table: Any) -> bool:
    return isinstance(_first_number(table), numbers.Real)


def _is_corner_list(table: Any) -> bool:
    return isinstance(_first_number(table), numbers.Integral)


def example(given: Any, name: str) -> Any:
    if isinstance(given, Found | numbers.Integral):
        return member(given, name)
    if isinstance(given, bytes):
        return given
    if isinstance(given, Mapping):
        if not given:
            raise ArgumentError(f"{name} holds no vectors")
        return {str(key): floats(it, 1, f"{name}[{key!r}]") for key, it in given.items()}
    if isinstance(given, np.ndarray) and given.ndim == 1:
        raise ArgumentError(f"{name}: give a vector with its name, as {{name: vector}}")
    has_faces = hasattr(given, "faces") or hasattr(given, "triangles")
    if isinstance(given, np.ndarray) or (hasattr(given, "vertices") and not has_faces):
        return _points(getattr(given, "vertices", given), name, "a point cloud")
    return model(given, name)


def examples(given: Any, name: str) -> list[Any]:
    is_cloud = isinstance(given, np.ndarray) and given.ndim == 2
    is_one = is_cloud or is_one_model(given) or isinstance(given, bytes | Mapping)
    if is_one or not isinstance(given, Iterable):
        return [example(given, name)]
    return [example(it, f"{name}[{place}]") for place, it in enumerate(given)]


def labels(given: Any, name: str, rows: Callable[[], list[str]] | None) -> Any:
    """A source's name, or pairs of an id and a class. `rows` gives the ids of the library's rows."""
    if isinstance(given, str | os.PathLike):
        return path(given, name)
    if hasattr(given, "items"):
        pairs = list(given.items())
        named, classes = ids([it[0] for it in pairs], name), [it[1] for it in pairs]
        # A pandas series that was given no index has keys all the same.
        is_numbered = type(getattr(given, "index", None)).__name__ == "RangeIndex"
        if is_numbered and rows and not set(named) <= set(rows()):
            raise ArgumentError(f"{name}: give the series an index of ids, or pass its to_numpy()")
    else:
        classes = _plain_list(given, name, '"folders", a file, a mapping or a class for each row')
        named = rows() if rows else ids(range(len(classes)))
        if len(named) != len(classes):
            raise ArgumentError(f"{name} has {len(classes)} classes for {len(named)} rows")
    return [(id, _class(it, f"{name}[{id!r}]")) for id, it in zip(named, classes, strict=True)]


def _class(given: Any, name: str) -> str:
    is_nan = isinstance(given, float | np.floating) and np.isnan(given)
    is_missing = given is None or is_nan or type(given).__name__ == "NAType"
    return "" if is_missing else _as_text(given, name)


def matrices(given: Matrices) -> list[str | tuple[str, Floats]]:
    if isinstance(given, np.ndarray):
        raise ArgumentError("matrices: give an array with its name, as {name: array}")
    if not isinstance(given, Mapping):
        return [*paths(given, "matrices")]
    arrays = {str(name): floats(it, 2, f"matrices[{name!r}]") for name, it in given.items()}
    for name, array in arrays.items():
        if len(set(array.shape)) > 1:
            raise ArgumentError(f"matrices[{name!r}] must be square, not {array.shape}")
    return [*arrays.items()]


def scan(
    names: str | Iterable[str] | None, exclude: str | Iterable[str], retry: bool, embed: bool
) -> dict[str, object]:
    return {
        "descriptors": descriptors(names),
        "exclude": words(exclude, "exclude"),
        "retry": retry,
        "embed": embed,
    }


def ranking(names: str | Iterable[str] | None, k: int, norm: float | None) -> dict[str, object]:
    return {"descriptors": descriptors(names), "k": k, "norm": norm}


def filter(
    min_size: float | None,
    max_size: float | None,
    fits: tuple[float, float, float] | None,
    folder: Path | Iterable[Path],
    format: str | Iterable[str],
    name: str | Iterable[str],
) -> dict[str, object]:
    return {
        "min_size": min_size,
        "max_size": max_size,
        "fits": box(fits),
        "folders": one_or_more(folder, "folder", shown),
        "formats": words(format, "format"),
        "names": words(name, "name"),
    }
