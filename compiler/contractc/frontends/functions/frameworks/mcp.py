"""The servers of the MCP SDK, versions 1 and 2."""

from collections.abc import Iterable
from typing import Any

from contractc.decorator import ToolSettings
from contractc.frontends.functions.found import CallingConvention, DiscoveredTool, Found, Sent
from contractc.frontends.functions.frameworks.protocol import Framework, Within
from contractc.frontends.pydantic.transports import Transport
from contractc.frontends.python.classes import classes
from contractc.frontends.python.exports import is_declaration

_PACKAGES = ("mcp", "mcp_types")


def _read(server: Any, within: Within) -> Iterable[Found]:
    return map(_tool, server._tool_manager.list_tools())  # The public list has no functions.


def _tool(tool: Any) -> DiscoveredTool:
    about = tool.fn_metadata
    model = about.output_model if getattr(about, "output_schema", None) is not None else None

    def result(annotation: Any) -> Sent:
        if model is None:
            return Sent(Any)
        if about.wrap_output:
            return Sent(wrapped=annotation)
        is_plain_class = isinstance(annotation, type) and annotation is not Any and not is_declaration(annotation)
        return Sent(model if is_plain_class else annotation)  # It makes a model of a plain class's annotations.

    wire = CallingConvention(
        "mcp",
        extra="ignore",
        hidden=frozenset(filter(None, (tool.context_kwarg, *getattr(tool, "resolved_params", ())))),
        result=result,
        result_model=model,
        transport=Transport("Mcp", by_alias=True),
    )
    return served(tool, tool.fn, wire)


def served(tool: Any, function: Any, wire: CallingConvention) -> DiscoveredTool:
    """With what the protocol lets any server say of a tool."""
    hints = tool.annotations
    hints = hints.model_dump(mode="json", by_alias=True, exclude_none=True) if hasattr(hints, "model_dump") else hints
    # fastmcp keeps its own notes there, such as a hash of the server's address in memory.
    meta = {key: value for key, value in (getattr(tool, "meta", None) or {}).items() if key != "fastmcp"}
    metadata = {key: value for key, value in (("annotations", hints), ("_meta", meta)) if value}
    settings = ToolSettings(description=tool.description or None, metadata=metadata or None)
    title = getattr(tool, "title", None) or (hints or {}).get("title", "")
    return DiscoveredTool(function, tool.name, registered=True, settings=settings, title=title, wire=wire)


FRAMEWORK = Framework(
    _read,
    holders=classes("mcp", "MCPServer", "FastMCP"),
    is_optional=False,
    injected=classes("mcp", "Context"),
    markers=classes("mcp", "Resolve"),
    envelopes={
        **{(package, "CallToolResult"): "untyped" for package in _PACKAGES},
        **{(package, "InputRequiredResult"): "question" for package in _PACKAGES},
    },
)
