"""Whether a JSON value fits a type that has no children. Each check yields a code and a message for every fault."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, date, datetime, time
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from contractc import ir, patterns
from contractc.rules.formats import READERS, WHITE_SPACE, has_format, is_url, read_bytes, read_decimal
from contractc.rules.operations.row import identity

Faults: TypeAlias = Iterator[tuple[str, str]]


def expected(what: str) -> tuple[str, str]:
    return "type", f"expected {what}"


def lengths(size: int, node: ir.String | ir.Bytes | ir.Array | ir.Map) -> Faults:
    if node.min_length is not None and size < node.min_length:
        yield "too_short", f"the length must be at least {node.min_length}"
    if node.max_length is not None and size > node.max_length:
        yield "too_long", f"the length must be at most {node.max_length}"


def _bounds(
    node: ir.Integer | ir.Number | ir.Decimal | ir.Temporal, value: Any, read: Callable[[Any], Any] = lambda v: v
) -> Faults:
    if node.min and not (operator.ge if node.min.inclusive else operator.gt)(*_alike(value, read(node.min.value))):
        yield "too_small", f"must be {'at least' if node.min.inclusive else 'above'} {node.min.value}"
    if node.max and not (operator.le if node.max.inclusive else operator.lt)(*_alike(value, read(node.max.value))):
        yield "too_large", f"must be {'at most' if node.max.inclusive else 'below'} {node.max.value}"


def _alike(a: Any, b: Any) -> tuple[Any, Any]:
    """Wall clocks, where either side has no zone."""
    if isinstance(a, datetime | time) and None in (a.tzinfo, b.tzinfo):
        return a.replace(tzinfo=None), b.replace(tzinfo=None)
    return a, b


def _never(node: ir.Never | ir.File, value: Any) -> Faults:
    yield expected("no value")


def _null(node: ir.Null, value: Any) -> Faults:
    if value is not None:
        yield expected("null")


def _boolean(node: ir.Boolean, value: Any) -> Faults:
    if type(value) is not bool:
        yield expected("a boolean")


def _integer(node: ir.Integer, value: Any) -> Faults:
    if type(value) is not int and not (node.floats and type(value) is float and value.is_integer()):
        yield expected("an integer")
        return
    yield from _bounds(node, value)
    if node.multiple_of and value % node.multiple_of:
        yield "multiple_of", f"must be a multiple of {node.multiple_of}"


def _number(node: ir.Number, value: Any) -> Faults:
    if type(value) not in (int, float):
        yield expected("a number")
        return
    yield from _bounds(node, value)
    if node.multiple_of and not _is_near_multiple(value, node.multiple_of):
        yield "multiple_of", f"must be a multiple of {node.multiple_of}"


def _is_near_multiple(value: float, step: float) -> bool:
    try:
        return math.fabs(value - round(value / step) * step) <= 1e-9
    except (OverflowError, ValueError):
        return False


def _decimal(node: ir.Decimal, value: Any) -> Faults:
    if type(value) not in ((str, int, float) if node.numbers else (str,)):
        yield expected("a decimal")
        return
    number = read_decimal(value)
    yield from _bounds(node, number, Decimal)
    if node.multiple_of and not _is_multiple(number, Decimal(node.multiple_of)):
        yield "multiple_of", f"must be a multiple of {node.multiple_of}"
    whole, places = _digits(number)
    if node.decimal_places is not None and places > node.decimal_places:
        yield "decimal_places", f"must have at most {node.decimal_places} decimal places"
    elif node.max_digits is not None and whole + max(places, node.decimal_places or 0) > node.max_digits:
        yield "max_digits", f"must fit in {node.max_digits} digits"


def _is_multiple(number: Decimal, step: Decimal) -> bool:
    sign, digits, exponent = number.as_tuple()
    # Powers of ten beyond these change nothing, and would take long to work out.
    reach = len(digits) + 4 * len(step.as_tuple().digits) + abs(step.adjusted()) + 1
    return Fraction(Decimal((sign, digits, max(-reach, min(int(exponent), reach))))) % Fraction(step) == 0


def _digits(number: Decimal) -> tuple[int, int]:
    """How many there are before the point and after it."""
    _, digits, exponent = number.as_tuple()
    if not number:
        return int(int(exponent) >= 0), 0
    zeros = len(digits) - len("".join(map(str, digits)).rstrip("0"))
    return max(0, len(digits) + int(exponent)), max(0, -int(exponent) - zeros)


def _string(node: ir.String, value: Any) -> Faults:
    if type(value) is not str:
        yield expected("a string")
        return
    text = value.strip(WHITE_SPACE) if node.trimmed else value
    yield from lengths(len(text), node)
    for pattern in node.patterns:
        if not patterns.search(pattern, text):
            yield "pattern", f"must match {pattern.source}"
    if node.format and not has_format(value, node.format):
        yield "format", f"not a valid {node.format}"


def _url(node: ir.Url, value: Any) -> Faults:
    if type(value) is not str:
        yield expected("a URL")
    elif not is_url(value, node):
        yield "format", "not a valid URL"


def _bytes(node: ir.Bytes, value: Any) -> Faults:
    if type(value) is not str:
        yield expected("bytes in a string")
    else:
        yield from lengths(len(read_bytes(value, node.encoding)), node)


def _temporal(node: ir.Temporal, value: Any) -> Faults:
    if type(value) is not str:
        yield expected(f"a {node.unit}")
        return
    moment = READERS[node.unit](value)
    zoned = getattr(moment, "tzinfo", None) is not None
    if node.zone == ("forbidden" if zoned else "required"):
        yield "zone", f"a time zone is {node.zone}"
    yield from _bounds(node, moment, READERS[node.unit])
    if node.when:
        now = date.today() if node.unit == "date" else datetime.now(UTC if zoned else None)
        if not (moment < now if node.when == "past" else moment > now):
            yield node.when, f"must be in the {node.when}"


def _literal(node: ir.Literal, value: Any) -> Faults:
    if type(value) is str and ir.Json.of(value) in node.values:
        return
    if identity(value) not in (identity(option.value) for option in node.values):
        yield "literal", f"expected one of {', '.join(option.text for option in node.values)}"


CHECKS: Mapping[type, Callable[[Any, Any], Faults]] = {
    ir.Never: _never,
    ir.File: _never,
    ir.Null: _null,
    ir.Boolean: _boolean,
    ir.Integer: _integer,
    ir.Number: _number,
    ir.Decimal: _decimal,
    ir.String: _string,
    ir.Url: _url,
    ir.Bytes: _bytes,
    ir.Temporal: _temporal,
    ir.Literal: _literal,
}
"""A check may also raise ValueError, for a string that does not spell a value of its type."""
