"""Reporting a broken rule, and the operations that Python spells otherwise."""

import decimal
import json
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from pydantic import ValidationError
from pydantic_core import PydanticCustomError, to_jsonable_python

from .models import T


def violation(code: str, message: str, at: str | tuple[str | int, ...]) -> ValidationError:
    """An error under a field of the value that is being checked."""
    error, place = PydanticCustomError(code, message), (at,) if isinstance(at, str) else at
    return ValidationError.from_exception_data(code, [{"type": error, "loc": place, "input": None}])


# A result that would need rounding has no answer.
UNROUNDED = decimal.Context(prec=10_000, traps=[decimal.Inexact, decimal.InvalidOperation])


def shown(value: object) -> str:
    """A value in a message, as JSON would hold it."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e21:
        value = int(value)
    value = to_jsonable_python(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def attempted(work_out: Callable[[], object]) -> str:
    """As `shown`, for a value that may have no answer."""
    try:
        with decimal.localcontext(UNROUNDED):
            return shown(work_out())
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return "?"


def identity(value: Any) -> Hashable:
    """Equal for equal JSON: a tuple is a list, and True is not 1."""
    if isinstance(value, list | tuple):
        return "list", *map(identity, value)
    if isinstance(value, dict):
        return "dict", frozenset((key, identity(item)) for key, item in value.items())
    return isinstance(value, bool), value


def distinct(items: Iterable[T]) -> list[T]:
    firsts: dict[Hashable, T] = {}
    for item in items:
        firsts.setdefault(identity(item), item)
    return list(firsts.values())


def add_up(numbers: Iterable[float]) -> float:
    """Left to right. The built-in sum() rounds differently from one Python to the next."""
    total: float = 0
    for number in numbers:
        total += number
    return total


# What Pydantic strips. Python's strip() also takes U+001C to U+001F.
WHITE_SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
