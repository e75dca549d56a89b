"""What a printer needs to know of a function, so that its code is as cheap as the source's."""

from collections.abc import Iterator

from contractc import ir
from contractc.ir.expressions import bodies
from contractc.rules.operations import UPDATES

__all__ = ["is_update", "updated_in_place"]

_SHARING = frozenset({"cast", "get", "if", "index", "max", "min"})
"""Those whose result may be one of their operands, or a part of one."""
_HOLDING = UPDATES | {"list", "record"}


def is_update(statement: ir.Statement) -> bool:
    """Whether it has the form `items = append(items, ...)`."""
    return (
        isinstance(statement, ir.Assign)
        and isinstance(value := statement.value, ir.Call)
        and value.op in UPDATES
        and isinstance(first := value.args[0], ir.Var)
        and first.name == statement.target.name
    )


def updated_in_place(function: ir.Function) -> frozenset[str]:
    """The variables whose updates may alter their value rather than copy it, because nothing else holds it then."""
    order = list(_in_loops(function.body, ()))
    updates: dict[str, list[int]] = {}
    first: dict[str, int] = {}
    shared = {parameter.name for parameter in function.parameters}
    for at, (statement, _) in enumerate(order):
        if isinstance(statement, ir.Assign):
            first.setdefault(statement.target.name, at)
            if is_update(statement):
                updates.setdefault(statement.target.name, []).append(at)
            elif not _is_new(statement.value):
                shared.add(statement.target.name)
    for at, (statement, loops) in enumerate(order):
        for name in set(_kept(statement)) & updates.keys() - shared:
            repeating = set(loops) - set(order[first[name]][1])
            if updates[name][-1] >= at or any(repeating.intersection(order[other][1]) for other in updates[name]):
                shared.add(name)
    return frozenset(updates.keys() - shared)


def _in_loops(body: tuple[ir.Statement, ...], loops: tuple[int, ...]) -> Iterator[tuple[ir.Statement, tuple[int, ...]]]:
    for statement in body:
        yield statement, loops
        for inner in bodies(statement):
            yield from _in_loops(inner, (*loops, id(statement)) if isinstance(statement, ir.For) else loops)


def _is_new(expr: ir.Expr) -> bool:
    if isinstance(expr, ir.Each):
        return not (isinstance(expr.body, ir.Var) and expr.where is None)  # Which a printer may leave out.
    return isinstance(expr, ir.Const) or (isinstance(expr, ir.Call) and expr.op not in _SHARING)


def _kept(statement: ir.Statement) -> Iterator[str]:
    """The variables whose values something else may hold once a statement has run."""
    roots = ir.evaluated(statement)
    held = list(roots) if isinstance(statement, ir.Assign | ir.For) else []
    for expr in ir.subexpressions(*roots):
        match expr:
            case ir.Call() if expr.op in _HOLDING:
                held += expr.args[expr.op in UPDATES :]
            case ir.Call(op="cast" | "if") | ir.Apply():
                held += expr.args
            case ir.Call(op="get"):
                held.append(expr.args[2])
            case ir.Each():
                held.append(expr.body)
    return (expr.name for expr in held if isinstance(expr, ir.Var))
