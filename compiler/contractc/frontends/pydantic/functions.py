"""Nodes that run a function: Pydantic's own, which we know, and the user's validators, which we translate or report."""

from dataclasses import replace
from typing import Any

from contractc import ir
from contractc.frontends.pydantic import known, validators
from contractc.frontends.pydantic.constraints import DoesNotApply, added, constrained, loosened
from contractc.frontends.pydantic.scalars import string_constraints
from contractc.frontends.pydantic.schemas import followed, function_of, outdated
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.frontends.pydantic.serializers import droppable
from contractc.frontends.pydantic.validators.results import fields_cleared
from contractc.frontends.python.exports import is_pydantic_1
from contractc.frontends.python.outline import function_span
from contractc.ir.types import unchecked

# Pydantic's own checks that cannot be carried, on values that are strings in JSON.
_STRING_PARSERS = ("pattern_", "validate_str_is_valid_iana_tz", "import_string", "ImportString.")


def after(node: Node, scope: Scope) -> ir.Type:
    function = function_of(node)
    if constraint := known.constraint_of(function):
        return _constraint(node, node["schema"], constraint, scope)
    inner = scope.lower(node["schema"], scope)
    name = known.library_name(function)
    scope.respelled |= (name or "").startswith(("Secret", "Encoded"))
    if known.is_transparent(function):
        return inner
    if (format_ := known.format_of(function)) and isinstance(inner, ir.String):
        return replace(inner if scope.view == "input" else ir.String(), format=format_)
    if encoding := known.encoding_of(function):
        return _encoded(node, encoding, scope)
    return _validated(node, inner, scope)


def _encoded(node: Node, encoding: Any, scope: Scope) -> ir.Type:
    if scope.view == "input" and node["schema"]["type"] == "str":
        scope.lose("format", "That the decoded bytes are UTF-8 text is not checked. Use `Base64Bytes` or `str`.")
    return ir.Bytes(encoding)


def _validated(node: Node, inner: ir.Type, scope: Scope) -> ir.Type:
    translation = validators.translate(node, scope)
    if scope.view == "output":
        if translation.changes_value:
            return ir.union(loosened(inner, scope), translation.other_results)
        inner = with_fields_loosened(inner, translation.changed_fields, function_of(node), scope)
    elif stop := translation.stop:
        function = known.authored(function_of(node))
        if known.library_name(function):
            message = f"Pydantic's check {known.describe_function(function)} runs only in the backend."
            scope.lose("validator", f"{message} Use a plain type with constraints.")
        else:
            message = f"The validator {known.describe_function(function)} runs only in the backend: {stop.reason}. "
            message += "Rewrite it with what docs/rules.md lists, or use a Field constraint."
            scope.lose("validator", message, stop.span or function_span(function), function)
    scope.record_rules += translation.record_rules
    return with_rules(inner, translation.rules)


def with_rules(type_: ir.Type, rules: tuple[ir.Rule, ...]) -> ir.Type:
    """A rule that asks whether a field was sent cannot tell once a parser has filled it in, so none may."""
    tests = ir.subexpressions(*(part for rule in rules for part in (rule.test, *rule.holes)))
    if unfilled := {test.field.key for test in tests if isinstance(test, ir.Has)}:

        def unfill(node: ir.Type) -> ir.Type:
            if not isinstance(node, ir.Object):
                return node
            return replace(
                node, fields=tuple(replace(f, default=None) if f.key in unfilled else f for f in node.fields)
            )

        type_ = ir.transform(type_, unfill)
    return ir.checked(type_, rules)


def with_fields_loosened(type_: ir.Type, names: frozenset[str] | None, method: Any, scope: Scope) -> ir.Type:
    """An object after a method has assigned to some of its fields; None for any of them."""
    if names is not None and not names:
        return type_
    record, rules = unchecked(type_)
    if names is None or not isinstance(record, ir.Object):
        return loosened(type_, scope)
    keys = {field.key for field in record.fields if field.name in names}
    cleared = fields_cleared(method)

    def assigned(field: ir.Field) -> ir.Field:
        field = replace(field, type=loosened(field.type, scope))
        if field.name not in cleared:
            return field
        field = replace(field, type=ir.union(field.type, ir.Null()))
        return droppable(field, {"type": "none"}, scope) if scope.dumping.exclude_none else field

    fields = tuple(assigned(field) if field.key in keys else field for field in record.fields)
    kept = tuple(rule for rule in rules if keys.isdisjoint(ir.keys_read(rule.test) or keys))
    return ir.checked(replace(record, fields=fields), kept)


def _constraint(node: Node, before: Node, constraint: dict[str, Any], scope: Scope) -> ir.Type:
    """A constraint that Pydantic checks after `before` has run."""
    inner = scope.lower(before, scope)
    if scope.view == "output" and scope.respelled and not isinstance(inner, ir.Bytes):
        return inner
    if scope.view == "input" and not isinstance(inner, ir.Bytes) and validators.changes_value(before, scope):
        translation = validators.translate(node, scope)
        rules, carried = translation.rules, not translation.stop
    else:
        try:
            return added(_in_place(before, scope) if isinstance(inner, ir.Ref) else inner, constraint)
        except DoesNotApply:
            rules, carried = (), False
    if not carried and scope.view == "input":
        names = ", ".join(f"`{key.replace('patterns', 'pattern')}`" for key in constraint if key != "strip_whitespace")
        message = f"{names} is checked on a value that the backend has converted, so only there. "
        scope.lose("constraint", message + "Put it on the plain type, before any validator.")
    return ir.checked(inner, rules)


def _in_place(node: Node, scope: Scope) -> ir.Type:
    """The body of a named alias, to which a constraint can be added."""
    target = followed(node, scope.shared)
    if target["type"] not in ("union", "nullable", "str", "int", "float", "list", "dict", "json-or-python"):
        raise DoesNotApply
    return scope.lower({key: value for key, value in target.items() if key != "ref"}, scope)


def around(node: Node, scope: Scope) -> ir.Type:
    """A `before` or `wrap` validator."""
    function = function_of(node)
    if known.is_transparent(function):
        return scope.lower(node["schema"], scope)
    scope.enclosing.append(node)
    declared = node.get("json_schema_input_schema") if scope.view == "input" else None
    inner = scope.lower(declared or node["schema"], scope)
    scope.enclosing.pop()
    if scope.view == "output":
        # A model's own `wrap` validator returns an instance, whose fields were checked.
        return (
            inner
            if node["type"] == "function-before" or (isinstance(inner, ir.Object | ir.Checked) and scope.member is None)
            else ir.union(loosened(inner, scope), validators.wrap_results(node, scope))
        )
    report_around(node, scope)
    return inner


def report_around(node: Node, scope: Scope) -> None:
    function = known.authored(function_of(node))
    message = f"The `{node['type'].removeprefix('function-')}` validator {known.describe_function(function)} runs only "
    message += "in the backend, so the model may take other spellings than the declared type, or refuse some. "
    message += "Declare them in the type, or use an `after` validator."
    scope.lose("validator", message, function_span(function), function, respells=True)


def plain(node: Node, scope: Scope) -> ir.Type:
    """A function that replaces validation altogether."""
    function = function_of(node)
    name = known.describe_function(function)
    if is_pydantic_1(model := getattr(function, "__self__", object)):  # Pydantic 2 takes it for a custom type.
        raise outdated(model.__name__, ".".join(filter(None, (scope.name, scope.member))), scope.span)
    if format_ := known.format_of(function):
        return ir.String(format=format_)
    if known.library_name(function) == "fraction_validator":  # Before Pydantic 2.14, when even strict mode took `true`.
        fraction = scope.lower({"type": "fraction"}, scope)
        return ir.union(fraction, ir.Boolean()) if scope.view == "input" else fraction
    if (known.library_name(function) or "").startswith(_STRING_PARSERS):
        if scope.view == "input":
            scope.lose("format", f"Pydantic's check {name} runs only in the backend. Use a Literal or a pattern.")
        return ir.String()
    declared = node.get("json_schema_input_schema") if scope.view == "input" else None
    message = f"The plain validator {name} decides this value's form, and runs only in the backend. "
    message += "Declare a type with an `after` validator, or give it a `json_schema_input_type`."
    scope.lose("validator", message, function_span(function), function, respells=True)
    return scope.lower(declared, scope) if declared and declared["type"] != "any" else ir.Opaque(name.strip("`"))


def chain(node: Node, scope: Scope) -> ir.Type:
    """Steps that each validate the last one's result."""
    *earlier, last = node["steps"]
    before: Node = {"type": "chain", "steps": earlier} if len(earlier) > 1 else earlier[0] if earlier else last
    if not earlier or (last["type"] == "function-plain" and known.is_transparent(function_of(last))):
        return scope.lower(before, scope)
    if last["type"] == "function-plain":
        return after({"type": "function-after", "function": last["function"], "schema": before}, scope)
    step = last["schema"] if last["type"] == "function-wrap" and known.is_transparent(function_of(last)) else last
    if step["type"] == "str":  # How Pydantic adds a pattern or stripping after a validator.
        wanted = {key: value for key, value in string_constraints(step, scope).items() if value not in (None, [])}
        if scope.view == "output" and validators.changes_value(step, scope):
            return constrained(loosened(scope.lower(before, scope), scope), wanted)
        return (
            _constraint(node, before, wanted, scope)
            if wanted.keys() - {"strip_whitespace"}
            else scope.lower(before, scope)
        )
    if scope.view == "output":
        return scope.lower(last, scope)
    first = scope.lower(before, scope)
    if step is last:
        scope.lose("validator", "Only the first step of this chain of schemas is checked. Use a plainer type.")
    return first
