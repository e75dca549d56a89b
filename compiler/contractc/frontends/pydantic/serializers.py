"""What a node sends, where a serializer stands in the way."""

from collections.abc import Callable

from contractc import ir
from contractc.frontends.pydantic import known
from contractc.frontends.pydantic.constraints import loosened
from contractc.frontends.pydantic.defaults import droppable, may_be_none
from contractc.frontends.pydantic.schemas import RECORDS, body_of, fields_of
from contractc.frontends.pydantic.scope import DUCK_TYPED, Node, Scope
from contractc.frontends.pydantic.translator import dumps, plain_validators, validators
from contractc.frontends.pydantic.user_code import own_methods
from contractc.frontends.python.outline import function_span


def serialized(node: Node, scope: Scope, declared: Callable[[], ir.Type]) -> ir.Type:
    """The node's type in this view. `declared` lowers it without its serializer."""
    serializer = node.get("serialization")
    if serializer is None or scope.view == "input":
        return declared()
    sent = _sent(node, serializer, scope, declared)
    skips_none = serializer["type"] in ("to-string", "format") or "unless-none" in serializer.get("when_used", "")
    return ir.union(sent, ir.Null()) if skips_none and may_be_none(node, scope) else sent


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
        if is_hint or kind.startswith(("include-exclude", "model")):
            return declared()
        return scope.lower(serializer, scope)
    if name and "secret" in name:
        scope.respelled = True
        return ir.String()
    if name and node["type"] in ("any", "function-plain") and "schema" in serializer:
        unchecked = loosened(scope.lower(serializer["schema"], scope), scope)
        # Null is sent on without even a warning, if `SkipValidation` or a plain validator lets it by.
        is_nullable = node["type"] == "any" or plain_validators.may_give_none(
            node, validators.context_of(scope).as_input
        )
        return ir.union(unchecked, ir.Null()) if is_nullable else unchecked
    is_vague = kind == "function-wrap" and _is_record(node) and _is_vague(serializer.get("return_schema", {"type": ""}))
    if "return_schema" in serializer and not is_vague and (name or serializer["return_schema"]["type"] != "any"):
        scope.respelled = True
        return _unchecked(serializer["return_schema"], scope)
    if name:
        return declared()
    scope.respelled = True
    return _infer_return_type(node, serializer, scope, declared)


def _unchecked(node: Node, scope: Scope) -> ir.Type:
    """Nothing validates what a serializer or a computed field returns, so its constraints are only hopes."""
    return loosened(scope.lower(node, scope), scope)


def _is_record(node: Node) -> bool:
    return node["type"] in RECORDS and not node.get("root_model")


def _is_vague(returned: Node) -> bool:
    """Whether a return type says nothing of a record's fields."""
    held = returned.get("values_schema", {"type": "any"}) if returned["type"] == "dict" else returned
    return bool(held["type"] == "any")


def _infer_return_type(node: Node, serializer: Node, scope: Scope, declared: Callable[[], ir.Type]) -> ir.Type:
    """The type of what a serializer returns, from its source."""
    function = serializer["function"]
    name = known.describe_function(function)
    record = ir.object_of(declared()) if serializer["type"] == "function-wrap" and _is_record(node) else None
    if sent := dumps.sent_by(node, serializer, validators.context_of(scope), record, declared):
        return sent
    message = f"The serializer {name} has no return type that says what it sends, so "
    if record:
        message += "the fields are taken to keep their types; nullable keys may be absent, and extra keys are kept."
        nodes = {key: field["schema"] for key, field in fields_of(node).items()}
        nodes |= {field["property_name"]: field["return_schema"] for field in body_of(node).get("computed_fields", ())}
        sent = ir.Object(tuple(droppable(field, nodes[field.name], scope) for field in record.fields), "allow")
    elif node["type"] == "json-or-python":  # A class that gives itself a JSON form, as Beanie's `Link` does.
        message += "it is taken to send the form that its class reads."
        sent = loosened(declared(), scope)
    else:
        message += "anything is accepted."
        sent = ir.Opaque(name.strip("`"))
    scope.lose("serializer", message + " Annotate what it returns.", function_span(function), function, respells=True)
    return sent


def drops_none(record: Node, scope: Scope) -> bool:
    """Whether a model's own `model_dump_json` may leave out nulls. Anything else that it may do is reported."""
    methods = own_methods(record["cls"], "model_dump_json") if record["type"] == "model" else []
    if not methods:
        return False
    options = dumps.options_of(methods[0], record, validators.context_of(scope))
    harmless = {"exclude_none", "indent", "warnings"}
    has_aliases = _is_record(record) and any("serialization_alias" in field for field in fields_of(record).values())
    if not has_aliases or (options or {}).get("by_alias") == scope.dumping.by_alias:
        harmless.add("by_alias")
    if options is None or options.keys() - harmless:
        message = "`model_dump_json` is overridden, and may send something else. Use a typed `model_serializer`, "
        message += "or the settings `by_alias`, `exclude_none` and `exclude_unset`."
        scope.lose("hook", message, function_span(methods[0]), methods[0], respells=True)
    return options is None or bool(options.get("exclude_none"))
