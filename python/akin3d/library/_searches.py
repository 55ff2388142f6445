"""One query at a time."""

from __future__ import annotations

import sys
from collections.abc import Iterable

from akin3d import _arguments, results
from akin3d._arguments import Example, Path
from akin3d._checks import checked
from akin3d._records import build
from akin3d.library._handle import Handle


class Searches(Handle):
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

    def _adopt(self, *found: object) -> None:
        for it in found:
            it.__dict__["_source"] = self
