"""Making a low-level server in either major version of the MCP SDK, since the user's backend decides which it is."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import mcp
from mcp import types
from mcp.server import Server

Call = Callable[[str, Mapping[str, Any]], Awaitable[types.CallToolResult]]

_IS_1 = hasattr(Server, "call_tool")


def server_of(name: str, version: str, instructions: str, tools: list[types.Tool], call: Call) -> Server[Any]:
    async def listed(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def called(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        return await call(params.name, params.arguments or {})

    if not _IS_1:
        return Server(name, version=version, instructions=instructions, on_list_tools=listed, on_call_tool=called)
    server: Server[Any] = Server(name, version=version, instructions=instructions)
    handlers = vars(server)["request_handlers"]
    handlers[types.ListToolsRequest] = listed
    handlers[types.CallToolRequest] = lambda request: called(None, request.params)
    return server


def invalid_request(message: str) -> Exception:
    if _IS_1:
        return vars(mcp)["McpError"](types.ErrorData(code=types.INVALID_PARAMS, message=message))  # type: ignore[no-any-return]
    return mcp.MCPError(types.INVALID_PARAMS, message)
