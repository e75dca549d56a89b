"""Taking out of a core schema whatever its source does not show to be a constant, before any of it is lowered."""

from collections.abc import Iterator, Mapping
from enum import Enum
from typing import Any

from contractc.frontends.pydantic import compat, known
from contractc.frontends.pydantic.schemas import RECORDS, class_node, function_of
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.provenance import CONSTRAINTS, NOTES, Declared, Doubt, secret_in

ORIGINS = "__contractc_origins__"
"""On a model that was made from a function: the function and the parameter that each field stands for."""
WAY_OUT = "Write a constant, or list it in `public_values`."

_LOSSES = "contractc_withheld"
_EMPTY = (list, dict, set, frozenset, tuple, str, bytes)
_DEFAULT_KEYS = ("default", "default_factory", "default_factory_takes_data")
_INNER = (
    "schema", "items_schema", "keys_schema", "values_schema", "choices", "steps", "json_schema", "python_schema",
    "lax_schema", "strict_schema", "json_schema_input_schema", "return_schema",
)  # fmt: skip
_KINDS: dict[type, str] = {str: "str", int: "int", float: "float", bool: "bool", type(None): "none"}
_NAMES = {"values": "A value of its `Literal`", "members": "A value of its enum", "type": "A type argument"}


def public_field(field: Node, cls: type | None, name: str, scope: Scope) -> Node:
    if _LOSSES in field:
        return field
    has_default = "schema" in field and _has_default(field["schema"])
    declared = declared_in(cls, name, scope, has_default=has_default)
    written, extra = compat.json_schema_keywords(field)
    if not (has_default or declared.doubts or "examples" in written) and extra is None:
        return field
    field = withheld(field, declared, scope)
    written, extra = compat.json_schema_keywords(field)
    # In the schema, a set among the examples is already a list in the order of the hash seed.
    if "examples" in written and cls and (examples := compat.examples_of(cls, name)):
        return compat.with_json_schema_keywords(field, {**written, "examples": examples}, extra)
    return field


def declared_in(cls: type | None, name: str, scope: Scope, *, has_default: bool = False) -> Declared:
    declarations = scope.outlines.provenance.declarations
    if cls is None:
        return Declared()
    if name in (origins := vars(cls).get(ORIGINS, {})):
        return declarations.of_parameter(*origins[name])
    return declarations.of_field(cls, name, has_default=has_default)


def withheld(field: Node, declared: Declared, scope: Scope) -> Node:
    """For a field, a computed field or a parameter. `report` then gives its losses."""
    key = "schema" if "schema" in field else "return_schema"
    schema, losses = _public_type(field[key], declared, scope)
    if _has_default(schema):
        schema = _with_public_default(schema, declared, scope)
    if schema is not field[key] or declared.doubts:
        field = {**field, key: schema, _LOSSES: losses}
    written, extra = compat.json_schema_keywords(field)
    if extra is not None or "examples" in written or (written and declared.doubts):
        notes = public_notes({**written, "json_schema_extra": extra}, declared)
        field = compat.with_json_schema_keywords(field, notes, notes.pop("json_schema_extra", None))
    if doubt := declared.doubts.get("alias"):
        field = {name: value for name, value in field.items() if not name.endswith("alias")}
        unknown = {"type": "default", "schema": {"type": "any"}, "default_factory": object}
        field |= {key: unknown, "serialization_exclude": True}
        losses.append((f"Its alias {doubt.reason}, so its key is not known. {way_out(doubt)}", True))
    return field


def already_public(schema: Node, alias: Any) -> Node:
    """A field of our own making."""
    return {"schema": schema, "validation_alias": alias, _LOSSES: ()}


def report(field: Node, scope: Scope) -> None:
    for message, respells in field.get(_LOSSES, ()):
        scope.lose("withheld", message, respells=respells)


def public_type(node: Node, declared: Declared, scope: Scope) -> Node:
    """For an alias, or the root of a model. Its losses are reported."""
    node, losses = _public_type(node, declared, scope)
    report({_LOSSES: losses}, scope)
    return node


def public_config(record: Node, scope: Scope) -> dict[str, Any]:
    config = dict(record.get("config", {}))
    for key in ("str_min_length", "str_max_length") if "cls" in record else ():
        if key in config and (doubt := scope.outlines.provenance.declarations.of_class(record["cls"]).doubts.get(key)):
            del config[key]
            scope.lose("withheld", _message(f"`{key}`", doubt))
    return config


def public_notes(written: Mapping[str, Any], declared: Declared) -> dict[str, Any]:
    """JSON Schema keywords, without those that may not be written. No verdict depends on them, so that is no loss."""

    def is_public(key: str, value: Any) -> bool:
        if key == "examples":  # Pydantic may have turned them into JSON, so only their source can be judged.
            return not declared.doubt(key, ...) and not secret_in(value)
        return key not in NOTES or (key not in declared.doubts and not secret_in(value))

    return {key: value for key, value in written.items() if value is not None and is_public(key, value)}


def _has_default(schema: Node) -> bool:
    return schema.get("type") == "default" and ("default" in schema or "default_factory" in schema)


def _with_public_default(schema: Node, declared: Declared, scope: Scope) -> Node:
    """A factory that gives a constant is replaced by its result, and any other default by a factory."""
    factory, value = schema.get("default_factory"), schema.get("default")
    is_empty = factory in _EMPTY if factory else value is None or (type(value) in _EMPTY and not value)
    doubt = declared.doubts.get("default") if is_empty else declared.doubt("default", ... if factory else value)
    if compat.is_missing(value) or not (doubt or schema.get("default_factory_takes_data")):
        try:
            value = factory() if factory else value
        except (Exception, SystemExit):
            return schema
        if not secret_in(value):
            return {**_without_default(schema), "default": value} if factory else schema
    bare = _without_default(schema)
    if scope.view == "output" and declared.may_be_none:
        bare["schema"] = {"type": "nullable", "schema": schema["schema"]}
    return {**bare, "default_factory": object}


def _without_default(schema: Node) -> dict[str, Any]:
    return {key: each for key, each in schema.items() if key not in _DEFAULT_KEYS}


def _public_type(node: Node, declared: Declared, scope: Scope) -> tuple[Node, list[tuple[str, bool]]]:
    if not declared.doubts:
        return node, []
    doubts = {part: doubt for part, doubt in declared.doubts.items() if part in CONSTRAINTS or part in _NAMES}
    if "type" in doubts:
        anything = {**node, "schema": {"type": "any"}} if node["type"] == "default" else {"type": "any"}
        return anything, [(_message(_NAMES["type"], doubts["type"]), False)]
    removed: set[str] = set()
    node = _without(node, set(doubts), removed, scope, ()) if doubts else node
    return node, [(_message(_NAMES.get(part, f"`{part}`"), doubts[part]), False) for part in sorted(removed)]


def _message(what: str, doubt: Doubt) -> str:
    return f"{what} {doubt.reason}, so it is checked only in the backend. {way_out(doubt)}"


def way_out(doubt: Doubt) -> str:
    named = f"Write a constant or, if it is no secret, list `{doubt.entry}` in `public_values`."
    return named if doubt.entry else WAY_OUT


def _without(node: Any, parts: set[str], removed: set[str], scope: Scope, opened: tuple[str, ...]) -> Any:
    """The same object if nothing changes. An alias that does change is written out, and classes stay as they are."""
    if isinstance(node, list | tuple):
        items = [_without(each, parts, removed, scope, opened) for each in node]
        return node if all(new is old for new, old in zip(items, node, strict=True)) else type(node)(items)
    if not isinstance(node, dict):
        return node
    kind = node["type"]
    if kind == "definition-ref":
        ref = node["schema_ref"]
        inner = (
            scope.shared[ref] if ref in opened else _without(scope.shared[ref], parts, removed, scope, (*opened, ref))
        )
        return node if inner is scope.shared[ref] else inner
    if (part := {"literal": "values", "enum": "members"}.get(kind)) in parts:
        removed.add(str(part))
        return _kinds_of(node.get("expected") or node["members"])
    if kind in RECORDS or class_node(node):
        return node
    if kind == "function-after" and (found := parts.intersection(known.constraint_of(function_of(node)) or ())):
        removed |= found
        return _without(node["schema"], parts, removed, scope, opened)
    if kind == "tagged-union":
        return node
    changed = {key: _without(node[key], parts, removed, scope, opened) for key in _INNER if key in node}
    if parts.isdisjoint(node) and all(new is node[key] for key, new in changed.items()):
        return node
    removed |= parts & node.keys()
    return {key: value for key, value in (node | changed).items() if key not in (*parts, "ref", "metadata")}


def _kinds_of(values: list[Any]) -> Node:
    """The schema of any value like these."""
    kinds = sorted(set(_kinds(values)))
    return {"type": kinds[0]} if len(kinds) == 1 else {"type": "union", "choices": [{"type": kind} for kind in kinds]}


def _kinds(values: list[Any]) -> Iterator[str]:
    return (_KINDS.get(type(value.value if isinstance(value, Enum) else value), "any") for value in values)
