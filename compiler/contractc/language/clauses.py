"""A whole `check`, `requires` or `ensures`: its test, code, message and place."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from contractc import ir, rules
from contractc.language import syntax
from contractc.language.expressions import Checker, Environment
from contractc.language.problems import Problems, problem

Kind = Literal["check", "requires", "ensures"]

_CODES = {"check": "CHECK_FAILED", "requires": "PRECONDITION_FAILED", "ensures": "POSTCONDITION_FAILED"}


def lower_rules(
    nodes: Iterable[syntax.Rule], kind: Kind, environment: Environment, problems: Problems
) -> tuple[ir.Rule, ...]:
    lowered = []
    for node in nodes:
        with problems.collecting():
            lowered.append(_rule(node, kind, environment))
    return tuple(lowered)


def _rule(node: syntax.Rule, kind: Kind, environment: Environment) -> ir.Rule:
    test = Checker(environment, node.span).check(node.test).expr
    if test.sort.kind != "boolean":
        message = f"A rule is true or false, but this is {rules.sort_name(test.sort)}. Compare it with something."
        raise problem("rule", message, node.span)
    details = Checker(replace(environment, predicates=dict.fromkeys(environment.predicates)), node.span)
    parts: list[str | ir.Expr] = []
    for part in (f"expected {rules.describe(test)}",) if node.message is None else node.message:
        if not isinstance(part, str):
            parts.append(_shown(part, details))
        elif parts and isinstance(parts[-1], str):
            parts[-1] += part
        else:
            parts.append(part)
    if node.at and kind != "check":
        raise problem("rule", "Only a `check` has a place: a tool's violation has a code and a message.", node.at.span)
    at = _place(node.at, details) if node.at else ()
    return ir.Rule(test, node.code or _CODES[kind], tuple(parts), at, node.span)


def _shown(node: syntax.Expression, checker: Checker) -> ir.Expr:
    expr = checker.check(node).expr
    if expr.sort.kind in ("list", "map", "object", "any"):
        raise problem("rule", f"A message shows a single value, but this is {rules.sort_name(expr.sort)}.", node.span)
    return expr


def _place(node: syntax.Expression, checker: Checker) -> ir.Path:
    expr = checker.check(node).expr
    steps: list[str | int] = []
    while True:
        match expr:
            case ir.Var():
                return tuple(reversed(steps))
            case ir.Get():
                steps.append(expr.key)
                expr = expr.target
            case ir.Call(op="index", args=(whole, ir.Const() as key)) if whole.sort.kind != "string":
                steps.append(key.value.value)
                expr = whole
            case _:
                raise problem("rule", "`at` takes a field, such as `end` or `items[0].name`.", node.span)
