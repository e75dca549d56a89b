"""The questions that the rest of the compiler asks. Each answer is None for a constant, and otherwise says why not."""

import ast
from collections.abc import Collection, Hashable, Iterable, Iterator
from enum import Enum, EnumType
from functools import cached_property, partial
from inspect import isbuiltin, isroutine
from types import FunctionType, MethodType, ModuleType
from typing import Any

from contractc.provenance import library
from contractc.provenance.changes import arguments
from contractc.provenance.owners import Declarations
from contractc.provenance.reads import Attribute, Code, Doubt, Imported, Step, Use, Variable
from contractc.provenance.registrations import Registrations
from contractc.provenance.scopes import ABSENT, Function, Scope, Sources, default_of, dotted, literal, member
from contractc.provenance.search import ALTERED, NO_SOURCE, PLAIN, Search, differs

_SCALARS = (str, int, float, bool, type(None))
_SECRETS = frozenset({"Secret", "SecretStr", "SecretBytes", "_SecretBase", "BaseSettings"})


class Provenance:
    """One for each compilation. `public` holds the names that the config allows, each as `module:name`."""

    def __init__(self, public: Collection[str] = ()) -> None:
        self.sources = Sources()
        self._public = public
        self.forget()

    def forget(self) -> None:
        """Let go of the syntax trees, which take more memory than all else that a compilation holds."""
        self.sources.forget()
        self.search = Search(self.sources, self._public)
        self.declarations = Declarations(self.search)
        self.registrations = Registrations(self.search)
        self._arguments: dict[tuple[Scope, str], _Arguments] = {}

    def outline(self, module: str) -> Scope | None:
        """A module's scope, to read at once and let go of."""
        return self.search.plain.read(module)

    def syntax(self, function: FunctionType) -> Function | None:
        """A function's `def` or `lambda`, in the one tree of its file. Do not alter it."""
        scope = self.sources.function(function)
        return scope.node if scope and isinstance(scope.node, Function) else None

    def of_name(self, function: FunctionType, name: str, *attributes: str) -> Doubt | None:
        """A global, built-in or closure variable that a function reads, or attributes taken from it in turn.

        Give the whole of `settings.page_size`, which the config may allow though `settings` is no constant.
        """
        if name in function.__code__.co_freevars:
            return self._of_cell(function, name, attributes)
        value = member(function.__globals__.get(name, ABSENT), attributes)
        module = self.sources.module(function.__globals__)
        if module is None:
            return None if name not in function.__globals__ else self._unless_code(value, NO_SOURCE)
        return self._of(value, Variable(module, name, attributes, Use.NAMED), *map(Attribute, attributes))

    def of_attribute(self, owner: object, name: str) -> Doubt | None:
        """An attribute of a module, a class or an object. That of an object is as constant as the object."""
        value = member(owner, [name])
        if isinstance(owner, ModuleType):
            return self._of(value, Imported(owner.__name__, (name,), Use.NAMED))
        if isinstance(owner, Enum):
            is_listed = owner.name in type(owner).__members__
            return self.of_attribute(type(owner), owner.name) if is_listed else self.of_enum(type(owner))
        if not isinstance(owner, type):
            return self.of_object(owner)
        if _is_code(value) or name in ("__name__", "__qualname__"):
            return None
        home = next((base for base in owner.__mro__ if name in vars(base)), owner)
        if library.is_library(home.__module__):
            return self._of(value, Imported(home.__module__, (home.__name__, name), Use.NAMED))
        if scope := self.sources.cls(home):
            return self._of(value, *self.search.member(scope, (name,), Use.NAMED))
        return self.search.of_made(home)

    def of_default(self, function: FunctionType, parameter: str) -> Doubt | None:
        """The default of a function's parameter."""
        scope = self.sources.function(function)
        code = function.__code__
        positional = zip(
            reversed(code.co_varnames[: code.co_argcount]), reversed(function.__defaults__ or ()), strict=False
        )
        value = {**dict(positional), **(function.__kwdefaults__ or {})}.get(parameter)
        written = default_of(scope.node, parameter) if scope and isinstance(scope.node, Function) else None
        if not (scope and scope.parent and written):
            return self._unless_code(value, NO_SOURCE) if value is not None else None
        if self.search.is_public(function.__module__, (*scope.path, parameter)):
            return secret_in(value)
        if differs(value, [written]):
            return Doubt(ALTERED, scope.span(written))
        return self._of(value, Code(written, scope.parent, Use.NAMED))

    def of_partial(self, made: "partial[Any]", argument: int | str) -> Doubt | None:
        """One argument of a `functools.partial`, by position or keyword."""
        value = made.args[argument] if isinstance(argument, int) else made.keywords[argument]
        function = getattr(made.func, "__func__", made.func)
        home = self.sources.named(str(getattr(function, "__module__", "")))
        name = getattr(function, "__name__", "partial")
        given: list[Code] = []
        for site in self.search.changes.calls(partial, name, home) if home else ():
            match site.node:
                case ast.Call(_, [first, *rest], keywords) if site.scope.live(site.node.func) is partial:
                    named = site.scope.live(first)
                    is_local = named is ABSENT and (dotted(first) or ("<lambda>",))[-1] == name
                    if is_local or getattr(named, "__func__", named) is function:
                        is_spread = any(isinstance(each, ast.Starred) for each in rest)
                        parts = [] if isinstance(argument, str) else rest if is_spread else rest[argument:][:1]
                        parts += [each.value for each in keywords if each.arg == argument or each.arg is None]
                        given += (Code(each, site.scope, Use.NAMED) for each in parts)
        return None if _is_code(value) else _Arguments(given, self.search).doubt(value)

    def of_object(self, value: object) -> Doubt | None:
        """An object that was not reached by a name, such as the `self` of a validator: all that build one count."""
        cls = type(value)
        if (scope := None if library.is_library(cls.__module__) else self.sources.cls(cls)) is None:
            return secret_in(value) or NO_SOURCE
        sites = self.search.constructions(cls, scope)
        holders = [self.sources.named(cls.__module__), *(site.scope.module for site in sites)]
        held = [Variable(m, name) for m in dict.fromkeys(holders) if m for name, v in m.names.items() if v is value]
        steps: list[Step] = [*held] or [Code(site.node, site.scope) for site in sites]
        return self._of(value, *steps) if steps else NO_SOURCE

    def of_callable(self, function: object) -> Doubt | None:
        """One that was not reached by a name. What a method or a partial holds is asked about when it is called."""
        is_plain = (
            _is_code(function) or isinstance(function, MethodType | partial | type) or hasattr(function, "cache_info")
        )
        return None if is_plain else self.of_object(function.__self__ if isbuiltin(function) else function)

    def of_enum(self, cls: EnumType) -> Doubt | None:
        """The values of all its members."""
        return self.search.of_enum(cls)

    def _of_cell(self, function: FunctionType, name: str, attributes: tuple[str, ...]) -> Doubt | None:
        cell = (function.__closure__ or ())[function.__code__.co_freevars.index(name)]
        try:
            value = member(cell.cell_contents, attributes)
        except ValueError:  # It was never assigned.
            return NO_SOURCE
        scope = self.sources.function(function)
        if scope is None or _is_code(value) or name == "__class__":
            return self._unless_code(value, NO_SOURCE)
        owner = scope.owner(name)
        bindings = owner.bindings.get(name, [])
        is_parameter = len(bindings) == 1 and isinstance(bindings[0].value, ast.arg) and name not in ("self", "cls")
        if not is_parameter or attributes or self.search.changes.of(owner, name):
            return self._of(value, Variable(owner, name, attributes, Use.NAMED), *map(Attribute, attributes))
        assert owner.parent and isinstance(owner.node, Function)
        if self.search.is_public(function.__module__, (*owner.path, name)):
            return secret_in(value)
        if name in (getattr(owner.node.args.vararg, "arg", ""), getattr(owner.node.args.kwarg, "arg", "")):
            return self._of(value, Variable(owner, name, (), Use.NAMED))
        if (owner, name) not in self._arguments:
            self._arguments[owner, name] = _Arguments(self._given(owner, name), self.search)
        return None if _is_code(value) else self._arguments[owner, name].doubt(value)

    def _given(self, function: Scope, name: str) -> Iterator[Code]:
        """Every expression that a parameter may get its value from."""
        assert function.parent and isinstance(function.node, Function)
        for site in self.search.calls_of(function):
            if isinstance(site.node, ast.Call):
                yield from (Code(each, site.scope, Use.NAMED) for each in arguments(function, name, site.node))
        if default := default_of(function.node, name):
            yield Code(default, function.parent, Use.NAMED)

    def _of(self, value: object, *steps: Step) -> Doubt | None:
        return self.search.doubt(*steps, outside=_is_code(value)) or secret_in(value)

    def _unless_code(self, value: object, doubt: Doubt) -> Doubt | None:
        return self.of_enum(value) if isinstance(value, EnumType) else None if _is_code(value) else doubt


class _Arguments:
    """The expressions that are given for one parameter, indexed because a factory has a closure for each of them."""

    def __init__(self, given: Iterable[Code], search: Search) -> None:
        self._search = search
        self._written: dict[Hashable, list[object]] = {}
        self._live: dict[int, list[tuple[object, Code]]] = {}
        self._computed: list[Code] = []
        for each in given:
            if (written := literal(each.node)) is ABSENT:
                self._computed.append(each)
            else:
                self._written.setdefault(_bucket(written), []).append(written)
            live = each.scope.live(each.node)
            self._live.setdefault(id(live), []).append((live, each))

    def doubt(self, value: object) -> Doubt | None:
        """Of a value that came from one of them. One that spells it out settles the matter."""
        if any(type(each) is type(value) and each == value for each in self._written.get(_bucket(value), ())):
            return None
        for _, each in self._live.get(id(value), ()):
            if not (self._search.doubt(each, outside=False) or secret_in(value)):
                return None
        if not self._computed:
            return Doubt("comes from a call that was not found", is_outside=False)
        return self._doubt_of_computed or secret_in(value)

    @cached_property
    def _doubt_of_computed(self) -> Doubt | None:
        return self._search.doubt(*self._computed, outside=False)


def _bucket(value: object) -> Hashable:
    """The same for equal values of one type."""
    return value if type(value) in (str, bytes, int, float) else id(type(value))


def secret_in(value: object) -> Doubt | None:
    """A secret or a settings object is withheld whatever its source says."""
    if type(value) in _SCALARS:
        return None
    for each in _contents(value, set()):
        for base in type(each).__mro__:
            if base.__name__ in _SECRETS and base.__module__.startswith("pydantic"):
                return Doubt(f"holds a `{base.__name__}`")
    return None


def _contents(value: Any, seen: set[int]) -> Iterator[object]:
    if type(value) in _SCALARS or id(value) in seen or (type(value) not in PLAIN and _is_code(value)):
        return
    seen.add(id(value))
    if isinstance(value, dict):
        parts = [*value, *value.values()]
    elif isinstance(value, list | tuple | set | frozenset):
        parts = list(value)
    else:
        yield value
        is_record = hasattr(type(value), "model_fields") or hasattr(type(value), "__dataclass_fields__")
        parts = list(getattr(value, "__dict__", {}).values()) if is_record else []
    for part in parts:
        yield from _contents(part, seen)


def _is_code(value: object) -> bool:
    """Whether it is a function, class or module, which holds no data of its own as an enum does."""
    is_bound = isroutine(value) and not isinstance(getattr(value, "__self__", None), type | ModuleType | None)
    is_code = isroutine(value) or isinstance(value, type | ModuleType | property | classmethod | staticmethod)
    return is_code and not is_bound and not isinstance(value, EnumType)
