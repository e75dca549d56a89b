"""Nodes that run a function: Pydantic's own, which we know, and the user's validators, which we translate or report."""

import enum
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias

from contractc import ir
from contractc.frontends.pydantic import known, scalars
from contractc.frontends.pydantic.constraints import DoesNotApply, added, constrained, loosened
from contractc.frontends.pydantic.schemas import choices_of, followed, function_of, is_table, outdated
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.frontends.pydantic.translator import (
    checks,
    decoders,
    effects,
    plain_validators,
    results,
    running,
    signals,
    validators,
)
from contractc.frontends.python.exports import is_pydantic_1
from contractc.frontends.python.outline import function_span
from contractc.rules.sorts import ANY

Lower: TypeAlias = Callable[[], ir.Type]

# Pydantic's own checks that cannot be carried, on values that are strings in JSON.
_STRING_PARSERS = ("pattern_", "validate_str_is_valid_iana_tz", "import_string", "ImportString.")
_WAY_OUT = "Move what cannot be translated to a validator of its own, or list this one under `accept`."


def after(node: Node, scope: Scope) -> ir.Type:
    function = function_of(node)
    if constraint := node.get("limits") or known.constraint_of(function):
        return _constraint(node, constraint, scope)
    name = known.library_name(function)
    if not name and "limits" not in node:
        return with_check(node, scope, lambda: scope.lower(node["schema"], scope))
    inner = scope.lower(node["schema"], scope)
    scope.respelled |= (name or "").startswith(("Secret", "Encoded"))
    if known.is_transparent(function) or not name:
        return inner
    if (format_ := known.format_of(function)) and isinstance(inner, ir.String):
        return replace(inner if scope.view == "input" else ir.String(), format=format_)
    if encoding := known.encoding_of(function):
        return _encoded_bytes(node, encoding, scope)
    if scope.view == "output":
        return loosened(inner, scope)
    message = f"Pydantic's check {known.describe_function(function)} runs only in the backend."
    scope.lose("validator", f"{message} Use a plain type with constraints.")
    return inner


def _encoded_bytes(node: Node, encoding: Any, scope: Scope) -> ir.Type:
    if scope.view == "input" and node["schema"]["type"] == "str":
        scope.lose("format", "That the decoded bytes are UTF-8 text is not checked. Use `Base64Bytes` or `str`.")
    return ir.Bytes(encoding)


def with_check(node: Node, scope: Scope, lower: Lower) -> ir.Type:
    """A type that `lower` gives, with a validator after it."""
    if is_unvalidated(scope):
        return lower()
    found = validators.check(node, scope)
    inner = effects.output_type(found, scope, lower) if scope.view == "output" else lower()
    lost = found.lost
    if found.reads_record:
        rules, lost = validators.on_record(node, scope)
        scope.record_rules += rules
    if lost and scope.view == "input":
        report(node, lost, scope)
    is_on_record = scope.member is None and ir.object_of(inner) is not None
    rules = effects.surviving_rules(found, inner, scope) if scope.view == "output" else found.rules
    return ir.checked(inner, tuple(_locate_rule(rule, scope, is_on_record=is_on_record) for rule in rules))


def is_unvalidated(scope: Scope) -> bool:
    return scope.record is not None and is_table(scope.record)


def _locate_rule(rule: ir.Rule, scope: Scope, *, is_on_record: bool) -> ir.Rule:
    """A model's rule that reads one field reports there."""
    keys = ir.keys_read(rule.test) or () if is_on_record else ()
    return replace(rule, at=keys if len(keys) == 1 else rule.at, span=scope.span)


def report(node: Node, why: "signals.Reason", scope: Scope, *, respells: bool = False) -> None:
    function = known.authored(function_of(node))
    name, mode = known.describe_function(function), node["type"].removeprefix("function-")
    is_hook = node.get("is_hook") or node.get("is_init")
    kind = "validator" if mode == "after" else f"`{mode}` validator"
    subject = name if is_hook else f"The {kind} {name}"
    spellings = ", so the model may take other spellings than the declared type" * respells
    message = f"{subject} runs only in the backend{spellings}: {why}. {_WAY_OUT}"
    scope.lose("hook" if is_hook else "validator", message, why.span or function_span(function), function, respells)


def _constraint(node: Node, constraint: dict[str, Any], scope: Scope) -> ir.Type:
    """A constraint that Pydantic checks once the node's own schema has run."""
    before, limits = node["schema"], {key: value for key, value in constraint.items() if not key.startswith("to_")}
    inner = scope.lower(before, scope)
    if scope.view == "output" and constraint.keys() & {"strip_whitespace", "to_lower", "to_upper"}:
        kept = limits if limits == constraint else {"min_length": limits.get("min_length")}
        return constrained(loosened(inner, scope), kept)
    is_output, is_bytes = scope.view == "output", isinstance(inner, ir.Bytes)
    if limits.keys() <= {"strip_whitespace"} or (is_output and scope.respelled and not is_bytes):
        return inner
    if is_output or is_bytes or not validators.changes_value(before, scope, prepared=True):
        try:
            return added(_in_place(before, scope) if isinstance(inner, ir.Ref) else inner, limits)
        except DoesNotApply:
            if scope.view == "output":
                return inner
    found = validators.check(node, scope)
    if found.lost:
        names = ", ".join(f"`{key.replace('patterns', 'pattern')}`" for key in limits if key != "strip_whitespace")
        message = f"{names} is checked on a value that the backend has converted, so only there. "
        scope.lose("constraint", message + "Put it on the plain type, before any validator.")
    return ir.checked(inner, found.rules)


def _in_place(node: Node, scope: Scope) -> ir.Type:
    """The body of a named alias, to which a constraint can be added."""
    target = followed(node, scope.shared)
    if target["type"] not in ("union", "nullable", "str", "int", "float", "list", "dict", "json-or-python"):
        raise DoesNotApply
    return scope.lower({key: value for key, value in target.items() if key != "ref"}, scope)


def around(node: Node, scope: Scope) -> ir.Type:
    """A `before` or `wrap` validator."""
    if known.is_transparent(function_of(node)) or is_unvalidated(scope):
        return scope.lower(node["schema"], scope)
    return with_step(node, scope, lambda: scope.lower(node["schema"], scope))


def with_step(node: Node, scope: Scope, lower: Lower) -> ir.Type:
    """A type that `lower` gives, with a validator before it or around it."""
    found, is_moved = validators.preparation(node, scope)
    has_second_half = node["type"] == "function-wrap" and not found.is_whole
    scope.enclosing.append((node, found))
    inner = with_check(node, scope, lower) if has_second_half else lower()
    scope.enclosing.pop()
    inner = effects.with_own_results(inner, found, scope)
    if scope.view == "output":
        return inner
    if found.lost and not any(gap.span == found.lost.span and gap.member == scope.member for gap in scope.gaps):
        report(node, found.lost, scope, respells=found.respells)
    type_ = ir.checked(inner, found.rules, (found.step,) if found.step and not is_moved else ())
    declared = node.get("json_schema_input_schema")
    if not declared or declared["type"] == "any" or not (found.step or found.lost):
        return type_
    choices = choices_of(declared) if declared["type"] == "union" else [declared]
    others = [choice for choice in choices if not _is_same(choice, node["schema"], scope)]
    more = scope.lower({"type": "union", "choices": others}, scope) if others else ir.Never()
    shown = ir.union(inner, more) if len(others) < len(choices) else more
    if found.respells or is_moved or not found.step:
        return shown
    # What the author has declared is for static types and for JSON Schema. The step decides what is accepted.
    fits = ir.Rule(ir.Fits(ir.Var("value", ANY), type_), found.step.code, (running.INVALID,))
    if not others:
        return type_
    return ir.Union((type_, ir.checked(more, (fits,))), hidden=(0,) if shown == more else ())


def _is_same(a: Node, b: Node, scope: Scope) -> bool:
    return followed(a, scope.shared) == followed(b, scope.shared)


def plain(node: Node, scope: Scope) -> ir.Type:
    """A function that replaces validation altogether."""
    function = function_of(node)
    name = known.describe_function(function)
    if is_pydantic_1(model := getattr(function, "__self__", object)):  # Pydantic 2 takes it for a custom type.
        raise outdated(model.__name__, ".".join(filter(None, (scope.name, scope.member))), scope.span)
    if format_ := known.format_of(function):
        return ir.String(format=format_)
    if known.is_upload(function):
        return ir.File()
    if known.library_name(function) == "fraction_validator":  # Before Pydantic 2.14, when even strict mode took `true`.
        fraction = scope.lower({"type": "fraction"}, scope)
        return ir.union(fraction, ir.Boolean()) if scope.view == "input" else fraction
    if (known.library_name(function) or "").startswith(_STRING_PARSERS):
        if scope.view == "input":
            scope.lose("format", f"Pydantic's check {name} runs only in the backend. Use a Literal or a pattern.")
        return ir.String()
    context = validators.context_of(scope).as_input
    if scope.view == "output":
        sent = results.sent_type(plain_validators.result_type(node, context), scope, ir.Opaque(name.strip("`")))
        if isinstance(sent, ir.Opaque):
            message = (
                f"What {name} returns is not known, so anything may be sent. Give it a serializer with a return type."
            )
            scope.lose("serializer", message, function_span(function), function, respells=True)
        return sent
    declared = node.get("json_schema_input_schema")
    taken, found = plain_validators.translate(node, context, is_known=not validators.is_rewritten(scope))
    if declared and declared["type"] != "any":
        taken = scope.lower(declared, scope)
    rules, lost = found.rules, found.lost
    if found.reads_record:
        shared, lost = validators.on_record(node, scope)
        scope.record_rules += shared
    if lost:
        report(node, lost, scope)
    return ir.checked(ir.Opaque(name.strip("`")) if lost and taken == ir.Unknown() else taken, rules)


def chain(node: Node, scope: Scope) -> ir.Type:
    """Steps that each validate the last one's result."""
    *earlier, last = node["steps"]
    if linked := checks.chain_as_after(node, validators.context_of(scope)):
        return after(linked, scope) if linked.get("chain") is node else scope.lower(linked, scope)
    if scope.view == "output":
        return scope.lower(last, scope)
    first = scope.lower({"type": "chain", "steps": earlier} if len(earlier) > 1 else earlier[0], scope)
    if not (last["type"] == "function-wrap" and known.is_transparent(function_of(last))):
        scope.lose("validator", "Only the first step of this chain of schemas is checked. Use a plainer type.")
    return first


def enumeration(node: Node, scope: Scope) -> ir.Type:
    """An enum, before which any `_missing_` is a step."""
    declared, missing = scalars.enumeration(node, scope), node["cls"]._missing_
    if scope.view == "output" or missing.__module__ == "enum" or issubclass(node["cls"], enum.Flag):
        return declared
    context = validators.context_of(scope)
    step = decoders.missing_of(node, context)
    if not (found := context.preparation(step)).lost:
        listed = step["listed"]
        if isinstance(listed, ir.Literal):
            listed = replace(listed, names=tuple(each.name for each in node["members"]))
        return ir.checked(listed, (), tuple(filter(None, [found.step])))
    message = (
        f"`_missing_` may take values that are not members, so any are accepted: {found.lost}. List them as members."
    )
    scope.lose("validator", message, found.lost.span)
    return declared
