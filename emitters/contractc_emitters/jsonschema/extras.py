"""The keywords that an author wrote by hand. They go on top of ours, if they leave the schema a valid one."""

from collections.abc import Callable
from typing import Any

from contractc.api import ir
from contractc_emitters.jsonschema.context import Context
from contractc_emitters.jsonschema.keywords import OURS, Schema, ordered

_TYPES = ("null", "boolean", "integer", "number", "string", "array", "object")
_INNER = ("items", "additionalProperties")
_STANDARD_FORMATS = (
    "date", "time", "date-time", "duration", "email", "idn-email", "hostname", "idn-hostname", "ipv4", "ipv6", "uri",
    "uri-reference", "uri-template", "iri", "iri-reference", "uuid", "json-pointer", "relative-json-pointer", "regex",
)  # fmt: skip


def with_extras(schema: Schema, notes: ir.Notes, context: Context) -> Schema:
    if notes.keywords is None and not notes.without:
        return schema
    written = notes.keywords.value if notes.keywords else {}
    written.pop("$schema", None)  # Each file has its own.
    kept = {k: value for k, value in written.items() if _fits(k, value) and (k != "$comment" or context.member)}
    if refused := [f"`{keyword}`" for keyword in written if keyword not in kept]:
        message = (
            f"`json_schema_extra` gives {' and '.join(refused)} in a form that is not valid here, so that is left "
        )
        context.tell("extra", message + "out. Use plain draft 2020-12 keywords, with no references.", "warning")
    # What was taken out may have been meant to make room for what is refused.
    gone = {keyword for keyword in notes.without if not (refused and keyword in ASSERTIONS)}
    if "string" not in kept.get("type", "string"):
        # What spells out a string's format no longer applies. Only a format has a hyphen in its name.
        gone |= {"pattern", "format", "x-constraints", *(["$ref"] if "-" in schema.get("$ref", "") else [])}
    changed = _merged({keyword: value for keyword, value in schema.items() if keyword not in gone}, kept)
    if differing := [f"`{k}`" for k in ASSERTIONS if _asserted(changed.get(k), k) != _asserted(schema.get(k), k)]:
        message = f"`json_schema_extra` changes {' and '.join(differing)}, which the backend does not go by."
        context.tell("overridden", message, "note")
    return changed


def _merged(schema: Schema, keywords: Schema) -> Schema:
    """Words for the items of a container add to their schema."""
    inner = {
        keyword: _merged(schema[keyword], keywords[keyword])
        for keyword in _INNER
        if isinstance(schema.get(keyword), dict) and isinstance(keywords.get(keyword), dict)
    }
    return ordered(schema | keywords | inner)


def _asserted(value: Any, keyword: str) -> Any:
    if keyword in _INNER and isinstance(value, dict):
        return {k: _asserted(item, k) for k, item in value.items() if k in ASSERTIONS} or None
    return None if keyword == "format" and value not in _STANDARD_FORMATS else value  # Such as `int64`, a mere label.


def _fits(keyword: str, value: Any) -> bool:
    if keyword in _SHAPES:
        return _SHAPES[keyword](value)
    return keyword not in OURS and not keyword.startswith("$")


def _is_schema(value: Any) -> bool:
    return isinstance(value, dict) and all(_fits(*entry) for entry in value.items())


def _is(*kinds: type) -> Callable[[Any], bool]:
    return lambda value: type(value) in kinds


def _list_of(fits: Callable[[Any], bool], least: int = 0) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list) and len(value) >= least and all(map(fits, value))


def _table_of(fits: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, dict) and all(map(fits, value.values()))


_COUNTS = [f"{end}{unit}" for unit in ("Length", "Items", "Properties", "Contains") for end in ("min", "max")]
ASSERTIONS: dict[str, Callable[[Any], bool]] = {
    "type": lambda value: value in _TYPES or _list_of(_TYPES.__contains__, 1)(value),
    "const": lambda value: True,
    "enum": _list_of(lambda value: True, 1),
    "required": _list_of(_is(str)),
    "uniqueItems": _is(bool),
    "multipleOf": lambda value: type(value) in (int, float) and value > 0,
    "dependentRequired": _table_of(_list_of(_is(str))),
    **dict.fromkeys(("pattern", "format"), _is(str)),
    **dict.fromkeys(("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"), _is(int, float)),
    **dict.fromkeys(_COUNTS, lambda value: type(value) is int and value >= 0),
    **dict.fromkeys(("items", "contains", "propertyNames", "if", "then", "else", "not"), _is_schema),
    **dict.fromkeys(("prefixItems", "anyOf", "oneOf", "allOf"), _list_of(_is_schema, 1)),
    **dict.fromkeys(("properties", "patternProperties", "dependentSchemas"), _table_of(_is_schema)),
    **dict.fromkeys(
        ("additionalProperties", "unevaluatedProperties", "unevaluatedItems"),
        lambda value: type(value) is bool or _is_schema(value),
    ),
}
"""The keywords that can decide a verdict, each with a test of its value."""
_SHAPES = ASSERTIONS | {
    **dict.fromkeys(("title", "description", "$comment", "contentEncoding", "contentMediaType"), _is(str)),
    **dict.fromkeys(("deprecated", "readOnly", "writeOnly"), _is(bool)),
    "examples": _is(list),
    "x-enum-varnames": _list_of(_is(str)),
}
