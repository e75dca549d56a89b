"""Running the interpreter on one validator, and making rules of what it leaves."""

import functools
import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, cast

from pydantic_core import PydanticUseDefault

from contractc import ir
from contractc.frontends.pydantic import known
from contractc.frontends.pydantic.schemas import function_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.validators.context import RECORD, Context
from contractc.frontends.python.deferred import signature_of
from contractc.ir.expressions import Body, with_bodies, with_holes
from contractc.pyeval.calls import callee_of
from contractc.pyeval.interpreter import Interpreter
from contractc.pyeval.machine import Machine
from contractc.pyeval.methods import is_builtin
from contractc.pyeval.signals import Crash, OutOfFuel, PathEnded, Reason
from contractc.pyeval.values import Error, Value
from contractc.rules import describe, passes
from contractc.rules.logic import TRUE
from contractc.rules.passes import ELIDED
from contractc.rules.sorts import BOOLEAN

ACCEPT = ir.Return(TRUE)
INVALID = "Invalid input"
DEFAULT = "default"
"""The hook that gives a step's field its default."""
FAULT = "the translator failed on it"


@dataclass(frozen=True, slots=True)
class Program:
    body: Body
    """Tidy, and free of unknown values."""
    lost_refusal: Reason | None
    lost_result: Reason | None
    has_failed: bool = False
    """Whether nothing at all is known of the code."""


def interpret(context: Context, path: Callable[[Machine], object], accept: ir.Return) -> tuple[Program, Machine]:
    """`path` makes the call, and ends each way through it. `accept` is what to do where that is not known."""
    m = Interpreter(context.scope.outlines.provenance, context)
    try:
        with suppress(PathEnded, Crash):
            path(m)
        body, unknowns = m.program()
        body, refusals, results = passes.without_unknowns(passes.tidy((*body, accept)), unknowns, accept)
        return Program(passes.tidy(body), next(iter(refusals), None), next(iter(results), None)), m
    except (OutOfFuel, RecursionError):
        why = Reason("", "it is too long to follow")
    except Exception as error:  # One odd validator must not stop a whole build.
        why = m.reason(f"{FAULT} ({type(error).__name__})")
    return Program((accept,), why, why, has_failed=True), m


def invoke(
    m: Machine, function: Any, args: Sequence[Value], finish: Callable[[Value], None], **keywords: Value
) -> None:
    """Call a function, and `finish` each value that it returns, on that value's own path."""

    def outside(value: Value) -> None:
        handlers, m.handlers = m.handlers, []
        try:
            finish(value)
        finally:
            m.handlers = handlers

    def escape(signal: Error) -> None:
        default = m.hooks.get(DEFAULT) if signal.cls is PydanticUseDefault else None
        outside(cast(Value, default()) if default else m.unknown())

    plain, m.escape = underlying(function), escape
    is_interpreted = inspect.isfunction(plain) and not is_builtin(plain) and not inspect.isgeneratorfunction(plain)
    m.takes_result = outside if is_interpreted else None
    result = m.call(callee_of(m, function), args, keywords)
    m.takes_result = None
    outside(result)


def underlying(function: Any) -> Any:
    while isinstance(function, functools.partial) or inspect.ismethod(function):
        function = function.func if isinstance(function, functools.partial) else function.__func__
    return function


def name_of(node: Node) -> str:
    """The code of a validator's issues, and the name of its function."""
    name = getattr(underlying(known.authored(function_of(node))), "__name__", "")
    return name if name.isidentifier() else "value_error"


def parameter_of(node: Node) -> str:
    """What the author calls the validated value."""
    try:
        return next(iter(signature_of(function_of(node)).parameters), "value").strip("_") or "value"
    except Exception:
        return "value"


def as_rules(body: Body, node: Node, value: ir.Var) -> tuple[ir.Rule, ...]:
    """One rule for each refusal, or else one that calls a function."""
    code = name_of(node)
    found = passes.to_rules(body, code)
    if found is None:
        call = passes.to_function(with_messages(body), code, {value: parameter_of(node), RECORD: "data"}, BOOLEAN)
        return (ir.Rule(call, code, (INVALID,)),)
    return tuple(_finish_rule(rule) for rule in found)


def _finish_rule(rule: ir.Rule) -> ir.Rule:
    test = passes.restore_names(rule.test)
    message = _join_text(with_holes(rule.message, passes.restore_names))
    return replace(
        rule, test=test, message=(f"must satisfy {describe(test)}",) if message in ((), (ELIDED,)) else message
    )


def with_messages(body: Body) -> Body:
    def with_message(refusal: ir.Refuse) -> ir.Refuse:
        message = _join_text(refusal.message)
        return replace(refusal, message=(INVALID,) if message in ((), (ELIDED,)) else message)

    return tuple(
        with_message(each) if isinstance(each, ir.Refuse) else with_bodies(each, with_messages) for each in body
    )


def _join_text(message: tuple[str | ir.Expr, ...]) -> tuple[str | ir.Expr, ...]:
    parts: list[str | ir.Expr] = []
    for part in message:
        part = part.value.value if isinstance(part, ir.Const) and isinstance(part.value.value, str) else part
        if isinstance(part, str) and parts and isinstance(parts[-1], str):
            parts[-1] += part
        elif part != "":
            parts.append(part)
    return tuple(parts)


def reads_record(body: Body) -> bool:
    return any(RECORD in ir.subexpressions(*ir.evaluated(each)) for each in ir.statements(body))
