"""Schemas about what lies at a path inside a value. The value is known to be an object; what is below it is not."""

from collections.abc import Sequence

from contractc.api import ir
from contractc_emitters.jsonschema.keywords import ANY, NEVER, Schema, all_of, choose, negate
from contractc_emitters.jsonschema.regexes import END

PROTO_PATTERN = f"^__proto__{END}"


def properties(table: dict[str, Schema]) -> Schema:
    """Ajv passes over `__proto__` in `properties`, so that key goes by pattern."""
    plain = {key: schema for key, schema in table.items() if key != "__proto__"}
    schema: Schema = {"properties": plain} if plain else {}
    return schema | {"patternProperties": {PROTO_PATTERN: table["__proto__"]}} if "__proto__" in table else schema


def from_end(path: ir.Path) -> bool:
    """Whether a path has a negative index, which no keyword can follow."""
    return any(isinstance(step, int) and step < 0 for step in path)


def if_present(path: ir.Path, schema: Schema) -> Schema:
    for step in reversed(path if schema else ()):
        schema = properties({step: schema}) if isinstance(step, str) else {"prefixItems": [*[ANY] * step, schema]}
    return schema


def present(path: ir.Path, schema: Schema = ANY) -> Schema:
    for depth, step in reversed(list(enumerate(path))):
        kind, has = ("object", {"required": [step]}) if isinstance(step, str) else ("array", {"minItems": step + 1})
        schema = (
            NEVER if schema == NEVER else all_of({"type": kind} if depth else ANY, if_present((step,), schema), has)
        )
    return schema


def first_present(paths: Sequence[ir.Path], schema: Schema, *, required: bool) -> Schema:
    """The value at the first path that leads anywhere fits. From a negative index on, anything does."""
    rest = NEVER if required else ANY
    for path in reversed(paths):
        if from_end(path):
            rest = ANY
        elif rest == NEVER:
            rest = present(path, schema)
        elif rest == ANY:
            rest = if_present(path, schema)
        else:
            rest = choose(present(path), if_present(path, schema), rest)
    return rest


def supplies(paths: Sequence[ir.Path], index: int) -> Schema:
    """Given that the first key of one path is there, that path may be the first that leads anywhere."""
    path = paths[index]
    leads = ANY if len(path) == 1 or from_end(path) else present(path)
    return all_of(leads, *(negate(present(earlier)) for earlier in paths[:index] if not from_end(earlier)))
