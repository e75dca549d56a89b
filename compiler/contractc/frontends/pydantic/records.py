"""Models, dataclasses, TypedDicts and NamedTuples."""

import inspect
from collections.abc import Iterator
from typing import Any

from contractc import ir
from contractc.frontends.pydantic import (
    compat,
    defaults,
    functions,
    identity,
    keys,
    known,
    unset,
    validators,
    withholding,
)
from contractc.frontends.pydantic.constraints import loosened
from contractc.frontends.pydantic.schemas import WRAPPERS, body_of, fields_of
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.frontends.pydantic.serializers import DUCK_TYPED, droppable
from contractc.frontends.python.outline import function_span


def record(node: Node, scope: Scope) -> ir.Type:
    """Lower the record at the top of a definition. Its config stays in force for its model validators."""
    sends_subclasses = scope.config.get(DUCK_TYPED) or node.get("config", {}).get("polymorphic_serialization")
    scope.config = {key: value for key, value in withholding.public_config(node, scope).items() if key != "title"}
    if node.get("root_model"):
        root = withholding.public_type(node["schema"], withholding.declared_in(node["cls"], "root", scope), scope)
        return _hooks(node, scope.lower(root, scope), scope)
    scope.record = node
    inner = node.get("schema", node)
    while inner["type"] in WRAPPERS:
        if scope.view == "input":
            functions.report_around(inner, scope)
        inner = inner["schema"]

    span = scope.span
    fields = _distinct(list(_fields(node, scope)), scope)
    scope.member, scope.span = None, span
    body = body_of(node)
    extra: Any = body.get("extra_behavior") or scope.config.get("extra_fields_behavior") or "ignore"
    extra_type = scope.lower(body["extras_schema"], scope) if "extras_schema" in body and extra == "allow" else None
    if scope.view == "input" and body.get("extras_keys_schema", {}).keys() - {"type"}:
        scope.lose("key", "The constraints on extra keys are not checked. Put those keys in a dict field.")
    if scope.view == "output" and sends_subclasses:
        extra, extra_type = "allow", None

    rules, scope.record_rules = tuple(scope.record_rules), []
    shape = ir.Object(tuple(fields), extra, None if extra_type == ir.Unknown() else extra_type)
    return _hooks(node, functions.with_rules(shape, rules), scope)


def _fields(node: Node, scope: Scope) -> Iterator[ir.Field]:
    for name in fields_of(node):
        field = defaults.field_of(node, name, scope)
        if scope.view == "input" and field.get("init") is not False:
            yield _received(name, field, scope)
        elif scope.view == "output" and not (field.get("serialization_exclude") or field.get("init_only")):
            yield _sent(name, field, scope)
    for computed in body_of(node).get("computed_fields", ()) if scope.view == "output" else ():
        field = withholding.public_field(computed, node.get("cls"), computed["property_name"], scope)
        if not field.get("serialization_exclude"):
            yield _computed(field, scope)


def _begin(name: str, field: Node, scope: Scope) -> ir.Notes:
    """Move the scope to a field."""
    cls: Any = scope.record and scope.record.get("cls")
    entry = scope.outlines.member(cls, name) if cls else None
    scope.member, scope.span, scope.respelled = name, entry.span if entry else scope.span, False
    withholding.report(field, scope)
    info = compat.field_infos(cls, computed="property_name" in field)
    return identity.field_notes(field, entry.docstring if entry else "", info.get(name))


def _received(name: str, field: Node, scope: Scope) -> ir.Field:
    notes = _begin(name, field, scope)
    schema = field["schema"]
    type_ = scope.lower(schema, scope)
    key, lookup = keys.input_place(name, field, scope.config)
    required = field.get("required", True) and not defaults.has_default(schema)
    return ir.Field(name, key, type_, required, defaults.default_of(schema, scope), lookup, notes, scope.span)


def _sent(name: str, field: Node, scope: Scope) -> ir.Field:
    notes = _begin(name, field, scope)
    schema = field["schema"]
    type_ = scope.lower(schema, scope)
    default = defaults.default_of(schema, scope)
    may_be_left_out = "serialization_exclude_if" in field or defaults.is_missing(schema)
    if default is None and defaults.is_unchecked(schema, scope) and not may_be_left_out:
        type_ = loosened(type_, scope)  # Nothing validates what a default factory makes.
    if may_be_left_out and default is not None and default != ir.Json("null"):
        # What was left out need not be the default, but the default may still be sent.
        type_, default = loosened(type_, scope), None
    optional = (
        may_be_left_out or default is not None or not (field.get("required", True) or defaults.has_default(schema))
    )
    optional = optional or unset.may_be_unset(schema, scope)
    key = keys.output_key(name, field, by_alias=scope.dumping.by_alias)
    sent = ir.Field(name, key, type_, not optional, default, (), notes, scope.span)
    return droppable(sent, schema, scope) if scope.dumping.exclude_none else sent


def _computed(field: Node, scope: Scope) -> ir.Field:
    name = field["property_name"]
    notes = _begin(name, field, scope)
    key = keys.output_key(name, field, by_alias=scope.dumping.by_alias)
    type_ = loosened(scope.lower(field["return_schema"], scope), scope)
    sent = ir.Field(name, key, type_, "serialization_exclude_if" not in field, notes=notes, span=scope.span)
    return droppable(sent, field["return_schema"], scope) if scope.dumping.exclude_none else sent


def _distinct(fields: list[ir.Field], scope: Scope) -> list[ir.Field]:
    """One field for each key. Of two in a dump, a parser keeps the later."""
    by_key: dict[str, ir.Field] = {}
    for field in fields:
        if field.key in by_key and scope.view == "input":
            scope.member, scope.span = field.name, field.span
            other = by_key[field.key].name
            message = f"It shares its key with `{other}`, and only that field is checked. Give it its own."
            scope.lose("key", message, respells=True)
        else:
            by_key[field.key] = field
    return list(by_key.values())


def _hooks(node: Node, type_: ir.Type, scope: Scope) -> ir.Type:
    """Report the methods that run outside the schema."""
    cls = node.get("cls")
    building = ["__post_init__" if node["type"] == "dataclass" else "model_post_init"] * bool(node.get("post_init"))
    building += ["__init__"] * bool(node.get("custom_init"))
    for name in building:
        for method in _overrides(cls, name):
            if scope.view == "output":
                type_ = functions.with_fields_loosened(type_, validators.fields_assigned(method), method, scope)
            else:
                message = f"`{name}` runs only in the backend, and may change what is accepted. "
                message += "Move its checks to a `model_validator(mode='after')`."
                scope.lose("hook", message, function_span(method), method, respells=name == "__init__")
    for method in _overrides(cls, "model_dump_json") if scope.view == "output" and node["type"] == "model" else ():
        message = "`model_dump_json` is overridden, and may send something else. Use a typed `model_serializer`, "
        message += "or the settings `by_alias`, `exclude_none` and `exclude_unset`."
        scope.lose("hook", message, function_span(method), method, respells=True)
    return type_


def _overrides(cls: Any, name: str) -> list[Any]:
    """The user's own definitions of a method. Pydantic adds a `model_post_init` for private attributes."""
    methods = (inspect.unwrap(vars(base)[name]) for base in getattr(cls, "__mro__", ())[:-1] if name in vars(base))
    return [method for method in methods if inspect.isfunction(method) and not known.library_name(method)]


def named_tuple(node: Node, scope: Scope) -> ir.Type:
    """Sent as an array; received as an array, which may stop before its defaults, or as an object."""
    fields = node["fields"] if "fields" in node else node["arguments_schema"].get("arguments_schema")
    if fields is None or not hasattr(node.get("cls") or node["function"], "_fields"):
        scope.lose("type", "A function has no JSON form, so anything is accepted. Use a type that has one.")
        return ir.Opaque("Callable")
    cls = node.get("cls") or node["function"]
    fields = [withholding.public_field(field, cls, field["name"], scope) for field in fields]
    for field in fields:
        withholding.report(field, scope)
    schemas = [field["schema"] for field in fields]
    if scope.view == "output":
        items = []
        for schema in schemas:
            item = scope.lower(schema, scope)
            if defaults.has_default(schema):  # Which nothing has validated.
                item = ir.union(loosened(item, scope), ir.Null() if schema.get("default", ...) is None else ir.Never())
            items.append(item)
        return ir.Tuple(tuple(items))
    array = ir.Tuple(tuple(scope.lower(schema, scope) for schema in schemas), sum(map(defaults.has_default, schemas)))
    by_name = {
        field["name"]: withholding.already_public(field["schema"], field.get("validation_alias", field.get("alias")))
        for field in fields
    }
    as_object = {"type": "typed-dict", "fields": by_name, "extra_behavior": "forbid", "config": scope.config}
    return ir.union(array, scope.lower(as_object, scope))
