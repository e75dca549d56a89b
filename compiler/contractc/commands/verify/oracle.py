"""What the source itself makes of a value."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, is_dataclass
from typing import Any, Protocol

from pydantic import BaseModel
from pydantic_core import SchemaSerializer, SchemaValidator, ValidationError

from contractc import ir
from contractc.commands.verify.meanings import changed_part, holds_non_finite
from contractc.frontends.pydantic.schemas import class_node, every_node, is_model, is_table
from contractc.frontends.pydantic.source_types import Original
from contractc.ir.graph import reachable
from contractc.reference import issues
from contractc.settings import Settings

_NO_JSON_FORM = ("is_instance_of", "needs_python_object")
"""Pydantic reads no JSON at all as such a class, so its refusal says nothing about the value."""
_SPELLS_NON_FINITE = re.compile(r"(?i)inf|nan|e\+?[0-9]{3}")


@dataclass(frozen=True, slots=True)
class Fault:
    path: ir.Path
    """Pydantic's also holds the labels of union members."""
    code: str
    message: str


@dataclass(frozen=True, slots=True)
class Verdict:
    faults: tuple[Fault, ...] = ()
    """Empty for a value that is accepted."""
    dump: str | None = None
    coerced: bool = False
    """Whether it passes only in lax mode, only until an `Iterable` in it is read, or only for want of checks."""


class Oracle(Protocol):
    name: str

    def judge(self, text: str) -> Verdict | None:
        """None when there is no verdict, as when a validator crashes."""

    def change(self, sent: str, parsed: str) -> Fault | None:
        """Where it reads a valid input differently after parsing. The message is empty unless it refuses that."""


class PydanticOracle:
    name = "Pydantic"

    def __init__(self, original: Original, settings: Settings) -> None:
        model = (class_node(original.node) or {}).get("cls")
        # Only what differs from the default is passed, which leaves an overridden method its own defaults.
        dumping = original.transport or settings
        options: dict[str, Any] = {"by_alias": dumping.by_alias, "warnings": "error"}
        left_out = ("exclude_none", "exclude_unset", "exclude_defaults")
        options |= {name: True for name in left_out if getattr(dumping, name, False)}
        # Strict mode does not reach past an `__init__`, which validates afresh.
        self._stays_lax = any(node.get("custom_init") is True for node in every_node(original.whole_schema()))
        # A table takes anything, but its rows are of the declared types.
        self._takes_anything = any(map(is_table, every_node(original.whole_schema())))
        self._validate: Callable[..., Any]
        self._dump: Callable[[Any], str]
        if model and is_model(model) and original.node["type"] != "definition-ref":
            self._validate = model.model_validate_json
            self._dump = lambda instance: instance.model_dump_json(**options)
        else:
            schema = original.whole_schema()
            config: Any = dict(original.config)
            self._validate = SchemaValidator(schema, config).validate_json
            serializer = SchemaSerializer(schema, config)
            self._dump = lambda instance: serializer.to_json(instance, **options).decode()

    def judge(self, text: str) -> Verdict | None:
        try:
            instance = self._validate(text)
        except ValidationError as refusal:
            errors = refusal.errors(include_url=False, include_context=False, include_input=False)
            if all(error["type"] in _NO_JSON_FORM for error in errors):
                return None
            return Verdict(tuple(Fault(error["loc"], error["type"], error["msg"]) for error in errors))
        except Exception:
            return None
        try:
            dump = self._dump(instance)
        except Exception:
            return None
        if _SPELLS_NON_FINITE.search(text) and holds_non_finite(instance):
            return None  # A validator has read `"inf"` as a float, which JSON cannot send back.
        try:
            _exhaust(self._validate(text, strict=True))
        except Exception:
            return Verdict(dump=dump, coerced=True)
        is_converted = self._stays_lax and _changes_kind(json.loads(text), json.loads(dump))
        return Verdict(dump=dump, coerced=is_converted or self._takes_anything)

    def change(self, sent: str, parsed: str) -> Fault | None:
        if (verdict := self.judge(parsed)) and verdict.faults:
            return verdict.faults[0]
        try:
            path = changed_part(self._validate(sent), self._validate(parsed), self._validate(sent))
        except Exception:
            return None
        return None if path is None else Fault(path, "changed", "")


class ContractOracle:
    """For a type with no Python behind it, the reference interpreter is the source."""

    name = "the contract"

    def __init__(self, type_: ir.Type, definitions: Mapping[str, ir.Definition]) -> None:
        self._type = type_
        self._definitions = definitions
        ids = reachable(ir.references(type_), lambda id_: ir.references(definitions[id_].type))
        types = [type_, *(definitions[id_].type for id_ in ids)]
        self._mends_urls = any(isinstance(node, ir.Url) for each in types for node in ir.walk(each))

    def judge(self, text: str) -> Verdict:
        found = issues(self._type, json.loads(text), self._definitions)
        faults = tuple(Fault(issue.path, issue.code, issue.message) for issue in found)
        return Verdict(faults, coerced=self._mends_urls and not faults)

    def change(self, sent: str, parsed: str) -> Fault | None:
        return next(iter(self.judge(parsed).faults), None)


def reads_environment(original: Original) -> bool:
    """Whether it is, or holds, a class of pydantic-settings."""
    bases = (base for node in every_node(original.whole_schema()) for base in getattr(node.get("cls"), "__mro__", ()))
    return any(base.__module__.startswith("pydantic_settings.") for base in bases)


def _changes_kind(sent: object, dumped: object) -> bool:
    if isinstance(sent, dict) and isinstance(dumped, dict):
        return any(_changes_kind(item, dumped[key]) for key, item in sent.items() if key in dumped)
    if isinstance(sent, list) and isinstance(dumped, list):
        return any(map(_changes_kind, sent, dumped))
    return type(sent) is not type(dumped) and {type(sent), type(dumped)} != {int, float}


def _exhaust(value: object) -> None:
    """An `Iterable` is validated only as it is read, so one with bad items has not truly passed."""
    if isinstance(value, dict):
        value = value.values()
    elif isinstance(value, BaseModel) or is_dataclass(value):
        value = getattr(value, "__dict__", {}).values()
    elif not isinstance(value, list | tuple) and type(value).__name__ != "ValidatorIterator":
        return
    for item in value:  # type: ignore[attr-defined]
        _exhaust(item)
