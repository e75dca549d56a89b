"""What a function may do to its argument, for code that does not translate. Every doubt counts as a change."""

import ast
import builtins
import logging
import math
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import partial
from types import FunctionType, MethodType, ModuleType
from typing import Any

from contractc.frontends.pydantic.validators.source import MUTATORS, Source, changed_by, source_of
from contractc.frontends.pydantic.validators.values import Untranslatable
from contractc.frontends.python.outline import is_standard

WHOLE = "*"
"""Among the names of fields, any part of the value."""


def _builtins(names: str) -> list[Any]:
    return [getattr(builtins, name) for name in names.split()]


_SUMMARIES = [*_builtins("all any bool float hasattr int isinstance len print repr str"), math.isclose, warnings.warn]
"""They leave their arguments alone, and their results hold no part of them."""
_READERS = _builtins("abs dict enumerate frozenset getattr list max min range reversed round set sorted sum tuple zip")
_READING_METHODS = frozenset(
    {name for cls in (str, list, dict, set, datetime, timedelta, Decimal, re.Pattern) for name in dir(cls)}
    | {"model_dump", "model_dump_json", "model_copy", "get_secret_value", "debug", "info", "warning", "error"}
) - MUTATORS - {"__setattr__", "__delattr__", "__setitem__", "__delitem__", "__init__"}  # fmt: skip
_TOTAL_FUNCTIONS = [*_builtins("abs bool isinstance len list round set sorted str tuple"), dict.fromkeys]
_TOTAL_FUNCTIONS += [re.sub, datetime.now, date.today]
_TOTAL_METHODS = frozenset({
    "capitalize", "casefold", "endswith", "get", "items", "join", "keys", "lower", "lstrip", "removeprefix",
    "removesuffix", "replace", "rstrip", "sort", "split", "splitlines", "startswith", "strip", "swapcase", "title",
    "upper", "values", "zfill", "quantize", "astimezone",
})  # fmt: skip
_TOTAL_KEYWORDS = ("tzinfo", "microsecond", "second", "reverse", "flags", "rounding")
_DEEPEST_CALL = 4


@dataclass(frozen=True, slots=True)
class Effect:
    replaces: bool
    """Whether it may return something other than the argument."""
    alters: frozenset[str]
    """The fields or keys that it may assign to or alter in place."""


_ANYTHING = Effect(True, frozenset({WHOLE}))


def unbound(function: Any) -> tuple[Any, int, Any]:
    """The plain function, the position of its first free parameter, and the class that it is bound to."""
    if isinstance(function, partial):
        plain, position, owner = unbound(function.func)
        return plain, position + len(function.args), owner
    return (function.__func__, 1, function.__self__) if isinstance(function, MethodType) else (function, 0, None)


def effect_of(
    function: Any, cls: type | None = None, mutable: Mapping[str, bool] | None = None, position: int = 0, depth: int = 0
) -> Effect:
    """For an argument of class `cls`, whose fields are each `mutable` or not."""
    function, skipped, owner = unbound(function)
    if _among(function, [*_SUMMARIES, *_READERS]) or getattr(function, "__objclass__", None) is str:
        return Effect(True, frozenset())
    if not isinstance(function, FunctionType) or depth > _DEEPEST_CALL:
        return _ANYTHING
    try:
        source = source_of(function)
    except Untranslatable:
        return _ANYTHING
    names = source.positional_names
    if skipped + position >= len(names):
        return _ANYTHING
    owners = {names[0]: owner} if owner else {}
    return _Analysis(source, names[skipped + position], cls, mutable or {}, owners, depth).effect()


def _among(function: Any, functions: list[Any]) -> bool:
    return callable(function) and function in functions


def resolved(node: ast.expr, source: Source, owners: Mapping[str, Any]) -> Any:
    """What a dotted name means, where that is fixed; otherwise None."""
    if isinstance(node, ast.Name):
        try:
            return owners.get(node.id) if source.is_local(node.id) else source.lookup(node.id)
        except Untranslatable:
            return None
    space = resolved(node.value, source, owners) if isinstance(node, ast.Attribute) else None
    return getattr(space, node.attr, None) if isinstance(space, type | ModuleType | logging.Logger) else None  # type: ignore[attr-defined]


def _reached(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes whose effects can outlast the call, which those of a `raise` cannot."""
    yield node
    for child in () if isinstance(node, ast.Raise) else ast.iter_child_nodes(node):
        yield from _reached(child)


class _Analysis:
    """Tracks which parts of the argument each local name may refer to, whatever the order of statements."""

    def __init__(
        self,
        source: Source,
        parameter: str,
        cls: type | None,
        mutable: Mapping[str, bool],
        owners: Mapping[str, Any],
        depth: int,
    ) -> None:
        self.source, self.parameter, self.cls, self.mutable = source, parameter, cls, mutable
        self.owners, self.depth = owners, depth
        self.nodes = [node for statement in source.body for node in _reached(statement)]
        self.bindings = [binding for node in self.nodes for binding in _bindings(node)]
        stores = (node for node in self.nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
        self.rebound = any(node.id == parameter for node in stores) or (parameter, None, False) in self.bindings
        self.parts: dict[str, frozenset[str]] = {parameter: frozenset({WHOLE})}
        for _ in self.bindings:
            for name, value, _ in self.bindings:
                held = self.held(value) if value else frozenset({WHOLE})
                self.parts[name] = self.parts.get(name, frozenset()) | held
        # Names that only ever hold a container made here, which is no part of the argument.
        self.own = {name for name, _, is_own in self.bindings if is_own and source.is_local(name)}
        self.own -= {parameter, *(name for name, _, is_own in self.bindings if not is_own)}

    def effect(self) -> Effect:
        alters = frozenset(part for node in self.nodes for part in self.altered(node))
        return Effect(not self.returns_argument(self.source.body, ends=True), alters)

    def is_argument(self, node: ast.AST | None) -> bool:
        return isinstance(node, ast.Name) and node.id == self.parameter and not self.rebound

    def callee(self, function: Any, position: int, *, whole: bool) -> Effect:
        cls, mutable = (self.cls, self.mutable) if whole else (None, None)
        return effect_of(function, cls, mutable, position, self.depth + 1)

    def held(self, node: ast.AST) -> frozenset[str]:
        """The parts of the argument that an expression's value may be, or hold."""
        match node:
            case ast.Name():
                return self.parts.get(node.id, frozenset())
            case ast.Attribute(owner, name) if self.is_argument(owner) and name in self.mutable:
                return frozenset({name} if self.mutable[name] else ())
            case ast.Compare() | ast.JoinedStr():
                return frozenset()
            case ast.Call() if _among(resolved(node.func, self.source, self.owners), _SUMMARIES):
                return frozenset()
        return frozenset().union(*map(self.held, ast.iter_child_nodes(node)))

    def in_place(self, node: ast.expr) -> frozenset[str]:
        return frozenset() if isinstance(node, ast.Name) and node.id in self.own else self.held(node)

    def altered(self, node: ast.AST) -> Iterator[str]:
        match node:
            case ast.Attribute(owner, str(key), ast.Store() | ast.Del()) | ast.Subscript(
                owner, ast.Constant(str(key)), ast.Store() | ast.Del()
            ) if self.is_argument(owner):  # fmt: skip
                # A property's setter may assign to anything.
                is_setter = isinstance(node, ast.Attribute) and isinstance(getattr(self.cls, key, None), property)
                yield WHOLE if is_setter else key
            case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
                yield from self.in_place(node.value)
            case ast.Attribute(owner, name) if self.is_argument(owner) and name not in self.mutable:
                if isinstance(member := getattr(self.cls, name, None), property):
                    yield from self.callee(member.fget, 0, whole=True).alters
            case ast.AugAssign(target=ast.Name()):
                yield from self.in_place(node.target)
            case ast.Call():
                yield from self.altered_by(node)

    def altered_by(self, node: ast.Call) -> Iterator[str]:
        function = resolved(node.func, self.source, self.owners)
        if function is None and isinstance(node.func, ast.Attribute):
            owner, name = node.func.value, node.func.attr
            member = getattr(self.cls, name, None) if self.is_argument(owner) else None
            key = node.args[0].value if node.args and isinstance(node.args[0], ast.Constant) else None
            if isinstance(member, FunctionType) and not member.__module__.startswith("pydantic"):
                yield from self.callee(member, 0, whole=True).alters
            elif name in ("pop", "setdefault") and self.is_argument(owner) and isinstance(key, str):
                yield key
                return
            elif name in _READING_METHODS:
                return
            elif ast.unparse(owner) == "super()":
                # The caller looks at every class's definition of a hook.
                yield from () if name == self.source.function.__name__ and self.depth == 0 else (WHOLE,)
                return
            else:
                yield from self.in_place(owner)
                if isinstance(owner, ast.Name) and owner.id in self.own:
                    return
        if isinstance(getattr(function, "__self__", None), logging.Logger) or _among(
            function, [*_SUMMARIES, *_READERS]
        ):
            return
        is_setattr = function is setattr or function is object.__setattr__
        if is_setattr and len(node.args) == 3 and self.is_argument(node.args[0]):
            yield str(node.args[1].value) if isinstance(node.args[1], ast.Constant) else WHOLE
            return
        for position, arg in enumerate(node.args):
            if held := self.held(arg):
                spread = any(isinstance(other, ast.Starred) for other in node.args)
                alters = (
                    _ANYTHING.alters if spread else self.callee(function, position, whole=self.is_argument(arg)).alters
                )
                yield from alters if self.is_argument(arg) else held if alters else ()
        for keyword in node.keywords:
            yield from self.held(keyword.value)

    def returns_argument(self, body: list[ast.stmt], *, ends: bool) -> bool:
        """`ends` says that the function returns None if these statements finish."""
        for statement in body:
            last = ends and statement is body[-1]
            match statement:
                case ast.Return(ast.Call(function, [first, *_])) if self.is_argument(first):
                    return not self.callee(resolved(function, self.source, self.owners), 0, whole=True).replaces
                case ast.Return():
                    return self.is_argument(statement.value)
                case ast.Raise():
                    return True
                case ast.If(
                    ast.Compare(subject, [ast.Is()], [ast.Constant(None)]), [ast.Return(None | ast.Constant(None))], []
                ):
                    if last or not self.is_argument(subject):
                        return False
                case ast.If():
                    if not all(self.returns_argument(block, ends=last) for block in (statement.body, statement.orelse)):
                        return False
                    if last:
                        return True
                case _:
                    returns = (node for node in ast.walk(statement) if isinstance(node, ast.Return))
                    if not all(self.is_argument(node.value) for node in returns):
                        return False
                    if last and isinstance(statement, ast.Try):
                        blocks = [statement.orelse or statement.body, *(handler.body for handler in statement.handlers)]
                        return all(self.returns_argument(block, ends=True) for block in blocks)
        return not ends


def _bindings(node: ast.AST) -> Iterator[tuple[str, ast.AST | None, bool]]:
    """Each name that a node binds or adds to, what from (None if unknown), and whether it is a new object."""
    targets: list[ast.expr | None] = []
    value: ast.AST | None = None
    match node:
        case ast.Assign():
            targets, value = list(node.targets), node.value
        case ast.AnnAssign(value=ast.expr()) | ast.NamedExpr():
            targets, value = [node.target], node.value
        case ast.For() | ast.comprehension():
            targets, value = [node.target], ast.Starred(node.iter)
        case ast.withitem():
            targets, value = [node.optional_vars], ast.Starred(node.context_expr)
        case ast.AugAssign(ast.Name(name), _, added):
            yield name, added, True
        case ast.Call(ast.Attribute(ast.Name(name), method)) if method in MUTATORS:
            yield name, ast.Tuple(node.args), True
        case ast.arg(name) | ast.MatchAs(name=str(name)) | ast.MatchStar(str(name)):
            yield name, None, False
    is_new = isinstance(value, ast.Constant | ast.List | ast.Dict | ast.Set | ast.ListComp | ast.SetComp | ast.DictComp)
    is_new = is_new or (isinstance(value, ast.Call) and ast.unparse(value.func) in ("set", "list", "dict", "sorted"))
    for target in filter(None, targets):
        for inner in ast.walk(target):
            if isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Store):
                yield inner.id, value, is_new and inner is target
        if isinstance(target, ast.Subscript) and isinstance(target.value, ast.Name):
            yield target.value.id, value, True


def writes_info(function: Any) -> bool:
    """Whether a validator assigns to other fields through `info.data`."""
    function, _, _ = unbound(function)
    with suppress(Untranslatable):
        nodes = ast.walk(source_of(function).tree) if isinstance(function, FunctionType) else ()
        return any(isinstance(target := changed_by(node), ast.Attribute) and target.attr == "data" for node in nodes)
    return False


def only_converts(function: Any, rest: list[ast.stmt] | None = None, depth: int = 0) -> bool:
    """Whether a function, or the `rest` of its body, plainly refuses nothing, so that there is no check to lose."""
    function, _, _ = unbound(function)
    if not isinstance(function, FunctionType):
        is_text = getattr(function, "__objclass__", None) is str and function.__name__ in _TOTAL_METHODS
        if isinstance(function, type) and issubclass(function, str):  # A subclass that adds no check.
            is_text = function.__new__ is str.__new__ and function.__init__ is str.__init__ and type(function) is type
        return is_text or _among(function, _TOTAL_FUNCTIONS)
    try:
        source = source_of(function)
    except Untranslatable:
        return False
    for node in (node for statement in rest or source.body for node in ast.walk(statement)):
        if isinstance(node, ast.Raise | ast.Assert | ast.With | ast.While | ast.Lambda):
            return False
        if isinstance(node, ast.Assign) and not all(isinstance(t, ast.Name | ast.Attribute) for t in node.targets):
            return False
        if isinstance(node, ast.Call) and not _is_total(node, source, depth):
            return False
    return True


def _is_total(node: ast.Call, source: Source, depth: int) -> bool:
    # A `key` runs other code, and `replace(day=31)` may fail.
    if any(keyword.arg not in _TOTAL_KEYWORDS for keyword in node.keywords):
        return False
    function = resolved(node.func, source, {})
    if _among(function, _TOTAL_FUNCTIONS) or (_among(function, [min, max]) and len(node.args) > 1):
        return True
    if function is Decimal:
        return all(isinstance(arg, ast.Constant) for arg in node.args)
    if isinstance(function, FunctionType):
        return depth < _DEEPEST_CALL and not is_standard(function) and only_converts(function, None, depth + 1)
    if not isinstance(node.func, ast.Attribute) or node.func.attr not in _TOTAL_METHODS:
        return False
    root = node.func.value
    while isinstance(root, ast.Attribute | ast.Subscript):
        root = root.value
    # A method of some other object may share a name with one of `str`.
    is_foreign = isinstance(root, ast.Name) and not source.is_local(root.id)
    return not is_foreign and ast.unparse(node.func.value) not in ("self", "cls") and "context" not in ast.unparse(node)
