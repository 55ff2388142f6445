"""A library of indexed models. Its methods are in a module for each job."""

from __future__ import annotations

import os
import pathlib
import sys
import tempfile
import weakref
from typing import Any, Self

from akin3d import _arguments, _native
from akin3d._arguments import MEMORY, Example, Labels, Path, Progress
from akin3d._checks import checked
from akin3d.library._classes import Classes
from akin3d.library._columns import Columns
from akin3d.library._contents import Contents
from akin3d.library._distances import Distances
from akin3d.library._relations import Relations
from akin3d.library._searches import Searches

__all__ = ["Example", "Labels", "Library", "Progress"]


class Library(Contents, Searches, Distances, Classes, Relations, Columns):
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
