"""Whether a field's default passes a rule's keywords, which decides whether the field may be left out."""

import operator
import re
from collections.abc import Callable
from typing import Any

from contractc_emitters.jsonschema.keywords import Schema

_KINDS = {type(None): "null", bool: "boolean", int: "number", float: "number", str: "string", list: "array"}


def accepts(schema: Schema, value: Any) -> bool:
    """Knows the keywords that rules become, and no others."""
    kind = _KINDS.get(type(value), "object")
    if "if" in schema and not accepts(schema.get("then" if accepts(schema["if"], value) else "else", {}), value):
        return False
    tests = (
        (_TESTS[keyword], argument) for keyword, argument in schema.items() if keyword not in ("if", "then", "else")
    )
    return all(test(value, argument) for (concerns, test), argument in tests if concerns in (None, kind))


def _comparable(value: Any) -> object:
    """A form in which 1 equals 1.0 but not true."""
    if isinstance(value, dict):
        return frozenset((key, _comparable(item)) for key, item in value.items())
    return tuple(map(_comparable, value)) if isinstance(value, list) else (_KINDS[type(value)], value)


def _has_type(value: Any, names: str | list[str]) -> bool:
    kind = _KINDS.get(type(value), "object")
    return kind in names or (kind == "number" and "integer" in names and value % 1 == 0)


def _at_least(value: Any, size: int) -> bool:
    return len(value) >= size


def _at_most(value: Any, size: int) -> bool:
    return len(value) <= size


_TESTS: dict[str, tuple[str | None, Callable[[Any, Any], object]]] = {
    "type": (None, _has_type),
    "const": (None, lambda value, other: _comparable(value) == _comparable(other)),
    "enum": (None, lambda value, others: _comparable(value) in map(_comparable, others)),
    "not": (None, lambda value, schema: not accepts(schema, value)),
    "allOf": (None, lambda value, schemas: all(accepts(schema, value) for schema in schemas)),
    "anyOf": (None, lambda value, schemas: any(accepts(schema, value) for schema in schemas)),
    "oneOf": (None, lambda value, schemas: sum(accepts(schema, value) for schema in schemas) == 1),
    "minimum": ("number", operator.ge),
    "maximum": ("number", operator.le),
    "exclusiveMinimum": ("number", operator.gt),
    "exclusiveMaximum": ("number", operator.lt),
    "multipleOf": ("number", lambda value, step: value % step == 0),
    "minLength": ("string", _at_least),
    "maxLength": ("string", _at_most),
    "pattern": ("string", lambda value, pattern: re.search(pattern, value)),
    "minItems": ("array", _at_least),
    "maxItems": ("array", _at_most),
    "uniqueItems": ("array", lambda value, _: len(set(map(_comparable, value))) == len(value)),
    "prefixItems": ("array", lambda value, schemas: all(map(accepts, schemas, value))),
    "items": ("array", lambda value, schema: all(accepts(schema, item) for item in value)),
    "contains": ("array", lambda value, schema: any(accepts(schema, item) for item in value)),
    "minProperties": ("object", _at_least),
    "maxProperties": ("object", _at_most),
    "required": ("object", lambda value, keys: all(key in value for key in keys)),
    "properties": ("object", lambda value, table: all(accepts(table[k], value[k]) for k in table if k in value)),
    "patternProperties": (
        "object",
        lambda value, table: all(accepts(table[p], value[k]) for p in table for k in value if re.search(p, k)),
    ),
    "propertyNames": ("object", lambda value, schema: all(accepts(schema, key) for key in value)),
    "additionalProperties": ("object", lambda value, schema: all(accepts(schema, item) for item in value.values())),
}
