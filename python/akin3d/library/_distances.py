"""Many queries at once, as arrays: batches, graphs and matrices."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from akin3d import _arguments, _batches, results
from akin3d._arguments import Example, Floats, Path, Progress
from akin3d._checks import checked
from akin3d.errors import ArgumentError
from akin3d.library._handle import Handle

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix  # type: ignore[import-untyped, unused-ignore]


class Distances(Handle):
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
