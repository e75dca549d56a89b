"""Giving variables and labels back the names that their author chose, as far as those are distinct."""

import itertools
from collections.abc import Mapping
from dataclasses import replace

from contractc import ir
from contractc.ir.expressions import Body, rebuild, with_bodies, with_evaluated
from contractc.rules.passes.variables import TEMPORARY

_RESERVED = frozenset({"value", "args", "result", "context"})


def named(expr: ir.Expr, names: Mapping[str, str] | None = None, taken: frozenset[str] = _RESERVED) -> ir.Expr:
    """An expression as it goes into the IR."""
    names = names or {}
    if isinstance(expr, ir.Var):
        return replace(expr, name=names.get(expr.name, expr.name))
    if not isinstance(expr, ir.Each):
        return rebuild(expr, lambda operand: named(operand, names, taken))
    name = _free(expr.var, taken, "item", "other")
    inside = {**names, expr.var: name}, taken | {name}
    where = expr.where and named(expr.where, *inside)
    return ir.Each(expr.op, name, named(expr.over, names, taken), named(expr.body, *inside), expr.sort, where)


def named_function(function: ir.Function) -> ir.Function:
    names: dict[str, str] = {}
    taken: set[str] = set()
    bound = [_bound(each) for each in ir.statements(function.body)]
    for old in dict.fromkeys(filter(None, [*(parameter.name for parameter in function.parameters), *bound])):
        names[old] = _free(old, taken)
        taken.add(names[old])
    scope = frozenset(taken)

    def variable(old: ir.Var) -> ir.Var:
        return ir.Var(names[old.name], old.sort)

    def visit(body: Body) -> Body:
        return tuple(with_bodies(with_evaluated(own(each), lambda e: named(e, names, scope)), visit) for each in body)

    def own(statement: ir.Statement) -> ir.Statement:
        match statement:
            case ir.Assign():
                return replace(statement, target=variable(statement.target))
            case ir.For():
                return replace(statement, item=variable(statement.item))
            case ir.Block() | ir.Jump() if statement.label:
                return replace(statement, label=names[statement.label])
        return statement

    return replace(function, parameters=tuple(map(variable, function.parameters)), body=visit(function.body))


def _bound(statement: ir.Statement) -> str | None:
    match statement:
        case ir.Assign(target=var) | ir.For(item=var):
            return var.name
    return statement.label if isinstance(statement, ir.Block) else None


def _free(old: str, taken: set[str] | frozenset[str], *others: str) -> str:
    wanted = old.partition("#")[0].strip(TEMPORARY)
    wanted = wanted if wanted.isidentifier() and wanted.isascii() else "item"
    options = itertools.chain((wanted, *others), (f"{wanted}{n}" for n in itertools.count(2)))
    return next(option for option in options if option not in taken)
