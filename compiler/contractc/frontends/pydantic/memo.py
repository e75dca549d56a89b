"""Lowering each plain node once. Most fields are one of a few types, such as `str` or `int | None`."""

import marshal
from collections.abc import Callable

from contractc import ir
from contractc.frontends.pydantic.scope import Dumping, Node, Scope

_PLAIN = {
    **dict.fromkeys(("any", "none", "bool", "int", "float", "str", "literal", "uuid", "date", "time", "datetime"), ()),
    "default": ("schema",),
    "nullable": ("schema",),
    "list": ("items_schema",),
    "dict": ("keys_schema", "values_schema"),
}
"""The kinds whose type follows from their own data and the settings, each with the keys of its inner nodes."""
_NOT_PLAIN = frozenset({"ref", "serialization", "metadata"})


class Memo:
    def __init__(self, lower: Callable[[Node, Scope], ir.Type]) -> None:
        self._lower = lower
        self._types: dict[tuple[bytes, Dumping], ir.Type] = {}

    def lower(self, node: Node, scope: Scope) -> ir.Type:
        if not is_plain(node):
            return self._lower(node, scope)
        try:
            # Unlike `==`, this keeps `1`, `True` and `1.0` apart. Version 2 takes no notice of objects' identity.
            key = marshal.dumps((node, scope.config, scope.view), 2), scope.dumping  # type: ignore[arg-type]
        except ValueError:  # It holds more than built-in data, such as an enum's member.
            return self._lower(node, scope)
        type_ = self._types.get(key)
        if type_ is None:
            type_ = self._lower(node, scope)
            if not (scope.gaps or scope.fingerprints):  # Each must be recorded at every use.
                self._types[key] = type_
        return type_


def is_plain(node: Node) -> bool:
    """Whether it has no name, code or annotations, at any depth."""
    parts = _PLAIN.get(node["type"])
    if parts is None or not _NOT_PLAIN.isdisjoint(node):
        return False
    for part in parts:  # noqa: SIM110 (a generator would double the cost)
        if part in node and not is_plain(node[part]):
            return False
    return True
