"""Measuring a lowered schema as the providers' limits do."""

from collections import Counter
from collections.abc import Mapping

from contractc.api import ir
from contractc_emitters.jsonschema.keywords import Schema
from contractc_emitters.jsonschema.walking import children, every, references, targets
from contractc_emitters.tools.dialects import Measure


def measure(root: Schema) -> Counter[Measure]:
    sizes: Counter[Measure] = Counter({"tools": 1, "levels of nesting": _depth(root)})
    for schema in every(root):
        properties, values = schema.get("properties", {}), schema.get("enum", ())
        spelled = sum(len(str(value)) for value in values)
        sizes["properties"] += len(properties)
        sizes["optional parameters"] += len(properties.keys() - schema.get("required", ()))
        sizes["parameters with a union type"] += len(schema.get("anyOf", ())) > 1
        sizes["enum values"] += len(values)
        sizes["characters in names and values"] += spelled + sum(map(len, [*properties, *schema.get("$defs", ())]))
        if len(values) > 250:
            longest: Measure = "characters in an enum of over 250 values"
            sizes[longest] = max(sizes[longest], spelled)
    return sizes


def excess(sizes: Counter[Measure], limits: Mapping[Measure, int]) -> str | None:
    """The first limit that is passed, in words."""
    over = (
        f"{sizes[what]:,} {what}, over the limit of {most:,}" for what, most in limits.items() if sizes[what] > most
    )
    return next(over, None)


def _depth(root: Schema) -> int:
    """Objects and arrays inside each other, through references but not round a cycle."""
    table = targets(root)
    known: dict[str, int] = {}

    def depth(schema: Schema) -> int:
        below = max(map(depth, children(schema)), default=known.get(schema.get("$ref", ""), 0))
        return below + (schema.get("type") in ("object", "array"))

    for group in ir.components({pointer: references(schema) for pointer, schema in table.items()}):
        known |= {pointer: depth(table[pointer]) for pointer in group}
    return known["#"]
