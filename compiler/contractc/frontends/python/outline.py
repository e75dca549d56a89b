"""Where classes, fields and aliases are written, and the docstrings that follow assignments."""

import ast
import inspect
import sys
from typing import NamedTuple, cast

from contractc import ir
from contractc.provenance import Provenance, lineage
from contractc.provenance.scopes import is_evaluated

_SCOPES = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


class Entry(NamedTuple):
    span: ir.Span
    docstring: str = ""


class Outlines:
    """A module without readable source has an empty outline."""

    def __init__(self, provenance: Provenance | None = None) -> None:
        self.provenance = provenance or Provenance()
        self._modules: dict[str, dict[str, Entry]] = {}
        self._lineages: dict[type, list[tuple[dict[str, Entry], str]]] = {}

    def find(self, module: str, qualified_name: str) -> Entry | None:
        return self._of(module).get(qualified_name)

    def _of(self, module: str) -> dict[str, Entry]:
        if module not in self._modules:
            entries = self._modules[module] = {}
            if scope := self.provenance.outline(module):
                _collect(cast(ast.Module, scope.node).body, "", scope.file, entries)
        return self._modules[module]

    def member(self, cls: type, name: str) -> Entry | None:
        """A field or property, in the nearest class that declares it."""
        if cls not in self._lineages:
            self._lineages[cls] = [(self._of(base.__module__), base.__qualname__) for base in lineage(cls)]
        for entries, owner in self._lineages[cls]:
            if entry := entries.get(f"{owner}.{name}"):
                return entry
        return None


def function_span(function: object) -> ir.Span | None:
    """Where a function is written. None for the standard library's, or one with no file: mend it where it is used."""
    plain = inspect.unwrap(function) if callable(function) else None
    code = getattr(plain, "__code__", None)
    if code is None or is_standard(plain) or is_evaluated(code):
        return None
    return ir.Span(code.co_filename, code.co_firstlineno)


def is_standard(function: object) -> bool:
    """Whether it is the standard library's, whose source changes with the version."""
    return str(function.__module__).partition(".")[0] in sys.stdlib_module_names


def _collect(body: list[ast.stmt], prefix: str, file: str, entries: dict[str, Entry]) -> None:
    for statement, following in zip(body, [*body[1:], None], strict=False):
        span = ir.Span(file, statement.lineno, statement.col_offset + 1)
        if isinstance(statement, _SCOPES):
            entries[prefix + statement.name] = Entry(span)
            inside = "." if isinstance(statement, ast.ClassDef) else ".<locals>."
            _collect(statement.body, prefix + statement.name + inside, file, entries)
        elif isinstance(target := _assigned(statement), ast.Name):
            entries[prefix + target.id] = Entry(span, _docstring(following) if isinstance(following, ast.Expr) else "")
        elif isinstance(statement, ast.If | ast.Try | ast.With):
            for block in ("orelse", "body"):
                _collect(getattr(statement, block, []), prefix, file, entries)


def _assigned(statement: ast.stmt) -> ast.expr | None:
    if isinstance(statement, ast.AnnAssign):
        return statement.target
    if isinstance(statement, ast.Assign) and len(statement.targets) == 1:
        return statement.targets[0]
    return getattr(statement, "name", None)  # A `type` statement, from Python 3.12.


def _docstring(statement: ast.Expr) -> str:
    text = statement.value
    return (
        inspect.cleandoc(text.value).strip() if isinstance(text, ast.Constant) and isinstance(text.value, str) else ""
    )
