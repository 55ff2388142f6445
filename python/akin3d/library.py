"""A library of indexed models."""

import os
import sys
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from akin3d import _arguments, _native, results
from akin3d._arguments import Labels, Model, Path, Progress
from akin3d.errors import ArgumentError
from akin3d.results import Found, build

__all__ = ["Example", "Labels", "Library", "Progress"]

Example: TypeAlias = Model | NDArray[np.floating] | bytes | Found | Mapping[str, ArrayLike]
"""A model, a scan's n × 3 points, an image's path or bytes, an earlier result, or one vector for
each descriptor."""


class Library:
    """Indexed models, in a file or at a `postgres://` address.

    With no `location` it is the one that the `akin3d` command uses. It is opened when first needed,
    and made by the first `index` or `import_vectors`. Threads may share it, and it can be pickled.
    """

    def __init__(self, location: Path | None = None) -> None:
        self._location = _arguments.location(location)
        self._opened: _native.Library | None = None

    def _open(self, create: bool = False) -> _native.Library:
        if self._opened is None:
            self._opened = _native.Library(self._location, create)
        return self._opened

    def close(self) -> None:
        """Lets go of the library's files or connections, until the next call."""
        self._opened = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[type[Self], tuple[str | None]]:
        return type(self), (self._location,)

    def __repr__(self) -> str:
        # Only an open library can show its address without the password.
        return f"Library({self._opened.location()!r})" if self._opened else "Library(...)"

    def status(self) -> results.Status:
        """What the library holds."""
        return build(results.Status, self._open().status())

    def index(
        self,
        paths: Path | Iterable[Path] | None = None,
        *,
        descriptors: str | Iterable[str] | None = None,
        exclude: str | Iterable[str] = (),
        retry: bool = False,
        embed: bool = True,
        progress: Progress | None = None,
    ) -> results.IndexReport:
        """Adds or refreshes folders, files and archives; with none, all that was indexed before.

        `descriptors` are added to the library's own. Globs in `exclude` hold in later scans too.
        `retry` reads skipped files again. Work that was done stays if the call is stopped.
        With `embed=False`, the slow descriptor "vision" is left for a later call.
        """
        places, scan = _arguments.places(paths), _arguments.scan(descriptors, exclude, retry, embed)
        return build(results.IndexReport, self._open(bool(places)).index(places, scan, progress))

    def drop_vision(self) -> None:
        """Removes the descriptor "vision" with its vectors."""
        self._open().drop_vision()

    def forget(self, paths: Path | Iterable[Path]) -> int:
        """Takes folders, files or imported rows out of the library, and counts their models."""
        return self._open().forget(_arguments.paths(paths))

    def copy_to(self, location: Path, *, progress: Progress | None = None) -> "Library":
        """Copies the library to a new file or an empty database, and returns the copy."""
        self._open().copy_to(_arguments.path(location), progress)
        return Library(location)

    def search(
        self,
        example: Example | None = None,
        n: int | None = None,
        *,
        text: str | None = None,
        like: Example | Iterable[Example] = (),
        unlike: Example | Iterable[Example] = (),
        method: str = "default",
        descriptors: str | Iterable[str] | None = None,
        k: int = 3,
        norm: float | None = None,
        same_size: bool = False,
        min_size: float | None = None,
        max_size: float | None = None,
        fits: tuple[float, float, float] | None = None,
        folder: Path | Iterable[Path] = (),
        format: str | Iterable[str] = (),
        name: str | Iterable[str] = (),
        csv: Path | None = None,
        report: Path | None = None,
        force: bool = False,
    ) -> results.SearchResults:
        """The `n` models, or ten, most like `example`, `text` and `like`, and least like `unlike`.

        Words and images need the descriptor "vision".
        `method` is "default", "entropy-selection", "entropy-combination", "equal-weights" or a
        descriptor's name. Impurity is taken over the `k` nearest labelled models, and `norm` is the
        p of a Minkowski distance. The other arguments are the filters of `akin3d search`, with sizes
        in millimetres. An example that is a member is no result, though its copies are.

        With filters and no example, it lists all that passes, and the scores are NaN. `csv` and `report`
        are files for a table and a web page; with `force` they may replace a file of another kind.
        """
        examples = ([] if example is None else [_example(example)]) + _examples(like)
        if n is None:
            n = 10 if examples or text is not None else sys.maxsize
        if n < 0:
            raise ArgumentError("n must be 0 or more")
        query = {
            "text": text,
            "count": n,
            "method": method,
            "ranking": _arguments.ranking(descriptors, k, norm),
            "same_size": bool(same_size),
            "filter": {
                "min_size": min_size,
                "max_size": max_size,
                "fits": None if fits is None else list(fits),
                "folders": _arguments.shown(folder),
                "formats": _arguments.words(format),
                "names": _arguments.words(name),
            },
        }
        files = _arguments.files(csv, report, force)
        document = self._open().search(examples, _examples(unlike), query, files)
        found = build(results.SearchResults, document)
        found._draw = partial(_draw, self)
        return found

    def classify(
        self,
        example: Example,
        *,
        method: str = "default",
        descriptors: str | Iterable[str] | None = None,
        k: int = 3,
        norm: float | None = None,
    ) -> results.Classification:
        """The likeliest class, by a vote of the `k` nearest labelled models."""
        query = {"method": method, "ranking": _arguments.ranking(descriptors, k, norm)}
        return build(results.Classification, self._open().classify(_example(example), query))

    def label(
        self, labels: Labels, *, add: bool = False, level: int | None = None
    ) -> results.LabelReport:
        """Sets the labels that ranking and `classify` learn from, or with `add`, adds to them.

        `level` merges the classes below that level of their hierarchy, where 1 is the top.
        """
        return build(results.LabelReport, self._open().label(_arguments.labels(labels), add, level))

    def eval(
        self,
        labels: Labels,
        methods: str | Iterable[str] = (),
        *,
        protocol: Literal["leave-one-out", "half-split"] = "leave-one-out",
        splits: int = 100,
        seed: int = 0,
        train: Labels | None = None,
        level: int | None = None,
        descriptors: str | Iterable[str] | None = None,
        k: int = 3,
        norm: float | None = None,
        report: Path | None = None,
        force: bool = False,
        progress: Progress | None = None,
    ) -> results.Evaluation:
        """Scores `methods`, or the usual ones, against the true classes in `labels`.

        Those only score. Half-split trains on a random half, `splits` times; leave-one-out trains
        only on `train`. `report` is a folder for a page of figures. It replaces only an earlier
        report's files, unless `force` is set.
        """
        options = {
            "labels": _arguments.labels(labels),
            "methods": _arguments.words(methods),
            "ranking": _arguments.ranking(descriptors, k, norm),
            "protocol": protocol,
            "splits": splits,
            "seed": seed,
            "train": None if train is None else _arguments.labels(train),
            "level": level,
            "report": _arguments.optional_path(report),
            "force": force,
        }
        return build(results.Evaluation, self._open().evaluate(options, progress))

    def duplicates(
        self,
        verdicts: results.Verdict | Iterable[results.Verdict] = (),
        *,
        folder: Path | Iterable[Path] = (),
        against: "Library | None" = None,
        any_scale: bool = False,
        csv: Path | None = None,
        report: Path | None = None,
        force: bool = False,
        progress: Progress | None = None,
    ) -> results.Duplicates:
        """Copies and variants, each checked on the geometry; with `against`, only those shared.

        With `folder`, only this library's models in those folders or archives are looked at.
        `any_scale` extends "near" and "remeshed" to rescaled copies. The files are as in `search`.
        """
        other = against._open() if against else None
        folders = _arguments.paths(folder)
        names, files = _arguments.words(verdicts), _arguments.files(csv, report, force)
        found = self._open().duplicates(names, folders, other, any_scale, files, progress)
        return build(results.Duplicates, found)

    def where_used(
        self,
        part: Path,
        *,
        csv: Path | None = None,
        report: Path | None = None,
        force: bool = False,
        progress: Progress | None = None,
    ) -> results.WhereUsed:
        """The plates, assemblies and files of several shells that hold a part."""
        files = _arguments.files(csv, report, force)
        return build(
            results.WhereUsed, self._open().where_used(_arguments.path(part), files, progress)
        )

    def import_vectors(
        self,
        name: str,
        vectors: ArrayLike,
        ids: Iterable[object] | None = None,
        *,
        distance: str = "l1",
    ) -> results.Imported:
        """Adds a descriptor of your own, one row of `vectors` for each of `ids`.

        In a library of files, ids are paths or their ends. In any other they may be anything, and
        count from "0" if left out. `distance` is "l1", "l2", "linf", another "lP", or "cosine".
        """
        rows = _arguments.floats(vectors, 2, "vectors")
        named = None if ids is None else [str(id) for id in ids]
        imported = self._open(create=True).import_vectors(name, rows, named, distance)
        return build(results.Imported, imported)

    def paths(self) -> list[str]:
        """Every model's path or imported id, in order."""
        return self._open().paths()

    def vectors(self, descriptors: str | Iterable[str] | None = None) -> results.Vectors:
        """The stored vectors of some descriptors, or of all, in the order of the models' paths."""
        ids, labels, columns = self._open().vectors(_arguments.names(descriptors))
        arrays = {
            name: np.frombuffer(it, np.float32).reshape(-1, size) for name, size, it in columns
        }
        return results.Vectors(ids, labels, arrays)


def _draw(library: Library, model: int) -> bytes:
    return library._open().picture(model)


def _example(given: Example) -> Any:
    if isinstance(given, Found):
        return given.path
    if isinstance(given, bytes):
        return given
    if isinstance(given, Mapping):
        return {name: _arguments.floats(vector, 1, name) for name, vector in given.items()}
    if _is_cloud(given):
        return _arguments.points(given)
    return _arguments.model(given)


def _is_cloud(given: object) -> bool:
    has_only_points = hasattr(given, "vertices") and not hasattr(given, "faces")
    return has_only_points or (isinstance(given, np.ndarray) and given.dtype.kind in "fiu")


def _examples(given: Example | Iterable[Example]) -> list[Any]:
    is_mesh = hasattr(given, "faces") or hasattr(given, "to_mesh")
    is_one = is_mesh or _is_cloud(given)
    is_one = is_one or isinstance(given, str | bytes | os.PathLike | Found | Mapping)
    several: Any = [given] if is_one else given
    return [_example(it) for it in several]
