"""Recognising frameworks' classes by name, so that none is imported, and the parameters that they fill in."""

import types
import typing
from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import Any

_INJECTED_TYPES = {
    ("mcp", "Context"),
    ("fastmcp", "Context"),
    ("fastmcp", "UserSession"),
    ("langchain_core", "_DirectlyInjectedToolArg"),
    ("langchain_core", "BaseCallbackManager"),
    ("langchain_core", "BaseRunManager"),
}
# In `Annotated`, or as a default.
_MARKERS = {
    ("langchain_core", "InjectedToolArg"),
    ("mcp", "Resolve"),
    ("fastapi", "Depends"),
    *((package, "Dependency") for package in ("fastmcp", "docket", "uncalled_for")),
}


@lru_cache(maxsize=1024)
def _lineage(cls: type) -> frozenset[tuple[str, str]]:
    return frozenset((str(base.__module__).partition(".")[0], base.__name__) for base in cls.__mro__)


def lineage(value: object) -> frozenset[tuple[str, str]]:
    """The package and name of each class that a class derives from, or that any other value is an instance of."""
    cls: Any = value if issubclass(type(value), type) else type(value)
    return _lineage(cls) if isinstance(cls, Hashable) else _lineage.__wrapped__(cls)


def alternatives(annotation: Any) -> Iterator[Any]:
    """The members of a union, or else the annotation itself."""
    is_union = typing.get_origin(annotation) in (typing.Union, types.UnionType)
    yield from typing.get_args(annotation) if is_union else (annotation,)


def is_injected(annotation: Any, default: object) -> bool:
    # LangChain fills in a plain `RunnableConfig`, and shows the model an optional one.
    if lineage(default) & _MARKERS or ("langchain_core", "RunnableConfig") in lineage(annotation):
        return True
    return _has_injected_type(annotation)


def _has_injected_type(annotation: Any) -> bool:
    origin = None if isinstance(annotation, type) else typing.get_origin(annotation)
    if origin is typing.Annotated:
        inner, *extras = typing.get_args(annotation)
        return any(lineage(extra) & _MARKERS for extra in extras) or _has_injected_type(inner)
    if origin in (typing.Union, types.UnionType):
        return any(map(_has_injected_type, typing.get_args(annotation)))
    return bool(lineage(origin or annotation) & _INJECTED_TYPES)
