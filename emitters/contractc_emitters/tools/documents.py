"""The target's options and its file."""

import json
from dataclasses import dataclass

from contractc import api
from contractc.api import ir
from contractc_emitters.jsonschema import schema_for


@dataclass(frozen=True)
class Options:
    pass


def emit(contract: ir.Contract, options: Options) -> api.Output:
    definitions, diagnostics = [], []
    for tool in contract.tools:
        schema, losses = schema_for(contract, tool.args, owner=tool, inline=True)
        schema.pop("title", None)
        definition = {"name": tool.full_name, "description": tool.notes.description, "inputSchema": schema}
        if isinstance(contract.resolve(tool.result), ir.Object | ir.Map):
            definition["outputSchema"], more = schema_for(contract, tool.result, owner=tool, inline=True)
            losses += more
        definitions.append(definition)
        diagnostics += losses
    text = json.dumps(definitions, indent=2, ensure_ascii=False) + "\n"
    return api.Output({"mcp.json": text}, list(dict.fromkeys(diagnostics)))
