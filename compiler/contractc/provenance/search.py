"""Following a value back through the source. It is a constant when every path ends in a literal or an allowed name.

The order of statements is ignored: a variable depends on all that binds or alters it, and a call on all that the
function reads. An object's method counts once both its class and its name have been met.
"""

import ast
import builtins
import sys
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from enum import EnumType
from functools import partial
from types import FunctionType, GeneratorType, ModuleType
from typing import Any

from contractc.provenance import library
from contractc.provenance.changes import Changes, Site, arguments
from contractc.provenance.plain import PlainClasses
from contractc.provenance.reads import (
    Attribute,
    Code,
    Doubt,
    Holder,
    Imported,
    Parameter,
    Step,
    Use,
    Variable,
    reads,
    unquoted,
)
from contractc.provenance.scopes import (
    ABSENT,
    Binding,
    Definition,
    Function,
    Guards,
    Import,
    Scope,
    Sources,
    default_of,
    dotted,
    literal,
    member,
)

PLAIN = (str, bytes, int, float, bool, type(None), list, tuple, set, dict)
NO_SOURCE = Doubt("has no source that can be read", is_outside=False)
ALTERED = "is not the value that its source gives"

_CHANGES = "can change while the program runs"
_ON_REQUEST = frozenset({"property", "cached_property", "staticmethod", "classmethod", "abstractmethod", "override"})
_NO_PART_OF_A_VALUE = frozenset({
    "model_config", "Config", "__hash__", "__eq__", "__init_subclass__", "__get_pydantic_json_schema__",
})  # fmt: skip
_SPECIAL = frozenset({
    *(name for cls in (int, list, dict, property, partial, GeneratorType) for name in dir(cls) if name[0] == "_"),
    "__getattr__", "__missing__", "__enter__", "__fspath__", "__post_init__", "__attrs_post_init__",
    "__get_pydantic_core_schema__", "model_post_init", "_missing_",
})  # fmt: skip
_MAKING_MEMBERS = ("__new__", "__init__", "_generate_next_value_")
_HEAP_TYPE = 1 << 9
"""The flag of every class that Python code makes."""
_LONGEST_PATH = 8  # `node = node.next` would make one without end.


class Search:
    def __init__(self, sources: Sources, public: Collection[str]) -> None:
        self.sources = sources
        self.changes = Changes(sources)
        self.plain = PlainClasses(sources)
        self._public = frozenset(public)
        self._enums: dict[EnumType, Doubt | None] = {}
        self._next: dict[Step, tuple[Step, ...]] = {}
        self._verdicts: dict[tuple[tuple[Step, ...], bool], Doubt | None] = {}

    def doubt(self, *starts: Step, calls: Mapping[Scope, Site] | None = None, outside: bool = False) -> Doubt | None:
        """The nearest; with `outside`, the nearest that was traced to outside the source.

        `calls` holds the one call that matters of some functions. For any other, all its calls count.
        """
        if calls:
            return self._search(starts, calls, outside)
        if (starts, outside) not in self._verdicts:
            self._verdicts[starts, outside] = self._search(starts, {}, outside)
        return self._verdicts[starts, outside]

    def is_public(self, module: object, path: tuple[str, ...]) -> bool:
        """Whether the config allows a name, or something that holds it."""
        if not self._public:
            return False
        return any(f"{module}:{'.'.join(path[: last + 1])}" in self._public for last in range(len(path)))

    def has_public_names(self, module: str) -> bool:
        return any(entry.startswith(f"{module}:") for entry in self._public)

    def of_enum(self, cls: EnumType) -> Doubt | None:
        if cls not in self._enums:
            self._enums[cls] = self._of_enum(cls)
        return self._enums[cls]

    def _of_enum(self, cls: EnumType) -> Doubt | None:
        if library.is_library(cls.__module__) or self.is_public(cls.__module__, tuple(cls.__qualname__.split("."))):
            return None
        plain = self.plain.of(cls)
        has_own_bases = not all(library.is_library(base.__module__) for base in cls.__bases__)
        if plain and plain.has_plain_settings and plain.has_only_literals and not has_own_bases:
            return None
        steps = [Code(each.node, each.parent, Use.NAMED) for each in self.sources.classes(cls) if each.parent]
        return self.doubt(*steps, outside=True) if steps else self.of_made(cls, outside=True)

    def of_made(self, cls: type, *, outside: bool = False) -> Doubt | None:
        """All of a class that has no `class` statement."""
        sites = self.makers(cls)
        return self.doubt(*(Code(site.node, site.scope) for site in sites), outside=outside) if sites else NO_SOURCE

    def makers(self, cls: type) -> list[Site]:
        """The calls, such as `create_model(...)`, that may have made a class."""
        module = None if library.is_library(cls.__module__) else self.sources.named(cls.__module__)
        return self.changes.makers(cls, module) if module else []

    def imported_variable(self, module: str, path: tuple[str, ...]) -> tuple[Scope, tuple[str, ...]] | None:
        """The module that holds an imported name, and the path from there. None if its source is not read."""
        while path and _is_submodule(member(sys.modules.get(module, ABSENT), path[:1]), module, path[0]):
            module, path = f"{module}.{path[0]}", path[1:]
        scope = self.sources.named(module) if path and not library.is_library(module) else None
        return (scope, path) if scope else None

    def _search(self, starts: Iterable[Step], calls: Mapping[Scope, Site], outside: bool) -> Doubt | None:
        pending, seen = deque(starts), set(starts)
        holders: list[Scope | str] = []
        attributes: list[str] = []
        entries: dict[Step, str] = {}
        while pending:
            following: Iterable[Step] = ()
            match step := pending.popleft():
                case Doubt():
                    if step.is_outside or not outside:
                        return replace(step, entry=entries.get(step, ""))
                case Holder(owner):
                    holders.append(owner)
                    following = [each for name in attributes for each in _members(owner, name)]
                case Attribute(name):
                    attributes.append(name)
                    following = [each for owner in holders for each in _members(owner, name)]
                case Parameter(function) if function in calls:
                    following = self.given(step, [calls[function]])
                case _:
                    if step not in self._next:
                        self._next[step] = tuple(dict.fromkeys(self._steps(step)))
                    following = self._next[step]
            entry = entries.get(step) or _entry(step)
            for each in following:
                if each not in seen:
                    seen.add(each)
                    entries[each] = entry
                    pending.append(each)
        return None

    def _steps(self, step: Code | Variable | Imported | Parameter) -> Iterable[Step]:
        match step:
            case Code(ast.ClassDef()):
                return self._class(step.scope.child(step.node), step.use)
            case Code():
                return reads(step)
            case Variable():
                return self._variable(step)
            case Imported():
                return self._imported(step)
            case Parameter():
                return self.given(step, self.calls_of(step.function))

    def _variable(self, variable: Variable) -> Iterator[Step]:
        scope, name = variable.scope, variable.name
        if self.is_public(scope.names.get("__name__"), (*scope.path, name, *variable.path)):
            return
        bindings, value = bindings_of(scope, name), scope.value(name)
        if not bindings and name in vars(builtins) and name not in scope.names:
            yield Imported("builtins", (name, *variable.path), variable.use)
            return
        for binding in bindings:
            yield from guarded(binding.guards, scope)
            yield from self._bound(binding, variable)
        if isinstance(value, Iterator):
            yield Doubt(_CHANGES, is_outside=False)
        is_fixed = isinstance(value, type | ModuleType | FunctionType) or isinstance(scope.cls, EnumType)
        sites = [] if is_fixed else self.changes.of(scope, name)
        for site in sites:
            if site.scope.function not in (None, scope.function):
                yield Doubt(_CHANGES, site.scope.span(site.node), is_outside=False)
            yield from guarded(site.guards, site.scope)
            yield Code(site.node, site.scope.parent or site.scope if site.node is site.scope.node else site.scope)
        if not (bindings or sites or name in ("__name__", "__doc__", "__package__", "__class__")):
            yield Doubt(f"depends on `{name}`, which no statement sets", is_outside=value is not ABSENT)
        elif bindings and not sites and differs(value, [each.value if each.is_whole else None for each in bindings]):
            yield Doubt(ALTERED, scope.span(bindings[0].value))  # type: ignore[arg-type]

    def _bound(self, binding: Binding, variable: Variable) -> Iterator[Step]:
        scope, path, use, node = variable.scope, variable.path, variable.use, binding.value
        if isinstance(node, Import):
            # An import that failed, or is only for type checkers, gave nothing.
            if node.module in sys.modules or scope.parent:
                yield Imported(node.module, node.path + path, use)
        elif isinstance(node, ast.arg):
            yield Parameter(scope, node.arg, Use.ANY if path else use)
        elif isinstance(node, ast.ClassDef) and path:
            yield from self.member(scope.child(node), path, use)
        elif isinstance(node, Definition):
            yield from [Code(node, scope)] if use is not Use.NAMED else ()
        elif binding.is_whole and (names := dotted(node)) and len(path) < _LONGEST_PATH:
            yield Variable(scope.owner(names[0], binding.line), names[0], names[1:] + path, use)
            yield from map(Attribute, names[1:])
        else:
            yield Code(node, scope, use if binding.is_whole and not path else Use.ANY)

    def member(self, cls: Scope, path: tuple[str, ...], use: Use) -> Iterator[Step]:
        """An attribute of a class. Data stands alone, while a method may use all of its class."""
        bases = (self.sources.cls(base) for base in getattr(cls.cls, "__mro__", ())[1:] if path[0] in vars(base))
        owner = cls if path[0] in cls.bindings else next(bases, None)
        bindings = owner.bindings.get(path[0]) if owner else None
        if owner and bindings and not any(isinstance(each.value, Definition) for each in bindings):
            yield Variable(owner, path[0], path[1:], use)
            yield from self._assigned_to(cls, path[0]) if owner is not cls else ()
            if is_enum(owner):
                yield Holder(owner)
                yield from (Variable(owner, name) for name in _MAKING_MEMBERS if name in owner.bindings)
        elif path[0] == "__doc__":
            yield from (Code(site.node, site.scope) for site in self.changes.documenting(cls))
        elif path[0] not in ("__name__", "__qualname__"):
            assert cls.parent
            yield Code(cls.node, cls.parent)
            yield from self._assigned_to(cls, path[0])

    def _assigned_to(self, cls: Scope, name: str) -> Iterator[Step]:
        """An attribute that the `class` statement does not set."""
        is_data = type(cls.value(name)) in PLAIN and not name.startswith(
            ("__", "model_", "_field", "_member", "_value")
        )
        if name not in cls.bindings and is_data:
            yield Variable(cls, name)

    def _class(self, cls: Scope, use: Use) -> Iterator[Step]:
        node, outer = cls.node, cls.parent
        assert outer and isinstance(node, ast.ClassDef)
        if use is Use.NAMED and not is_enum(cls):
            return
        yield Holder(cls)
        metaclasses = (each.value for each in node.keywords if each.arg == "metaclass")
        yield from (Code(each, outer, use) for each in (*node.bases, *metaclasses, *node.decorator_list))
        for name, bindings in cls.bindings.items():
            methods = [each.value for each in bindings if isinstance(each.value, Definition)]
            if name in _NO_PART_OF_A_VALUE:
                continue
            if not methods:
                yield Variable(cls, name, (), Use.NAMED if isinstance(bindings[0].value, ast.ClassDef) else Use.ANY)
            elif name in _MAKING_MEMBERS or (use is not Use.NAMED and any(map(_runs_unasked, methods))):
                yield Variable(cls, name)
        # Validating an argument can make an object of any class that the annotations name.
        for annotation in cls.annotations.values():
            yield from (Code(part, cls, use if use is Use.ANY else Use.NAMED) for part in _types_in(annotation))

    def _imported(self, step: Imported) -> Iterator[Step]:
        module, path = step.module, step.path
        names = (*module.split("."), *path)
        if library.is_library(module):
            value = member(sys.modules.get(module, ABSENT), path)
            is_code = callable(value) or isinstance(value, ModuleType)
            if library.is_allowed(names):
                yield from [Holder(names[0])] if names[0] != "builtins" else ()
            elif not (step.use is Use.NAMED and is_code):
                yield Doubt(f"depends on `{'.'.join(names[names[0] == 'builtins' :][:3])}`")
            return
        if not path:
            yield from [Doubt(f"depends on all of the module `{module}`")] if step.use is not Use.NAMED else ()
            return
        value = member(sys.modules.get(module, ABSENT), path[:1])
        if self.is_public(module, path) or (step.use is Use.NAMED and _is_compiled_class(value) and not path[1:]):
            return
        scope = None if _is_submodule(value, module, path[0]) else self.sources.named(module)
        if scope and (value is not ABSENT or path[0] in scope.bindings):
            yield Variable(scope, path[0], path[1:], step.use)
        elif isinstance(value, ModuleType):
            yield Imported(value.__name__, path[1:], step.use)
        elif scope and "__getattr__" in scope.bindings:
            yield Variable(scope, "__getattr__")
        elif not (step.use is Use.NAMED and callable(value) and len(path) == 1):
            yield Doubt(f"depends on `{module}.{path[0]}`, whose source cannot be read")

    def calls_of(self, function: Scope) -> list[Site]:
        outer, name = function.parent, function.path[-1]
        assert outer
        if outer.is_class and name in ("__init__", "__new__"):
            return self.constructions(outer.cls, outer)
        value = outer.value(name)
        return self.changes.calls(
            value.__func__ if isinstance(value, classmethod | staticmethod) else value, name, outer
        )

    def constructions(self, cls: type | None, scope: Scope) -> list[Site]:
        """The calls of a class and of its subclasses."""
        sites = self.changes.calls(cls or ABSENT, scope.path[-1], scope.parent or scope)
        subclasses: list[type] = type.__subclasses__(cls) if cls else []
        for each in subclasses:
            sites += self.constructions(each, inner) if (inner := self.sources.cls(each)) else []
        return sites

    def given(self, parameter: Parameter, sites: list[Site]) -> Iterator[Step]:
        """What some calls give to a parameter."""
        function, name, outer = parameter.function, parameter.name, parameter.function.parent
        assert outer and isinstance(function.node, Function)
        if outer.is_class and outer.parent and name in ("self", "cls"):
            yield Code(outer.node, outer.parent)
            sites = self.constructions(outer.cls, outer) if name == "self" else []
            yield from (Code(site.node, site.scope) for site in sites)
            return
        if not sites:
            yield Doubt(
                f"depends on the parameter `{name}`, and no call was found", function.span(function.node), False
            )
        for site in sites:
            assert isinstance(site.node, ast.Call)
            given = arguments(function, name, site.node)
            yield from (Code(each, site.scope, parameter.use) for each in given)
        if default := default_of(function.node, name):
            yield Code(default, outer, parameter.use)


def bindings_of(scope: Scope, name: str) -> list[Binding]:
    """With the star imports that bring the name."""
    found = list(scope.bindings.get(name, ()))
    for each in scope.bindings.get("*", ()):
        assert isinstance(each.value, Import)
        value = member(sys.modules.get(each.value.module, ABSENT), [name])
        if value is not ABSENT and value is scope.value(name):
            found.append(Binding(Import(each.value.module, (name,)), each.line, each.guards))
    return found


def guarded(guards: Guards, scope: Scope) -> Iterator[Step]:
    """Which Python runs is no secret, and libraries choose their imports by it."""
    for guard in guards:
        if not (isinstance(guard, ast.Compare) and "sys.version_info" in ast.unparse(guard.left)):
            yield Code(guard, scope)


def differs(value: Any, written: list[Any]) -> bool:
    """Whether the source gives only literals, and the value is none of them. That shows a change made in any way."""
    for each in written if type(value) in PLAIN else [None]:
        if (spelled := literal(each)) is ABSENT or spelled == value:
            return False
    return True


def is_enum(cls: Scope) -> bool:
    bases = getattr(cls.node, "bases", ())
    return isinstance(cls.cls, EnumType) or any(isinstance(cls.module.live(base), EnumType) for base in bases)


def _entry(step: Step) -> str:
    """As `public_values` spells it, for a plain value under a name that its module does not import."""
    if not isinstance(step, Variable) or step.scope.parent:
        return ""
    is_own = any(not isinstance(each.value, Import) for each in step.scope.bindings.get(step.name, ()))
    is_plain = is_own and type(member(step.scope.value(step.name), step.path)) in PLAIN
    return f"{step.scope.names.get('__name__')}:{'.'.join((step.name, *step.path))}" if is_plain else ""


def _is_compiled_class(value: object) -> bool:
    """Such as `numpy.ndarray`, which holds no data however its package comes by it."""
    return isinstance(value, type) and not value.__flags__ & _HEAP_TYPE


def _is_submodule(value: object, package: str, name: str) -> bool:
    return isinstance(value, ModuleType) and value.__name__ == f"{package}.{name}"


def _members(owner: Scope | str, name: str) -> Iterator[Step]:
    if isinstance(owner, Scope):
        yield from (
            Variable(owner, each) for each in (owner.bindings if name == "*" else [name]) if each in owner.bindings
        )
    elif name in library.denied_attributes(owner):
        yield Doubt(f"depends on `{name}` of `{owner}`")


def _runs_unasked(method: Definition) -> bool:
    """Whether it is a special method, a validator or a serializer."""
    decorators = {(dotted(getattr(each, "func", each)) or ("",))[-1] for each in method.decorator_list}
    return method.name in _SPECIAL or not decorators <= _ON_REQUEST


def _types_in(annotation: ast.expr) -> Iterator[ast.expr]:
    """The parts of an annotation, with forward references read."""
    match annotation := unquoted(annotation):
        case ast.Subscript(value, ast.Tuple([first, *rest])) if dotted(value)[-1:] == ("Annotated",):
            yield from (*_types_in(first), *rest)
        case ast.Subscript(value, inner) if dotted(value)[-1:] != ("Literal",):
            yield from (value, *_types_in(inner))
        case ast.Tuple(parts):
            yield from (each for part in parts for each in _types_in(part))
        case ast.BinOp(left, _, right):
            yield from (*_types_in(left), *_types_in(right))
        case _:
            yield annotation
