"""The registry's tables for talking to a model. They are plain data, so a bundler drops any that is not used."""

from typing import Any
from urllib.parse import quote

from contractc.api import ir
from contractc_emitters.jsonschema.names import TOOL_NAMES, legal_names
from contractc_emitters.jsonschema.offered import offered_schemas
from contractc_emitters.zod.plan import has_own_key, used_by

Shape = dict[str, Any]

_KINDS = {"integer": "number", "number": "number", "null": "null", "boolean": "boolean"}


def json_schemas(contract: ir.Contract) -> dict[str, dict[str, Shape]]:
    """Their losses are not reported, because the Zod schemas still check what these leave out."""
    return {tool.full_name: offered_schemas(contract, tool)[0] for tool in contract.tools}


def spellings(contract: ir.Contract) -> dict[str, str]:
    """The tool that each provider's spelling stands for, unless providers disagree."""
    names = [tool.full_name for tool in contract.tools]
    meanings: dict[str, set[str]] = {}
    for spelling in TOOL_NAMES.values():
        for name, seen in legal_names(names, spelling).items():
            meanings.setdefault(seen, set()).add(name)
    return {seen: min(real) for seen, real in sorted(meanings.items()) if len(real) == 1 and seen not in real}


def shapes(contract: ir.Contract) -> Shape:
    """What the static types say of each tool's arguments, which is all that can be asked of a part of them."""
    reached = used_by(contract, (tool.args for tool in contract.tools))
    return {
        "properties": {tool.full_name: _shape(contract, tool.args) for tool in contract.tools},
        "$defs": {d.name: _shape(contract, d.type) for d in contract.definitions if d.id in reached},
    }


def _shape(contract: ir.Contract, node: ir.Type) -> Shape:
    match node:
        case ir.Ref():
            return {"$ref": f"#/$defs/{quote(contract.by_id[node.id].name)}"}
        case ir.Checked():
            return _shape(contract, node.inner)
        case ir.Unknown() | ir.Opaque():
            return {}
        case ir.Never():
            return {"enum": []}
        case ir.Literal():
            return {"enum": [value.value for value in node.values]}
        case ir.Decimal() if node.numbers:
            return {"type": ["string", "number"]}
        case ir.Union():
            return {"anyOf": [_shape(contract, member) for member in node.members]}
        case ir.Array():
            return {"type": "array", "items": _shape(contract, node.item)}
        case ir.Tuple():
            rest = {"items": _shape(contract, node.rest)} if node.rest else {}
            return {"type": "array", "prefixItems": [_shape(contract, item) for item in node.items], **rest}
        case ir.Map():
            return {"type": "object", "additionalProperties": _shape(contract, node.value)}
        case ir.Object():
            return _object(contract, node)
    return {"type": _KINDS.get(node.kind, "string")}


def _object(contract: ir.Contract, node: ir.Object) -> Shape:
    fields = {field.key: field for field in node.fields if has_own_key(field)}
    shape = {"type": "object", "properties": {key: _shape(contract, field.type) for key, field in fields.items()}}
    if node.extra == "allow":
        shape["additionalProperties"] = _shape(contract, node.extra_type or ir.Unknown())
    aliases = {
        path[0]: key for key, field in fields.items() for path in field.lookup if not path[1:] and path[0] not in fields
    }
    return shape | {"x-keys": aliases} if aliases else shape
