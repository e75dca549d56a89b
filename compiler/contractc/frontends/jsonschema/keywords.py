"""The keywords of every draft, and what each must hold."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from contractc.rules.kinds import Kinds

TYPES: Mapping[str, Kinds] = {
    **{name: frozenset({name}) for name in ("null", "boolean", "integer", "string")},
    "number": frozenset({"integer", "fraction"}),
    "array": frozenset({"list"}),
    "object": frozenset({"map"}),
}

ONE = (
    "not", "if", "then", "else", "items", "additionalItems", "contains", "unevaluatedItems", "additionalProperties",
    "propertyNames", "unevaluatedProperties",
)  # fmt: skip
LISTED = ("allOf", "anyOf", "oneOf", "prefixItems")
DEFINITIONS = ("$defs", "definitions")
NAMED = ("properties", "patternProperties", "dependentSchemas", "dependencies", *DEFINITIONS)
COUNTS = (
    "minLength", "maxLength", "minItems", "maxItems", "minContains", "maxContains", "minProperties", "maxProperties",
)  # fmt: skip
BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
DATA = ("multipleOf", "pattern", "format", "uniqueItems", "required", "dependentRequired", *COUNTS, *BOUNDS)
"""The assertions that hold no schema and are kept as they are."""
KEPT = ("readOnly", "writeOnly", "contentEncoding", "contentMediaType")
"""Annotations that go on to targets which write JSON Schema, as do those that start with `x-`."""


def is_schema(value: object) -> bool:
    return isinstance(value, dict | bool)


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _is_names(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def _is_type(value: Any) -> bool:
    return all(isinstance(each, str) and each in TYPES for each in (value if isinstance(value, list) else [value]))


def _is_map(value: object, test: Callable[[Any], bool] = lambda _: True) -> bool:
    return isinstance(value, dict) and all(map(test, value.values()))


# A subschema is judged when it is reached, which gives it a pointer of its own.
SHAPES: Mapping[str, tuple[str, Callable[[Any], bool]]] = {
    **dict.fromkeys(LISTED, ("a list of one or more schemas", lambda v: isinstance(v, list) and bool(v))),
    **dict.fromkeys(NAMED, ("an object of schemas", _is_map)),
    **dict.fromkeys(COUNTS, ("a whole number, zero or more", lambda v: _is_number(v) and v >= 0 and v == int(v))),
    **dict.fromkeys(BOUNDS, ("a number", _is_number)),
    **dict.fromkeys(
        ("$schema", "$id", "$anchor", "$dynamicAnchor", "pattern", "format", "title", "description", *REFERENCES),
        ("a string", lambda v: isinstance(v, str)),
    ),
    "type": (f"one of {', '.join(TYPES)}, or a list of them", _is_type),
    "enum": ("a list", lambda v: isinstance(v, list)),
    "multipleOf": ("a number above zero", lambda v: _is_number(v) and v > 0),
    "uniqueItems": ("true or false", lambda v: isinstance(v, bool)),
    "required": ("a list of property names, on the object that has them", _is_names),
    "dependentRequired": ("an object with a list of names for each property", lambda v: _is_map(v, _is_names)),
}


def subschemas(schema: Mapping[str, Any]) -> Iterator[tuple[tuple[str | int, ...], Any]]:
    """Whatever stands in the place of one, each with the steps that lead to it."""
    for keyword, value in schema.items():
        if keyword in (*LISTED, "items") and isinstance(value, list):
            yield from (((keyword, at), each) for at, each in enumerate(value))
        elif keyword in NAMED and isinstance(value, dict):
            entries = value.items()
            yield from (((keyword, k), v) for k, v in entries if not (keyword == "dependencies" and _is_names(v)))
        elif keyword in ONE:
            yield (keyword,), value
