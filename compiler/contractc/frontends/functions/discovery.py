"""Finding the tools in a module, or in whatever a source names."""

import functools
import inspect
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from types import ModuleType
from typing import Any

from contractc.decorator import EMPTY_SETTINGS, ToolSettings, declared
from contractc.diagnostics import error
from contractc.frontends.functions.found import DiscoveredTool, Found, Unlisted, no_function
from contractc.frontends.functions.frameworks import (
    BASE_PACKAGES,
    framework_tools,
    is_framework_object,
    is_framework_tool,
    is_holder,
)
from contractc.frontends.functions.hints import Hints
from contractc.frontends.functions.signature import Signature, layers, read_signature
from contractc.frontends.python.exports import public_export
from contractc.frontends.python.outline import Outlines
from contractc.frontends.python.ownership import is_library, package_of

# What a class inherits from these is no tool of its own.
_FOUNDATIONS = ("builtins", "abc", "typing", "enum", "collections", "pydantic", *BASE_PACKAGES)
_DATA = frozenset({str, bool, int, dict, set, tuple, type(None)})
"""Most of what a model's class holds."""
_METHODS = (staticmethod, classmethod, functools.partialmethod, functools.singledispatchmethod)


def tools_in(value: Any, name: str, source: str | None = None) -> Iterator[Found]:
    """A function; the methods of a class or an instance; the items of a list or dict; or a framework's tools.

    With `source`, the module that the user named, a library's object is refused.
    """
    if is_framework_object(value):
        yield from (each if isinstance(each, Unlisted) else _with_decorators(each) for each in framework_tools(value))
    elif isinstance(value, Mapping):
        for key, item in value.items():
            named = isinstance(key, str) and _is_one_tool(item)
            for found in _tools_in_item(item, source):
                if named and isinstance(found, DiscoveredTool) and not found.registered:
                    found = replace(found, name=key, registered=True)
                yield found
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _tools_in_item(item, source)
    elif _is_function(value):
        holder = value.__self__ if inspect.ismethod(value) else None
        owner = _class_with(value) if holder is None else holder if isinstance(holder, type) else type(holder)
        unbound = holder is None and owner is not None
        yield DiscoveredTool(value, name, owner, unbound, settings=_of_class(owner) | _decorated(value))
    elif isinstance(value, type):
        yield from method_tools(value)
    else:
        yield from _instance_tools(value, name, source)


def _instance_tools(value: Any, name: str, source: str | None) -> list[DiscoveredTool]:
    """A library's methods are how its object is run, and not what the user has put in it, so they are no tools."""
    cls = type(value)
    foreign = [base for base in cls.__mro__ if source and is_library(base, source) and not declared(base)]
    if methods := list(method_tools(value, without=foreign)):
        return methods
    caller = next((base for base in cls.__mro__ if "__call__" in vars(base)), None)
    if caller and caller not in foreign:
        return [DiscoveredTool(value, name)]
    telling = (base for base in foreign if base in (cls, caller) or package_of(base.__module__) not in _FOUNDATIONS)
    theirs = next(telling, object)
    if theirs.__module__ == "builtins":
        return []
    message = f"`{name}` is a `{package_of(theirs.__module__)}` object, `{theirs.__name__}`, which is not understood. "
    message += "Name the functions that it holds, a list of them, or the module of their models."
    if any(method_tools(cls)):
        message += f" For the methods of the class itself, name `{cls.__module__}:{cls.__qualname__}`."
    raise error("source/kind", message)


def single_tool(function: Any) -> DiscoveredTool:
    """Raises TypeError for anything but one function, method or framework's tool."""
    found = list(_tools_in_item(function))
    is_class = isinstance(function, type) and not is_framework_tool(function)
    if len(found) != 1 or is_class or isinstance(found[0], Unlisted):
        raise TypeError(f"Expected a function, not {function!r}.")
    return found[0]


def member_tools(holder: Any, name: str, source: str | None = None) -> Iterator[Found]:
    """The tools that an attribute of a module, class or instance stands for."""
    value = getattr(holder, name)
    if isinstance(holder, type) and _is_method(raw := inspect.getattr_static(holder, name, None)):
        return iter([_method(holder, name, raw)])
    return tools_in(value, name, source)


def declared_tools(
    module: ModuleType, name: str, outlines: Outlines, *, listed: bool, functions: bool
) -> Iterator[Found]:
    """Under one name of a module: decorated functions and methods, frameworks' tools and, if asked, any function."""

    def wanted(value: Any) -> bool:
        return is_holder(value) or any(True for _ in _declared_in(value, "", functions=functions))

    if own := public_export(module, name, wanted, outlines, listed=listed):
        yield from _declared_in(own.value, name, functions=functions)
    # A private function can be declared too, and a module can add its tools to another's server or agent.
    elif is_holder(value := vars(module).get(name)) or name.startswith("_"):
        found = _listed(_declared_in(value, name, functions=False))
        yield from (tool for tool in found if getattr(core_of(tool), "__module__", None) == module.__name__)


def core_of(found: DiscoveredTool) -> Any:
    """The function under any decorators. A partial is a function of its own."""
    for layer in layers(found.function):
        if isinstance(layer, functools.partial | functools.partialmethod):
            break
    return layer


def signature_of(found: DiscoveredTool, hints: Hints) -> Signature:
    """As a caller sees it."""
    signature = read_signature(found.function, hints, found.owner, unbound=found.unbound)
    if found.function is no_function:
        rest = signature.var_keyword and replace(signature.var_keyword, span=None)
        result = replace(signature.result, span=None)
        signature = replace(
            signature, module=found.home or signature.module, var_keyword=rest, result=result, span=None
        )
    return found.wire.reshape(signature) if found.wire.reshape else signature


def _with_decorators(found: DiscoveredTool) -> DiscoveredTool:
    """On a holder, the decorator gives defaults; on a tool, it is the outermost word."""
    said = [
        (is_framework_tool(each), declared(each) or EMPTY_SETTINGS) for each in found.path if not isinstance(each, type)
    ]
    defaults = [settings for is_tool, settings in said if not is_tool]
    own = [settings for is_tool, settings in reversed(said) if is_tool]
    ordered = (*defaults, _decorated(found.function), *own)
    return replace(found, settings=functools.reduce(ToolSettings.__or__, ordered, found.settings))


def _listed(found: Iterable[Found]) -> Iterator[DiscoveredTool]:
    return (each for each in found if isinstance(each, DiscoveredTool))


def _declared_in(value: Any, name: str, *, functions: bool) -> Iterator[Found]:
    kind = type(value)
    if is_holder(value) or is_framework_tool(value):
        yield from tools_in(value, name)
    elif kind in (list, tuple, dict):
        for item in filter(is_framework_tool, value.values() if kind is dict else value):
            yield from tools_in(item, name)
    elif issubclass(kind, type):
        if declared(value):
            yield from method_tools(value)
        else:
            members = [(key, raw) for key, raw in vars(value).items() if type(raw) not in _DATA]
            yield from (_method(value, key, raw) for key, raw in members if _is_method(raw) and _is_declared(raw))
    elif declared(value) or (_is_function(value) and (functions or _is_declared(value))):
        yield from tools_in(value, name)


def _tools_in_item(item: Any, source: str | None = None) -> Iterator[Found]:
    names = (getattr(layer, "__name__", None) for layer in layers(item))
    return tools_in(item, next(filter(None, names), type(item).__name__), source)


def _is_one_tool(value: Any) -> bool:
    return callable(value) and not isinstance(value, type)


def _is_function(value: Any) -> bool:
    kind = type(value)
    if kind.__module__ == "builtins" or issubclass(kind, functools.partial):
        return inspect.isroutine(value) or issubclass(kind, functools.partial)
    if issubclass(kind, type) or not callable(value):
        return False
    return declared(value) is not None or inspect.getattr_static(value, "__wrapped__", None) is not None


def _is_method(raw: Any) -> bool:
    return issubclass(type(raw), _METHODS) or (callable(raw) and _is_function(raw))


def _is_declared(function: Any) -> bool:
    return any(declared(layer) for layer in layers(function))


def _class_with(function: Any) -> type | None:
    """The class whose method a function is, if it was taken from there, as `Shop.search` is, and so lacks `self`."""
    *path, name = getattr(function, "__qualname__", "").split(".")
    if not path or path[-1] == "<locals>":
        return None
    cls: Any = sys.modules.get(getattr(function, "__module__", ""))
    for part in path:
        cls = getattr(cls, part, None)
    if isinstance(cls, type):
        return None if isinstance(vars(cls).get(name), staticmethod) else cls
    # A class inside a function cannot be looked up.
    code = getattr(inspect.unwrap(function), "__code__", None)
    return (
        type(path[-1], (), {"__module__": function.__module__}) if code and code.co_varnames[:1] == ("self",) else None
    )


def _decorated(function: Any) -> ToolSettings:
    """A wrapper copies what was recorded on its function, and the decorator adds to that, so the outermost has all."""
    for layer in layers(function):
        if settings := declared(layer):
            # A partial is another tool than its function.
            return (
                replace(settings, name=None)
                if isinstance(function, functools.partial) and layer is not function
                else settings
            )
    return EMPTY_SETTINGS


def _of_class(cls: type | None) -> ToolSettings:
    return next(filter(None, map(declared, cls.__mro__)), EMPTY_SETTINGS) if cls else EMPTY_SETTINGS


def method_tools(holder: Any, without: Collection[type] = ()) -> Iterator[DiscoveredTool]:
    """The public methods, and any other that is declared. No property is run."""
    cls = holder if isinstance(holder, type) else type(holder)
    members: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        if base in without:
            members.update({name: raw for name, raw in vars(base).items() if _is_method(raw) and _is_declared(raw)})
        elif package_of(base.__module__) not in _FOUNDATIONS:
            members.update(vars(base))
    for name, raw in members.items():
        if is_framework_tool(raw):
            yield from (replace(each, settings=_of_class(cls) | each.settings) for each in _listed(tools_in(raw, name)))
        elif _is_method(raw) and (not name.startswith("_") or _is_declared(raw)):
            yield _method(cls, name, raw)


def _method(cls: type, name: str, raw: Any) -> DiscoveredTool:
    function = raw.func if isinstance(raw, functools.singledispatchmethod) else getattr(cls, name)
    binds = hasattr(type(raw), "__get__") and not isinstance(raw, staticmethod | functools.partial)
    unbound = binds and not inspect.ismethod(function)
    return DiscoveredTool(function, name, cls, unbound, settings=_of_class(cls) | _decorated(function))
