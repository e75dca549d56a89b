"""The code, in any module of the project, that alters a variable or calls a function."""

import ast
import re
import sys
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum, EnumType
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from contractc.provenance import library
from contractc.provenance.scopes import ABSENT, Function, Guards, Import, Scope, Sources, dotted, member, walk
from contractc.provenance.texts import Texts

_MUTATORS = frozenset({
    "add", "append", "appendleft", "clear", "difference_update", "discard", "extend", "extendleft", "insert",
    "intersection_update", "pop", "popitem", "remove", "reverse", "setdefault", "sort", "symmetric_difference_update",
    "update", "__setitem__", "__setattr__",
})  # fmt: skip
_MAKERS = frozenset({"create_model", "make_dataclass", "NamedTuple", "namedtuple", "TypedDict", "type"})
_UNALTERED = (str, bytes, int, float, type(None), frozenset, re.Pattern, Enum, type, ModuleType, FunctionType)


@dataclass(frozen=True, slots=True, eq=False)
class Site:
    node: ast.AST
    scope: Scope
    guards: Guards = ()


class _Change(NamedTuple):
    site: Site
    holder: Any = ABSENT
    """The object whose attribute changes, if it is known."""
    argument: ast.expr | None = None
    """Set where the object is only handed to a call, which need not alter it."""


class _Index:
    """Of one module. A key is a variable with its scope, an object's id, or an attribute's name."""

    def __init__(self, module: Scope) -> None:
        self.changes: dict[Hashable, list[_Change]] = {}
        self.calls: dict[Hashable, list[Site]] = {}
        self.handed: dict[int, list[Site]] = {}
        self.makers: dict[object, list[Site]] = {}
        for node, scope, guards in walk(module):
            match node:
                case ast.Call():
                    self._call(node, Site(node, scope, guards))
                case ast.Assign(targets=targets) | ast.Delete(targets=targets):
                    self._assignment(targets, Site(node, scope, guards))
                case ast.AugAssign(target=target) | ast.AnnAssign(target=target, value=ast.expr()):
                    self._assignment([target], Site(node, scope, guards))
                case ast.NamedExpr(target=target) if not scope.function:
                    self._add((module, target.id), _Change(Site(node, scope, guards)))
                case ast.Global() | ast.Nonlocal():
                    for name in scope.bindings.keys() & node.names:
                        self._add((scope.owner(name), name), _Change(Site(scope.node, scope, guards)))
                case ast.FunctionDef() | ast.ClassDef():
                    for each in filter(dotted, node.decorator_list):
                        call = ast.copy_location(ast.Call(each, [ast.Constant(None)], []), each)
                        self._call(call, Site(call, scope, guards))

    def _add(self, key: Hashable, change: _Change) -> None:
        self.changes.setdefault(key, []).append(change)

    def _call(self, call: ast.Call, site: Site) -> None:
        callee, names = site.scope.live(call.func), dotted(call.func)
        if callee is not ABSENT:
            self.calls.setdefault(id(getattr(callee, "__func__", callee) if _is_method(callee) else callee), []).append(
                site
            )
        elif names:
            self.calls.setdefault(names[-1], []).append(site)
        if (
            call.args
            and (isinstance(callee, EnumType) or (names and names[-1] in _MAKERS))
            and (call.args[1:] or call.keywords)
        ):
            self.makers.setdefault(
                getattr(call.args[0], "value", None) if isinstance(call.args[0], ast.Constant) else None, []
            ).append(site)
        for given in (*call.args, *(each.value for each in call.keywords)):
            if isinstance(function := site.scope.live(given), FunctionType):
                self.handed.setdefault(id(function), []).append(site)
        match call:
            case ast.Call(ast.Name("setattr"), [owner, name, _]):
                attribute = name.value if isinstance(name, ast.Constant) and isinstance(name.value, str) else "*"
                self._altered(ast.Attribute(owner, attribute), site, rebinds=True)
            case ast.Call(ast.Attribute(receiver, method)) if method in _MUTATORS:
                self._altered(receiver, site)
            case _:
                receivers = [call.func.value] if isinstance(call.func, ast.Attribute) else []
                for given in filter(dotted, (*receivers, *call.args, *(each.value for each in call.keywords))):
                    self._altered(given, site, argument=given)

    def _assignment(self, targets: list[ast.expr], site: Site) -> None:
        for target in targets:
            if isinstance(target, ast.Tuple | ast.List):
                self._assignment(target.elts, site)
            elif not isinstance(target, ast.Name) or isinstance(site.node, ast.AugAssign):
                self._altered(target, site, rebinds=isinstance(target, ast.Attribute))

    def _altered(
        self, target: ast.expr, site: Site, *, rebinds: bool = False, argument: ast.expr | None = None
    ) -> None:
        path: list[str] = []
        while not isinstance(target, ast.Name):
            match target:
                case ast.Attribute(value=inner, attr="__dict__") | ast.Call(ast.Name("vars"), [inner]):
                    path, rebinds = ["*"], True
                case ast.Attribute(value=inner, attr=name):
                    path.insert(0, name)
                case ast.Subscript(value=inner) | ast.Call(ast.Attribute(inner, "get" | "setdefault")):
                    path, rebinds = [], False
                case ast.Call(ast.Name("globals" | "locals" | "vars"), []) if not site.scope.function:
                    return self._add((site.scope, "*"), _Change(site))
                case _:
                    return None
            target = inner
        owner = site.scope.owner(target.id, target.lineno)
        value = owner.value(target.id)
        if not isinstance(value, _UNALTERED):
            self._add((owner, target.id), _Change(site, argument=argument))
        for at, name in enumerate((*path, "")):
            if value is not ABSENT and not isinstance(value, _UNALTERED) and (name or not rebinds):
                self._add(id(value), _Change(site, argument=argument))
            is_own = rebinds and at == len(path) - 1 and target.id == "self"  # The instance's, and not its class's.
            if name and not is_own and (value is not ABSENT or target.id in ("cls", "self")):
                self._add(name, _Change(site, value, argument))
            value = member(value, [name]) if name else value
        return None


class Changes:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._indexes: dict[Scope, _Index] = {}
        self._texts = Texts()
        self._altering: dict[tuple[Scope, str], bool] = {}

    def of(self, scope: Scope, name: str) -> list[Site]:
        """What alters a variable or its value, apart from the statements that bind it in its own scope."""
        value = scope.value(name)
        is_local = scope.function is scope
        found: list[_Change] = []
        for index in [self._index(scope.module)] if is_local else self._reaching(scope, name, value):
            found += (each for key in ((scope, name), (scope, "*"), id(value)) for each in index.changes.get(key, ()))
            attributes = (*index.changes.get(name, ()), *index.changes.get("*", ()))
            found += (each for each in attributes if not is_local and _is_held(each, scope))
        is_fixed = isinstance(value, _UNALTERED)
        sites = (each.site for each in found if not each.argument or (not is_fixed and self._alters(each)))
        return list(dict.fromkeys(sites))

    def calls(self, callee: Any, name: str, home: Scope) -> list[Site]:
        """Those of a function or class, and those by its name whose callee is not known.

        `home` is the scope that defines it. What a function defines has its name only there.
        """
        signs = (f"{name}(", f"{name},", f"@{name}", f".{name}", f"{name} as ")

        def may_call(module: str) -> bool:
            return not home.function and any(sign in self._texts.of(module) for sign in signs)

        indexes = self._mentioning(name, home.module, may_call)
        return [site for index in indexes for key in (id(callee), name) for site in index.calls.get(key, ())]

    def handed(self, function: object, name: str, home: Scope) -> list[Site]:
        """The calls that are given a function."""
        return [site for index in self._mentioning(name, home) for site in index.handed.get(id(function), ())]

    def with_word(self, word: str, home: Scope) -> list[Scope]:
        return list(filter(None, map(self._sources.named, self._texts.with_word(word, home))))

    def documenting(self, scope: Scope) -> list[Site]:
        """The assignments to the `__doc__` of a function or class."""
        assert scope.parent
        found = self._index(scope.module).changes.get("__doc__", ())
        return [each.site for each in found if each.holder is scope.parent.value(scope.path[-1])]

    def makers(self, cls: type, module: Scope) -> list[Site]:
        """The calls in a module that make a class of this name, or else of a name that is computed."""
        sites = self._index(module).makers
        return sites.get(cls.__name__) or sites.get(None, [])

    def _alters(self, change: _Change) -> bool:
        """Whether a call alters one of its arguments."""
        call = change.site.node
        assert isinstance(call, ast.Call)
        callee = change.site.scope.live(call.func)
        callee = callee.__func__ if _is_method(callee) else callee
        if not isinstance(callee, FunctionType) or library.is_library(callee.__module__ or ""):
            return False
        if not (function := self._sources.function(callee)):
            return False
        names = [name for name in function.bindings if change.argument in arguments(function, name, call)]
        if isinstance(call.func, ast.Attribute) and change.argument is call.func.value:
            names = list(function.bindings)[:1]
        for name in names:
            if (function, name) not in self._altering:
                self._altering[function, name] = False  # Until it is known, since it may call itself.
                self._altering[function, name] = bool(self.of(function, name))
        return any(self._altering[function, name] for name in names)

    def _index(self, module: Scope) -> _Index:
        if module not in self._indexes:
            self._indexes[module] = _Index(module)
        return self._indexes[module]

    def _mentioning(self, word: str, home: Scope, keep: Callable[[str], object] = bool) -> list[_Index]:
        """Of a module, and of those in its package or in the project that hold a word. No other is parsed."""
        modules = dict.fromkeys((home, *map(self._sources.named, filter(keep, self._texts.with_word(word, home)))))
        return [self._index(module) for module in modules if module]

    def _reaching(self, scope: Scope, name: str, value: Any) -> list[_Index]:
        """Another module has to assign to a variable as an attribute, or get hold of a value that can be altered."""
        # What alters an imported value is found from the module that made it.
        is_imported = all(isinstance(each.value, Import) for each in scope.bindings.get(name, ()))
        is_fixed = value is ABSENT or is_imported or isinstance(value, _UNALTERED) or type(value).__module__ == "typing"
        ending = r"\s*[-+*|]?=(?!=)" if is_fixed else r"\b"
        use = re.compile(rf"\.{re.escape(name)}(?<!self\.{re.escape(name)}){ending}")
        owners = _class_names(scope) if scope.is_class else []

        def reaches(module: str) -> bool:
            text = self._texts.of(module)
            if not is_fixed and id(value) in map(id, vars(sys.modules[module]).values()):
                return True
            is_set = "setattr(" in text and (f'"{name}"' in text or f"'{name}'" in text)
            return bool(is_set or use.search(text)) and (not scope.is_class or any(each in text for each in owners))

        return self._mentioning(name, scope.module, reaches)


def _class_names(scope: Scope) -> list[str]:
    subclasses: list[type] = type.__subclasses__(scope.cls) if scope.cls else []
    return [scope.path[-1], *(each.__name__ for each in subclasses)]


def arguments(function: Scope, name: str, call: ast.Call) -> list[ast.expr]:
    """The expressions that a call may give to a parameter."""
    assert isinstance(function.node, Function)
    taken = function.node.args
    positional = [each.arg for each in (*taken.posonlyargs, *taken.args)]
    if function.parent and function.parent.is_class and positional[:1] in (["self"], ["cls"]):
        del positional[0]
    named = {*positional, *(each.arg for each in taken.kwonlyargs)}
    if taken.kwarg and name == taken.kwarg.arg:
        return [each.value for each in call.keywords if each.arg not in named]
    is_rest = bool(taken.vararg and name == taken.vararg.arg)
    if is_rest or (name in positional and any(isinstance(each, ast.Starred) for each in call.args)):
        given = list(call.args)
    else:
        given = call.args[positional.index(name) :][:1] if name in positional else []
    return given + [each.value for each in call.keywords if name in named and each.arg in (name, None)]


def _is_held(change: _Change, scope: Scope) -> bool:
    """Whether the attribute that changes is a variable of this module or class."""
    holder = change.holder
    if not scope.is_class:
        return isinstance(holder, ModuleType) and vars(holder) is scope.names
    if holder is ABSENT:  # It is `cls` or `self`.
        function = change.site.scope.function
        if not (function and function.parent and function.parent.is_class):
            return False
        return function.parent is scope or scope.cls in getattr(function.parent.cls, "__mro__", ())
    return scope.cls in (holder if isinstance(holder, type) else type(holder)).__mro__


def _is_method(value: object) -> bool:
    return isinstance(value, classmethod | staticmethod)
