"""Making a rule as cheap as its source: a set for each list that a loop searches, and a copy of what a loop alters."""

from dataclasses import replace

from contractc import ir
from contractc.ir.expressions import Body, rebuild, with_bodies, with_evaluated
from contractc.rules.logic import fresh, is_call, is_path, names_in
from contractc.rules.operations import UPDATES
from contractc.rules.passes.variables import assignment_counts
from contractc.rules.sorts import item_sort

_COPIES = {"list": ("concat", ir.Json("[]")), "map": ("merge", ir.Json("{}"))}


def with_sets(body: Body) -> Body:
    """Each such variable gains a twin that is assigned beside it. The list itself may then be dead code."""
    searched: set[str] = set()
    for statement in ir.statements(body):
        roots = [
            part
            for each in ir.subexpressions(*ir.evaluated(statement))
            if isinstance(each, ir.Each)
            for part in ir.operands(each)[1:]
        ]
        if isinstance(statement, ir.For):
            inner = (each for each in ir.statements(statement.body))
            roots += (expr for each in inner for expr in ir.evaluated(each))
        searched.update(name for expr in ir.subexpressions(*roots) if (name := _searched_list(expr)))
    assignments = [each for each in ir.statements(body) if isinstance(each, ir.Assign)]
    twins = {
        each.target.name: fresh(each.target.name.partition("#")[0], ir.Sort("set", item_sort(each.target.sort)))
        for each in assignments
        if each.target.name in searched and not each.target.sort.nullable
    }
    for each in assignments:  # Building a set anew for each item would cost more than searching the list.
        if each.target.name in names_in(each.value) and not _is_append(each):
            twins.pop(each.target.name, None)
    return _with_twins(body, twins) if twins and assignment_counts(*body) else body


def with_copies(body: Body) -> Body:
    """A variable that starts as part of the input is copied once, so that a loop may update it in place."""

    def updated_in_loops(part: Body) -> set[str]:
        loops = (each for each in ir.statements(part) if isinstance(each, ir.For))
        inside = (
            each for each in ir.statements(loops) if isinstance(each, ir.Assign) and is_call(each.value, *UPDATES)
        )
        return {each.target.name for each in inside if ir.operands(each.value)[0] == each.target}

    done, wanted = list(body), updated_in_loops(body)
    for at, statement in enumerate(body if wanted else ()):
        if isinstance(statement, ir.Assign) and statement.target.name in wanted and is_path(statement.value):
            sort = statement.target.sort
            if sort.kind in _COPIES and not sort.nullable and statement.value.sort == sort:
                op, empty = _COPIES[sort.kind]
                done[at] = replace(statement, value=ir.Call(op, (ir.Const(empty, sort), statement.value), sort))
    return tuple(with_bodies(each, with_copies) for each in done) if wanted else body


def _searched_list(expr: ir.Expr) -> str | None:
    match expr:
        case ir.Call("contains", (ir.Var(name, ir.Sort("list")), _)):
            return name
    return None


def _is_append(statement: ir.Assign) -> bool:
    match statement.value:
        case ir.Call("append", (ir.Var(name), _)):
            return name == statement.target.name
    return False


def _with_twins(body: Body, twins: dict[str, ir.Var]) -> Body:
    def visit(expr: ir.Expr) -> ir.Expr:
        expr = rebuild(expr, visit)
        if isinstance(expr, ir.Call) and (name := _searched_list(expr)) in twins:
            return replace(expr, args=(twins[name], expr.args[1]))
        return expr

    done: list[ir.Statement] = []
    for statement in body:
        statement = with_bodies(with_evaluated(statement, visit), lambda inner: _with_twins(inner, twins))
        if isinstance(statement, ir.Assign) and (twin := twins.get(statement.target.name)):
            value = statement.value
            if _is_append(statement):
                update = ir.Call("insert", (twin, ir.operands(value)[1]), twin.sort)
            else:
                update = ir.Call("to_set", ir.operands(value) if is_call(value, "distinct") else (value,), twin.sort)
            done.append(ir.Assign(twin, update))
        done.append(statement)
    return tuple(done)
