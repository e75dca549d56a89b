"""From the statements that a front-end wrote, to rules and functions that read well.

    tidy → without_unknowns → tidy → to_rules, or else to_function

A front-end's statements assign each variable once, apart from those that carry state round a loop or out of one, and
leave loops and calls by jumping out of blocks. A value that depends on an earlier branch repeats that branch's test.
"""

from dataclasses import replace

from contractc import ir
from contractc.ir.expressions import Body, rebuild, with_bodies, with_expressions
from contractc.rules.passes.extraction import to_rules
from contractc.rules.passes.functions import to_expression, to_function
from contractc.rules.passes.names import restore_names
from contractc.rules.passes.tidying import tidy
from contractc.rules.passes.unknowns import ELIDED, without_unknowns
from contractc.rules.rewrite import substitute

__all__ = [
    "ELIDED",
    "as_rules",
    "restore_names",
    "tidy",
    "to_expression",
    "to_function",
    "to_rules",
    "without_unknowns",
]


def as_rules(rule: ir.Rule) -> tuple[ir.Rule, ...] | None:
    """A rule that calls a function as rules that call none, however long or slow; None if there are no such rules."""
    if not isinstance(rule.test, ir.Apply):
        return None
    function = rule.test.function
    results = (each.value for each in ir.statements(function.body) if isinstance(each, ir.Return))
    if not all(isinstance(result, ir.Const) and result.value.value is True for result in results):
        return None  # Rules are made of refusals only.
    arguments = dict(zip((parameter.name for parameter in function.parameters), rule.test.args, strict=True))
    for body in (function.body, _without_holes(function.body)):
        found = to_rules(tidy(_with_lists(body), forced=True), rule.code, forced=True)
        if found is not None:
            return tuple(_instantiate(each, rule, arguments) for each in found)
    return None


def _instantiate(rule: ir.Rule, whole: ir.Rule, arguments: dict[str, ir.Expr]) -> ir.Rule:
    message = tuple(
        part if isinstance(part, str) else restore_names(substitute(part, arguments)) for part in rule.message
    )
    return replace(whole, test=restore_names(substitute(rule.test, arguments)), code=rule.code, message=message)


def _without_holes(body: Body) -> Body:
    return tuple(
        replace(each, message=tuple(part if isinstance(part, str) else ELIDED for part in each.message))
        if isinstance(each, ir.Refuse)
        else with_bodies(each, _without_holes)
        for each in body
    )


def _with_lists(body: Body) -> Body:
    """Sets only make a function quicker, and lists mean the same."""

    def as_list(expr: ir.Expr) -> ir.Expr:
        expr = rebuild(expr, as_list)
        if expr.sort.kind != "set":
            return expr
        sort = replace(expr.sort, kind="list")
        if isinstance(expr, ir.Call):
            return expr.args[0] if expr.op == "to_set" else ir.Call("append", expr.args, sort)
        return replace(expr, sort=sort) if isinstance(expr, ir.Var) else expr

    def targets(inner: Body) -> Body:
        return tuple(
            replace(each, target=ir.Var(each.target.name, as_list(each.target).sort))
            if isinstance(each, ir.Assign)
            else with_bodies(each, targets)
            for each in inner
        )

    return targets(with_expressions(body, as_list))
