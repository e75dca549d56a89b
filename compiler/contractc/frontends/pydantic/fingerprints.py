"""Fingerprints of whatever decides a verdict but is not in the IR, so that `contractc diff` sees it change."""

import hashlib
import inspect
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from contractc import ir
from contractc.frontends.pydantic import known
from contractc.frontends.pydantic.schemas import RECORDS, WRAPPERS, function_of
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.lazy import LazyModule
from contractc.provenance import Provenance

if TYPE_CHECKING:
    from contractc.frontends.pydantic import hidden
else:
    hidden = LazyModule("contractc.frontends.pydantic.hidden")

_INNER = ("schema", "items_schema", "keys_schema", "values_schema", "choices", "steps", "json_schema", "strict_schema")
NO_SETTINGS = frozenset({
    *_INNER, "type", "ref", "metadata", "serialization", "function", "cls", "members", "sub_type", "missing",
    "python_schema", "lax_schema", "json_schema_input_schema", "from_attributes", "field_name", "strict", "schema_ref",
    "custom_error_type", "custom_error_message", "custom_error_context", "microseconds_precision",
})  # fmt: skip
_AROUND_FUNCTIONS = frozenset({*WRAPPERS, "chain", "model", "dataclass"})
_HOOKS = ("__init__", "model_post_init", "__post_init__", "model_dump_json")


class Fingerprints:
    def __init__(self, provenance: Provenance) -> None:
        self.reads_hidden = True
        self._provenance = provenance
        self._texts: dict[object, str] = {}

    @cached_property
    def _hidden(self) -> "hidden.Hidden":
        return hidden.Hidden(self._provenance)

    def of_loss(self, scope: Scope, function: Any) -> str:
        return self._hidden.of_loss(scope, function) if self.reads_hidden else ""

    def of_node(self, node: Node, scope: Scope) -> Iterator[ir.Fingerprint]:
        """What a node has that is no loss: a default that is validated, and the text of each function."""
        if node["type"] == "default" and scope.view == "input" and _may_be_refused(node, scope):
            yield ir.Fingerprint(scope.member, self._hidden.of_default(scope) if self.reads_hidden else "")
        for function in _functions(node):
            if text := self.of_text(function):
                yield ir.Fingerprint(scope.member, text, known.describe_function(function).strip("`"))

    def of_text(self, function: Any) -> str:
        """Of a function's own source alone, as version 1 of the IR has it."""
        if function is None or known.library_name(function):
            return ""
        function = getattr(function, "func", function)
        key = getattr(inspect.unwrap(function), "__code__", None) or id(function)
        if key not in self._texts:
            self._texts[key] = ""
            with suppress(OSError, TypeError, SyntaxError):
                source = textwrap.dedent(inspect.getsource(function))
                self._texts[key] = hashlib.sha256(source.encode("utf-8", "replace")).hexdigest()[:12]
        return self._texts[key]


def _may_be_refused(default: Node, scope: Scope) -> bool:
    """A factory is trusted to give a value of a bare type."""
    is_checked = default["schema"].keys() - NO_SETTINGS or authored_function(default["schema"])
    return bool(scope.setting(default, "validate_default") and ("default" in default or is_checked))


def inner_nodes(node: Node) -> Iterator[Node]:
    for key in filter(node.__contains__, _INNER):
        held = node[key]
        if isinstance(held, dict):
            held = held.values() if key == "choices" else [held]
        yield from (each[0] if isinstance(each, tuple) else each for each in held)


def authored_function(node: Node) -> Any:
    return known.authored(function_of(node)) if "function" in node else None


def _functions(node: Node) -> Iterator[Any]:
    """Those that a node runs itself, with the validators directly inside it."""
    if "function" in node.get("serialization", ()):
        yield node["serialization"]["function"]
    if "function" in node:
        yield authored_function(node)
    if node["type"] in RECORDS:
        bases = [vars(base) for base in getattr(node.get("cls"), "__mro__", ())[:-1] if base is not BaseModel]
        yield from (inspect.unwrap(members[name]) for members in bases for name in _HOOKS if name in members)
    if node["type"] in _AROUND_FUNCTIONS:
        for inner in inner_nodes(node):
            yield from _functions(inner) if inner["type"].startswith("function") and "ref" not in inner else ()
