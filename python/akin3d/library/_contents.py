"""Putting models into a library, and taking them out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sized
from typing import Any

from akin3d import _arguments, _batches, results
from akin3d._arguments import Id, Model, Path, Progress
from akin3d._checks import checked
from akin3d._records import build
from akin3d.errors import ArgumentError
from akin3d.library._handle import Handle


class Contents(Handle):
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
