"""`model_dump`."""

from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from contractc import ir
from contractc.frontends.pydantic import keys
from contractc.frontends.pydantic.schemas import fields_of
from contractc.frontends.pydantic.validators.primitives.models import (
    allows_extras,
    context_in,
    extras_of,
    fields_set,
    source_of,
)
from contractc.frontends.pydantic.validators.wire import Dump
from contractc.pyeval import types
from contractc.pyeval.encoding import type_of
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import (
    cases,
    class_of,
    constant_of,
    contents,
    new,
)
from contractc.pyeval.merging import merge
from contractc.pyeval.methods import method
from contractc.pyeval.primitives.comparisons import identical, truth
from contractc.pyeval.primitives.containers import gather
from contractc.pyeval.primitives.scalars import scalar
from contractc.pyeval.primitives.sequences import copy
from contractc.pyeval.signals import Unsupported
from contractc.pyeval.values import (
    ABSENT,
    NONE,
    Constant,
    Entries,
    Instance,
    Symbolic,
    Value,
    is_none,
    tuple_of,
)
from contractc.rules import conjoin, negate
from contractc.rules.logic import TRUE


@method(BaseModel, "model_dump")
def _model_dump(m: Machine, model: Value, **options: Value) -> Value:
    given = {name: constant_of(m, value) for name, value in options.items()}
    known = {"exclude_none", "exclude_unset", "by_alias", "exclude", "include", "mode"}
    if not (all(given.values()) and given.keys() <= known):
        raise Unsupported
    settings = {name: value.value for name, value in given.items() if value}
    if isinstance(settings.get("exclude") or settings.get("include"), dict):
        raise Unsupported
    return _dumped_model(m, model, settings)


def _dumped_model(m: Machine, model: Value, settings: dict[str, Any]) -> Value:
    _, record = source_of(model)
    nested = {name: value for name, value in settings.items() if name not in ("exclude", "include")}
    if "serialization" in record.node or not issubclass(record.cls, BaseModel):
        return m.unknown("it has a serializer of its own")
    if record.node.get("root_model"):
        return _dump(m, m.attribute(model, "root"), nested)
    entries: dict[Any, Value] = {}
    was_set = fields_set(m, "", model) if settings.get("exclude_unset") else None
    for name, field in fields_of(record.node).items():
        if (
            field.get("serialization_exclude")
            or name in (settings.get("exclude") or ())
            or name not in (settings.get("include") or [name])
        ):
            continue
        value = m.bind(m.attribute(model, name))
        is_kept = negate(identical(m, value, NONE)) if settings.get("exclude_none") else TRUE
        if was_set:
            is_kept = conjoin(truth(m, m.call(m.attribute(was_set, "issuperset"), [tuple_of(Constant(name))])), is_kept)
        has_serializer = "serialization" in field["schema"] or "serialization" in field["schema"].get("schema", ())
        sent = m.unknown("it has a serializer of its own") if has_serializer else _dump(m, value, nested)
        by_alias = settings.get("by_alias", record.cls.model_config.get("serialize_by_alias"))
        entries[keys.output_key(name, field, by_alias=bool(by_alias))] = merge(m.let(is_kept), sent, ABSENT)
    for name in record.cls.model_computed_fields:
        entries[name] = m.bind(m.attribute(model, name))
    return new(m, Entries(entries, extras_of(m, model) if allows_extras(record.cls) else None))


def _dump(m: Machine, value: Value, settings: dict[str, Any]) -> Value:
    """A field's value in a dump. What is inside it is worked out only if it is looked at."""
    if isinstance(value, Symbolic) and types.is_json(value.type) and value.expr.sort.kind in ("list", "map"):
        return cases(m, value, lambda case: case if is_none(case) else copy(m, case))
    if isinstance(value, Symbolic) and (
        types.is_json(value.type) or (not types.is_mutable(value.type) and settings.get("mode") != "json")
    ):
        return value

    def one(held: Value) -> Value:
        if isinstance(held, Instance) or isinstance(getattr(held, "type", None), types.Record):
            return _dumped_model(m, held, settings)
        if issubclass(class_of(held) or object, list | tuple):
            return gather(m, held, class_of(held) or list, lambda item: _dump(m, item, settings))
        is_same = is_none(held) or (
            class_of(held) in (str, int, float, bool) if settings.get("mode") == "json" else scalar(held)
        )
        return (
            held
            if is_same or isinstance(held, Constant) or types.is_json(type_of(m, held))
            else m.unknown("", types.Opaque(class_of(held) if settings.get("mode") != "json" else object))
        )

    if not isinstance(value, Symbolic):
        return contents(m, value, one)
    source = value

    def read(m: Machine, expr: ir.Expr) -> Value:
        return contents(m, replace(source, expr=expr, origin=None), one)

    cls = types.Decoded if settings or isinstance(value.type, types.Decoded) else Dump
    kind = ("dump", *settings.items())
    return Symbolic(value.expr, context_in(m).memoize(kind, value.type, lambda: cls(types.sort_of(source.type), read)))
