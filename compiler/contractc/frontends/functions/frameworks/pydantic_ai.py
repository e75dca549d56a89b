"""pydantic-ai's tools, toolsets and agents."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from contractc import ir
from contractc.decorator import ToolSettings
from contractc.frontends.functions.found import CallingConvention, DiscoveredTool, Found, Unlisted, no_function
from contractc.frontends.functions.frameworks.common import as_list, mentions, overrides
from contractc.frontends.functions.frameworks.protocol import Framework, Within
from contractc.frontends.pydantic.transports import Transport
from contractc.frontends.python.classes import classes, lineage

if TYPE_CHECKING:
    from contractc.frontends.functions.signature import Signature

_PACKAGE = "pydantic_ai"
# A language model gets results by alias, but a UI and the saved messages do not.
_WIRE = CallingConvention("pydantic-ai", transport=Transport("PydanticAi", by_alias=None))
_PREPARED = ir.Gap(
    "loss/arguments",
    "A hook prepares this tool for each step, and may change what a model is shown. The contract has it as declared.",
)
_VALIDATED = ir.Gap(
    "loss/validator", "Its `args_validator` runs only in the backend. Put the check in the parameters' types."
)


def _read(value: Any, within: Within) -> Iterable[Found]:
    kinds = {name for package, name in lineage(value) if package == _PACKAGE}
    if "Tool" in kinds:
        return [_tool(value)]
    if "AbstractAgent" in kinds:
        found = within(value.toolsets)
        return _prepared(found) if _prepares(value) else found
    if "ExternalToolset" in kinds:
        return map(_external, value.tool_defs)
    if "WrapperToolset" in kinds:
        found = _wrapped(value, kinds, within([value.wrapped]))
    elif "CombinedToolset" in kinds:
        found = within(value.toolsets)
    elif "FunctionToolset" in kinds:
        found = within(value.tools.values())
    else:
        return [Unlisted(value)]
    return _prepared(found) if overrides(value, _PACKAGE, "get_tools") else found


def _tool(tool: Any) -> DiscoveredTool:
    about = tool.function_schema
    gaps = [_PREPARED] if tool.prepare else []
    gaps += [_VALIDATED] if getattr(tool, "args_validator", None) else []
    wire = replace(_WIRE, reshape=partial(_reshaped, tool.takes_ctx), flattened=about.single_arg_name, gaps=tuple(gaps))
    description = tool.description
    if getattr(about.validator, "title", None) == "any":  # From `Tool.from_schema`.
        wire = replace(wire, args_schema=about.json_schema)
    elif description == about.description and not (wire.flattened and not tool.function.__doc__):
        description = None  # Its own rendering of the docstring. With none, it takes the model's.
    waits = tool.requires_approval or mentions(tool.function, "ApprovalRequired")
    settings = ToolSettings(description=description, is_interrupt=waits or None)
    return DiscoveredTool(tool.function, tool.name, registered=True, settings=settings, wire=wire)


def _reshaped(takes_context: bool, signature: "Signature") -> "Signature":
    parameters = list(signature.parameters)
    if takes_context and parameters:  # It needs no annotation.
        parameters[0] = replace(parameters[0], injected=True)
    parameters += [as_list(signature.var_positional)] if signature.var_positional else []
    return replace(signature, parameters=tuple(parameters), var_positional=None)


def _external(definition: Any) -> DiscoveredTool:
    """One that the caller runs, such as a browser."""
    wire = replace(_WIRE, args_schema=definition.parameters_json_schema)
    settings = ToolSettings(description=definition.description)
    return DiscoveredTool(no_function, definition.name, registered=True, settings=settings, wire=wire)


def _wrapped(toolset: Any, kinds: set[str], found: Iterable[Found]) -> Iterator[Found]:
    renamed = {old: new for new, old in toolset.name_map.items()} if "RenamedToolset" in kinds else {}
    prefix = f"{toolset.prefix}_" if "PrefixedToolset" in kinds else ""
    # Its subclasses only set flags.
    for each in _prepared(found) if type(toolset).__name__ == "PreparedToolset" else found:
        if isinstance(each, DiscoveredTool):
            settings = (
                replace(each.settings, is_interrupt=True) if "ApprovalRequiredToolset" in kinds else each.settings
            )
            each = replace(each, name=prefix + renamed.get(each.name, each.name), settings=settings)
        yield each


def _prepared(found: Iterable[Found]) -> Iterator[Found]:
    for each in found:
        if isinstance(each, DiscoveredTool) and _PREPARED not in each.wire.gaps:
            each = replace(each, wire=replace(each.wire, gaps=(*each.wire.gaps, _PREPARED)))
        yield each


def _prepares(agent: Any) -> bool:
    """Whether one of its capabilities edits the definitions of its tools."""
    capabilities: list[Any] = []
    if root := getattr(agent, "root_capability", None):
        root.apply(capabilities.append)
    return any(
        (_PACKAGE, "PrepareTools") in lineage(each)
        or ((_PACKAGE, "Hooks") in lineage(each) and each._registry.get("prepare_tools"))
        or overrides(each, _PACKAGE, "prepare_tools", "get_wrapper_toolset")
        for each in capabilities
    )


FRAMEWORK = Framework(
    _read,
    tools=classes(_PACKAGE, "Tool"),
    holders=classes(_PACKAGE, "AbstractToolset", "AbstractAgent"),
    injected=classes(_PACKAGE, "RunContext"),
    envelopes={(_PACKAGE, "ToolReturn"): "generic"},
)
