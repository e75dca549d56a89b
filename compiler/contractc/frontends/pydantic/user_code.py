"""Where a schema runs the user's code. Nothing here reads that code."""

import inspect
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from contractc.frontends.pydantic import known
from contractc.frontends.pydantic.memo import is_plain, other_fields
from contractc.frontends.pydantic.schemas import WRAPPERS, choices_of, class_node, followed, function_of
from contractc.frontends.pydantic.scope import Node, Scope

_LAYERS = frozenset({*WRAPPERS, "default"})
_PARTS = ("schema", "items_schema", "keys_schema", "values_schema", "json_schema", "steps")


def wrappers(node: Node) -> Iterator[Node]:
    """The validators around a node, the outermost first."""
    while node["type"] in _LAYERS:
        if node["type"] != "default" and not known.is_transparent(function_of(node)):
            yield node
        node = node["schema"]


def first_validator(node: Node) -> Node | None:
    """The user's validator, if any, that is given a value before anything else has looked at it."""
    while node["type"] in ("default", "function-after"):
        node = node["schema"]
    is_function = node["type"] in (*WRAPPERS, "function-plain")
    return node if is_function and not known.library_name(function_of(node)) else None


def runs_in(node: Node, scope: Scope) -> bool:
    """Whether a node has a validator of the user's, other than inside a class."""
    pending, seen = [] if is_plain(node) else [node], set[int]()
    while pending:
        if id(node := followed(pending.pop(), scope.shared)) in seen or class_node(node):
            continue
        seen.add(id(node))
        if node["type"] in WRAPPERS and not known.library_name(function_of(node)):
            return True
        pending += choices_of(node) if node["type"] == "union" else ()
        for part in (node[key] for key in _PARTS if key in node):
            pending += part if isinstance(part, list) else [part]
    return False


def own_methods(cls: Any, name: str) -> list[Any]:
    """The user's own definitions of a method, the nearest first. Pydantic adds a `model_post_init` of its own."""
    bases = [base for base in getattr(cls, "__mro__", ())[:-1] if base is not BaseModel and name in vars(base)]
    methods = (inspect.unwrap(vars(base)[name]) for base in bases)
    return [each for each in methods if inspect.isfunction(each) and not known.library_name(each)]


def has_hooks(record: Node) -> bool:
    """Whether its class may have an `__init__`, a `model_post_init` or a `__post_init__` of the user's."""
    is_flagged = record.get("custom_init") or record.get("post_init")
    return bool(is_flagged) and any(
        own_methods(record["cls"], name) for name in ("__init__", "model_post_init", "__post_init__")
    )


def takes_info(record: Node, scope: Scope) -> bool:
    """Whether a validator of one of its fields is given `info`, through which it may reach the others."""
    nodes = (node for field in other_fields(record, scope).values() for node in wrappers(field["schema"]))
    return any(node["function"]["type"] == "with-info" for node in nodes)


def runs_first(scope: Scope) -> bool:
    """Whether any code may see the value being lowered before its type does."""
    record = scope.record or {}
    return bool(scope.enclosing) or has_hooks(record) or any(wrappers(record.get("schema", {"type": ""})))
