"""What a dump may hold once validators have replaced or altered values, which nothing then checks again."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeAlias

from contractc import ir
from contractc.frontends.pydantic.constraints import loosened
from contractc.frontends.pydantic.defaults import droppable
from contractc.frontends.pydantic.scope import ALTERED, Scope
from contractc.frontends.pydantic.validators import Check, Preparation
from contractc.frontends.pydantic.validators.results import beyond, sent_type
from contractc.frontends.pydantic.validators.wire import Unvalidated
from contractc.ir.types import unchecked
from contractc.pyeval import types
from contractc.pyeval.mutation import EVERY
from contractc.pyeval.state import Change
from contractc.reference import accepts

Lower: TypeAlias = Callable[[], ir.Type]


def output_type(found: Check, scope: Scope, lower: Lower) -> ir.Type:
    """The type of a dump, from that which `lower` gives for the value as the validator gets it."""
    is_own = scope.member is None and scope.record is not None and not scope.record.get("root_model")
    nested = [c for c in found.changes if c.owner and c.path[-1] != EVERY and len(c.path) > 1 + is_own]
    config = scope.config
    if nested:
        # Each once and in one order, or a recursive model would be read anew at every depth.
        every = dict.fromkeys([*config.get(ALTERED, ()), *(replace(each, path=each.path[-1:]) for each in nested)])
        scope.config = {**config, ALTERED: tuple(sorted(every, key=lambda each: f"{each.owner}{each.path}"))}
    inner = lower()
    if nested:
        scope.config = {**scope.config, ALTERED: config.get(ALTERED, ())}
    if not found.changes_value:
        return inner
    if is_own and ir.object_of(inner):
        if any(member != types.NONE for member in types.members_of(found.result)):
            return loosened(inner, scope)
        return with_changed_fields(inner, [(c.path[1], c) for c in found.changes if c.path[1:]], scope)
    shape = loosened(inner, scope)
    return ir.union(shape, beyond(sent_type(found.result, scope, ir.Never()), shape, scope))


def with_changed_fields(type_: ir.Type, changes: Iterable[tuple[str | None, Change]], scope: Scope) -> ir.Type:
    """An object in which each change is to, or somewhere inside, the field that is named beside it."""
    record, rules = unchecked(type_)
    assert isinstance(record, ir.Object)
    changes = list(changes)
    if any(name in (EVERY, None) for name, _ in changes):
        return loosened(type_, scope)

    def widen(field: ir.Field) -> ir.Field:
        own = [change for name, change in changes if name == field.name]
        if not own:
            return field
        shape = loosened(field.type, scope)
        assigned = types.join(*(change.type for change in own if change.path[-1] == field.name))
        more = beyond(sent_type(assigned, scope, ir.Never()), shape, scope)
        field = replace(field, type=ir.union(shape, more))
        return droppable(field, {"type": "never"}, scope) if scope.dumping.exclude_none else field

    keys = {field.key for field in record.fields if any(name == field.name for name, _ in changes)}
    kept = _without_readers(rules, keys)
    return ir.checked(replace(record, fields=tuple(map(widen, record.fields))), kept)


def surviving_rules(found: Check, inner: ir.Type, scope: Scope) -> tuple[ir.Rule, ...]:
    """A validator's rules that still hold once it, and any further out, have made their changes."""
    record, names = ir.object_of(inner), {change.path[1] for change in found.changes if change.path[1:]}
    if (found.changes and record is None) or names & {EVERY, None} or scope.config.get(ALTERED):
        return ()
    keys = scope.altered_keys | {field.key for field in (record.fields if record else ()) if field.name in names}
    return _without_readers(found.rules, keys)


def _without_readers(rules: tuple[ir.Rule, ...], keys: set[str]) -> tuple[ir.Rule, ...]:
    return tuple(rule for rule in rules if keys.isdisjoint(ir.keys_read(rule.test) or keys))


def with_own_results(inner: ir.Type, found: Preparation, scope: Scope) -> ir.Type:
    """A type that also holds what a `before` or `wrap` validator returns unchecked."""
    results = types.members_of(found.own_results)
    if record := ir.object_of(inner):
        if not any(isinstance(each, types.Record | types.Hidden | types.Opaque) for each in results):
            return inner
        # An instance of a subclass has more keys.
        return ir.checked(replace(record, extra="allow"), unchecked(inner)[1], ir.steps_of(inner))
    if scope.view == "output" and types.Opaque(Unvalidated) in results:
        return ir.union(inner, ir.Map(ir.String(), ir.Unknown()))
    others = [each for each in results if each != types.Opaque(Unvalidated) and not _fits(each, inner)]
    if not others or (scope.view == "input" and not found.is_whole):
        return inner
    more = sent_type(types.join(*others), scope, ir.Never())
    is_known = all(isinstance(each, types.Fixed) for each in others)
    return ir.union(inner, more) if is_known or scope.view == "input" else ir.union(loosened(inner, scope), more)


def _fits(result: types.Type, declared: ir.Type) -> bool:
    if not isinstance(result, types.Fixed) or type(result.value) not in (str, int, float, bool, type(None)):
        return False
    return not ir.references(declared) and accepts(declared, result.value, {})
