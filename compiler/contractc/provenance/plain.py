"""Recognising, at little cost, the fields that are spelled out in literals. Most are, and they need no search."""

import ast
import inspect
from enum import EnumType
from typing import Any

from contractc.provenance import library
from contractc.provenance.declarations import SCHEMA_HOOK, Declared
from contractc.provenance.scopes import ABSENT, Import, Scope
from contractc.provenance.search import Search

_BARE = Declared()


class PlainFields:
    """Of the classes at the top of one module."""

    def __init__(self, module: Scope, search: Search) -> None:
        self._module, self._search = module, search
        self._names: dict[str, str | None] = {}

    def of(self, body: list[ast.stmt]) -> dict[str, Declared]:
        """A class with any other kind of statement has none, since that may bind any name."""
        fields: list[Any] = [each for each in body if type(each) is ast.AnnAssign and type(each.target) is ast.Name]
        names = [each.target.id for each in fields]
        for each in body:
            if type(each) is ast.AnnAssign:
                continue
            if isinstance(each, ast.FunctionDef | ast.ClassDef):
                names.append(each.name)
            elif isinstance(each, ast.Assign):
                names += (getattr(target, "id", "*") for target in each.targets)
            elif not isinstance(each, ast.Expr | ast.Pass):
                return {}
        own = set(names)
        if len(own) < len(names) or "*" in own:
            return {}
        found = {}
        for each in fields:
            if self._is_type(each.annotation, own) and (defaults := self._defaults(each.value, own)) is not None:
                found[each.target.id] = Declared(written={"default": defaults}) if defaults else _BARE
        return found

    def _is_type(self, node: Any, own: set[str]) -> bool:
        kind = type(node)
        if kind is ast.Name:
            return self._meaning(node, own) is not None
        if kind is ast.Subscript:
            parts = node.slice.elts if type(node.slice) is ast.Tuple else [node.slice]
            if (generic := self._meaning(node.value, own)) == "Literal":
                return all(type(each) is ast.Constant for each in parts)
            return generic is not None and all(self._is_type(each, own) for each in parts)
        if kind is ast.BinOp:
            return self._is_type(node.left, own) and self._is_type(node.right, own)
        return node.value is None or node.value is ... if kind is ast.Constant else self._defaults(node, own) == []

    def _defaults(self, node: Any, own: set[str]) -> list[Any] | None:
        """The expressions for the default, of a literal or a `Field` of literals. None for anything else."""
        if node is None or type(node) is ast.Constant:
            return [node] if node else []
        if type(node) is not ast.Call or self._meaning(node.func, own) != "Field":
            return None
        defaults = list(node.args)
        for each in node.keywords:
            if each.arg == "default_factory" and self._meaning(each.value, own) in ("list", "dict", "set"):
                continue  # An empty default needs no source.
            if each.arg is None or type(each.value) is not ast.Constant:
                return None
            if each.arg == "default":
                defaults.append(each.value)
        return defaults if not node.args or all(type(each) is ast.Constant for each in node.args) else None

    def _meaning(self, node: Any, own: set[str]) -> str | None:
        """The library's own name for a name; empty for a class that brings no values; and otherwise None."""
        if type(node) is not ast.Name or node.id in own:
            return None
        if node.id not in self._names:
            self._names[node.id] = self._read(node.id)
        return self._names[node.id]

    def _read(self, name: str) -> str | None:
        value, bindings = self._module.value(name), self._module.bindings.get(name, ())
        if isinstance(value, EnumType):
            return None if self._search.of_enum(value) else ""
        if isinstance(value, type):
            hook = inspect.getattr_static(value, SCHEMA_HOOK, None)
            if "[" in value.__name__ or (hook and not library.is_library(getattr(hook, "__module__", ""))):
                return None
            return value.__name__ if library.is_library(value.__module__) else ""
        homes = [each.value.module if isinstance(each.value, Import) else "" for each in bindings]
        is_library = value is not ABSENT and homes and all(map(library.is_library, homes))
        return str(getattr(value, "__name__", name)) if is_library else None
