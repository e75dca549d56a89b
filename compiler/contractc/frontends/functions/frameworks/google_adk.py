"""The tools, toolsets and agents of Google's Agent Development Kit."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from inspect import Parameter
from typing import Any, Never

from typing_extensions import is_typeddict

from contractc.decorator import ToolSettings
from contractc.frontends.functions.found import CallingConvention, DiscoveredTool, Found, Sent, Unlisted, no_function
from contractc.frontends.functions.frameworks.common import awaited, mentions
from contractc.frontends.functions.frameworks.protocol import Framework, Within
from contractc.frontends.pydantic.transports import Transport
from contractc.frontends.python.classes import alternatives, classes, lineage, unadorned, union_of

_PACKAGE = "google.adk"
_TOOL = classes(_PACKAGE, "BaseTool")
_TOOLSET = classes(_PACKAGE, "BaseToolset")


def _result(annotation: Any) -> Sent:
    """A dict is sent as it is, and anything else under `result`."""
    members = list(alternatives(annotation))
    if any(unadorned(each) in (Any, Parameter.empty, object) for each in members):
        return Sent(dict[str, Any])
    bare = [each for each in members if _is_dict(unadorned(each))]
    wrapped = [each for each in members if each not in bare]
    return Sent(union_of(bare) if bare else Never, union_of(wrapped) if wrapped else Never)


def _is_dict(cls: Any) -> bool:
    return is_typeddict(cls) or (isinstance(cls, type) and issubclass(cls, Mapping))


# Its server writes each event by alias and without nulls.
_TRANSPORT = Transport("Adk", by_alias=True, exclude_none=True)
_WIRE = CallingConvention("Google ADK", extra="ignore", keys={}, result=_result, transport=_TRANSPORT)


def _read(value: Any, within: Within) -> Iterable[Found]:
    if lineage(value) & _TOOL:
        return [_tool(value)]
    if lineage(value) & _TOOLSET:
        # ADK's own call servers, as its MCP client does.
        is_own = {cls for cls in lineage(value) if cls[0] == _PACKAGE} == _TOOLSET
        return within(awaited(value.get_tools_with_prefix(None))) if is_own else [Unlisted(value)]
    return _of_agent(value, within)


def _of_agent(agent: Any, within: Within) -> Iterator[Found]:
    for each in getattr(agent, "tools", ()):
        if callable(each) and not any(package == _PACKAGE for package, _ in lineage(each)):
            yield _tool(sys.modules["google.adk.tools.function_tool"].FunctionTool(each))
        else:
            yield from within([each])
    yield from within(agent.sub_agents)


def _tool(tool: Any) -> Found:
    declarer = next(cls for cls in type(tool).__mro__ if "_get_declaration" in vars(cls))
    settings = ToolSettings(description=tool.description or None)
    if declarer.__name__ in ("FunctionTool", "LongRunningFunctionTool"):
        waits = tool._require_confirmation or mentions(tool.func, "request_confirmation")
        wire = replace(_WIRE, hidden=frozenset(tool._ignore_params), fills_rest=False)
        settings = replace(settings, is_interrupt=bool(waits) or None)
        return DiscoveredTool(tool.func, tool.name, registered=True, settings=settings, wire=wire)
    if (_PACKAGE, "McpTool") in lineage(tool):
        return Unlisted(tool)
    if model := getattr(getattr(tool, "agent", None), "input_schema", None):  # An agent, as another's tool.
        return DiscoveredTool(
            no_function, tool.name, registered=True, settings=replace(settings, args=model), wire=_WIRE
        )
    if (declaration := tool._get_declaration()) is None:
        return Unlisted(tool, "has no function or schema to read")
    schema = declaration.parameters_json_schema
    if schema is None and declaration.parameters:
        schema = declaration.parameters.json_schema.model_dump(mode="json", by_alias=True, exclude_none=True)
    wire = replace(_WIRE, args_schema=schema or {"type": "object"}, schema_module=declarer.__module__)
    return DiscoveredTool(no_function, tool.name, registered=True, settings=settings, wire=wire)


FRAMEWORK = Framework(
    _read,
    tools=_TOOL,
    holders=classes(_PACKAGE, "BaseAgent"),
    makers=_TOOLSET,
    injected=classes(_PACKAGE, "Context", "ToolContext"),
)
