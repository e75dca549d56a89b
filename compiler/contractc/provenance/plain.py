"""Recognising, at little cost, the classes and fields that are spelled out in literals. Most are.

They need no search, and a module that holds nothing else need not keep its syntax tree.
"""

import ast
import inspect
from enum import EnumType
from typing import Any, NamedTuple

from contractc.provenance import library
from contractc.provenance.reads import unquoted
from contractc.provenance.scopes import ABSENT, Definition, Import, Scope, Sources, dotted, literal

SCHEMA_HOOK = "__get_pydantic_core_schema__"
CONFIGS = ("model_config", "__pydantic_config__", "Config")
_EMPTY = {"list": ast.List([]), "dict": ast.Dict([], []), "set": ast.Set([])}


class PlainField(NamedTuple):
    default: ast.expr | None = None
    enums: tuple[EnumType, ...] = ()
    """Those in its type. It is plain only if their values are constants."""


_BARE = PlainField()


class PlainClass(NamedTuple):
    members: dict[str, PlainField | None]
    """Each name that its body binds or annotates, with None for all but the plain fields."""
    docstring: object
    has_plain_settings: bool
    """Whether its bases are names, and its config, keywords and decorators hold only literals."""
    has_only_literals: bool
    """Whether each member is assigned a literal, as in an enum."""


class PlainClasses:
    """Those at the top of a module, under a name that nothing else binds."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._modules: dict[str, dict[str, PlainClass]] = {}

    def of(self, cls: type) -> PlainClass | None:
        if cls.__module__ not in self._modules:
            self.read(cls.__module__)
        return self._modules[cls.__module__].get(cls.__qualname__)

    def read(self, module: str) -> Scope | None:
        """Returns the module's scope, which `Sources` keeps only if there is more to be asked of it."""
        scope = self._sources.peek(module)
        if module not in self._modules:
            self._modules[module] = {}
            if scope:
                reader = _Reader(scope)
                self._modules[module] = reader.classes()
                if not reader.is_all_plain:
                    self._sources.keep(scope)
        return scope


class _Reader:
    def __init__(self, module: Scope) -> None:
        self.is_all_plain = True
        self._module = module
        self._meanings: dict[str, str | EnumType | None] = {}
        self._own: dict[str, PlainField | None] = {}
        self._enums: list[EnumType] = []

    def classes(self) -> dict[str, PlainClass]:
        found = {}
        for name, (binding, *others) in self._module.bindings.items():
            if isinstance(binding.value, ast.ClassDef) and not others and (plain := self._class(binding.value)):
                found[name] = plain
            elif isinstance(binding.value, ast.ClassDef | Definition):
                self.is_all_plain = False
        return found

    def _class(self, node: ast.ClassDef) -> PlainClass | None:
        """None for one with any other kind of statement, since that may bind any name."""
        statements: dict[str, Any] = {}
        for each in node.body:
            if type(each) is not ast.Expr and type(each) is not ast.Pass:
                if (name := _bound_by(each)) is None or name in statements:
                    return None
                statements[name] = each
        members = self._own = dict.fromkeys(statements)
        configs = [statements.pop(name) for name in CONFIGS if name in statements]
        has_plain_settings = (
            all(map(dotted, (*node.bases, *node.decorator_list)))
            and _are_literals(node.keywords)
            and all(map(self._is_plain_config, configs))
        )
        for name, each in statements.items():
            if type(each) is ast.AnnAssign:
                members[name] = self._field(each)
        has_only_literals = not (configs or node.decorator_list) and all(
            type(each) is ast.Assign and type(each.value) is ast.Constant for each in statements.values()
        )
        self.is_all_plain &= has_plain_settings and (has_only_literals or all(map(members.get, statements)))
        docstring = literal(node.body[0].value) if isinstance(node.body[0], ast.Expr) else None
        return PlainClass(members, docstring, has_plain_settings, has_only_literals)

    def _is_plain_config(self, statement: ast.stmt) -> bool:
        match getattr(statement, "value", None):
            case ast.Call(function, [], keywords):
                return self._meaning(function) == "ConfigDict" and _are_literals(keywords)
        return False

    def _field(self, statement: ast.AnnAssign) -> PlainField | None:
        self._enums = []
        if not self._is_type(statement.annotation) or (default := self._default(statement.value)) is ABSENT:
            return None
        return PlainField(default, tuple(self._enums)) if default or self._enums else _BARE

    def _is_type(self, node: Any) -> bool:
        kind = type(node)
        if kind is ast.Name:
            return self._meaning(node) is not None
        if kind is ast.Subscript:
            parts = node.slice.elts if type(node.slice) is ast.Tuple else [node.slice]
            if (generic := self._meaning(node.value)) == "Literal":
                return all(type(each) is ast.Constant for each in parts)
            if generic == "Annotated":
                return self._is_type(parts[0]) and all(self._default(each) is None for each in parts[1:])
            return generic is not None and all(map(self._is_type, parts))
        if kind is ast.BinOp:
            return self._is_type(node.left) and self._is_type(node.right)
        if kind is ast.Constant and type(node.value) is str:
            return type(inner := unquoted(node)) is not ast.Constant and self._is_type(inner)
        return kind is ast.Constant and (node.value is None or node.value is ...)

    def _default(self, node: Any) -> Any:
        """Of a literal or a `Field` of literals: the default's expression, or None. ABSENT for anything else."""
        if type(node) is not ast.Call:
            return node if node is None or _is_literal(node) else ABSENT
        if self._meaning(node.func) != "Field" or (node.args and not all(map(_is_literal, node.args))):
            return ABSENT
        default = node.args[0] if node.args else None
        for each in node.keywords:
            name, value = each.arg, each.value
            if name == "default" and _is_literal(value):
                default = value
            elif name == "default_factory" and (made := self._meaning(value)) in _EMPTY:
                default = _EMPTY[made]
            elif name is None or type(value) is not ast.Constant:
                return ABSENT
        return default

    def _meaning(self, node: Any) -> str | None:
        """The library's own name for a name; empty for a class that brings no values; and otherwise None."""
        if type(node) is not ast.Name or node.id in self._own:
            return None
        if node.id not in self._meanings:
            self._meanings[node.id] = self._read(node.id)
        if (meaning := self._meanings[node.id]) is None or isinstance(meaning, str):
            return meaning
        self._enums.append(meaning)
        return ""

    def _read(self, name: str) -> str | EnumType | None:
        value, bindings = self._module.value(name), self._module.bindings.get(name, ())
        if isinstance(value, EnumType):
            return value
        if isinstance(value, type):
            hook = inspect.getattr_static(value, SCHEMA_HOOK, None)
            if "[" in value.__name__ or (hook and not library.is_library(getattr(hook, "__module__", ""))):
                return None
            return value.__name__ if library.is_library(value.__module__) else ""
        homes = [each.value.module if isinstance(each.value, Import) else "" for each in bindings]
        is_library = value is not ABSENT and homes and all(map(library.is_library, homes))
        return str(getattr(value, "__name__", name)) if is_library else None


def _bound_by(statement: Any) -> str | None:
    kind = type(statement)
    if kind is ast.AnnAssign:
        return getattr(statement.target, "id", None)
    if kind is ast.Assign:
        return getattr(statement.targets[0], "id", None) if len(statement.targets) == 1 else None
    return statement.name if kind is ast.FunctionDef or kind is ast.ClassDef else None


def _is_literal(node: ast.AST) -> bool:
    return type(node) is ast.Constant or (type(node) is not ast.Call and literal(node) is not ABSENT)


def _are_literals(keywords: list[ast.keyword]) -> bool:
    return all(each.arg and type(each.value) is ast.Constant for each in keywords)
