"""A catalog as a read-only MCP server. It needs the package `mcp`."""

import inspect
import json
from collections.abc import Callable, Mapping
from importlib.metadata import version
from typing import Any, TextIO

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from contractc.commands.catalog.catalog import Catalog
from contractc.commands.catalog.mcp_compat import invalid_request, server_of

_NAME = {"type": "string", "description": "The name of a type, tool or route, as list_contracts gives it."}
_VIEW = {
    "type": "string",
    "enum": ["input", "output"],
    "default": "input",
    "description": "What is accepted, or what is sent back, such as a tool's result.",
}
_VALUE = {"description": "The JSON value itself, not a string that holds it."}
_PARAMETERS: Mapping[str, Mapping[str, Mapping[str, Any]]] = {
    "list_contracts": {},
    "get_schema": {"name": _NAME, "view": _VIEW},
    "validate": {"name": _NAME, "value": _VALUE},
}


def serve(catalog: Catalog, incoming: TextIO, outgoing: TextIO) -> None:
    """Answer until the client hangs up."""
    server = _server(catalog)

    async def run() -> None:
        async with stdio_server(anyio.wrap_file(incoming), anyio.wrap_file(outgoing)) as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    anyio.run(run)


def _server(catalog: Catalog) -> Server[Any]:
    """On the low-level class, because `MCPServer` would read the string value `"null"` or `"[]"` as JSON."""

    async def call(name: str, arguments: Mapping[str, Any]) -> types.CallToolResult:
        if name not in _PARAMETERS:
            raise invalid_request(f"There is no tool `{name}`, only {', '.join(_PARAMETERS)}.")
        if fault := _fault(arguments, _PARAMETERS[name]):
            return _failure(fault)
        try:
            # Off the event loop, as a validator may block, or start a loop of its own.
            answer = await anyio.to_thread.run_sync(lambda: getattr(catalog, name)(**arguments))
        except LookupError as cause:
            return _failure(str(cause))
        text = _sendable(json.dumps({"contracts": answer} if isinstance(answer, list) else answer, ensure_ascii=False))
        return _reply(text, structuredContent=json.loads(text))

    tools = [_tool(name, getattr(catalog, name)) for name in _PARAMETERS]
    return server_of("contractc", version("contractc"), catalog.instructions, tools, call)


def _tool(name: str, function: Callable[..., object]) -> types.Tool:
    parameters = _PARAMETERS[name]
    required = [key for key, schema in parameters.items() if "default" not in schema]
    schema = {"type": "object", "properties": parameters, "required": required, "additionalProperties": False}
    hints = {"readOnlyHint": True, "destructiveHint": False, "idempotentHint": True, "openWorldHint": False}
    text = " ".join((inspect.getdoc(function) or "").partition("Args:")[0].split())
    return types.Tool.model_validate({"name": name, "description": text, "inputSchema": schema, "annotations": hints})


def _fault(arguments: Mapping[str, Any], parameters: Mapping[str, Mapping[str, Any]]) -> str | None:
    for key in arguments:
        if key not in parameters:
            return f"There is no argument `{key}`. This tool takes {', '.join(parameters) or 'none'}."
    for key, schema in parameters.items():
        value = arguments.get(key, schema.get("default"))
        if key not in arguments and "default" not in schema:
            return f"The argument `{key}` is missing."
        if "type" in schema and not (isinstance(value, str) and value in schema.get("enum", [value])):
            return f"`{key}` should be {' or '.join(schema.get('enum', ['a string']))}."
    return None


def _failure(message: str) -> types.CallToolResult:
    return _reply(_sendable(message), isError=True)


def _reply(text: str, **more: object) -> types.CallToolResult:
    """By the names on the wire, which both major versions of the SDK read."""
    return types.CallToolResult.model_validate({"content": [{"type": "text", "text": text}], **more})


def _sendable(text: str) -> str:
    """A lone surrogate, as a docstring may hold, would break the stream."""
    return text.encode("utf-8", "replace").decode("utf-8")
