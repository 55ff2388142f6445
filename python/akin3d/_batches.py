"""Work on many models, where an error names its item and need not end the rest."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from typing import Any

import numpy as np

from akin3d import _arguments, _native
from akin3d._checks import wrong_type
from akin3d.errors import ArgumentError, Error

Placed = list[tuple[int, Any]]
"""Converted items, each with its place in the batch."""

STAGED_PER_CORE = 32
STAGED_BYTES = 128 << 20


class Failures:
    """The errors of a batch's items, by their places. Unless `skip` is set, the first is raised."""

    def __init__(self, name: str, skip: bool) -> None:
        self.name, self.skip = name, skip
        self.errors: dict[int, Error] = {}

    def note(self, failures: Iterable[tuple[int, Error]]) -> None:
        for place, error in sorted(failures, key=lambda it: it[0]):
            item = f"{self.name}[{place}]"
            named = error if str(error).startswith(item) else type(error)(f"{item}: {error}")
            if not self.skip:
                raise named from None
            self.errors[place] = named

    def converted(
        self, items: Iterable[Any], convert: Callable[[Any, str], Any]
    ) -> Iterator[tuple[int, Any]]:
        for place, item in enumerate(items):
            try:
                yield place, convert(item, f"{self.name}[{place}]")
            except Error as error:
                self.note([(place, error)])

    def warn(self) -> None:
        if self.errors:
            first = self.errors[min(self.errors)]
            warnings.warn(f"{len(self.errors)} skipped; the first is {first}", stacklevel=4)


def models(given: Any, name: str) -> Iterator[Any]:
    if _arguments.is_one_model(given):
        raise wrong_type(name, "a list of models, even for one", given)
    return _arguments.items(given, name, "a list of models")


def queries(given: Any, column: Callable[[], str]) -> list[Any]:
    """Examples, also from tables of vectors. `column` names the descriptor of a bare table."""
    tables = getattr(given, "columns", None)
    if isinstance(tables, Mapping):
        given = tables
    elif getattr(given, "ndim", None) == 2:
        given = {column(): given}
    if not isinstance(given, Mapping):
        return list(models(given, "queries"))
    arrays = {name: _arguments.floats(it, 2, f"queries[{name!r}]") for name, it in given.items()}
    if len({len(it) for it in arrays.values()}) != 1:
        raise ArgumentError("queries must hold as many vectors for each descriptor")
    return [dict(zip(arrays, row, strict=True)) for row in zip(*arrays.values(), strict=True)]


def check_count(meshes: int, ids: Sized | None) -> None:
    if ids is not None and meshes != len(ids):
        raise ArgumentError(f"there are {meshes} meshes but {len(ids)} ids")


def stage(
    addition: _native.Addition,
    meshes: Iterable[Any],
    failures: Failures,
    tell: Callable[[int], object],
) -> int:
    """Hands the meshes over a few at a time, so that a generator's need not fit in memory."""
    batch: Placed = []
    staged = length = 0
    for place, mesh in failures.converted(meshes, _arguments.model):
        batch.append((place, mesh))
        length += sum(it.nbytes for it in mesh if isinstance(it, np.ndarray))
        staged = place + 1
        if len(batch) >= STAGED_PER_CORE * (os.cpu_count() or 1) or length >= STAGED_BYTES:
            failures.note(addition.stage(batch))
            tell(staged)
            batch, length = [], 0
    failures.note(addition.stage(batch))
    return max(staged, max(failures.errors, default=-1) + 1)
