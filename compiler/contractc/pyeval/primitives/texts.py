"""Strings: their methods, and the ways to write other values into them."""

import re
import string
from datetime import date
from enum import Enum
from numbers import Real
from uuid import UUID

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.constants import spelling
from contractc.pyeval.encoding import gathered, message_text
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import cases, class_of, constant_of, contents, listed, new, tested
from contractc.pyeval.methods import function, method, special_method
from contractc.pyeval.primitives.comparisons import gather, number, scalar, search
from contractc.pyeval.primitives.sequences import as_sequence
from contractc.pyeval.signals import Crash, Unsupported
from contractc.pyeval.values import (
    NONE,
    Choice,
    Constant,
    Error,
    Items,
    Symbolic,
    Value,
    boolean,
    has_type,
    is_none,
    is_opaque,
    tuple_of,
)
from contractc.rules import const, matches
from contractc.rules.formats import WHITE_SPACE
from contractc.rules.logic import NULL, TRUE, ZERO, either, make
from contractc.rules.passes import ELIDED
from contractc.rules.passes.characters import CLASSES, method_pattern

Parts = tuple[str | ir.Expr, ...]
STRINGS = types.Sequence(list, types.STR)
TEXTS = (str, bytes)


def text(m: Machine, value: Value) -> ir.Expr:
    """The expression for a value that must be a string."""

    def one(held: Value) -> Value:
        if is_opaque(held):
            return m.unknown(m.reason_of(held), types.STR)
        if not (found := scalar(held)) or found[1].base not in TEXTS:
            raise Crash
        return Symbolic(found[0], types.STR)

    found = m.bind(cases(m, value, one))
    assert isinstance(found, Symbolic)
    return found.expr


def integer(m: Machine, value: Value) -> ir.Expr:
    def one(held: Value) -> Value:
        if not (found := number(held)) or found.sort.kind != "integer":
            raise Unsupported if is_opaque(held) or class_of(held) is Real else Crash
        return Symbolic(found, types.INT)

    found = m.bind(cases(m, value, one))
    assert isinstance(found, Symbolic)
    return found.expr


# Writing values


def shown(m: Machine, value: Value) -> Parts:
    """A value as part of a message."""
    written = written_out(m, value)
    if isinstance(written, Constant):
        return (written.value,)
    return written.shown or (written.expr,)


def written_out(m: Machine, value: Value, conversion: str = "s", spec: str = "") -> Constant | Symbolic:
    """As by `str`, `repr` or `format`. Where the exact text is unknown, a message can still show something like it."""
    if isinstance(value, Symbolic) and value.type == types.JSON and not m.has_changes:
        text = m.unknown("", types.STR).expr
        if conversion == "s" and not spec:
            text = either(make("is_string", value.expr), _as_string(value.expr), text)
        return Symbolic(text, types.STR, shown=(value.expr,))
    result = cases(m, value, lambda one: _written(m, one, conversion, spec))
    if isinstance(result, Choice):
        joined = m.bind(result)
        assert isinstance(joined, Symbolic)
        if has_type(value, types.Union) and value.expr.sort.item is None and value.expr.sort.kind != "object":
            return Symbolic(joined.expr, types.STR, shown=(value.expr,))
        return Symbolic(joined.expr, types.STR)
    assert isinstance(result, Constant | Symbolic)
    return result


def _as_string(expr: ir.Expr) -> ir.Expr:
    return ir.Call("cast", (expr,), types.STR.sort)


def _written(m: Machine, value: Value, conversion: str, spec: str) -> Value:
    is_quoted, found = conversion in "ra", scalar(value)
    if not spec and (own := special_method(m, value, "__repr__" if is_quoted else "__str__")):
        return Symbolic(text(m, m.call(own)), types.STR)
    if fixed := constant_of(m, value):
        is_primitive = fixed.value is None or type(fixed.value) in (str, int, float, bool)
        if is_primitive or (found and not isinstance(fixed.value, Enum)):
            try:
                return Constant(format(repr(fixed.value) if is_quoted else fixed.value, spec))
            except (TypeError, ValueError):
                raise Unsupported from None
        if not found:
            return _roughly(m, spelling(fixed.value, quoted=is_quoted))
    if isinstance(value, Error):
        return _roughly(m, *value.message or (ELIDED,))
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
    if type_.base is None and not issubclass(type_.cls, Enum | UUID):
        return _roughly(m, ELIDED)
    return _roughly(m, *(("'", expr, "'") if is_quoted and type_.base is str else (expr,)))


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
            return _roughly(m, "[", make("join", expr, const(", ")), "]")
    return _roughly(m, ELIDED)


def _roughly(m: Machine, *parts: str | ir.Expr) -> Symbolic:
    return Symbolic(m.unknown("a rule cannot write this value as Python does", types.STR).expr, types.STR, shown=parts)


def concatenated(m: Machine, *pieces: Value) -> Value:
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
    items = listed(values) if isinstance(values, Constant) and isinstance(values.value, tuple) else values
    remaining = list(items.values or ()) if isinstance(items, Items) and items.cls is tuple else [values]
    pieces: list[Value] = []
    for at, piece in enumerate(re.split(r"(%(?:\(\w+\))?[-+ #0-9.]*[a-zA-Z%])", template.value)):
        if at % 2 == 0 or piece == "%%":
            pieces.append(Constant(piece.replace("%%", "%")))
        elif "(" in piece or not remaining:
            raise Unsupported
        else:
            is_plain = piece in ("%s", "%r") or (piece == "%d" and class_of(remaining[0]) is int)
            pieces.append(written_out(m, remaining.pop(0), "r" if piece == "%r" else "s", "" if is_plain else "g"))
    return concatenated(m, *pieces)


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
            pieces.append(written_out(m, value, conversion or "s", spec or ""))
    return concatenated(m, *pieces)


@function(str)
def _str(m: Machine, value: Value, encoding: Value | None = None) -> Value:
    return _decode(m, value, encoding) if encoding else written_out(m, value)


@function(repr, ascii)
def _repr(m: Machine, value: Value) -> Value:
    return written_out(m, value, "r")


# Methods


@method(str, "lower upper casefold capitalize title")
def _recased(m: Machine, name: str, whole: Value) -> Value:
    return Symbolic(make(name, text(m, whole)), types.STR)


@method(str, " ".join(CLASSES))
def _is_of_class(m: Machine, name: str, whole: Value) -> Value:
    return boolean(matches(text(m, whole), method_pattern(name)))


@method(str, "isidentifier")
def _isidentifier(m: Machine, whole: Value) -> Value:
    return boolean(matches(text(m, whole), ir.Pattern(r"^[\p{XID_Start}_]\p{XID_Continue}*$")))


@method(str, "strip lstrip rstrip")
def _stripped(m: Machine, name: str, whole: Value, characters: Value = NONE) -> Value:
    expr, unwanted = text(m, whole), NULL if is_none(characters) else text(m, characters)
    if name == "strip" and unwanted == NULL:
        return Symbolic(make("strip", expr), types.STR)
    if name == "strip" and isinstance(characters, Constant) and set(characters.value) == set(WHITE_SPACE):
        return Symbolic(make("trim", expr), types.STR)
    op = {"strip": "strip_both", "lstrip": "strip_start", "rstrip": "strip_end"}[name]
    return Symbolic(make(op, expr, unwanted), types.STR)


@method(TEXTS, "startswith endswith")
def _has_affix(m: Machine, name: str, whole: Value, affix: Value) -> Value:
    expr, op = m.let(text(m, whole)), name.replace("with", "_with")

    def one(held: Value) -> ir.Expr:
        if class_of(held) is tuple:
            return search(m, held, lambda item: make(op, expr, text(m, item)))
        return make(op, expr, text(m, held))

    return boolean(tested(m, affix, one))


@method(str, "removeprefix removesuffix")
def _without_affix(m: Machine, name: str, whole: Value, affix: Value) -> Value:
    expr, part = m.let(text(m, whole)), m.let(text(m, affix))
    size, end = make("len", part), make("len", expr)
    if name == "removeprefix":
        return Symbolic(either(make("starts_with", expr, part), make("slice", expr, size, end), expr), types.STR)
    stop = const(-size.value.value) if isinstance(size, ir.Const) and size != ZERO else make("sub", end, size)
    return Symbolic(either(make("ends_with", expr, part), make("slice", expr, ZERO, stop), expr), types.STR)


@method(str, "replace")
def _replace(m: Machine, whole: Value, old: Value, replacement: Value, count: Value | None = None) -> Value:
    if count is None:
        return Symbolic(make("replace", text(m, whole), text(m, old), text(m, replacement)), types.STR)
    if not (isinstance(old, Constant) and old.value):
        raise Unsupported
    pieces = make("split_first", text(m, whole), text(m, old), integer(m, count))
    return Symbolic(make("join", pieces, text(m, replacement)), types.STR)


@method(str, "split rsplit")
def _split(m: Machine, name: str, whole: Value, sep: Value = NONE, maxsplit: Value = Constant(-1)) -> Value:
    is_whole = maxsplit == Constant(-1)
    if is_none(sep):
        return new(m, Symbolic(make("words", text(m, whole)), STRINGS) if is_whole else m.unknown("", STRINGS))
    if is_whole and name == "split":
        return new(m, Symbolic(m.apply("split", text(m, whole), text(m, sep)), STRINGS))
    op, limit = "split_first" if name == "split" else "split_last", integer(m, maxsplit)
    return new(m, Symbolic(m.apply(op, text(m, whole), text(m, sep), limit), STRINGS))


@method(str, "splitlines")
def _splitlines(m: Machine, whole: Value) -> Value:
    return new(m, Symbolic(make("lines", text(m, whole)), STRINGS))


@method(str, "partition rpartition")
def _partition(m: Machine, name: str, whole: Value, separator: Value) -> Value:
    parts = m.let(m.apply(name, text(m, whole), text(m, separator)), "_parts")
    return tuple_of(*(Symbolic(make("index", parts, const(at)), types.STR) for at in range(3)))


@method(str, "count")
def _count(m: Machine, whole: Value, part: Value) -> Value:
    expr, sought = m.let(text(m, whole)), text(m, part)
    between = make("sub", make("len", make("split", expr, sought)), const(1))
    return Symbolic(either(make("eq", sought, const("")), make("add", make("len", expr), const(1)), between), types.INT)


@method(str, "find rfind index rindex")
def _find(m: Machine, name: str, whole: Value, part: Value) -> Value:
    at = m.let(make("last_position" if name[0] == "r" else "position", text(m, whole), text(m, part)), "_position")
    if name.endswith("index"):
        m.fail_if(make("lt", at, ZERO), ValueError, "substring not found")
    return Symbolic(at, types.INT)


@method(str, "rjust")
def _rjust(m: Machine, whole: Value, width: Value, fill: Value = Constant(" ")) -> Value:
    if not (isinstance(width, Constant) and isinstance(fill, Constant)):
        raise Unsupported
    return Symbolic(make("pad_start", text(m, whole), integer(m, width), text(m, fill)), types.STR)


@method(str, "zfill")
def _zfill(m: Machine, whole: Value, width: Value) -> Value:
    if not isinstance(width, Constant):
        raise Unsupported
    expr = m.let(text(m, whole))
    sign, rest = make("slice", expr, ZERO, const(1)), make("slice", expr, const(1), make("len", expr))
    signed = make("add", sign, make("pad_start", rest, const(width.value - 1), const("0")))
    unsigned = make("pad_start", expr, const(width.value), const("0"))
    return Symbolic(either(matches(expr, ir.Pattern("^[+-]")), signed, unsigned), types.STR)


@method(str, "join")
def _join(m: Machine, separator: Value, parts: Value) -> Value:
    between = text(m, separator)

    def piece(item: Value) -> Value:
        return item if scalar(item) and class_of(item) is str else Symbolic(text(m, item), types.STR)

    def one(held: Value) -> Value:
        if isinstance(held, Items) and (items := held.values) is not None:
            return concatenated(m, *[part for item in items for part in (separator, item)][1:])
        expr, type_ = as_sequence(m, held)
        exact = readable = make("join", expr, between) if type_.item == types.STR and not m.doubt(expr) else None
        if isinstance(held, Items):
            entries = [(test, message_text(m, shown(m, item))) for test, item in held.entries if not m.doubt(test)]
            readable = make("join", gathered(entries, types.sort_of(STRINGS)), between)
        if type_.item == types.NEVER:
            return Constant("")
        if exact is None or not (is_ordered and type_.is_ordered):
            why = type_.item.reason if isinstance(type_.item, types.Hidden) else "the order of a set is not known"
            exact = m.unknown(m.doubt(expr) or why, types.STR).expr
        return Symbolic(exact, types.STR, shown=(readable or ELIDED,))

    is_ordered = tested(m, parts, lambda held: const(_is_ordered(held))) == TRUE
    return contents(m, gather(m, parts, list, piece), one)


def _is_ordered(held: Value) -> bool:
    return class_of(held) not in types.SETS and getattr(getattr(held, "type", None), "is_ordered", True)


def _is_utf8(encoding: Value) -> bool:
    name = re.sub("[-_]", "", encoding.value.lower()) if isinstance(encoding, Constant) else None
    if name not in ("utf8", "ascii"):
        raise Unsupported
    return name == "utf8"


def _as_ascii(m: Machine, expr: ir.Expr, error: type[Exception]) -> ir.Expr:
    m.fail_if(make("not", matches(expr := m.let(expr), method_pattern("isascii"))), error, "not ASCII")
    return expr


@method(str, "encode")
def _encode(m: Machine, whole: Value, encoding: Value = Constant("utf-8")) -> Value:
    expr = text(m, whole)
    if not _is_utf8(encoding):
        return Symbolic(_as_ascii(m, expr, UnicodeEncodeError), types.BYTES)
    return Symbolic(make("encode_utf8", expr), types.BYTES)


@method(bytes, "decode")
def _decode(m: Machine, whole: Value, encoding: Value = Constant("utf-8")) -> Value:
    expr = text(m, whole)
    if not _is_utf8(encoding):
        return Symbolic(_as_ascii(m, expr, UnicodeDecodeError), types.STR)
    return Symbolic(m.parsed(make("decode_utf8", expr), "not UTF-8 text", UnicodeDecodeError), types.STR)


@function(ord)
def _ord(m: Machine, character: Value) -> Value:
    return Symbolic(m.apply("code_point", text(m, character)), types.INT)


@function(chr)
def _chr(m: Machine, point: Value) -> Value:
    return Symbolic(m.parsed(make("character", integer(m, point)), "not a character"), types.STR)
