"""Translates validator bodies into rules, and works out what a validator does to its value.

A function is read, never run. Its arguments are `values` that stand for any input, found from the core schema by
`places`; `statements` and `expressions` follow its syntax, and each `raise` becomes a rule. Where that stops,
`effects` still bounds what the function can change.
"""

from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Any

from contractc import ir
from contractc.frontends.pydantic import known
from contractc.frontends.pydantic.scalars import string_constraints
from contractc.frontends.pydantic.schemas import fields_of, function_of
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.frontends.pydantic.validators import results
from contractc.frontends.pydantic.validators.constraints import constraint_rules
from contractc.frontends.pydantic.validators.effects import WHOLE, effect_of, only_converts
from contractc.frontends.pydantic.validators.layers import earlier_steps, last_text_step, rewritten
from contractc.frontends.pydantic.validators.logic import FALSE, is_null, simplify
from contractc.frontends.pydantic.validators.placement import RECORD, finished, on_record, sole_field, split
from contractc.frontends.pydantic.validators.places import Place
from contractc.frontends.pydantic.validators.refusals import Trace
from contractc.frontends.pydantic.validators.values import FIELDS_SET, Data, Known, Unreadable, Untranslatable, Value
from contractc.rules import SortError


@dataclass(frozen=True, slots=True)
class Stop:
    reason: str
    """Finishes "runs only in the backend: ...", as in "the call `db.find(value)` is not translated"."""
    span: ir.Span | None = None


@dataclass(frozen=True, slots=True)
class Translation:
    rules: tuple[ir.Rule, ...] = ()
    """On the validated value. In the output view, only those that every dump satisfies."""
    record_rules: tuple[ir.Rule, ...] = ()
    """On `scope.record`, for a field validator that reads `info.data`."""
    changes_value: bool = False
    """Whether it may return another value, or alter this one other than through `changed_fields`."""
    other_results: ir.Type = ir.Never()  # noqa: RUF009
    """What it is known to return besides its declared type."""
    changed_fields: frozenset[str] = frozenset()
    """The fields that a model validator may assign to or alter."""
    stop: Stop | None = None
    """Why the rest was not translated."""


def translate(node: Node, scope: Scope) -> Translation:
    """Translate a `function-after` node for `scope.view`, once its inner schema has been lowered.

    It is also given a constraint that follows a change of value: a `function-after` for which `known.constraint_of`
    answers, or a `chain` whose last step is a `str` schema.
    """
    place = _place(scope)
    inner = place.reading(earlier_steps(node) if node["type"] == "chain" else node["schema"])
    value = inner.sample()
    if _is_rewritten(place):
        value = Unreadable("a `before` or `wrap` validator, or `__init__`, may change its value first")
    step = last_text_step(node) if node["type"] == "chain" else None
    constraints = known.constraint_of(function_of(node)) if step is None else string_constraints(step, scope)
    if constraints is None:
        return _validator(node, value, inner.sort, place)
    try:
        return Translation(constraint_rules(value, constraints))
    except (Untranslatable, SortError):
        return Translation(stop=Stop("its value is not known"))


def _validator(node: Node, value: Value, sort: ir.Sort, place: Place) -> Translation:
    is_model_validator = place.member is None and place.record is not None and sort.kind == "object"
    trace = Trace(place.scope.outlines.provenance, may_assign=is_model_validator and not _checks_assignments(place))
    if is_model_validator:
        value = _with_fields_set(value, place)
    try:
        result = place.run(node, value, trace)
        others = ir.Never() if is_model_validator else _other_results(node, sort, value, result)
        outcome = Translation(changes_value=result != value, other_results=others)
        if trace.has_assigned:
            outcome = _bounded(node, sort, place, is_model_validator)
    except Untranslatable as cause:
        outcome = _bounded(node, sort, place, is_model_validator)
        may_refuse_assignment = outcome.changed_fields and _checks_assignments(place)
        if may_refuse_assignment or not only_converts(function_of(node), cause.rest):
            outcome = replace(outcome, stop=_stop(cause))

    own, shared = split(trace.refusals, node, place)
    moved = on_record(shared, node, sort, place) if shared else []
    if moved is None:
        nested = Stop("it reads `info.data` from inside a container or a union", shared[0].span)
        moved, outcome = [], replace(outcome, stop=outcome.stop or nested)
    if not place.is_input and (outcome.changes_value or outcome.changed_fields):
        keys = {_key(name, place) for name in outcome.changed_fields}
        own, moved = [rule for rule in own if keys.isdisjoint(ir.keys_read(rule.test) or keys)], []
    rules = tuple(finished(rule, sole_field(rule) if is_model_validator else ()) for rule in own)
    return replace(outcome, rules=rules, record_rules=tuple(moved))


def _with_fields_set(model: Value, place: Place) -> Value:
    """Only an input shows which fields were sent, and only where extra keys do not count among them."""
    record = place.record
    if not (isinstance(model, Data) and model.fields and record and record["type"] == "model" and place.is_input):
        return model
    if record["cls"].model_config.get("extra") == "allow":
        return model
    return replace(model, fields={**model.fields, FIELDS_SET: partial(place.fields_set, record, model)})


def _bounded(node: Node, sort: ir.Sort, place: Place, is_model_validator: bool) -> Translation:
    """What a validator may do to its value, where translating it does not tell."""
    effect = place.effect(node)
    is_contained = is_model_validator and WHOLE not in effect.alters
    is_replaced = effect.replaces and not is_model_validator
    return Translation(
        changes_value=effect.replaces or bool(effect.alters and not is_contained),
        other_results=results.other_results(function_of(node), sort) if is_replaced else ir.Never(),
        changed_fields=effect.alters,
    )


def _other_results(node: Node, sort: ir.Sort, given: Value, result: Value) -> ir.Type:
    """A validator that forgets to return, or returns another type, has its result sent all the same."""
    if isinstance(result, Known) and result.value is None:
        return ir.Null()
    if result == given:
        return ir.Never()
    if not (isinstance(given, Data) and isinstance(result, Data)) or given.fields is not None:
        return results.other_results(function_of(node), sort)
    null = ir.Never() if simplify(is_null(result.expr), {}) == FALSE else ir.Null()
    if result.expr.sort.kind not in (given.expr.sort.kind, "null") and given.cls not in (float, Real):
        return ir.union(ir.Array(ir.Unknown()), null) if result.cls in (list, tuple) else ir.Unknown()
    return null


def changes_value(node: Node, scope: Scope) -> bool:
    """Whether what a node gives may differ from what was sent, beyond becoming its Python type."""
    return _place(scope).reading(node).changed


def wrap_results(node: Node, scope: Scope) -> ir.Type:
    """What a `wrap` validator is known to return besides its declared type, such as None for a bad value."""
    others = results.other_results(function_of(node), _place(scope).reading(node["schema"]).sort)
    return ir.union(others, ir.Null()) if results.lets_null_through(function_of(node)) else others


def is_rewritten(scope: Scope) -> bool:
    """Whether the value being lowered may not be the one that was sent."""
    return _is_rewritten(_place(scope))


def fields_assigned(method: Any) -> frozenset[str] | None:
    """The fields that `__init__` or a post-init method may assign to or alter; None for any of them."""
    altered = effect_of(method).alters
    return None if WHOLE in altered else altered


def _place(scope: Scope) -> Place:
    record = scope.record if scope.record and not scope.record.get("root_model") else None
    return Place(scope, scope.config, record, scope.member, RECORD)


def _stop(cause: Untranslatable) -> Stop:
    if not cause.construct:
        return Stop(cause.why or "it is not a Python function that can be read")
    return Stop(f"{cause.construct} is not translated{f', as {cause.why}' if cause.why else ''}", cause.span)


def _checks_assignments(place: Place) -> bool:
    config = getattr(place.record and place.record.get("cls"), "model_config", place.config)
    has_frozen_field = place.record and any(field.get("frozen") for field in fields_of(place.record).values())
    return bool(config.get("validate_assignment") or config.get("frozen") or has_frozen_field)


def _is_rewritten(place: Place) -> bool:
    """Whether code outside this validator may have changed what was sent, or may catch its errors."""
    if any(rewritten(node) for node in place.scope.enclosing if place.is_input or node["type"] == "function-wrap"):
        return True
    record, name = place.record, place.member or ""
    return record is not None and name in fields_of(record) and place.is_rewritten(record, name)


def _key(name: str, place: Place) -> str:
    record = place.record
    return place.get(record, name, RECORD, RECORD.sort).key if record and name in fields_of(record) else name
