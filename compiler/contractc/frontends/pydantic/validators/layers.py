"""Finding the code that runs around a value in a core schema."""

import inspect
from collections.abc import Iterator, Mapping
from typing import Any

from contractc.frontends.pydantic import known
from contractc.frontends.pydantic.schemas import WRAPPERS, fields_of, followed, function_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.validators.effects import WHOLE, effect_of

_IMMUTABLE = frozenset({
    "bool", "int", "float", "decimal", "str", "bytes", "date", "time", "datetime", "timedelta", "uuid", "url",
    "literal", "enum", "none",
})  # fmt: skip


def innermost(node: Node, shared: Mapping[str, Node]) -> Node:
    """The node under any default, nullability, validators and references."""
    while True:
        node = followed(node, shared)
        if node["type"] not in ("default", "nullable", *WRAPPERS):
            return node
        node = node["schema"]


def is_mutable(node: Node, shared: Mapping[str, Node]) -> bool:
    return innermost(node, shared)["type"] not in _IMMUTABLE


def hooks(record: Node) -> Iterator[Any]:
    """The user's methods that run as soon as the fields are set."""
    name = "__post_init__" if record["type"] == "dataclass" else "model_post_init"
    for base in record["cls"].__mro__ if record.get("post_init") else ():
        if name in vars(base) and not known.library_name(method := inspect.unwrap(vars(base)[name])):
            yield method


def validators_with_info(record: Node) -> Iterator[Any]:
    for field in fields_of(record).values():
        node = field["schema"]
        while node["type"] in (*WRAPPERS, "default", "nullable"):
            if node["type"] in WRAPPERS and node["function"]["type"] == "with-info":
                yield function_of(node)
            node = node["schema"]


def rewritten(node: Node) -> frozenset[str]:
    """The keys that a `before` or `wrap` validator may change in what was sent."""
    if node["type"] not in ("function-before", "function-wrap") or known.is_transparent(function_of(node)):
        return frozenset()
    effect = effect_of(function_of(node))
    return frozenset({WHOLE}) if effect.replaces or node["type"] == "function-wrap" else effect.alters


def last_text_step(chain: Node) -> Node | None:
    """The `str` schema with which Pydantic adds a pattern or stripping after a validator."""
    last = chain["steps"][-1]
    step: Node = last["schema"] if last["type"] == "function-wrap" and known.is_transparent(function_of(last)) else last
    return step if step["type"] == "str" and len(chain["steps"]) > 1 else None


def earlier_steps(chain: Node) -> Node:
    *earlier, _ = chain["steps"]
    before: Node = {"type": "chain", "steps": earlier} if len(earlier) > 1 else earlier[0]
    return before
