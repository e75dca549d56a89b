"""Dead code elimination, and the inlining of variables."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from contractc import ir
from contractc.ir.expressions import Body, bodies, with_bodies, with_evaluated
from contractc.rules.logic import is_call, is_path, names_in, size
from contractc.rules.passes.jumps import exits
from contractc.rules.rewrite import substitute

TEMPORARY = "_"
"""Starts the name of a variable that the author did not write."""
_MOST_INLINED = 12
_MOST_FORCED = 2000
_CONSTANT_TIME = frozenset({
    "not", "and", "or", "if", "eq", "ne", "lt", "le", "gt", "ge", "add", "sub", "mul", "div", "floordiv", "mod", "neg",
    "abs", "cast", "get", "index",
})  # fmt: skip


def assignment_counts(*body: ir.Statement) -> Counter[str]:
    return Counter(each.target.name for each in ir.statements(body) if isinstance(each, ir.Assign))


def read(*body: ir.Statement) -> set[str]:
    return names_in(*(expr for each in ir.statements(body) for expr in ir.evaluated(each)))


def without_dead_code(body: Body) -> Body:
    needed: set[str] = set()

    def matters(statement: ir.Statement) -> bool:
        return any(exits(statement)) or any(
            isinstance(each, ir.Refuse) or (isinstance(each, ir.Assign) and each.target.name in needed)
            for each in ir.statements([statement])
        )

    def prune(part: Body) -> Body:
        kept = []
        for statement in reversed(part):
            is_idle = isinstance(statement, ir.Assign) and statement.value == statement.target
            if not is_idle and matters(statement):
                kept.append(with_bodies(statement, prune))
                needed.update(names_in(*ir.evaluated(statement)))
        return tuple(reversed(kept))

    while True:
        count, result = len(needed), prune(body)
        if len(needed) == count:
            return result


def is_cheap(expr: ir.Expr) -> bool:
    """Whether it may be evaluated for each item of a loop, rather than once."""
    return all(
        isinstance(part, ir.Var | ir.Const | ir.Get | ir.Has)
        or (isinstance(part, ir.Call) and part.op in _CONSTANT_TIME)
        or (isinstance(part, ir.Call) and part.op == "len" and part.args[0].sort.kind == "list")
        or part.sort.kind in ("string", "date", "datetime", "duration")
        for part in ir.subexpressions(expr)
    )


def uses(expr: ir.Expr, is_repeated: bool = False) -> Iterator[tuple[str, bool]]:
    """Each use of a variable, and whether it is in the body of an `Each`."""
    if isinstance(expr, ir.Var):
        yield expr.name, is_repeated
    for at, operand in enumerate(ir.operands(expr)):
        yield from uses(operand, is_repeated or (isinstance(expr, ir.Each) and at > 0))


@dataclass
class _Life:
    """Where a variable is assigned and used. A place is a statement's number, with the loops around it."""

    assignments: list[tuple[int, tuple[int, ...]]] = field(default_factory=list)
    uses: list[tuple[int, tuple[int, ...]]] = field(default_factory=list)
    is_copied: bool = False


def inline(body: Body, *, forced: bool = False) -> Body:
    """With `forced`, even where that makes the code longer or slower."""
    lives: dict[str, _Life] = {}
    _survey(body, (), lives, [0])
    values: dict[str, ir.Expr] = {}

    def may_move(name: str, value: ir.Expr) -> bool:
        life = lives[name]
        if len(life.assignments) > 1 or not life.uses:
            return False
        (at, loops), last = life.assignments[0], life.uses[-1][0]
        if any(there[: len(loops)] != loops or place <= at for place, there in life.uses):
            return False
        deeper = {number for _, there in life.uses for number in there[len(loops) :]}
        for other in names_in(value):
            changes = lives[other].assignments if other in lives else ()
            if len(changes) > 1 and any(at < place < last or deeper.intersection(there) for place, there in changes):
                return False
        if forced:
            return size(value) * len(life.uses) <= _MOST_FORCED
        is_temporary = name.startswith(TEMPORARY) or life.is_copied
        if isinstance(value, ir.Var) or (isinstance(value, ir.Const) and value.sort.item is None):
            return True
        if is_path(value) and (is_temporary or isinstance(value, ir.Get)):
            return True
        if not is_temporary and _is_worth_its_name(value, is_in_loop=bool(loops)):
            return False
        is_no_slower = len(life.uses) == 1 and (not deeper or is_cheap(value))
        return is_no_slower and (is_temporary or size(value) <= _MOST_INLINED)

    def visit(part: Body) -> Body:
        kept = []
        for statement in part:
            statement = with_evaluated(statement, lambda expr: _with_values(expr, values))
            if isinstance(statement, ir.Assign) and may_move(statement.target.name, statement.value):
                values[statement.target.name] = statement.value
            else:
                kept.append(with_bodies(statement, visit))
        return tuple(kept)

    return visit(body)


def _is_worth_its_name(value: ir.Expr, *, is_in_loop: bool) -> bool:
    """A loop does without variables where it can, since it may then become a fold; but `enumerate` names its item."""
    if is_in_loop:
        return is_call(value, "index") and all(isinstance(part, ir.Var) for part in ir.operands(value))
    return isinstance(value, ir.Call) and value.op.startswith("parse_")


def _with_values(expr: ir.Expr, values: dict[str, ir.Expr]) -> ir.Expr:
    wanted = {name: values[name] for name in names_in(expr) if name in values}
    return substitute(expr, wanted) if wanted else expr


def _survey(body: Body, loops: tuple[int, ...], lives: dict[str, _Life], count: list[int]) -> None:
    for statement in body:
        at = count[0] = count[0] + 1
        for expr in ir.evaluated(statement):
            for name, is_repeated in uses(expr):
                lives.setdefault(name, _Life()).uses.append((at, (*loops, -at) if is_repeated else loops))
        if isinstance(statement, ir.Assign):
            lives.setdefault(statement.target.name, _Life()).assignments.append((at, loops))
            if isinstance(statement.value, ir.Var):
                lives[statement.value.name].is_copied = True
        for inner in bodies(statement):
            _survey(inner, (*loops, at) if isinstance(statement, ir.For) else loops, lives, count)
