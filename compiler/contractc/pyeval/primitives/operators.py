"""Arithmetic, and the other binary and unary operators."""

import operator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cache
from itertools import product
from numbers import Real
from typing import Any

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import class_of, constant_of, contents, lift, new
from contractc.pyeval.merging import group_by_type
from contractc.pyeval.methods import special_method
from contractc.pyeval.primitives import formatting, mappings, sequences
from contractc.pyeval.primitives.folding import constant_fold, folded_value
from contractc.pyeval.primitives.scalars import number, scalar
from contractc.pyeval.signals import Crash, Unsupported
from contractc.pyeval.values import Choice, Constant, Items, Stream, Symbolic, Value, is_none, is_opaque, leaves
from contractc.rules import const
from contractc.rules.logic import either, make

_ARITHMETIC = {"add": "add", "sub": "sub", "mul": "mul", "truediv": "div", "floordiv": "floordiv", "mod": "mod"}
_SAMPLES: dict[type | None, list[object]] = {
    **{cls: [cls(1)] for cls in (bool, int, float, str)},
    **{cls: [cls()] for cls in (list, tuple, dict, set, frozenset)},
    Real: [1, 1.0],
}
_MOST_POWER = 4
_MOST_REPEATS = 64
_MOST_DIGITS = 16
_MOST_CONSTANT = 10_000


def binary(m: Machine, name: str, a: Value, b: Value) -> Value:
    """`name` is as in the module `operator`, such as `add` or `and_`."""
    if name in ("add", "sub", "mul") and not any(isinstance(each, Constant) for each in (a, b)):
        a, b = _as_one_integer(a), _as_one_integer(b)
    return contents(m, a, lambda x: contents(m, b, lambda y: _binary(m, name, x, y)))


def _as_one_integer(value: Value) -> Value:
    """So that `x * (3 if odd else 1)` is one product, and not one for each arm."""
    is_choice = isinstance(value, Choice) and all(class_of(each) is int for each in leaves(value))
    return group_by_type(value, contents=False) if is_choice else value


def _binary(m: Machine, name: str, a: Value, b: Value) -> Value:
    if method := special_method(m, a, f"__{name.rstrip('_')}__"):
        return m.call(method, [b])
    if method := special_method(m, b, f"__r{name.rstrip('_')}__"):
        return m.call(method, [a])
    if (x := constant_of(m, a)) and (y := constant_of(m, b)):
        sizes = [each.value for each in (x, y) if type(each.value) is int]
        grows = name in ("pow", "lshift") or (name == "mul" and len(sizes) == 1)
        if grows and sizes and sizes[-1] > _MOST_CONSTANT:
            raise Unsupported("its result is too large")
        if result := folded_value(m, constant_fold(m, getattr(operator, name), x.value, y.value), a, b):
            return result
    if name == "mod" and class_of(a) is str:
        return formatting.percent(m, a, b)
    if is_opaque(a) or is_opaque(b):
        return m.unknown(m.reason_of(a, b))
    if is_none(a) or is_none(b) or _is_refused(name, class_of(a), class_of(b)):
        raise Crash
    left, right = scalar(a), scalar(b)
    if left and right:
        return _scalars(m, name, a, b, left, right)
    a, b = lift(a), lift(b)
    classes = [Stream if isinstance(one, Stream) else class_of(one) or object for one in (a, b)]

    def both_are(*kinds: type) -> bool:
        return all(issubclass(cls, kinds) for cls in classes)

    if name in sequences.SET_OPERATORS and both_are(*types.SETS, Stream):
        return sequences.combine_sets(m, name, a, b)
    if name == "add" and (both_are(list) or both_are(tuple)):
        return new(m, sequences.concat(m, a, b))
    if name == "or_" and both_are(dict):
        return new(m, mappings.merge_dicts(m, a, b))
    if name == "mul" and isinstance(a, Items) and isinstance(b, Constant) and b.value in range(_MOST_REPEATS):
        return new(m, replace(a, entries=a.entries * b.value))
    if name in ("add", "sub") and (left or right) and {list, tuple, dict, *types.SETS} & set(classes):
        raise Crash
    raise Unsupported


@cache
def _is_refused(name: str, left: type | None, right: type | None) -> bool:
    """Whether Python has no such operator for two of its own classes."""
    if left not in _SAMPLES or right not in _SAMPLES:
        return False
    for pair in product(_SAMPLES[left], _SAMPLES[right]):
        with suppress(TypeError):
            getattr(operator, name)(*pair)
            return False
    return True


def _scalars(
    m: Machine, name: str, a: Value, b: Value, left: tuple[ir.Expr, types.Scalar], right: tuple[ir.Expr, types.Scalar]
) -> Value:
    bases = (left[1].base, right[1].base)
    if bases == (bool, bool) and name in ("and_", "or_", "xor"):
        return Symbolic(make({"and_": "and", "or_": "or", "xor": "ne"}[name], left[0], right[0]), types.BOOL)
    if (x := number(a)) and (y := number(b)):
        result = _arithmetic(m, name, x, y)
        type_ = {"integer": types.INT, "number": types.FLOAT}.get(result.sort.kind, types.DECIMAL)
        if type_ == types.FLOAT and name != "truediv" and float not in bases:
            type_ = types.REAL
        return Symbolic(result, type_)
    if name == "add" and bases == (str, str):
        return formatting.concatenate(m, a, b)
    if name == "add" and bases == (bytes, bytes):
        return Symbolic(make("add", left[0], right[0]), types.BYTES)
    if name == "mul" and str in bases:
        return m.unknown("", types.STR)
    return _times(m, name, left, right)


def _arithmetic(m: Machine, name: str, x: ir.Expr, y: ir.Expr) -> ir.Expr:
    kinds = {x.sort.kind, y.sort.kind}
    if kinds == {"decimal", "number"}:
        raise Unsupported("Python does not mix a decimal with a float")
    constant: Any = y.value.value if isinstance(y, ir.Const) else None
    if name == "pow" and y.sort.kind == "integer" and constant in range(1, _MOST_POWER + 1):
        x = m.let(x)
        return x if constant == 1 else make("mul", _arithmetic(m, name, x, const(constant - 1)), x)
    if name == "truediv" and "decimal" in kinds and (factor := _exact_reciprocal(constant)):
        return make("mul", x, const(f"{factor:f}", ir.Sort("decimal")))
    if name not in _ARITHMETIC or ("decimal" in kinds and name not in ("add", "sub", "mul")):
        raise Unsupported
    return m.apply(_ARITHMETIC[name], x, y)


def _exact_reciprocal(constant: object) -> Decimal | None:
    if constant is None or not (divisor := Decimal(str(constant))):
        return None
    factor = 1 / divisor
    return factor if factor * divisor == 1 and len(factor.as_tuple().digits) < _MOST_DIGITS else None


def _times(m: Machine, name: str, left: tuple[ir.Expr, types.Scalar], right: tuple[ir.Expr, types.Scalar]) -> Value:
    (x, ours), (y, theirs) = left, right
    if name == "add" and ours.base is timedelta and theirs.base in (date, datetime):
        (x, ours), (y, theirs) = right, left
    if theirs.base is timedelta and ours.base in (date, datetime, timedelta) and name in ("add", "sub"):
        if name == "sub" and ours.base is date:  # Only the whole days count, and then change sign.
            y = make("make_duration", make("mul", make("days", y), const(-86400)))
        elif name == "sub":
            y = _negate_duration(y)
        return Symbolic(make("shift", x, y), types.scalar(ours.base) or ours)
    if name == "sub" and ours.base is theirs.base and ours.base in (date, datetime):
        return Symbolic(m.apply("sub", x, y), types.TIMEDELTA)
    if name == "truediv" and ours.base is theirs.base is timedelta:
        return Symbolic(m.apply("div", make("seconds", x), make("seconds", y)), types.FLOAT)
    if name == "mul" and {ours.base, theirs.base} == {timedelta, int}:
        span, count = (x, y) if ours.base is timedelta else (y, x)
        return Symbolic(make("make_duration", make("mul", make("seconds", span), count)), types.TIMEDELTA)
    if timedelta in (ours.base, theirs.base) or None in (ours.base, theirs.base):
        raise Unsupported
    raise Crash


def _negate_duration(span: ir.Expr) -> ir.Expr:
    if isinstance(span, ir.Const):
        text = span.value.value
        return const(text[1:] if text.startswith("-") else f"-{text}", span.sort)
    return make("negate_duration", span)


def unary(m: Machine, name: str, value: Value) -> Value:
    """`neg`, `pos` or `abs`."""

    def one(held: Value) -> Value:
        if method := special_method(m, held, f"__{name}__"):
            return m.call(method)
        if isinstance(held, Constant):
            return Constant(constant_fold(m, getattr(operator, name), held.value))
        found = scalar(held)
        if found and found[1].base is timedelta:
            span, zero = m.let(found[0]), const("PT0S", found[0].sort)
            results = {
                "neg": _negate_duration(span),
                "pos": span,
                "abs": either(make("lt", span, zero), _negate_duration(span), span),
            }
            return Symbolic(results[name], types.TIMEDELTA)
        if found and (expr := number(held)):
            base = int if found[1].base is bool else found[1].base
            assert base
            type_ = types.scalar(base) or found[1]
            return Symbolic(expr if name == "pos" else make(name, expr), type_)
        raise Unsupported if is_opaque(held) else Crash

    return contents(m, value, one)
