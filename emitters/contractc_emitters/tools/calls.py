"""The way back from a model's call to the real tool and its arguments.

A tool's `shape` is the skeleton of the schema that the model saw. On an object, `x-omit` lists the keys for which
null stands for absence, and `x-keys` has the real names of keys that were respelled.
"""

from collections.abc import Mapping
from typing import Any

from contractc_emitters.jsonschema.keywords import Schema, map_children
from contractc_emitters.jsonschema.walking import every, targets

_MARKS = frozenset({"x-omit", "x-keys"})
_SKELETON = _MARKS | {
    "$ref", "$defs", "type", "const", "enum", "anyOf", "properties", "required", "additionalProperties",
    "prefixItems", "items",
}  # fmt: skip
_TYPES: dict[type, set[str]] = {
    type(None): {"null"},
    bool: {"boolean"},
    int: {"integer", "number"},
    float: {"number"},
    str: {"string"},
    list: {"array"},
    dict: {"object"},
}


def shape_of(schema: Schema) -> Schema | None:
    """None where a call's arguments need no change."""

    def skeleton(schema: Schema) -> Schema:
        return map_children({keyword: value for keyword, value in schema.items() if keyword in _SKELETON}, skeleton)

    return skeleton(schema) if any(inner.keys() & _MARKS for inner in every(schema)) else None


def restore_call(calls: Mapping[str, Any], name: str, arguments: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """The full name of the tool that a model called, and the arguments as that tool takes them.

    `calls` is the content of `<dialect>.calls.json`. A null that stands for an omitted argument is removed, at any
    depth, and a real null stays. Nothing is validated. Raises LookupError for a name that is not in the file.
    """
    if name not in calls["tools"]:
        raise LookupError(f"There is no tool `{name}`.")
    entry = calls["tools"][name]
    shape = entry.get("shape", {})
    return entry["tool"], _Restorer(shape).restore(shape, dict(arguments))[0]


class _Restorer:
    def __init__(self, root: Schema) -> None:
        self.targets = targets(root)
        self.done: dict[tuple[int, int], tuple[Any, int]] = {}
        """Without it, unions inside unions would take exponential time."""

    def restore(self, shape: Schema, value: Any) -> tuple[Any, int]:
        """The real value, and the number of places in which it does not fit the shape."""
        if (key := (id(shape), id(value))) not in self.done:
            self.done[key] = self._restore(shape, value)
        return self.done[key]

    def _restore(self, shape: Schema, value: Any) -> tuple[Any, int]:
        if "$ref" in shape:
            return self.restore(self.targets[shape["$ref"]], value)
        if not _fits(shape, value):
            return value, _WRONG_KIND
        if "anyOf" in shape and not shape.keys() & {"properties", "additionalProperties", "items", "prefixItems"}:
            # Of the members that fit best, one that takes the value as it is keeps its nulls.
            readings = [self.restore(member, value) for member in shape["anyOf"]]
            return min(readings, key=lambda reading: (reading[1], reading[0] != value))
        if isinstance(value, list):
            first, rest = shape.get("prefixItems", ()), shape.get("items", _ANYTHING)
            items = [self.restore(first[at] if at < len(first) else rest, item) for at, item in enumerate(value)]
            return [item for item, _ in items], sum(misfits for _, misfits in items)
        return self._object(shape, value) if isinstance(value, dict) else (value, 0)

    def _object(self, shape: Schema, entries: dict[str, Any]) -> tuple[Any, int]:
        properties, extra = shape.get("properties", {}), shape.get("additionalProperties")
        restored, misfits = {}, len(set(shape.get("required", ())) - entries.keys())
        for key, item in entries.items():
            if item is None and key in shape.get("x-omit", ()):
                continue
            item, more = self.restore(properties.get(key, extra if isinstance(extra, dict) else _ANYTHING), item)
            restored[shape.get("x-keys", {}).get(key, key)] = item
            misfits += more + (extra is False and key not in properties)
        return restored, misfits


_ANYTHING: Schema = {}
_WRONG_KIND = 1000
"""A wrong type or tag counts for more than missing keys do."""


def _fits(shape: Schema, value: Any) -> bool:
    kinds = _TYPES.get(int if isinstance(value, float) and value.is_integer() else type(value), set())
    wanted = shape.get("type", list(kinds))
    options = [shape["const"]] if "const" in shape else shape.get("enum", [value])
    return not kinds.isdisjoint([wanted] if isinstance(wanted, str) else wanted) and value in options
