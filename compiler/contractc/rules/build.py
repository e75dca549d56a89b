"""Typed constructors. An operand may be nullable: where it is null, the operation has no answer."""

from dataclasses import replace
from typing import Literal, TypeAlias

from contractc import ir
from contractc.rules.operations import OPERATIONS
from contractc.rules.printing import spelling
from contractc.rules.sorts import BOOLEAN, SortError, item_sort, sort_name, sort_of_value

LoopOp: TypeAlias = Literal["all", "any", "map", "sort_by"]


def call(op: str, *args: ir.Expr) -> ir.Call:
    signature = OPERATIONS[op].signature
    sorts = [arg.sort for arg in args]
    sort = signature.gives(*sorts) if signature.arity in (None, len(args)) else None
    if sort is None:
        given = " and ".join(map(sort_name, sorts)) or "nothing"
        raise SortError(f"`{spelling(op)}` takes {signature.takes}, but was given {given}")
    return ir.Call(op, args, sort)


def cast(expr: ir.Expr, sort: ir.Sort) -> ir.Expr:
    """The same JSON value, read as another sort. It has no answer if it is of another kind."""
    if isinstance(expr, ir.Call) and expr.op == "cast" and expr.sort.kind == "any":
        expr = expr.args[0]
    if isinstance(expr, ir.Const):
        return ir.Const(expr.value, sort)
    return expr if expr.sort == sort else ir.Call("cast", (expr,), sort)


def const(value: object, sort: ir.Sort | None = None) -> ir.Const:
    """A JSON value. Give the sort of a decimal or temporal one, which is spelled as a string."""
    try:
        return ir.Const(ir.Json.of(value), sort or sort_of_value(value))
    except (TypeError, ValueError):
        raise SortError(f"a rule cannot hold {value!r}") from None


def get(target: ir.Expr, field: ir.Field, sort: ir.Sort) -> ir.Get:
    """Read a field whose type has this sort. The result is nullable too if the field can be absent with no default."""
    if target.sort.kind != "object":
        raise SortError(f"only an object has fields, but `{field.name}` was asked of {sort_name(target.sort)}")
    if not field.required and field.default is None:
        sort = replace(sort, nullable=True)
    return ir.Get(target, field.key, sort, field.lookup, field.required, field.default)


def item_of(name: str, over: ir.Expr) -> ir.Var:
    """The variable for an `each` over a list."""
    if over.sort.kind != "list":
        raise SortError(f"`for` takes a list, but was given {sort_name(over.sort)}")
    return ir.Var(name, item_sort(over.sort))


def each(op: LoopOp, var: str, over: ir.Expr, body: ir.Expr, where: ir.Expr | None = None) -> ir.Each:
    item_of(var, over)
    if where is not None and where.sort.kind != "boolean":
        raise SortError(f"`if` takes a boolean, but was given {sort_name(where.sort)}")
    if op == "sort_by":
        call("lt", body, body)
        return ir.Each(op, var, over, body, replace(over.sort, nullable=False), where)
    if op != "map" and body.sort.kind != "boolean":
        raise SortError(f"`{op}` takes booleans, but was given {sort_name(body.sort)}")
    return ir.Each(op, var, over, body, ir.Sort("list", body.sort) if op == "map" else BOOLEAN, where)


def matches(text: ir.Expr, pattern: ir.Pattern) -> ir.Matches:
    if text.sort.kind != "string":
        raise SortError(f"`matches` takes a string, but was given {sort_name(text.sort)}")
    return ir.Matches(text, pattern)
