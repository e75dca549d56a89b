"""Which of a module's names are types to compile, and which module each one belongs to."""

import dataclasses
import enum
import sys
import typing
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

from pydantic import BaseModel
from typing_extensions import is_typeddict

from contractc.frontends.python.outline import Outlines


@dataclass(frozen=True, slots=True)
class Export:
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
    if getattr(value, "__name__", None) == name.rpartition(".")[2] and typing.get_origin(value) is None:
        return Export(name, value, getattr(value, "__module__", None) or module.__name__)
    # A plain alias does not know its home: that is the module which assigns it.
    for candidate in (module, *sys.modules.copy().values()):
        holds_it = type(candidate) is ModuleType and vars(candidate).get(name) is value
        if holds_it and outlines.find(candidate.__name__, name):
            return Export(name, value, candidate.__name__)
    return Export(name, value, module.__name__ if name in (getattr(module, "__all__", None) or ()) else "")


def names_in(module: ModuleType) -> dict[str, bool]:
    """Each name, the public ones first, and whether `__all__` lists it."""
    listed = [name for name in getattr(module, "__all__", None) or () if isinstance(name, str)]
    names = {**dict.fromkeys(vars(module), False), **dict.fromkeys(listed, True)}
    return dict(sorted(names.items(), key=lambda item: item[0].startswith("_") and not item[1]))


def public_export(
    module: ModuleType, name: str, wanted: Callable[[object], bool], outlines: Outlines, *, listed: bool
) -> Export | None:
    """For a name that `__all__` lists, or a public one that the module or its own submodules define."""
    if name.isidentifier() and (listed or not name.startswith("_")) and wanted(value := getattr(module, name, None)):
        found = export(module, name, value, outlines)
        if listed or f"{found.module}.".startswith(f"{module.__name__}."):
            return found
    return None
