"""What all results share: they are built from documents, compare by value and show as tables."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, TypeVar, cast, dataclass_transform, get_args, get_origin, overload

import numpy as np
from numpy.typing import NDArray

from akin3d import _notebook

Built = TypeVar("Built")
Item = TypeVar("Item")


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
class Record:
    """Makes a frozen dataclass that is equal to another by its values, arrays included."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        dataclass(frozen=True, eq=False)(cls)

    def __eq__(self, other: object) -> bool:
        if type(self) is not type(other):
            return NotImplemented
        return _key(self) == _key(other)

    def __hash__(self) -> int:
        return hash(_key(self))

    def table(self) -> list[dict[str, Any]]:
        """The rows that a notebook shows, as `pandas.DataFrame` takes them."""
        return [cells(self)]

    def _repr_html_(self) -> str:
        return _notebook.table(self.table())


class Listing(Record, Sequence[Item]):
    """A result that is also the sequence of its main items."""

    def _items(self) -> list[Item]:
        raise NotImplementedError

    @overload
    def __getitem__(self, place: int) -> Item: ...
    @overload
    def __getitem__(self, place: slice) -> list[Item]: ...
    def __getitem__(self, place: int | slice) -> Item | list[Item]:
        return self._items()[place]

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items())

    def __len__(self) -> int:
        return len(self._items())

    def table(self) -> list[dict[str, Any]]:
        """The rows that a notebook shows, as `pandas.DataFrame` takes them."""
        return [cells(it) for it in self]


def cells(record: Any) -> dict[str, Any]:
    """A record's fields as one row, in which a list of other records is counted."""
    row = {}
    for it in fields(record):
        value = getattr(record, it.name)
        if it.repr and not isinstance(value, np.ndarray | dict):
            is_counted = isinstance(value, list) and it.type != list[str]
            row[it.name] = len(value) if is_counted else value
    return row


def _key(value: Any) -> Hashable:
    if isinstance(value, Record):
        return tuple(_key(getattr(value, it.name)) for it in fields(cast(Any, value)))
    if isinstance(value, np.ndarray):
        # Adding zero turns -0 into 0.
        return value.shape, (value + 0).tobytes()
    if isinstance(value, dict):
        return frozenset((name, _key(it)) for name, it in value.items())
    if isinstance(value, list | tuple):
        return tuple(map(_key, value))
    return "NaN" if isinstance(value, float) and np.isnan(value) else cast(Hashable, value)


def build(kind: type[Built], document: dict[str, Any]) -> Built:
    """The result of this kind, from the dictionary that the native module gives."""
    result: Built = _builder(kind)(document)  # type: ignore[arg-type,misc]
    return result


@cache
def _builder(kind: Any) -> Callable[[Any], Any] | None:
    """What turns a value into this type; nothing where it is one already."""
    origin = get_origin(kind)
    if kind == NDArray[np.float64]:
        return np.asarray
    if origin is list and (item := _builder(get_args(kind)[0])):
        return lambda values: [item(value) for value in values]
    if origin is dict and (entry := _builder(get_args(kind)[1])):
        return lambda values: {name: entry(value) for name, value in values.items()}
    if not (isinstance(kind, type) and issubclass(kind, Record)):
        return None
    plan = [
        (it.name, "class" if it.name == "label" else it.name, _builder(cast(Any, it.type)))
        for it in fields(cast(Any, kind))
    ]
    return lambda values: kind(
        **{
            name: make(values[key]) if make else values[key]
            for name, key, make in plan
            if key in values
        }
    )
