"""What a `raise` says. No verdict depends on it, so whatever cannot be shown is elided rather than refused."""

import ast
import inspect
import re
import string
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from enum import Enum
from types import FunctionType
from typing import Any

import pydantic_core

from contractc import ir
from contractc.frontends.pydantic.validators.conversions import SCALARS, SETS, in_order, is_enum, is_plain
from contractc.frontends.pydantic.validators.expressions import Evaluator
from contractc.frontends.pydantic.validators.refusals import ELIDED, Parts, Trace
from contractc.frontends.pydantic.validators.values import Data, Known, Tally, Text, Unreadable, Untranslatable, Value
from contractc.frontends.python.deferred import annotations_of, signature_of

# Raising one of these accepts the value.
_SIGNALS = (pydantic_core.PydanticOmit, pydantic_core.PydanticUseDefault)


def raised(node: ast.expr, frame: Evaluator) -> tuple[str | None, Parts]:
    """The code, if the error has its own, and the message."""
    args = node.args if isinstance(node, ast.Call) else []
    cls = frame.constant(node.func if isinstance(node, ast.Call) else node)
    if inspect.isfunction(cls) and isinstance(node, ast.Call):
        return _built(cls, node, frame)
    if not (isinstance(cls, type) and issubclass(cls, Exception)) or issubclass(cls, _SIGNALS):
        raise Untranslatable
    keywords = {keyword.arg: keyword.value for keyword in getattr(node, "keywords", ())}
    if cls is pydantic_core.PydanticCustomError:
        given = dict(zip(("error_type", "message_template", "context"), args, strict=False)) | keywords
        code = _attempt(given.get("error_type"), frame)
        parts = list(_filled(text_of(given.get("message_template"), frame), given.get("context"), frame))
        return str(code.value) if isinstance(code, Known) else None, parts
    if cls is pydantic_core.PydanticKnownError:
        with suppress(Exception):
            error = cls(*map(frame.constant, args))
            return error.type, [error.message()]
    is_ordinary = not any(
        {"__init__", "__str__"} & vars(base).keys() for base in cls.__mro__ if base.__module__ != "builtins"
    )
    if is_ordinary and cls is not pydantic_core.PydanticKnownError:
        return None, text_of(args[0], frame) if args else []
    return None, text_of(keywords["detail"], frame) if "detail" in keywords else []


def _built(function: FunctionType, node: ast.Call, frame: Evaluator) -> tuple[str | None, Parts]:
    """An error from a function that makes a `ValidationError`, as one must to report on a field."""
    if annotations_of(function).get("return") is not pydantic_core.ValidationError:
        raise Untranslatable
    given = dict(zip(signature_of(function).parameters, node.args, strict=False))
    given |= {keyword.arg: keyword.value for keyword in node.keywords if keyword.arg}
    code = _attempt(given.get("code"), frame)
    return str(code.value) if isinstance(code, Known) else None, text_of(given.get("message"), frame)


def _filled(template: Parts, context: ast.expr | None, frame: Evaluator) -> Iterator[str | ir.Expr]:
    entries: dict[Any, ast.expr] = {}
    if isinstance(context, ast.Dict):
        entries = {
            key.value: v for key, v in zip(context.keys, context.values, strict=True) if isinstance(key, ast.Constant)
        }
    elif isinstance(context, ast.Call):
        entries = {keyword.arg: keyword.value for keyword in context.keywords}
    for part in template:
        for piece in re.split(r"(\{\w+\})", part) if isinstance(part, str) else [part]:
            is_slot = isinstance(piece, str) and piece[:1] + piece[-1:] == "{}" and piece[1:-1] in entries
            yield from text_of(entries[str(piece)[1:-1]], frame) if is_slot else [piece]


def _attempt(node: ast.expr | None, frame: Evaluator) -> Value:
    aside = replace(frame, trace=Trace(frame.trace.provenance, calls=frame.trace.calls), names=dict(frame.names))
    with suppress(Untranslatable):
        if node:
            return aside.value(node)
    return Unreadable("")


def text_of(node: ast.expr | None, frame: Evaluator, conversion: str = "s", spec: str = "") -> list[str | ir.Expr]:
    match node:
        case ast.JoinedStr():
            return [part for piece in node.values for part in text_of(piece, frame)]
        case ast.FormattedValue():
            wanted = _attempt(node.format_spec, frame)
            spec = wanted.value if isinstance(wanted, Known) else ""
            return text_of(node.value, frame, chr(max(node.conversion, 0)), spec)
        case ast.BinOp(op=ast.Add()) if _is_concatenation(node, frame):
            return text_of(node.left, frame) + text_of(node.right, frame)
        case ast.BinOp(op=ast.Mod(), left=ast.Constant(value=str(template))):
            return list(
                _percent(template, node.right.elts if isinstance(node.right, ast.Tuple) else [node.right], frame)
            )
        case ast.Call(func=ast.Attribute(attr="format") as method):
            if isinstance(owner := _attempt(method.value, frame), Known) and isinstance(owner.value, str):
                with suppress(ValueError):
                    return list(_braces(owner.value, node, frame))
        case ast.Call(func=function, args=[shown]) if isinstance(callee := _attempt(function, frame), Known):
            if callee.value is str or callee.value is repr:
                return text_of(shown, frame, "r" if callee.value is repr else "s")
    return _shown(_attempt(node, frame), conversion, spec)


def _is_concatenation(node: ast.expr, frame: Evaluator) -> bool:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return _is_concatenation(node.left, frame) or _is_concatenation(node.right, frame)
    value = _attempt(node, frame)
    return isinstance(node, ast.JoinedStr) or (isinstance(value, Known) and isinstance(value.value, str))


def _percent(template: str, args: list[ast.expr], frame: Evaluator) -> Iterator[str | ir.Expr]:
    remaining = iter(args)
    for index, piece in enumerate(re.split(r"(%[-+ #0-9.]*[a-z%])", template)):
        if index % 2 == 0 or piece == "%%":
            yield piece.replace("%%", "%")
        else:
            yield from text_of(next(remaining, None), frame, piece[-1])


def _braces(template: str, call: ast.Call, frame: Evaluator) -> Iterator[str | ir.Expr]:
    given = {str(n): arg for n, arg in enumerate(call.args)} | {word.arg or "": word.value for word in call.keywords}
    remaining = iter(call.args)
    for text, name, spec, conversion in string.Formatter().parse(template):
        yield text
        if name is not None:
            yield from text_of(given.get(name) if name else next(remaining, None), frame, conversion or "s", spec or "")


def _shown(value: Value, conversion: str, spec: str) -> list[str | ir.Expr]:
    match value:
        case Text():
            return text_of(value.node, value.frame)
        case Tally() if value.number:
            return [value.number]
        case Known() if is_plain(value.value):
            with suppress(TypeError, ValueError):
                return [format(value.value, spec) if spec else _spelled(value.value, conversion in "ra")]
        case Data() if (
            value.cls in SCALARS or is_enum(value.cls) or (value.cls is None and value.expr.sort.kind == "string")
        ):
            return ["'", value.expr, "'"] if conversion in "ra" and value.cls is str else [value.expr]
    return [ELIDED]


def _spelled(value: Any, quoted: bool) -> str:
    """As Python would, but the same in every version and under every hash seed."""
    if isinstance(value, Enum):
        return _spelled(value.value, quoted)
    if isinstance(value, (*SETS, list, tuple)):
        brackets = "[]" if isinstance(value, list) else "()" if isinstance(value, tuple) else "{}"
        return brackets[0] + ", ".join(_spelled(item, True) for item in in_order(value)) + brackets[1]
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_spelled(key, True)}: {_spelled(item, True)}" for key, item in value.items()) + "}"
    return repr(value) if quoted else str(value)
