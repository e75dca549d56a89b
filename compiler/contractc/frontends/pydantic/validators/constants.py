"""The attributes of modules, classes and frozen objects, which are the same on every run."""

import inspect
from collections.abc import Collection
from enum import Enum, EnumType
from types import ModuleType
from typing import Any

from contractc.frontends.pydantic.validators.conversions import is_plain
from contractc.frontends.pydantic.validators.source import Source
from contractc.frontends.pydantic.validators.values import Known, Untranslatable
from contractc.provenance import Doubt


def require_constant(doubt: Doubt | None) -> None:
    if doubt:
        raise Untranslatable(f"it {doubt.reason}")


def is_namespace(owner: object, name: str) -> bool:
    """Whether calling this attribute calls something that it holds, rather than a method of its value."""
    return isinstance(owner, ModuleType | type) or name in _frozen_fields(owner)


def constant_attribute(owner: Any, name: str, source: Source) -> Known:
    if isinstance(owner, Enum) and name in ("name", "value"):
        return Known(getattr(owner, name))
    if isinstance(owner, EnumType) and name == "__members__":
        return Known(dict(owner.__members__))
    if name in _frozen_fields(owner):
        return Known(source.constant(f".{name}", getattr(owner, name)))
    if isinstance(owner, ModuleType | type) and hasattr(owner, name):
        member = inspect.getattr_static(owner, name, None)
        if isinstance(member, classmethod | staticmethod | Enum) or name == "__name__":
            return Known(getattr(owner, name))
        if member is not None and (is_plain(member) or callable(member)):
            return Known(source.constant(f".{name}", member))
    raise Untranslatable


def _frozen_fields(value: object) -> Collection[str]:
    """The attributes of a NamedTuple or of a frozen dataclass, which nothing can assign to."""
    if isinstance(value, tuple):
        return getattr(value, "_fields", ())
    is_frozen = getattr(getattr(type(value), "__dataclass_params__", None), "frozen", False)
    return type(value).__dataclass_fields__ if is_frozen else ()  # type: ignore[attr-defined]
