"""What parsing would make of a default. The backend takes its defaults on trust, and Zod 3 parses them."""

from typing import Any

from contractc.api import ir
from contractc_emitters.zod import unions
from contractc_emitters.zod.plan import Plan, has_own_key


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


def needs_parsing(plan: Plan, field: ir.Field) -> bool:
    """A default never goes through steps."""
    is_raw = field.default is not None and not is_parsed(plan, field.default.value, field.type)
    return is_raw and not plan.holds_steps(field.type)


def is_parsed(plan: Plan, data: Any, node: ir.Type) -> bool:
    """Whether a value of a type is surely just what parsing it would give."""
    if data is None or data == []:
        return not _is_branded(plan, node) or (data is None and ir.without_null(node) is not None)
    if _is_branded(plan, node):
        return False
    if not isinstance(data, list | dict):
        return True
    kinds = (ir.Array, ir.Tuple) if isinstance(data, list) else (ir.Map, ir.Object)
    shapes = (one for one in unions.alternatives(plan.contract, node) if isinstance(one, kinds))
    return all(_has_parsed_parts(plan, data, shape) for shape in shapes)


def _has_parsed_parts(plan: Plan, data: Any, node: ir.Type) -> bool:
    if isinstance(node, ir.Object):
        fields = {field.key: field for field in node.fields if has_own_key(field)}
        return all(key in data or field.default is None for key, field in fields.items()) and all(
            is_parsed(plan, item, fields[key].type) if key in fields else node.extra == "allow"
            for key, item in data.items()
        )
    items = data.values() if isinstance(data, dict) else data
    return all(is_parsed(plan, item, child) for item in items for child in ir.children(node))


def _is_branded(plan: Plan, node: ir.Type) -> bool:
    pending = [node] if plan.options.brand else []
    while pending:
        node = pending.pop()
        if isinstance(node, ir.Ref):
            if plan.contract.by_id[node.id].semantic:
                return True
            pending.append(plan.contract.by_id[node.id].type)
        elif isinstance(node, ir.Union | ir.Checked):
            pending += ir.children(node)
    return False
