"""Combining schemas into the plainest one that means the same. Nothing here changes its arguments."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, TypeAlias

Schema: TypeAlias = dict[str, Any]

ANY: Schema = {}
NEVER: Schema = {"not": {}}
NULL: Schema = {"type": "null"}

_ORDER = (
    "title", "description", "deprecated", "$ref", "type", "const", "enum", "format", "contentEncoding",
    "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "pattern",
    "prefixItems", "items", "contains", "minItems", "maxItems", "uniqueItems",
    "propertyNames", "properties", "patternProperties", "required", "additionalProperties",
    "minProperties", "maxProperties", "dependentSchemas",
    "if", "then", "else", "not", "anyOf", "oneOf", "allOf", "default", "examples", "$defs",
    "x-enum-varnames", "x-opaque", "x-semantic", "x-constraints", "x-rules", "x-tool", "x-route", "x-source",
)  # fmt: skip
_RANK = {keyword: rank for rank, keyword in enumerate(_ORDER)}
OURS = frozenset({*(keyword for keyword in _ORDER if keyword.startswith("x-")), "x-omit", "x-keys"})
"""The annotations that this target and `tools` make up. Any other keyword that is not standard is the author's."""

# Keywords that change each other's meaning, and so move only together.
_GROUPS = (
    ("properties", "patternProperties", "additionalProperties"),
    ("prefixItems", "items"),
    ("if", "then", "else"),
)
_GROUP_OF = {keyword: group for group in _GROUPS for keyword in group}

_NOTES = frozenset({"title", "description", "deprecated", "default", "examples", "x-semantic", "x-source"})
_JUDGE_NULL = frozenset({"$ref", "const", "enum", "if", "not", "anyOf", "oneOf", "allOf"})

_HOLD_ONE = frozenset({"items", "contains", "propertyNames", "additionalProperties", "if", "then", "else", "not"})
_HOLD_LIST = frozenset({"prefixItems", "anyOf", "oneOf", "allOf"})
_HOLD_TABLE = frozenset({"properties", "patternProperties", "dependentSchemas", "$defs"})


def ordered(schema: Schema) -> Schema:
    return {keyword: schema[keyword] for keyword in _in_order(*schema)}


@lru_cache(maxsize=512)
def _in_order(*keywords: str) -> list[str]:
    return sorted(keywords, key=lambda keyword: _RANK.get(keyword, _RANK["examples"] + 0.5))


def map_children(schema: Schema, change: Callable[[Schema], Schema]) -> Schema:
    """A schema with those directly inside it changed. Data, such as a default, is left alone."""
    changed = dict(schema)
    for keyword, value in schema.items():
        if keyword in _HOLD_ONE and isinstance(value, dict):
            changed[keyword] = change(value)
        elif keyword in _HOLD_LIST:
            changed[keyword] = [change(child) for child in value]
        elif keyword in _HOLD_TABLE:
            changed[keyword] = {key: change(child) for key, child in value.items()}
    return changed


def sizes(unit: str, least: int | None, most: int | None) -> Schema:
    """Bounds on `Length`, `Items` or `Properties`."""
    schema = {f"min{unit}": least} if least and least > 0 else {}
    return schema if most is None else NEVER if most < 0 else schema | {f"max{unit}": most}


def bound(lower: bool, value: float, inclusive: bool) -> Schema:
    if lower:
        return {"minimum" if inclusive else "exclusiveMinimum": value}
    return {"maximum" if inclusive else "exclusiveMaximum": value}


def among(values: list[Any]) -> Schema:
    distinct = list({repr(value): value for value in values}.values())
    if distinct == [None]:
        return NULL
    return NEVER if not distinct else {"const": distinct[0]} if len(distinct) == 1 else {"enum": distinct}


def negate(schema: Schema) -> Schema:
    return schema["not"] if schema.keys() == {"not"} else {"not": schema}


def choose(test: Schema, then: Schema, otherwise: Schema) -> Schema:
    if test in (ANY, NEVER):
        return otherwise if test else then
    branches = {keyword: schema for keyword, schema in (("then", then), ("else", otherwise)) if schema}
    return {"if": test, **branches} if branches else ANY


def any_of(schemas: Iterable[Schema]) -> Schema:
    members: dict[str, Schema] = {}
    for schema in schemas:
        if not schema:
            return ANY
        # Keyed by text, because Python holds 1 and True equal.
        members |= {repr(m): m for m in (schema["anyOf"] if schema.keys() == {"anyOf"} else [schema]) if m != NEVER}
    kept = list(members.values())
    if len(kept) < 2:
        return kept[0] if kept else NEVER
    if all(member.keys() == {"type"} for member in kept):
        return {"type": list(dict.fromkeys(name for member in kept for name in _types(member)))}
    if len(kept) == 2 and NULL in kept and (merged := _or_null(kept[kept[0] == NULL])):
        return merged
    return {"anyOf": kept}


def _or_null(schema: Schema) -> Schema | None:
    """A schema that takes null too, if no `anyOf` is needed for that."""
    judges = _JUDGE_NULL & schema.keys()
    if judges not in (set(), {"const"}, {"enum"}):
        return None
    wider = {keyword: value for keyword, value in schema.items() if keyword != "const"}
    if "type" in schema:
        wider["type"] = list(dict.fromkeys([*_types(schema), "null"]))
    if judges:
        wider |= among([*(schema.get("enum") or [schema["const"]]), None])
    return ordered(wider)


def _types(schema: Schema) -> list[str]:
    return [schema["type"]] if isinstance(schema["type"], str) else list(schema["type"])


def all_of(*schemas: Schema) -> Schema:
    """What every schema accepts. Where their titles, descriptions or defaults differ, the last one's stand."""
    merged: Schema = {}
    for schema in schemas:
        if schema == NEVER:
            return NEVER
        if not merged:
            merged = dict(schema)
            continue
        for group in dict.fromkeys(_GROUP_OF.get(keyword, (keyword,)) for keyword in schema):
            theirs = {keyword: schema[keyword] for keyword in group if keyword in schema}
            ours = {keyword: merged[keyword] for keyword in group if keyword in merged}
            both = _merge(ours, theirs) if ours else theirs
            merged |= both or {"allOf": [*merged.get("allOf", ()), theirs]}
    return ordered(merged)


def _merge(ours: Schema, theirs: Schema) -> Schema | None:
    """One group of keywords that says what two do; None if there is none."""
    if repr(ours) == repr(theirs):
        return ours
    (keyword, new), *others = theirs.items()
    if others or keyword not in ours:
        return None
    old = ours[keyword]
    if keyword in _NOTES or keyword not in _RANK:
        return theirs
    if keyword.startswith(("min", "exclusiveMin")):
        return {keyword: max(old, new)}
    if keyword.startswith(("max", "exclusiveMax")):
        return {keyword: min(old, new)}
    if keyword in ("required", "x-constraints"):
        return {keyword: list(dict.fromkeys(old + new))}
    if keyword in ("allOf", "x-rules"):
        return {keyword: old + new}
    if keyword == "not":
        return {keyword: any_of([old, new])}
    if keyword == "type" and set(_types(theirs)) <= set(_types(ours)):
        return theirs
    if keyword == "properties" and ("additionalProperties" not in ours or new.keys() <= old.keys()):
        return {keyword: old | {key: all_of(old.get(key, ANY), child) for key, child in new.items()}}
    if keyword in _HOLD_ONE - {"contains", "if"} and len(ours) == 1 and isinstance(old, dict):
        return {keyword: all_of(old, new)}
    return None
