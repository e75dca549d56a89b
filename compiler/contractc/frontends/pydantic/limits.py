"""Refusing an annotation that is too large, before Pydantic spends for ever on it."""

import typing
from typing import Any

from contractc import ir
from contractc.diagnostics import Diagnostic, TooLarge

MAX_NESTING = 200
MAX_PARTS = 30_000


def too_deep(name: str, span: ir.Span | None) -> TooLarge:
    message = f"`{name}` is nested too deeply. Name some of its inner types."
    return TooLarge(Diagnostic("limit/nesting", message, "error", name, span))


def check_size(annotation: Any, name: str, span: ir.Span | None) -> None:
    """Count its parts as if written out. One that is used twice is visited once, so this is quick at any size."""
    sizes: dict[int, int] = {}

    def size(part: Any, depth: int) -> int:
        if depth > MAX_NESTING:
            raise too_deep(name, span)
        if id(part) not in sizes:
            sizes[id(part)] = 1 + sum([size(inner, depth + 1) for inner in _parts(part)])
        return sizes[id(part)]

    if size(annotation, 0) > MAX_PARTS:
        advice = "Name some of its inner types, and let a recursive generic pass its parameters on unchanged."
        message = f"`{name}` expands to more than {MAX_PARTS:,} types. {advice}"
        raise TooLarge(Diagnostic("limit/expansion", message, "error", name, span))


def _parts(annotation: Any) -> tuple[Any, ...]:
    origin = None if type(annotation) is type else typing.get_origin(annotation)
    if origin is None or origin is typing.Literal:
        return ()
    return (annotation.__origin__,) if origin is typing.Annotated else getattr(annotation, "__args__", ())
