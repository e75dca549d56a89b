"""One small judge for each constraint that a type can have."""

import dataclasses
import datetime
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from pydantic import TypeAdapter

from contractc import ir
from contractc.commands.diff.changes import Difference, Effect, effect_of

Judge = Callable[[Any, Any, ir.Type], Effect]
"""Given the old and new value of a constraint, which differ, and the new type."""

_MOMENTS = {"date": datetime.date, "time": datetime.time, "datetime": datetime.datetime, "duration": datetime.timedelta}


def constraint_differences(old: ir.Type, new: ir.Type, subject: str) -> Iterator[Difference]:
    """For two nodes of one kind."""
    for field in dataclasses.fields(new):
        before, after = getattr(old, field.name), getattr(new, field.name)
        if field.name in _JUDGES and before != after:
            effect = _JUDGES[field.name](before, after, new)
            if field.name == "decimal_places" and getattr(new, "max_digits", None) is not None:
                effect = Effect.BOTH  # Places are taken from the digits before the point.
            message = f"`{field.name}` changed from {_shown(before)} to {_shown(after)}"
            yield Difference(f"constraint/{field.name.replace('_', '-')}", subject, message, effect)


def _shown(value: object) -> str:
    match value:
        case None | ():
            return "none"
        case ir.Bound():
            return f"{value.value}{'' if value.inclusive else ' (exclusive)'}"
        case ir.Pattern():
            return f"`{value.source}`"
        case tuple():
            return ", ".join(map(_shown, value))
        case _:
            return str(value).lower() if isinstance(value, bool) else str(value)


def _optional(judge: Judge) -> Judge:
    """A constraint that appears narrows, and one that goes widens."""

    def judged(old: Any, new: Any, type_: ir.Type) -> Effect:
        absent = (None, (), "optional")
        return Effect.NARROWER if old in absent else Effect.WIDER if new in absent else judge(old, new, type_)

    return judged


def _floor(old: Any, new: Any, type_: ir.Type) -> Effect:
    return effect_of(narrower=new > old, wider=new < old)


def _ceiling(old: Any, new: Any, type_: ir.Type) -> Effect:
    return _floor(new, old, type_)


def _bound(inward: int) -> Judge:
    def position(bound: ir.Bound[Any], type_: ir.Type) -> tuple[Any, int]:
        nudge = 0 if bound.inclusive else inward
        if isinstance(type_, ir.Integer):
            return bound.value + nudge, 0
        read: Any = TypeAdapter(_MOMENTS[type_.unit]).validate_python if isinstance(type_, ir.Temporal) else Fraction
        return read(bound.value), nudge

    def judged(old: ir.Bound[Any], new: ir.Bound[Any], type_: ir.Type) -> Effect:
        before, after = position(old, type_), position(new, type_)
        # An unzoned value meets a zoned bound by its wall clock, so bounds in two zones have no one order.
        if getattr(before[0], "tzinfo", None) != getattr(after[0], "tzinfo", None):
            return Effect.UNDECIDED
        return (_floor if inward > 0 else _ceiling)(before, after, type_)

    return judged


def _multiple(old: Any, new: Any, type_: ir.Type) -> Effect:
    if isinstance(old, float) or isinstance(new, float):
        return Effect.UNDECIDED  # These hold only within a tolerance.
    return effect_of(narrower=Fraction(old) % Fraction(new) != 0, wider=Fraction(new) % Fraction(old) != 0)


def _patterns(old: Any, new: Any, type_: ir.Type) -> Effect:
    effect = effect_of(narrower=bool(set(new) - set(old)), wider=bool(set(old) - set(new)))
    return Effect.UNDECIDED if effect == Effect.BOTH else effect


def _choices(old: Any, new: Any, type_: ir.Type) -> Effect:
    return effect_of(narrower=bool(set(old) - set(new)), wider=bool(set(new) - set(old)))


def _format(old: str, new: str, type_: ir.Type) -> Effect:
    def general(name: str) -> str:
        return name.replace("v4", "").replace("v6", "").rstrip("12345678")

    return effect_of(narrower=general(old) != new, wider=general(new) != old)


def _counting(old: Any, new: Any, type_: ir.Type) -> Effect:
    """What the other constraints are measured on has changed."""
    measured = any(getattr(type_, name, None) not in (None, ()) for name in ("min_length", "max_length", "patterns"))
    return Effect.UNDECIDED if measured else Effect.NONE


def _unrelated(old: Any, new: Any, type_: ir.Type) -> Effect:
    return Effect.BOTH


_JUDGES: dict[str, Judge] = {
    "min": _optional(_bound(+1)),
    "max": _optional(_bound(-1)),
    "multiple_of": _optional(_multiple),
    "min_length": _optional(_floor),
    **dict.fromkeys(("max_length", "max_digits", "decimal_places"), _optional(_ceiling)),
    "patterns": _patterns,
    "format": _optional(_format),
    "schemes": _optional(_choices),
    "host_required": _floor,
    **dict.fromkeys(("numbers", "multi_host"), _ceiling),
    **dict.fromkeys(("zone", "when"), _optional(_unrelated)),
    "encoding": _unrelated,
    **dict.fromkeys(("trimmed", "is_set"), _counting),
}
