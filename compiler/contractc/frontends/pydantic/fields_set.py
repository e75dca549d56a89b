"""Whether a type's validators ask which fields were set. Only names are looked at, so any function will do."""

import functools
import inspect
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

from contractc.frontends.pydantic.memo import is_plain
from contractc.frontends.pydantic.schemas import RECORDS, class_node, function_of
from contractc.frontends.pydantic.scope import Node

_TELLTALES = frozenset({"model_fields_set", "__pydantic_fields_set__", "__fields_set__", "exclude_unset"})
_HOOKS = ("__init__", "model_post_init", "__post_init__")
_NOT_VALIDATION = frozenset(
    {"type", "function", "metadata", "serialization", "computed_fields", "config", "default", "expected", "members"}
)
_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


def reads_fields_set(top: Node, module: str) -> bool:
    """Helpers are followed in the project and in the package of `module`. Other named types answer for themselves."""
    owner = class_node(top) or top
    classes = [owner["cls"]] if "cls" in owner else []
    pending: list[Any] = []
    for node in _nodes(top, owner):
        if "function" in node and node["type"].startswith("function-"):
            pending.append(function_of(node))
        elif node is not owner and node["type"] in RECORDS and "cls" in node:
            classes.append(node["cls"])
    if "cls" in owner and (owner.get("custom_init") or owner.get("post_init")):
        pending += _members(classes[:1], _HOOKS)
    seen: dict[int, object] = {}
    while pending:
        if id(thing := pending.pop()) in seen:
            continue
        seen[id(thing)] = thing
        pending += _wrapped(thing)
        if isinstance(thing, FunctionType) and _is_own(thing, module):
            names = set(_names(thing.__code__))
            if names & _TELLTALES:
                return True
            pending += _named(thing, names, classes)
    return False


def _nodes(top: Node, owner: Node) -> Iterator[Node]:
    """Those that may hold code."""
    pending: list[Any] = [top]
    while pending:
        part = pending.pop()
        if not isinstance(part, dict):
            pending += part if isinstance(part, (list, tuple)) else ()
        elif not isinstance(part.get("type"), str):
            pending += part.values()
        elif part["type"] == "model-fields":
            pending += [field["schema"] for field in part["fields"].values() if not is_plain(field["schema"])]
            pending += (part[key] for key in ("extras_schema", "extras_keys_schema") if key in part)
        elif not is_plain(part):
            yield part
            if part is top or part is owner or not ("ref" in part and class_node(part)):
                pending += map(part.get, part.keys() - _NOT_VALIDATION)


def _is_own(function: FunctionType, module: str) -> bool:
    """A library's base class, such as SQLModel, keeps the record of set fields without judging by it."""
    package = str(function.__module__).partition(".")[0]
    if package == "pydantic" or package in sys.stdlib_module_names:
        return False
    file = function.__code__.co_filename
    return package == module.partition(".")[0] or not (file.startswith(_INSTALLED) or "site-packages" in file)


def _names(code: CodeType) -> Iterator[str]:
    """Attributes, globals, keywords of calls, and strings, which `getattr` may be given."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
        else:
            yield from (item for item in (constant if type(constant) is tuple else (constant,)) if type(item) is str)


def _wrapped(thing: Any) -> Iterator[Any]:
    """What runs when something is called."""
    kind = type(thing)
    if kind is FunctionType:
        for cell in thing.__closure__ or ():
            with suppress(ValueError):  # A variable that was never assigned.
                yield cell.cell_contents
    elif issubclass(kind, functools.partial | functools.cached_property):
        yield thing.func
    elif issubclass(kind, property):
        yield thing.fget
    elif not issubclass(kind, type | ModuleType):
        for name in ("__func__", "__wrapped__") if callable(thing) or kind is classmethod else ():
            if inspect.getattr_static(thing, name, None) is not None:
                yield getattr(thing, name)
        yield from _members([kind], ("__call__",))


def _named(function: FunctionType, names: set[str], classes: list[type]) -> Iterator[Any]:
    """What a function's names may stand for: globals, and members of those and of the classes being validated."""
    found = [function.__globals__[name] for name in names if name in function.__globals__]
    yield from found
    yield from _members(classes, names)
    for thing in (*found, *_wrapped(function)):
        if type(thing) is ModuleType:
            yield from (vars(thing)[name] for name in names if name in vars(thing))
        else:
            yield from _members([thing if issubclass(type(thing), type) else type(thing)], names)


def _members(classes: list[type], names: set[str] | tuple[str, ...]) -> Iterator[Any]:
    return (vars(base)[name] for cls in classes for base in cls.__mro__[:-1] for name in names if name in vars(base))
