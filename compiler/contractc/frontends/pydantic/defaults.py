"""Defaults as JSON. Only those that `withholding` has left are known."""

import dataclasses
import enum
import json
import warnings
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import pydantic_core
from pydantic import BaseModel, Secret, SecretBytes, SecretStr, TypeAdapter

from contractc import ir
from contractc.frontends.pydantic import compat, withholding
from contractc.frontends.pydantic.schemas import WRAPPERS, fields_of, followed
from contractc.frontends.pydantic.scope import Node, Scope

UNKNOWN: Any = object()
SCALARS = frozenset({str, int, bool, type(None)})


def field_of(record: Node, name: str, scope: Scope) -> Node:
    """A field's node, with only what may be written. Read every field through this."""
    return _public(record, {name: fields_of(record)[name]}, scope)[name]


def all_fields(record: Node, scope: Scope) -> dict[str, Node]:
    """Each by name, as `field_of` gives it."""
    return _public(record, fields_of(record), scope)


def _public(record: Node, fields: dict[str, Node], scope: Scope) -> dict[str, Node]:
    known: dict[object, Node] = scope.findings.once(("public", id(record)), record, dict)
    found = {}
    for name, field in fields.items():
        if (public := known.get(name) or known.get((name, scope.view))) is None:
            public = withholding.public_field(field, record.get("cls"), name, scope)
            # The views differ only in a withheld default.
            known[(name, scope.view) if "default_factory" in public["schema"] else name] = public
        found[name] = public
    return found


def has_default(schema: Node) -> bool:
    return schema["type"] == "default" and ("default" in schema or "default_factory" in schema)


def is_missing(schema: Node) -> bool:
    """Whether the field can be left without a value, and so out of the dump."""
    inner = schema["schema"] if schema["type"] == "default" else schema
    if inner["type"] == "missing-sentinel" or compat.is_missing(schema.get("default")):
        return True
    return schema.get("on_error") == "omit" or (
        inner["type"] == "union"
        and any(isinstance(choice, dict) and choice["type"] == "missing-sentinel" for choice in inner["choices"])
    )


def is_unchecked(schema: Node, scope: Scope) -> bool:
    """Whether the field has a default that is not validated."""
    return has_default(schema) and not scope.setting(schema, "validate_default")


def python_default(schema: Node) -> Any:
    """The default's Python value, or UNKNOWN. `field_of` has already called any factory that gives a constant."""
    return schema.get("default", UNKNOWN) if has_default(schema) else UNKNOWN


def default_of(schema: Node, scope: Scope) -> ir.Json | None:
    """The default as this view spells it, once the field has been lowered. `resolve` checks that it fits."""
    if "default" not in schema or (value := python_default(schema)) is UNKNOWN:
        return None
    serializer = schema.get("serialization") if scope.view == "output" else None
    if serializer and not (value is None and "unless-none" in serializer.get("when_used", "")):
        return None
    # This also keeps a secret's default out of generated files.
    if scope.respelled and not (value is None or (type(value) in (list, dict, tuple) and not value)):
        return None
    if type(value) in SCALARS or (type(value) in (list, dict) and not value):
        return ir.Json.of(value)
    instances = list(_instances_in(value))
    declared = set(_records_in(schema, scope, set())) if instances else None
    if declared and any(type(instance) not in declared for instance in instances):
        return None  # A subclass's instance: its JSON would be read as the base class.
    if scope.view == "input":
        modes = {"bytes_mode": scope.config.get("val_json_bytes", "utf8"), "inf_nan_mode": "constants"}
        faithful = all(map(_survives_round_trip, instances))
        return _to_json(value, modes, by_alias=True, round_trip=True) if faithful else None
    modes = {"inf_nan_mode": "null"}
    modes |= {f"{key[9:]}_mode": mode for key, mode in scope.config.items() if key.startswith("ser_json_")}
    return _to_json(value, modes, by_alias=scope.dumping.by_alias, exclude_none=scope.dumping.exclude_none)


def plain_json(value: object) -> ir.Json | None:
    """A literal, tag or example as JSON; None if it has no such form."""
    if type(value) in (str, int, bool):
        return ir.Json.of(value)
    return _to_json(value, {"inf_nan_mode": "constants"}, by_alias=True)


def _to_json(value: Any, modes: Mapping[str, Any], **options: Any) -> ir.Json | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ir.Json.of(
                _sets_sorted(json.loads(pydantic_core.to_json(value, **modes, **options)), value, options)
            )
    except Exception:  # The user's serializers run here.
        return None


def _sets_sorted(dumped: Any, value: Any, options: Mapping[str, Any]) -> Any:
    """A set's order changes with the hash seed."""
    if isinstance(value, BaseModel):
        value = BaseModel.model_dump(value, **options)
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif isinstance(value, enum.Enum):
        value = value.value
    if isinstance(dumped, dict) and isinstance(value, Mapping) and len(dumped) == len(value):
        return {key: _sets_sorted(dumped[key], item, options) for key, item in zip(dumped, value.values(), strict=True)}
    if not (isinstance(dumped, list) and isinstance(value, Collection) and len(dumped) == len(value)):
        return dumped
    if not isinstance(value, set | frozenset):
        return [_sets_sorted(*pair, options) for pair in zip(dumped, value, strict=True)]
    if any(isinstance(item, list | dict) for item in dumped):
        # A copy of a set may have another order, so each item is found by what it holds.
        held = {_unordered(pydantic_core.to_jsonable_python(item, fallback=repr)): item for item in value}
        dumped = [_sets_sorted(item, held.get(_unordered(item)), options) for item in dumped]
    return sorted(dumped, key=lambda item: (0, item, "") if type(item) in (int, float) else (1, 0, json.dumps(item)))


def _unordered(dumped: Any) -> str:
    parts = dumped.values() if isinstance(dumped, dict) else dumped
    return f"[{','.join(sorted(map(_unordered, parts)))}]" if isinstance(dumped, list | dict) else repr(dumped)


def _instances_in(value: Any) -> Iterator[Any]:
    """The outermost models, dataclasses and secrets in a value."""
    if isinstance(value, BaseModel | Secret | SecretStr | SecretBytes) or (
        dataclasses.is_dataclass(value) and not isinstance(value, type)
    ):
        yield value
    elif isinstance(value, Mapping | list | tuple | set | frozenset):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _instances_in(item)


def _records_in(part: Any, scope: Scope, seen: set[int]) -> Iterator[type]:
    """The outermost model and dataclass classes in part of a schema."""
    if isinstance(part, dict | list | tuple) and id(part) not in seen:
        seen.add(id(part))
        kind = part.get("type") if isinstance(part, dict) else None
        if isinstance(part, dict) and kind in ("model", "dataclass"):
            yield part["cls"]
        elif isinstance(part, dict) and kind == "definition-ref":
            yield from _records_in(scope.shared[part["schema_ref"]], scope, seen)
        else:
            for inner in part.values() if isinstance(part, dict) else part:
                yield from _records_in(inner, scope, seen)


def _survives_round_trip(instance: Any) -> bool:
    """Whether sending its dump gives it back. Aliases, serializers and secrets can break that."""
    try:
        adapter = TypeAdapter(type(instance))
        text = adapter.dump_json(instance, by_alias=True, round_trip=True, warnings=False)
        return bool(adapter.validate_json(text) == instance)
    except Exception:
        return False


def droppable(field: ir.Field, node: Node, scope: Scope) -> ir.Field:
    """A field of a dump that may leave out nulls. Absence then means null, not the default."""
    may_be_null = isinstance(field.type, ir.Null | ir.Unknown | ir.Opaque) or ir.without_null(field.type)
    # The Python value decides, even where a serializer would have sent something else for None.
    if not (may_be_null or may_be_none(node, scope)):
        return field
    return dataclasses.replace(
        field, required=False, default=field.default if field.default == ir.Json("null") else None
    )


def may_be_none(node: Node, scope: Scope) -> bool:
    node = followed(node, scope.shared)
    match node["type"]:
        case "nullable" | "none" | "any":
            return True
        case "literal":
            return None in node["expected"]
        case "union":
            return any(may_be_none(c[0] if isinstance(c, tuple) else c, scope) for c in node["choices"])
        case "json-or-python":
            return may_be_none(node["json_schema"], scope)
        case "default":
            return python_default(node) is None or may_be_none(node["schema"], scope)
        case kind:
            return kind in WRAPPERS and may_be_none(node["schema"], scope)
