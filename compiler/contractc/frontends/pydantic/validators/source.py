"""A function's syntax, and what its free names stand for."""

import ast
import builtins
import inspect
import linecache
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FunctionType, MappingProxyType
from typing import Any

from contractc import ir
from contractc.frontends.pydantic.validators.values import Untranslatable
from contractc.text import python_tree

MUTATORS = frozenset({
    "add", "append", "clear", "difference_update", "discard", "extend", "insert", "intersection_update", "pop",
    "popitem", "remove", "reverse", "setdefault", "sort", "symmetric_difference_update", "update",
})  # fmt: skip
_INDIRECT = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


@dataclass(frozen=True, slots=True)
class _File:
    functions: tuple[ast.FunctionDef | ast.Lambda, ...]
    variables: frozenset[str]
    """The names, and attributes with their dot, that some function assigns to or alters."""


@dataclass(frozen=True, slots=True)
class Source:
    function: FunctionType
    tree: ast.FunctionDef | ast.Lambda
    variables: frozenset[str]

    @property
    def body(self) -> list[ast.stmt]:
        if isinstance(self.tree, ast.Lambda):
            return [ast.copy_location(ast.Return(self.tree.body), self.tree.body)]
        return self.tree.body

    @property
    def positional_names(self) -> list[str]:
        return [arg.arg for arg in (*self.tree.args.posonlyargs, *self.tree.args.args)]

    def span(self, node: ast.expr | ast.stmt) -> ir.Span:
        return ir.Span(self.function.__code__.co_filename, node.lineno, node.col_offset + 1)

    def is_local(self, name: str) -> bool:
        return name in self.function.__code__.co_varnames or name in self.function.__code__.co_cellvars

    def lookup(self, name: str) -> Any:
        """What a name that is not local means now."""
        cells = dict(zip(self.function.__code__.co_freevars, self.function.__closure__ or (), strict=True))
        try:
            if name in cells:
                return cells[name].cell_contents
            names = self.function.__globals__
            return names[name] if name in names else vars(builtins)[name]
        except (KeyError, ValueError):
            raise Untranslatable("it is not defined") from None

    def constant(self, name: str, value: Any) -> Any:
        """A name's value, unless it may be another by the time that the validator runs."""
        value = dict(value) if isinstance(value, MappingProxyType) else value
        is_registry = isinstance(value, list | set | dict) and not value
        if is_registry or name in self.variables:
            raise Untranslatable("it can change while the program runs")
        return value


def source_of(function: FunctionType) -> Source:
    code = function.__code__
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    file = _parsed(text)
    found = [tree for tree in file.functions if _is_source(tree, code)]
    if not found:
        raise Untranslatable("its source is not available")
    if code.co_flags & _INDIRECT:
        raise Untranslatable("it is a generator")
    # Of nested lambdas on one line, the innermost that holds all the code.
    return Source(function, max(found, key=lambda tree: tree.col_offset), file.variables)


def _is_source(tree: ast.FunctionDef | ast.Lambda, code: CodeType) -> bool:
    if isinstance(tree, ast.FunctionDef):
        first = (tree.decorator_list[0] if tree.decorator_list else tree).lineno
        return (tree.name, first) == (code.co_name, code.co_firstlineno)
    if (code.co_name, code.co_firstlineno) != ("<lambda>", tree.lineno):
        return False
    body = tree.body
    places = [(line, column) for line, _, column, end in code.co_positions() if line and column and end]
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    return any(start <= place < end for place in places) and all(
        (tree.lineno, tree.col_offset) <= place < end for place in places
    )


@lru_cache(maxsize=256)
def _parsed(text: str) -> _File:
    if (module := python_tree(text)) is None:
        return _File((), frozenset())
    functions = [
        node for node in ast.walk(module) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
    ]
    variables = frozenset(name for function in functions for name in _written(function))
    return _File(tuple(node for node in functions if not isinstance(node, ast.AsyncFunctionDef)), variables)


def _written(function: ast.AST) -> Iterator[str]:
    nodes = list(ast.walk(function))
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    for node in nodes:
        if isinstance(node, ast.Global | ast.Nonlocal):
            yield from node.names
        target = changed_by(node)
        if isinstance(target, ast.Attribute):
            yield f".{target.attr}"
        elif isinstance(target, ast.Name) and target.id not in own:
            yield target.id


def changed_by(node: ast.AST) -> ast.expr | None:
    """The attribute that a node assigns to, or the name or attribute whose contents it alters."""
    target: ast.expr | None = None
    match node:
        case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
            target = node
        case ast.Call(func=ast.Attribute(value=receiver, attr=method)) if method in MUTATORS:
            target = receiver
    while isinstance(target, ast.Subscript):
        target = target.value
    return target


def excerpt(node: ast.AST) -> str:
    """A construct as a diagnostic names it."""
    text = ast.unparse(node).partition("\n")[0].removesuffix(":")
    return f"{'the call ' if isinstance(node, ast.Call) else ''}`{text if len(text) <= 60 else text[:57] + '...'}`"
