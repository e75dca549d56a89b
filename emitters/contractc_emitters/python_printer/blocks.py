"""Statements without labelled blocks, which Python lacks.

A jump becomes the statement that it leads to, an `else`, or a `break`. Where none of those will do, it sets a flag.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

from contractc.api import ir

Body: TypeAlias = tuple[ir.Statement, ...]

_BOOLEAN = ir.Sort("boolean")
_BREAK = ir.Jump("break")
# Past these, repeating a statement or nesting one more `else` reads worse than a flag.
_MOST_REPEATED = 8
_MOST_NESTED = 3


def ends(body: Sequence[ir.Statement]) -> bool:
    """Whether no way through some statements, which have no blocks, reaches what follows them."""
    last = body[-1] if body else None
    if isinstance(last, ir.If):
        return ends(last.then) and ends(last.otherwise)
    return isinstance(last, ir.Jump | ir.Return | ir.Refuse)


def without_blocks(body: Body) -> Body:
    done: list[ir.Statement] = []
    for statement, following in zip(body, [*body[1:], None], strict=False):
        match statement:
            case ir.Block():
                done += _Block(statement.label).opened(without_blocks(statement.body), following)
            case ir.If():
                done.append(ir.If(statement.test, without_blocks(statement.then), without_blocks(statement.otherwise)))
            case ir.For():
                done.append(replace(statement, body=without_blocks(statement.body)))
            case _:
                done.append(statement)
        if ends(done):
            break
    return tuple(done)


class _Block:
    """`is_last` says that the block has nothing more to skip, so that nothing will read the flag."""

    def __init__(self, label: str) -> None:
        self.jump = ir.Jump("leave", label)
        self.flag = ir.Var(label, _BOOLEAN)

    def opened(self, body: Body, following: ir.Statement | None) -> Body:
        if following and ends([following]) and self.is_repeatable(following):
            return self.replaced(body, following)
        body = self.straight(body, is_last=True)
        return (self.set(False), *body) if self.set(True) in ir.statements(body) else body

    def is_repeatable(self, statement: ir.Statement) -> bool:
        if isinstance(statement, ir.Jump):
            return statement.how == "leave"
        size = sum(1 for _ in ir.subexpressions(*ir.evaluated(statement)))
        return not isinstance(statement, ir.If) and size <= _MOST_REPEATED

    def set(self, value: bool) -> ir.Assign:
        return ir.Assign(self.flag, ir.Const(ir.Json.of(value), _BOOLEAN))

    def leaves(self, statement: ir.Statement) -> bool:
        return self.jump in ir.statements([statement])

    def replaced(self, body: Body, other: ir.Statement) -> Body:
        def one(statement: ir.Statement) -> ir.Statement:
            match statement:
                case ir.If(test, then, otherwise):
                    return ir.If(test, self.replaced(then, other), self.replaced(otherwise, other))
                case ir.For():
                    return replace(statement, body=self.replaced(statement.body, other))
            return other if statement == self.jump else statement

        return tuple(map(one, body))

    def straight(self, body: Body, is_last: bool, depth: int = 0) -> Body:
        """Statements that are in none of the block's loops."""
        cuts = [at + 1 for at, statement in enumerate(body) if self.leaves(statement)]
        if not cuts:
            return body
        (*before, first), rest = body[: cuts[0]], body[cuts[0] :]
        if rest and isinstance(first, ir.If) and depth + len(cuts) <= _MOST_NESTED:
            if ends(first.then):
                first, rest = replace(first, otherwise=first.otherwise + rest), ()
            elif ends(first.otherwise):
                first, rest = replace(first, then=first.then + rest), ()
        done = [*before, *self.leaving(first, is_last and not rest, depth)]
        for start, stop in zip(cuts, [*cuts[1:], len(body)], strict=True) if rest else ():
            if part := self.straight(body[start:stop], is_last and stop == len(body), depth + 1):
                done.append(ir.If(ir.Call("not", (self.flag,), _BOOLEAN), part))
        return tuple(done)

    def leaving(self, statement: ir.Statement, is_last: bool, depth: int) -> Body:
        match statement:
            case ir.If(test, then, otherwise):
                then, otherwise = (self.straight(way, is_last, depth + 1) for way in (then, otherwise))
                return (ir.If(test, then, otherwise),)
            case ir.For():
                return (replace(statement, body=self.looped(statement.body, is_last)),)
        return () if is_last else (self.set(True),)

    def looped(self, body: Body, is_last: bool) -> Body:
        done: list[ir.Statement] = []
        for statement in body:
            match statement:
                case _ if not self.leaves(statement):
                    done.append(statement)
                case ir.If(test, then, otherwise):
                    done.append(ir.If(test, self.looped(then, is_last), self.looped(otherwise, is_last)))
                case ir.For():
                    done += [replace(statement, body=self.looped(statement.body, False)), ir.If(self.flag, (_BREAK,))]
                case _:
                    done += [_BREAK] if is_last else [self.set(True), _BREAK]
        return tuple(done)
