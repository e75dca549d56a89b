"""MCP tool definitions, valid in the 2025-11-25 and 2026-07-28 revisions."""

from typing import Any

from contractc import api
from contractc.api import ir
from contractc_emitters.jsonschema.documents import tool_schema
from contractc_emitters.jsonschema.keywords import Schema
from contractc_emitters.jsonschema.tools import facts_of
from contractc_emitters.jsonschema.types import annotations
from contractc_emitters.tools.walking import LOGIC, without
from contractc_emitters.tools.words import described, tool_description

META_KEY = "contractc/tool"


def definition(contract: ir.Contract, tool: ir.Tool, name: str) -> tuple[dict[str, Any], list[api.Diagnostic]]:
    description, diagnostics = tool_description(tool)

    def schema(type_: ir.Type, notes: Schema) -> Schema:
        whole, losses = tool_schema(contract, type_, tool, "compact", inline=True)
        diagnostics.extend(losses)
        if whole.get("description") == tool.notes.description:
            del whole["description"]
        return described(whole | {"type": "object"} | notes)

    metadata = tool.metadata.value
    tables = {key: metadata.pop(key) for key in ("annotations", "_meta") if key in metadata}
    for key in [key for key, table in tables.items() if not isinstance(table, dict)]:
        message = f"The metadata's `{key}` should be a table, not {tables.pop(key)!r}, and is left out."
        diagnostics.append(api.Diagnostic("tools/metadata", message, subject=tool.full_name, span=tool.span))
    facts = without(facts_of(tool), "metadata", "requires", "ensures") | ({"metadata": metadata} if metadata else {})

    members = {
        "name": name,
        "title": tool.notes.title,
        "description": description,
        "inputSchema": _plain_root({"properties": {}} | schema(tool.args, {})),
        "outputSchema": _is_object(tool.result, contract) and schema(tool.result, annotations(tool.result_notes)),
        "annotations": tables.get("annotations"),
        "_meta": tables.get("_meta", {}) | {META_KEY: facts},
    }
    return {key: value for key, value in members.items() if value}, diagnostics


def _is_object(type_: ir.Type, contract: ir.Contract) -> bool:
    node = contract.resolve(type_)
    if isinstance(node, ir.Union):
        return all(_is_object(member, contract) for member in node.members)
    return isinstance(node, ir.Object | ir.Map)


def _plain_root(schema: Schema) -> Schema:
    """Clients pass the schema on to providers, which refuse these keywords at the root. Under `if` they still hold."""
    if not schema.keys() & {"anyOf", "oneOf", "allOf", "not"}:
        return described(schema)
    logic = {keyword: schema[keyword] for keyword in LOGIC if keyword in schema}
    return described(without(schema, *LOGIC) | {"if": {"type": "object"}, "then": logic})
