"""All that a piece of code reads: its constants, helpers, closures and patterns, as parts for a digest.

Whatever has a name counts by its source, followed through imports, so its value is never looked at. A value that has
none, such as a closure's variable, counts only when it is shown to be a constant.
"""

import ast
import datetime
import decimal
import enum
import fractions
import inspect
import pathlib
import re
import sys
import uuid
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import partial
from importlib.machinery import PathFinder
from types import FunctionType, MethodType, ModuleType
from typing import Any

from contractc.frontends.python.digests import Unordered, Word
from contractc.frontends.python.syntax import default_parts, flattened, imports, is_field, spelled
from contractc.provenance import Provenance, library
from contractc.provenance.changes import arguments
from contractc.provenance.scopes import Definition, Function, Import, Scope, default_of, dotted, parameters
from contractc.provenance.search import bindings_of

UNSEEN = Word("<unseen>")
"""Stands for a value that may not be looked at, and whose source only the declaration that holds it can show."""

_SCALARS = (str, bytes, int, float, complex, bool, type(None))
_PRINTED = (
    decimal.Decimal, fractions.Fraction, datetime.date, datetime.time, datetime.timedelta, uuid.UUID, pathlib.PurePath,
    range,
)  # fmt: skip
_LONGEST_PATH = 8

Parts = Iterator[Hashable]


@dataclass(frozen=True, slots=True)
class Code:
    node: ast.AST
    scope: Scope
    cls: type | None = None
    """What `self` and `cls` mean in it."""
    function: FunctionType | None = None
    """The function that it made, which holds its closure."""


@dataclass(frozen=True, slots=True)
class Variable:
    scope: Scope
    name: str
    path: tuple[str, ...] = ()
    """The attributes that are then taken."""
    cls: type | None = None


@dataclass(frozen=True, slots=True)
class Member:
    """An attribute of a class or of its objects. A field counts by its default."""

    cls: type
    name: str
    with_overridden: bool = False


@dataclass(frozen=True, slots=True)
class Value:
    """Code, or data that is known to be a constant."""

    held: Any = field(compare=False)
    identity: int
    cls: type | None = None


def value(held: object, cls: type | None = None) -> Hashable:
    if type(held) in _SCALARS:
        return spelled(held)
    if isinstance(held, MethodType) and isinstance(held.__self__, type) and not _is_library(held):
        return value(held.__func__, held.__self__)
    return Value(held, id(held), cls)


class Reach:
    def __init__(self, provenance: Provenance) -> None:
        self._provenance, self._sources, self._search = provenance, provenance.sources, provenance.search
        self._statements: dict[Scope, dict[object, ast.stmt]] = {}
        self._extensions: dict[Scope, dict[str, list[ast.stmt]]] = {}
        self._unimported: dict[str, Scope | None] = {}

    def parts(self, thing: Hashable) -> Parts:
        match thing:
            case Code():
                return self._code(thing)
            case Variable():
                return self._variable(thing)
            case Member():
                return self._member(thing)
        assert isinstance(thing, Value)
        return self._value(thing.held, thing.cls)

    def declaring(self, cls: type, name: str) -> list[Scope]:
        """The `class` statements that declare an attribute, nearest first."""
        return [body for body in self._bodies(cls) if name in body.bindings or name in body.annotations]

    def attributes(self, cls: type | None) -> set[str]:
        return {name for body in self._bodies(cls) for name in body.bindings} if cls else set()

    def _bodies(self, cls: type) -> list[Scope]:
        bodies = (self._sources.cls(base) for base in cls.__mro__ if not library.is_library(base.__module__))
        return [body for body in bodies if body]

    def _code(self, code: Code) -> Parts:
        def outer(scope: Scope, names: tuple[str, ...], is_inside: bool) -> Hashable:
            name, path = names[0], names[1:]
            if code.cls and path and (name == "super" or _is_receiver(scope, name, code)):
                return Member(code.cls, path[0], name == "super"), *path
            if is_inside and not imports(scope, name):
                return None
            function: Any = code.function
            if function and name in function.__code__.co_freevars and not self._provenance.of_name(function, name):
                held = (function.__closure__ or ())[function.__code__.co_freevars.index(name)].cell_contents
                if isinstance(held, type) and path:
                    return Member(held, path[0]), *path
                if not isinstance(held, ModuleType):
                    return value(held, code.cls), *path
            return Variable(scope, name, path)

        yield from flattened(code.node, code.scope, outer, decorated=code.function is None)
        for node in ast.walk(code.node):
            text = node.attr if isinstance(node, ast.Attribute) else getattr(node, "value", None)
            if isinstance(text, str) and text.isidentifier():
                yield Word(text)
            if _takes_all_fields(node):
                yield Word("__dict__")

    def _variable(self, variable: Variable) -> Parts:
        scope, name, path = variable.scope, variable.name, variable.path
        bindings = bindings_of(scope, name)
        if not bindings:
            yield ".".join((name, *path))
            return
        for binding in bindings:
            yield from (Code(guard, scope) for guard in binding.guards)
            if not binding.is_whole:  # Unpacking or a loop binds it.
                targets = self._owners(scope).get(binding.value)
                yield name, *map(ast.unparse, vars(targets).get("targets", ()) if targets else ())
            yield from self._bound(binding.value, variable)
            if isinstance(binding.value, Definition) and binding.value.decorator_list:
                yield from (Code(each, scope, variable.cls) for each in self._extending(scope).get(name, ()))
        if not isinstance(scope.value(name), type | ModuleType | FunctionType):
            for site in self._search.changes.of(scope, name):
                at = site.scope.parent if site.node is site.scope.node else site.scope
                yield Code(site.node, at or site.scope), *(Code(guard, site.scope) for guard in site.guards)

    def _owners(self, scope: Scope) -> dict[object, ast.stmt]:
        """The statement that each decorator and each assigned expression belongs to."""
        if scope not in self._statements:
            self._statements[scope] = {
                part: statement
                for statement, _ in scope.statements
                for part in (*getattr(statement, "decorator_list", ()), getattr(statement, "value", None))
            }
        return self._statements[scope]

    def _extending(self, scope: Scope) -> dict[str, list[ast.stmt]]:
        """The functions that a decorator such as `@name.register` adds to another, by that name."""
        if scope not in self._extensions:
            found = self._extensions[scope] = {}
            for statement, _ in scope.statements:
                for each in getattr(statement, "decorator_list", ()):
                    if len(names := dotted(getattr(each, "func", each))) == 2:
                        found.setdefault(names[0], []).append(statement)
        return self._extensions[scope]

    def _bound(self, node: ast.AST | Import, variable: Variable) -> Parts:
        scope, path = variable.scope, variable.path
        if isinstance(node, Import):
            yield self._imported(node.module, node.path + path, scope)
        elif isinstance(node, ast.arg):
            yield from (self._given(scope, node.arg), *path, UNSEEN)
        elif (names := dotted(node)) and len(path) < _LONGEST_PATH:
            yield Variable(scope.owner(names[0], vars(node)["lineno"]), names[0], names[1:] + path)
        elif path and (cls := _class_made(node, scope)) and self.declaring(cls, path[0]):
            # One attribute of a class or an object, such as the settings, does not bring in all the others.
            yield from (Member(cls, path[0]), *path)
            if isinstance(node, ast.Call):
                yield from (Member(cls, "__init__"), *(Code(each, scope) for each in (*node.args, *node.keywords)))
        else:
            given = default_parts(node) if scope.is_class else [node]
            yield from (*(Code(each, scope, variable.cls) for each in given), *path)

    def _given(self, function: Scope, name: str) -> Hashable:
        """What any call gives to a parameter, and whatever the function decorates."""
        assert function.parent and isinstance(function.node, Function)
        calls = [(site.node, site.scope) for site in self._search.calls_of(function)]
        given = [
            Code(e, at) for call, at in calls if isinstance(call, ast.Call) for e in arguments(function, name, call)
        ]
        for call, at in calls:
            for owner in (self._owners(at).get(part) for part in (call, getattr(call, "func", None)) if part):
                given += [Code(owner, at)] if isinstance(owner, Definition | ast.ClassDef) else []
        default = default_of(function.node, name)
        return Unordered((*given, *([Code(default, function.parent)] if default else ())))

    def _imported(self, module: str, path: tuple[str, ...], user: Scope) -> Hashable:
        """Another project's code counts by its name: upgrading it is no edit to the contract."""
        top, name = module.partition(".")[0], ".".join((module, *path))
        scope = None if library.is_library(module) else self._module(module)
        is_own = top == str(user.names.get("__name__")).partition(".")[0]
        if library.is_library(module) or (scope and library.is_installed(scope.file) and not is_own):
            return name
        if not path:
            return Unordered(tuple((each, Variable(scope, each)) for each in scope.bindings)) if scope else name
        inner = f"{module}.{path[0]}"
        bindings = bindings_of(scope, path[0]) if scope else []
        if scope and any(each.value not in (Import(module, path[:1]), Import(inner)) for each in bindings):
            return Variable(scope, path[0], path[1:])
        return self._imported(inner, path[1:], user) if inner in sys.modules or self._module(inner) else name

    def _module(self, name: str) -> Scope | None:
        """One that only a function imports is read without being run."""
        if name in sys.modules or not name or name.startswith("."):
            return self._sources.named(name)
        if name not in self._unimported:
            package = name.rpartition(".")[0]
            outer = sys.modules.get(package)
            known = vars(outer) if outer else getattr(self._module(package), "names", {})
            spec = PathFinder.find_spec(name, known.get("__path__", []) if package else None)
            names = spec and {"__name__": name, "__file__": spec.origin, "__package__": spec.parent}
            folders = {"__path__": list(spec.submodule_search_locations or ())} if spec else {}
            self._unimported[name] = self._sources.module(names | folders) if names and spec and spec.origin else None
        return self._unimported[name]

    def _member(self, member: Member) -> Parts:
        for site in () if self._sources.cls(member.cls) else self._search.makers(member.cls):
            given = (each for each in getattr(site.node, "keywords", ()) if each.arg in (member.name, None))
            yield from (Code(each.value, site.scope) for each in given)
        for scope in self.declaring(member.cls, member.name):
            annotation = scope.annotations.get(member.name)
            for call in filter(is_field, ast.walk(annotation)) if annotation else ():
                yield from (Code(each, scope) for each in default_parts(call))
            if member.name in scope.bindings:
                yield from self._variable(Variable(scope, member.name, (), member.cls))
                if not member.with_overridden:
                    return

    def _value(self, held: Any, cls: type | None) -> Parts:
        provenance = self._provenance
        if isinstance(held, enum.Enum):
            yield held.name if provenance.of_enum(type(held)) else value(held.value)
        elif isinstance(held, _PRINTED):
            yield from (type(held).__name__, str(held))
        elif isinstance(held, re.Pattern):
            yield from (spelled(held.pattern), str(held.flags))
        elif isinstance(held, dict):
            yield tuple((value(key), value(item)) for key, item in held.items())
        elif isinstance(held, list | tuple | set | frozenset):
            items = tuple(map(value, held))
            yield from ("items", items if isinstance(held, list | tuple) else Unordered(items))
        elif isinstance(held, partial):
            yield value(held.func, cls)
            bound: list[tuple[int | str, object]] = [*enumerate(held.args), *sorted(held.keywords.items())]
            for key, given in bound:
                yield from (str(key), UNSEEN if provenance.of_partial(held, key) else value(given))
        elif not isinstance(held, FunctionType | type) and inspect.getattr_static(held, "__wrapped__", None):
            yield value(held.__wrapped__, cls)
        elif _is_library(held):
            yield getattr(held, "__name__", type(held).__name__)
            owner = getattr(held, "__self__", None)
            is_bare = inspect.isroutine(held) and isinstance(owner, ModuleType | None)
            if not (isinstance(held, type) or is_bare) or getattr(held, "__closure__", None):
                yield UNSEEN
        elif isinstance(held, FunctionType | type):
            scope = self._sources.cls(held) if isinstance(held, type) else self._sources.function(held)
            function = held if isinstance(held, FunctionType) else None
            yield Code(scope.node, scope.parent, cls, function) if scope and scope.parent else UNSEEN
        else:
            yield from self._object(held)

    def _object(self, held: Any) -> Parts:
        """One of the user's, or a method of one."""
        owner, method = (held.__self__, held.__name__) if isinstance(held, MethodType) else (held, "__call__")
        yield Member(type(owner), method) if callable(held) else value(type(owner))
        state = getattr(owner, "__dict__", None)
        yield UNSEEN if not state or self._provenance.of_object(owner) else value(state)


def _is_library(held: object) -> bool:
    """A wrapper takes the `__module__` of what it wraps, but keeps its own globals."""
    names = getattr(held, "__globals__", None) if isinstance(held, FunctionType | MethodType) else None
    owner = held if isinstance(held, type) else type(held)
    return library.is_library(str(names.get("__name__")) if names else owner.__module__)


def _takes_all_fields(node: ast.AST) -> bool:
    match node:
        case ast.For(iter=ast.Name("self")) | ast.comprehension(iter=ast.Name("self")):
            return True
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [ast.Name("self")]):
            return name in ("dict", "vars", "asdict", "astuple")
    return False


def _is_receiver(scope: Scope, name: str, code: Code) -> bool:
    """Whether a name is the `self` or `cls` of the code's own method."""
    if scope.node is not code.node or not isinstance(scope.node, Function):
        return False
    is_method = bool(scope.parent and scope.parent.is_class) or name in ("self", "cls")
    return is_method and name in [each.arg for each in parameters(scope.node)[:1]]


def _class_made(node: ast.AST, scope: Scope) -> type | None:
    """The class of a `class` statement, or the one that a call makes an object of."""
    if isinstance(node, ast.ClassDef):
        return scope.child(node).cls
    called = scope.live(node.func) if isinstance(node, ast.Call) else None
    return called if isinstance(called, type) else None
