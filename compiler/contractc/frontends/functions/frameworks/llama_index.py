"""LlamaIndex's tools, tool specs, agents and workflows of agents."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from contractc.decorator import ToolSettings
from contractc.frontends.functions.found import CallingConvention, DiscoveredTool, Found, Sent, Unlisted, no_function
from contractc.frontends.functions.frameworks.protocol import Framework, Within
from contractc.frontends.pydantic.transports import Transport
from contractc.frontends.python.classes import classes, lineage

_PACKAGE = "llama_index"
# The result is a `ToolOutput`'s `raw_output`, which is what its events carry to a UI.
_WIRE = CallingConvention("LlamaIndex", keys={}, transport=Transport("LlamaIndex", by_alias=None))
_CALLBACK = "Its `callback` may replace the result, so anything is accepted. Return the final value from the function."


def _read(value: Any, within: Within) -> Iterator[Found]:
    kinds = {name for package, name in lineage(value) if package == _PACKAGE}
    if "BaseTool" in kinds:
        yield _tool(value, is_function="FunctionTool" in kinds)
    elif "BaseToolSpec" in kinds:
        yield from within(value.to_tool_list())
    elif "AgentWorkflow" in kinds:
        yield from within(value.agents.values())
    else:
        yield from within(value.tools or ())
        yield from [Unlisted(value.tool_retriever)] if value.tool_retriever else ()


def _tool(tool: Any, *, is_function: bool) -> DiscoveredTool:
    about, wire = tool.metadata, _WIRE
    maker = str(getattr(about.fn_schema, "__module__", _PACKAGE))
    is_generated = is_function and maker == "llama_index.core.tools.utils"
    is_own = maker.partition(".")[0] != _PACKAGE
    if is_function:
        wire = replace(wire, hidden=frozenset(filter(None, (tool.ctx_param_name, *tool.partial_params))))
        wire = replace(wire, result=lambda _: Sent(Any, loss=_CALLBACK)) if tool._callback else wire
    if not (is_generated or is_own):
        wire = replace(wire, args_schema=about.get_parameters_dict(), schema_module=maker)
    # Its own description starts with the signature, and so with the value of each default.
    has_signature = is_function and (about.description or "").startswith(f"{about.name}(")
    settings = ToolSettings(
        description=None if has_signature else about.description, args=about.fn_schema if is_own else None
    )
    name = re.sub(r"[^a-zA-Z0-9_-]", "_", about.get_name())
    return DiscoveredTool(
        tool.real_fn if is_function else no_function, name, registered=True, settings=settings, wire=wire
    )


FRAMEWORK = Framework(
    _read,
    tools=classes(_PACKAGE, "BaseTool"),
    holders=classes(_PACKAGE, "BaseWorkflowAgent", "AgentWorkflow"),
    makers=classes(_PACKAGE, "BaseToolSpec"),
    injected=classes(_PACKAGE, "Context") | classes("workflows", "Context"),
)
