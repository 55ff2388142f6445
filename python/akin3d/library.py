"""A library of indexed models."""

from __future__ import annotations

import os
import pathlib
import sys
import tempfile
import warnings
import weakref
from collections.abc import Iterable, Mapping, Sized
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from akin3d import _arguments, _batches, _evaluation, _native, results
from akin3d._arguments import MEMORY, Example, Floats, Id, Labels, Matrices, Model, Path, Progress
from akin3d._checks import checked
from akin3d._records import build
from akin3d.errors import ArgumentError
from akin3d.results import Verdict

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix  # type: ignore[import-untyped, unused-ignore]

__all__ = ["Example", "Labels", "Library", "Progress"]


class Library:
    """Indexed models, in a file, at a `postgres://` address, or in ":memory:".

    With no `location` it is the one that the `akin3d` command uses. It is opened when first needed,
    and made by the first `index`, `add` or `import_vectors`. Threads and forked workers may share
    it, and it can be pickled. Every array has a row for each of `paths()`.

    >>> library = akin3d.Library("parts.db")
    >>> library.index("models")
    >>> library.search("bracket.stl", 5)
    """

    @checked
    def __init__(self, location: Path | None = None) -> None:
        self._location = _arguments.location(location)
        self._opened = _native.Library.in_memory() if self._location == MEMORY else None
        _LIBRARIES[id(self)] = self

    def _open(self, create: bool = False) -> _native.Library:
        opened = self._opened or _native.Library(self._location, create)
        self._opened = opened
        return opened

    def close(self) -> None:
        """Lets go of the library's files or connections, until the next call.

        A library in memory has none, and lasts as long as this object.

        >>> library.close()
        """
        if self._location != MEMORY:
            self._opened = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        if self._location != MEMORY:
            return type(self), (self._location,)
        with tempfile.TemporaryDirectory() as folder:
            file = pathlib.Path(folder, "library.db")
            self.copy_to(file)
            return _load_into_memory, (file.read_bytes(),)

    def __repr__(self) -> str:
        # Only an open library can show its address without the password.
        return f"Library({self._opened.location()!r})" if self._opened else "Library(...)"

    def _identity(self) -> object:
        return id(self) if self._location == MEMORY else self._location

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Library) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __len__(self) -> int:
        return self.status().models

    def __bool__(self) -> bool:
        return True

    def status(self) -> results.Status:
        """What the library holds.

        >>> library.status().descriptors
        """
        return build(results.Status, self._open().status())

    def paths(self) -> list[str]:
        """Each row's path or id: files by their paths, and then the rest in the order given.

        >>> library.paths()[0]
        """
        return self._open().paths()

    @checked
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

        >>> library.index("models", exclude="*_supported.stl").added
        """
        places, scan = _arguments.places(paths), _arguments.scan(descriptors, exclude, retry, embed)
        return build(results.IndexReport, self._open(bool(places)).index(places, scan, progress))

    @checked
    def add(
        self,
        meshes: Iterable[Model] | Mapping[Any, Model],
        ids: Iterable[object] | None = None,
        *,
        descriptors: str | Iterable[str] | None = None,
        skip_bad: bool = False,
        embed: bool = True,
        progress: Progress | None = None,
    ) -> results.IndexReport:
        """Adds models that have no file, in this order. The library stores their triangles.

        `meshes` may be a generator, or a mapping from ids. Without `ids` they are numbered on from
        the last row. A mesh replaces one that has its id. If one gives no model, an error names
        it and none is added; with `skip_bad` it gets no row, and is in the report's `skipped`.

        >>> library.add([mesh, (vertices, faces)], ["ring", "plate"])
        """
        if isinstance(meshes, Mapping):
            if ids is not None:
                raise ArgumentError("ids must be left out where meshes is a mapping")
            ids, meshes = meshes.keys(), meshes.values()
        named = None if ids is None else _arguments.ids(ids)
        models, failures = _batches.models(meshes, "meshes"), _batches.Failures("meshes", skip_bad)
        total = len(meshes) if isinstance(meshes, Sized) else None
        if total is not None:
            _batches.check_count(total, named)

        def tell(done: int) -> None:
            if progress:
                progress("Describing", done, total)

        scan = _arguments.scan(descriptors, (), False, embed)
        addition = self._open(create=True).begin_adding(named, scan, progress)
        try:
            _batches.check_count(_batches.stage(addition, models, failures, tell), named)
            report = addition.finish(progress)
        finally:
            addition.abandon()
        report["skipped"] = [
            {"path": named[place] if named else str(place), "reason": str(error)}
            for place, error in sorted(failures.errors.items())
        ]
        return build(results.IndexReport, report)

    def drop_vision(self) -> None:
        """Removes the descriptor "vision" with its vectors.

        >>> library.drop_vision()
        """
        self._open().drop_vision()

    @checked
    def forget(self, paths: Id | Iterable[Id]) -> int:
        """Takes folders, files or ids out of the library, and counts their models.

        The rows after them move up.

        >>> library.forget("models/gear")
        """
        return self._open().forget(_arguments.one_or_more(paths, "paths", _arguments.member))

    @checked
    def copy_to(self, location: Path, *, progress: Progress | None = None) -> Library:
        """Copies the library to a new file, an empty database or ":memory:", and returns the copy.

        >>> scratch = library.copy_to(":memory:")
        """
        place, copy = _arguments.path(location, "location"), Library(location)
        if copy._location == MEMORY:
            copy._opened = self._open().copy_to_memory(progress)
        else:
            self._open().copy_to(place, progress)
        return copy

    @checked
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
        verify: bool = True,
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

        An example is a model, a member's id, a scan's n × 3 points, an image, an earlier result, or
        a vector for each descriptor. A member is no result of its own, though its copies are.
        Words and images need the descriptor "vision".

        `method` is "default", "fused", "entropy-selection", "entropy-combination", "equal-weights"
        or a descriptor's name. Impurity is taken over the `k` nearest labelled models, and `norm`
        is the p of a Minkowski distance. With `verify=False` the default method reads no geometry,
        so it gives no verdicts and does not put shared surface first.

        The rest are the filters of `akin3d search`, with sizes in millimetres. With filters and no
        example, it lists all that passes, and the scores are NaN. `csv` and `report` are files for
        a table and a web page; with `force` they may replace a file of another kind.

        >>> for found in library.search("bracket.stl", 5, fits=(220, 220, 250)):
        ...     print(found.path, found.similarity, found.verdict)
        """
        first = [] if example is None else [_arguments.example(example, "example")]
        examples = first + _arguments.examples(like, "like")
        if n is None:
            n = 10 if examples or text is not None else sys.maxsize
        query = {
            "text": text,
            "count": n,
            "method": method,
            "ranking": _arguments.ranking(descriptors, k, norm),
            "verify": verify,
            "same_size": same_size,
            "filter": _arguments.filter(min_size, max_size, fits, folder, format, name),
        }
        others, files = _arguments.examples(unlike, "unlike"), _arguments.files(csv, report, force)
        found = build(results.SearchResults, self._open().search(examples, others, query, files))
        self._adopt(found, *found)
        return found

    def _adopt(self, *found: object) -> None:
        for it in found:
            it.__dict__["_source"] = self

    @checked
    def search_many(
        self,
        queries: Iterable[Example] | Mapping[str, ArrayLike] | NDArray[Any] | results.Vectors,
        k: int = 10,
        *,
        method: str = "default",
        descriptors: str | Iterable[str] | None = None,
        impurity_k: int = 3,
        norm: float | None = None,
        verify: bool = True,
        same_size: bool = False,
        min_size: float | None = None,
        max_size: float | None = None,
        fits: tuple[float, float, float] | None = None,
        folder: Path | Iterable[Path] = (),
        format: str | Iterable[str] = (),
        name: str | Iterable[str] = (),
        skip_bad: bool = False,
        progress: Progress | None = None,
    ) -> tuple[Floats, NDArray[np.int64]]:
        """What `search` finds for each query, on all cores, as two arrays of len(queries) × `k`.

        They hold the distances, nearest first, and the rows in `paths()`. Where a query has fewer
        results, the rest are inf and -1. `queries` is a list of examples, what `describe_all`
        gives, or a table of one descriptor's vectors. A query that cannot be searched with raises
        an error with its place; with `skip_bad` it has no results, and there is one warning.
        `impurity_k` is the `k` of `search`, whose other arguments these are.

        >>> distances, rows = library.search_many(["bracket.stl", mesh], 5)
        """
        query = {
            "count": k,
            "method": method,
            "ranking": _arguments.ranking(descriptors, impurity_k, norm),
            "verify": verify,
            "same_size": same_size,
            "filter": _arguments.filter(min_size, max_size, fits, folder, format, name),
        }
        given = _batches.queries(queries, lambda: self._only_column(method, descriptors))
        failures = _batches.Failures("queries", skip_bad)
        examples = list(failures.converted(given, _arguments.example))
        (near, found), places, failed = self._open().search_many(examples, query, progress)
        failures.note(failed)
        failures.warn()
        distances = np.full((len(given), k), np.inf, np.float32)
        rows = np.full((len(given), k), -1, np.int64)
        distances[places] = np.frombuffer(near, np.float32).reshape(-1, k)
        rows[places] = np.frombuffer(found, np.int64).reshape(-1, k)
        return distances, rows

    def _only_column(self, method: str, descriptors: str | Iterable[str] | None) -> str:
        held = self.status().descriptors
        names = held if descriptors is None else _arguments.words(descriptors, "descriptors")
        if method not in held and len(names) != 1:
            raise ArgumentError("queries: give vectors with their name, as {name: array}")
        return method if method in held else names[0]

    @checked
    def kneighbors_graph(
        self,
        k: int = 10,
        *,
        mode: Literal["distance", "connectivity"] = "distance",
        include_self: bool = False,
        method: str = "fused",
        descriptors: str | Iterable[str] | None = None,
        impurity_k: int = 3,
        norm: float | None = None,
        progress: Progress | None = None,
    ) -> csr_matrix:
        """Each row's `k` nearest other rows, as a sparse matrix like scikit-learn's. It needs SciPy.

        It holds the distances, nearest first and with explicit zeros for copies, or ones in the
        `mode` "connectivity". `include_self` adds each row to its own line, besides the `k`.
        Up to k = 16, "fused" is read from the library's stored lists, which is quick at any size.
        Any other `method` of `search` takes a search for each row.

        >>> graph = library.kneighbors_graph(5)
        """
        from scipy.sparse import csr_matrix

        if mode not in ("distance", "connectivity"):
            raise ArgumentError(f'mode must be "distance" or "connectivity", not {mode!r}')
        ranking = _arguments.ranking(descriptors, impurity_k, norm)
        query = {"count": k, "method": method, "ranking": ranking}
        near, found = self._open().neighbours(query, progress)
        distances = np.frombuffer(near, np.float32).reshape(-1, k)
        rows = np.frombuffer(found, np.int64).reshape(-1, k)
        count = len(rows)
        if include_self:
            distances = np.column_stack([np.zeros(count, np.float32), distances])
            rows = np.column_stack([np.arange(count), rows])
        is_edge = rows >= 0
        weights = distances[is_edge] if mode == "distance" else np.ones(is_edge.sum(), np.float32)
        starts = np.concatenate([[0], is_edge.sum(axis=1).cumsum()])
        return csr_matrix((weights, rows[is_edge], starts), shape=(count, count))

    @checked
    def pairwise_distances(
        self,
        *,
        rows: ArrayLike | None = None,
        symmetric: bool = False,
        method: str = "default",
        descriptors: str | Iterable[str] | None = None,
        impurity_k: int = 3,
        norm: float | None = None,
        progress: Progress | None = None,
    ) -> Floats:
        """The distance from each row, or from each of `rows`, to every row, on all cores.

        The distances of "fused" and of a single descriptor are symmetric. Those of every other
        method are not, since they depend on the query's surroundings. `symmetric` takes the mean
        of the two directions. A model that lacks a vector is infinitely far from all.

        >>> square = library.pairwise_distances(symmetric=True)
        """
        if symmetric and rows is not None:
            raise ArgumentError('symmetric needs all rows; with rows, use method="fused"')
        chosen = None if rows is None else _arguments.rows(rows)
        query = {"method": method, "ranking": _arguments.ranking(descriptors, impurity_k, norm)}
        numbers, width = self._open().pairwise_distances(chosen, query, progress)
        shape = width if chosen is None else len(chosen), width
        matrix = np.frombuffer(numbers, np.float32).reshape(shape)
        if symmetric:
            matrix += matrix.T
            matrix /= 2
        return matrix

    @checked
    def classify(
        self,
        example: Example,
        *,
        method: str = "default",
        descriptors: str | Iterable[str] | None = None,
        k: int = 3,
        norm: float | None = None,
    ) -> results.Classification:
        """The likeliest class, by a vote of the `k` nearest labelled models.

        >>> library.classify(mesh).label
        """
        query = {"method": method, "ranking": _arguments.ranking(descriptors, k, norm)}
        document = self._open().classify(_arguments.example(example, "example"), query)
        found = build(results.Classification, document)
        self._adopt(*found.neighbours)
        return found

    @checked
    def label(
        self, labels: Labels, *, add: bool = False, level: int | None = None
    ) -> results.LabelReport:
        """Sets the labels that ranking and `classify` learn from, or with `add`, adds to them.

        `labels` is "folders", a .cla or CSV file, a mapping from paths or ids to classes, or a
        class for each row. None and NaN are no class. `level` merges the classes below that level
        of their hierarchy, where 1 is the top.

        >>> library.label({"gear0.stl": "spur"}, add=True)
        """
        source = _arguments.labels(labels, "labels", self.paths)
        return build(results.LabelReport, self._open().label(source, add, level))

    @checked
    def clear_labels(self, paths: Id | Iterable[Id] | None = None) -> results.LabelReport:
        """Removes the labels of some models, or of all.

        >>> library.clear_labels("gear0.stl")
        """
        named = None if paths is None else _arguments.one_or_more(paths, "paths", _arguments.member)
        return build(results.LabelReport, self._open().clear_labels(named))

    @checked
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
        largest_classes: int | None = None,
        descriptors: str | Iterable[str] | None = None,
        k: int = 3,
        norm: float | None = None,
        matrices: Matrices = (),
        sweeps: str | Iterable[str] = (),
        report: Path | None = None,
        force: bool = False,
        progress: Progress | None = None,
    ) -> results.Evaluation:
        """Scores `methods`, or the usual ones, against the true classes in `labels`.

        Those are given as to `label`, and only score. Half-split trains on a random half, `splits`
        times; leave-one-out trains only on `train`. Models outside the `largest_classes` are
        distractors. `matrices` are scored too: square arrays by name, with the library's rows, or
        files in the order of the labels. `sweeps` are any of "k", "descriptors" and "size".
        `report` is a folder for a page of figures. It replaces only an earlier report's files,
        unless `force` is set.

        >>> scores = library.eval("folders")["default"]
        >>> scores.r_precision, scores.per_query["r_precision"]
        """
        request = _evaluation.request(
            self.paths,
            labels,
            matrices,
            methods,
            sweeps,
            train,
            report,
            ranking=_arguments.ranking(descriptors, k, norm),
            protocol=protocol,
            splits=splits,
            seed=seed,
            level=level,
            largest_classes=largest_classes,
            force=force,
        )
        return _evaluation.result(self._open().evaluate(request, progress))

    @checked
    def duplicates(
        self,
        verdicts: Verdict | Iterable[Verdict] = (),
        *,
        folder: Path | Iterable[Path] = (),
        against: Library | Path | None = None,
        any_scale: bool = False,
        csv: Path | None = None,
        report: Path | None = None,
        force: bool = False,
        progress: Progress | None = None,
    ) -> results.Duplicates:
        """Copies and variants, each checked on the geometry.

        With `against`, which is another library, its location, a folder or an archive, only what
        the two sides share is listed. With `folder`, only this library's models in those folders
        or archives are looked at. `any_scale` extends "near" and "remeshed" to rescaled copies.
        The files are as in `search`.

        >>> library.duplicates(["identical", "same"], against="downloads")
        """
        other = (
            against._open()
            if isinstance(against, Library)
            else _arguments.optional_path(against, "against")
        )
        names, folders = _arguments.words(verdicts, "verdicts"), _arguments.paths(folder, "folder")
        files = _arguments.files(csv, report, force)
        found = self._open().duplicates(names, folders, other, any_scale, files, progress)
        return build(results.Duplicates, found)

    @checked
    def groups(
        self,
        verdicts: Verdict | Iterable[Verdict] = ("scaled", "remeshed", "mirrored", "near"),
        *,
        any_scale: bool = True,
        progress: Progress | None = None,
    ) -> NDArray[np.int64]:
        """A group id for each row, which keeps copies and variants on one side of a split.

        Models share an id if `verdicts` join them, directly or through others. Duplicates always
        do, unless only "identical" is asked for. Add "revised" to join edited versions too.
        A model that cannot be read now is joined only with its byte copies, with a warning.

        >>> from sklearn.model_selection import GroupKFold
        >>> folds = GroupKFold(2).split(library.paths(), groups=library.groups())
        """
        names = _arguments.words(verdicts, "verdicts")
        if not names:
            raise ArgumentError("verdicts is empty; leave it out for the usual ones")
        numbers, skipped = self._open().families(names, any_scale, progress)
        if skipped:
            first = "{path}: {reason}".format_map(skipped[0])
            warnings.warn(f"{len(skipped)} not checked; the first is {first}", stacklevel=3)
        return np.array(numbers, np.int64)

    @checked
    def where_used(
        self,
        part: Id,
        *,
        csv: Path | None = None,
        report: Path | None = None,
        force: bool = False,
        progress: Progress | None = None,
    ) -> results.WhereUsed:
        """The plates, assemblies and files of several shells that hold a file or an added mesh.

        >>> [(it.path, it.count) for it in library.where_used("bracket.stl")]
        """
        path, files = _arguments.member(part, "part"), _arguments.files(csv, report, force)
        return build(results.WhereUsed, self._open().where_used(path, files, progress))

    @checked
    def import_vectors(
        self,
        name: str,
        vectors: ArrayLike,
        ids: Iterable[object] | None = None,
        *,
        distance: str | None = None,
        replace: bool = False,
    ) -> results.Imported:
        """Appends to a descriptor of your own, or with `replace`, starts it anew.

        In a library of 3D models, `ids` are their paths or ids, or the ends of those. In any other
        they may be anything, and each new one becomes a row. Without `ids`, the vectors go to the
        rows that lack one and then to new, numbered rows; a library of files refuses that.
        `distance` is "l1", "l2", "linf", another "lP", or "cosine"; a new column's is "l1".

        >>> library.import_vectors("mass", [[3.5], [9.0]], ["gear0.stl", "gear1.stl"])
        """
        rows = _arguments.floats(vectors, 2, "vectors")
        named = None if ids is None else _arguments.ids(ids)
        imported = self._open(create=True).import_vectors(name, rows, named, distance, replace)
        return build(results.Imported, imported)

    @checked
    def remove_vectors(self, names: str | Iterable[str]) -> None:
        """Removes imported descriptors, and the imported rows that have no other.

        >>> library.import_vectors("mass", [[3.5]], ["gear0.stl"])
        >>> library.remove_vectors("mass")
        """
        self._open().remove_vectors(_arguments.words(names, "names"))

    @checked
    def vectors(self, descriptors: str | Iterable[str] | None = None) -> results.Vectors:
        """The stored vectors of some descriptors, or of all, in the order of `paths()`.

        A model that lacks one of them is left out, as the result's `ids` show.

        >>> library.vectors("patches")["patches"].shape
        """
        ids, labels, columns = self._open().vectors(_arguments.descriptors(descriptors))
        arrays = {
            name: np.frombuffer(it, np.float32).reshape(-1, size) for name, size, it in columns
        }
        return results.Vectors(ids, labels, arrays)


def _load_into_memory(saved: bytes) -> Library:
    with tempfile.TemporaryDirectory() as folder:
        file = pathlib.Path(folder, "library.db")
        file.write_bytes(saved)
        with Library(file) as library:
            return library.copy_to(MEMORY)


_LIBRARIES: weakref.WeakValueDictionary[int, Library] = weakref.WeakValueDictionary()


def _close_all() -> None:
    """No database connection may cross a fork, so each process opens its own afterwards."""
    for library in list(_LIBRARIES.values()):
        library.close()


if sys.platform != "win32":
    os.register_at_fork(before=_close_all)
