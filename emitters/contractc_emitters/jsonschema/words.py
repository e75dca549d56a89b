"""Saying in a description what no keyword says. Models read descriptions, and strict modes refuse `x-` keywords."""

import json

from contractc import api
from contractc.api import ir
from contractc_emitters.jsonschema.extras import ASSERTIONS
from contractc_emitters.jsonschema.keywords import OURS, Schema, map_children, ordered
from contractc_emitters.jsonschema.types import annotations, rule_in_words

_PHRASES = {
    "minimum": "at least {}",
    "exclusiveMinimum": "above {}",
    "maximum": "at most {}",
    "exclusiveMaximum": "below {}",
    "multipleOf": "a multiple of {}",
    "minLength": "length at least {}",
    "maxLength": "length at most {}",
    "minItems": "at least {} items",
    "maxItems": "at most {} items",
    "uniqueItems": "no repeated items",
    "minProperties": "at least {} keys",
    "maxProperties": "at most {} keys",
    "pattern": "matches {}",
    "format": "in the format {}",
    "enum": "one of {}",
    "contains": "has an item that fits {}",
    "propertyNames": "each key fits {}",
    "patternProperties": "values, by a pattern of their key, fit {}",
    "prefixItems": "the items, in order, fit {}",
    "required": "has the keys {}",
    "default": "default: {}",
    "examples": "examples: {}",
}


def phrase(keyword: str, value: object) -> str:
    """One keyword in words."""
    shown = value if keyword in ("pattern", "format") else _json(value)
    if keyword in _PHRASES:
        return _PHRASES[keyword].format(shown)
    return f"fits {_json({keyword: value})}" if keyword in ASSERTIONS else f"`{keyword}`: {shown}"


def noted(schema: Schema, *phrases: str) -> Schema:
    return schema | {"x-constraints": [*schema.get("x-constraints", ()), *phrases]} if phrases else schema


def described(schema: Schema) -> Schema:
    """A schema with our `x-` annotations, at any depth, folded into descriptions."""
    phrases = list(schema.get("x-constraints", ()))
    if "x-opaque" in schema:
        phrases.append(f"stands for `{schema['x-opaque']}`, which has no JSON form")
    if names := schema.get("x-enum-varnames"):
        values = schema.get("enum") or [schema.get("const")]
        phrases.append(", ".join(f"{_json(value)} is {name}" for value, name in zip(values, names, strict=False)))
    phrases += [f"rule: {_rule(rule)}" for rule in schema.get("x-rules", ())]
    plain = {k: value for k, value in map_children(schema, described).items() if k not in OURS}
    if phrases:
        lines = [schema.get("description"), *map(_sentence, dict.fromkeys(phrases))]
        plain["description"] = "\n".join(filter(None, lines))
    return ordered(plain)


def tool_description(tool: ir.Tool) -> tuple[str, list[api.Diagnostic]]:
    """What the author wrote and the preconditions, with the loss of those."""
    text = annotations(tool.notes).get("description", "")
    if not tool.requires:
        return text, []
    clauses = "".join(f"\n- {_rule(rule_in_words(rule))}" for rule in tool.requires)
    message = "A tool definition cannot check `requires` clauses, so they are in its description. "
    message += "Check them before the call, with the `zod` or `python` target."
    return f"{text}\n\nRequires:{clauses}".lstrip(), [api.loss("clause", message, tool)]


def _rule(rule: dict[str, str]) -> str:
    test, message = rule["rule"], rule["message"].rstrip(".")
    return f"`{test}`" if test in message or not message else f"`{test}` (otherwise: {message})"


def _sentence(text: str) -> str:
    # A full stop would read as part of a pattern.
    return text[0].upper() + text[1:] + ("" if text.endswith(".") or text.startswith("matches ") else ".")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
