"""Putting `json_schema_extra` and `SkipJsonSchema` in the notes of a definition and its fields.

A callable is given Pydantic's own schema, with nothing in it that is withheld, and what it changes is kept.
"""

import copy
import inspect
import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from contractc import ir
from contractc.frontends.pydantic import compat, identity, withholding
from contractc.frontends.pydantic.defaults import plain_json
from contractc.frontends.pydantic.keys import input_place
from contractc.frontends.pydantic.memo import other_fields
from contractc.frontends.pydantic.schemas import RECORDS, WRAPPERS, body_of, class_node, fields_of, followed
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.frontends.pydantic.skipping import is_skipped
from contractc.ir.types import unchecked
from contractc.provenance import Declared, secret_in

Schema = dict[str, Any]

_EXTRA = "json_schema_extra"
_IN_NOTES = ("description", "title", "examples", "deprecated")
_HOLDERS = {"items_schema": "items", "values_schema": "additionalProperties"}
_PARTS = ("schema", *_HOLDERS)


def of_record(top: Node, type_: ir.Type, notes: ir.Notes, scope: Scope) -> tuple[ir.Type, ir.Notes]:
    """The type and the notes of a definition, which are left as they are unless it is a class with fields."""
    record = class_node(top)
    if record is None or record["type"] not in RECORDS:
        return type_, notes
    cls, (shape, rules) = record["cls"], unchecked(type_)
    fields = shape.fields if isinstance(shape, ir.Object) and not record.get("root_model") else ()
    nodes: dict[str, Node] = {}
    if fields:
        computed = {field["property_name"]: field for field in body_of(record).get("computed_fields", ())}
        nodes = fields_of(record) | computed
        noted = scope.findings.once(
            ("noted", id(record)), record, lambda: _noted(nodes, other_fields(record, scope) | computed, scope)
        )
        if noted:
            fields = tuple(_of_member(f, nodes[f.name], cls, scope) if f.name in noted else f for f in fields)
    scope.member, scope.span = None, None

    if (extra := _class_extra(record, scope)) is not None:
        before = _record_schema(record, notes, scope) if callable(extra) else {}
        after = _after(extra, before, scope, cls)
        if isinstance(old := before.pop("properties", None), dict) and isinstance(after.get("properties"), dict):
            new = after.pop("properties")
            keys = {name: input_place(name, node, record.get("config", {}))[0] for name, node in nodes.items()}
            fields = tuple(_with_property(field, keys.get(field.name, ""), old, new) for field in fields)
            if old.keys() - new.keys():  # Hiding a field takes it off that list too.
                before, after = ({k: v for k, v in side.items() if k != "required"} for side in (before, after))
        notes = _changed(notes, before, after)
    if fields and isinstance(shape, ir.Object) and fields != shape.fields:
        type_ = ir.checked(replace(shape, fields=fields), rules, ir.steps_of(type_))
    return type_, notes


def of_field(notes: ir.Notes, schema: Node, extra: Any, declared: Declared, scope: Scope) -> ir.Notes:
    """For a field or parameter, from its `schema` with only what may be written, and its own `json_schema_extra`."""
    inner = _inner_keywords(schema, declared, scope, ())
    if notes.title:
        inner.pop("title", None)
    notes = _changed(notes, {}, inner)
    if extra is None or not _is_public(_EXTRA, extra, declared):
        return notes
    before = _generated(schema, scope) | _as_keywords(notes) if callable(extra) else {}
    return _changed(notes, before, _after(extra, before, scope))


def _noted(nodes: Mapping[str, Node], not_plain: Mapping[str, Node], scope: Scope) -> set[str]:
    """The few fields that are skipped or may have keywords, which are the same in both views."""
    schemas = {name: node["schema" if "schema" in node else "return_schema"] for name, node in not_plain.items()}
    return {name for name, node in nodes.items() if compat.json_schema_keywords(node)[1] is not None} | {
        name for name, schema in schemas.items() if is_skipped(schema, scope.shared) or _has_keywords(schema, scope)
    }


def _of_member(field: ir.Field, node: Node, cls: type, scope: Scope) -> ir.Field:
    key = "schema" if "schema" in node else "return_schema"
    extra = compat.json_schema_keywords(node)[1]
    if is_skipped(node[key], scope.shared):
        return replace(field, notes=replace(field.notes, hidden=True))
    scope.member, scope.span = field.name, field.span
    public = withholding.public_field(node, cls, field.name, scope)[key]
    declared = withholding.declared_in(cls, field.name, scope)
    return replace(field, notes=of_field(field.notes, public, extra, declared, scope))


def _has_keywords(node: Node, scope: Scope) -> bool:
    """Whether a type may have some inside it. Most have none, and then their source need not be read."""
    if node["type"] == "definition-ref":
        return "metadata" in node or not class_node(followed(node, scope.shared))
    written, extra = compat.json_schema_keywords(node)
    if "title" in written or extra is not None:
        return True
    if node["type"] in RECORDS or node.keys().isdisjoint(_PARTS):
        return False
    return any(_has_keywords(node[key], scope) for key in _PARTS if isinstance(node.get(key), dict))


def _inner_keywords(node: Node, declared: Declared, scope: Scope, opened: tuple[str, ...]) -> Schema:
    """Those written inside an annotation, as in `list[Annotated[str, Field(...)]] | None`."""
    found: Schema = {}
    if node["type"] == "definition-ref":
        if (ref := node["schema_ref"]) not in opened and not class_node(target := followed(node, scope.shared)):
            found = _inner_keywords(target, declared, scope, (*opened, ref))
    elif node["type"] in ("default", "nullable", *WRAPPERS):
        found = _inner_keywords(node["schema"], declared, scope, opened)
        if node["type"] == "nullable" and isinstance(found.get("enum"), list):
            found["enum"] = [*found["enum"], None]
        if node["type"] == "nullable" and isinstance(found.get("type"), str):
            found["type"] = [found["type"], "null"]
    else:
        parts = {word: node[key] for key, word in _HOLDERS.items() if isinstance(node.get(key), dict)}
        found = {word: own for word, part in parts.items() if (own := _inner_keywords(part, declared, scope, opened))}
    written, extra = compat.json_schema_keywords(node)
    if "title" in written and _is_public("title", written["title"], declared):
        found["title"] = written["title"]
    if extra is not None and _is_public(_EXTRA, extra, declared):
        before = _generated({**node, "metadata": {}}, scope) if callable(extra) else {}
        found |= {k: v for k, v in _after(extra, before, scope).items() if k not in before or before[k] != v}
    return found


def _is_public(part: str, value: Any, declared: Declared) -> bool:
    return not declared.doubt(part, ...) and not secret_in(value)


def _class_extra(record: Node, scope: Scope) -> Any:
    cls = record["cls"]
    root = compat.field_infos(cls).get("root") if record.get("root_model") else None
    if extra := root and root.json_schema_extra:
        return extra if _is_public(_EXTRA, extra, withholding.declared_in(cls, "root", scope)) else None
    extra = compat.config_of(cls).get(_EXTRA)
    if not extra or not _is_public(_EXTRA, extra, scope.outlines.provenance.declarations.of_class(cls)):
        return None
    return extra.__func__ if isinstance(extra, staticmethod) else extra


def _changed(notes: ir.Notes, before: Schema, after: Schema) -> ir.Notes:
    written = {k: value for k, value in after.items() if k not in before or before[k] != value}
    gone = before.keys() - after.keys()
    if not (written or gone):
        return notes
    words = identity.notes(written)
    notes = replace(notes, **{name: getattr(words, name) for name in _IN_NOTES if name in written or name in gone})
    keywords = {k: value for k, value in notes.keywords.value.items() if k not in gone} if notes.keywords else {}
    for keyword, value in written.items():
        if keyword not in _IN_NOTES and (data := plain_json(value)):
            keywords[str(keyword)] = data.value
    without = tuple(sorted({*notes.without, *gone} - {*_IN_NOTES}))
    return replace(notes, keywords=ir.Json.of(keywords) if keywords else None, without=without)


def _with_property(field: ir.Field, key: str, before: Schema, after: Schema) -> ir.Field:
    """A class's callable may change the schema of a field, or take it out."""
    if key not in before:
        return field
    is_kept = isinstance(after.get(key), dict)
    return replace(
        field, notes=_changed(field.notes, before[key], after[key]) if is_kept else replace(field.notes, hidden=True)
    )


def _after(extra: Any, before: Schema, scope: Scope, cls: type | None = None) -> Schema:
    if isinstance(extra, Mapping):
        return dict(extra)
    after = copy.deepcopy(before)
    try:
        takes_class = cls is not None and len(inspect.signature(extra).parameters) > 1
        extra(after, *([_Constants(cls, scope)] if cls and takes_class else []))
    except _Withheld:
        return copy.deepcopy(before)
    except Exception as cause:
        _report(cause, scope)
        return copy.deepcopy(before)
    return after


def _report(cause: Exception, scope: Scope) -> None:
    """Without the exception's words, which may hold a secret."""
    message = f"Running its `json_schema_extra` raises {type(cause).__name__}, so schemas lack its changes."
    scope.lose("keywords", f"{message} Give a dict.")


def _as_keywords(notes: ir.Notes) -> Schema:
    written = {"title": notes.title, "description": notes.description, "examples": [e.value for e in notes.examples]}
    return {k: value for k, value in (written | {"deprecated": notes.deprecated is not None}).items() if value}


def _record_schema(record: Node, notes: ir.Notes, scope: Scope) -> Schema:
    words = {"title": record["cls"].__name__} | _as_keywords(notes)
    if record.get("root_model"):
        return words
    fields = {}
    for name, written in fields_of(record).items():
        if is_skipped(written["schema"], scope.shared):
            continue
        field = withholding.public_field(written, record["cls"], name, scope)
        required = field.get("required", True) and field["schema"]["type"] != "default"
        fields[name] = {**field, "type": "typed-dict-field", "required": required}
    return _generated({"type": "typed-dict", "fields": fields}, scope) | words


def _generated(node: Node, scope: Scope) -> Schema:
    try:
        with warnings.catch_warnings(action="ignore"):
            return copy.deepcopy(_Shallow().generate_inner(node))
    except Exception as cause:  # The hooks of the user's types run here.
        _report(cause, scope)
        return {}


class _Shallow(GenerateJsonSchema):
    """Stops at each named type, whose own defaults and constraints may be withheld."""

    def generate_inner(self, schema: Any) -> Schema:
        if "ref" in schema or schema["type"] == "definition-ref":
            return {"$ref": "#/$defs/Type"}
        if schema["type"] == "default" and schema.get("default_factory") is object:  # A callable may count on one.
            schema = {"type": "default", "schema": schema["schema"], "default": None}
        return super().generate_inner(schema)

    def get_schema_from_definitions(self, json_ref: Any) -> Schema:
        return {}

    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> Schema:
        return {}


class _Withheld(BaseException):
    """Not an `Exception`, which the user's callable might catch."""


class _Constants:
    """A class as its callable sees it: with only the attributes that are known to be constants."""

    def __init__(self, cls: type, scope: Scope) -> None:
        self.shown = cls, scope

    def __getattribute__(self, name: str) -> Any:
        cls, scope = object.__getattribute__(self, "shown")
        value, provenance = getattr(cls, name), scope.outlines.provenance
        if name in ("model_fields", "model_config"):
            parts = [withholding.declared_in(cls, field, scope) for field in compat.field_infos(cls)]
            is_public = not any(part.doubts for part in (*parts, provenance.declarations.of_class(cls)))
        else:
            is_public = (
                not callable(value) and not name.startswith(("model_", "__")) and not provenance.of_attribute(cls, name)
            )
        if not (is_public or name in ("__name__", "__qualname__", "__module__")):
            raise _Withheld
        return value
