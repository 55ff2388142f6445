"""What the calls return. Fields are named as in the commands' JSON, with `label` for "class".

Results are frozen dataclasses that compare and hash by value. A notebook shows each as a table.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import field
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from akin3d import _notebook
from akin3d._records import Listing, Record, cells
from akin3d.errors import Error, NotFoundError

if TYPE_CHECKING:
    from akin3d.library import Library

__all__ = [
    "Change",
    "Classification",
    "Comparison",
    "DescriptorUse",
    "Diff",
    "Duplicates",
    "Evaluation",
    "Found",
    "Group",
    "Imported",
    "IndexReport",
    "LabelReport",
    "Measures",
    "Member",
    "Picture",
    "Placement",
    "Problem",
    "Scores",
    "SearchResults",
    "Skipped",
    "Status",
    "Succession",
    "SweepPoint",
    "Usage",
    "Variant",
    "Vectors",
    "Verdict",
    "WhereUsed",
]

Verdict: TypeAlias = Literal[
    "identical",
    "same",
    "scaled",
    "remeshed",
    "mirrored",
    "near",
    "within",
    "contains",
    "revised",
    "different",
]


class Picture(bytes):
    """The bytes of a PNG file."""

    def _repr_png_(self) -> bytes:
        return bytes(self)


class Skipped(Record):
    """A file, folder or archive member that gave no model."""

    path: str
    reason: str


class Problem(Record):
    """A label or a vector that was not used."""

    id: str
    reason: str


class IndexReport(Record):
    """What a scan did, in models. `described` counts the distinct shapes that got vectors."""

    added: int
    updated: int
    unchanged: int
    removed: int
    kept: int
    described: int
    skipped: list[Skipped]
    embedded: int
    """How many distinct shapes got the descriptor "vision"."""


class Status(Record):
    """What a library holds. `library` is its file, or its address without the password."""

    library: str
    format_version: int
    models: int
    shapes: int
    labelled: int
    skipped: int
    incomplete: int
    descriptors: list[str]
    roots: list[dict[str, Any]]
    unembedded: int
    """How many shapes wait for the descriptor "vision"."""


class _OfLibrary(Record):
    """A result that can ask its library for more. A pickled one leaves the library behind."""

    @property
    def _library(self) -> "Library | None":
        return self.__dict__.get("_source")

    def __getstate__(self) -> dict[str, Any]:
        return {name: it for name, it in self.__dict__.items() if name != "_source"}


class Found(_OfLibrary):
    """A model that a search found, which can be the example of another search.

    `distance` is what the method ranks by. `similarity`, from 0 to 1, depends on the two models alone.
    The closest results are aligned with the query, which gives their `verdict`, `shared` and `mirrored`.
    """

    path: str
    distance: float
    similarity: float
    label: str | None
    format: str
    extents: tuple[float, float, float] | None
    verdict: Verdict | None
    shared: tuple[float, float] | None
    mirrored: bool

    @property
    def row(self) -> int:
        """Its place in `Library.paths()`, and so in every array. `path` is its path or given id."""
        if self._library is not None:
            return self._library._open().row_of(self.path)
        if "_row" not in self.__dict__:
            raise NotFoundError(f"{self.path}: this result is of no library")
        return int(self.__dict__["_row"])

    @property
    def id(self) -> int:
        """The same as `row`, as faiss calls it."""
        return self.row

    def __getstate__(self) -> dict[str, Any]:
        with suppress(Error):
            return super().__getstate__() | {"_row": self.row}
        return super().__getstate__()


class DescriptorUse(Record):
    """The part that one descriptor played in a search."""

    weight: float
    impurity: float


class SearchResults(_OfLibrary, Listing[Found]):
    """The models that were found, nearest first. A notebook shows their pictures too."""

    results: list[Found]
    descriptors: dict[str, DescriptorUse]
    left_out: int
    """How many shapes could not be found because they lack one of the descriptors."""
    nothing_fits: bool
    """Whether words were given that fit none of the results, which are only the least bad."""
    unembedded: int
    """In a search by words or an image, how many shapes are judged by their neighbours so far."""
    note: str | None = None
    """Why no model can share surface with the example, where that is so."""

    def _items(self) -> list[Found]:
        return self.results

    def _repr_html_(self) -> str:
        library = self._library
        draw = None if library is None else lambda path: library._open().picture(path)
        return _notebook.table(self.table(), draw)


class Classification(Record):
    """The likeliest class. `impurity` is the entropy of the votes, in bits: 0 if they agree."""

    label: str
    impurity: float
    neighbours: list[Found]


class Change(Record):
    """One place where B differs from A, in millimetres and in the coordinates of B's file."""

    kind: Literal["added", "removed", "moved"]
    area: float
    depth: float
    centre: tuple[float, float, float]
    extents: tuple[float, float, float]
    moved_from: tuple[float, float, float] | None = None
    """For a feature that moved clear of its old place, the centre of that place."""


class Comparison(Record):
    """B is about `transform` times A, `scale` times as large, and off by `deviation` diameters.

    `shared` is the share of A's area that lies on B, and then of B's on A.
    """

    verdict: Verdict
    scale: float
    deviation: float
    transform: NDArray[np.float64]
    mirrored: bool
    shared: tuple[float, float]
    deviation_mm: float
    changes: list[Change]


class Succession(Record):
    """An old model and its successor."""

    old: str
    new: str
    status: Literal["unchanged", "re-exported", "changed", "mirrored"]
    verdict: Verdict
    mirrored: bool
    shared: tuple[float, float]
    scale: float
    changes: list[Change]


class Diff(Record):
    """What changed between two folders. Every model of either is in just one of these lists."""

    pairs: list[Succession]
    added: list[str]
    removed: list[str]
    skipped: list[Skipped]

    def table(self) -> list[dict[str, Any]]:
        """A row for each pair, and for each model that has none."""
        return [
            *map(cells, self.pairs),
            *({"new": it, "status": "added"} for it in self.added),
            *({"old": it, "status": "removed"} for it in self.removed),
            *({"status": "skipped", **cells(it)} for it in self.skipped),
        ]


class Member(Record):
    """One model of a group. `copy_of` is the earlier member that it matches best."""

    path: str
    copy_of: str | None
    verdict: Verdict | None
    bytes: int
    other_library: bool


class Group(Listing[Member]):
    """One shape at one size."""

    wasted_bytes: int
    members: list[Member]

    def _items(self) -> list[Member]:
        return self.members


class Variant(Record):
    """Two models that are related but are no duplicates, and often different parts."""

    a: str
    b: str
    verdict: Verdict
    scale: float
    deviation: float
    mirrored: bool
    shared: tuple[float, float]


class Duplicates(Listing[Group]):
    """Groups of copies, the most wasteful first, and the links between variants.

    As a sequence it is its groups. It is true if there is any group or variant. With `against`, a
    variant's `a` is of the other side, and so are the members with `other_library` set.
    """

    groups: list[Group]
    variants: list[Variant]
    wasted_bytes: int
    skipped: list[Skipped]
    against: str | None = None

    def _items(self) -> list[Group]:
        return self.groups

    def __bool__(self) -> bool:
        return bool(self.groups or self.variants)

    def table(self) -> list[dict[str, Any]]:
        """A row for each member of a group, and then for each link between variants."""
        members = [{"group": at, **cells(it)} for at, group in enumerate(self) for it in group]
        return members + [cells(it) for it in self.variants]


class Placement(Comparison):
    """One place where a part lies in a file, with its name there."""

    name: str


class Usage(Record):
    """The places in one file that match a part with one verdict."""

    path: str
    verdict: Verdict
    count: int
    placements: list[Placement]


class WhereUsed(Listing[Usage]):
    """The files that hold a part, and those that could not be looked into."""

    results: list[Usage]
    skipped: list[Skipped]

    def _items(self) -> list[Usage]:
        return self.results


class LabelReport(Record):
    """How many models have a label now, and the labels that named no one model."""

    labelled: int
    skipped: list[Problem]


class Measures(Record):
    """How good rankings are, each from 0 to 1, as the Princeton Shape Benchmark defines it."""

    nearest_neighbour: float
    r_precision: float
    second_tier: float
    e_measure: float
    dcg: float
    map: float


class Scores(Measures):
    """One method's mean measures, with half the width of each one's 95% confidence interval."""

    confidence_95: dict[str, float] | None
    precision_by_recall: tuple[float, ...] = field(repr=False)
    queries: int
    """How many rankings were scored, in all splits together."""
    per_query: dict[str, NDArray[np.float64]] = field(repr=False)
    """Each measure with a value for each row, which is NaN where the row was no query."""


class SweepPoint(Measures):
    """A method's mean measures at one `value` of the setting that a sweep varies."""

    method: str
    value: int
    confidence_95: dict[str, float] | None


class Evaluation(Record, Mapping[str, Scores]):
    """How each method did, by name. The lists hold the sweeps that were run."""

    methods: dict[str, Scores]
    models: int
    labelled: int
    classes: int
    left_out: int
    skipped: list[Problem]
    by_k: list[SweepPoint] = field(default_factory=list)
    by_descriptor_count: list[SweepPoint] = field(default_factory=list)
    by_size: list[SweepPoint] = field(default_factory=list)
    report: str | None = None
    """The report's page, if one was asked for."""

    def __getitem__(self, method: str) -> Scores:
        return self.methods[method]

    def __iter__(self) -> Iterator[str]:
        return iter(self.methods)

    def __len__(self) -> int:
        return len(self.methods)

    def table(self) -> list[dict[str, Any]]:
        """A row for each method, and then for each point of a sweep."""
        sweeps = {"k": self.by_k, "descriptors": self.by_descriptor_count, "size": self.by_size}
        rows = [{"method": name, **cells(it)} for name, it in self.items()]
        return rows + [{"sweep": name, **cells(it)} for name in sweeps for it in sweeps[name]]


class Imported(Record):
    """How many shapes have a vector now, how many have none, and the rows that were not used."""

    vectors: int
    missing: int
    skipped: list[Problem]


class Vectors(Record):
    """Each descriptor's array, with one row for each of `ids`, which are paths or given ids."""

    ids: list[str]
    labels: list[str | None]
    columns: dict[str, NDArray[np.float32]]

    def __getitem__(self, descriptor: str) -> NDArray[np.float32]:
        return self.columns[descriptor]

    def __len__(self) -> int:
        return len(self.ids)

    def table(self) -> list[dict[str, Any]]:
        """A row for each descriptor."""
        return [
            {"descriptor": name, "rows": len(it), "size": it.shape[1]}
            for name, it in self.columns.items()
        ]
