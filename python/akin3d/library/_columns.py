"""Each descriptor's vectors, and those that users bring."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from akin3d import _arguments, results
from akin3d._checks import checked
from akin3d._records import build
from akin3d.library._handle import Handle


class Columns(Handle):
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
