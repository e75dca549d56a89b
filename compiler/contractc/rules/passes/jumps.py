"""Turning jumps out of blocks back into `else`, `break` and `continue`."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from contractc import ir
from contractc.ir.expressions import Body, bodies, with_bodies
from contractc.rules.logic import size
from contractc.rules.rewrite import conjoin, negate

BREAK, CONTINUE = ir.Jump("break"), ir.Jump("continue")
_MOST_COPIED = 6


def ends(body: Body) -> bool:
    """Whether it never runs on into what follows."""
    while body and isinstance(last := body[-1], ir.If):
        if not ends(last.then):
            return False
        body = last.otherwise
    return bool(body) and isinstance(body[-1], ir.Jump | ir.Return | ir.Refuse)


def exits(*body: ir.Statement) -> Iterator[ir.Jump | ir.Return]:
    """The statements that leave these, other than by refusing."""
    for statement in body:
        if isinstance(statement, ir.Jump | ir.Return):
            yield statement
        for inner in bodies(statement):
            yield from (found for found in exits(*inner) if not lands_at(found, statement))


def lands_at(jump: ir.Jump | ir.Return, statement: ir.Statement) -> bool:
    if isinstance(statement, ir.Block):
        return jump == ir.Jump("leave", statement.label)
    return isinstance(statement, ir.For) and jump in (BREAK, CONTINUE)


def branch(test: ir.Expr, then: Body, otherwise: Body = ()) -> Body:
    """An `If` in its plainest form: a branch that ends comes first, and what is left follows it."""
    if then == otherwise:
        return then
    if not then or (ends(otherwise) and (not ends(then) or _is_refusal(otherwise) > _is_refusal(then))):
        test, then, otherwise = negate(test), otherwise, then
    if otherwise and ends(then):
        return (*branch(test, then), *otherwise)
    if not otherwise and len(then) == 1 and isinstance(only := then[0], ir.If) and not only.otherwise:
        return (ir.If(conjoin(test, only.test), only.then),)
    return (ir.If(test, then, otherwise),)


def _is_refusal(body: Body) -> bool:
    return len(body) == 1 and isinstance(body[0], ir.Refuse)


def restructure(body: Body) -> Body:
    rest: list[ir.Statement] = []  # Backwards.
    for statement in reversed(body):
        following = rest[-1] if rest else None
        done = _in_tail((statement,), following) if isinstance(following, ir.Return | ir.Jump) else (statement,)
        done = tuple(part for each in done for part in _restructure_one(each, following))
        if ends(done):
            rest.clear()
        rest += reversed(done)
    return tuple(reversed(rest))


def _restructure_one(statement: ir.Statement, following: ir.Statement | None) -> Body:
    match statement:
        case ir.If():
            return branch(statement.test, restructure(statement.then), restructure(statement.otherwise))
        case ir.For():
            body = statement.body
            if body and isinstance(last := body[-1], ir.Block):
                body = (*body[:-1], *_replace_jumps(last.body, ir.Jump("leave", last.label), CONTINUE, last))
            body = restructure(_sink_continuation(restructure(body), CONTINUE))
            return (replace(statement, body=body),) if body else ()
        case ir.Block():
            leave = ir.Jump("leave", statement.label)
            if following and _may_be_copied(following):
                return restructure(_replace_jumps(statement.body, leave, following, statement))
            body = restructure(_sink_continuation(restructure(statement.body), leave))
            first = next((at for at, each in enumerate(body) if leave in exits(each)), None)
            return body if first is None else (*body[:first], replace(statement, body=body[first:]))
    return (statement,)


def _may_be_copied(statement: ir.Statement) -> bool:
    if isinstance(statement, ir.Jump):
        return statement.how == "leave"
    return isinstance(statement, ir.Return | ir.Refuse) and size(*ir.evaluated(statement)) <= _MOST_COPIED


def _replace_jumps(body: Body, leave: ir.Jump, other: ir.Statement, block: ir.Block) -> Body:
    """A block's body with another statement for each jump out of it; or the block, if a loop would take that."""
    loops = (each for each in ir.statements(body) if isinstance(each, ir.For))
    if other in (BREAK, CONTINUE) and any(leave in exits(each) for each in loops):
        return (block,)
    return _map_statements(body, lambda each: other if each == leave else each)


def _map_statements(body: Body, change: Callable[[ir.Statement], ir.Statement]) -> Body:
    return tuple(change(with_bodies(each, lambda inner: _map_statements(inner, change))) for each in body)


def _in_tail(body: Body, leave: ir.Jump | ir.Return) -> Body:
    """Without the copies of a statement that would only lead to that statement anyway."""
    if not body:
        return body
    *before, last = body
    if last == leave:
        return _in_tail(tuple(before), leave)
    if isinstance(last, ir.If):
        then, otherwise = _in_tail(last.then, leave), _in_tail(last.otherwise, leave)
        return (*before, ir.If(last.test, then, otherwise)) if then or otherwise else _in_tail(tuple(before), leave)
    if isinstance(last, ir.For) and isinstance(leave, ir.Jump) and leave.how == "leave":
        inner = (each for each in ir.statements(last.body) if isinstance(each, ir.For))
        if not any(leave in exits(each) for each in inner):
            with_breaks = _map_statements(last.body, lambda each: BREAK if each == leave else each)
            return (*before, replace(last, body=with_breaks))
    return body


def _sink_continuation(body: Body, leave: ir.Jump) -> Body:
    """With what follows each jump moved into the other branch of its `If`, wherever that takes no copying."""
    rest: Body = ()
    for statement in reversed(body):
        if leave not in exits(statement):
            rest = (statement, *rest)
        elif not rest or statement == leave:
            rest = _in_tail((_inside(statement, leave),), leave)
        elif isinstance(statement, ir.If) and (ends(statement.then) or (len(rest) == 1 and _may_be_copied(rest[0]))):
            then, otherwise = (arm if ends(arm) else (*arm, *rest) for arm in bodies(statement))
            if statement.otherwise:  # Or else it is `rest`, which has been done.
                otherwise = _sink_continuation(otherwise, leave)
            rest = (ir.If(statement.test, _sink_continuation(then, leave), otherwise),)
        else:
            rest = (statement, *rest)
    return rest


def _inside(statement: ir.Statement, leave: ir.Jump) -> ir.Statement:
    if not isinstance(statement, ir.If):
        return statement
    return with_bodies(statement, lambda arm: _sink_continuation(arm, leave))
