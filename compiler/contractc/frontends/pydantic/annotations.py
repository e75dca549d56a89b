"""Core schemas for annotations that stand outside any model, and for the types that have no JSON form."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pydantic._internal import _generate_schema

from contractc import ir
from contractc.frontends.pydantic.schemas import UnreadableType, schema_of
from contractc.frontends.pydantic.scope import Node

Schema = tuple[Node, Mapping[str, Node]]
"""A top node, and the nodes that it shares by `ref`."""

_PLAIN = {str: "str", int: "int", float: "float", bool: "bool", None: "none", type(None): "none", Any: "any"}


class StandIn(type):
    """A class in place of a type that cannot be read, so that it spoils only its own part of an annotation."""

    reason: str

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
        try:
            # Unions and literals are equal in any order, and their text tells them apart.
            key = annotation if isinstance(annotation, type) else (annotation, repr(annotation), module)
            known = self._schemas.get(key)
        except TypeError:
            return _built(annotation, module, span)
        return known or self._schemas.setdefault(key, _built(annotation, module, span))


def _built(annotation: Any, module: str, span: ir.Span | None) -> Schema:
    if (annotation is None or isinstance(annotation, type)) and annotation in _PLAIN:
        return {"type": _PLAIN[annotation]}, {}
    name = annotation.__name__ if isinstance(annotation, type) else "annotation"
    try:
        with _any_typed_dict():
            return schema_of(annotation, name, module, span)
    except UnreadableType as cause:
        # Pydantic's own words change with its version, and may hold addresses.
        unresolved = getattr(cause.__cause__, "name", None) if isinstance(cause.__cause__, NameError) else None
        why = (
            f"refers to `{unresolved}`, which is not defined at run time" if unresolved else "is not one Pydantic reads"
        )
        reason = f"The type {why}, so anything is accepted. Use a plainer type."
        return {"type": "is-instance", "cls": stand_in(name, reason)}, {}


@contextmanager
def _any_typed_dict() -> Iterator[None]:
    """On Python 3.11 Pydantic refuses `typing.TypedDict`, which a function is free to use and which it can read."""
    switches = vars(_generate_schema)
    before = switches.get("_SUPPORTS_TYPEDDICT")
    switches["_SUPPORTS_TYPEDDICT"] = True
    try:
        yield
    finally:
        switches["_SUPPORTS_TYPEDDICT"] = before
