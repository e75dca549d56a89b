"""Making expressions from others, with the same answers and the same lack of one."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Literal

from contractc import ir
from contractc.ir.expressions import rebuild
from contractc.rules.build import call, const

_TRUTHS = const(False), const(True)
_OPPOSITE: Mapping[str, str] = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}


def substitute(expr: ir.Expr, variables: Mapping[str, ir.Expr]) -> ir.Expr:
    """Put expressions in the place of free variables, renaming any loop variable that would clash with theirs."""
    if isinstance(expr, ir.Var):
        return variables.get(expr.name, expr)
    if not isinstance(expr, ir.Each):
        return rebuild(expr, lambda operand: substitute(operand, variables))
    inner = {name: value for name, value in variables.items() if name != expr.var}
    var = expr.var
    taken = {name for value in inner.values() for name in _names(value)}
    if var in taken:
        taken |= _names(expr)
        while var in taken:
            var += "_"
        inner[expr.var] = ir.Var(var, expr.over.sort.item or ir.Sort("any", nullable=True))
    body, where = substitute(expr.body, inner), expr.where and substitute(expr.where, inner)
    return ir.Each(expr.op, var, substitute(expr.over, variables), body, expr.sort, where)


def _names(expr: ir.Expr) -> set[str]:
    found = ir.subexpressions(expr)
    return {n.name if isinstance(n, ir.Var) else n.var for n in found if isinstance(n, ir.Var | ir.Each)}


def negate(expr: ir.Expr) -> ir.Expr:
    """`not expr`, with the negation pushed inwards."""
    return _negated(expr)


@lru_cache(maxsize=4096)
def _negated(expr: ir.Expr) -> ir.Expr:
    """The simplifier asks again for each part of a test, each time that it meets the test."""
    match expr:
        case ir.Const(value=ir.Json("true" | "false")):
            return const(not expr.value.value)
        # A nullable operand keeps its `not`s, which turn null into no answer.
        case ir.Call(op="not", args=(inner,)) if not inner.sort.nullable:
            return inner
        case ir.Call(op=op) if op in _OPPOSITE:
            return ir.Call(_OPPOSITE[op], expr.args, expr.sort)
        case ir.Call(op="and"):
            return disjoin(*map(negate, expr.args))
        case ir.Call(op="or"):
            return conjoin(*map(negate, expr.args))
        case ir.Call(op="if", args=(test, then, otherwise)) if then.sort.kind == otherwise.sort.kind == "boolean":
            return call("if", test, negate(then), negate(otherwise))
        case ir.Each(op="all" | "any"):
            return replace(expr, op="any" if expr.op == "all" else "all", body=negate(expr.body))
    return call("not", expr)


def conjoin(*tests: ir.Expr) -> ir.Expr:
    """`and` of any number of tests, flat and without needless constants or repeats."""
    return _connect("and", tests)


def disjoin(*tests: ir.Expr) -> ir.Expr:
    """`or`, as `conjoin`."""
    return _connect("or", tests)


def _connect(op: Literal["and", "or"], tests: tuple[ir.Expr, ...]) -> ir.Expr:
    neutral, decisive = _TRUTHS[op == "and"], _TRUTHS[op == "or"]
    flat = (part for test in tests for part in (test.args if isinstance(test, ir.Call) and test.op == op else (test,)))
    distinct = dict.fromkeys(flat)
    distinct.pop(neutral, None)
    kept = list(distinct)
    if decisive in distinct:
        del kept[kept.index(decisive) + 1 :]
    if len(kept) == 1 and kept[0].sort != neutral.sort:
        kept.append(neutral)
    return call(op, *kept) if len(kept) > 1 else kept[0] if kept else neutral
