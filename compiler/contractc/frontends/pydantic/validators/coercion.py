"""Pydantic's lax coercion of scalars, on which code relies when it splits text into numbers or scales a float."""

from collections.abc import Callable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from numbers import Real
from typing import TypeAlias
from uuid import UUID

from contractc import ir
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.validators.context import Context
from contractc.frontends.pydantic.validators.kinds import kinds_of
from contractc.pyeval import types
from contractc.pyeval.encoding import coerce
from contractc.pyeval.machine import Machine
from contractc.rules import conjoin, const, disjoin, matches, negate
from contractc.rules.logic import FALSE, TRUE, ZERO, either, is_null, make
from contractc.rules.sorts import ANY

Arms: TypeAlias = list[tuple[ir.Expr, ir.Expr]]
"""Tests of a value, each with what it becomes if that is the first to hold."""
_Conversion: TypeAlias = Callable[[Machine, ir.Expr], Arms]

OPEN = frozenset({"any", "function-before", "function-wrap", "function-plain"})
"""The nodes that take an object of any class."""
JSON_CLASSES = (str, int, float, Real, bool)
NODES: Mapping[type, str] = {
    bool: "bool", int: "int", float: "float", Real: "float", Decimal: "decimal", str: "str", bytes: "bytes",
    date: "date", time: "time", datetime: "datetime", timedelta: "timedelta", UUID: "uuid",
}  # fmt: skip

_ONE, _TEN = const(1), const(10)
_WORDS = {True: ["1", "on", "t", "true", "y", "yes"], False: ["0", "off", "f", "false", "n", "no"]}
_DAY, _ZONE = "[0-9]{4}-[0-9]{2}-[0-9]{2}", "([Zz]|[+-][0-9]{2}:?[0-9]{2})?"
_CLOCK = "[0-9]{2}:[0-5][0-9](:[0-5][0-9]([.,][0-9]+)?)?"
_UUID = "[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
_SECONDS_IN_A_DAY = 86400


def class_in(type_: types.Scalar) -> type:
    return type_.base or type_.cls


def is_own(type_: types.Scalar, node: Node, context: Context) -> bool:
    """Whether a node reads a value's JSON as Pydantic would read the value."""
    cls, kind = class_in(type_), node["type"]
    if cls is str:
        return "string" in kinds_of(node, context)
    if cls is bool:
        return "boolean" in kinds_of(node, context)
    if cls in (int, float, Real):
        return "number" in kinds_of(node, context) and not (cls is float and kind == "int")
    if cls is bytes and node.keys() & {"min_length", "max_length"}:
        return False
    return kind == NODES[cls] if cls in NODES else "string" in kinds_of(node, context)


def conversion(type_: types.Scalar, node: Node, context: Context) -> _Conversion | None:
    """None where a node converts no value of a type."""
    if context.setting(node, "strict") or issubclass(type_.cls, Enum):
        return None
    cls, kind = class_in(type_), node["type"]
    if kind == "enum" and node.get("sub_type") in ("int", "float"):
        kind = node["sub_type"]
    if cls is int and kind == "int":
        return None
    if kind in ("literal", "enum") and "number" not in kinds_of(node, context):
        return None
    if kind == "str" and cls in (int, float, Real, Decimal) and context.setting(node, "coerce_numbers_to_str"):
        return _number_text
    return _CONVERSIONS.get((Real if cls in (int, float) else cls, kind))


def converts(type_: types.Scalar, wanted: list[Node], context: Context) -> bool:
    """Whether some nodes may convert a value of a type, as they do not if one of them takes any as it is."""
    if any(node["type"] in OPEN or (len(node) == 1 and node["type"] == NODES.get(class_in(type_))) for node in wanted):
        return False
    return any(conversion(type_, node, context) for node in wanted)


def coerced(m: Machine, expr: ir.Expr, type_: types.Scalar, wanted: list[Node], context: Context) -> Arms:
    """How a value becomes JSON that one of some nodes takes. As in a smart union, one that needs no change wins."""
    if not converts(type_, wanted, context):
        return []
    found = [(node, convert) for node in wanted if (convert := conversion(type_, node, context))]
    own = [node for node in wanted if is_own(type_, node, context) and not conversion(type_, node, context)]
    expr = m.let(expr, "_text" if expr.sort.kind == "string" else "_number")
    arms: Arms = [(ir.Fits(coerce(expr, ANY), context.lower(node)), expr) for node in own]
    for node, convert in found:
        for test, result in convert(m, expr):
            fits = TRUE if node is found[-1][0] else ir.Fits(coerce(result, ANY), context.lower(node))
            arms.append((conjoin(test, fits), result))
    return arms


def first_of(arms: Arms, otherwise: ir.Expr) -> ir.Expr:
    for test, result in reversed(arms):
        otherwise = either(test, coerce(result, ANY), coerce(otherwise, ANY), ANY)
    return otherwise


def is_converted(arms: Arms) -> ir.Expr:
    return disjoin(FALSE, *(test for test, _ in arms))


# From text


def _spells(text: ir.Expr, pattern: str) -> ir.Expr:
    return matches(text, ir.Pattern(f"^{pattern}$"))


def _if_parsed(m: Machine, test: ir.Expr, result: ir.Expr) -> Arms:
    result = m.let(result, "_parsed")
    return [(conjoin(test, negate(is_null(result))), result)]


def _text_integer(m: Machine, text: ir.Expr) -> Arms:
    whole = make("index", make("split", text, const(".")), ZERO)
    return [(_spells(text, r"\s*[+-]?[0-9]+(_[0-9]+)*(\.0+)?\s*"), make("parse_integer", whole, _TEN))]


def _text_float(m: Machine, text: ir.Expr) -> Arms:
    """Python's `float` takes the digits of any script, and Pydantic does not."""
    return _if_parsed(m, _spells(text, r"\s*[!-~]+\s*"), make("parse_number", text))


def _text_boolean(m: Machine, text: ir.Expr) -> Arms:
    return [(make("contains", const(words), make("lower", text)), const(meaning)) for meaning, words in _WORDS.items()]


def _text_uuid(m: Machine, text: ir.Expr) -> Arms:
    return [(_spells(text, rf"([0-9a-fA-F]{{32}}|\{{{_UUID}\}}|urn:uuid:{_UUID})"), make("parse_uuid", text))]


def _text_time(m: Machine, text: ir.Expr) -> Arms:
    return _if_parsed(m, _spells(text, _CLOCK + _ZONE), make("parse_time", make("upper", text)))


def _text_datetime(m: Machine, text: ir.Expr) -> Arms:
    spelled = _spells(text, f"{_DAY}([Tt _]{_CLOCK}{_ZONE})?")
    return _if_parsed(m, spelled, make("parse_datetime", make("upper", text))) + _numeral(m, text, _number_datetime)


def _text_date(m: Machine, text: ir.Expr) -> Arms:
    is_midnight = _spells(text, f"{_DAY}[Tt _]00:00(:00([.,]0+)?)?{_ZONE}")
    return [(is_midnight, make("slice", text, ZERO, _TEN)), *_numeral(m, text, _number_date)]


def _text_duration(m: Machine, text: ir.Expr) -> Arms:
    def part(at: int) -> ir.Expr:
        return make("parse_number", make("index", make("split", make("add", text, const(":0")), const(":")), const(at)))

    minutes = make("add", make("mul", part(0), const(60)), part(1))
    seconds = make("add", make("mul", minutes, const(60)), part(2))
    return [(_spells(text, r"[0-9]{2,5}:[0-5][0-9](:[0-5][0-9](\.[0-9]+)?)?"), make("make_duration", seconds))]


def _numeral(m: Machine, text: ir.Expr, convert: _Conversion) -> Arms:
    is_numeral, number = _spells(text, r"[+-]?[0-9]+(\.[0-9]*)?"), m.let(make("parse_number", text), "_number")
    return [(conjoin(is_numeral, test), result) for test, result in convert(m, number)]


# From numbers


def _number_integer(m: Machine, number: ir.Expr) -> Arms:
    return [(make("eq", make("mod", number, _ONE), ZERO), make("round", number))]


def _number_boolean(m: Machine, number: ir.Expr) -> Arms:
    return [(disjoin(make("eq", number, ZERO), make("eq", number, _ONE)), make("eq", number, _ONE))]


def _number_text(m: Machine, number: ir.Expr) -> Arms:
    if number.sort.kind == "decimal":
        return _untranslated(m, number)
    return [(TRUE, make("text", number))]


def _number_duration(m: Machine, number: ir.Expr) -> Arms:
    return [(make("lt", make("abs", number), const(_SECONDS_IN_A_DAY * 999_999_999)), make("make_duration", number))]


def _timestamp(number: ir.Expr) -> tuple[ir.Expr, ir.Expr]:
    """Whether it is in the years 1 to 9999, and its seconds. A large one counts milliseconds."""
    is_valid = conjoin(make("ge", number, const(-62135596800000)), make("lt", number, const(253402300800000)))
    is_large = make("gt", make("abs", number), const(2 * 10**10))
    return is_valid, either(is_large, make("div", number, const(1000)), number)


def _number_datetime(m: Machine, number: ir.Expr) -> Arms:
    is_valid, seconds = _timestamp(number)
    start = const("1970-01-01T00:00:00Z", types.DATETIME.sort)
    return [(is_valid, make("shift", start, make("make_duration", seconds)))]


def _number_date(m: Machine, number: ir.Expr) -> Arms:
    is_valid, seconds = _timestamp(number)
    is_midnight = make("eq", make("mod", seconds, const(_SECONDS_IN_A_DAY)), ZERO)
    day = make("shift", const("1970-01-01", types.DATE.sort), make("make_duration", seconds))
    return [(conjoin(is_valid, is_midnight), day)]


# From other classes


def _decimal_integer(m: Machine, number: ir.Expr) -> Arms:
    return [(make("eq", make("decimal_places", number), ZERO), make("round", make("to_number", number)))]


def _as_number(to_number: Callable[[ir.Expr], ir.Expr], convert: _Conversion | None = None) -> _Conversion:
    return lambda m, expr: convert(m, to_number(expr)) if convert else [(TRUE, to_number(expr))]


def _count(flag: ir.Expr) -> ir.Expr:
    return either(flag, _ONE, ZERO)


def _nearest(number: ir.Expr) -> ir.Expr:
    return make("to_number", number)


def _datetime_date(m: Machine, moment: ir.Expr) -> Arms:
    parts = (make("eq", make(part, moment), ZERO) for part in ("hour", "minute", "second", "microsecond"))
    return [(conjoin(*parts), make("date_of", moment))]


def _bytes_text(m: Machine, data: ir.Expr) -> Arms:
    return _if_parsed(m, TRUE, make("decode_utf8", data))


def _untranslated(m: Machine, expr: ir.Expr) -> Arms:
    return [(TRUE, m.unknown("Pydantic would convert its result", types.JSON).expr)]


_CONVERSIONS: Mapping[tuple[type, str], _Conversion] = {
    (str, "int"): _text_integer,
    (str, "float"): _text_float,
    (str, "decimal"): lambda m, text: _if_parsed(m, TRUE, make("parse_decimal", text)),
    (str, "bool"): _text_boolean,
    (str, "uuid"): _text_uuid,
    (str, "date"): _text_date,
    (str, "time"): _text_time,
    (str, "datetime"): _text_datetime,
    (str, "timedelta"): _text_duration,
    (Real, "int"): _number_integer,
    (Real, "bool"): _number_boolean,
    (Real, "date"): _number_date,
    (Real, "time"): _untranslated,
    (Real, "datetime"): _number_datetime,
    (Real, "timedelta"): _number_duration,
    (bool, "int"): _as_number(_count),
    (bool, "float"): _as_number(_count),
    (bool, "timedelta"): _as_number(_count, _number_duration),
    (Decimal, "int"): _decimal_integer,
    (Decimal, "float"): _as_number(_nearest),
    (Decimal, "bool"): _number_boolean,
    (Decimal, "date"): _as_number(_nearest, _number_date),
    (Decimal, "datetime"): _as_number(_nearest, _number_datetime),
    (Decimal, "timedelta"): _as_number(_nearest, _number_duration),
    **{(Decimal, kind): _untranslated for kind in ("time", "literal", "enum")},
    (date, "datetime"): lambda m, day: [(TRUE, make("combine", day, const("00:00:00", types.TIME.sort)))],
    (datetime, "date"): _datetime_date,
    (bytes, "str"): _bytes_text,
}
