"""Writing values as text: `str`, `repr`, f-strings, `%` and `format`."""

import re
import string
from datetime import date
from enum import Enum
from functools import partial
from numbers import Real
from typing import TypeGuard
from uuid import UUID

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.constants import spelling
from contractc.pyeval.encoding import coerce
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import cases, class_of, constant_of, contents, is_as_sent, is_held_as, is_possible, lift
from contractc.pyeval.methods import function, method, special_method
from contractc.pyeval.primitives.scalars import number, scalar, text
from contractc.pyeval.primitives.sequences import as_sequence
from contractc.pyeval.primitives.specs import Parts, show
from contractc.pyeval.signals import Unsupported
from contractc.pyeval.values import Choice, Constant, Error, Items, Symbolic, Value, has_type, leaves, narrow
from contractc.rules import const
from contractc.rules.logic import either, make
from contractc.rules.passes import ELIDED
from contractc.rules.sorts import ANY

UNKNOWN_SPEC = "?"
_LIKE_FORMAT = re.compile(r"%\+?\d*(\.\d+)?f")
"""The pieces of a `%` template that mean the same to `format`, whatever the number."""


def message_parts(m: Machine, value: Value) -> Parts:
    """A value as part of a message."""
    written = format_value(m, value)
    if isinstance(written, Constant):
        return (written.value,)
    return written.shown or (written.expr,)


def format_value(m: Machine, value: Value, conversion: str = "s", spec: str = "") -> Constant | Symbolic:
    """As by `str`, `repr` or `format`. Where the exact text is unknown, a message can still show something like it."""
    if spec and m.catches(TypeError) and not number(value):
        m.may_raise("the format may not fit the value")
    if _is_raw(value, m):
        if not spec and conversion != "a":
            return Symbolic(_raw_text(m, value.expr, is_quoted=conversion == "r"), types.STR, shown=(value.expr,))
        return _approximate(m, value.expr)
    if isinstance(value, Choice) and any(_is_raw(leaf, m) for leaf in leaves(value)):
        arms = (partial(format_value, m, arm, conversion, spec) for arm in (value.then, value.otherwise))
        result = m.branch(value.test, *arms)
    else:
        result = cases(m, value, lambda one: _format_case(m, one, conversion, spec))
    if isinstance(result, Choice):
        joined = m.bind(result)
        assert isinstance(joined, Symbolic)
        if has_type(value, types.Union) and value.expr.sort.item is None and value.expr.sort.kind != "object":
            return Symbolic(joined.expr, types.STR, shown=(value.expr,))
        return Symbolic(joined.expr, types.STR)
    assert isinstance(result, Constant | Symbolic)
    return result


def _is_raw(value: Value, m: Machine) -> TypeGuard[Symbolic]:
    return isinstance(value, Symbolic) and value.type == types.JSON and is_as_sent(m, value)


def numeral_in(m: Machine, written: Value) -> ir.Expr | None:
    """For `str(value)` of any JSON, as given to `Decimal`: that text, or just `""` where it is no numeral."""
    match written:
        case Symbolic(shown=(raw,)) if not isinstance(raw, str) and raw.sort.kind == "any":
            is_string, whole = make("is_string", raw), _as_string(raw)
            if m.definition(written.expr) == either(is_string, whole, make("repr", raw)):
                digits = _digits(ir.Call("cast", (raw,), types.REAL.sort), Real)
                return either(is_string, whole, either(make("is_number", raw), digits, const("")))
    return None


def _raw_text(m: Machine, sent: ir.Expr, *, is_quoted: bool) -> ir.Expr:
    """`str` or `repr` of a value as it was sent."""
    sent = m.let(sent)
    other = make("repr", coerce(sent, ANY))
    if not is_possible(m, is_held_as(sent, ["null", "list", "map"])) and not is_quoted:
        digits = _digits(narrow(sent, types.REAL).expr, Real)
        other = either(make("is_boolean", sent), _digits(narrow(sent, types.BOOL).expr, bool), digits)
    return other if is_quoted else m.simplify(either(make("is_string", sent), _as_string(sent), other))


def _as_string(expr: ir.Expr) -> ir.Expr:
    return ir.Call("cast", (expr,), types.STR.sort)


def _format_case(m: Machine, value: Value, conversion: str, spec: str) -> Value:
    is_quoted, found = conversion in "ra", scalar(value)
    if not spec and (own := special_method(m, value, "__repr__" if is_quoted else "__str__")):
        return Symbolic(text(m, m.call(own)), types.STR)
    if (fixed := constant_of(m, value)) and spec != UNKNOWN_SPEC:
        is_primitive = fixed.value is None or type(fixed.value) in (str, int, float, bool)
        if is_primitive or (found and not isinstance(fixed.value, Enum)):
            try:
                quote = ascii if conversion == "a" else repr
                return Constant(format(quote(fixed.value) if is_quoted else fixed.value, spec))
            except (TypeError, ValueError):
                raise Unsupported from None
        if not found:
            return _approximate(m, spelling(fixed.value, quoted=is_quoted))
    if isinstance(value, Error):
        return _approximate(m, *value.message or (ELIDED,))
    if not found:
        return contents(m, value, lambda held: _listing(m, held))
    expr, type_ = found
    to_text: object = type_.cls.__str__
    is_plain = not spec and (not issubclass(type_.cls, Enum) or to_text in (str.__str__, int.__repr__))
    if is_plain and not is_quoted and (type_.base in (str, date) or type_.cls is UUID):
        parts = getattr(value, "shown", None) or (expr,)
        return Symbolic(_as_string(expr) if type_.base is date else expr, types.STR, shown=parts)
    if is_plain and type_.base in (int, float, Real, bool):
        return Symbolic(_digits(expr, type_.base), types.STR, shown=(expr,))
    if spec and not is_quoted and (shown := show(expr, type_, spec)):
        return _approximate(m, *shown)
    if type_.base is None and not issubclass(type_.cls, Enum | UUID):
        return _approximate(m, ELIDED)
    return _approximate(m, *(("'", expr, "'") if is_quoted and type_.base is str else (expr,)))


def _digits(expr: ir.Expr, base: type | None) -> ir.Expr:
    if base is bool:
        return either(expr, const("True"), const("False"))
    if base is not Real:
        return make("text", expr)
    as_integer = make("text", ir.Call("cast", (expr,), types.INT.sort))
    return either(make("is_integer", expr), as_integer, make("text", expr))


def _listing(m: Machine, held: Value) -> Value:
    """A list or set of strings, for a message."""
    if isinstance(held, Items) or has_type(held, types.Sequence):
        expr, type_ = as_sequence(m, held)
        if isinstance(type_.item, types.Scalar) and type_.item.sort.kind == "string" and type_.item.base:
            expr = make("distinct", expr) if class_of(held) in types.SETS else expr
            return _approximate(m, "[", make("join", expr, const(", ")), "]")
    return _approximate(m, ELIDED)


def _approximate(m: Machine, *parts: str | ir.Expr) -> Symbolic:
    return Symbolic(m.unknown("a rule cannot write this value as Python does", types.STR).expr, types.STR, shown=parts)


def concatenate(m: Machine, *pieces: Value) -> Value:
    if all(isinstance(piece, Constant) for piece in pieces):
        return Constant("".join(piece.value for piece in pieces if isinstance(piece, Constant)))
    whole: ir.Expr = const("")
    parts: list[str | ir.Expr] = []
    for piece in pieces:
        found = scalar(piece)
        assert found
        whole = make("add", whole, found[0])
        own = (str.__str__(piece.value),) if isinstance(piece, Constant) else getattr(piece, "shown", None)
        for part in own or (found[0],):
            if isinstance(part, str) and parts and isinstance(parts[-1], str):
                parts[-1] += part
            elif part != "":
                parts.append(part)
    return Symbolic(whole, types.STR, shown=tuple(parts))


def percent(m: Machine, template: Value, values: Value) -> Value:
    if not isinstance(template, Constant):
        raise Unsupported
    items = lift(values) if isinstance(values, Constant) and isinstance(values.value, tuple) else values
    remaining = list(items.values or ()) if isinstance(items, Items) and items.cls is tuple else [values]
    pieces: list[Value] = []
    for at, piece in enumerate(re.split(r"(%(?:\(\w+\))?[-+ #0-9.]*[a-zA-Z%])", template.value)):
        if at % 2 == 0 or piece == "%%":
            pieces.append(Constant(piece.replace("%%", "%")))
        elif "(" in piece or not remaining:
            raise Unsupported
        else:
            is_integer = re.fullmatch(r"%\+?\d*d", piece) and class_of(remaining[0]) is int
            spec = piece[1:] if is_integer or _LIKE_FORMAT.fullmatch(piece) else UNKNOWN_SPEC
            is_plain = piece in ("%s", "%r") or (piece == "%d" and class_of(remaining[0]) is int)
            pieces.append(format_value(m, remaining.pop(0), "r" if piece == "%r" else "s", "" if is_plain else spec))
    return concatenate(m, *pieces)


@method(str, "format")
def _format(m: Machine, template: Value, /, *args: Value, **keywords: Value) -> Value:
    if not isinstance(template, Constant):
        raise Unsupported
    given, remaining = {**{str(at): arg for at, arg in enumerate(args)}, **keywords}, iter(args)
    pieces: list[Value] = []
    for literal, name, spec, conversion in string.Formatter().parse(template.value):
        pieces.append(Constant(literal))
        if name is not None:
            if not (value := given.get(name) if name else next(remaining, None)):
                raise Unsupported
            pieces.append(format_value(m, value, conversion or "s", spec or ""))
    return concatenate(m, *pieces)


@function(repr, ascii)
def _repr(m: Machine, value: Value) -> Value:
    return format_value(m, value, "r")
