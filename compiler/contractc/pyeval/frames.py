"""One call of a function: its source, and where its variables are."""

import ast
import itertools
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cache
from types import FunctionType
from typing import TYPE_CHECKING

from contractc import ir
from contractc.provenance.scopes import is_evaluated

if TYPE_CHECKING:
    from contractc.pyeval.state import Label
    from contractc.pyeval.values import Value, Visit

_SCOPES = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | ast.ClassDef
_MOST_QUOTED = 60

IDS = itertools.count()
"""For frames and objects alike, so that a loop can tell those that its body has made."""


@dataclass(eq=False)
class Frame:
    function: FunctionType
    """The nearest that exists at compile time, whose globals and closure are in force."""
    names: frozenset[str]
    """Its own variables."""
    parent: "Frame | None" = None
    """For a nested function or a comprehension."""
    first: "Value | None" = None
    """The first argument, for `super()`."""
    result: "Label | None" = None
    loops: "list[tuple[Label, Label]]" = field(default_factory=list)
    """Where `break` and `continue` lead."""
    on_yield: "Visit | None" = None
    is_foreign: bool = False
    """Whether it is another package's, so that a loss points at the call and not inside."""
    is_captured: bool = False
    """Whether its variables may be read after it has returned."""
    spent_before: int = 0
    """How much fuel had been spent when it started."""
    unknown_calls_before: int = 0
    id: int = field(default_factory=lambda: next(IDS))

    def slot(self, name: str) -> Hashable | None:
        """Where the state holds a variable; None for a global."""
        frame: Frame | None = self
        while frame and name not in frame.names:
            frame = frame.parent
        return frame and (frame, name)

    def span(self, node: ast.AST) -> ir.Span:
        code = self.function.__code__
        file = self.function.__globals__.get("__file__", "") if is_evaluated(code) else code.co_filename
        return ir.Span(file, getattr(node, "lineno", 1), getattr(node, "col_offset", 0) + 1)


def own_nodes(*roots: ast.AST) -> list[ast.AST]:
    """The nodes of some code, without the insides of the functions that it defines or its comprehensions' targets."""
    found = list(roots)
    for node in found:
        if isinstance(node, ast.comprehension):
            found += (node.iter, *node.ifs)
        elif not isinstance(node, _SCOPES):
            found += ast.iter_child_nodes(node)
    return found


def bound_names(*roots: ast.AST) -> frozenset[str]:
    names, outer = set(), set()
    for node in own_nodes(*roots):
        match node:
            case ast.Name(name, ast.Store() | ast.Del()):
                names.add(name)
            case ast.alias():
                names.add(node.asname or node.name.partition(".")[0])
            case ast.Global() | ast.Nonlocal():
                outer.update(node.names)
            case _ if isinstance(bound := getattr(node, "name", None) or getattr(node, "rest", None), str):
                names.add(bound)
    return frozenset(names - outer)


@cache
def outline(node: ast.FunctionDef | ast.Lambda) -> tuple[list[ast.stmt], frozenset[str], bool]:
    """A function's statements, its variables, and whether it is a generator."""
    body = [ast.copy_location(ast.Return(node.body), node.body)] if isinstance(node, ast.Lambda) else node.body
    parameters = {each.arg for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg)}
    yields = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in own_nodes(*body))
    return list(body), bound_names(*body) | parameters, yields


def excerpt(node: ast.AST) -> str:
    """A construct as a diagnostic names it."""
    text = ast.unparse(node).partition("\n")[0].removesuffix(":")
    if len(text) > _MOST_QUOTED:
        text = text[: _MOST_QUOTED - 3] + "..."
    return f"the call `{text}`" if isinstance(node, ast.Call) else f"`{text}`"
