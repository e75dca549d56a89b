"""Frameworks that dump or read values in their own way, whatever the settings say."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from contractc import ir
from contractc.frontends.pydantic.defaults import plain_json
from contractc.frontends.pydantic.scope import Dumping, Node, Scope

# In strict mode these come only from JSON text, or as instances. Parsed JSON holds neither.
_FROM_JSON = frozenset({
    "date", "time", "datetime", "timedelta", "uuid", "decimal", "fraction", "complex", "bytes", "tuple", "set",
    "frozenset", "deque", "enum", "dataclass",
})  # fmt: skip
_STRICT_KINDS = {"python": _FROM_JSON, "text": _FROM_JSON | {"int", "float", "bool"}}


@dataclass(frozen=True, slots=True)
class Transport:
    name: str
    """Added to the name of a type that it changes."""
    by_alias: bool | None = True
    """None leaves it to each model's `serialize_by_alias`."""
    exclude_none: bool = False
    exclude_unset: bool = False
    exclude_defaults: bool = False
    reads: Literal["json", "python", "text"] = "json"

    @property
    def is_plain(self) -> bool:
        """Whether `model_validate_json` and the options of `model_dump_json` do just what it does."""
        return self.reads == "json" and self.by_alias is not None

    def dumping(self, settings: Dumping, *, serializes_by_alias: bool = False) -> Dumping:
        return replace(
            settings,
            by_alias=serializes_by_alias if self.by_alias is None else self.by_alias,
            exclude_none=self.exclude_none,
            exclude_unset=self.exclude_unset or self.exclude_defaults,
            exclude_defaults=self.exclude_defaults,
            reads=self.reads,
        )


class RefusalSearch:
    """Many routes reach the same models, so what one search has cleared, the next passes over."""

    def __init__(self, reads: str) -> None:
        self._reads = reads
        self._cleared: dict[Hashable, object] = {}
        """By `id` and strictness. Holding each part keeps its `id` its own."""

    def differs_from_json(self, top: Node, shared: Mapping[str, Node]) -> bool:
        """Whether a schema refuses something for not having come as JSON text."""
        pending: list[tuple[Any, Mapping[str, Any]]] = [(top, {})]  # Each part, with the config that reaches it.
        seen: dict[Hashable, object] = {}
        while pending:
            value, config = pending.pop()
            key = (id(value), config.get("strict"))
            if not isinstance(value, dict | list | tuple) or key in seen or key in self._cleared:
                continue
            seen[key] = value
            if isinstance(value, dict) and isinstance(value.get("type"), str):
                if _is_refused(value, config, self._reads):
                    return True
                config = value.get("config", config)
                parts = [part for name, part in value.items() if name not in ("default", "metadata", "serialization")]
                value = [*parts, shared.get(value.get("schema_ref", ""))]
            pending += [(part, config) for part in (value.values() if isinstance(value, dict) else value)]
        self._cleared |= seen
        return False


def refusal(node: Node, scope: Scope) -> ir.Type | None:
    """What is left of a node that refuses some values for that reason; None for any other node."""
    reads = scope.dumping.reads
    if scope.view == "output" or scope.enclosing or not _is_refused(node, scope.config, reads):
        return None  # A validator that runs first may convert them.
    if _is_strict(node, scope.config, reads):
        handed = "parsed JSON" if reads == "python" else "text"
        message = f"In strict mode no request can give this value, because the route hands Pydantic {handed}. "
        scope.lose("strict", message + "Mark it `Strict(False)`.")
        return ir.Never()
    message = "Only a choice that is a string can be sent as text, so the others are refused. Use an `IntEnum`."
    scope.lose("strict", message)
    return ir.literal(*filter(None, (plain_json(each) for each in _choices(node) if isinstance(each, str))))


def _is_refused(node: Node, config: Mapping[str, Any], reads: str) -> bool:
    has_others = reads == "text" and not all(each is None or isinstance(each, str) for each in _choices(node))
    return has_others or _is_strict(node, config, reads)


def _is_strict(node: Node, config: Mapping[str, Any], reads: str) -> bool:
    needs_instance = node.get("strict_schema", {}).get("python_schema", {}).get("type") == "is-instance"
    is_kind = needs_instance or node["type"] in _STRICT_KINDS[reads]
    return is_kind and bool(node.get("strict", node.get("config", config).get("strict")))


def _choices(node: Node) -> list[Any]:
    """Those that are compared as they are. An enum with a base type converts text first."""
    if node["type"] == "literal":
        return [getattr(each, "value", each) for each in node["expected"]]
    is_plain_enum = node["type"] == "enum" and not node.get("sub_type") and not node.get("missing")
    return [member.value for member in node["members"]] if is_plain_enum else []
