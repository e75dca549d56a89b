"""What a node sends, where a serializer stands in the way."""

from collections.abc import Callable
from dataclasses import replace

from contractc import ir
from contractc.frontends.pydantic import known
from contractc.frontends.pydantic.constraints import loosened
from contractc.frontends.pydantic.defaults import python_default
from contractc.frontends.pydantic.schemas import RECORDS, WRAPPERS, body_of, fields_of, followed
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.frontends.python.outline import function_span

DUCK_TYPED = "duck_typed"
"""Our own config key, under `SerializeAsAny`: a subclass's fields are sent too."""


def serialized(node: Node, scope: Scope, declared: Callable[[], ir.Type]) -> ir.Type:
    """The node's type in this view. `declared` lowers it without its serializer."""
    serializer = node.get("serialization")
    if serializer is None or scope.view == "input":
        return declared()
    sent = _sent(node, serializer, scope, declared)
    skips_none = serializer["type"] in ("to-string", "format") or "unless-none" in serializer.get("when_used", "")
    return ir.union(sent, ir.Null()) if skips_none and _may_be_none(node, scope) else sent


def _sent(node: Node, serializer: Node, scope: Scope, declared: Callable[[], ir.Type]) -> ir.Type:
    kind, function = serializer["type"], serializer.get("function")
    name = known.library_name(function) if function else None
    if kind == "any" or name == "SerializeAsAny.<lambda>":  # The second is how Pydantic 2.11 says it.
        config, scope.config = scope.config, {**scope.config, DUCK_TYPED: True}
        sent = declared()
        scope.config = config
        return sent
    if function is None:
        if kind in ("to-string", "format"):
            return declared() if "function" in node and known.format_of(node["function"]["function"]) else ir.String()
        is_hint = "function" in node and known.is_transparent(node["function"]["function"])
        return (
            declared() if is_hint or kind.startswith(("include-exclude", "model")) else scope.lower(serializer, scope)
        )
    if name and "secret" in name:
        scope.respelled = True
        return ir.String()
    if name and node["type"] in ("any", "function-plain") and "schema" in serializer:
        unchecked = loosened(scope.lower(serializer["schema"], scope), scope)
        # Under `SkipValidation`, null is taken and sent on without even a warning.
        return ir.union(unchecked, ir.Null()) if node["type"] == "any" else unchecked
    if "return_schema" in serializer:
        scope.respelled = True
        return _unchecked(serializer["return_schema"], scope)
    if name:
        return declared()
    scope.respelled = True
    return _untyped(node, serializer, scope, declared)


def _unchecked(node: Node, scope: Scope) -> ir.Type:
    """Nothing validates what a serializer or a computed field returns, so its constraints are only hopes."""
    return loosened(scope.lower(node, scope), scope)


def _untyped(node: Node, serializer: Node, scope: Scope, declared: Callable[[], ir.Type]) -> ir.Type:
    function = serializer["function"]
    message = f"The serializer {known.describe_function(function)} has no return type, so "
    is_record = node["type"] in RECORDS and not node.get("root_model")
    record = ir.object_of(declared()) if serializer["type"] == "function-wrap" and is_record else None
    sent: ir.Type
    if record:
        message += "the fields are taken to keep their types; nullable keys may be absent, and extra keys are kept."
        nodes = {name: field["schema"] for name, field in fields_of(node).items()}
        nodes |= {field["property_name"]: field["return_schema"] for field in body_of(node).get("computed_fields", ())}
        sent = ir.Object(tuple(droppable(field, nodes[field.name], scope) for field in record.fields), "allow")
    else:
        message += "anything is accepted."
        sent = ir.Opaque(known.describe_function(function).strip("`"))
    message += " Annotate what it returns."
    scope.lose("serializer", message, function_span(function), function, respells=True)
    return sent


def droppable(field: ir.Field, node: Node, scope: Scope) -> ir.Field:
    """A field of a dump that may leave out nulls. Absence then means null, not the default."""
    may_be_null = isinstance(field.type, ir.Null | ir.Unknown | ir.Opaque) or ir.without_null(field.type)
    # The Python value decides, even where a serializer would have sent something else for None.
    if not (may_be_null or _may_be_none(node, scope)):
        return field
    return replace(field, required=False, default=field.default if field.default == ir.Json("null") else None)


def _may_be_none(node: Node, scope: Scope) -> bool:
    node = followed(node, scope.shared)
    match node["type"]:
        case "nullable" | "none" | "any":
            return True
        case "literal":
            return None in node["expected"]
        case "union":
            return any(_may_be_none(c[0] if isinstance(c, tuple) else c, scope) for c in node["choices"])
        case "json-or-python":
            return _may_be_none(node["json_schema"], scope)
        case "default":
            return python_default(node) is None or _may_be_none(node["schema"], scope)
        case kind:
            return kind in WRAPPERS and _may_be_none(node["schema"], scope)
