"""Copies, variants and uses, each checked on the geometry."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from akin3d import _arguments, results
from akin3d._arguments import Id, Path, Progress
from akin3d._checks import checked
from akin3d._records import build
from akin3d.errors import ArgumentError
from akin3d.library._handle import Handle
from akin3d.results import Verdict

if TYPE_CHECKING:
    from akin3d.library import Library


class Relations(Handle):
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
            if isinstance(against, Handle)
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
