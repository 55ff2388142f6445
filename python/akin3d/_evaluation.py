"""The request and the result that both kinds of evaluation share."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any

import numpy as np

from akin3d import _arguments
from akin3d._arguments import Labels, Matrices, Path
from akin3d._records import build
from akin3d.results import Evaluation, Measures


def request(
    rows: Callable[[], list[str]] | None,
    labels: Labels,
    matrices: Matrices,
    methods: str | Iterable[str] = (),
    sweeps: str | Iterable[str] = (),
    train: Labels | None = None,
    report: Path | None = None,
    **plain: object,
) -> dict[str, object]:
    return {
        "labels": _arguments.labels(labels, "labels", rows),
        "matrices": _arguments.matrices(matrices),
        "methods": _arguments.words(methods, "methods"),
        "sweeps": _arguments.words(sweeps, "sweeps"),
        "train": None if train is None else _arguments.labels(train, "train", rows),
        "report": _arguments.optional_path(report, "report"),
        "ranking": _arguments.ranking(None, 3, None),
        "force": False,
        **plain,
    }


def result(document: dict[str, Any]) -> Evaluation:
    names = [it.name for it in fields(Measures)]
    for scores in document["methods"].values():
        columns = np.frombuffer(scores["per_query"]).reshape(-1, len(names)).T
        scores["per_query"] = dict(zip(names, columns, strict=True))
    return build(Evaluation, document)
