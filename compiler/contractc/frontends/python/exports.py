"""Which of a module's names are types to compile, and which module each one belongs to."""

import dataclasses
import enum
import sys
import typing
from collections.abc import Callable, Iterator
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
    return Export(name, value, module.__name__ if name in getattr(module, "__all__", ()) else "")


def public_exports(module: ModuleType, wanted: Callable[[object], bool], outlines: Outlines) -> Iterator[Export]:
    """What `__all__` lists, and the public names that the module or its own submodules define."""
    listed = dict.fromkeys(getattr(module, "__all__", ()))
    for name in {**vars(module), **listed}:
        if name in listed or not name.startswith("_"):
            value = getattr(module, name, None)
            if name.isidentifier() and wanted(value):
                found = export(module, name, value, outlines)
                if name in listed or f"{found.module}.".startswith(f"{module.__name__}."):
                    yield found
