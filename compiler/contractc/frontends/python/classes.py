"""Recognising a library's classes by name, so that it need not be imported."""

import types
import typing
from collections.abc import Hashable, Iterator
from functools import cache, lru_cache
from typing import Any

Class = tuple[str, str]
"""A package, and the name of a class anywhere in it."""


@lru_cache(maxsize=4096)
def _lineage(cls: type) -> frozenset[Class]:
    return frozenset([(_package(str(base.__module__)), base.__name__) for base in cls.__mro__])


@cache
def _package(module: str) -> str:
    """The top-level one, or the next in a namespace that many share."""
    return ".".join(module.split(".")[: 2 if module.startswith("google.") else 1])


def lineage(value: object) -> frozenset[Class]:
    """Each class that a class derives from, or that any other value is an instance of."""
    cls: Any = value if issubclass(type(value), type) else type(value)
    return _lineage(cls) if isinstance(cls, Hashable) else _lineage.__wrapped__(cls)


def classes(package: str, *names: str) -> frozenset[Class]:
    return frozenset((package, name) for name in names)


def alternatives(annotation: Any) -> Iterator[Any]:
    """The members of a union, or else the annotation itself."""
    is_union = typing.get_origin(annotation) in (typing.Union, types.UnionType)
    yield from typing.get_args(annotation) if is_union else (annotation,)


def unadorned(annotation: Any) -> Any:
    """Without `Annotated` or type arguments."""
    if typing.get_origin(annotation) is typing.Annotated:
        annotation = typing.get_args(annotation)[0]
    return typing.get_origin(annotation) or annotation


def union_of(members: list[Any]) -> Any:
    return typing.Union[tuple(members)]  # noqa: UP007 (not every annotation has `|`)
