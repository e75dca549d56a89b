"""Reading and rebuilding expressions and statements."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from contractc.ir.rules import (
    Apply,
    Assign,
    Block,
    Call,
    Each,
    Expr,
    Fits,
    For,
    Get,
    Has,
    If,
    Matches,
    Message,
    Predicate,
    Refuse,
    Return,
    Statement,
    Var,
)

Change = Callable[[Expr], Expr]
Body = tuple[Statement, ...]


def operands(expr: Expr) -> tuple[Expr, ...]:
    """The expressions directly inside one. A function's body is not among them."""
    match expr:
        case Call() | Predicate() | Apply():
            return expr.args
        case Get():
            return (expr.target,)
        case Has():
            return (expr.field,)
        case Matches():
            return (expr.text,)
        case Fits():
            return (expr.value,)
        case Each():
            return (expr.over, expr.body) if expr.where is None else (expr.over, expr.where, expr.body)
        case _:
            return ()


def rebuild(expr: Expr, change: Change) -> Expr:
    """The expression with `change` applied to each of its direct operands. Sorts are not worked out again."""
    match expr:
        case Call():
            return Call(expr.op, tuple([change(arg) for arg in expr.args]), expr.sort)
        case Predicate() | Apply():
            return replace(expr, args=tuple(map(change, expr.args)))
        case Get():
            return replace(expr, target=change(expr.target))
        case Has():
            return replace(expr, field=replace(expr.field, target=change(expr.field.target)))
        case Matches():
            return Matches(change(expr.text), expr.pattern)
        case Fits():
            return Fits(change(expr.value), expr.type)
        case Each():
            return replace(
                expr, over=change(expr.over), body=change(expr.body), where=expr.where and change(expr.where)
            )
        case _:
            return expr


def subexpressions(*roots: Expr) -> Iterator[Expr]:
    """The expressions and everything in them, level by level."""
    found = list(roots)
    for expr in found:
        yield expr
        found += operands(expr)


def reachable(*roots: Expr) -> Iterator[Expr]:
    """As `subexpressions`, with those in the functions that they call."""
    found, seen = list(roots), set()
    for expr in found:
        yield expr
        found += operands(expr)
        if isinstance(expr, Apply) and id(expr.function) not in seen:
            seen.add(id(expr.function))
            found += (part for statement in statements(expr.function.body) for part in evaluated(statement))


def rewrite(expr: Expr, change: Change) -> Expr:
    """Rebuild an expression from its leaves up, and the functions that it calls too."""

    def visit(part: Expr) -> Expr:
        if isinstance(part, Apply):
            part = replace(part, function=replace(part.function, body=with_expressions(part.function.body, visit)))
        return change(rebuild(part, visit))

    return visit(expr)


def bodies(statement: Statement) -> tuple[Body, ...]:
    match statement:
        case If():
            return statement.then, statement.otherwise
        case For() | Block():
            return (statement.body,)
        case _:
            return ()


def with_bodies(statement: Statement, change: Callable[[Body], Body]) -> Statement:
    match statement:
        case If():
            return If(statement.test, change(statement.then), change(statement.otherwise))
        case For() | Block():
            return replace(statement, body=change(statement.body))
        case _:
            return statement


def statements(body: Iterable[Statement]) -> Iterator[Statement]:
    """Every statement, in the order in which they are written."""
    pending = list(body)[::-1]
    while pending:
        statement = pending.pop()
        yield statement
        for inner in reversed(bodies(statement)):
            pending += reversed(inner)


def evaluated(statement: Statement) -> tuple[Expr, ...]:
    """The expressions of a statement, apart from those of the statements inside it."""
    match statement:
        case Assign() | Return():
            return (statement.value,)
        case If():
            return (statement.test,)
        case For():
            return (statement.over,)
        case Refuse():
            return tuple(part for part in statement.message if not isinstance(part, str))
        case _:
            return ()


def with_evaluated(statement: Statement, change: Change) -> Statement:
    match statement:
        case Assign() | Return():
            return replace(statement, value=change(statement.value))
        case If():
            return If(change(statement.test), statement.then, statement.otherwise)
        case For():
            return replace(statement, over=change(statement.over))
        case Refuse():
            return replace(statement, message=with_holes(statement.message, change))
        case _:
            return statement


def with_expressions(body: Iterable[Statement], change: Change) -> Body:
    """The statements with `change` applied to what each evaluates, at any depth."""
    return tuple(with_bodies(with_evaluated(s, change), lambda inner: with_expressions(inner, change)) for s in body)


def with_holes(message: Message, change: Change) -> Message:
    return tuple(part if isinstance(part, str) else change(part) for part in message)


def keys_read(expr: Expr, var: str = "value") -> tuple[str, ...] | None:
    """The fields of `var` that an expression reads, in order of first use; None if it uses `var` as a whole."""
    keys: dict[str, None] = {}
    pending = [expr]
    while pending:
        node = pending.pop()
        if (
            isinstance(node, Get)
            and isinstance(node.target, Var)
            and node.target.name == var
            and not node.is_positional
        ):
            keys[node.key] = None
        elif isinstance(node, Var) and node.name == var:
            return None
        else:
            pending.extend(reversed(operands(node)))
    return tuple(keys)
