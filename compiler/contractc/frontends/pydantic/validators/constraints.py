"""Constraints that Pydantic checks after a validator has changed the value, as rules."""

import ast
from collections.abc import Iterator
from typing import Any

from contractc import ir
from contractc.frontends.pydantic.validators import operators
from contractc.frontends.pydantic.validators.conversions import lift
from contractc.frontends.pydantic.validators.library import length
from contractc.frontends.pydantic.validators.logic import finish
from contractc.frontends.pydantic.validators.values import Data, Known, Untranslatable, Value
from contractc.rules import call, disjoin, matches

_BOUNDS: dict[str, tuple[ir.Op, str]] = {
    "gt": ("gt", "must be greater than"),
    "ge": ("ge", "must be at least"),
    "lt": ("lt", "must be less than"),
    "le": ("le", "must be at most"),
    "min_length": ("ge", "length must be at least"),
    "max_length": ("le", "length must be at most"),
}


def constraint_rules(value: Value, constraints: dict[str, Any]) -> tuple[ir.Rule, ...]:
    absent = operators.is_none(value)
    tests = _constraint_tests(value, constraints)
    return tuple(ir.Rule(finish(disjoin(absent, test)), name, (text,)) for name, test, text in tests)


def _constraint_tests(value: Value, constraints: dict[str, Any]) -> Iterator[tuple[str, ir.Expr, str]]:
    if constraints.get("strip_whitespace"):
        value = Data(call("trim", lift(value).expr), lift(value).cls)
    for name, wanted in constraints.items():
        if wanted is None or name == "strip_whitespace":
            continue
        if name in _BOUNDS:
            op, text = _BOUNDS[name]
            measure = length(value) if "length" in name else value
            yield name, operators.order(op, measure, Known(wanted)), f"{text} {wanted}"
        elif name == "multiple_of" and lift(value).cls is type(wanted) is int:
            remainder = operators.binary(ast.Mod(), value, Known(wanted))
            yield name, operators.equal(remainder, Known(0)), f"must be a multiple of {wanted}"
        elif name == "patterns" and lift(value).cls is str:
            yield from (("pattern", matches(lift(value).expr, one), f"must match {one.source}") for one in wanted)
        else:
            raise Untranslatable
