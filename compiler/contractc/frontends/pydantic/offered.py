"""JSON Schemas in Python: for a type that says no more of itself, and for a tool that has no signature to go by."""

import json
import warnings
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from contractc import ir
from contractc.diagnostics import CompileError
from contractc.frontends.jsonschema import keywords
from contractc.frontends.pydantic import compat
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.frontends.pydantic.withholding import WAY_OUT
from contractc.ir.drafts import Draft
from contractc.ir.tools import pascal_case
from contractc.provenance.spelling import Spelling

_ASSERTING = {*keywords.DATA, *keywords.REFERENCES, "enum", "const"} - {"format"}


class Unusable(Exception):
    """Its arguments are the kind and the message of the loss."""


class OfferedSchemas:
    def __init__(self, views: tuple[ir.View, ...], public_values: Collection[str]) -> None:
        self.drafts: dict[str, Draft] = {}
        self._views, self._public_values = views, public_values

    @cached_property
    def _spelling(self) -> Spelling:
        return Spelling(self._public_values)

    def lower(
        self,
        schema: Mapping[str, Any],
        name: str,
        modules: list[str],
        span: ir.Span | None,
        view: ir.View,
        tool: str | None = None,
    ) -> tuple[ir.Type, list[ir.Gap]]:
        """The first of `modules` is the home of any definitions, and all may have written it. Raises Unusable."""
        from contractc.frontends.jsonschema.documents import Document, Place
        from contractc.frontends.jsonschema.embedded import embedded

        try:
            plain = json.loads(json.dumps(schema, allow_nan=False))
            place = Place(self._public(plain, modules), Document(modules[0], span))
            # Python's naive times go by the same formats.
            made = embedded(place, name, view, self._views, tool=tool, needs_zones=False)
        except (TypeError, ValueError, RecursionError):
            raise Unusable("type", "Its JSON Schema holds something that JSON cannot, so it is not read.") from None
        except CompileError as cause:
            raise Unusable("type", f"Its JSON Schema is broken, so it is not read. {cause}") from None
        self.drafts |= {draft.definition.id: draft for draft in made.drafts}
        return made.type, made.gaps

    def _public(self, schema: Any, modules: list[str]) -> Any:
        """Only the source can show that a value is no secret. An annotation that it does not spell is left out."""
        if not isinstance(schema, dict):
            return schema
        inner = list(keywords.subschemas(schema))
        holders = {steps[0] for steps, _ in inner}
        for keyword, value in list(schema.items()):
            if keyword in ("type", "$schema") or (keyword in holders and keyword not in keywords.NAMED):
                continue
            own = list(value) if keyword in holders else value  # The names alone, since each subschema has its turn.
            if not self._spelling.is_spelled(" ".join(_scalars(own)), modules):
                if keyword in _ASSERTING | holders:
                    message = f"A `{keyword}` in its JSON Schema is nowhere in the source, so the schema is not read. "
                    raise Unusable("withheld", message + WAY_OUT)
                del schema[keyword]
        for _, each in inner:
            self._public(each, modules)
        return schema


def _scalars(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        for each in value:
            yield from _scalars(each)
    elif not isinstance(value, bool | None):
        yield str(value)


def with_own_schema(node: Node, type_: ir.Type, scope: Scope, known_gaps: int) -> ir.Type:
    """Where a type is not known, what its author's JSON Schema hooks say of it. `known_gaps` were there before it."""
    gaps = scope.gaps[known_gaps:]
    # Anything may be sent or taken because the source says so, unless code that was not understood is in the way.
    is_guess = bool(gaps) or (scope.view == "output" and "function" in node.get("serialization", ()))
    if not (is_guess and any(isinstance(each, ir.Opaque | ir.Unknown) for each in ir.walk(type_))):
        return type_
    schema, hooks = _generated(node, scope), compat.json_schema_hooks(node)
    if schema is None or schema == _generated({**node, "metadata": {}}, scope):
        return type_
    homes = (type(getattr(hook, "__self__", hook)).__module__ for hook in hooks)
    modules = [scope.module, *homes, *(getattr(hook, "__module__", "") for hook in hooks)]
    name = scope.name + pascal_case(scope.member or "value")
    try:
        declared, own = scope.findings.offered.lower(schema, name, modules, scope.span, scope.view)
    except Unusable as cause:
        scope.lose(*cause.args)
        return type_
    if declared == ir.Unknown():
        return type_
    # The schema answers for what the values are. Code that may refuse some of them is still lost.
    kept = [gap for gap in gaps if gap.code not in ("loss/type", "loss/serializer")]
    scope.gaps[known_gaps:] = [replace(gap, respells=scope.view) for gap in kept]
    scope.gaps += (replace(gap, member=scope.member) for gap in own)
    return declared


def _generated(node: Node, scope: Scope) -> dict[str, Any] | None:
    generator = _Own()
    try:
        with warnings.catch_warnings(action="ignore"):
            bare: Any = {key: value for key, value in node.items() if key != "ref"}
            return generator.generate(bare, "validation" if scope.view == "input" else "serialization")
    except Exception:  # The hooks are the user's code, and Pydantic raises for a type with no schema.
        return None


class _Own(GenerateJsonSchema):
    """Stops at each named type, whose own defaults and constraints may be withheld."""

    def generate_inner(self, schema: Any) -> dict[str, Any]:
        return {} if "ref" in schema or schema["type"] == "definition-ref" else super().generate_inner(schema)

    def sort(self, value: Any, parent_key: str | None = None) -> Any:
        return value
