"""Translates Pydantic's validators with the symbolic interpreter in `contractc.pyeval`.

`decoders` says what Python holds once a schema has read a value. A validator that runs afterwards is one of `checks`,
and becomes rules; one that runs first is one of `steps`. A later validator sees an earlier one's result, because
decoding a value replays whatever has changed it.

| Modules | Job |
|---|---|
| `context`, `running`, `arguments` | Memoize results, run the interpreter, and build what Pydantic passes in. |
| `decoders`, `function_decoders`, `decoded`, `fields`, `unions` | Go from JSON to Python's values. |
| `wire`, `results` | Go back: from a value to JSON for a type to check, and from a Python type to that of its dump. |
| `coercion`, `strictness`, `instances` | Say what Pydantic makes of Python's objects that it would not of JSON. |
| `checks`, `steps`, `plain_validators`, `dumps` | Translate each kind of validator, and serializers. |
| `filling` | Tell whether validators would leave a default alone, if a client sent it. |
| `kinds` | Tell which kinds of JSON a node accepts. |
| `primitives` | Teach the interpreter Pydantic's own classes, on import. |
"""

from dataclasses import dataclass, replace
from functools import partial

from contractc import ir
from contractc.frontends.pydantic.schemas import fields_of
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.frontends.pydantic.validators import checks, decoders, fields, primitives, steps
from contractc.frontends.pydantic.validators.arguments import NESTED_DATA
from contractc.frontends.pydantic.validators.context import Check, Context, Preparation
from contractc.frontends.pydantic.validators.decoded import is_changed
from contractc.frontends.pydantic.validators.running import ACCEPT, as_rules, interpret
from contractc.pyeval import types
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import CHANGED, cases
from contractc.pyeval.signals import Reason
from contractc.pyeval.values import narrow
from contractc.rules.operations import OPERATIONS
from contractc.rules.sorts import ANY

__all__ = [
    "Check", "Context", "Preparation", "changes_value", "check", "context_of", "is_rewritten", "on_record",
    "preparation", "primitives", "size_check",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class _Context(Context):
    def decoder(self, node: Node, *, prepared: bool = False) -> types.Type:
        kind = ("decoder", prepared)
        # A recursive type meets itself, and is then looked up when a value of it is decoded.
        later: types.Type = types.Decoded(ANY, lambda m, expr: narrow(expr, self._resolve(node, prepared, later)))
        own = replace(self, record=None, member=None) if "ref" in node and node["type"] != "function-plain" else self
        return own.memoize(kind, node, lambda: decoders.decoder(node, own, prepared=prepared), later)

    def _resolve(self, node: Node, prepared: bool, later: types.Type) -> types.Type:
        found = self.decoder(node, prepared=prepared)
        return decoders.decoder(node, self, prepared=prepared) if found is later else found

    def check(self, node: Node) -> Check:
        own = self if "ref" not in node else replace(self, record=None, member=None)
        key, table, assumed = own._key("check", node), self.scope.findings.by_node, Check()

        def work() -> Check:
            return checks.check(node, own, checks.given_type(node, own, prepared=True))

        start, is_new = len(table), key not in table
        found = own.memoize("check", node, work, assumed)
        if not is_new:
            self.scope.findings.recursive.add(key)
        elif found.changes_value and key in self.scope.findings.recursive:
            # It read values of its own type as if it changed nothing. Start again from what it does change.
            while len(table) > start:
                table.popitem()
            found = own.memoize("check", node, work, found)
        return found

    def preparation(self, node: Node) -> Preparation:
        own = self if "ref" not in node and node["type"] != "enum" else replace(self, record=None, member=None)
        is_lax = steps.must_coerce(node, own)
        work = partial(steps.preparation, node, own, is_lax=is_lax)
        return own.memoize(("preparation", is_lax), node, work, Preparation(doubtful=None))


def context_of(scope: Scope) -> Context:
    record = scope.record if scope.record and not scope.record.get("root_model") else None
    return _Context(scope, scope.view, scope.config, scope.shared, record, scope.member)


def check(node: Node, scope: Scope) -> Check:
    """Translate a validator for `scope.view`. In the output view, only the rules that every dump satisfies are kept."""
    context = context_of(scope)
    effect = context.as_input.check(node)
    if scope.view == "output":
        is_replaced = effect.result != types.NEVER or is_rewritten(scope)
        found = Check() if is_replaced or not (effect.rules or effect.reads_record) else context.check(node)
        rules = tuple(rule for rule in found.rules if is_timeless(rule))
        return replace(effect, rules=rules, reads_record=found.reads_record and not effect.changes, lost=None)
    if is_rewritten(scope) and (effect.rules or effect.reads_record):
        given = checks.given_type(node, context, prepared=True)
        return replace(checks.check(node, context, given, is_known=False), result=effect.result, changes=effect.changes)
    return effect


def size_check(node: Node, scope: Scope) -> Check:
    """The limits on the size of a container, for what it holds once its items have been validated."""
    limits = {key: node[key] for key in ("min_length", "max_length") if key in node}
    after = {"type": "function-after", "function": {"type": "no-info", "function": None}, "schema": node}
    return check(scope.findings.once(("size", id(node)), node, lambda: {**after, "limits": limits}), scope)


def preparation(node: Node, scope: Scope) -> tuple[Preparation, bool]:
    """Beside it comes whether its step is one of its object's, because of `info.data`."""
    context = context_of(scope).as_input
    found, is_moved = context.preparation(node), fields.is_moved(node, context)
    if found.reads_record and not is_moved:
        return Preparation(doubtful=None, lost=Reason("", NESTED_DATA), respells=True), False
    if found.step and scope.view == "input" and is_rewritten(scope):
        return Preparation(doubtful=None, lost=found.lost or Reason("", CHANGED), respells=True), is_moved
    return found, is_moved


def is_timeless(rule: ir.Rule) -> bool:
    """Whether what passed a rule still does when it is read. What it tests values for are input types, too."""
    parts = ir.reachable(rule.test)
    return not any(isinstance(p, ir.Fits) or (isinstance(p, ir.Call) and OPERATIONS[p.op].reads_clock) for p in parts)


def on_record(node: Node, scope: Scope) -> tuple[tuple[ir.Rule, ...], Reason | None]:
    """A field validator that reads `info.data` as rules of its object, with the reason for anything lost."""
    context = replace(context_of(scope), live=node)
    record, name, whole = context.record, context.member, ir.Var("value", ir.Sort("object"))
    assert record
    assert name

    def path(m: Machine) -> None:
        cases(m, fields.field_readers(record, context)[name](m, whole), lambda held: None)

    program, _ = interpret(context, path, ACCEPT)
    at = (fields.place_of(record, name, context, whole, ANY).key,)
    rules = tuple(replace(rule, at=at) for rule in as_rules(program.body, node, whole))
    is_reached = checks.is_on_field(node, fields.field_node(record, name, context)["schema"])
    lost = program.lost_refusal if is_reached else Reason("", NESTED_DATA)
    return tuple(rule for rule in rules if scope.view == "input" or is_timeless(rule)), lost


def changes_value(node: Node, scope: Scope, *, prepared: bool = False) -> bool:
    """Whether what a node gives may differ from what was sent, beyond becoming its Python type."""
    return is_changed(context_of(scope).as_input.decoder(node, prepared=prepared))


def is_rewritten(scope: Scope) -> bool:
    """Whether the value being lowered may not be the one that its JSON spells, because of untranslated code."""
    if scope.view == "output":
        wraps = (found for node, found in scope.enclosing if node["type"] == "function-wrap")
        return any(found.lost or found.own_results != types.NEVER for found in wraps)
    context = context_of(scope)
    record, name = context.record, scope.member
    if not (record and name and name in fields_of(record)):
        return any(found.doubtful != frozenset() for _, found in scope.enclosing)
    return fields.is_rewritten(record, name, context) or any(
        fields.is_doubtful(found.doubtful, record, name, context) if "ref" in node else found.doubtful != frozenset()
        for node, found in scope.enclosing
    )
