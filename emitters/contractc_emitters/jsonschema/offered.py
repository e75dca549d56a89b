"""The compact schemas with which a tool is offered to a model, as MCP names them."""

from contractc import api
from contractc.api import ir
from contractc_emitters.jsonschema.documents import tool_schema
from contractc_emitters.jsonschema.keywords import Schema
from contractc_emitters.jsonschema.types import annotations
from contractc_emitters.jsonschema.walking import LOGIC, without
from contractc_emitters.jsonschema.words import described


def offered_schemas(contract: ir.Contract, tool: ir.Tool) -> tuple[dict[str, Schema], list[api.Diagnostic]]:
    """`inputSchema`, and `outputSchema` where the result is an object."""
    diagnostics: list[api.Diagnostic] = []

    def schema(type_: ir.Type, notes: Schema) -> Schema:
        whole, losses = tool_schema(contract, type_, tool, "compact", inline=True)
        diagnostics.extend(losses)
        if whole.get("description") == tool.notes.description:
            del whole["description"]
        return described(whole | {"type": "object"} | notes)

    schemas = {"inputSchema": _plain_root({"properties": {}} | schema(tool.args, {}))}
    if _is_object(tool.result, contract):
        schemas["outputSchema"] = schema(tool.result, annotations(tool.result_notes))
    return schemas, diagnostics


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
