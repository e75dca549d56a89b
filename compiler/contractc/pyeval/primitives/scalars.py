"""Strings, numbers and other scalars as operands."""

from decimal import Decimal
from numbers import Real

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.constants import as_symbolic
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import cases, class_of
from contractc.pyeval.signals import Crash, Unsupported
from contractc.pyeval.values import Symbolic, Value, has_type, is_opaque
from contractc.rules import cast, const, negate
from contractc.rules.logic import ZERO, either, make
from contractc.rules.sorts import INTEGER

NUMBERS = (bool, int, float, Real, Decimal)
TEXTS = (str, bytes)


def scalar(value: Value) -> tuple[ir.Expr, types.Scalar] | None:
    found = as_symbolic(value)
    return (found.expr, found.type) if found and isinstance(found.type, types.Scalar) else None


def unknown_test(m: Machine, *values: Value) -> ir.Expr:
    """A test that is not known, for the same reason as one of some values if there is one."""
    return m.unknown_test(m.reason_of(*values))


def number(value: Value) -> ir.Expr | None:
    """The expression for a number, with a boolean as 0 or 1."""
    found = scalar(value)
    if not found or found[1].base not in NUMBERS:
        return None
    return either(found[0], const(1), ZERO, INTEGER) if found[1].base is bool else found[0]


def family(type_: types.Type) -> object:
    """What is the same for the types whose values may be equal."""
    if isinstance(type_, types.Scalar):
        return Real if type_.base in NUMBERS else type_.base or type_.cls
    return type_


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


def as_index(m: Machine, value: Value) -> ir.Expr | None:
    """The expression for one case of a position; None if it is no integer. A number in JSON may be one."""
    found = number(value)
    if found and has_type(value, types.Scalar) and value.type == types.REAL:
        m.fail_if(negate(make("is_integer", found)), TypeError)
        return cast(found, INTEGER)
    return found if found and found.sort.kind == "integer" else None
