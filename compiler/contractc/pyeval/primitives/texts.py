"""The methods of strings and bytes."""

import re

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.encoding import guarded_list, message_text
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import cases, class_of, condition_of, contents, new
from contractc.pyeval.methods import function, method
from contractc.pyeval.primitives.containers import gather, search
from contractc.pyeval.primitives.formatting import concatenate, format_value, message_parts
from contractc.pyeval.primitives.scalars import TEXTS, integer, scalar, text
from contractc.pyeval.primitives.sequences import as_sequence
from contractc.pyeval.signals import Unsupported
from contractc.pyeval.values import (
    NONE,
    Constant,
    Items,
    Symbolic,
    Value,
    boolean,
    is_none,
    tuple_of,
)
from contractc.rules import const, matches
from contractc.rules.formats import WHITE_SPACE
from contractc.rules.logic import NULL, TRUE, ZERO, either, make
from contractc.rules.passes import ELIDED
from contractc.rules.passes.characters import CLASSES, method_pattern

STRINGS = types.Sequence(list, types.STR)


@function(str)
def _str(m: Machine, value: Value, encoding: Value | None = None) -> Value:
    return _decode(m, value, encoding) if encoding else format_value(m, value)


@method(str, "lower upper casefold capitalize title")
def _change_case(m: Machine, name: str, whole: Value) -> Value:
    return Symbolic(make(name, text(m, whole)), types.STR)


@method(str, " ".join(CLASSES))
def _is_of_class(m: Machine, name: str, whole: Value) -> Value:
    return boolean(matches(text(m, whole), method_pattern(name)))


@method(str, "isidentifier")
def _isidentifier(m: Machine, whole: Value) -> Value:
    return boolean(matches(text(m, whole), ir.Pattern(r"^[\p{XID_Start}_]\p{XID_Continue}*$")))


@method(str, "strip lstrip rstrip")
def _strip(m: Machine, name: str, whole: Value, characters: Value = NONE) -> Value:
    return cases(m, characters, lambda one: _stripped(m, name, whole, one))


def _stripped(m: Machine, name: str, whole: Value, characters: Value) -> Value:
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

    return boolean(condition_of(m, affix, one))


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
    return cases(m, sep, lambda one: _pieces(m, name, whole, one, maxsplit))


def _pieces(m: Machine, name: str, whole: Value, sep: Value, maxsplit: Value) -> Value:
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
            return concatenate(m, *[part for item in items for part in (separator, item)][1:])
        expr, type_ = as_sequence(m, held)
        exact = readable = make("join", expr, between) if type_.item == types.STR and not m.why_unknown(expr) else None
        if isinstance(held, Items):
            entries = [
                (test, message_text(m, message_parts(m, item)))
                for test, item in held.entries
                if not m.why_unknown(test)
            ]
            readable = make("join", guarded_list(entries, types.sort_of(STRINGS)), between)
        if type_.item == types.NEVER:
            return Constant("")
        if exact is None or not (is_ordered and type_.is_ordered):
            why = type_.item.reason if isinstance(type_.item, types.Hidden) else "the order of a set is not known"
            exact = m.unknown(m.why_unknown(expr) or why, types.STR).expr
        return Symbolic(exact, types.STR, shown=(readable or ELIDED,))

    is_ordered = condition_of(m, parts, lambda held: const(_is_ordered(held))) == TRUE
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
    return Symbolic(m.unwrap(make("decode_utf8", expr), "not UTF-8 text", UnicodeDecodeError), types.STR)


@function(ord)
def _ord(m: Machine, character: Value) -> Value:
    return Symbolic(m.apply("code_point", text(m, character)), types.INT)


@function(chr)
def _chr(m: Machine, point: Value) -> Value:
    return Symbolic(m.unwrap(make("character", integer(m, point)), "not a character"), types.STR)
