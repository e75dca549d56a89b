"""What a row of the table holds, and how the values of operands are read.

Values stay as they were written until an operation needs their meaning, so a message shows what was sent.
"""

from collections.abc import Callable, Hashable, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any, NamedTuple, TypeAlias

from contractc import ir
from contractc.rules.formats import READERS, write_duration
from contractc.rules.sorts import ANY

Meaning: TypeAlias = Callable[[ir.Call, Sequence[Any]], Any]
"""From an operation and its operands' JSON values to its own. Whatever it raises means that there is no answer."""
Template: TypeAlias = Callable[..., ir.Expr]
"""From `contractc.rules.call` and an operation's operands to an expression."""


class NoAnswer(Exception):
    """An operation has no result for its operands, so its rule fails."""


class Failure(NamedTuple):
    error: type[Exception]
    """What Python raises."""
    when: Template


class Signature(NamedTuple):
    arity: int | None
    """None for any number of operands."""
    takes: str
    """In words, for errors."""
    gives: Callable[..., ir.Sort | None]
    """From the operands' sorts; None if they do not fit."""


class Operation(NamedTuple):
    summary: str
    signature: Signature
    meaning: Meaning
    fails: Failure | None = None
    """When it has no answer, other than for null where a value is needed."""
    expansion: Template | None = None
    """The same in terms of simpler operations."""
    reads_clock: bool = False


def takes(operands: str, result: ir.Sort | Callable[..., ir.Sort], words: str = "") -> Signature:
    """A signature from the kinds of each operand, as in `list|string, integer`. `*` is any kind."""
    allowed = [part.strip().split("|") for part in operands.split(",") if part]

    def gives(*sorts: ir.Sort) -> ir.Sort | None:
        if not all(kinds == ["*"] or sort.kind in kinds for sort, kinds in zip(sorts, allowed, strict=True)):
            return None
        return result if isinstance(result, ir.Sort) else result(*sorts)

    return Signature(len(allowed), words or operands.replace("|", " or ") or "nothing", gives)


def of(function: Callable[..., Any], *, nullable: int | None = None) -> Meaning:
    """The meaning that a function has on Python's own values. Only the operand at `nullable` may be null."""

    def on_json(call: ir.Call, values: Sequence[Any]) -> Any:
        pairs = enumerate(zip(values, call.args, strict=True))
        result = function(*(v if v is None and at == nullable else meaning(v, arg.sort) for at, (v, arg) in pairs))
        return to_json(result)

    return on_json


def as_sent(function: Callable[..., Any]) -> Meaning:
    """The meaning that a function has on JSON values, null among them."""
    return lambda call, values: function(*values)


def or_null(function: Callable[..., Any], *, nullable: int | None = None) -> Meaning:
    """As `of`, with null where the function raises ValueError."""

    def attempt(*values: Any) -> Any:
        try:
            return function(*values)
        except (ValueError, ArithmeticError):
            return None

    return of(attempt, nullable=nullable)


def non_null(value: Any) -> Any:
    if value is None:
        raise NoAnswer("null where a value is needed")
    return value


def meaning(value: Any, sort: ir.Sort) -> Any:
    """A decimal or temporal value as a Python object; any other value as it is."""
    return READERS[sort.kind](non_null(value)) if sort.kind in READERS else non_null(value)


def to_json(value: Any) -> Any:
    """A computed decimal or temporal value as JSON holds it."""
    match value:
        case Decimal():
            return f"{value:f}" if abs(value.adjusted()) < 10_000 else str(value)
        case timedelta():
            return write_duration(value)
        case date() | time():
            return value.isoformat().replace("+00:00", "Z")
    return value


def identity(value: Any, sort: ir.Sort = ANY) -> Hashable:
    """A key that is equal for just the values that are `eq`."""
    match value:
        case None:
            return None
        case bool():
            return "boolean", value
        case list() | tuple():
            return "list", tuple(identity(item, sort.item or ANY) for item in value)
        case dict():
            return "map", frozenset((key, identity(item, sort.item or ANY)) for key, item in value.items())
    scalar: Hashable = meaning(value, sort)
    return scalar


def constant(value: object, kind: ir.SortKind) -> ir.Const:
    return ir.Const(ir.Json.of(value), ir.Sort(kind, nullable=value is None))
