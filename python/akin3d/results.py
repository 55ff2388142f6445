"""What the calls return. Fields are named as in the commands' JSON, with `label` for "class"."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from typing import Any, Literal, TypeAlias, TypeVar, cast, get_args, get_origin, overload

import numpy as np
from numpy.typing import NDArray

from akin3d import _notebook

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
    "Member",
    "Picture",
    "Placement",
    "Problem",
    "Scores",
    "SearchResults",
    "Skipped",
    "Status",
    "Succession",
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
Result = TypeVar("Result")


class Picture(bytes):
    """The bytes of a PNG file."""

    def _repr_png_(self) -> bytes:
        return bytes(self)


@dataclass
class Skipped:
    """A file, folder or archive member that gave no model."""

    path: str
    reason: str


@dataclass
class Problem:
    """A label or a vector that was not used."""

    id: str
    reason: str


@dataclass
class IndexReport:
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


@dataclass
class Status:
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


@dataclass
class Found:
    """A model that a search found, which can be the example of another search.

    `distance` is what the method ranks by. `similarity`, from 0 to 1, depends on the two models alone.
    The closest results are aligned with the query, which gives their `verdict`, `shared` and `mirrored`.
    """

    id: int
    path: str
    distance: float
    similarity: float
    label: str | None
    format: str
    extents: tuple[float, float, float] | None
    verdict: Verdict | None
    shared: tuple[float, float] | None
    mirrored: bool


@dataclass
class DescriptorUse:
    """The part that one descriptor played in a search."""

    weight: float
    impurity: float


@dataclass
class SearchResults(Sequence[Found]):
    """The models that were found, nearest first. A notebook shows them as pictures."""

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
    _draw: Callable[[int], bytes] | None = field(default=None, repr=False, compare=False)

    @overload
    def __getitem__(self, place: int) -> Found: ...
    @overload
    def __getitem__(self, place: slice) -> list[Found]: ...
    def __getitem__(self, place: int | slice) -> Found | list[Found]:
        return self.results[place]

    def __iter__(self) -> Iterator[Found]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def _repr_html_(self) -> str:
        cards = [(it.id, it.path, f"{it.similarity:.3f} {it.label or ''}") for it in self]
        return _notebook.gallery(cards, self._draw)


@dataclass
class Classification:
    """The likeliest class. `impurity` is the entropy of the votes, in bits: 0 if they agree."""

    label: str
    impurity: float
    neighbours: list[Found]


@dataclass
class Change:
    """One place where B differs from A, in millimetres and in the coordinates of B's file."""

    kind: Literal["added", "removed", "moved"]
    area: float
    depth: float
    centre: tuple[float, float, float]
    extents: tuple[float, float, float]


@dataclass
class Comparison:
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


@dataclass
class Succession:
    """An old model and its successor."""

    old: str
    new: str
    status: Literal["unchanged", "re-exported", "changed", "mirrored"]
    verdict: Verdict
    mirrored: bool
    shared: tuple[float, float]
    scale: float
    changes: list[Change]


@dataclass
class Diff:
    """What changed between two folders. Every model of either is in just one of these lists."""

    pairs: list[Succession]
    added: list[str]
    removed: list[str]
    skipped: list[Skipped]


@dataclass
class Member:
    """One model of a group. `copy_of` is the earlier member that it matches best."""

    path: str
    copy_of: str | None
    verdict: Verdict | None
    bytes: int
    other_library: bool


@dataclass
class Group:
    """One shape at one size."""

    wasted_bytes: int
    members: list[Member]


@dataclass
class Variant:
    """Two models that are related but are no duplicates, and often different parts."""

    a: str
    b: str
    verdict: Verdict
    scale: float
    deviation: float
    mirrored: bool
    shared: tuple[float, float]


@dataclass
class Duplicates:
    """Groups of copies, the most wasteful first, and the links between variants."""

    groups: list[Group]
    variants: list[Variant]
    wasted_bytes: int
    skipped: list[Skipped]


@dataclass
class Placement(Comparison):
    """One place where a part lies in a file, with its name there."""

    name: str


@dataclass
class Usage:
    """The places in one file that match a part with one verdict."""

    path: str
    verdict: Verdict
    count: int
    placements: list[Placement]


@dataclass
class WhereUsed:
    """The files that hold a part, and those that could not be looked into."""

    results: list[Usage]
    skipped: list[Skipped]


@dataclass
class LabelReport:
    """How many models have a label now, and the labels that named no one model."""

    labelled: int
    skipped: list[Problem]


@dataclass
class Scores:
    """One method's mean measures, with half the width of each one's 95% confidence interval."""

    nearest_neighbour: float
    r_precision: float
    second_tier: float
    e_measure: float
    dcg: float
    map: float
    confidence_95: dict[str, float] | None
    precision_by_recall: tuple[float, ...] = field(repr=False)


@dataclass
class Evaluation:
    """How each method did, by name."""

    methods: dict[str, Scores]
    models: int
    labelled: int
    classes: int
    left_out: int
    skipped: list[Problem]


@dataclass
class Imported:
    """How many shapes got a vector, how many have none, and the rows that were not used."""

    vectors: int
    missing: int
    skipped: list[Problem]


@dataclass
class Vectors:
    """Each descriptor's array, with one row for each of `ids`, which are paths or imported ids."""

    ids: list[str]
    labels: list[str | None]
    columns: dict[str, NDArray[np.float32]]


def build(kind: type[Result], document: dict[str, Any]) -> Result:
    """The result of this kind, from the dictionary that the native module gives."""
    result: Result = _builder(kind)(document)  # type: ignore[arg-type,misc]
    return result


@cache
def _builder(kind: Any) -> Callable[[Any], Any] | None:
    """What turns a value into this type; nothing where it is one already."""
    origin = get_origin(kind)
    if kind == NDArray[np.float64]:
        return np.array
    if origin is list and (item := _builder(get_args(kind)[0])):
        return lambda values: [item(value) for value in values]
    if origin is dict and (entry := _builder(get_args(kind)[1])):
        return lambda values: {name: entry(value) for name, value in values.items()}
    if not (isinstance(kind, type) and is_dataclass(kind)):
        return None
    public = [it for it in fields(kind) if not it.name.startswith("_")]
    plan = [
        ("class" if it.name == "label" else it.name, _builder(cast(Any, it.type))) for it in public
    ]
    return lambda values: kind(*[make(values[key]) if make else values[key] for key, make in plan])
