"""Finding the way around one self-contained schema."""

from collections.abc import Iterator
from urllib.parse import quote

from contractc.api import ir
from contractc_emitters.jsonschema.keywords import Schema, map_children

LOGIC = ("if", "then", "else", "not", "anyOf", "oneOf", "allOf", "dependentSchemas")
"""Keywords that say more of the very value that their schema describes."""


def children(schema: Schema) -> list[Schema]:
    found: list[Schema] = []

    def keep(child: Schema) -> Schema:
        found.append(child)
        return child

    map_children(schema, keep)
    return found


def every(schema: Schema) -> Iterator[Schema]:
    """A schema and all those inside it, `$defs` included. References are not followed."""
    pending = [schema]
    while pending:
        yield (schema := pending.pop())
        pending += children(schema)


def targets(root: Schema) -> dict[str, Schema]:
    """What each `$ref` leads to."""
    named = {f"#/$defs/{quote(name)}": schema for name, schema in root.get("$defs", {}).items()}
    return {"#": without(root, "$defs"), **named}


def references(schema: Schema) -> list[str]:
    return [inner["$ref"] for inner in every(schema) if "$ref" in inner]


def cycles(root: Schema) -> dict[str, set[str]]:
    """For each target that is recursive, those that lead back to it."""
    graph = {pointer: references(schema) for pointer, schema in targets(root).items()}
    groups = [set(group) for group in ir.components(graph) if group[1:] or group[0] in graph[group[0]]]
    return {pointer: group for group in groups for pointer in group}


def without(schema: Schema, *keywords: str) -> Schema:
    return {keyword: value for keyword, value in schema.items() if keyword not in keywords}
