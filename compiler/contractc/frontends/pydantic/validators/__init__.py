"""Translates validator bodies into rules, and works out what a validator does to its value.

A function is read, never run. Its arguments are `values` that stand for any input, found from the core schema by
`readings`; `statements` and `expressions` follow its syntax, and each `raise` becomes a rule. Where that stops,
`effects` still bounds what the function can change.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from contractc import ir
from contractc.frontends.pydantic import defaults, known
from contractc.frontends.pydantic.scalars import string_constraints
from contractc.frontends.pydantic.schemas import fields_of, function_of
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.frontends.pydantic.validators import operators
from contractc.frontends.pydantic.validators.conversions import lift
from contractc.frontends.pydantic.validators.effects import WHOLE, effect_of, only_converts
from contractc.frontends.pydantic.validators.library import length
from contractc.frontends.pydantic.validators.logic import TRUE, finish, is_null
from contractc.frontends.pydantic.validators.readings import (
    Place,
    earlier_steps,
    effect_on,
    last_text_step,
    rewritten,
)
from contractc.frontends.pydantic.validators.refusals import ELIDED, Trace
from contractc.frontends.pydantic.validators.values import Data, Known, Unreadable, Untranslatable, Value
from contractc.reference import passes
from contractc.rules import SortError, call, describe, disjoin, matches, negate, nodes, substitute

_RECORD = ir.Var("record#", ir.Sort("object"))
"""The object that `info.data` reads, until a rule is moved onto it."""
_BOUNDS: dict[str, tuple[ir.Op, str]] = {
    "gt": ("gt", "must be greater than"),
    "ge": ("ge", "must be at least"),
    "lt": ("lt", "must be less than"),
    "le": ("le", "must be at most"),
    "min_length": ("ge", "length must be at least"),
    "max_length": ("le", "length must be at most"),
}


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
    subject = ir.Var("value", inner.sort)
    value = inner.read(subject)
    if _is_rewritten(place):
        value = Unreadable("a `before` or `wrap` validator, or `__init__`, may change its value first")
    if step := last_text_step(node) if node["type"] == "chain" else None:
        return _constraints(value, string_constraints(step, scope))
    function = function_of(node)
    if constraint := known.constraint_of(function):
        return _constraints(value, constraint)

    trace, stop = Trace(), None
    try:
        changes, altered = place.run(node, value, trace) != value, frozenset[str]()
    except Untranslatable as cause:
        effect = effect_on(inner.read(subject), function)
        has_fields = (
            place.record and scope.member is None and inner.sort.kind == "object" and WHOLE not in effect.alters
        )
        changes, altered = effect.replaces or bool(effect.alters and not has_fields), effect.alters
        checks_assignments = scope.config.get("validate_assignment") or _validates_assignment(scope)
        if not only_converts(function) or (effect.alters and checks_assignments):
            stop = _stop(cause)

    own, shared = _split(trace.refusals, place)
    on_record = _on_record(shared, node, subject, place) if shared else []
    if on_record is None:
        on_record, stop = [], stop or Stop("it reads `info.data` from inside a container or a union", shared[0].span)
    if scope.view == "output" and (changes or altered):
        keys = {_key(name, place) for name in altered}
        own, on_record = [rule for rule in own if keys.isdisjoint(ir.keys_read(rule.test) or keys)], []
    is_model_validator = scope.member is None and place.record is not None and inner.sort.kind == "object"
    rules = [_finished(rule, _sole_field(rule) if is_model_validator else ()) for rule in own]
    return Translation(tuple(rules), tuple(on_record), changes, altered, stop)


def changes_value(node: Node, scope: Scope) -> bool:
    """Whether what a node gives may differ from what was sent, beyond becoming its Python type."""
    return _place(scope).reading(node).changed


def fields_assigned(method: Any) -> frozenset[str] | None:
    """The fields that `__init__` or a post-init method may assign to or alter; None for any of them."""
    altered = effect_of(method).alters
    return None if WHOLE in altered else altered


def _place(scope: Scope) -> Place:
    record = scope.record if scope.record and not scope.record.get("root_model") else None
    return Place(scope, scope.config, record, scope.member, _RECORD)


def _stop(cause: Untranslatable) -> Stop:
    if not cause.construct:
        return Stop(cause.why or "it is not a Python function that can be read")
    return Stop(f"{cause.construct} is not translated{f', as {cause.why}' if cause.why else ''}", cause.span)


def _validates_assignment(scope: Scope) -> bool:
    config = getattr(scope.record and scope.record.get("cls"), "model_config", {})
    return bool(config.get("validate_assignment") or config.get("frozen"))


def _is_rewritten(place: Place) -> bool:
    """Whether code outside this validator may have changed what was sent."""
    if not place.is_input:
        return any(node["type"] == "function-wrap" and rewritten(node) for node in place.scope.enclosing)
    in_field = place.record and place.member in fields_of(place.record)
    return any(map(rewritten, place.scope.enclosing)) or bool(
        in_field and place.is_rewritten(place.record, place.member)
    )  # type: ignore[arg-type]


def _key(name: str, place: Place) -> str:
    is_field = place.record is not None and name in fields_of(place.record)
    return place.get(place.record, name, _RECORD, _RECORD.sort).key if place.record and is_field else name


def _constraints(value: Value, constraints: dict[str, Any]) -> Translation:
    try:
        absent = operators.is_none(value)
        found = [(name, disjoin(absent, test), text) for name, test, text in _constraint_tests(value, constraints)]
    except (Untranslatable, SortError):
        return Translation(stop=Stop("its value is not known"))
    return Translation(tuple(ir.Rule(finish(test), name, (text,)) for name, test, text in found))


def _constraint_tests(value: Value, constraints: dict[str, Any]) -> Iterator[tuple[str, ir.Expr, str]]:
    if constraints.get("strip_whitespace"):
        value = Data(call("trim", lift(value).expr), lift(value).cls)
    for name, wanted in constraints.items():
        if wanted is None or name == "strip_whitespace":
            continue
        if name in _BOUNDS:
            op, text = _BOUNDS[name]
            yield (
                name,
                operators.order(op, length(value) if "length" in name else value, Known(wanted)),
                f"{text} {wanted}",
            )
        elif name == "multiple_of" and lift(value).cls is type(wanted) is int:
            remainder = operators.binary(ast.Mod(), value, Known(wanted))
            yield name, operators.equal(remainder, Known(0)), f"must be a multiple of {wanted}"
        elif name == "patterns" and lift(value).cls is str:
            yield from (("pattern", matches(lift(value).expr, one), f"must match {one.source}") for one in wanted)
        else:
            raise Untranslatable


def _parts(rule: ir.Rule) -> list[ir.Expr]:
    return [rule.test, *(part for part in rule.message if not isinstance(part, str))]


def _split(rules: list[ir.Rule], place: Place) -> tuple[list[ir.Rule], list[ir.Rule]]:
    """The rules that stay on the value, and those that must see its object, with any after them."""
    schema = _field_schema(place)
    validated = schema and place.is_input and defaults.has_default(schema) and place.setting(schema, "validate_default")
    default = defaults.default_of(schema, place.scope) if schema and validated else None
    for index, rule in enumerate(rules):
        refuses_default = default and not passes(rule, {"value": default.value})
        if refuses_default or any(_RECORD in nodes(part) for part in _parts(rule)):
            return rules[:index], rules[index:]
    return rules, []


def _field_schema(place: Place) -> Node | None:
    field = fields_of(place.record).get(place.member or "") if place.record else None
    return field and field["schema"]


def _on_record(rules: list[ir.Rule], node: Node, subject: ir.Var, place: Place) -> list[ir.Rule] | None:
    """A field validator's rules as rules of its object; None if it does not validate the field as a whole."""
    schema = _field_schema(place)
    if schema is None or place.record is None or place.member is None:
        return None
    around = [schema]
    while around[-1] is not node and around[-1]["type"] in ("default", "nullable", "function-after", "function-before"):
        around.append(around[-1]["schema"])
    if around[-1] is not node:
        return None
    whole = ir.Var("value", _RECORD.sort)
    skips_null = any(outer["type"] == "nullable" for outer in around)
    get = place.get(
        place.record, place.member, whole, replace(subject.sort, nullable=subject.sort.nullable or skips_null)
    )
    if not place.is_input and (
        place.reading(schema).changed or isinstance(place.field(place.record, place.member, whole), Unreadable)
    ):
        return []
    is_unseen = not get.required and (not defaults.has_default(schema) or not place.setting(schema, "validate_default"))
    if defaults.has_default(schema) and not is_unseen and get.default is None and place.is_input:
        is_unseen = True  # Validated, but not a constant.

    moved = []
    for rule in rules:
        skipped = is_null(get) if skips_null else negate(TRUE)
        absent = get.default.value if get.default else None
        if is_unseen and not (absent is None and skips_null) and not passes(rule, {"value": absent}):
            if absent is None and not subject.sort.nullable:
                skipped = is_null(get)
            elif place.is_input:
                skipped = disjoin(negate(ir.Has(replace(get, default=None))), skipped)
            else:
                continue  # A dump holds the default, which this never saw.
        names: dict[str, ir.Expr] = {"value": get, _RECORD.name: whole}
        message = tuple(part if isinstance(part, str) else substitute(part, names) for part in rule.message)
        test = disjoin(skipped, substitute(rule.test, names))
        moved.append(_finished(replace(rule, test=test, message=message), (get.key,)))
    return moved


def _sole_field(rule: ir.Rule) -> ir.Path:
    keys = ir.keys_read(rule.test) or ()
    return keys if len(keys) == 1 else ()


def _finished(rule: ir.Rule, at: ir.Path) -> ir.Rule:
    test = finish(rule.test)
    message = tuple(part if isinstance(part, str) else finish(part) for part in rule.message)
    if message in ((), (ELIDED,)):
        message = (f"must satisfy {describe(test)}",)
    return replace(rule, test=test, message=message, at=at)
