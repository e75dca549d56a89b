"""Logic, comparisons, and tests of a value's JSON kind."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from contractc import ir
from contractc.rules.formats import READERS
from contractc.rules.operations.row import Failure, NoAnswer, Operation, Signature, as_sent, identity, of, takes
from contractc.rules.sorts import BOOLEAN, alike, equatable, orderable

_CLASSES: dict[str, tuple[type, ...]] = {
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "decimal": (str, int, float),
    "list": (list,),
    "map": (dict,),
    "object": (dict,),
    **dict.fromkeys(("string", "date", "time", "datetime", "duration"), (str,)),
}


def _cast(call: ir.Call, values: Sequence[Any]) -> Any:
    (value,), kind = values, call.sort.kind
    if kind == "any" or (value is None and call.sort.nullable):
        return value
    if type(value) not in _CLASSES[kind]:
        raise NoAnswer(f"not a {kind}")
    if kind in READERS:
        READERS[kind](value)
    return value


def _equal(call: ir.Call, values: Sequence[Any]) -> bool:
    return identity(values[0], call.args[0].sort) == identity(values[1], call.args[1].sort)


def _zones_differ(call: Callable[..., ir.Expr], a: ir.Expr, b: ir.Expr) -> ir.Expr:
    if a.sort.kind not in ("time", "datetime"):
        return ir.Const(ir.Json("false"), BOOLEAN)
    return call("ne", call("has_zone", a), call("has_zone", b))


def _is(kind: str, summary: str) -> Operation:
    return Operation(summary, takes("*", BOOLEAN), as_sent(lambda value: type(value) in _CLASSES[kind]))


ZONES_DIFFER = Failure(TypeError, _zones_differ)
_CONNECTIVE = Signature(
    None, "two or more booleans", lambda *s: BOOLEAN if len(s) >= 2 and all(x.kind == "boolean" for x in s) else None
)
_EQUALITY = Signature(
    2, "two values of one kind, other than objects", lambda a, b: BOOLEAN if equatable(a, b) else None
)
_ORDER = Signature(
    2, "two numbers, two strings or two times of one kind", lambda a, b: BOOLEAN if orderable(a, b) else None
)

ROWS = {
    "not": Operation("The opposite.", takes("boolean", BOOLEAN, "a boolean"), of(operator.not_)),
    "and": Operation("Whether all hold, from left to right, stopping early.", _CONNECTIVE, of(lambda *t: all(t))),
    "or": Operation("Whether any holds, from left to right, stopping early.", _CONNECTIVE, of(lambda *t: any(t))),
    "if": Operation(
        "The second operand if the first holds, or else the third. Only that one is evaluated.",
        Signature(
            3, "a boolean and two values of one kind", lambda t, a, b: alike(a, b) if t.kind == "boolean" else None
        ),
        as_sent(lambda test, then, otherwise: then if test else otherwise),
    ),
    "eq": Operation(
        "Equal by value: 1 equals 1.0 but not true, decimals go by amount, zoned times by instant, and lists and maps "
        "item by item. Null equals only null.",
        _EQUALITY,
        _equal,
    ),
    "ne": Operation("The opposite of `eq`.", _EQUALITY, lambda call, values: not _equal(call, values)),
    "lt": Operation(
        "Less: strings by code point, and times to the microsecond.", _ORDER, of(operator.lt), ZONES_DIFFER
    ),
    "le": Operation("Less or equal.", _ORDER, of(operator.le), ZONES_DIFFER),
    "gt": Operation("Greater.", _ORDER, of(operator.gt), ZONES_DIFFER),
    "ge": Operation("Greater or equal.", _ORDER, of(operator.ge), ZONES_DIFFER),
    "is_boolean": _is("boolean", "Whether a value is true or false."),
    "is_integer": _is("integer", "Whether a value is a whole number."),
    "is_number": _is("number", "Whether a value is a number, whole or not."),
    "is_string": _is("string", "Whether a value is a string."),
    "is_list": _is("list", "Whether a value is an array."),
    "is_map": _is("map", "Whether a value is an object."),
    "cast": Operation(
        "The same JSON value, with the sort of this node. There is no answer if it is of another kind. The items of a "
        "list or map are taken on trust.",
        takes("*", lambda sort: sort),
        _cast,
    ),
    "truthy": Operation(
        "False for null, false, zero and what is empty, as in Python.", takes("*", BOOLEAN), as_sent(bool)
    ),
}
