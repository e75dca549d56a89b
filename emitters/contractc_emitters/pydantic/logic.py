"""Building tests that read as a person would write them."""

from dataclasses import replace
from typing import TypeAlias

from contractc.api import ir

BOOLEAN, INTEGER, STRING = ir.Sort("boolean"), ir.Sort("integer"), ir.Sort("string")
TRUE, FALSE = ir.Const(ir.Json("true"), BOOLEAN), ir.Const(ir.Json("false"), BOOLEAN)
NULL = ir.Const(ir.Json("null"), ir.Sort("null", nullable=True))

Facts: TypeAlias = frozenset[ir.Expr]
"""Tests that are known to be true."""

_OPPOSITES: dict[str, str] = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}


def test(op: str, *args: ir.Expr) -> ir.Expr:
    return ir.Call(op, args, BOOLEAN)


def integer(value: int) -> ir.Expr:
    return ir.Const(ir.Json.of(value), INTEGER)


def length(expr: ir.Expr) -> ir.Expr:
    return ir.Call("len", (expr,), INTEGER)


def present(expr: ir.Expr) -> ir.Expr:
    return test("ne", expr, NULL)


def conjoin(*tests: ir.Expr) -> ir.Expr:
    return _joined("and", tests, TRUE, FALSE)


def disjoin(*tests: ir.Expr) -> ir.Expr:
    return _joined("or", tests, FALSE, TRUE)


def _joined(op: str, tests: tuple[ir.Expr, ...], neutral: ir.Expr, decisive: ir.Expr) -> ir.Expr:
    flat = [part for one in tests for part in (one.args if isinstance(one, ir.Call) and one.op == op else (one,))]
    parts = [part for part in dict.fromkeys(flat) if part != neutral]
    if decisive in parts:
        parts = parts[: parts.index(decisive) + 1]
    return test(op, *parts) if len(parts) > 1 else parts[0] if parts else neutral


def negate(expr: ir.Expr) -> ir.Expr:
    match expr:
        case ir.Const() if expr in (TRUE, FALSE):
            return FALSE if expr == TRUE else TRUE
        case ir.Call(op="not"):
            return expr.args[0]
        case ir.Call(op="and" | "or"):
            return (disjoin if expr.op == "and" else conjoin)(*map(negate, expr.args))
        case ir.Call() if expr.op in ("eq", "ne") or (expr.op in _OPPOSITES and not any(map(_may_be_nan, expr.args))):
            return replace(expr, op=_OPPOSITES[expr.op])
    return test("not", expr)


def _may_be_nan(expr: ir.Expr) -> bool:
    return isinstance(expr, ir.Call) and expr.sort.kind == "number" and expr.op != "seconds"


def learn(facts: Facts, true: ir.Expr) -> Facts:
    match true:
        case ir.Call(op="and"):
            return facts.union(*(learn(frozenset(), part) for part in true.args))
        case ir.Call(op="not", args=(ir.Call(op="and" | "or" | "not" | "eq" | "ne") as inner,)):
            return learn(facts, negate(inner))
    return facts | {true}
