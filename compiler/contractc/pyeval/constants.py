"""Constants as expressions, and in an order that no hash seed changes."""

import math
from collections.abc import Iterable
from datetime import datetime, time, timezone
from decimal import Decimal
from enum import Enum
from typing import Any
from uuid import UUID

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.values import Constant, Symbolic, Value, is_mark
from contractc.rules.operations.row import to_json
from contractc.rules.sorts import STRING

UUID_TYPE = types.Scalar(UUID, STRING)
"""Held in its usual spelling, in lower case."""


def as_symbolic(value: Value) -> Symbolic | None:
    """A scalar as an expression; None for a constant that JSON cannot hold, and for any other kind of value."""
    if isinstance(value, Symbolic):
        return value
    if not isinstance(value, Constant) or is_mark(value):
        return None
    held = value.value
    if type(held) is UUID:
        return Symbolic(ir.Const(ir.Json.of(str(held)), STRING), UUID_TYPE)
    type_ = types.scalar_of(held)
    if isinstance(held, Enum):
        held = held.value
    if type_ is None or not is_finite(held):
        return None
    if isinstance(held, datetime | time) and not isinstance(held.tzinfo, timezone | None):
        return None  # Its offset changes with the date.
    if isinstance(held, bytes):
        held = held.decode("latin-1")
    return Symbolic(ir.Const(ir.Json.of(to_json(held)), type_.sort), type_)


def is_finite(value: object) -> bool:
    return value.is_finite() if isinstance(value, Decimal) else not isinstance(value, float) or math.isfinite(value)


def in_order(items: Iterable[Any]) -> list[Any]:
    if not isinstance(items, types.SETS):
        return list(items)
    try:
        return sorted(items, key=lambda item: in_order(item) if isinstance(item, frozenset) else item)
    except TypeError:
        return sorted(items, key=lambda item: (type(item).__name__, getattr(item, "__name__", None) or spelling(item)))


def spelling(value: Any, *, quoted: bool = True) -> str:
    """For a message: as Python would write it, but the same in every version and under every hash seed."""
    if isinstance(value, Enum):
        return spelling(value.value, quoted=quoted)
    if isinstance(value, (*types.SETS, list, tuple)):
        brackets = "[]" if isinstance(value, list) else "()" if isinstance(value, tuple) else "{}"
        return brackets[0] + ", ".join(map(spelling, in_order(value))) + brackets[1]
    if isinstance(value, dict):
        return "{" + ", ".join(f"{spelling(key)}: {spelling(item)}" for key, item in value.items()) + "}"
    if value is None or isinstance(value, type) or types.scalar_of(value):
        return repr(value) if quoted else str(value)
    return "…"
