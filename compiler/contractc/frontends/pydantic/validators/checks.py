"""Validators that run once their value has been read: they become rules, and may change what later code sees."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from contractc import ir
from contractc.frontends.pydantic import known
from contractc.frontends.pydantic.scalars import string_constraints
from contractc.frontends.pydantic.schemas import WRAPPERS, function_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.validators.arguments import arguments, context_value
from contractc.frontends.pydantic.validators.context import RECORD, Check, Context
from contractc.frontends.pydantic.validators.running import (
    ACCEPT,
    DEFAULT,
    as_rules,
    interpret,
    invoke,
    reads_record,
)
from contractc.pyeval import types
from contractc.pyeval.encoding import type_of
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import CHANGED, cases, new
from contractc.pyeval.primitives import operators
from contractc.pyeval.primitives.comparisons import equal, order
from contractc.pyeval.primitives.scalars import text
from contractc.pyeval.signals import PathEnded, Unsupported
from contractc.pyeval.state import Change
from contractc.pyeval.values import Bound, Constant, Error, Instance, Symbolic, Value, is_none
from contractc.rules import matches, negate
from contractc.rules.logic import make, uncast

_BOUNDS = {
    "gt": ("gt", "must be greater than"),
    "ge": ("ge", "must be at least"),
    "lt": ("lt", "must be less than"),
    "le": ("le", "must be at most"),
    "min_length": ("ge", "length must be at least"),
    "max_length": ("le", "length must be at most"),
}
_CASES = {"to_lower": "lower", "to_upper": "upper"}


def given_type(node: Node, context: Context, *, prepared: bool) -> types.Type:
    """Of what a validator is given."""
    if node["type"] == "function-plain":
        return types.JSON
    return context.decoder(node["schema"], prepared=prepared and "ref" not in node["schema"])


def check(node: Node, context: Context, given: types.Type, *, is_known: bool = True) -> Check:
    """Unless `is_known`, the validator gets a value of its type that is not the one in the JSON."""
    value, results = ir.Var("value", types.sort_of(given)), []

    def path(m: Machine) -> None:
        start = Symbolic(value, given) if is_known else m.unknown(CHANGED, given)

        def finish(result: Value) -> None:
            if not node.get("is_hook"):
                results.append(_other_than(m, result, start))
            m.block.append(ACCEPT)
            raise PathEnded

        call(m, node, context, start, RECORD, finish)

    program, m = interpret(context, path, ACCEPT)
    if program.has_failed:
        changes = (Change(("value", "*"), None, types.OPAQUE),) if types.is_mutable(given) else ()
        return Check(
            result=types.NEVER if node.get("is_hook") else types.OPAQUE, changes=changes, lost=program.lost_refusal
        )
    is_shared = reads_record(program.body)
    rules = () if is_shared else as_rules(program.body, node, value)
    changed = tuple(dict.fromkeys(m.changes))
    return Check(rules, is_shared, types.join(*results), changed, program.lost_refusal, m.spent)


def _other_than(m: Machine, result: Value, given: Symbolic) -> types.Type:
    """The type of a result on the paths where it is not the given value itself."""
    found: list[types.Type] = []

    def compare(original: Value) -> None:
        cases(m, result, lambda one: None if one == original else found.append(_own_type(m, one)))

    if result != given:
        with m.checkpoint() as undo:
            with suppress(PathEnded):
                cases(m, given, compare)
            undo()
    return types.join(*found)


def _own_type(m: Machine, value: Value) -> types.Type:
    type_ = type_of(m, value)
    return type_.type if isinstance(type_, types.Hidden) else type_


def call(
    m: Machine, node: Node, context: Context, value: Value, owner: ir.Expr | None, finish: Callable[[Value], None]
) -> None:
    function = function_of(node)
    if (limits := node.get("limits") or known.constraint_of(function)) is not None:
        return finish(_apply_constraints(m, value, limits))
    if node["type"] != "function-wrap":
        more = [context_value(context)] if node.get("is_hook") == "model_post_init" else []
        return invoke(m, function, arguments(m, node, context, owner, value, *more), finish)
    was_assumed, is_called = m.assumes_success, (next(m.ids), "_is_called")

    def handler(m: Machine, /, *args: Value, **keywords: Value) -> Value:
        if is_called in m.state.slots:
            raise Unsupported("the handler has been called already")
        m.assumes_success, m.state.slots[is_called] = was_assumed, Constant(True)
        return value

    def after_handler(result: Value) -> None:
        if is_called in m.state.slots:
            finish(result)

    # The first half is a step, which has run by now.
    m.assumes_success = True
    sent = m.unknown("it needs the value as it was sent", types.JSON)
    if node.get("is_init"):
        m.hooks["__init__"] = handler
        return invoke(
            m, function, [value], lambda _: after_handler(value), **{"**": m.unknown(CHANGED, types.JSON_DICT)}
        )
    return invoke(m, function, arguments(m, node, context, owner, sent, Bound(handler)), after_handler)


def replay(m: Machine, node: Node, context: Context, given: Symbolic) -> Value:
    """What a validator returns, for a later one that reads it. It is taken to have passed, unless it is live."""
    saved = m.handlers, m.assumes_success, m.takes_result, m.syntax, m.changes, m.escape, m.hooks.copy()
    m.handlers, m.assumes_success, m.changes = [], node is not context.live, [*m.changes]
    m.hooks.pop(DEFAULT, None)
    end = m.label("validated")

    def one(case: Value) -> None:
        own = _copy(m, case)

        def finish(result: Value) -> None:
            m.jump(end, own if node.get("is_hook") else result)

        call(m, node, context, own, _owner_of(m, given.expr), finish)

    try:
        is_altered = bool(context.as_input.check(node).changes) and node is not context.live
        return m.with_label(end, lambda: cases(m, given, one) if is_altered else one(given))
    finally:
        m.handlers, m.assumes_success, m.takes_result, m.syntax, m.changes, m.escape, m.hooks = saved


def assuming_success(m: Machine, path: Callable[[], Value]) -> Value:
    saved = m.handlers, m.assumes_success
    m.handlers, m.assumes_success = [], True
    try:
        return path()
    finally:
        m.handlers, m.assumes_success = saved


def is_on_field(node: Node, schema: Node) -> bool:
    """Whether a validator is given a field's whole value."""
    node = node.get("chain", node)
    while schema is not node and schema["type"] in (*WRAPPERS, "default", "nullable", "chain"):
        schema = schema["steps"][0] if schema["type"] == "chain" else schema["schema"]
    return schema is node


def chain_as_after(chain: Node, context: Context) -> Node | None:
    """A chain whose last step is a function, or adds a pattern or stripping, as an `after` validator of the rest."""

    def node() -> Node | None:
        steps: list[Node] = chain["steps"]
        *earlier, last = steps
        if not earlier:
            return last
        before: Node = {"type": "chain", "steps": earlier} if len(earlier) > 1 else earlier[0]
        if last["type"] == "function-plain" and known.is_transparent(function_of(last)):
            return before
        after = {"type": "function-after", "function": last.get("function"), "schema": before, "chain": chain}
        step = last["schema"] if last["type"] == "function-wrap" and known.is_transparent(function_of(last)) else last
        if step["type"] != "str":
            return after if last["type"] == "function-plain" else None
        scope = replace(context.scope, config=context.config, view="input")
        limits = {key: value for key, value in string_constraints(step, scope).items() if value not in (None, [])}
        limits |= {key: True for key in _CASES if context.setting(step, key, "str_")}
        return {**after, "function": {"type": "no-info", "function": None}, "limits": limits}

    return context.scope.findings.once(("chain", id(chain)), chain, node)


def _copy(m: Machine, value: Value) -> Value:
    """A validator may be replayed more than once, so it must not alter the input's own objects."""
    if isinstance(value, Symbolic) and isinstance(value.type, types.Record):
        return Instance(next(m.ids), value.type.cls, value)
    if isinstance(value, Symbolic) and isinstance(value.type, types.Sequence | types.Mapping):
        return new(m, replace(value, origin=None))
    return value


def _owner_of(m: Machine, expr: ir.Expr) -> ir.Expr | None:
    """The object whose field an expression reads, or is a step on."""
    expr = uncast(expr)
    if isinstance(expr, ir.Get):
        return expr.target
    source = m.definitions.get(expr.name) if isinstance(expr, ir.Var) else expr
    inner = ir.operands(source) if source and (not isinstance(source, ir.Call) or source.op != "item") else ()
    return next(filter(None, (_owner_of(m, part) for part in inner)), None)


def _apply_constraints(m: Machine, value: Value, limits: dict[str, Any]) -> Value:
    """Constraints that Pydantic checks after a validator."""

    def one(held: Value) -> Value:
        if is_none(held):
            return held
        if limits.get("strip_whitespace"):
            held = Symbolic(make("trim", text(m, held)), types.STR)
        for name, wanted in limits.items():
            code = "pattern" if name == "patterns" else name
            for test, message in _tests(m, held, name, wanted):
                m.branch(negate(test), partial(m.throw, Error(ValueError, (message,), code)))
        ops = [op for key, op in _CASES.items() if limits.get(key)]
        return Symbolic(make(ops[0], text(m, held)), types.STR) if ops else held

    try:
        return cases(m, value, one)
    except Unsupported:
        m.may_raise()
        return value


def _tests(m: Machine, value: Value, name: str, wanted: Any) -> list[tuple[ir.Expr, str]]:
    if wanted is None or name in ("strip_whitespace", *_CASES):
        return []
    if name in _BOUNDS:
        op, words = _BOUNDS[name]
        measure = m.call(Constant(len), [value]) if "length" in name else value
        return [(order(m, op, measure, Constant(wanted)), f"{words} {wanted}")]
    if name == "multiple_of" and type(wanted) is int:
        remainder = operators.binary(m, "mod", value, Constant(wanted))
        return [(equal(m, remainder, Constant(0)), f"must be a multiple of {wanted}")]
    if name == "patterns":
        return [(matches(text(m, value), pattern), f"must match {pattern.source}") for pattern in wanted]
    raise Unsupported
