"""Telling that a default is surely valid. Zod 3 parses its defaults, where the backend takes them on trust."""

from typing import Any

from contractc.api import ir


def surely_fits(contract: ir.Contract, data: Any, node: ir.Type) -> bool:
    """Whether parsing leaves a value as it is. Anything that takes more than a glance does not count."""
    match node:
        case ir.Ref():
            return surely_fits(contract, data, contract.by_id[node.id].type)
        case ir.Union() if data is None:
            return ir.Null() in node.members
        case ir.Union():
            return node.tag is None and any(surely_fits(contract, data, member) for member in node.members)
        case ir.Literal():
            return ir.Json.of(data) in node.values
        case ir.Boolean():
            return isinstance(data, bool)
        case ir.Null() | ir.Unknown():
            return data is None
        case ir.Integer() | ir.Number() if type(data) is int or (type(data) is float and node.kind == "number"):
            is_above = not node.min or data > node.min.value or (data == node.min.value and node.min.inclusive)
            is_below = not node.max or data < node.max.value or (data == node.max.value and node.max.inclusive)
            return is_above and is_below and not node.multiple_of
        case ir.String(format=None, patterns=(), trimmed=False) if isinstance(data, str):
            return _has_length(data, node)
        case ir.Array(is_set=False) if isinstance(data, list):
            return _has_length(data, node) and all(surely_fits(contract, item, node.item) for item in data)
        case ir.Array() | ir.Map():
            return data == ([] if node.kind == "array" else {}) and _has_length(data, node)
    return False


def _has_length(data: Any, node: ir.String | ir.Array | ir.Map) -> bool:
    return (node.min_length or 0) <= len(data) and (node.max_length is None or len(data) <= node.max_length)
