"""Lowering a schema to the part of JSON Schema that a provider takes.

Every node comes out as one of three: a lone `$ref`, a union, or a single type. A refused constraint becomes words
and a loss. What strict mode cannot hold at all raises `NotStrict`.
"""

import math
import re
from dataclasses import dataclass, replace

from contractc import api
from contractc.api import ir
from contractc_emitters.jsonschema.extras import ASSERTIONS
from contractc_emitters.jsonschema.keywords import NEVER, NULL, OURS, Schema, all_of, any_of
from contractc_emitters.jsonschema.walking import LOGIC, cycles, every, references, targets, without
from contractc_emitters.jsonschema.words import described, noted, phrase
from contractc_emitters.tools.dialects import Subset

_NUMERIC = ("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf")
_CONCERNS = {
    "string": ("minLength", "maxLength", "pattern", "format"),
    "integer": _NUMERIC,
    "number": _NUMERIC,
    "array": ("prefixItems", "items", "contains", "minItems", "maxItems", "uniqueItems"),
    "object": (
        "properties", "required", "additionalProperties", "propertyNames", "patternProperties",
        "minProperties", "maxProperties", "x-source",
    ),
}  # fmt: skip
_TYPED = frozenset(keyword for keywords in _CONCERNS.values() for keyword in keywords)
_TYPES = {type(None): "null", bool: "boolean", int: "integer", float: "number", str: "string", list: "array"}
_SHARED = frozenset({"type", "enum", "description", "properties", "required", "additionalProperties", "items"})
_NOTES = ("title", "deprecated", "default", "examples")

_ESCAPES_AND_CLASSES = re.compile(r"\\[^1-9]|\[(?:\\.|[^\]\\])*\]", re.DOTALL)
_NOT_REGULAR = re.compile(r"\(\?<?[=!]|\\[1-9]")


class NotStrict(Exception):
    """`str()` completes "This tool is not strict, because"."""


@dataclass(frozen=True)
class Place:
    """Where in the source a schema comes from."""

    owner: ir.Definition | ir.Tool
    field: ir.Field | None = None

    def loss(self, who: str, what: str) -> api.Diagnostic:
        message = f"{who} cannot check {what}, so that is in the description. Validate the arguments of each call."
        return api.loss("constraint", message, self.owner, self.field)

    def __str__(self) -> str:
        return f"`{api.loss('', '', self.owner, self.field).subject}`"


class Lowering:
    """Of one tool's arguments, given as a traced schema."""

    def __init__(self, contract: ir.Contract, tool: ir.Tool, root: Schema, subset: Subset) -> None:
        self.contract, self.tool, self.root, self.subset = contract, tool, root, subset
        self.targets, self.cycles = targets(root), cycles(root)
        self.tags = {key for schema in every(root) if _is_union(schema) for key in schema.get("required", ())}
        self.pointer = "#"
        self.losses: list[api.Diagnostic] = []

    def run(self) -> Schema:
        if self.cycles and self.subset.recursion == "none":
            raise NotStrict("its arguments are recursive")
        lowered = []
        for pointer, schema in self.targets.items():
            self.pointer = pointer
            lowered.append(self.lower(schema, Place(self.tool)))
        root, *others = lowered
        return root | {"$defs": dict(zip(self.root["$defs"], others, strict=True))} if others else root

    def lower(self, schema: Schema, place: Place) -> Schema:
        schema = self.without_logic(_with_type(schema), place)
        if "$ref" in schema:
            # Nothing may stand beside a reference.
            beside = self.constrained(without(schema, "$ref", "type"), place, frozenset({"description"}))
            return beside | {"anyOf": [{"$ref": schema["$ref"]}]} if beside else {"$ref": schema["$ref"]}
        if "anyOf" in schema or isinstance(schema.get("type"), list):
            return self.union(schema, place)
        kind = schema.get("type")
        if self.subset.strict and (kind is None or (kind in ("array", "object") and "enum" in schema)):
            raise NotStrict(f"{place} {'has values that are not scalars' if kind else 'takes any value'}")
        if kind == "object":
            schema = self.record(schema, place)
        elif kind == "array":
            schema = self.array(schema, place)
        elif kind in ("integer", "number"):
            schema = self.number(schema)
        return self.constrained(schema, place, _SHARED | self.subset.keywords)

    def without_logic(self, schema: Schema, place: Place) -> Schema:
        logic = {k: schema[k] for k in LOGIC if k in schema and not (k == "anyOf" and _is_union(schema))}
        if not logic:
            return schema
        if self.subset.strict and logic == NEVER and "type" not in schema:
            raise NotStrict(f"{place} takes no value")
        rest = without(schema, *logic)
        # Further patterns have no words yet. All other logic comes from something that has.
        rest = noted(rest, *(phrase("pattern", part["pattern"]) for part in logic.get("allOf", ()) if _is_regex(part)))
        self.losses.append(logic_loss(self.subset.label, rest, self.place_of(schema, place)))
        return rest

    def place_of(self, schema: Schema, place: Place) -> Place:
        return Place(self.contract.by_id[schema["x-source"]]) if "x-source" in schema else place

    def union(self, schema: Schema, place: Place) -> Schema:
        if "anyOf" in schema:
            shared = {keyword: value for keyword, value in schema.items() if keyword in _TYPED}
            # A tag is required of a referenced member where that is lowered.
            members = [all_of(m, without(shared, "required") if "$ref" in m else shared) for m in schema["anyOf"]]
        else:
            members = [member for kind in schema["type"] if (member := _only(kind, schema))]
        lowered: list[Schema] = []
        for member in members:
            member = self.lower(member, place)
            lowered += member["anyOf"] if member.keys() == {"anyOf"} else [member]
        notes = without(schema, "anyOf", "type", "enum", "x-enum-varnames", *_TYPED)
        return self.constrained(notes, place, _SHARED | self.subset.keywords) | {"anyOf": lowered}

    def record(self, schema: Schema, place: Place) -> Schema:
        inner = self.place_of(schema, place)
        node = self.contract.resolve(inner.owner.type) if isinstance(inner.owner, ir.Definition) else None
        fields = {f.key: f for f in node.fields} if "x-source" in schema and isinstance(node, ir.Object) else {}
        extra = schema.get("additionalProperties")
        if self.subset.strict:
            if "x-source" not in schema:
                raise NotStrict(f"{place} is a dictionary with keys of the caller's choosing")
            if extra not in (None, False):
                raise NotStrict(f"{inner} takes keys that it does not declare")
            if nested := [f for f in fields.values() if f.lookup and (f.key,) not in f.lookup]:
                raise NotStrict(f"{replace(inner, field=nested[0])} is found by an alias path")
            extra = False

        table = {key: child for key, child in schema.get("properties", {}).items() if child != NEVER}
        needed = set(schema.get("required", ()))
        if self.pointer != "#" or self.pointer in self.cycles:
            needed |= {key for key in self.tags & table.keys() if table[key].keys() & {"const", "enum"}}
        properties, required, omitted = {}, [], []
        for key, child in table.items():
            at = replace(inner, field=fields.get(key))
            if key in needed and self.subset.recursion == "optional properties" and self.leads_back(child):
                self.losses.append(at.loss(self.subset.label, "that a recursive field is present"))
                child = noted(child, "required")
            elif key in needed:
                required.append(key)
            elif self.subset.all_required:
                required.append(key)
                if not self.takes_null(child):
                    omitted.append(key)
                    child = _or_absent(child)
            properties[key] = self.lower(child, at)

        result = without(schema, "properties", "required", "additionalProperties")
        if properties or "x-source" in schema:
            result |= {"properties": properties, "required": required}
        elif needed:
            result["required"] = schema["required"]
        if extra is not None:
            result["additionalProperties"] = self.lower(extra, inner) if isinstance(extra, dict) else extra
        return result | {"x-omit": omitted} if omitted else result

    def leads_back(self, schema: Schema) -> bool:
        return not self.cycles.get(self.pointer, set()).isdisjoint(references(schema))

    def takes_null(self, schema: Schema) -> bool:
        schema = _with_type(schema)
        if "$ref" in schema:
            return self.takes_null(self.targets[schema["$ref"]])
        if "type" in schema:
            return "null" in schema["type"]
        return "anyOf" not in schema or any(map(self.takes_null, schema["anyOf"]))

    def array(self, schema: Schema, place: Place) -> Schema:
        schema = dict(schema)
        if "prefixItems" in schema and "prefixItems" not in self.subset.keywords:
            positions = schema.pop("prefixItems")
            is_closed = schema.get("maxItems", math.inf) <= len(positions)
            kinds = [*positions, *([] if is_closed else [schema.get("items", {})])]
            schema["items"] = any_of(kinds)
            if any(kind != kinds[0] for kind in kinds):
                self.losses.append(place.loss(self.subset.label, "which type stands at each position of a tuple"))
                schema = noted(schema, phrase("prefixItems", [_outline(item) for item in positions]))
        elif "prefixItems" in schema:
            schema["prefixItems"] = [self.lower(item, place) for item in schema["prefixItems"]]
        if "items" in schema or self.subset.strict:
            schema["items"] = self.lower(schema.get("items", {}), place)
        return schema

    def number(self, schema: Schema) -> Schema:
        """Where only inclusive bounds are taken, give the nearest one."""
        schema = dict(schema)
        for keyword, inclusive, step, tighter in (
            ("exclusiveMinimum", "minimum", 1, max),
            ("exclusiveMaximum", "maximum", -1, min),
        ):
            if keyword in schema and keyword not in self.subset.keywords and inclusive in self.subset.keywords:
                limit = schema[keyword]
                if schema["type"] == "integer" and isinstance(limit, int):
                    limit = schema.pop(keyword) + step
                schema[inclusive] = tighter(limit, schema[inclusive]) if inclusive in schema else limit
        return schema

    def constrained(self, schema: Schema, place: Place, allowed: frozenset[str]) -> Schema:
        """Put into words each keyword that is refused."""
        if "pattern" in schema and "pattern" in allowed:
            # Python's `$` also matches before a last line feed, which no model needs to send.
            schema = schema | {"pattern": schema["pattern"].replace(r"(?=\n?$)", "$")}
        refused = {
            keyword: value
            for keyword, value in schema.items()
            if not (keyword in OURS or (keyword in allowed and self.takes(keyword, value)))
        }
        kept = without(schema, *refused)
        if "minItems" in refused and "minItems" in allowed:
            kept["minItems"] = self.subset.largest_min_items
        if "title" in refused:
            lines = [refused["title"], kept.get("description")]
            kept["description"] = "\n".join(filter(None, dict.fromkeys(lines)))
        if "propertyNames" in refused:
            refused["propertyNames"] = described(refused["propertyNames"])
        lost = {keyword: phrase(keyword, value) for keyword, value in refused.items() if keyword in ASSERTIONS}
        if "pattern" in lost and (said := _spelling_in_words(schema)):
            lost["pattern"] = said
        if lost:
            what = "; ".join(words.rstrip(".") for words in lost.values())
            self.losses.append(place.loss(self.subset.label, f"a constraint ({what})"))
        hints = [
            phrase(k, value) for k, value in without(refused, "title", "deprecated", *lost).items() if value is not None
        ]
        return noted(kept, *lost.values(), *hints)

    def takes(self, keyword: str, value: object) -> bool:
        subset = self.subset
        match keyword, value:
            case "format", str():
                return subset.formats is None or value in subset.formats
            case "minItems", int(count):
                return subset.largest_min_items is None or count <= subset.largest_min_items
            case "enum", list(values):
                return not any(
                    isinstance(v, list | dict) or (isinstance(v, bool) > subset.boolean_enums) for v in values
                )
            case "pattern", str(pattern):
                bare = _ESCAPES_AND_CLASSES.sub("x", pattern)
                counts = [int(count) for count in re.findall(r"([0-9]+),?\}", bare)]
                return not _NOT_REGULAR.search(bare) and max(counts, default=0) <= (subset.largest_repeat or math.inf)
        return True


def logic_loss(who: str, schema: Schema, place: Place) -> api.Diagnostic:
    """For keywords such as `if` and `not`, named by the rules or limits that they came from."""
    rules = [f"the rule `{rule['rule']}`" for rule in schema.get("x-rules", ())]
    limits = "; ".join(words.rstrip(".") for words in schema.get("x-constraints", ()))
    return place.loss(who, " or ".join(rules) or (f"a constraint ({limits})" if limits else "a condition"))


def _is_union(schema: Schema) -> bool:
    """Whether an `anyOf` lists the value's types, rather than conditions on a type that is already given."""
    if "anyOf" not in schema or schema.keys() & {"$ref", "enum", "const", "x-source"}:
        return False
    return "type" not in schema or all(m.keys() & {"$ref", "x-source"} or _is_tagged(m) for m in schema["anyOf"])


def _is_tagged(schema: Schema) -> bool:
    return "type" in schema and _is_union(schema)


def _is_regex(schema: Schema) -> bool:
    return schema.keys() == {"pattern"}


def _spelling_in_words(schema: Schema) -> str | None:
    """What already says, more plainly, what a generated pattern does."""
    return next((words for words in schema.get("x-constraints", ()) if re.match("matches |[A-Z]", words)), None)


def _type_of(value: object) -> str:
    return _TYPES.get(type(value), "object")


def _with_type(schema: Schema) -> Schema:
    """With `enum` for `const`, and the types of its values."""
    if "const" in schema:
        schema = without(schema, "const") | {"enum": [schema["const"]]}
    if "enum" not in schema or "type" in schema:
        return schema
    kinds = list(dict.fromkeys(map(_type_of, schema["enum"])))
    return schema | {"type": kinds if kinds[1:] else kinds[0]}


def _only(kind: str, schema: Schema) -> Schema | None:
    """The part of a schema of several types that concerns one; None if no value is left."""
    part = {"type": kind} | {keyword: schema[keyword] for keyword in _CONCERNS.get(kind, ()) if keyword in schema}
    if "enum" not in schema or (kind == "null" and None in schema["enum"]):
        return part
    kinds = {kind, "integer"} if kind == "number" and "integer" not in schema["type"] else {kind}
    chosen = [index for index, value in enumerate(schema["enum"]) if _type_of(value) in kinds]
    if names := schema.get("x-enum-varnames"):
        part["x-enum-varnames"] = [names[index] for index in chosen if index < len(names)]
    return part | {"enum": [schema["enum"][index] for index in chosen]} if chosen else None


def _or_absent(schema: Schema) -> Schema:
    """An optional property as a required one, where null stands for leaving it out."""
    outer = {keyword: schema[keyword] for keyword in ("description", *_NOTES) if keyword in schema}
    meaning = "null gives the default" if "default" in schema else "null leaves it out"
    return noted(outer | {"anyOf": [without(schema, *outer), NULL]}, meaning)


def _outline(schema: Schema) -> Schema:
    """Enough of a tuple's item to tell it from the others."""
    plain = described(without(schema, "properties", "$ref"))
    return plain | {"type": "object"} if "$ref" in schema else plain
