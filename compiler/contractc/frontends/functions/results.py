"""What reaches the caller of a tool, given what the function returns and the framework between them."""

import collections.abc
import functools
import operator
import types
import typing
from typing import Annotated, Any

from typing_extensions import is_typeddict

from contractc.frontends.functions.found import CallingConvention
from contractc.frontends.functions.injection import alternatives, lineage
from contractc.frontends.functions.signature import EMPTY, Parameter, parameter
from contractc.frontends.python.exports import is_declaration

# These carry a result, or stand in for one, and say nothing of its type.
_ENVELOPES = {
    ("langchain_core", "ToolOutputMixin"),
    ("fastmcp", "ToolResult"),
    *((package, "CallToolResult") for package in ("mcp", "mcp_types")),
}
_QUESTIONS = {(package, "InputRequiredResult") for package in ("mcp", "mcp_types")}
_JSON_CLASSES = (str, int, float, list, tuple, dict, type(None))


def sent_result(returned: Parameter, wire: CallingConvention) -> Parameter:
    annotation = _sent(returned.annotation, wire)
    if annotation is returned.annotation:
        return returned
    return parameter(returned.name, annotation, EMPTY, returned.description, returned.span)


def _sent(annotation: Any, wire: CallingConvention) -> Any:
    if wire.result == "unstructured":
        return Any
    arguments = typing.get_args(annotation)
    if wire.result == "artifact":
        return arguments[1] if typing.get_origin(annotation) is tuple and len(arguments) == 2 else Any
    if typing.get_origin(annotation) is Annotated and lineage(arguments[0]) & _ENVELOPES:
        return arguments[1] if wire.result_model else Any  # mcp's way to type a `CallToolResult`.
    members = list(alternatives(annotation))
    answers = [member for member in members if not lineage(member) & _QUESTIONS]
    if not answers or any(lineage(typing.get_origin(member) or member) & _ENVELOPES for member in answers):
        return Any
    if len(answers) < len(members):
        annotation = functools.reduce(operator.or_, answers)
    if wire.result == "bare" and wire.result_model and isinstance(annotation, type) and not is_declaration(annotation):
        return wire.result_model  # mcp makes a model of a plain class's annotations.
    return annotation


def sent_as_text(annotation: Any, seen: tuple[type, ...] = ()) -> type | None:
    """A class in the annotation that `json.dumps` refuses, which makes LangChain send the `str()` of the whole."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    parts: collections.abc.Iterable[Any] = arguments[:1] if origin is Annotated else arguments
    if origin is typing.Literal:
        parts = map(type, arguments)
    elif type(annotation).__name__ == "TypeAliasType" and annotation not in seen:
        parts, seen = [annotation.__value__], (*seen, annotation)
    elif is_typeddict(annotation) and annotation not in seen:
        parts, seen = _hints(annotation), (*seen, annotation)
    elif isinstance(cls := origin or annotation, type) and cls not in (Any, EMPTY, Annotated, types.UnionType, object):
        is_abstract = cls.__module__ == "collections.abc"  # It may well be a list or a dict.
        if not (is_abstract or issubclass(cls, _JSON_CLASSES)):
            return cls
    return next(filter(None, (sent_as_text(part, seen) for part in parts)), None)


def _hints(keys: type) -> collections.abc.Iterable[Any]:
    try:
        return typing.get_type_hints(keys).values()
    except NameError:  # The reader reports it.
        return ()
