"""Lowering a list of parameters as the object that a model with those fields would be."""

import enum
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, Field
from pydantic.fields import FieldInfo

from contractc import ir
from contractc.frontends.pydantic.annotations import Annotations
from contractc.frontends.pydantic.reader import lower_whole
from contractc.frontends.pydantic.schemas import followed
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.frontends.signatures.signature import EMPTY, Parameter


def lower_parameters(
    parameters: Sequence[Parameter],
    annotations: Annotations,
    scope: Scope,
    *,
    extra: str = "ignore",
    rest: Parameter | None = None,
    keys: Mapping[str, str] | None = None,
) -> ir.Type:
    """`rest` types the keys that no parameter takes, and `keys` gives some parameters other names."""
    shared: dict[str, Node] = {}

    def schema(parameter: Parameter) -> Node:
        node, more = annotations.schema(bare_type(parameter), scope.module, parameter.span)
        shared.update(more)
        return node

    fields = {each.name: _field(each, schema(each), (keys or {}).get(each.name)) for each in parameters}
    record: dict[str, Any] = {"type": "typed-dict", "fields": fields, "extra_behavior": "allow" if rest else extra}
    if rest:
        record["extras_schema"] = schema(rest)
    scope.shared = shared
    whole = lower_whole(record, scope)

    # The reader finds a field's line through its class, and these have none.
    by_name = {each.name: each for each in parameters}
    for index, gap in enumerate(scope.gaps):
        if (place := by_name.get(gap.member) if gap.member else rest) and gap.span == scope.span:
            scope.gaps[index] = replace(gap, member=place.name, span=place.span)
    shape, rules = opened(whole)
    placed = tuple(_placed(field, by_name[field.name]) for field in shape.fields)
    return ir.checked(ir.Object(placed, shape.extra, shape.extra_type), rules)


def lower_model_without(model: Any, hidden: Collection[str], annotations: Annotations, scope: Scope) -> ir.Type:
    """A hand-written argument model, less the fields that the host supplies and the rules that read them."""
    node, scope.shared = annotations.schema(model, scope.module, scope.span)
    lower = scope.lower
    # A hidden field's type is often a host's object, which must not be compiled.
    scope.lower = lambda node, scope: ir.Unknown() if scope.member in hidden else lower(node, scope)
    shape, rules = opened(lower_whole(followed(node, scope.shared), scope))
    scope.gaps[:] = [gap for gap in scope.gaps if gap.member not in hidden]
    gone = {field.key for field in shape.fields if field.name in hidden}
    kept = tuple(rule for rule in rules if gone.isdisjoint(ir.keys_read(rule.test) or gone))
    if len(kept) < len(rules):
        scope.lose("validator", "A validator reads a hidden field, so it runs only in the backend.")
    return ir.checked(replace(shape, fields=tuple(field for field in shape.fields if field.key not in gone)), kept)


def opened(whole: ir.Type) -> tuple[ir.Object, tuple[ir.Rule, ...]]:
    shape, rules = (whole.inner, whole.rules) if isinstance(whole, ir.Checked) else (whole, ())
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
    node = {"schema": schema, "required": parameter.required, "validation_alias": key or (info and _alias(info))}
    return {**node, "metadata": _metadata(info)} if info else node


def _alias(info: FieldInfo) -> Any:
    alias = info.validation_alias
    return alias.convert_to_aliases() if isinstance(alias, AliasPath | AliasChoices) else alias or info.alias


def _metadata(info: FieldInfo) -> Node:
    deprecated = info.deprecated is True or (info.deprecation_message if info.deprecated else None)
    written = {"title": info.title, "examples": info.examples, "deprecated": deprecated}
    return {"pydantic_js_updates": written, "pydantic_js_extra": info.json_schema_extra}


def _placed(field: ir.Field, parameter: Parameter) -> ir.Field:
    notes = field.notes
    if parameter.description and not notes.description:
        notes = ir.Notes(parameter.description, notes.title, notes.examples, notes.deprecated)
    # An enum's member as the default of an untyped value is a sentinel, which its JSON would not give back.
    is_sentinel = isinstance(parameter.default, enum.Enum) and isinstance(field.type, ir.Unknown | ir.Opaque)
    default = None if is_sentinel else field.default
    return ir.Field(field.name, field.key, field.type, field.required, default, field.lookup, notes, parameter.span)
