"""The parameters that a framework fills in, whether or not the function was found through that framework."""

import types
import typing
from typing import Any

from contractc.frontends.functions.frameworks import FRAMEWORKS
from contractc.frontends.python.classes import lineage

_TYPES = frozenset(cls for framework in FRAMEWORKS for cls in framework.injected)
_PLAIN_TYPES = frozenset(cls for framework in FRAMEWORKS for cls in framework.injected_unless_optional)
_MARKERS = frozenset(cls for framework in FRAMEWORKS for cls in framework.markers)


def is_injected(annotation: Any, default: object) -> bool:
    return bool(lineage(default) & _MARKERS or lineage(annotation) & _PLAIN_TYPES) or _has_injected_type(annotation)


def _has_injected_type(annotation: Any) -> bool:
    origin = None if isinstance(annotation, type) else typing.get_origin(annotation)
    if origin is typing.Annotated:
        inner, *extras = typing.get_args(annotation)
        return any(lineage(extra) & _MARKERS for extra in extras) or _has_injected_type(inner)
    if origin in (typing.Union, types.UnionType):
        return any(map(_has_injected_type, typing.get_args(annotation)))
    return bool(lineage(origin or annotation) & _TYPES)
