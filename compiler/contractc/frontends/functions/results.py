"""What reaches the caller of a tool, given what the function returns and the framework between them."""

import typing
from typing import Annotated, Any

from contractc.frontends.functions.found import CallingConvention, Sent
from contractc.frontends.functions.frameworks import FRAMEWORKS
from contractc.frontends.functions.signature import EMPTY, Parameter, parameter
from contractc.frontends.python.classes import alternatives, lineage, unadorned, union_of

_ENVELOPES = {cls: kind for framework in FRAMEWORKS for cls, kind in framework.envelopes.items()}


def sent_result(returned: Parameter, wire: CallingConvention) -> Sent:
    return wire.result(_opened(returned.annotation, is_checked=wire.result_model is not None))


def retyped(returned: Parameter, annotation: Any) -> Parameter:
    if annotation is returned.annotation:
        return returned
    return parameter(returned.name, annotation, EMPTY, returned.description, returned.span, returned.origin)


def _opened(annotation: Any, *, is_checked: bool) -> Any:
    """What the envelopes in an annotation carry."""
    members = [(member, _envelope(member)) for member in alternatives(annotation)]
    if not any(kind for _, kind in members):
        return annotation
    answers = [_carried(member, kind, is_checked) for member, kind in members if kind != "question"]
    return Any if not answers or any(each is Any for each in answers) else union_of(answers)


def _envelope(annotation: Any) -> str | None:
    return next((_ENVELOPES[cls] for cls in sorted(lineage(unadorned(annotation)) & _ENVELOPES.keys())), None)


def _carried(annotation: Any, kind: str | None, is_checked: bool) -> Any:
    arguments = typing.get_args(annotation)
    if kind is None:
        return annotation
    if typing.get_origin(annotation) is Annotated:  # The type that the framework checks its content with.
        return arguments[1] if is_checked else _carried(arguments[0], kind, is_checked)
    return arguments[0] if kind == "generic" and arguments else Any
