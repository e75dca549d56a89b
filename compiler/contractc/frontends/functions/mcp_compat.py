"""Every use of the private API of `mcp` and `fastmcp`, and where their major versions keep a server's tools."""

import sys
from collections.abc import Coroutine, Iterator
from typing import Any

from contractc.frontends.functions.injection import lineage

FASTMCP_SERVER = ("fastmcp", "FastMCP")


def mcp_tools(server: Any) -> list[Any]:
    """The public list has no functions."""
    return list(server._tool_manager.list_tools())


def fastmcp_tools(server: Any) -> list[Any]:
    """The enabled tools. The server's own `list_tools` would leave out those that need a login."""
    base: Any = next(cls for cls in reversed(type(server).__mro__) if FASTMCP_SERVER in lineage(cls))
    if hasattr(base, "list_tools"):
        return list(filter(sys.modules[base.__module__].is_enabled, _awaited(super(base, server).list_tools())))
    # In version 2, a mounted server's tool is a shallow copy, whose key is the name that a client sees.
    disabled = {id(tool.parameters): tool for tool in _disabled(server)}
    tools = _awaited(server.get_tools()).items()
    return [tool.model_copy(update={"name": key}) for key, tool in tools if id(tool.parameters) not in disabled]


def _disabled(server: Any) -> Iterator[Any]:
    yield from (tool for tool in _awaited(server.get_tools()).values() if not server._should_enable_component(tool))
    for mounted in getattr(server, "_mounted_servers", ()):
        yield from _disabled(mounted.server)


def is_fastmcp_2(tool: Any) -> bool:
    """Later versions keep that switch on the server."""
    return "enabled" in type(tool).model_fields


def unmounted(tool: Any) -> Any:
    """The fastmcp tool that a mounted one stands for; None if it is gone."""
    while ("fastmcp", "FastMCPProviderTool") in lineage(tool):
        tool = next((inner for inner in fastmcp_tools(tool._server) if inner.name == tool._original_name), None)
    return tool


def _awaited(call: Coroutine[Any, Any, Any]) -> Any:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as thread:  # This one may be running an event loop.
        return thread.submit(asyncio.run, call).result()
