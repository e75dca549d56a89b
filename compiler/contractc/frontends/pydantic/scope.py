"""What is in force while one view of one definition is lowered."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias

from contractc import ir
from contractc.frontends.python.outline import Outlines

Node: TypeAlias = Mapping[str, Any]
"""A node of a core schema."""


@dataclass(frozen=True, slots=True)
class Dumping:
    """How the backend serialises, which shapes the output view."""

    by_alias: bool = True
    exclude_none: bool = False
    non_finite_floats: bool = False
    """Whether any float may be infinite or NaN, rather than only those whose model says so."""
    exclude_unset: bool = False


class Fingerprinter(Protocol):
    def of_loss(self, scope: "Scope", function: Any) -> str: ...
    def of_node(self, node: Node, scope: "Scope") -> Iterable[ir.Fingerprint]: ...
    def of_text(self, function: Any) -> str: ...


@dataclass(slots=True)
class Scope:
    view: ir.View
    dumping: Dumping
    outlines: Outlines
    lower: Callable[[Node, "Scope"], ir.Type]
    """Lowers any node; one with a name becomes a reference."""
    alias_body: Callable[[ir.Ref], ir.Type | None]
    """What a named alias stands for; None for a class."""
    name: str
    """Of the definition."""
    module: str
    config: Mapping[str, Any]
    """The core config that reaches the nodes being lowered."""
    shared: Mapping[str, Node]
    """The nodes that `definition-ref` nodes point to."""
    fingerprinter: Fingerprinter
    node: Node | None = None
    """The innermost one being lowered."""
    record: Node | None = None
    """The model, dataclass or TypedDict node whose fields are being lowered."""
    member: str | None = None
    """The field being lowered, by source name."""
    span: ir.Span | None = None
    """Of that field, or else of the definition."""
    respelled: bool = False
    """Set when a serializer or an encoding stands between that field's Python value and its JSON."""
    enclosing: list[Node] = field(default_factory=list)
    """The user's `before` and `wrap` validators around the node being lowered."""
    record_rules: list[ir.Rule] = field(default_factory=list)
    """From field validators that read other fields."""
    gaps: list[ir.Gap] = field(default_factory=list)
    fingerprints: dict[ir.Fingerprint, None] = field(default_factory=dict)

    def setting(self, node: Node, key: str, config_key: str | None = None) -> Any:
        """A node's own setting, or else the config's."""
        return node[key] if key in node else self.config.get(config_key or key)

    def lose(
        self, kind: str, message: str, span: ir.Span | None = None, function: Any = None, respells: bool = False
    ) -> None:
        """The loss hides `function`, or else some of the node being lowered. It is fingerprinted either way."""
        digest, fingerprint = self.fingerprinter.of_text(function), self.fingerprinter.of_loss(self, function)
        view = self.view if respells else None
        gap = ir.Gap(f"loss/{kind}", message, self.member, digest, span or self.span, view, fingerprint)
        if gap not in self.gaps:
            self.gaps.append(gap)
