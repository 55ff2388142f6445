"""What every part of `Library` builds on: the native library, which is opened when first needed."""

from __future__ import annotations

from akin3d import _native, results
from akin3d._records import build


class Handle:
    _location: str | None
    _opened: _native.Library | None

    def _open(self, create: bool = False) -> _native.Library:
        opened = self._opened or _native.Library(self._location, create)
        self._opened = opened
        return opened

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
