"""Making numbers, and their methods."""

import math
import sys
from collections.abc import Callable
from decimal import Decimal, InvalidOperation

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import cases, class_of
from contractc.pyeval.methods import function, method, special_method
from contractc.pyeval.primitives.comparisons import order
from contractc.pyeval.primitives.folding import constant_fold
from contractc.pyeval.primitives.formatting import numeral_in
from contractc.pyeval.primitives.operators import binary, unary
from contractc.pyeval.primitives.scalars import number, scalar
from contractc.pyeval.signals import Crash, Unsupported
from contractc.pyeval.values import NONE, Constant, Symbolic, Value, boolean, is_opaque, tuple_of
from contractc.rules import cast, const, disjoin, matches
from contractc.rules.logic import ZERO, either, is_call, make

_ONE = const(1)


def _convert(
    m: Machine,
    value: Value,
    cls: type,
    from_number: Callable[[ir.Expr], ir.Expr],
    from_text: Callable[[ir.Expr], Value],
) -> Value:
    def one(held: Value) -> Value:
        if own := special_method(m, held, f"__{cls.__name__}__"):
            return m.call(own)
        if isinstance(held, Constant):
            return Constant(constant_fold(m, cls, held.value))
        type_ = types.scalar(cls)
        assert type_
        if is_opaque(held):
            m.may_raise(why := m.reason_of(held))
            return m.unknown(why, type_)
        if expr := number(held):
            return Symbolic(from_number(expr), type_)
        if (found := scalar(held)) and found[1].base in (str, bytes):
            return from_text(m.let(numeral_in(m, held) or found[0], "_text"))
        raise Unsupported if (found and not found[1].base) or (cls is Decimal and class_of(held) is tuple) else Crash

    return cases(m, value, one)


def _floor(expr: ir.Expr) -> ir.Expr:
    if expr.sort.kind == "decimal":
        raise Unsupported
    return expr if expr.sort.kind == "integer" else make("round", make("floordiv", expr, _ONE))


def _ceiling(expr: ir.Expr) -> ir.Expr:
    return expr if expr.sort.kind == "integer" else make("neg", _floor(make("neg", expr)))


@function(int)
def _int(m: Machine, value: Value, base: Value = Constant(10)) -> Value:
    if not (isinstance(base, Constant) and base.value in range(2, 37)):
        raise Unsupported

    def truncate(expr: ir.Expr) -> ir.Expr:
        expr = m.let(expr)
        return either(make("ge", expr, ZERO), _floor(expr), _ceiling(expr))

    def parse(text: ir.Expr) -> Value:
        result = make("parse_integer", text, const(base.value))
        return Symbolic(m.unwrap(result, "not a whole number", name="_number"), types.INT)

    if isinstance(value, Constant) and base.value != 10:
        return Constant(constant_fold(m, int, value.value, base.value))
    return _convert(m, value, int, truncate, parse)


def _spells(text: ir.Expr, word: str) -> ir.Expr:
    return matches(text, ir.Pattern(rf"^\s*{word}\s*$", flags="i"))


@function(float)
def _float(m: Machine, value: Value) -> Value:
    def parse(text: ir.Expr) -> Value:
        m.has_read_number = True
        # No expression is NaN, so that `a < b` is always the opposite of `a >= b`.
        return m.branch(
            _spells(text, "[+-]?nan"),
            lambda: Constant(math.nan),
            lambda: Symbolic(m.unwrap(make("parse_number", text), "not a number", name="_number"), types.FLOAT),
        )

    def widen(expr: ir.Expr) -> ir.Expr:
        if expr.sort.kind == "decimal":
            return make("to_number", expr)
        return cast(expr, types.FLOAT.sort) if expr.sort.kind == "integer" else expr

    return _convert(m, value, float, widen, parse)


@function(Decimal)
def _decimal(m: Machine, value: Value) -> Value:
    def exact(expr: ir.Expr) -> ir.Expr:
        if expr.sort.kind != "number":
            return cast(expr, types.DECIMAL.sort)
        inexact = m.unknown("a float has more digits than it shows", types.DECIMAL).expr
        if class_of(value) is float:
            return inexact
        return either(make("is_integer", expr), cast(expr, types.DECIMAL.sort), inexact)

    def parse(text: ir.Expr, words: tuple[tuple[str, str], ...]) -> Value:
        m.has_read_number = True
        if not words:
            result = m.unwrap(make("parse_decimal", text), "not a number", InvalidOperation, "_number")
            return Symbolic(result, types.DECIMAL)
        (pattern, name), *rest = words
        return m.branch(_spells(text, pattern), lambda: Constant(Decimal(name)), lambda: parse(text, tuple(rest)))

    words = (("[+-]?nan[0-9]*", "NaN"), (r"\+?inf(inity)?", "Infinity"), ("-inf(inity)?", "-Infinity"))
    return _convert(m, value, Decimal, exact, lambda text: parse(text, () if _is_digits(m, text) else words))


def _is_digits(m: Machine, text: ir.Expr) -> bool:
    """Whether a string was made from a number."""
    match m.definition(text):
        case ir.Call("text"):
            return True
        case ir.Call("if", (_, then, otherwise)):
            return _is_digits(m, then) and _is_digits(m, otherwise)
    return False


def _of_number(m: Machine, value: Value, real: Callable[..., object], use: Callable[[ir.Expr], Value]) -> Value:
    def one(held: Value) -> Value:
        if isinstance(held, Constant):
            return Constant(constant_fold(m, real, held.value))
        if not (expr := number(held)):
            raise Unsupported if is_opaque(held) else Crash
        return use(expr)

    return cases(m, value, one)


@function(round)
def _round(m: Machine, value: Value, ndigits: Value = NONE) -> Value:
    if not isinstance(ndigits, Constant) or (ndigits.value or 0) < 0:
        raise Unsupported

    def of_expr(expr: ir.Expr) -> Value:
        if expr.sort.kind == "decimal":
            return m.unknown("", types.INT if ndigits.value is None else types.DECIMAL)
        if expr.sort.kind == "integer" or ndigits.value is None:
            return Symbolic(expr if expr.sort.kind == "integer" else make("round", expr), types.INT)
        return Symbolic(make("round_to", expr, const(ndigits.value)), types.FLOAT)

    return _of_number(m, value, lambda held: round(held, ndigits.value), of_expr)


function(abs)(lambda m, value: unary(m, "abs", value))
function(divmod)(lambda m, a, b: tuple_of(binary(m, "floordiv", a, b), binary(m, "mod", a, b)))
function(pow)(lambda m, a, b: binary(m, "pow", a, b))
function(math.floor)(lambda m, value: _of_number(m, value, math.floor, lambda e: Symbolic(_floor(e), types.INT)))
function(math.ceil)(lambda m, value: _of_number(m, value, math.ceil, lambda e: Symbolic(_ceiling(e), types.INT)))
function(math.isnan)(lambda m, value: _of_number(m, value, math.isnan, lambda e: Constant(False)))
method(Decimal, "is_finite is_nan is_infinite")(lambda m, name, value: Constant(name == "is_finite"))


@method((int, float), "is_integer")
def _is_integer(m: Machine, value: Value) -> Value:
    def has_no_fraction(expr: ir.Expr) -> Value:
        return boolean(make("eq", make("mod", expr, _ONE), ZERO))

    return _of_number(m, value, lambda held: held == int(held), has_no_fraction)


def _is_infinite(m: Machine, expr: ir.Expr) -> ir.Expr:
    """Only text can spell an infinite number."""
    is_parsed = any(is_call(part, "parse_number") for part in ir.subexpressions(m.definition(expr)))
    return make("gt", make("abs", expr), const(sys.float_info.max)) if is_parsed else const(False)


@function(math.isinf)
def _isinf(m: Machine, value: Value) -> Value:
    return _of_number(m, value, math.isinf, lambda expr: boolean(_is_infinite(m, expr)))


@function(math.isfinite)
def _isfinite(m: Machine, value: Value) -> Value:
    return _of_number(m, value, math.isfinite, lambda expr: boolean(make("not", _is_infinite(m, expr))))


@function(math.isclose)
def _isclose(
    m: Machine, a: Value, b: Value, *, rel_tol: Value = Constant(1e-9), abs_tol: Value = Constant(0.0)
) -> Value:
    a, b = m.bind(_float(m, a)), m.bind(_float(m, b))
    gap = m.bind(unary(m, "abs", binary(m, "sub", a, b)), "_gap")
    limits = [binary(m, "mul", rel_tol, unary(m, "abs", one)) for one in (a, b)]
    if abs_tol != Constant(0.0):
        limits.append(abs_tol)
    fixed = [limit for limit in limits if isinstance(limit, Constant)]
    limits = [limit for limit in limits if limit not in fixed] + sorted(fixed, key=lambda limit: limit.value)[-1:]
    return boolean(disjoin(*(order(m, "le", gap, limit) for limit in limits)))


@method(Decimal, "as_tuple")
def _as_tuple(m: Machine, value: Value) -> Value:
    expr = number(value)
    assert expr
    parts = (m.unknown("", types.INT), m.unknown("", types.Opaque(tuple)), Symbolic(make("exponent", expr), types.INT))
    return tuple_of(*parts, cls=type(Decimal(0).as_tuple()))
