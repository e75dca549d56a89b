"""What each operation takes and gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from contractc import ir
from contractc.rules.sorts import (
    ANY,
    BOOLEAN,
    DECIMAL,
    DURATION,
    INTEGER,
    NUMBER,
    NUMERIC,
    STRING,
    equatable,
    is_plain,
    item_sort,
    join,
    join_all,
    orderable,
)


@dataclass(frozen=True, slots=True)
class Signature:
    arity: int | None
    """None for any number of operands."""
    takes: str
    """In words, for errors."""
    gives: Callable[..., ir.Sort | None]
    """From the operands' sorts; None if they do not fit."""


def _fixed(arity: int, takes: str, kinds: str, result: ir.Sort) -> Signature:
    """Each operand is of one of some kinds."""
    allowed = kinds.split()
    return Signature(arity, takes, lambda *sorts: result if all(s.kind in allowed for s in sorts) else None)


def _logic(*sorts: ir.Sort) -> ir.Sort | None:
    return BOOLEAN if len(sorts) >= 2 and all(sort.kind == "boolean" for sort in sorts) else None


def _alike(*sorts: ir.Sort) -> ir.Sort | None:
    joined = join_all(sorts)
    if all(map(is_plain, sorts)):
        return joined
    return joined if all(join(joined, sort) == joined for sort in sorts) and not is_plain(joined) else None


def _choice(test: ir.Sort, then: ir.Sort, otherwise: ir.Sort) -> ir.Sort | None:
    return _alike(then, otherwise) if test.kind == "boolean" else None


def _arithmetic(*sorts: ir.Sort) -> ir.Sort | None:
    kinds = {sort.kind for sort in sorts}
    if not kinds <= NUMERIC or {"decimal", "number"} <= kinds:
        return None
    return DECIMAL if "decimal" in kinds else NUMBER if "number" in kinds else INTEGER


def _add(a: ir.Sort, b: ir.Sort) -> ir.Sort | None:
    return STRING if a.kind == b.kind == "string" else _arithmetic(a, b)


def _subtract(a: ir.Sort, b: ir.Sort) -> ir.Sort | None:
    return DURATION if a.kind == b.kind and a.kind in ("date", "datetime") else _arithmetic(a, b)


def _whole_division(a: ir.Sort, b: ir.Sort) -> ir.Sort | None:
    return None if "decimal" in (a.kind, b.kind) else _arithmetic(a, b)


def _index(target: ir.Sort, key: ir.Sort) -> ir.Sort | None:
    if (target.kind, key.kind) in (("list", "integer"), ("map", "string")):
        return item_sort(target)
    return STRING if (target.kind, key.kind) == ("string", "integer") else None


def _slice(whole: ir.Sort, start: ir.Sort, stop: ir.Sort) -> ir.Sort | None:
    fits = whole.kind in ("list", "string") and start.kind == stop.kind == "integer"
    return replace(whole, nullable=False) if fits else None


def _contains(whole: ir.Sort, part: ir.Sort) -> ir.Sort | None:
    if whole.kind == "list":
        return BOOLEAN if equatable(item_sort(whole), part) else None
    return BOOLEAN if whole.kind in ("string", "map") and part.kind == "string" else None


def _list(*sorts: ir.Sort) -> ir.Sort | None:
    item = _alike(*sorts) if sorts else ANY
    return item and ir.Sort("list", item)


def _of_list(takes: str, gives: Callable[[ir.Sort], ir.Sort | None]) -> Signature:
    """`gives` sees the sort of the items."""
    return Signature(1, takes, lambda sort: gives(item_sort(sort)) if sort.kind == "list" else None)


def _extreme(item: ir.Sort) -> ir.Sort | None:
    return replace(item, nullable=False) if orderable(item, item) else None


_LOGIC = Signature(None, "two or more booleans", _logic)
_EQUALITY = Signature(
    2, "two values of one kind, other than objects", lambda a, b: BOOLEAN if equatable(a, b) else None
)
_ORDER = Signature(
    2, "two numbers, two strings or two times of one kind", lambda a, b: BOOLEAN if orderable(a, b) else None
)
_WHOLE_DIVISION = Signature(2, "two numbers, neither a decimal", _whole_division)
_SIGN = Signature(1, "a number", _arithmetic)
_ORDERED_ITEMS = "a list of numbers, strings or times"
_AFFIX = _fixed(2, "two strings", "string", BOOLEAN)
_TEXT = _fixed(1, "a string", "string", STRING)
_CALENDAR = _fixed(1, "a date or datetime", "date datetime", INTEGER)
_CLOCK = _fixed(1, "a time or datetime", "time datetime", INTEGER)

SIGNATURES: Mapping[ir.Op, Signature] = {
    "not": _fixed(1, "a boolean", "boolean", BOOLEAN),
    "and": _LOGIC,
    "or": _LOGIC,
    "if": Signature(3, "a boolean and two values of one kind", _choice),
    "eq": _EQUALITY,
    "ne": _EQUALITY,
    "lt": _ORDER,
    "le": _ORDER,
    "gt": _ORDER,
    "ge": _ORDER,
    "add": Signature(2, "two numbers or two strings", _add),
    "sub": Signature(2, "two numbers, two dates or two datetimes", _subtract),
    "mul": Signature(2, "two numbers (but not a decimal and a float)", _arithmetic),
    "div": _fixed(2, "two numbers, neither a decimal", "integer number", NUMBER),
    "floordiv": _WHOLE_DIVISION,
    "mod": _WHOLE_DIVISION,
    "round": _fixed(1, "a number that is not a decimal", "integer number", INTEGER),
    "neg": _SIGN,
    "abs": _SIGN,
    "len": _fixed(1, "a string, list or map", "string list map", INTEGER),
    "index": Signature(2, "a list or string and an integer, or a map and a string", _index),
    "slice": Signature(3, "a list or string and two integers", _slice),
    "indices": _fixed(1, "a list", "list", ir.Sort("list", INTEGER)),
    "contains": Signature(2, "a list and an item, a string and a substring, or a map and a key", _contains),
    "list": Signature(None, "values of one kind", _list),
    "keys": _fixed(1, "a map", "map", ir.Sort("list", STRING)),
    "values": Signature(1, "a map", lambda sort: ir.Sort("list", item_sort(sort)) if sort.kind == "map" else None),
    "distinct": _of_list(
        "a list of values other than objects", lambda item: ir.Sort("list", item) if equatable(item, item) else None
    ),
    "sorted": _of_list(_ORDERED_ITEMS, lambda item: _extreme(item) and ir.Sort("list", _extreme(item))),
    "sum": _of_list("a list of numbers", _arithmetic),
    "min": _of_list(_ORDERED_ITEMS, _extreme),
    "max": _of_list(_ORDERED_ITEMS, _extreme),
    "starts_with": _AFFIX,
    "ends_with": _AFFIX,
    "split": _fixed(2, "two strings", "string", ir.Sort("list", STRING)),
    "strip": _TEXT,
    "trim": _TEXT,
    "lower": _TEXT,
    "upper": _TEXT,
    "days": _fixed(1, "a duration", "duration", INTEGER),
    "seconds": _fixed(1, "a duration", "duration", NUMBER),
    "year": _CALENDAR,
    "month": _CALENDAR,
    "day": _CALENDAR,
    "weekday": _CALENDAR,
    "hour": _CLOCK,
    "minute": _CLOCK,
    "has_zone": _fixed(1, "a time or datetime", "time datetime", BOOLEAN),
}
