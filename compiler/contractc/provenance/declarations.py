"""Which parts of a declaration are constants: of a field, a parameter, an alias, a class's config or a tool.

Each part is judged alone, so that `Field(default_factory=uuid4, max_length=36)` keeps its constraint.
"""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import EnumType
from types import FunctionType
from typing import Any, TypeVar

from contractc.provenance import library
from contractc.provenance.changes import Site, arguments
from contractc.provenance.plain import SCHEMA_HOOK
from contractc.provenance.reads import Code, Doubt, Step, Use, unquoted
from contractc.provenance.scopes import ABSENT, Binding, Definition, Function, Guards, Import, Scope, default_of, dotted
from contractc.provenance.search import ALTERED, NO_SOURCE, Search, bindings_of, differs, guarded

CONSTRAINTS = (
    "gt", "ge", "lt", "le", "multiple_of", "min_length", "max_length", "pattern", "max_digits", "decimal_places",
    "allowed_schemes",
)  # fmt: skip
NOTES = ("description", "title", "examples", "deprecated", "json_schema_extra")

_KEYWORDS = (*CONSTRAINTS, *NOTES, "default", "str_min_length", "str_max_length")
_PARTS = {
    **{name: name for name in (*_KEYWORDS, "alias", "metadata")},
    "default_factory": "default", "example": "examples", "validation_alias": "alias", "serialization_alias": "alias",
    "regex": "pattern", "min_items": "min_length", "max_items": "max_length", "meta": "metadata",
    "annotations": "metadata", "__doc__": "description",
}  # fmt: skip
_POSITIONAL = {
    **{name.title(): (name,) for name in ("gt", "ge", "lt", "le")},
    "MultipleOf": ("multiple_of",), "MinLen": ("min_length",), "MaxLen": ("max_length",),
    "Len": ("min_length", "max_length"), "Doc": ("description",), "deprecated": ("deprecated",),
    "Examples": ("examples",), "WithJsonSchema": ("json_schema_extra",),
}  # fmt: skip
_MUST_BE_SHOWN = ("default", "examples", "json_schema_extra")
"""These are withheld on any doubt. A type is weakened only for a value that was traced to outside the source."""
_FIELD_MAKERS = ("pydantic", "dataclasses", "fastapi", "sqlmodel")
_FIELDS = frozenset({"Field", "FieldInfo", "field", "Query", "Path", "Body", "Header", "Cookie", "Form", "File"})


@dataclass(slots=True)
class Declared:
    doubts: dict[str, Doubt] = field(default_factory=dict)
    """By Pydantic's keyword; or `values` for a `Literal`, `members` for an enum and `type` for a generic's argument."""
    written: dict[str, list[ast.AST | None]] = field(default_factory=dict)
    """Likewise, the expressions. None is one that was not picked out."""
    is_public: bool = False

    def doubt(self, part: str, value: Any) -> Doubt | None:
        """Of a part that the source has to show, such as the default."""
        if self.is_public or part in self.doubts:
            return self.doubts.get(part)
        if part not in self.written:
            return NO_SOURCE
        return Doubt(ALTERED) if differs(value, self.written[part]) else None

    @property
    def may_be_none(self) -> bool:
        """Whether the default reads a variable that need not be set, with nothing to fall back on."""
        calls = (each for each in self.written.get("default", ()) if isinstance(each, ast.Call))
        return any(_last(c.func) in ("getenv", "get") and len(c.args) == 1 and not c.keywords for c in calls)


@dataclass(frozen=True, slots=True)
class At:
    """Where an expression is read."""

    scope: Scope
    guards: tuple[Step, ...] = ()
    calls: tuple[tuple[Scope, Site], ...] = ()
    """The helpers that were entered on the way, each with its call."""

    def under(self, guards: Guards, scope: Scope | None = None) -> "At":
        if not guards and scope in (None, self.scope):
            return self
        return At(scope or self.scope, (*self.guards, *guarded(guards, scope or self.scope)), self.calls)


class Reading:
    """Fills in one `Declared`."""

    def __init__(self, search: Search) -> None:
        self.declared = Declared()
        self._search = search
        self._seen: set[object] = set()

    def part(self, part: str, node: ast.AST, at: At, use: Use = Use.NAMED) -> None:
        self.declared.written.setdefault(part, []).append(node)
        if at.guards or not isinstance(node, ast.Constant):
            self.judge([part], at, Code(node, at.scope, use))

    def judge(self, parts: Iterable[str], at: At, *steps: Step) -> None:
        for part in parts:
            if doubt := self._search.doubt(
                *steps, *at.guards, calls=dict(at.calls), outside=part not in _MUST_BE_SHOWN
            ):
                self.declared.doubts[part] = doubt

    def unsplit(self, parts: Iterable[str], node: ast.AST, at: At) -> None:
        """An expression that may give any of some parts."""
        for part in parts:
            self.declared.written.setdefault(part, []).append(None)
        self.judge(parts, at, Code(node, at.scope, Use.ANY))

    def assigned(self, node: ast.AST, at: At) -> None:
        """What follows the `=`: a default, or a `Field`."""
        if self._is_field(node, at.scope, set()):
            self.annotation(node, at)
            return
        self.part("default", node, at)
        if dotted(node) and "default" in self.declared.doubts:  # For `may_be_none`.
            self.declared.written["default"] += [
                b.value for b, _ in self._sources(node, at) if isinstance(b.value, ast.Call)
            ]

    def annotation(self, node: ast.AST, at: At) -> None:
        """An annotation, or any code that makes one or a part of one."""
        match node:
            case ast.Name() | ast.Attribute() if dotted(node):
                self._named(node, at)
            case ast.Constant(str()):
                if not isinstance(inner := unquoted(node), ast.Constant):
                    self.annotation(inner, at)
            case ast.Constant() | ast.Lambda():
                pass
            case ast.BinOp():
                self.annotation(node.left, at)
                self.annotation(node.right, at)
            case ast.Subscript():
                self._subscript(node, at)
            case ast.Call():
                self._call(node, at)
            case ast.IfExp():
                for branch in (node.body, node.orelse):
                    self.annotation(branch, at.under((node.test,)))
            case _:
                inner_at = replace(at, scope=at.scope.child(node)) if hasattr(node, "generators") else at
                for each in ast.iter_child_nodes(node):
                    self.annotation(each, inner_at)

    def keywords(self, keywords: Iterable[ast.keyword], at: At) -> None:
        for each in keywords:
            if each.arg is None:
                self.table(each.value, at)
            else:
                self.keyword(each.arg, each.value, at)

    def keyword(self, name: str, value: ast.AST, at: At) -> None:
        if name in _PARTS:
            use = {"default_factory": Use.CALLED, "json_schema_extra": Use.ANY}.get(name, Use.NAMED)
            self.part(_PARTS[name], value, at, use)

    def table(self, node: ast.AST, at: At) -> None:
        """A dict of keywords."""
        match node:
            case ast.Dict(keys, values) if all(isinstance(key, ast.Constant | None) for key in keys):
                names = (str(key.value) if isinstance(key, ast.Constant) else None for key in keys)
                self.keywords(map(ast.keyword, names, values), at)
            case ast.Call(func, [], keywords) if _is_table(func) and not self._helper(node, at.scope):
                self.keywords(keywords, at)
            case ast.Name(name) if (owner := at.scope.owner(name)) in dict(at.calls) and _is_keywords(owner, name):
                call = dict(at.calls)[owner]
                assert isinstance(call.node, ast.Call)
                given = arguments(owner, name, call.node)
                self.keywords((k for k in call.node.keywords if k.value in given), replace(at, scope=call.scope))
            case _:
                found = self._sources(node, at)
                if found and all(b.is_whole and isinstance(b.value, ast.Dict | ast.Call) for b, _ in found):
                    for binding, inner in found if self._is_new(("table", node)) else ():
                        self.table(binding.value, inner)  # type: ignore[arg-type]
                else:
                    self.unsplit(_KEYWORDS, node, at)

    def body(self, function: Scope, at: At) -> None:
        """Every declaration in a function that makes one."""
        for statement, guards in function.statements:
            if isinstance(statement, ast.Return) and statement.value:
                self.annotation(statement.value, at.under(guards, function))

    def _named(self, node: ast.AST, at: At) -> None:
        value = at.scope.live(node)
        if isinstance(value, EnumType):
            if (doubt := self._search.of_enum(value)) and doubt.is_outside:
                self.declared.doubts["members"] = doubt
        elif isinstance(value, type) and "[" not in value.__name__:
            self._hook(value, at)
        elif not isinstance(value, FunctionType | TypeVar | str) and self._is_new((at.scope, dotted(node), at.calls)):
            for binding, inner in self._sources(node, at):
                if isinstance(binding.value, ast.expr):
                    self.annotation(binding.value, inner)

    def _subscript(self, node: ast.Subscript, at: At) -> None:
        generic = at.scope.live(node.value)
        name = getattr(generic, "__name__", None) or _last(node.value)
        given = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        if name == "Literal":
            for each in given:
                self.part("values", each, at)
        elif name == "Annotated" and given:
            self.annotation(given[0], at)
            for each in given[1:]:
                is_text = isinstance(each, ast.Constant | ast.JoinedStr | ast.BinOp) or type(at.scope.live(each)) is str
                if is_text or (isinstance(each, ast.Call) and _last(each.func) in ("format", "getenv", "get", "join")):
                    self.part("description", each, at)
                else:
                    self.annotation(each, at)
        elif isinstance(generic, type) and not library.is_library(generic.__module__):
            # The argument becomes a part of another class, and of that class's name.
            inner = Reading(self._search)
            inner._seen = self._seen
            inner.annotation(node.slice, at)
            if doubts := [
                each for part, each in inner.declared.doubts.items() if part != "members" and each.is_outside
            ]:
                self.declared.doubts["type"] = doubts[0]
        else:
            for each in (node.value, *given):
                self.annotation(each, at)

    def _call(self, node: ast.Call, at: At) -> None:
        callee = at.scope.live(node.func)
        name = getattr(callee, "__name__", None) or _last(node.func)
        is_field = _makes_field(callee, name)
        if helper := None if is_field else self._helper(node, at.scope):
            if helper not in dict(at.calls):
                self.body(helper, replace(at, calls=(*at.calls, (helper, Site(node, at.scope)))))
            return
        self.keywords(node.keywords, at)
        for part, given in zip(("default",) if is_field else _POSITIONAL.get(name, ()), node.args, strict=False):
            self.part(part, given, at)
        if isinstance(callee, type) and self._hook(callee, at):
            self.judge(
                (*CONSTRAINTS, "values"),
                at,
                *(Code(each, at.scope, Use.NAMED) for each in (*node.args, *node.keywords)),
            )
        elif not is_field and name not in _POSITIONAL:
            types = (
                each.value for each in node.keywords if each.arg in ("value", "json_schema_input_type", "return_type")
            )
            for each in (*node.args, *types):
                self.annotation(each, at)
            if callee is ABSENT or not callable(callee) or not hasattr(callee, "__name__"):  # Such as a `partial`.
                self.annotation(node.func, at)

    def _hook(self, cls: type, at: At) -> bool:
        """Read the constraints that a class puts in a core schema of its own, if it makes one."""
        if cls.__module__ == "builtins":
            return False
        home = next((base for base in cls.__mro__ if SCHEMA_HOOK in vars(base)), None)
        if home is None or library.is_library(home.__module__) or not (scope := self._search.sources.cls(home)):
            return False
        for binding in scope.bindings.get(SCHEMA_HOOK, ()) if self._is_new(home) else ():
            if isinstance(binding.value, Definition):
                method = scope.child(binding.value)
                for each in (each for each in ast.walk(binding.value) if isinstance(each, ast.keyword)):
                    names = dotted(each.value)
                    if each.arg in CONSTRAINTS and names[:1] == ("cls",) and (own := self._search.sources.cls(cls)):
                        self.judge([each.arg], at, *self._search.member(own, names[1:] or names, Use.NAMED))
                    elif each.arg in CONSTRAINTS and names[:1] != ("self",):
                        self.part(each.arg, each.value, At(method))
        return True

    def _is_field(self, node: object, scope: Scope, seen: set[object]) -> bool:
        if isinstance(node, ast.Constant) or node in seen:
            return False
        seen.add(node)
        match node:
            case ast.Call():
                callee = scope.live(node.func)
                callee = getattr(callee, "func", callee) if type(callee).__name__ == "partial" else callee
                if _makes_field(callee, getattr(callee, "__name__", None) or _last(node.func)):
                    return True
                helper = self._helper(node, scope)
                results = (
                    (each.value for each, _ in helper.statements if isinstance(each, ast.Return)) if helper else ()
                )
                return any(helper and self._is_field(each, helper, seen) for each in results)
            case ast.IfExp():
                return self._is_field(node.body, scope, seen) or self._is_field(node.orelse, scope, seen)
            case ast.Name() | ast.Attribute():
                if (value := scope.live(node)) is not ABSENT:
                    return _makes_field(type(value), type(value).__name__)
                return any(
                    self._is_field(each.value, inner.scope, seen) for each, inner in self._sources(node, At(scope))
                )
        return False

    def _helper(self, call: ast.Call, scope: Scope) -> Scope | None:
        """The user's function that is called."""
        callee = scope.live(call.func)
        callee = callee.__func__ if isinstance(callee, staticmethod | classmethod) else callee
        if isinstance(callee, FunctionType) and not library.is_library(callee.__module__ or ""):
            return self._search.sources.function(callee)
        found = self._sources(call.func, At(scope)) if callee is ABSENT else []
        return next((at.scope.child(each.value) for each, at in found if isinstance(each.value, Definition)), None)

    def _sources(self, node: ast.AST, at: At) -> list[tuple[Binding, At]]:
        """The expressions that give a dotted name its value, through imports, classes and parameters."""
        names = dotted(node)
        pending = [(at.scope.owner(names[0], vars(node)["lineno"]), names, at)] if names else []
        found, seen = [], set()
        while pending:
            scope, names, at = pending.pop()
            if (scope, names) in seen or self._search.is_public(scope.names.get("__name__"), (*scope.path, *names)):
                continue
            seen.add((scope, names))
            for binding in bindings_of(scope, names[0]):
                value, inner = binding.value, at.under(binding.guards, scope)
                if isinstance(value, Import):
                    if place := self._search.imported_variable(value.module, value.path + names[1:]):
                        pending.append((*place, replace(inner, scope=place[0])))
                elif isinstance(value, ast.ClassDef):
                    pending += [(scope.child(value), names[1:], inner)] if names[1:] else []
                elif isinstance(value, ast.arg):
                    found += self._given(scope, value.arg, inner)
                else:
                    found.append((binding, inner))
            if isinstance(scope.value(names[0]), dict | list) or scope.function is scope:
                sites = self._search.changes.of(scope, names[0])
                found += [
                    (Binding(_as_expression(s.node), 0, is_whole=False), at.under(s.guards, s.scope)) for s in sites
                ]
        return found

    def _given(self, function: Scope, name: str, at: At) -> list[tuple[Binding, At]]:
        assert function.parent and isinstance(function.node, Function)
        call = dict(at.calls).get(function)
        sites = [call] if call else self._search.calls_of(function)
        given = [(e, s.scope) for s in sites if isinstance(s.node, ast.Call) for e in arguments(function, name, s.node)]
        if not (call and given) and (default := default_of(function.node, name)):
            given.append((default, function.parent))
        return [(Binding(each, 0), replace(at, scope=scope)) for each, scope in given]

    def _is_new(self, key: object) -> bool:
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new


def _last(node: ast.AST) -> str:
    return getattr(node, "attr", None) or getattr(node, "id", "")


def _is_table(callee: ast.AST) -> bool:
    return _last(callee) == "dict" or _last(callee).endswith("ConfigDict")


def _makes_field(callee: object, name: str) -> bool:
    if isinstance(callee, type):
        return any(
            base.__name__ in ("FieldInfo", "Field") and base.__module__.startswith(_FIELD_MAKERS)
            for base in callee.__mro__
        )
    return name in _FIELDS and str(getattr(callee, "__module__", "")).startswith(_FIELD_MAKERS)


def _is_keywords(function: Scope, name: str) -> bool:
    return isinstance(function.node, Function) and getattr(function.node.args.kwarg, "arg", None) == name


def _as_expression(change: ast.AST) -> ast.AST:
    return change.value if isinstance(change, ast.Assign) else change
