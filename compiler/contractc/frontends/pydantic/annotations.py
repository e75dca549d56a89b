"""Core schemas for annotations that stand outside any model, and for the types that have no JSON form."""

import collections.abc
import types
import typing
from collections.abc import Callable, Hashable, Mapping
from typing import Any

from contractc import ir
from contractc.diagnostics import UnreadableType
from contractc.frontends.pydantic import compat
from contractc.frontends.pydantic.schemas import schema_of
from contractc.frontends.pydantic.scope import Node

Schema = tuple[Node, Mapping[str, Node]]
"""A top node, and the nodes that it shares by `ref`."""

_PLAIN = {str: "str", int: "int", float: "float", bool: "bool", None: "none", type(None): "none", Any: "any"}


class StandIn(type):
    """A class in place of a type that cannot be read, so that it spoils only its own part of an annotation."""

    reason: str
    original: Any = None
    """What it stands in for, if that was found."""

    def __getitem__(cls, arguments: object) -> "StandIn":
        return cls


def stand_in(name: str, reason: str) -> StandIn:
    """`reason` is the message of the loss."""
    return StandIn(name, (), {"reason": reason})


class Annotations:
    """Pydantic takes far longer to build a schema than we do to lower it, so each distinct one is built once."""

    def __init__(self) -> None:
        self._schemas: dict[Hashable, Schema] = {}

    def schema(self, annotation: Any, module: str, span: ir.Span | None = None) -> Schema:
        """An annotation that Pydantic refuses gives a stand-in. Only a broken model is an error."""
        key = annotation_key(annotation, module)
        return self._schemas.get(key) or self._schemas.setdefault(key, _built(annotation, module, span))


def annotation_key(annotation: Any, module: str) -> Hashable:
    """Equal for annotations that are read alike."""
    if isinstance(annotation, type):
        return annotation
    try:
        hash(annotation)
    except TypeError:
        return object()
    return annotation, repr(annotation), module  # Unions and literals are equal in any order, but not as text.


def _built(annotation: Any, module: str, span: ir.Span | None) -> Schema:
    if (annotation is None or isinstance(annotation, type)) and annotation in _PLAIN:
        return {"type": _PLAIN[annotation]}, {}
    return _readable(annotation, module, span)[1]


def _readable(annotation: Any, module: str, span: ir.Span | None) -> tuple[Any, Schema]:
    """The annotation with a stand-in for each part that Pydantic refuses, such as a Protocol; and its schema."""
    name = getattr(annotation, "__name__", "annotation")
    try:
        with compat.any_typed_dict():
            return annotation, schema_of(annotation, name, module, span)
    except UnreadableType as cause:
        # Pydantic's own words change with its version, and may hold addresses.
        unresolved = cause.__cause__.name if isinstance(cause.__cause__, NameError) else None
    mended = with_parts(annotation, lambda part: _readable(part, module, span)[0])
    if mended is not annotation:
        return _readable(mended, module, span)
    if typing.get_origin(annotation) is typing.Annotated:
        name = f"Annotated[{getattr(annotation.__origin__, '__name__', '...')}, ...]"
    why = f"refers to `{unresolved}`, which is not defined at run time" if unresolved else "is not read by Pydantic"
    other = stand_in(name, f"`{name}` {why}, so anything is accepted. Use a plainer type.")
    other.original = typing.get_origin(annotation) or annotation
    return other, ({"type": "is-instance", "cls": other}, {})


def with_parts(annotation: Any, change: Callable[[Any], Any]) -> Any:
    """A union, container or `Annotated` with each type inside it changed; the same object if none was."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (None, typing.Literal, collections.abc.Callable, type):
        return annotation
    parts = arguments[:1] if origin is typing.Annotated else arguments
    changed = [part if part is ... else change(part) for part in parts]
    if all(new is old for new, old in zip(changed, parts, strict=True)):
        return annotation
    generic: Any = typing.Union if origin is types.UnionType else origin
    return generic[*changed, *arguments[len(parts) :]]
