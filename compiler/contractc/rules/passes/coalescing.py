"""Copy coalescing: one variable for several that are copied into each other and are never live at once."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from contractc import ir
from contractc.ir.expressions import Body, rebuild, with_bodies, with_evaluated
from contractc.rules.logic import names_in
from contractc.rules.operations import UPDATES
from contractc.rules.passes.jumps import BREAK, CONTINUE
from contractc.rules.passes.variables import TEMPORARY

Live = frozenset[str]


def coalesce(body: Body) -> Body:
    clashes: defaultdict[str, set[str]] = defaultdict(set)
    _live_before(body, frozenset(), {}, clashes)
    assignments = [each for each in ir.statements(body) if isinstance(each, ir.Assign)]
    homes = {each.target.name: each.target for each in assignments}
    groups = {name: {name} for name in homes}
    for assignment in assignments:
        source = _source(assignment.value) or _namesake(assignment)
        if source not in homes:
            continue
        ours, theirs = homes[assignment.target.name], homes[source]
        joined = groups[ours.name] | groups[theirs.name]
        sort = _common_sort(ours.sort, theirs.sort)
        if ours.name != theirs.name and sort and not any(clashes[name] & joined for name in joined):
            home = ir.Var(ours.name if theirs.name.startswith(TEMPORARY) else theirs.name, sort)
            groups[home.name] = joined
            homes.update(dict.fromkeys(joined, home))
    return _rename(body, homes)


def _source(value: ir.Expr) -> str:
    """The variable that a value is a copy or an update of."""
    if isinstance(value, ir.Call) and value.op in UPDATES:
        return _source(value.args[0])
    return value.name if isinstance(value, ir.Var) else ""


def _namesake(assignment: ir.Assign) -> str:
    """An earlier value of the author's variable, from which the new one is made."""
    stem = assignment.target.name.partition("#")[0] + "#"
    found = (name for name in names_in(assignment.value) if name.startswith(stem) and not stem.startswith(TEMPORARY))
    return min(found, default="")


def _common_sort(a: ir.Sort, b: ir.Sort) -> ir.Sort | None:
    return replace(a, nullable=a.nullable or b.nullable) if (a.kind, a.item) == (b.kind, b.item) else None


def _live_before(body: Body, live: Live, landings: Mapping[ir.Jump, Live], clashes: defaultdict[str, set[str]]) -> Live:
    for statement in reversed(body):
        match statement:
            case ir.Assign(target, value):
                live -= {target.name}
                for other in live - {value.name} if isinstance(value, ir.Var) else live:
                    clashes[target.name].add(other)
                    clashes[other].add(target.name)
            case ir.If():
                arms = (_live_before(arm, live, landings, clashes) for arm in (statement.then, statement.otherwise))
                live = frozenset().union(*arms)
            case ir.For():
                after, head = live, None
                while head != live:
                    head = live
                    live |= _live_before(statement.body, head, {**landings, BREAK: after, CONTINUE: head}, clashes)
            case ir.Block():
                leave = ir.Jump("leave", statement.label)
                live = _live_before(statement.body, live, {**landings, leave: live}, clashes)
            case ir.Jump():
                live = landings[statement]
            case _:
                live = frozenset()
        live |= names_in(*ir.evaluated(statement))
    return live


def _rename(body: Body, homes: Mapping[str, ir.Var]) -> Body:
    def visit(expr: ir.Expr) -> ir.Expr:
        return homes.get(expr.name, expr) if isinstance(expr, ir.Var) else rebuild(expr, visit)

    done = []
    for statement in body:
        statement = with_bodies(with_evaluated(statement, visit), lambda inner: _rename(inner, homes))
        if isinstance(statement, ir.Assign):
            statement = replace(statement, target=homes[statement.target.name])
        if not (isinstance(statement, ir.Assign) and statement.value == statement.target):
            done.append(statement)
    return tuple(done)
