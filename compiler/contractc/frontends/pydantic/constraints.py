"""Adding Pydantic's constraints to IR types, and taking them away."""

import datetime
import decimal
import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from contractc import ir
from contractc.frontends.pydantic.scope import Scope

_TEMPORAL = {"date": datetime.date, "time": datetime.time, "datetime": datetime.datetime}
_BOUNDS = frozenset(("gt", "ge", "lt", "le"))
_SIZED = ir.String | ir.Bytes | ir.Array | ir.Map


class DoesNotApply(Exception):
    """A type has no place for a constraint."""


def constrained(type_: ir.Type, constraints: Mapping[str, Any]) -> ir.Type:
    """A type with those of a node's settings that it has a place for."""
    changes: dict[str, Any] = {}
    if isinstance(type_, _SIZED):
        low, high = constraints.get("min_length"), constraints.get("max_length")
        if low:
            changes["min_length"] = max(low, type_.min_length or 0)
        if high is not None:
            changes["max_length"] = high if type_.max_length is None else min(high, type_.max_length)
        if isinstance(type_, ir.String):
            if patterns := constraints.get("patterns"):
                changes["patterns"] = (*type_.patterns, *patterns)
            if changes and constraints.get("strip_whitespace"):
                changes["trimmed"] = True
    elif isinstance(type_, ir.Integer | ir.Number | ir.Decimal | ir.Temporal):
        for key in ("gt", "ge", "lt", "le") if not _BOUNDS.isdisjoint(constraints) else ():
            if constraints.get(key) is not None:
                end = "min" if key[0] == "g" else "max"
                bound = _bound(type_, constraints[key], end, inclusive=key[1] == "e")
                changes[end] = _tighter(type_, end, changes.get(end, getattr(type_, end)), bound)
        if (step := constraints.get("multiple_of")) and not isinstance(type_, ir.Temporal):
            changes["multiple_of"] = _step(type_, step)
        if isinstance(type_, ir.Decimal):
            changes |= {key: constraints[key] for key in ("max_digits", "decimal_places") if key in constraints}
    return replace(type_, **changes) if changes else type_


def added(type_: ir.Type, constraints: Mapping[str, Any]) -> ir.Type:
    """A type with constraints that were declared apart from it. Raises DoesNotApply."""
    match type_:
        case ir.Checked():
            return replace(type_, inner=added(type_.inner, constraints))
        case ir.Union(tag=None):
            # Pydantic raises TypeError for a member that cannot have the constraint, so there is no verdict to match.
            members = [_added_or_none(member, constraints) for member in type_.members]
            if any(new is None and not _is_plain(old) for old, new in zip(type_.members, members, strict=True)):
                raise DoesNotApply
            return ir.union(
                ir.with_children(type_, tuple(new or old for old, new in zip(type_.members, members, strict=True)))
            )
        case ir.Url() if constraints.keys() == {"max_length"}:
            limit = constraints["max_length"]
            return replace(type_, max_length=min(limit, type_.max_length or limit))
    is_sized = constraints.keys() <= {"min_length", "max_length", "patterns", "strip_whitespace"}
    fits = _SIZED if is_sized else ir.Integer | ir.Number | ir.Decimal | ir.Temporal
    if not isinstance(type_, fits) or (constraints.get("multiple_of") and getattr(type_, "multiple_of", None)):
        raise DoesNotApply
    return constrained(type_, constraints)


def _added_or_none(type_: ir.Type, constraints: Mapping[str, Any]) -> ir.Type | None:
    try:
        return added(type_, constraints)
    except DoesNotApply:
        return None


def _is_plain(type_: ir.Type) -> bool:
    return isinstance(type_, ir.Null | ir.Boolean | ir.Integer | ir.Number | ir.String | ir.Array | ir.Map)


def loosened(type_: ir.Type, scope: Scope | None = None) -> ir.Type:
    """Only the shape, for a value that may have changed since it was checked. Classes stay as they are."""
    return _through_aliases(type_, _bare, scope, ())


def without_rules(type_: ir.Type, scope: Scope) -> ir.Type:
    return _through_aliases(type_, lambda node: node.inner if isinstance(node, ir.Checked) else node, scope, ())


def _through_aliases(
    type_: ir.Type, change: Callable[[ir.Type], ir.Type], scope: Scope | None, opened: tuple[ir.Ref, ...]
) -> ir.Type:
    """Change every node. An alias that would change is written out, and any other keeps its name."""

    def changed(node: ir.Type) -> ir.Type:
        if scope and isinstance(node, ir.Ref) and node not in opened and (body := scope.alias_body(node)):
            new = _through_aliases(body, change, scope, (*opened, node))
            return node if new == body else new
        return change(node)

    return ir.transform(type_, changed)


def _bare(node: ir.Type) -> ir.Type:
    match node:
        case ir.Checked():
            return node.inner
        case ir.Integer() | ir.Number():
            return type(node)()
        case ir.Decimal():
            return ir.Decimal(numbers=node.numbers)
        case ir.String():
            return ir.String(format=node.format)
        case ir.Temporal():
            return ir.Temporal(node.unit)
        case ir.Bytes() | ir.Array() | ir.Map():
            return replace(node, min_length=None, max_length=None)
        case ir.Union(tag=None):
            return ir.union(node)
        case _:
            return node


def _bound(type_: ir.Type, value: Any, end: str, *, inclusive: bool) -> ir.Bound[Any] | None:
    if isinstance(type_, ir.Temporal):
        kind = _TEMPORAL.get(type_.unit, datetime.timedelta)
        moment = value if type(value) is kind else TypeAdapter(kind).validate_python(value)
        return ir.Bound(to_jsonable_python(moment), inclusive)
    exact = decimal.Decimal(str(value))
    if not exact.is_finite():
        return None
    if isinstance(type_, ir.Decimal):
        return ir.Bound(str(exact), inclusive)
    if exact == int(exact) and (isinstance(type_, ir.Integer) or abs(exact) < 2**53):
        return ir.Bound(int(exact), inclusive)
    if isinstance(type_, ir.Integer):
        return ir.Bound(math.ceil(exact) if end == "min" else math.floor(exact))
    return ir.Bound(float(exact), inclusive)


def _tighter(type_: ir.Type, end: str, old: ir.Bound[Any] | None, new: ir.Bound[Any] | None) -> ir.Bound[Any] | None:
    if old is None or new is None:
        return old or new
    read: Any = decimal.Decimal
    if isinstance(type_, ir.Temporal):
        read = TypeAdapter(_TEMPORAL.get(type_.unit, datetime.timedelta)).validate_python
    before, after = read(old.value), read(new.value)
    if before == after:
        return new if old.inclusive else old
    try:
        return new if (after > before) == (end == "min") else old
    except TypeError:  # One has a zone and the other has none; either alone accepts no less.
        return new


def _step(type_: ir.Type, step: Any) -> int | float | str:
    exact = abs(decimal.Decimal(str(step)))
    if isinstance(type_, ir.Decimal):
        return str(exact)
    # The integers that are multiples of p/q are the multiples of p.
    return exact.as_integer_ratio()[0] if isinstance(type_, ir.Integer) or exact == int(exact) else float(exact)
