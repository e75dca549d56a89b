"""Which of a module's names are types to compile, and which module each one belongs to."""

import dataclasses
import enum
import sys
import typing
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import NamedTuple

from pydantic import BaseModel
from typing_extensions import is_typeddict

from contractc.frontends.python.outline import Outlines


class Export(NamedTuple):
    name: str
    value: object
    module: str
    """Where it is defined, rather than where it was found."""


def is_pydantic_1(value: object) -> bool:
    return isinstance(value, type) and any(base.__module__ == "pydantic.v1.main" for base in value.__mro__)


def is_declaration(value: object) -> bool:
    """Whether it is a type with a name of its own."""
    if isinstance(value, type) and typing.get_origin(value) is None:
        named_tuple = issubclass(value, tuple) and hasattr(value, "_fields")
        record = dataclasses.is_dataclass(value) or is_typeddict(value) or named_tuple or is_pydantic_1(value)
        return record or issubclass(value, BaseModel | enum.Enum)
    return type(value).__name__ == "TypeAliasType"


def is_type(value: object) -> bool:
    """Whether it is a declaration, or what stands on the right of a plain alias."""
    scalar = isinstance(value, type) and value in (str, int, float, bool)
    return scalar or is_declaration(value) or isinstance(value, typing.NewType) or typing.get_origin(value) is not None


def export(module: ModuleType, name: str, value: object, outlines: Outlines) -> Export:
    if _knows_home(name, value):
        return Export(name, value, getattr(value, "__module__", None) or module.__name__)
    home = _assigner((module, *sys.modules.copy().values()), name, value, outlines)
    return Export(name, value, home or (module.__name__ if name in (getattr(module, "__all__", None) or ()) else ""))


def _knows_home(name: str, value: object) -> bool:
    return getattr(value, "__name__", None) == name.rpartition(".")[2] and typing.get_origin(value) is None


def _assigner(modules: Iterable[object], name: str, value: object, outlines: Outlines) -> str | None:
    """A plain alias does not know its home: that is the module which assigns it."""
    for module in modules:
        if type(module) is ModuleType and vars(module).get(name) is value and outlines.find(module.__name__, name):
            return module.__name__
    return None


def names_in(module: ModuleType) -> dict[str, bool]:
    """Each name, the public ones first, and whether `__all__` lists it."""
    listed = [name for name in getattr(module, "__all__", None) or () if isinstance(name, str)]
    names = {**dict.fromkeys(vars(module), False), **dict.fromkeys(listed, True)}
    return dict(sorted(names.items(), key=lambda item: item[0].startswith("_") and not item[1]))


def public_export(
    module: ModuleType, name: str, wanted: Callable[[object], bool], outlines: Outlines, *, listed: bool
) -> Export | None:
    """For a name that `__all__` lists, or a public one that the module or its own submodules define."""
    if not name.isidentifier() or (name.startswith("_") and not listed):
        return None
    value, inside = getattr(module, name, None), f"{module.__name__}."
    if listed:
        return export(module, name, value, outlines) if wanted(value) else None
    # Most of a module's names are imports. Neither their members nor their modules' source need be read.
    is_class = issubclass(type(value), type) and _knows_home(name, value)
    if (is_class and not f"{value.__module__}.".startswith(inside)) or not wanted(value):
        return None
    if not _knows_home(name, value):
        submodules = [each for key, each in sys.modules.copy().items() if key.startswith(inside)]
        if not _assigner((module, *submodules), name, value, outlines):
            return None
    found = export(module, name, value, outlines)
    return found if f"{found.module}.".startswith(inside) else None
