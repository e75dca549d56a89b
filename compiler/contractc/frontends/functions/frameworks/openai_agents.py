"""The tools and agents of openai-agents."""

import typing
from collections.abc import Iterable, Iterator
from dataclasses import replace
from inspect import Parameter
from types import GenericAlias
from typing import TYPE_CHECKING, Any

from contractc.decorator import ToolSettings
from contractc.frontends.functions.found import CallingConvention, DiscoveredTool, Found, Sent, Unlisted, no_function
from contractc.frontends.functions.frameworks.common import as_list
from contractc.frontends.functions.frameworks.protocol import Framework, Within
from contractc.frontends.pydantic.transports import Transport
from contractc.frontends.python.classes import alternatives, classes, lineage, unadorned

if TYPE_CHECKING:
    from contractc.frontends.functions.signature import Signature

_TOOL = classes("agents", "FunctionTool")
_AGENT = classes("agents", "AgentBase")
_CONTENT = classes(
    "agents", *(f"ToolOutput{kind}{form}" for kind in ("Text", "Image", "FileContent") for form in ("", "Dict"))
)
_READABLE_AS_TEXT = (str, int, float, type(None))


def _read(value: Any, within: Within) -> Iterator[Found]:
    if lineage(value) & _TOOL:
        yield from [_tool(value)] if value.is_enabled else ()
        return
    yield from within(value.tools)
    yield from map(Unlisted, value.mcp_servers)
    yield from within(_handed_to(value))


def _handed_to(agent: Any) -> Iterable[Any]:
    """The agents that may take over the conversation. A `Handoff` holds its own weakly."""
    for each in getattr(agent, "handoffs", ()):
        reference = getattr(each, "_agent_ref", None)
        yield (reference and reference()) or each


def _tool(tool: Any) -> DiscoveredTool:
    function = getattr(tool, "__wrapped__", no_function)
    wire = CallingConvention("openai-agents", extra="ignore", reshape=_reshaped, result=_text)
    if function is no_function:
        module = "agents.agent" if getattr(tool, "_is_agent_tool", False) else ""
        wire = replace(wire, reshape=None, args_schema=tool.params_json_schema, schema_module=module)
    elif tool.params_json_schema.get("additionalProperties") is False and not tool.strict_json_schema:
        wire = replace(wire, extra="forbid")  # It takes `**` arguments, under a key of their own.
    if adapter := getattr(tool, "_output_type_adapter", None):
        model = adapter._type
        wire = replace(wire, result=lambda _: Sent(model), result_model=model, transport=Transport("OpenaiAgents"))
    elif schema := getattr(tool, "output_json_schema", None):
        wire = replace(wire, result=lambda _: Sent(dict[str, Any]), result_schema=schema)
    settings = ToolSettings(
        description=tool.description,
        is_interrupt=bool(getattr(tool, "needs_approval", False)) or None,
    )
    name = getattr(tool, "qualified_name", tool.name)
    return DiscoveredTool(function, name, registered=True, settings=settings, wire=wire)


def _reshaped(signature: "Signature") -> "Signature":
    """`*` and `**` parameters are optional keys, for a list and for an object."""
    parameters = list(signature.parameters)
    if many := signature.var_positional:
        parameters.append(replace(as_list(many), required=False))
    if rest := signature.var_keyword:
        values = Any if rest.annotation is Parameter.empty else rest.annotation
        parameters.append(replace(rest, annotation=GenericAlias(dict, (str, values)), field=None, required=False))
    return replace(signature, parameters=tuple(parameters), var_positional=None, var_keyword=None)


def _text(annotation: Any) -> Sent:
    """With no `output_type`, it sends the `str()` of anything but its own blocks of content."""
    members = list(alternatives(type(None) if annotation is None else annotation))
    items = [item for member in members for part in typing.get_args(member) for item in alternatives(part)]
    if annotation in (Any, Parameter.empty) or any(lineage(unadorned(each)) & _CONTENT for each in (*members, *items)):
        return Sent(Any)
    kinds = [unadorned(member) for member in members]
    if all(kind is typing.Literal or kind is str for kind in kinds) and all(isinstance(each, str) for each in items):
        return Sent(annotation)
    if all(
        kind is typing.Literal or (isinstance(kind, type) and issubclass(kind, _READABLE_AS_TEXT)) for kind in kinds
    ):
        return Sent(str)
    loss = "openai-agents sends this result as its `str()`, so the contract has only text. "
    return Sent(str, loss=loss + "Give `function_tool` an `output_type` to have it sent as JSON.")


FRAMEWORK = Framework(_read, tools=_TOOL, holders=_AGENT, peers=_AGENT, injected=classes("agents", "RunContextWrapper"))
