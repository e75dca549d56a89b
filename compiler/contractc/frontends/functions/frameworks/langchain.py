"""LangChain's tools and toolkits, and the `ToolNode`s of LangGraph's graphs."""

import typing
from collections.abc import Iterable, Iterator
from dataclasses import replace
from inspect import Parameter
from typing import TYPE_CHECKING, Any

from contractc.decorator import EMPTY_SETTINGS, ToolSettings, declared
from contractc.frontends.functions.found import CallingConvention, DiscoveredTool, Found, Sent, no_function
from contractc.frontends.functions.frameworks.common import refused_by_dumps
from contractc.frontends.functions.frameworks.protocol import Framework, Within
from contractc.frontends.python.classes import classes, lineage

if TYPE_CHECKING:
    from contractc.frontends.functions.signature import Signature

_TOOL = classes("langchain_core", "BaseTool")
_HOLDERS = classes("langgraph", "ToolNode", "Pregel")
_ALIASED = "LangChain shows a language model this field's name, but reads only its alias. Set `validate_by_name`."


def _read(value: Any, within: Within) -> Iterable[Found]:
    kinds = lineage(value)
    if kinds & _TOOL:
        return _tool(value)
    if ("langgraph", "ToolNode") in kinds:
        return within(value.tools_by_name.values())
    if ("langgraph", "Pregel") in kinds:  # A compiled graph, which is what `create_agent` gives.
        return within(node.bound for node in value.nodes.values() if lineage(node.bound) & _HOLDERS)
    return within(value.get_tools())


def _tool(tool: Any) -> Iterator[DiscoveredTool]:
    is_class = isinstance(tool, type)
    cls = tool if is_class else type(tool)
    fields = cls.model_fields
    said = (
        {name: field.default for name, field in fields.items() if not field.is_required()} if is_class else vars(tool)
    )
    if not isinstance(said.get("name"), str):
        return  # A base class for other tools.
    function = said.get("func") or said.get("coroutine")
    if _is_langchains(function):  # It calls a runnable, and its annotations are not that runnable's.
        function = no_function
    schema = said.get("args_schema")
    is_generated = _is_langchains(schema) and function is not no_function
    wire = CallingConvention(
        "langchain",
        extra="ignore",
        hidden=frozenset(("run_manager", "callbacks")),
        keys={"args": "v__args"} if is_generated and "v__args" in getattr(schema, "model_fields", ()) else {},
        fills_rest=not is_generated,
        alias_loss=_ALIASED,
        args_schema=schema if isinstance(schema, dict) else None,
        result=_artifact if said.get("response_format") == "content_and_artifact" else _message,
    )
    if schema is None and ("langchain_core", "Tool") in lineage(cls):
        wire = replace(wire, extra="forbid", reshape=_single_input)
    settings = ToolSettings(
        description=said.get("description") or None,
        args=schema if isinstance(schema, type) and not is_generated else None,
    )
    settings |= declared(cls) or EMPTY_SETTINGS
    found = DiscoveredTool(function or cls._run, said["name"], registered=True, settings=settings, wire=wire)
    yield found if function else replace(found, owner=cls, unbound=True)


def _is_langchains(value: object) -> bool:
    return str(getattr(value, "__module__", "")).startswith("langchain_core.")


def _single_input(signature: "Signature") -> "Signature":
    """A model is asked for one string, whatever the function calls it."""
    first = next(iter(signature.parameters), None) or replace(signature.result, description="", origin=(None, ""))
    text = replace(first, name="__arg1", annotation=str, default=Parameter.empty, field=None, injected=False)
    return replace(signature, parameters=(text,), var_positional=None, var_keyword=None)


def _artifact(annotation: Any) -> Sent:
    parts = typing.get_args(annotation)
    return Sent(parts[1] if typing.get_origin(annotation) is tuple and len(parts) == 2 else Any)


def _message(annotation: Any) -> Sent:
    if cls := refused_by_dumps(annotation):
        loss = f"LangChain sends a result that holds `{cls.__name__}` as its `str()`, not as JSON. "
        return Sent(annotation, loss=loss + 'Return plain JSON data, or use `response_format="content_and_artifact"`.')
    return Sent(annotation)


FRAMEWORK = Framework(
    _read,
    tools=_TOOL,
    tool_classes=_TOOL,
    holders=_HOLDERS,
    makers=classes("langchain_core", "BaseToolkit"),
    is_optional=False,
    injected=classes("langchain_core", "_DirectlyInjectedToolArg", "BaseCallbackManager", "BaseRunManager"),
    injected_unless_optional=classes("langchain_core", "RunnableConfig"),
    markers=classes("langchain_core", "InjectedToolArg"),
    envelopes={("langchain_core", "ToolOutputMixin"): "untyped"},
)
