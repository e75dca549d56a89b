"""Lowering a list of parameters as the object that a model with those fields would be."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import AliasChoices, AliasPath, Field
from pydantic.fields import FieldInfo

from contractc import ir
from contractc.frontends.functions.signature import EMPTY, Parameter
from contractc.frontends.pydantic import defaults, extras, identity, withholding
from contractc.frontends.pydantic.annotations import Annotations
from contractc.frontends.pydantic.keys import input_place
from contractc.frontends.pydantic.reader import lower_whole
from contractc.frontends.pydantic.schemas import followed
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.ir.types import unchecked
from contractc.provenance import Declared


def lower_parameters(
    parameters: Sequence[Parameter],
    annotations: Annotations,
    scope: Scope,
    *,
    extra: Literal["ignore", "forbid"] = "ignore",
    rest: Parameter | None = None,
    keys: Mapping[str, str] | None = None,
) -> ir.Type:
    """`rest` types the keys that no parameter takes, and `keys`, if given, replaces all aliases."""
    shared: dict[str, Node] = {}

    def schema(parameter: Parameter) -> Node:
        node, more = annotations.schema(bare_type(parameter), scope.module, parameter.span)
        shared.update(more)
        return node

    fields: dict[str, Node] = {}
    scope.record, scope.shared = {"type": "typed-dict", "fields": fields}, shared
    sources = scope.outlines.provenance.declarations
    declared = {each.name: sources.of_parameter(*each.origin) for each in parameters}
    for each in parameters:
        node = _field(each, schema(each), None if keys is None else keys.get(each.name, each.name))
        fields[each.name] = withholding.withheld(node, declared[each.name], scope)
    others = rest and schema(rest)
    by_key: dict[str, ir.Field] = {}
    for each in parameters:
        field = _lowered(each, fields[each.name], declared[each.name], scope)
        if (first := by_key.setdefault(field.key, field)) is not field:
            message = f"It shares its key with `{first.name}`, and only that is checked. Give it its own."
            scope.lose("key", message, respells=True)
    extra_type = None
    if rest and others:
        scope.member, scope.span = rest.name, rest.span
        extra_type = scope.lower(withholding.public_type(others, sources.of_parameter(*rest.origin), scope), scope)
    policy: Literal["ignore", "forbid", "allow"] = "allow" if rest else extra
    shape = ir.Object(tuple(by_key.values()), policy, None if isinstance(extra_type, ir.Unknown) else extra_type)
    return ir.checked(shape, tuple(scope.record_rules))


def lower_model_without(model: Any, hidden: Collection[str], annotations: Annotations, scope: Scope) -> ir.Type:
    """A hand-written argument model, less the fields that the host supplies and the rules that read them."""
    node, scope.shared = annotations.schema(model, scope.module, scope.span)
    lower = scope.lower
    # A hidden field's type is often a host's object, which must not be compiled.
    scope.lower = lambda node, scope: ir.Unknown() if scope.member in hidden else lower(node, scope)
    whole = lower_whole(followed(node, scope.shared), scope)
    shape, rules = opened(whole)
    scope.gaps[:] = [gap for gap in scope.gaps if gap.member not in hidden]
    gone = {field.key for field in shape.fields if field.name in hidden}
    kept = tuple(rule for rule in rules if gone.isdisjoint(ir.keys_read(rule.test) or gone))
    if ir.steps_of(whole):
        message = "A validator sees the arguments together with the hidden fields, so it runs only in the backend, "
        scope.lose("validator", message + "and the model may take other spellings, or refuse some.", respells=True)
        kept = ()
    elif len(kept) < len(rules):
        scope.lose("validator", "A validator reads a hidden field, so it runs only in the backend.")
    return ir.checked(replace(shape, fields=tuple(field for field in shape.fields if field.key not in gone)), kept)


def opened(whole: ir.Type) -> tuple[ir.Object, tuple[ir.Rule, ...]]:
    shape, rules = unchecked(whole)
    assert isinstance(shape, ir.Object)
    return shape, rules


def bare_type(parameter: Parameter) -> Any:
    """The type with its constraints and without its words, so that more parameters share a schema."""
    field = parameter.field
    if field is None:
        return Any if parameter.annotation is EMPTY else parameter.annotation
    extras = [extra for extra in field.metadata if not isinstance(extra, str)]
    extras[:0] = [Field(discriminator=field.discriminator)] if field.discriminator else []
    return Annotated[field.annotation, *extras] if extras else field.annotation


def _field(parameter: Parameter, schema: Node, key: str | None) -> Node:
    info = parameter.field
    if info and not info.is_required():
        default = {"default_factory": info.default_factory} if info.default_factory else {"default": info.default}
        takes_data = bool(info.default_factory_takes_validated_data)
        schema = {"type": "default", "schema": schema, "default_factory_takes_data": takes_data, **default}
    elif not info and parameter.default is not EMPTY:
        schema = {"type": "default", "schema": schema, "default": parameter.default}
    return {"schema": schema, "required": parameter.required, "validation_alias": key or (info and _alias(info))}


def _alias(info: FieldInfo) -> Any:
    alias = info.validation_alias
    return alias.convert_to_aliases() if isinstance(alias, AliasPath | AliasChoices) else alias or info.alias


def _lowered(parameter: Parameter, node: Node, declared: Declared, scope: Scope) -> ir.Field:
    scope.member, scope.span, scope.respelled = parameter.name, parameter.span, False
    withholding.report(node, scope)
    schema = node["schema"]
    type_ = scope.lower(schema, scope)
    key, lookup = input_place(parameter.name, node, scope.config)
    has_default = defaults.has_default(schema)
    is_known = has_default and _can_be_sent(schema.get("default"), type_)
    default = defaults.default_of(schema, scope) if is_known else None
    required = parameter.required and not has_default
    extra = parameter.field.json_schema_extra if parameter.field else None
    notes = extras.of_field(_notes(parameter, declared), schema, extra, declared, scope)
    return ir.Field(parameter.name, key, type_, required, default, lookup, notes, parameter.span)


def _can_be_sent(default: object, type_: ir.Type) -> bool:
    """With no type to parse it, JSON gives back only plain data. Dumping an iterator, such as stdin, would drain it."""
    if isinstance(type_, ir.Unknown | ir.Opaque):
        return type(default) in (type(None), bool, int, float, str, list, tuple, dict)
    return not isinstance(default, Iterator)


def _notes(parameter: Parameter, declared: Declared) -> ir.Notes:
    info = parameter.field
    if info is None:
        return ir.Notes("" if "description" in declared.doubts else parameter.description)
    deprecated = info.deprecated is True or (info.deprecation_message if info.deprecated else None)
    written: dict[str, Any] = {"description": parameter.description, "title": info.title, "examples": info.examples}
    written |= {"deprecated": deprecated, "json_schema_extra": info.json_schema_extra}
    written = withholding.public_notes(written, declared)
    return identity.notes(written, written.pop("json_schema_extra", None))
