"""The operations that evaluate all their operands.

Values stay as they were written until an operation needs their meaning, so a message shows what was sent.
"""

import decimal
import operator
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import reduce
from typing import Any

from contractc import ir
from contractc.reference.spellings import READERS, WHITE_SPACE

_ANY = ir.Sort("any", nullable=True)
# A result that would need more digits than this has no answer, rather than a rounded one.
_EXACT = decimal.Context(prec=10_000, traps=[decimal.Inexact, decimal.InvalidOperation, decimal.Overflow])


class NoAnswer(Exception):
    """An operation has no result for its operands, so its rule fails."""


def needed(value: Any) -> Any:
    if value is None:
        raise NoAnswer("null where a value is needed")
    return value


def meaning(value: Any, sort: ir.Sort) -> Any:
    """A decimal or temporal value as a Python object; any other value as it is."""
    if sort.kind in READERS and isinstance(value, str | int | float):
        return READERS[sort.kind](value)
    return needed(value)


def identity(value: Any, sort: ir.Sort = _ANY) -> Hashable:
    """A key that is equal for just the values that are `eq`."""
    match value:
        case None:
            return None
        case bool():
            return "boolean", value
        case list() | tuple():
            return "list", tuple(identity(item, sort.item or _ANY) for item in value)
        case dict():
            return "map", frozenset((key, identity(item, sort.item or _ANY)) for key, item in value.items())
    scalar: Hashable = meaning(value, sort)
    return scalar


_ON_MEANINGS: Mapping[ir.Op, Callable[..., Any]] = {
    "not": operator.not_,
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "floordiv": operator.floordiv,
    "mod": operator.mod,
    "round": round,
    "neg": operator.neg,
    "abs": abs,
    "len": len,
    "index": operator.getitem,
    "slice": lambda whole, start, stop: whole[start:stop],
    "indices": lambda items: list(range(len(items))),
    "contains": operator.contains,
    "keys": list,
    "values": lambda entries: list(entries.values()),
    "starts_with": str.startswith,
    "ends_with": str.endswith,
    "split": str.split,
    "strip": str.strip,
    "trim": lambda text: text.strip(WHITE_SPACE),
    "lower": str.lower,
    "upper": str.upper,
    "days": lambda span: span.days,
    "seconds": lambda span: span.total_seconds(),
    "year": lambda moment: moment.year,
    "month": lambda moment: moment.month,
    "day": lambda moment: moment.day,
    "weekday": lambda moment: moment.weekday(),
    "hour": lambda moment: moment.hour,
    "minute": lambda moment: moment.minute,
    "has_zone": lambda moment: moment.tzinfo is not None,
}


def apply(op: ir.Op, values: Sequence[Any], sorts: Sequence[ir.Sort]) -> Any:
    try:
        with decimal.localcontext(_EXACT):
            return _apply(op, values, sorts)
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise NoAnswer(f"{op}: {error}") from None


def _apply(op: ir.Op, values: Sequence[Any], sorts: Sequence[ir.Sort]) -> Any:
    if op == "list":
        return list(values)
    item_sort = sorts[0].item or _ANY

    def read(item: Any) -> Any:
        return meaning(item, item_sort)

    match op:
        case "eq" | "ne":
            return (identity(values[0], sorts[0]) == identity(values[1], sorts[1])) == (op == "eq")
        case "contains" if sorts[0].kind == "list":
            return identity(values[1], sorts[1]) in (identity(item, item_sort) for item in needed(values[0]))
        case "distinct":
            firsts: dict[Hashable, Any] = {}
            for item in needed(values[0]):
                firsts.setdefault(identity(item, item_sort), item)
            return list(firsts.values())
        case "sorted":
            return sorted(needed(values[0]), key=read)
        case "min" | "max":
            return (min if op == "min" else max)(needed(values[0]), key=read)
        case "sum":
            # The builtin compensates for rounding from Python 3.12 on.
            return reduce(operator.add, map(read, needed(values[0])), 0)
    return _ON_MEANINGS[op](*map(meaning, values, sorts))
