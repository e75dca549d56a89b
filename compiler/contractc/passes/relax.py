"""A type without what a target's loss says that it leaves unchecked. That, and no more, is what the loss excuses."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from contractc import ir
from contractc.diagnostics import Diagnostic, subject_of
from contractc.emitting.steps import rules_without_steps
from contractc.rules import describe

Relax = Callable[[ir.Type], ir.Type]


def _without(**attributes: Any) -> Relax:
    return lambda node: replace(node, **attributes)


def _text(node: ir.Type) -> ir.Type:
    return ir.union(ir.String(), ir.Number()) if isinstance(node, ir.Decimal) and node.numbers else ir.String()


def _in_any_order(node: ir.Type) -> ir.Type:
    assert isinstance(node, ir.Tuple)
    most = None if node.rest else len(node.items)
    return ir.Array(ir.union(*ir.children(node)), len(node.items) - node.optional, most)


def _of_any_length(node: ir.Type) -> ir.Type:
    assert isinstance(node, ir.Tuple)
    return ir.Tuple(node.items, len(node.items), node.rest or ir.union(*node.items))


def _uncounted(node: ir.Type) -> ir.Type:
    return _LENGTHS(node) if isinstance(node, ir.Array) and node.is_set else node


_LENGTHS = _without(min_length=None, max_length=None)
_LIMITS = _without(min=None, max=None, multiple_of=None)
_FORMAT = _without(format=None)
_FORMATS = {ir.String: _FORMAT, **dict.fromkeys((ir.Decimal, ir.Url, ir.Bytes, ir.Temporal), _text)}

KINDS: Mapping[str, Mapping[type, Relax]] = {
    "constraint": {
        **dict.fromkeys((ir.Integer, ir.Number), _LIMITS),
        **dict.fromkeys((ir.String, ir.Array, ir.Map), _LENGTHS),
        ir.Tuple: _of_any_length,
    },
    "length": {ir.String: _LENGTHS, ir.Bytes: _LENGTHS},
    "multiple-of": dict.fromkeys((ir.Integer, ir.Number), _without(multiple_of=None)),
    "pattern": {ir.String: _without(patterns=())},
    "format": _FORMATS,
    "compact": {**_FORMATS, ir.String: _without(format=None, patterns=())},
    "email": {ir.String: _FORMAT},
    "network": {ir.String: _FORMAT},
    "url": {ir.Url: _text},
    "decimal": {ir.Decimal: _without(min=None, max=None, multiple_of=None, max_digits=None, decimal_places=None)},
    "time-bound": {ir.Temporal: _without(min=None, max=None, when=None)},
    "tuple": {ir.Tuple: _in_any_order},
    "set": {ir.Array: _uncounted},
    "set-size": {ir.Array: _uncounted},
    "union": {ir.Union: _without(tag=None)},
    # These are about fields, rules, steps or tools, and leave other nodes as they are.
    **{kind: {} for kind in ("alias", "hidden", "rule", "validator", "clause", "tool")},
}
"""What each kind of loss makes of the nodes in its place. One of an emitter's own kind lets anything pass there."""

_UNREAD = ("loss/alias", "loss/hidden")
"""With these, a field is not looked at, and its key passes as an extra."""


def relaxed_by(definitions: Iterable[ir.Definition], losses: Iterable[Diagnostic]) -> dict[str, ir.Definition]:
    """Definitions by id, each without all that the losses on it leave unchecked."""
    by_subject: dict[str | None, list[Diagnostic]] = {}
    for loss in losses:
        by_subject.setdefault(loss.subject, []).append(loss)
    found = {}
    for definition in definitions:
        type_, record = definition.type, ir.object_of(definition.type)
        for field in (*(record.fields if record and by_subject else ()), None):
            for loss in by_subject.get(subject_of(definition, field.name if field else None), ()):
                type_ = relaxed(type_, field, loss, without_check)
        found[definition.id] = definition if type_ is definition.type else replace(definition, type=type_)
    return found


def relaxed(
    type_: ir.Type, field: ir.Field | None, loss: Diagnostic, relax: Callable[[ir.Type, Diagnostic], ir.Type]
) -> ir.Type:
    """`field` is the one that the loss names, if any."""
    if field is None:
        return relax(type_, loss)
    record = ir.object_of(type_)
    if record is None:
        return type_

    def changed(old: ir.Field) -> ir.Field:
        if loss.code in _UNREAD:
            return replace(old, type=ir.Unknown(), required=False)
        return replace(old, type=relax(old.type, loss))

    fields = tuple(changed(old) if old.name == field.name else old for old in record.fields)
    record = replace(record, fields=fields, extra="ignore" if loss.code in _UNREAD else record.extra)
    # The loss of an object's rule names the field that the rule reports on.
    rules = [rule for rule in type_.rules if not _is_lost(rule, loss)] if isinstance(type_, ir.Checked) else []
    # A rule cannot be asked about a value that is no longer of its field's type.
    anything = any(new.name == field.name and isinstance(new.type, ir.Unknown) for new in fields)
    kept = tuple(r for r in rules if not anything or field.key not in _keys_read(r, field))
    return ir.checked(record, kept, ir.steps_of(type_))


def _is_lost(rule: ir.Rule, loss: Diagnostic) -> bool:
    if loss.code == "loss/pattern":
        return any(isinstance(node, ir.Matches | ir.Regex) for node in ir.reachable(rule.test))
    return loss.rule == describe(rule.test) if loss.rule else loss.code == "loss/rule"


def _keys_read(rule: ir.Rule, field: ir.Field) -> tuple[str, ...]:
    return ir.keys_read(rule.test) or (field.key,)


def without_check(type_: ir.Type, loss: Diagnostic) -> ir.Type:
    """A type without what an emitter has said that it does not check. A loss on an object is not about its fields."""

    kind = loss.code.removeprefix("loss/")
    if kind not in KINDS and not loss.rule:
        return ir.Unknown()

    def loosened(node: ir.Type) -> ir.Type:
        if isinstance(node, ir.Checked) and loss.code == "loss/validator":
            return ir.Checked(node.inner, rules_without_steps(node))
        if isinstance(node, ir.Checked):
            return replace(node, rules=tuple(rule for rule in node.rules if not _is_lost(rule, loss)))
        change = KINDS.get(kind, {}).get(type(node))
        return change(node) if change else node

    record = ir.object_of(type_)
    if record is None:
        return ir.transform(type_, loosened)
    record = replace(record, extra_type=record.extra_type and ir.transform(record.extra_type, loosened))
    return loosened(replace(type_, inner=record)) if isinstance(type_, ir.Checked) else record
