"""Giving variables and labels back the names that their author chose, as far as those are distinct."""

import itertools
from collections.abc import Mapping
from dataclasses import replace

from contractc import ir
from contractc.ir.expressions import Body, rebuild, with_bodies, with_evaluated, with_expressions
from contractc.rules.passes.variables import TEMPORARY

_RESERVED = frozenset({"value", "args", "result", "context"})


def restore_names(expr: ir.Expr, names: Mapping[str, str] | None = None, taken: frozenset[str] = _RESERVED) -> ir.Expr:
    """An expression as it goes into the IR."""
    names = names or {}
    if isinstance(expr, ir.Var):
        return replace(expr, name=names.get(expr.name, expr.name))
    if not isinstance(expr, ir.Each):
        return rebuild(expr, lambda operand: restore_names(operand, names, taken))
    name = _free(expr.var, taken, "item", "other")
    inside = {**names, expr.var: name}, taken | {name}
    where = expr.where and restore_names(expr.where, *inside)
    return ir.Each(
        expr.op, name, restore_names(expr.over, names, taken), restore_names(expr.body, *inside), expr.sort, where
    )


def restore_function_names(function: ir.Function) -> ir.Function:
    names: dict[str, str] = {}
    taken: set[str] = set()
    bound = [_bound(each) for each in ir.statements(function.body)]
    stems = {_stem(name) for name in filter(None, bound)}
    for old in (parameter.name for parameter in function.parameters):
        # Where the author gives a parameter a new value, that keeps the name.
        names[old] = _free("original" if _stem(old) in stems else old, taken)
        taken.add(names[old])
    for old in sorted(dict.fromkeys(filter(None, bound)), key=lambda name: name.startswith(TEMPORARY)):
        if old not in names:
            names[old] = _free(old, taken)
            taken.add(names[old])
    scope = frozenset(taken)
    body = with_expressions(rename(function.body, names), lambda expr: restore_names(expr, None, scope))
    parameters = tuple(ir.Var(names[old.name], old.sort) for old in function.parameters)
    return replace(function, parameters=parameters, body=body)


def rename(body: Body, names: Mapping[str, str]) -> Body:
    """With other names for some variables and labels."""

    def variable(expr: ir.Expr) -> ir.Expr:
        if isinstance(expr, ir.Var):
            return ir.Var(names.get(expr.name, expr.name), expr.sort)
        if isinstance(expr, ir.Each):
            expr = replace(expr, var=names.get(expr.var, expr.var))
        return rebuild(expr, variable)

    def own(statement: ir.Statement) -> ir.Statement:
        match statement:
            case ir.Assign(target):
                return replace(statement, target=ir.Var(names.get(target.name, target.name), target.sort))
            case ir.For(item):
                return replace(statement, item=ir.Var(names.get(item.name, item.name), item.sort))
            case ir.Block() | ir.Jump():
                return replace(statement, label=names.get(statement.label, statement.label))
        return statement

    return tuple(with_bodies(with_evaluated(own(each), variable), lambda inner: rename(inner, names)) for each in body)


def _bound(statement: ir.Statement) -> str | None:
    match statement:
        case ir.Assign(target=var) | ir.For(item=var):
            return var.name
    return statement.label if isinstance(statement, ir.Block) else None


def _stem(name: str) -> str:
    return name.partition("#")[0].strip(TEMPORARY)


def _free(old: str, taken: set[str] | frozenset[str], *others: str) -> str:
    wanted = _stem(old)
    wanted = wanted if wanted.isidentifier() and wanted.isascii() else "item"
    options = itertools.chain((wanted, *others), (f"{wanted}{n}" for n in itertools.count(2)))
    return next(option for option in options if option not in taken)
