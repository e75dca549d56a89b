"""Getting a type's core schema, and finding the way around one."""

import dataclasses
import enum
import sys
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, PydanticUndefinedAnnotation, TypeAdapter

from contractc import ir
from contractc.diagnostics import CompileError, Diagnostic, TooLarge, UnreadableType, error
from contractc.frontends.pydantic import compat
from contractc.frontends.pydantic.limits import check_size
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.python.exports import is_pydantic_1

RECORDS = ("model", "dataclass", "typed-dict")
WRAPPERS = ("function-before", "function-after", "function-wrap")


def schema_of(value: Any, name: str, module: str, span: ir.Span | None) -> tuple[Node, dict[str, Node]]:
    """A type's top node, and the nodes that it shares by `ref`."""
    if is_pydantic_1(value):
        raise outdated(name, name, span)
    is_built = is_model(value) and value is not BaseModel  # That has a schema only inside another.
    try:
        schema = compat.model_schema(value) if is_built else _adapted_schema(value, name, module, span)
    except TooLarge:
        raise
    except Exception as cause:
        if isinstance(cause, PydanticUndefinedAnnotation | NameError):
            code, reason = "source/unresolved", f"refers to `{cause.name}`, which is not defined at run time."
        else:
            code, reason = "source/schema", f"is not a type that Pydantic reads: {str(cause).partition(chr(10))[0]}"
        kind = CompileError if is_model(value) else UnreadableType
        raise kind(Diagnostic(code, f"`{name}` {reason}", "error", name, span)) from cause
    shared = {node["ref"]: node for node in schema.get("definitions", ())}
    top = schema["schema"] if schema["type"] == "definitions" else schema
    return (top if is_built else top["items_schema"]), shared


def outdated(name: str, subject: str, span: ir.Span | None) -> CompileError:
    message = f"`{name}` is a Pydantic 1 model. Derive it from Pydantic 2's `pydantic.BaseModel`."
    return error("source/pydantic-1", message, subject=subject, span=span)


def is_model(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, BaseModel)


def _adapted_schema(annotation: Any, name: str, module: str, span: ir.Span | None) -> Node:
    check_size(annotation, name, span)
    # Inside a list, a dataclass or TypedDict takes our config, so an unknown class spoils only its own field.
    config = ConfigDict(arbitrary_types_allowed=True, defer_build=True)
    # A generic may grow each time that it holds itself, which shows only as Pydantic expands it.
    with warnings.catch_warnings(action="ignore"), compat.watching(lambda part: check_size(part, name, span)):
        adapter = TypeAdapter(list[annotation], config=config)
        compat.rebuild(adapter, vars(sys.modules[module]) if module in sys.modules else {})
    return adapter.core_schema


def followed(node: Node, shared: Mapping[str, Node]) -> Node:
    """The node that a `definition-ref` points to; any other node as it is."""
    while node["type"] == "definition-ref":
        node = shared[node["schema_ref"]]
    return node


def is_table(node: Node) -> bool:
    """Whether its class is one of SQLModel's tables, which run no validators."""
    return bool(getattr(node.get("cls"), "model_config", {}).get("table"))


def class_node(node: Node) -> Node | None:
    """The node of the class that a node with a `ref` stands for. A model's validators take over its `ref`."""
    inner = node
    while inner["type"] in WRAPPERS and "ref" not in inner["schema"]:
        inner = inner["schema"]
    if inner["type"] == "call" and hasattr(inner["function"], "_fields"):  # A NamedTuple, before Pydantic 2.14.
        return {**inner, "cls": inner["function"]}
    is_class = inner["type"] in (*RECORDS, "named-tuple") or isinstance(inner.get("cls"), enum.EnumType)
    return inner if is_class and inner.get("cls") else None


def customised(node: Node, shared: Mapping[str, Node]) -> Node | None:
    """A validator that a class's `__get_pydantic_core_schema__` has put around it, as if it were the model's own."""
    if node["type"] not in WRAPPERS or "ref" in node:
        return None
    inner = dict(followed(node["schema"], shared))
    if "ref" not in inner or not class_node(inner):
        return None
    ref = inner.pop("ref")
    return {"type": node["type"], "function": node["function"], "ref": ref, "schema": inner}


def choices_of(union: Node) -> list[Node]:
    """Its members, each once."""
    choices = union["choices"].values() if union["type"] == "tagged-union" else union["choices"]
    nodes = (choice[0] if isinstance(choice, tuple) else choice for choice in choices)
    return list({id(node): node for node in nodes}.values())


def function_of(node: Node) -> Any:
    """The callable of a validator or serializer node."""
    function = node["function"]
    return function["function"] if isinstance(function, dict) else function


def fields_of(record: Node) -> dict[str, Node]:
    """The field nodes of a model, dataclass or TypedDict, by name."""
    fields = body_of(record)["fields"]
    if record.get("total", record.get("config", {}).get("typed_dict_total")) is False and "schema" not in record:
        return {name: {"required": False, **field} for name, field in fields.items()}
    return dict(fields) if isinstance(fields, dict) else {field["name"]: field for field in fields}


def body_of(record: Node) -> Node:
    """The node that lists a record's fields, under any `before` validators."""
    node = record if record["type"] == "typed-dict" else record["schema"]
    while node["type"] in WRAPPERS:
        node = node["schema"]
    return node


def has_own_docstring(cls: type) -> bool:
    """Dataclasses and NamedTuples make up a docstring from their signature."""
    made_up = (dataclasses.is_dataclass(cls) or issubclass(cls, tuple)) and str(cls.__doc__).startswith(
        f"{cls.__name__}("
    )
    return bool(vars(cls).get("__doc__")) and not made_up


def every_node(top: object) -> Iterator[Node]:
    """Each dict in a core schema, configs included, once. Defaults and metadata are not entered."""
    pending, seen = [top], set()
    while pending:
        part = pending.pop()
        if isinstance(part, list | tuple):
            pending += part
        elif isinstance(part, dict) and id(part) not in seen:
            seen.add(id(part))
            is_node = isinstance(part.get("type"), str)
            pending += (item for key, item in part.items() if not (is_node and key in ("default", "metadata")))
            yield part
