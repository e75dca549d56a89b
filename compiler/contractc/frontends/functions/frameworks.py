"""The tools of LangChain, `mcp` and `fastmcp`, read from their objects without importing them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from contractc.decorator import EMPTY_SETTINGS, ToolSettings, declared
from contractc.frontends.functions import mcp_compat
from contractc.frontends.functions.found import CallingConvention, DiscoveredTool
from contractc.frontends.functions.injection import lineage
from contractc.frontends.pydantic.transports import Transport

_LANGCHAIN_TOOL = ("langchain_core", "BaseTool")
_MCP_SERVERS = {("mcp", "MCPServer"), ("mcp", "FastMCP")}
_FASTMCP_TOOL = ("fastmcp", "Tool")


def is_server(value: object) -> bool:
    return not issubclass(type(value), type) and bool(lineage(value) & {*_MCP_SERVERS, mcp_compat.FASTMCP_SERVER})


def is_toolkit(value: object) -> bool:
    return not issubclass(type(value), type) and ("langchain_core", "BaseToolkit") in lineage(value)


def is_framework_tool(value: object) -> bool:
    """A LangChain tool may be written as a class."""
    kinds = lineage(value)
    return _LANGCHAIN_TOOL in kinds or (_FASTMCP_TOOL in kinds and not isinstance(value, type))


def framework_tools(value: Any) -> Iterator[DiscoveredTool]:
    """Those of a server, or the one that a framework's tool is."""
    kinds = lineage(value)
    if _LANGCHAIN_TOOL in kinds:
        yield from _langchain(value)
    elif _FASTMCP_TOOL in kinds:
        yield from [_fastmcp(value)] if getattr(value, "enabled", True) else ()
    elif mcp_compat.FASTMCP_SERVER in kinds:
        for tool in mcp_compat.fastmcp_tools(value):
            found = _fastmcp(tool)
            yield replace(found, settings=found.settings | (declared(tool) or EMPTY_SETTINGS))
    else:
        yield from map(_mcp, mcp_compat.mcp_tools(value))


def _langchain(tool: Any) -> Iterator[DiscoveredTool]:
    is_class = isinstance(tool, type)
    cls = tool if is_class else type(tool)
    fields = cls.model_fields
    said = (
        {name: field.default for name, field in fields.items() if not field.is_required()} if is_class else vars(tool)
    )
    if not isinstance(said.get("name"), str):
        return  # A base class for other tools.
    function = said.get("func") or said.get("coroutine")
    schema = said.get("args_schema")
    is_generated = str(getattr(schema, "__module__", "")).startswith("langchain_core.")
    wire = CallingConvention(
        "langchain",
        extra="ignore",
        hidden=frozenset(("run_manager", "callbacks")),
        keys={"args": "v__args"} if is_generated and "v__args" in getattr(schema, "model_fields", ()) else {},
        fills_rest=not is_generated,
        result="artifact" if said.get("response_format") == "content_and_artifact" else "message",
    )
    if isinstance(schema, dict):
        loss = "`args_schema` is a JSON Schema, which is not read, so the function's parameters stand for it. "
        wire = replace(wire, loss=loss + "Give it a Pydantic model.")
    settings = ToolSettings(
        description=said.get("description") or None,
        args=schema if isinstance(schema, type) and not is_generated else None,
    )
    settings |= declared(cls) or EMPTY_SETTINGS
    found = DiscoveredTool(function or cls._run, said["name"], registered=True, settings=settings, wire=wire)
    yield found if function else replace(found, owner=cls, unbound=True)


def _mcp(tool: Any) -> DiscoveredTool:
    about = tool.fn_metadata
    structured = getattr(about, "output_schema", None) is not None
    wire = CallingConvention(
        "mcp",
        extra="ignore",
        hidden=frozenset(filter(None, (tool.context_kwarg, *getattr(tool, "resolved_params", ())))),
        result="unstructured" if not structured else "wrapped" if about.wrap_output else "bare",
        result_model=about.output_model if structured else None,
        transport=Transport("Mcp", by_alias=True),
    )
    return _served(tool, tool.fn, wire)


def _fastmcp(tool: Any) -> DiscoveredTool:
    schema = tool.output_schema
    wire = CallingConvention(
        "fastmcp",
        result="unstructured" if schema is None else "wrapped" if schema.get("x-fastmcp-wrap-result") else "bare",
        transport=Transport("Fastmcp", by_alias=None),
    )
    if mcp_compat.is_fastmcp_2(tool):  # Which keeps `exclude_args` nowhere but in the schema.
        offered = frozenset(tool.parameters.get("properties", ()))
        wire = replace(wire, transport=Transport("Fastmcp", by_alias=True), offered=offered)
    source = mcp_compat.unmounted(tool)
    if ("fastmcp", "FunctionTool") in lineage(source):
        return _served(tool, source.fn, wire)
    loss = "The tool is not a plain function, so any arguments are accepted. Name a model as its `args`."
    return _served(tool, lambda **arguments: None, replace(wire, loss=loss))


def _served(tool: Any, function: Any, wire: CallingConvention) -> DiscoveredTool:
    hints = tool.annotations
    hints = hints.model_dump(mode="json", by_alias=True, exclude_none=True) if hasattr(hints, "model_dump") else hints
    # fastmcp keeps its own notes there, such as a hash of the server's address in memory.
    meta = {key: value for key, value in (getattr(tool, "meta", None) or {}).items() if key != "fastmcp"}
    metadata = {key: value for key, value in (("annotations", hints), ("_meta", meta)) if value}
    settings = ToolSettings(description=tool.description or None, metadata=metadata or None)
    title = getattr(tool, "title", None) or (hints or {}).get("title", "")
    return DiscoveredTool(function, tool.name, registered=True, settings=settings, title=title, wire=wire)
