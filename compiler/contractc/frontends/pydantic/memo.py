"""Lowering each plain node once. Most fields are one of a few types, such as `str` or `int | None`."""

import marshal
from collections.abc import Callable
from typing import Any, TypeVar

from contractc import ir
from contractc.frontends.pydantic.schemas import fields_of
from contractc.frontends.pydantic.scope import Dumping, Node, Scope

T = TypeVar("T")
_Table = dict[tuple[object, bytes], Any]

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
    def __init__(self) -> None:
        self._keys: dict[int, tuple[Node, bytes | None]] = {}  # Each node is kept, so that its `id` stays its own.
        self._tables: dict[tuple[bytes | None, ir.View, Dumping], _Table] = {}
        self._firsts: _Table = {}
        self._settings: object = None
        self._table: _Table | None = None

    def apply(self, work: Callable[[Node, Scope], T], node: Node, scope: Scope) -> T:
        """For a plain node, the result of `work` must follow from the node and the settings."""
        if (known := self._keys.get(id(node))) is None:
            known = self._keys[id(node)] = node, _key(node) if is_plain(node) else None
        if (key := known[1]) is None:
            return work(node, scope)
        if (settings := (scope.config, scope.view, scope.dumping)) != self._settings:
            config, self._settings = _key(scope.config), settings
            self._table = self._tables.setdefault((config, scope.view, scope.dumping), {}) if config else None
        table = self._table
        result: T | None = table.get((work, key)) if table else None
        if result is None:
            result = work(node, scope)
            if table is not None and not (scope.gaps or scope.fingerprints):  # Each must be recorded at every use.
                # Most come out the same in both views, which are far quicker to compare if they share them.
                first = self._firsts.setdefault((work, key), result)
                result = table[work, key] = first if first == result else result
        return result


def _key(data: Node) -> bytes | None:
    """Unlike `==`, this keeps `1`, `True` and `1.0` apart. Version 2 takes no notice of objects' identity."""
    try:
        return marshal.dumps(data, 2)  # type: ignore[arg-type]
    except ValueError:  # It holds more than built-in data, such as an enum's member.
        return None


def other_fields(record: Node, scope: Scope) -> dict[str, Node]:
    """The few fields of a record that are not plain, by name."""

    def work() -> dict[str, Node]:
        return {name: field for name, field in fields_of(record).items() if not is_plain(field["schema"])}

    return scope.findings.once(("not plain", id(record)), record, work)


def is_plain(node: Node) -> bool:
    """Whether it has no name, code or annotations, at any depth."""
    parts = _PLAIN.get(node["type"])
    if parts is None or not _NOT_PLAIN.isdisjoint(node):
        return False
    for part in parts:  # noqa: SIM110 (a generator would double the cost)
        if part in node and not is_plain(node[part]):
            return False
    return True
