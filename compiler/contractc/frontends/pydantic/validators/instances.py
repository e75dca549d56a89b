"""A model's instance as JSON. Pydantic takes an instance for its class alone, and a type can only look at its keys."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ValidationError

from contractc import ir
from contractc.frontends.pydantic.schemas import RECORDS, WRAPPERS, class_node, fields_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.validators import fields
from contractc.frontends.pydantic.validators.coercion import OPEN
from contractc.frontends.pydantic.validators.context import Context
from contractc.frontends.pydantic.validators.decoded import Changed
from contractc.frontends.pydantic.validators.kinds import LISTS, alternatives
from contractc.pyeval import types
from contractc.pyeval.encoding import with_entry
from contractc.pyeval.machine import Machine
from contractc.pyeval.signals import Unsupported
from contractc.pyeval.values import Error
from contractc.rules import cast, const, negate
from contractc.rules.logic import FALSE, TRUE, is_call, make, uncast
from contractc.rules.sorts import ANY

_MAP = ir.Sort("map", ANY)


class Built(Changed):
    """A model that the code has validated. Its JSON is what that was given, before any of its own steps."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Spelling:
    json: ir.Expr
    is_subclass: bool = False
    is_ambiguous: bool = False
    """Whether Pydantic could read that JSON as another member of a union."""


def spelling(
    m: Machine, record: types.Record, held: ir.Expr, given: ir.Expr | None, wanted: list[Node], context: Context
) -> Spelling:
    """`held` is the instance's JSON once its steps have run, and `given` what they started from, if that is known."""
    owners = [own for node in wanted if (own := class_node(node)) and own["type"] in ("model", "dataclass")]
    bases = [own for own in owners if issubclass(record.cls, own["cls"])]
    if not record.node or record.node.get("root_model"):
        return Spelling(held)
    if not bases:
        if any(_may_take_any(node, context) for node in wanted):
            raise Unsupported("Pydantic would convert its result")
        if not any(node["type"] in (*OPEN, "is-instance") for node in wanted):
            m.throw(Error(ValidationError, (f"must not be a {record.cls.__name__}",)))
        return Spelling(held)
    has_steps = bool(fields.steps_of(record.node, context))
    base = min(bases, key=lambda own: -len(own["cls"].__mro__))
    is_subclass, whole = base["cls"] is not record.cls, given or held
    if (has_steps and not given) or (is_subclass and (has_steps or not _only_adds(record.cls, base["cls"]))):
        raise Unsupported(f"Pydantic takes a `{record.cls.__name__}` without checking it again")
    tags = _tags(record.node, context) if len(owners) > 1 or is_subclass else {}
    for place, tag in tags.items() if not has_steps else ():
        whole = _with_default(m, whole, place, tag)
    if is_subclass:
        inner = fields.inside(record.node, context)
        for name in (name for name in fields_of(record.node) if name not in fields_of(base)):
            for path in fields.place_of(record.node, name, inner, held, ANY).places:
                whole = with_entry(m, cast(whole, _MAP), const(path[0]), None, FALSE, TRUE)
    elif has_steps and any(tags.values()):
        raise Unsupported("the default of its tag is not sent")
    return Spelling(whole, is_subclass, is_ambiguous=len(owners) > 1 and not tags)


def _may_take_any(node: Node, context: Context) -> bool:
    """Whether a node reads an object of another class, by its attributes or by going through it."""
    while node["type"] in WRAPPERS and class_node(node):
        node = node["schema"]
    is_record = node["type"] in (*RECORDS, "model-fields")
    return node["type"] in LISTS or (is_record and bool(node.get("config", context.config).get("from_attributes")))


def _only_adds(cls: Any, base: Any) -> bool:
    """Whether the base takes its own fields of any JSON that a subclass takes."""

    def shape(model: Any, name: str) -> tuple[object, ...]:
        field = model.model_fields[name]
        return field.annotation, field.metadata, field.validation_alias, field.is_required()

    def is_tag(name: str) -> bool:
        values = getattr(cls.model_fields[name].annotation, "__args__", None)
        is_text = shape(base, name)[:3] == (str, [], cls.model_fields[name].validation_alias)
        return is_text and bool(values) and all(isinstance(value, str) for value in values or ())

    def code(model: Any) -> set[str]:
        found = model.__pydantic_decorators__.field_validators
        return {name for name, each in found.items() if each.info.mode != "after"}

    if not issubclass(base, BaseModel) or cls.model_config != base.model_config or code(cls) != code(base):
        return False
    return all(shape(cls, name) == shape(base, name) or is_tag(name) for name in base.model_fields)


def _tags(record: Node, context: Context) -> dict[ir.Get, ir.Json | None]:
    """The fields that are literals, each with its default."""
    inner, whole = fields.inside(record, context), ir.Var("value", ANY)
    return {
        (place := fields.place_of(record, name, inner, whole, ANY)): place.default
        for name, field in fields_of(record).items()
        if all(node["type"] == "literal" for node in alternatives(field["schema"], inner))
    }


def _with_default(m: Machine, whole: ir.Expr, place: ir.Get, default: ir.Json | None) -> ir.Expr:
    if default is None:
        return whole
    key, entries = const(place.key), cast(whole, _MAP)
    is_absent = negate(make("contains", entries, key))
    if is_call(written := uncast(m.definition(uncast(whole))), "record"):
        names = ir.operands(written)[::2]
        if all(isinstance(name, ir.Const) for name in names):
            entries, is_absent = cast(written, _MAP), FALSE if key in names else TRUE
    return with_entry(m, entries, key, ir.Const(default, ANY), is_absent, FALSE)
