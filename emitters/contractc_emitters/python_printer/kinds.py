"""What the tests on the way have settled about the JSON kinds of values, so that a cast need not check it again."""

from collections.abc import Collection, Mapping
from typing import TypeAlias

from contractc.api import ir

Kinds: TypeAlias = frozenset[str]
"""Names of Python's classes, and `None`."""
Known: TypeAlias = Mapping[ir.Expr, Kinds]

NULL = frozenset({"None"})
EVERY = NULL | {"bool", "int", "float", "str", "list", "dict"}
CLASSES: Mapping[str, tuple[str, ...]] = {
    "null": (),
    "boolean": ("bool",),
    "integer": ("int",),
    "number": ("int", "float"),
    "decimal": ("str", "int", "float"),
    "list": ("list",),
    "map": ("dict",),
    "object": ("dict",),
    **dict.fromkeys(("string", "date", "time", "datetime", "duration"), ("str",)),
}
TESTS = {f"is_{kind}": CLASSES[kind] for kind in ("boolean", "integer", "number", "string", "list", "map")}


def allowed(sort: ir.Sort) -> Kinds:
    kinds = frozenset(CLASSES.get(sort.kind, EVERY))
    return kinds | NULL if sort.nullable else kinds - NULL


def uncast(expr: ir.Expr) -> ir.Expr:
    while isinstance(expr, ir.Call) and expr.op == "cast":
        expr = expr.args[0]
    return expr


def kinds_of(expr: ir.Expr, known: Known) -> Kinds:
    # A NamedTuple is an object that may be sent as an array.
    kinds = allowed(expr.sort) | ({"list"} if expr.sort.kind == "object" else set())
    if isinstance(expr, ir.Call) and expr.op == "cast":
        return kinds & kinds_of(expr.args[0], known)
    return kinds & known.get(expr, EVERY) if known else kinds


def learn(known: Known, test: ir.Expr, holds: bool = True) -> Known:
    """What is known once a test has had this outcome."""
    match test:
        case ir.Call(op="not", args=[inner]):
            return learn(known, inner, not holds)
        case ir.Call(op="and" | "or") if holds == (test.op == "and"):
            for part in test.args:
                known = learn(known, part, holds)
        case ir.Call(op="and" | "or"):
            return common([learn(known, part, holds) for part in test.args])
        case ir.Call(op="eq" | "ne", args=[subject, ir.Const(value=ir.Json("null"))]):
            return _narrowed(known, subject, NULL, holds == (test.op == "eq"))
        case ir.Call(op="truthy", args=[subject]) if holds:
            return _narrowed(known, subject, NULL, False)
        case ir.Call(op=op, args=[subject]) if op in TESTS:
            return _narrowed(known, subject, frozenset(TESTS[op]), holds)
    return known


def _narrowed(known: Known, subject: ir.Expr, kinds: Kinds, is_among: bool) -> Known:
    before = kinds_of(subject, known)
    return {**known, uncast(subject): before & kinds if is_among else before - kinds}


def forget(known: Known, names: Collection[str]) -> Known:
    """Without what depends on some variables."""
    return {
        expr: kinds
        for expr, kinds in known.items()
        if not any(isinstance(part, ir.Var) and part.name in names for part in ir.subexpressions(expr))
    }


def common(ways: list[Known]) -> Known:
    """What is known wherever several ways meet."""
    first, *rest = ways or [{}]
    shared = (expr for expr in first if all(expr in other for other in rest))
    return {expr: first[expr].union(*(other[expr] for other in rest)) for expr in shared}
