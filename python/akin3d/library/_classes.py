"""Labels, and how well a ranking agrees with them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from akin3d import _arguments, _evaluation, results
from akin3d._arguments import Id, Labels, Matrices, Path, Progress
from akin3d._checks import checked
from akin3d._records import build
from akin3d.library._handle import Handle


class Classes(Handle):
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
