"""Patterns of statements that are read as one thing."""

import ast
import copy
from collections.abc import Callable
from dataclasses import dataclass

from contractc.frontends.pydantic.validators.values import Untranslatable


def addition(node: ast.AST) -> tuple[str, ast.expr] | None:
    """The name and the value in `name += value`, `name.append(value)` or `name.add(value)`."""
    match node:
        case ast.AugAssign(ast.Name(name), ast.Add(), value):
            return name, value
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "add"), [value], [])):
            return name, value
    return None


def flag(node: ast.AST) -> str | None:
    """The name in `name = True`, or in the like with any other literal."""
    match node:
        case ast.Assign([ast.Name(name)], ast.Constant()):
            return name
    return None


def is_private(name: str, function: ast.FunctionDef | ast.Lambda) -> bool:
    """Whether a name holds a list or set made here, which nothing else can refer to until it is complete."""
    nodes = list(ast.walk(function))
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == name]
    starts = [
        node.value
        for node in nodes
        if isinstance(node, ast.Assign | ast.AnnAssign)
        and [getattr(target, "id", "") for target in getattr(node, "targets", None) or [node.target]] == [name]  # type: ignore[union-attr]
    ]
    stores = sum(isinstance(use.ctx, ast.Store) for use in uses)
    if stores != 1 or len(starts) != 1 or not starts[0] or ast.unparse(starts[0]) not in ("[]", "set()", "list()"):
        return False
    additions = [node for node in nodes if isinstance(node, ast.Expr) and (addition(node) or [""])[0] == name]
    harmless = [inner for node in additions for inner in ast.walk(node.value.func)]  # type: ignore[attr-defined]
    harmless += [node.comparators[0] for node in nodes if isinstance(node, ast.Compare)]
    loops = [
        node for node in nodes if isinstance(node, ast.For) and any(inner in additions for inner in ast.walk(node))
    ]
    complete = max(node.end_lineno or 0 for node in (*additions, *loops))
    is_parameter = any(isinstance(node, ast.arg) and node.arg == name for node in nodes)
    return not is_parameter and all(
        use in harmless or use.lineno > complete or isinstance(use.ctx, ast.Store) for use in uses
    )


@dataclass(frozen=True, slots=True)
class RepeatCheck:
    """`if key in seen: raise ...`, and then `seen.add(key)`."""

    seen: str
    key: ast.expr
    failure: list[ast.stmt]
    statements: int


def repeat_check(statements: list[ast.stmt]) -> RepeatCheck | None:
    match statements:
        case [ast.If(ast.Compare(key, [ast.In()], [ast.Name(seen)]), [*_, ast.Raise()] as failure, otherwise), *rest]:
            following = otherwise or rest[:1]
            added = addition(following[0]) if len(following) == 1 and isinstance(following[0], ast.Expr) else None
            if added and added[0] == seen and ast.dump(added[1]) == ast.dump(key):
                return RepeatCheck(seen, key, failure, 1 if otherwise else 2)
    return None


def without_continue(body: list[ast.stmt]) -> list[ast.stmt]:
    """A loop's body, with what follows `if ...: continue` as its `else`."""
    for index, statement in enumerate(body):
        match statement:
            case ast.If(test, [*first, ast.Continue()], otherwise):
                rest = without_continue([*otherwise, *body[index + 1 :]])
                return [*body[:index], ast.copy_location(ast.If(test, first, rest), statement)]
    return body


def as_conditions(node: ast.Match) -> list[ast.stmt]:
    """A `match` on values as `if` and `elif`."""

    def test(pattern: ast.pattern) -> ast.expr:
        match pattern:
            case ast.MatchValue(value):
                return ast.Compare(node.subject, [ast.Eq()], [value])
            case ast.MatchSingleton(single):
                return ast.Compare(node.subject, [ast.Is()], [ast.Constant(single)])
            case ast.MatchOr(options):
                return ast.BoolOp(ast.Or(), list(map(test, options)))
            case ast.MatchAs(None, None):
                return ast.Constant(True)
        raise Untranslatable

    statements: list[ast.stmt] = []
    for case in reversed(node.cases):
        condition = ast.BoolOp(ast.And(), [test(case.pattern), case.guard]) if case.guard else test(case.pattern)
        statements = [ast.fix_missing_locations(ast.copy_location(ast.If(condition, case.body, statements), node))]
    return statements


def without_leading_assignment(statement: ast.stmt) -> list[ast.stmt]:
    """`if not (v := v.strip())` as two statements, which it can be because nothing is evaluated before the `:=`."""
    if not isinstance(statement, ast.If | ast.Assert):
        return [statement]
    first = statement.test
    while isinstance(first, ast.UnaryOp | ast.BoolOp | ast.Compare):
        first = next(child for child in ast.iter_child_nodes(first) if isinstance(child, ast.expr))
    if not isinstance(first, ast.NamedExpr):
        return [statement]
    rest = copy.copy(statement)
    rest.test = copy.deepcopy(statement.test, {id(first): first.target})
    return [ast.copy_location(ast.Assign([first.target], first.value), first), rest]


def with_generators(call: ast.Call, constant: Callable[[ast.expr], object]) -> ast.Call:
    """A call, with each `map` and `filter` among its arguments as the generator expression that it stands for."""

    def spelled_out(arg: ast.expr) -> ast.expr:
        match arg:
            case ast.Call(ast.Name("map" | "filter") as name, [applied, items], []) if constant(name) in (map, filter):
                item = ast.Name("item#", ast.Load())  # No identifier, so it hides none of the author's.
                result: ast.expr = item if ast.unparse(applied) == "None" else ast.Call(applied, [item], [])
                element, tests = (item, [result]) if constant(name) is filter else (result, [])
                return ast.copy_location(ast.GeneratorExp(element, [ast.comprehension(item, items, tests, 0)]), arg)
        return arg

    rewritten = ast.Call(call.func, list(map(spelled_out, call.args)), call.keywords)
    return ast.fix_missing_locations(ast.copy_location(rewritten, call))
