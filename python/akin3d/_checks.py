"""Checks a function's plain arguments against their annotations, and names the one at fault."""

import inspect
import numbers
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

from akin3d.errors import ArgumentError, ArgumentTypeError

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")

MAY_BE_ZERO = {"n", "seed"}


def wrong_type(name: str, wanted: str, given: object) -> ArgumentTypeError:
    kind = "None" if given is None else type(given).__name__
    return ArgumentTypeError(f"{name} must be {wanted}, not {kind}")


def whole(given: Any, name: str) -> int:
    if not isinstance(given, numbers.Integral) or isinstance(given, bool):
        raise wrong_type(name, "a whole number", given)
    least, most = int(name not in MAY_BE_ZERO), 2 * sys.maxsize + 1
    if not least <= int(given) <= most:
        raise ArgumentError(f"{name} must be from {least} to 2⁶⁴ - 1, not {given}")
    return int(given)


def real(given: Any, name: str) -> float:
    if not isinstance(given, numbers.Real) or isinstance(given, bool):
        raise wrong_type(name, "a number", given)
    if not float(given) >= 0:
        raise ArgumentError(f"{name} must be 0 or more, not {given}")
    return float(given)


def flag(given: Any, name: str) -> bool:
    if not isinstance(given, numbers.Integral | np.bool_):
        raise wrong_type(name, "True or False", given)
    return bool(given)


def text(given: Any, name: str) -> str:
    if not isinstance(given, str):
        raise wrong_type(name, "a string", given)
    return given.encode(errors="backslashreplace").decode()


def function(given: Any, name: str) -> Any:
    if not callable(given):
        raise wrong_type(name, "a function of the stage, the steps done and their total", given)
    return given


CHECKS: dict[str, Callable[[Any, str], Any]] = {
    "int": whole,
    "float": real,
    "bool": flag,
    "str": text,
    "Literal": text,
    "Progress": function,
}


def checked(work: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
    """The module of `work` must postpone its annotations, which are read here as text."""
    signature = inspect.signature(work)
    names = list(signature.parameters)
    kinds = {name: str(it.annotation) for name, it in signature.parameters.items()}
    checks = {
        name: CHECKS.get(kind.removesuffix(" | None").partition("[")[0])
        for name, kind in kinds.items()
    }

    def check(name: str, given: Any) -> Any:
        rule = checks.get(name)
        if rule is None or (given is None and kinds[name].endswith(" | None")):
            return given
        return rule(given, name)

    @wraps(work)
    def call(*placed: Any, **named: Any) -> Returned:
        first = [*map(check, names, placed), *placed[len(names) :]]
        return work(*first, **{name: check(name, it) for name, it in named.items()})

    # `help` shows this. Editors and type checkers read the types from the source.
    plain = [it.replace(annotation=it.empty) for it in signature.parameters.values()]
    call.__dict__["__signature__"] = signature.replace(parameters=plain)
    return call
