"""Whether a request means the same once a target has parsed it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from enum import Enum
from typing import Any

from pydantic import BaseModel

from contractc import ir
from contractc.commands.verify.visits import Visit
from contractc.reference.interpreter import ABSENT

_DEEPEST = 20
"""A validator may make an object hold itself."""


def filled_in(reached: list[Visit], parsed: Any) -> dict[ir.Path, list[Visit]]:
    """The fields that were not sent and are there after parsing. In a union, several may stand at one place."""
    sent = {visit.path for visit in reached if visit.field and visit.value is not ABSENT}
    # A field that was sent under an alias has only moved.
    sent |= {(*path, field.key) for path, field in _aliased(reached)}
    filled: dict[ir.Path, list[Visit]] = {}
    for visit in reached:
        if visit.value is ABSENT and visit.path not in sent and _at(parsed, visit.path) is not ABSENT:
            filled.setdefault(visit.path, []).append(visit)
    return filled


def wrongly_filled(
    reached: list[Visit], filled: Mapping[ir.Path, list[Visit]], parsed: Any, *, omit: bool
) -> ir.Path | None:
    """The first place that should have stayed empty, or that got something other than its default."""
    is_tool = bool(reached[0].owner.tool) and reached[0].owner.name.endswith(".args")
    forbids: dict[ir.Path, list[bool]] = {}
    for visit in reached:
        if isinstance(visit.node, ir.Object):
            is_patch = not any(field.required for field in visit.node.fields)
            is_parameters = is_tool and not visit.path
            verdict = visit.owner.reads_fields_set or ((omit or is_patch) and not is_parameters)
            forbids.setdefault(visit.path, []).append(verdict)
    for path, candidates in filled.items():
        defaults = [visit.field.default.value for visit in candidates if visit.field and visit.field.default]
        if any(all(forbids.get(path[:end], [False])) for end in range(len(path))):
            return path
        if not any(_agrees(_at(parsed, path), default) for default in defaults):
            return path
    return None


def changed_part(first: Any, parsed: Any, again: Any) -> ir.Path | None:
    """Where a model's reading of a parsed request departs from its two readings of the original.

    What those two do not agree on came from a clock or from chance, and says nothing.
    """
    if type(first) is not type(again):
        return None
    if isinstance(first, Enum) and first == parsed:  # `use_enum_values` does not reach a default.
        return None
    if type(first) is not type(parsed) and {type(first), type(parsed)} != {int, float}:
        return ()
    before, after, control = _parts(first), _parts(parsed), _parts(again)
    if before is None or after is None or control is None:
        try:
            return () if first == again and first != parsed else None
        except Exception:  # The user's `__eq__`, or an array's.
            return None
    if before.keys() != control.keys():
        return None
    if isinstance(first, BaseModel):
        if unset := first.model_fields_set - parsed.model_fields_set:
            return (min(unset),)
        before, after = ({k: v for k, v in side.items() if k in parsed.model_fields_set} for side in (before, after))
    for key in before | after:
        if key not in before or key not in after:
            return (key,)
        if (below := changed_part(before[key], after[key], control[key])) is not None:
            return (key, *below)
    return None


def holds_non_finite(value: Any, depth: int = 0) -> bool:
    if isinstance(value, float):
        return not math.isfinite(value)
    return depth < _DEEPEST and any(holds_non_finite(part, depth + 1) for part in (_parts(value) or {}).values())


def _parts(value: Any) -> dict[Any, Any] | None:
    if isinstance(value, BaseModel):
        return {**vars(value), **(value.model_extra or {})}
    if is_dataclass(value):
        return {name: getattr(value, name, None) for name in value.__dataclass_fields__}
    if isinstance(value, list | tuple):
        return dict(enumerate(value))
    return dict(value) if isinstance(value, Mapping) else None


def _aliased(reached: list[Visit]) -> Iterator[tuple[ir.Path, ir.Field]]:
    for visit in reached:
        if isinstance(visit.node, ir.Object) and isinstance(visit.value, dict):
            fields = (field for field in visit.node.fields if field.lookup)
            yield from ((visit.path, f) for f in fields if any(_at(visit.value, p) is not ABSENT for p in f.lookup))


def _at(value: Any, path: Sequence[Any]) -> Any:
    for step in path:
        if type(value) is not (list if isinstance(step, int) else dict):
            return ABSENT
        try:
            value = value[step]
        except LookupError:
            return ABSENT
    return value


def _agrees(value: Any, default: Any) -> bool:
    """A default is parsed too, which may add keys to its objects or drop some."""
    if isinstance(value, dict) and isinstance(default, dict):
        return all(_agrees(value[key], default[key]) for key in value.keys() & default.keys())
    if isinstance(value, list) and isinstance(default, list):
        return len(value) == len(default) and all(map(_agrees, value, default))
    return bool(value == default) or (type(default) is int and abs(default) >= 2**53)
