"""What is in force while one view of one definition is lowered."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias, TypeVar

from contractc import ir
from contractc.frontends.python.outline import Outlines

if TYPE_CHECKING:
    from contractc.frontends.pydantic.memo import Memo
    from contractc.frontends.pydantic.offered import OfferedSchemas

T = TypeVar("T")

Node: TypeAlias = Mapping[str, Any]
"""A node of a core schema."""

# Config keys of our own. Each makes a class's dumps differ where it is used.
DUCK_TYPED = "duck_typed"
"""Under `SerializeAsAny`, a subclass's fields are sent too."""
ALTERED = "altered"
"""The `Change`s that a validator further out may make to it."""
DROPS_NONE = "drops_none"
"""A model further out dumps itself with `exclude_none`."""
DUMP_VARIANTS = (DUCK_TYPED, ALTERED, DROPS_NONE)


@dataclass(frozen=True, slots=True)
class Dumping:
    """How the backend serialises, which shapes the output view; and what its validators are handed."""

    by_alias: bool = True
    exclude_none: bool = False
    non_finite_floats: bool = False
    """Whether any float may be infinite or NaN, rather than only those whose model says so."""
    exclude_unset: bool = False
    exclude_defaults: bool = False
    reads: Literal["json", "python", "text"] = "json"
    """JSON text, JSON that was already parsed, or strings as in a query."""


class Fingerprinter(Protocol):
    def of_loss(self, scope: "Scope", function: Any) -> str: ...
    def of_node(self, node: Node, scope: "Scope") -> Iterable[ir.Fingerprint]: ...
    def of_text(self, function: Any) -> str: ...


@dataclass(slots=True)
class Findings:
    """What one compilation has worked out, and keeps for the rest of it."""

    offered: "OfferedSchemas"
    memo: "Memo"
    validation_context: Mapping[str, Any] | None = None
    by_node: dict[Hashable, Any] = field(default_factory=dict)
    recursive: set[Hashable] = field(default_factory=set)
    """The keys in `by_node` that were asked for again, as they are while a recursive type is being worked out."""
    asked: dict[str, set[tuple[type | None, str]]] = field(default_factory=dict)
    """For each key of which a rule may ask whether it was sent: the classes and fields that have that key."""
    classes: dict[str, type] = field(default_factory=dict)
    """The class of each model, dataclass or enum, by the id of its output view."""
    validated_defaults: set[tuple[str, str, str]] = field(default_factory=set)
    """The fields, by module, type and name, whose defaults Pydantic validates and `resolve` may judge by their JSON."""

    def once(self, key: Hashable, holder: object, work: Callable[[], T]) -> T:
        """`holder` is kept, so that its `id` can be in the key."""
        if key not in self.by_node:
            self.by_node[key] = (holder, work())
        found: T = self.by_node[key][1]
        return found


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
    findings: Findings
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
    enclosing: list[tuple[Node, Any]] = field(default_factory=list)
    """The user's `before` and `wrap` validators around the node being lowered, each with its `Preparation`."""
    record_rules: list[ir.Rule] = field(default_factory=list)
    """From field validators that read other fields."""
    altered_keys: set[str] = field(default_factory=set)
    """Those of the record's whose values a validator may have changed since its rules were checked."""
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
