"""MCP tool definitions, valid in the 2025-11-25 and 2026-07-28 revisions."""

from typing import Any

from contractc import api
from contractc.api import ir
from contractc_emitters.jsonschema.offered import offered_schemas
from contractc_emitters.jsonschema.tools import facts_of
from contractc_emitters.jsonschema.walking import without
from contractc_emitters.jsonschema.words import tool_description

META_KEY = "contractc/tool"


def definition(contract: ir.Contract, tool: ir.Tool, name: str) -> tuple[dict[str, Any], list[api.Diagnostic]]:
    description, diagnostics = tool_description(tool)
    schemas, losses = offered_schemas(contract, tool)
    diagnostics += losses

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
        **schemas,
        "annotations": tables.get("annotations"),
        "_meta": tables.get("_meta", {}) | {META_KEY: facts},
    }
    return {key: value for key, value in members.items() if value}, diagnostics
