"""Translates validator bodies into rules, and works out what a validator does to its value."""

from dataclasses import dataclass
from typing import Any

from contractc import ir
from contractc.frontends.pydantic import known
from contractc.frontends.pydantic.schemas import WRAPPERS, followed, function_of
from contractc.frontends.pydantic.scope import Node, Scope


@dataclass(frozen=True, slots=True)
class Stop:
    reason: str
    """Finishes "runs only in the backend: ...", as in "the call `db.find(value)` is not translated"."""
    span: ir.Span | None = None


@dataclass(frozen=True, slots=True)
class Translation:
    rules: tuple[ir.Rule, ...] = ()
    """On the validated value. In the output view, only those that every dump satisfies."""
    record_rules: tuple[ir.Rule, ...] = ()
    """On `scope.record`, for a field validator that reads `info.data`."""
    changes_value: bool = False
    """Whether it may return another value, or alter this one other than through `changed_fields`."""
    changed_fields: frozenset[str] = frozenset()
    """The fields that a model validator may assign to or alter."""
    stop: Stop | None = None
    """Why the rest was not translated."""


def translate(node: Node, scope: Scope) -> Translation:
    """Translate a `function-after` node for `scope.view`, once its inner schema has been lowered.

    It is also given a constraint that follows a change of value: a `function-after` for which `known.constraint_of`
    answers, or a `chain` whose last step is a `str` schema.
    """
    return Translation(changes_value=True, stop=Stop("its body is not translated"))


def changes_value(node: Node, scope: Scope) -> bool:
    """Whether what a node gives may differ from what was sent, beyond becoming its Python type."""
    node = followed(node, scope.shared)
    if node["type"] == "str":
        return any(scope.setting(node, key, f"str_{key}") for key in ("strip_whitespace", "to_lower", "to_upper"))
    if node["type"] in WRAPPERS:
        function = function_of(node)
        harmless = known.is_transparent(function) or known.constraint_of(function)
        return not harmless or changes_value(node["schema"], scope)
    return node["type"] in ("chain", "function-plain")


def fields_assigned(method: Any) -> frozenset[str] | None:
    """The fields that `__init__` or a post-init method may assign to or alter; None for any of them."""
    return None
