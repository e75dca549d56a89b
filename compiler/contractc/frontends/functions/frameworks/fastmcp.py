"""fastmcp's servers and tools, from version 2 on."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic import AliasChoices, AliasPath

from contractc.frontends.functions.found import CallingConvention, DiscoveredTool, Found, Sent, no_function
from contractc.frontends.functions.frameworks.common import awaited
from contractc.frontends.functions.frameworks.mcp import served
from contractc.frontends.functions.frameworks.protocol import Framework, Within
from contractc.frontends.pydantic.transports import Transport
from contractc.frontends.python.classes import classes, lineage
from contractc.frontends.python.exports import is_declaration

if TYPE_CHECKING:
    from contractc.frontends.functions.signature import Parameter, Signature

_SERVER = ("fastmcp", "FastMCP")


def _read(value: Any, within: Within) -> Iterable[Found]:
    if _SERVER not in lineage(value):
        return [_tool(value)] if getattr(value, "enabled", True) else []
    return within(_listed(value))


def _tool(tool: Any) -> DiscoveredTool:
    schema = tool.output_schema

    def result(annotation: Any) -> Sent:
        if schema is None:
            return Sent(Any)
        return Sent(wrapped=annotation) if schema.get("x-fastmcp-wrap-result") else Sent(annotation)

    wire = CallingConvention("fastmcp", result=result, transport=Transport("Fastmcp", by_alias=None))
    if "enabled" in type(tool).model_fields:  # Version 2, which keeps `exclude_args` nowhere but in the schema.
        offered = partial(_offered, frozenset(tool.parameters.get("properties", ())))
        wire = replace(wire, transport=Transport("Fastmcp", by_alias=True), reshape=offered)
    source = _unmounted(tool)
    if ("fastmcp", "FunctionTool") not in lineage(source):
        return served(tool, no_function, replace(wire, args_schema=tool.parameters, result_schema=schema))
    return served(tool, source.fn, replace(wire, result_schema=schema) if _has_own_schema(source) else wire)


def _offered(keys: frozenset[str], signature: "Signature") -> "Signature":
    def marked(parameter: "Parameter") -> "Parameter":
        alias = parameter.field and parameter.field.validation_alias
        is_offered = isinstance(alias, AliasPath | AliasChoices) or not keys.isdisjoint((parameter.name, alias))
        return parameter if is_offered else replace(parameter, injected=True)

    return replace(signature, parameters=tuple(map(marked, signature.parameters)))


def _has_own_schema(tool: Any) -> bool:
    """Whether it was given an `output_schema`. Only making the tool again tells, and a model says more anyway."""
    if tool.output_schema is None or is_declaration(getattr(tool, "return_type", None)):
        return False
    try:
        return bool(type(tool).from_function(tool.fn, name=tool.name).output_schema != tool.output_schema)
    except Exception:  # It needed its `exclude_args`.
        return False


def _listed(server: Any) -> list[Any]:
    """The enabled tools, each in its highest version. Its own `list_tools` leaves out those that need a login."""
    base: Any = next(cls for cls in reversed(type(server).__mro__) if _SERVER in lineage(cls))
    if hasattr(base, "list_tools"):
        tools = filter(sys.modules[base.__module__].is_enabled, awaited(super(base, server).list_tools()))
        highest: dict[str, Any] = {}
        order = sys.modules["fastmcp.utilities.versions"].version_sort_key
        for tool in tools:
            highest[tool.name] = max(highest.get(tool.name, tool), tool, key=order)
        return list(highest.values())
    # In version 2, a mounted server's tool is a shallow copy, whose key is the name that a client sees.
    disabled = {id(tool.parameters): tool for tool in _disabled(server)}
    by_key = awaited(server.get_tools()).items()
    return [tool.model_copy(update={"name": key}) for key, tool in by_key if id(tool.parameters) not in disabled]


def _disabled(server: Any) -> Iterator[Any]:
    yield from (tool for tool in awaited(server.get_tools()).values() if not server._should_enable_component(tool))
    for mounted in getattr(server, "_mounted_servers", ()):
        yield from _disabled(mounted.server)


def _unmounted(tool: Any) -> Any:
    """The tool that a mounted one stands for; None if it is gone."""
    while ("fastmcp", "FastMCPProviderTool") in lineage(tool):
        tool = next((inner for inner in _listed(tool._server) if inner.name == tool._original_name), None)
    return tool


FRAMEWORK = Framework(
    _read,
    tools=classes("fastmcp", "Tool"),
    holders=frozenset({_SERVER}),
    is_optional=False,
    injected=classes("fastmcp", "Context", "UserSession"),
    markers=frozenset(
        {("fastapi", "Depends"), *((each, "Dependency") for each in ("fastmcp", "docket", "uncalled_for"))}
    ),
    envelopes={("fastmcp", "ToolResult"): "untyped"},
)
