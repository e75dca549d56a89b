"""Defaults as JSON. A factory is called only when it plainly gives the same value every time."""

import builtins
import collections
import dataclasses
import datetime
import decimal
import enum
import inspect
import json
import pathlib
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

import pydantic_core
from pydantic import BaseModel, Secret, SecretBytes, SecretStr, TypeAdapter

from contractc import ir
from contractc.frontends.pydantic.schemas import fields_of
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.frontends.python.volatile import may_be_none

UNKNOWN: Any = object()
_MISSING = getattr(pydantic_core, "MISSING", ...)  # From Pydantic 2.12.

_PURE_CLASSES = (
    list, dict, set, frozenset, tuple, str, bytes, int, float, bool, range, sorted,
    collections.deque, collections.OrderedDict, collections.Counter, collections.defaultdict,
    decimal.Decimal, datetime.date, datetime.time, datetime.datetime, datetime.timedelta, pathlib.Path,
)  # fmt: skip
_SCALARS = (str, int, float, bool, type(None))


def field_of(record: Node, name: str, scope: Scope) -> Node:
    """A field's node, in which a default that came from the clock or the environment is one that is not known."""
    field = fields_of(record)[name]
    schema = field["schema"]
    entry = scope.outlines.member(record["cls"], name) if "default" in schema and "cls" in record else None
    written = entry and scope.outlines.volatile.at(entry.span).get(name)
    if not written:
        return field
    unknown = {key: value for key, value in schema.items() if key != "default"} | {"default_factory": object}
    if scope.view == "output" and may_be_none(written):
        unknown["schema"] = {"type": "nullable", "schema": schema["schema"]}
    return {**field, "schema": unknown}


def has_default(schema: Node) -> bool:
    return schema["type"] == "default" and ("default" in schema or "default_factory" in schema)


def is_missing(schema: Node) -> bool:
    """Whether the field can be left without a value, and so out of the dump."""
    inner = schema["schema"] if schema["type"] == "default" else schema
    if inner["type"] == "missing-sentinel" or schema.get("default", UNKNOWN) is _MISSING:
        return True
    return schema.get("on_error") == "omit" or (
        inner["type"] == "union"
        and any(isinstance(choice, dict) and choice["type"] == "missing-sentinel" for choice in inner["choices"])
    )


def is_unchecked(schema: Node, scope: Scope) -> bool:
    """Whether the field has a default that is not validated."""
    return has_default(schema) and not scope.setting(schema, "validate_default")


def python_default(schema: Node) -> Any:
    """The default's Python value, or UNKNOWN."""
    if not has_default(schema):
        return UNKNOWN
    if "default" in schema:
        return schema["default"]
    if schema.get("default_factory_takes_data") or not _is_pure(schema["default_factory"], set()):
        return UNKNOWN
    try:
        return schema["default_factory"]()
    except Exception:
        return UNKNOWN


def default_of(schema: Node, scope: Scope) -> ir.Json | None:
    """The default as this view spells it, once the field has been lowered. `settling` checks that it fits."""
    value = python_default(schema)
    if value is UNKNOWN:
        return None
    serializer = schema.get("serialization") if scope.view == "output" else None
    if serializer and not (value is None and "unless-none" in serializer.get("when_used", "")):
        return None
    # This also keeps a secret's default out of generated files.
    if scope.respelled and not (value is None or (type(value) in (list, dict, tuple) and not value)):
        return None
    if type(value) in (str, int, bool, type(None)) or (type(value) in (list, dict) and not value):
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
        value = value.__pydantic_serializer__.to_python(value, **options)
    elif dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(dumped, dict) and isinstance(value, Mapping) and len(dumped) == len(value):
        return {key: _sets_sorted(dumped[key], item, options) for key, item in zip(dumped, value.values(), strict=True)}
    if isinstance(dumped, list) and isinstance(value, list | tuple | set | frozenset) and len(dumped) == len(value):
        items = [_sets_sorted(*pair, options) for pair in zip(dumped, value, strict=True)]
        if isinstance(value, set | frozenset):
            items.sort(key=lambda item: (0, item, "") if type(item) in (int, float) else (1, 0, json.dumps(item)))
        return items
    return dumped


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


def _is_pure(thing: Any, seen: set[int]) -> bool:
    """Whether calling or reading it is free of clocks, chance and the environment."""
    if id(thing) in seen or type(thing) in _SCALARS or any(thing is pure for pure in _PURE_CLASSES):
        return True
    seen.add(id(thing))
    if type(thing) in (list, tuple, set, frozenset, dict) or isinstance(thing, enum.EnumType | enum.Enum):
        return True
    if isinstance(thing, type) and issubclass(thing, BaseModel):
        decorators = thing.__pydantic_decorators__
        runs_code = thing.__pydantic_custom_init__ or thing.__pydantic_post_init__ or decorators.model_validators
        fields = thing.__pydantic_fields__.values()
        return not runs_code and all(_is_pure(field.default_factory, seen) for field in fields)
    if isinstance(thing, type) and dataclasses.is_dataclass(thing):
        factories = (
            f.default_factory for f in dataclasses.fields(thing) if f.default_factory is not dataclasses.MISSING
        )
        return not hasattr(thing, "__post_init__") and all(_is_pure(factory, seen) for factory in factories)
    if not inspect.isfunction(thing) or thing.__closure__ or any(map(inspect.iscode, thing.__code__.co_consts)):
        return False
    names = {**vars(builtins), **thing.__globals__}
    used = [names[name] for name in thing.__code__.co_names if name in names]
    members = {name for value in used if isinstance(value, enum.EnumType) for name in value.__members__}
    attributes = set(thing.__code__.co_names) - names.keys()
    return attributes <= members | {"copy", "value"} and all(_is_pure(value, seen) for value in used)
