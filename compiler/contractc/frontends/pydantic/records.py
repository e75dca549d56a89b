"""Models, dataclasses, TypedDicts and NamedTuples."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from contractc import ir
from contractc.frontends.pydantic import (
    defaults,
    functions,
    identity,
    keys,
    serializers,
    unset,
    user_code,
    withholding,
)
from contractc.frontends.pydantic.constraints import loosened
from contractc.frontends.pydantic.defaults import droppable
from contractc.frontends.pydantic.schemas import body_of, fields_of
from contractc.frontends.pydantic.scope import ALTERED, DROPS_NONE, DUCK_TYPED, Node, Scope
from contractc.frontends.pydantic.translator import effects, fields, filling, mutation, signals, validators

_Written = tuple[ir.Span | None, ir.Notes]
"""A field's place and notes, which both views share."""


def record(node: Node, scope: Scope) -> ir.Type:
    """Lower the record at the top of a definition. Its config stays in force for its model validators."""
    outer = scope.config
    sends_subclasses = outer.get(DUCK_TYPED) or node.get("config", {}).get("polymorphic_serialization")
    scope.config = {key: value for key, value in withholding.public_config(node, scope).items() if key != "title"}
    scope.record = node
    if scope.view == "output":
        scope.config = {**scope.config, **_variants(node, outer, scope)}
        scope.dumping = replace(scope.dumping, exclude_none=True) if scope.config.get(DROPS_NONE) else scope.dumping

    def declared() -> ir.Type:
        if node.get("root_model"):
            root = withholding.public_type(node["schema"], withholding.declared_in(node["cls"], "root", scope), scope)
            return scope.lower(root, scope)
        return _object(node, scope, sends_subclasses=bool(sends_subclasses))

    lower = declared
    code = [] if node.get("root_model") else list(user_code.wrappers(node.get("schema", {"type": ""})))[::-1]
    if user_code.has_hooks(node):
        context = validators.context_of(scope)
        code += filter(None, [fields.hook_of(node, context), fields.init_of(node, context)])
    for each in code:
        lower = partial(_with_code, each, scope, lower)
    type_ = lower()
    if functions.is_unvalidated(scope):
        return _table(type_, scope)
    own = [(c.path[-1], c) for c in outer.get(ALTERED) or () if issubclass(node.get("cls") or object, c.owner)]
    if not (own and scope.view == "output" and (shape := ir.object_of(type_))):
        return type_
    names = {name for name, _ in own}
    scope.altered_keys |= {
        field.key for field in shape.fields if not names.isdisjoint({field.name, mutation.EVERY, None})
    }
    return effects.with_changed_fields(type_, own, scope)


def _variants(node: Node, outer: Mapping[str, Any], scope: Scope) -> dict[str, Any]:
    """Our own config keys that reach the classes inside this one."""
    deeper = tuple(change for change in outer.get(ALTERED) or () if change.owner is not node.get("cls"))
    found = {ALTERED: deeper, DROPS_NONE: outer.get(DROPS_NONE) or serializers.drops_none(node, scope)}
    return {key: value for key, value in found.items() if value}


def _with_code(node: Node, scope: Scope, lower: functions.Lower) -> ir.Type:
    if functions.is_unvalidated(scope):
        return lower()
    if node["type"] != "function-after":
        return functions.with_step(node, scope, lower)
    if node.get("is_hook"):
        return functions.with_check(node, scope, lower)
    type_ = lower()
    if scope.view == "output":
        return loosened(type_, scope)
    functions.report(node, signals.Reason("", "it is a `root_validator`; use `model_validator(mode='after')`"), scope)
    return type_


def _table(type_: ir.Type, scope: Scope) -> ir.Type:
    if scope.view == "output":
        return loosened(type_, scope)
    message = "SQLModel does not validate a table model, so the backend takes anything for it. "
    scope.lose("hook", message + "Receive a model without `table=True`.", respells=True)
    return type_


def _object(node: Node, scope: Scope, *, sends_subclasses: bool) -> ir.Type:
    span = scope.span
    own = _distinct(list(_fields(node, scope)), scope)
    scope.member, scope.span = None, span
    body = body_of(node)
    extra: Any = body.get("extra_behavior") or scope.config.get("extra_fields_behavior") or "ignore"
    extra_type = scope.lower(body["extras_schema"], scope) if "extras_schema" in body and extra == "allow" else None
    if scope.view == "input" and body.get("extras_keys_schema", {}).keys() - {"type"}:
        scope.lose("key", "The constraints on extra keys are not checked. Put those keys in a dict field.")
    if scope.view == "output" and sends_subclasses:
        extra, extra_type = "allow", None
    rules, scope.record_rules = tuple(scope.record_rules), []
    steps: tuple[ir.Step, ...] = ()
    if user_code.takes_info(node, scope):
        context = validators.context_of(scope)
        if scope.view == "output" and fields.writes_data(node, fields_of(node), context):
            own, rules = [replace(field, type=loosened(field.type, scope)) for field in own], ()
        if scope.view == "input" and not functions.is_unvalidated(scope):
            steps = fields.field_steps(node, context)
    return ir.checked(ir.Object(tuple(own), extra, None if extra_type == ir.Unknown() else extra_type), rules, steps)


def _fields(node: Node, scope: Scope) -> Iterator[ir.Field]:
    cls = node.get("cls")
    written: dict[str, _Written] = scope.findings.once(("written", id(node)), node, dict)
    for name, field in defaults.all_fields(node, scope).items():
        if scope.view == "input":
            lower = None if field.get("init") is False else _input_field
        else:
            lower = None if field.get("serialization_exclude") or field.get("init_only") else _output_field
        if lower:
            if name not in written:
                written[name] = _written(cls, name, field, scope)
            yield lower(name, field, _begin(name, field, written[name], scope), scope)
    for computed in body_of(node).get("computed_fields", ()) if scope.view == "output" else ():
        field = withholding.public_field(computed, cls, computed["property_name"], scope)
        if not field.get("serialization_exclude"):
            yield _computed_field(cls, field, scope)


def _written(cls: Any, name: str, field: Node, scope: Scope) -> _Written:
    entry = scope.outlines.member(cls, name) if cls else None
    return entry and entry.span, identity.field_notes(field, entry.docstring if entry else "", cls, name)


def _begin(name: str, field: Node, written: _Written, scope: Scope) -> ir.Notes:
    """Move the scope to a field."""
    span, notes = written
    scope.member, scope.span, scope.respelled = name, span or scope.span, False
    withholding.report(field, scope)
    return notes


def _input_field(name: str, field: Node, notes: ir.Notes, scope: Scope) -> ir.Field:
    schema = field["schema"]
    type_, default, has_default = scope.findings.memo.apply(_received, schema, scope)
    key, lookup = keys.input_place(name, field, scope.config)
    required = not has_default and field.get("required", True)
    if not required and scope.setting(schema, "validate_default"):
        # A validator is given the default itself, such as a `date`, and may answer otherwise for its JSON.
        value = defaults.python_default(schema)
        if _is_refused(value, schema, scope):
            required, default = True, None
        elif not default or type(value) in defaults.SCALARS or not _is_refused(default.value, schema, scope):
            scope.findings.validated_defaults.add((scope.module, scope.name, name))
    return ir.Field(name, key, type_, required, default, lookup, notes, scope.span)


def _is_refused(value: Any, schema: Node, scope: Scope) -> bool:
    first = user_code.first_validator(schema)
    if not first or value is defaults.UNKNOWN or functions.is_unvalidated(scope):
        return False
    return filling.is_refused(value, first, validators.context_of(scope))


def _received(schema: Node, scope: Scope) -> tuple[ir.Type, ir.Json | None, bool]:
    """A field's type, its default where that may be filled in, and whether it has one at all."""
    type_, default = scope.lower(schema, scope), defaults.default_of(schema, scope)
    is_bypassed = default and defaults.is_unchecked(schema, scope) and user_code.runs_in(schema, scope)
    if is_bypassed and not functions.is_unvalidated(scope):
        is_kept = filling.is_left_alone(defaults.python_default(schema), schema, validators.context_of(scope))
        default = default if is_kept else None
    return type_, default, defaults.has_default(schema)


def _output_field(name: str, field: Node, notes: ir.Notes, scope: Scope) -> ir.Field:
    schema = field["schema"]
    if "serialization_exclude_if" in field:
        type_, default, optional = _sent(schema, scope, may_be_left_out=True)
    else:
        type_, default, optional = scope.findings.memo.apply(_sent, schema, scope)
    if not optional:
        is_always_set = field.get("required", True) or defaults.has_default(schema)
        optional = not is_always_set or unset.may_be_unset(schema, scope)
    key = keys.output_key(name, field, by_alias=scope.dumping.by_alias)
    sent = ir.Field(name, key, type_, not optional, default, (), notes, scope.span)
    return droppable(sent, schema, scope) if scope.dumping.exclude_none else sent


def _sent(schema: Node, scope: Scope, *, may_be_left_out: bool = False) -> tuple[ir.Type, ir.Json | None, bool]:
    """A field's type, its default, and whether its schema makes it optional."""
    type_, default = scope.lower(schema, scope), defaults.default_of(schema, scope)
    may_be_left_out = may_be_left_out or defaults.is_missing(schema)
    if default is None and defaults.is_unchecked(schema, scope) and not may_be_left_out:
        type_ = loosened(type_, scope)  # Nothing validates what a default factory makes.
    if may_be_left_out and default is not None and default != ir.Json("null"):
        # What was left out need not be the default, but the default may still be sent.
        type_, default = loosened(type_, scope), None
    return type_, default, may_be_left_out or default is not None


def _computed_field(cls: Any, field: Node, scope: Scope) -> ir.Field:
    name = field["property_name"]
    notes = _begin(name, field, _written(cls, name, field, scope), scope)
    key = keys.output_key(name, field, by_alias=scope.dumping.by_alias)
    type_ = loosened(scope.lower(field["return_schema"], scope), scope)
    sent = ir.Field(name, key, type_, "serialization_exclude_if" not in field, notes=notes, span=scope.span)
    return droppable(sent, field["return_schema"], scope) if scope.dumping.exclude_none else sent


def _distinct(listed: list[ir.Field], scope: Scope) -> list[ir.Field]:
    """One field for each key. Of two in a dump, a parser keeps the later."""
    by_key: dict[str, ir.Field] = {}
    for field in listed:
        if field.key in by_key and scope.view == "input":
            scope.member, scope.span = field.name, field.span
            other = by_key[field.key].name
            message = f"It shares its key with `{other}`, and only that field is checked. Give it its own."
            scope.lose("key", message, respells=True)
        else:
            by_key[field.key] = field
    return list(by_key.values())


def named_tuple(node: Node, scope: Scope) -> ir.Type:
    """Sent as an array; received as an array, which may stop before its defaults, or as an object."""
    parts = node["fields"] if "fields" in node else node["arguments_schema"].get("arguments_schema")
    if parts is None or not hasattr(node.get("cls") or node["function"], "_fields"):
        scope.lose("type", "A function has no JSON form, so anything is accepted. Use a type that has one.")
        return ir.Opaque("Callable")
    cls = node.get("cls") or node["function"]
    parts = [withholding.public_field(field, cls, field["name"], scope) for field in parts]
    for field in parts:
        withholding.report(field, scope)
    schemas = [field["schema"] for field in parts]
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
        for field in parts
    }
    as_object = {"type": "typed-dict", "fields": by_name, "extra_behavior": "forbid", "config": scope.config}
    return ir.union(array, scope.lower(as_object, scope))
