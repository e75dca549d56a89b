"""The tools and agents of Strands."""

import collections.abc
import copy
import sys
import typing
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from contractc.decorator import ToolSettings
from contractc.frontends.functions.found import CallingConvention, DiscoveredTool, Found, Sent, Unlisted, no_function
from contractc.frontends.functions.frameworks.common import mentions, refused_by_dumps
from contractc.frontends.functions.frameworks.protocol import Framework, Within
from contractc.frontends.pydantic.transports import Transport
from contractc.frontends.python.classes import alternatives, classes, lineage, unadorned, union_of

_TOOL = classes("strands", "AgentTool")
_STREAMS = (collections.abc.AsyncGenerator, collections.abc.AsyncIterator, collections.abc.AsyncIterable)


def _result(annotation: Any) -> Sent:
    """The text of the result's one block, parsed if it is JSON."""
    if unadorned(annotation) in _STREAMS:  # The last value that it yields.
        annotation = (*typing.get_args(annotation), Any)[0]
    members = list(alternatives(annotation))
    refused = [None if _is_model(unadorned(each)) else refused_by_dumps(each) for each in members]
    if not (cls := next(filter(None, refused), None)):
        return Sent(annotation)
    loss = f"Strands sends a result that holds `{cls.__name__}` as its `str()`, so the contract has only text. "
    sent = union_of([str if is_text else each for each, is_text in zip(members, refused, strict=True)])
    return Sent(sent, loss=loss + "Return one model, or plain JSON data.")


def _is_model(cls: Any) -> bool:
    return isinstance(cls, type) and issubclass(cls, BaseModel)


_WIRE = CallingConvention("Strands", extra="ignore", result=_result, transport=Transport("Strands", by_alias=None))


def _read(value: Any, within: Within) -> Iterable[Found]:
    return [_tool(value)] if lineage(value) & _TOOL else within(value.tool_registry.registry.values())


def _tool(tool: Any) -> Found:
    if ("strands", "MCPAgentTool") in lineage(tool):
        return Unlisted(tool, "comes from an MCP server, and not from the source")
    spec = tool.tool_spec
    schema = _arguments(spec)
    settings = ToolSettings(description=spec.get("description"))
    if ("strands", "DecoratedFunctionTool") not in lineage(tool):
        is_given = ("strands", "PythonAgentTool") in lineage(tool)
        wire = replace(_WIRE, args_schema=schema, schema_module="" if is_given else type(tool).__module__)
        return DiscoveredTool(no_function, tool.tool_name, registered=True, settings=settings, wire=wire)
    about = tool._metadata
    derived, context = about.extract_metadata(), about._context_param
    wire = replace(
        _WIRE,
        hidden=frozenset(filter(None, ("self", "cls", "agent", context))),
        fills_rest=False,
        args_schema=None if _normalized(schema) == _normalized(_arguments(derived)) else schema,
    )
    settings = ToolSettings(
        description=None if settings.description == derived["description"] else settings.description,
        is_interrupt=(bool(context) and mentions(tool._tool_func, "interrupt")) or None,
    )
    return DiscoveredTool(tool._tool_func, tool.tool_name, registered=True, settings=settings, wire=wire)


def _arguments(spec: Any) -> Any:
    return spec["inputSchema"].get("json", spec["inputSchema"])


def _normalized(schema: Any) -> Any:
    """An agent does this to the schemas of its tools, in place."""
    return sys.modules["strands.tools.tools"].normalize_schema(copy.deepcopy(schema))


FRAMEWORK = Framework(
    _read,
    tools=_TOOL,
    holders=classes("strands", "Agent"),
    injected=classes("strands", "ToolContext"),
    envelopes={("strands", "ToolResult"): "untyped"},
)
