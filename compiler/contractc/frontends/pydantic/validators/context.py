"""Where a node of a core schema stands, and what has been worked out about the nodes so far."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from types import MethodType
from typing import Any, Self, TypeVar

from contractc import ir
from contractc.frontends.pydantic.scope import Node, Scope
from contractc.pyeval import types
from contractc.pyeval.signals import Reason
from contractc.pyeval.state import Change

T = TypeVar("T")

RECORD = ir.Var("record", ir.Sort("object"))
"""The object that `info.data` reads, until a rule or step is moved onto it."""


@dataclass(frozen=True, slots=True)
class Check:
    """A validator that runs once its value has been read."""

    rules: tuple[ir.Rule, ...] = ()
    reads_record: bool = False
    """Whether it reads `info.data`, so that it must be translated again as a rule of its object."""
    result: types.Type = types.NEVER
    """Of what it returns, where that is not what it was given."""
    changes: tuple[Change, ...] = ()
    lost: Reason | None = None
    """Why it may refuse more than the rules do."""
    fuel: int = 0
    """What it took to follow."""

    @property
    def changes_value(self) -> bool:
        return self.result != types.NEVER or bool(self.changes)


@dataclass(frozen=True, slots=True)
class Preparation:
    """A validator, or the first half of one, that runs before its value is read."""

    step: ir.Step | None = None
    rules: tuple[ir.Rule, ...] = ()
    """In place of a step that changes nothing, where rules see the same value."""
    reads_record: bool = False
    doubtful: frozenset[str] | None = frozenset()
    """The keys whose values the type may get otherwise than the step says; None for the whole value."""
    own_results: types.Type = types.NEVER
    """Of what it returns that the type does not go on to check."""
    leaves_coercion: bool = False
    """Whether it hands a scalar that it has made on to another step."""
    is_whole: bool = False
    """Whether the step is all of a `wrap` validator, and not only its first half."""
    lost: Reason | None = None
    respells: bool = False
    """Whether it may turn a value that the type refuses into one that it takes, unlike the step."""
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True, slots=True)
class Context(ABC):
    scope: Scope
    view: ir.View
    config: Mapping[str, Any]
    shared: Mapping[str, Node]
    record: Node | None = None
    member: str | None = None
    live: Node | None = None
    """A validator to run in earnest when its value is decoded, where any other is taken to have passed."""

    @abstractmethod
    def decoder(self, node: Node, *, prepared: bool = False) -> types.Type:
        """How Python's value comes from the JSON for a node; if `prepared`, once the node's own steps have run."""

    @abstractmethod
    def check(self, node: Node) -> Check:
        """For an `after` or `plain` validator, a hook, or the second half of a `wrap` validator."""

    @abstractmethod
    def preparation(self, node: Node) -> Preparation:
        """For a `before` or `wrap` validator, `__init__`, an enum with `_missing_`, or a callable discriminator."""

    @property
    def as_input(self) -> Self:
        return self if self.view == "input" and not self.live else replace(self, view="input", live=None)

    def setting(self, node: Node, key: str, prefix: str = "") -> Any:
        return node[key] if key in node else self.config.get(prefix + key)

    def memoize(self, kind: Hashable, node: object, work: Callable[[], T], meanwhile: T | None = None) -> T:
        """`meanwhile` is the answer while it is being worked out, which a recursive type needs."""
        key, table = self._key(kind, node), self.scope.findings.by_node
        if key not in table:
            if meanwhile is not None:
                table[key] = (node, self.record, meanwhile)
            table[key] = (node, self.record, work())  # It keeps the nodes, so that their ids stay theirs.
        found: T = table[key][2]
        return found

    def _key(self, kind: Hashable, node: object) -> Hashable:
        settings = tuple(item for item in self.config.items() if item[0] != "title" and isinstance(item[1], str | int))
        dumping = self.scope.dumping if self.view == "output" else None
        shape = _identity(node, self) if self.view == "input" and not self.live else None
        return kind, shape or (id(node), self.member, id(self.record), id(self.live)), self.view, dumping, settings

    def lower(self, node: Node, gaps: list[ir.Gap] | None = None) -> ir.Type:
        """A node's type in this view, for a rule to test for. Its losses are reported where it is used."""
        scope = replace(self.scope, view=self.view, config=self.config, shared=self.shared, record=None, member=None)
        return scope.lower(node, replace(scope, gaps=[] if gaps is None else gaps, record_rules=[], enclosing=[]))


def names_default(function: object) -> bool:
    """Whether a function's own code may ask for its field's default."""
    return "PydanticUseDefault" in getattr(getattr(function, "__code__", None), "co_names", ())


def _identity(node: object, context: Context) -> Hashable | None:
    """Pydantic copies a model's schema into those of the models that use it, and each copy keeps its `ref`."""
    if isinstance(node, dict) and isinstance(node.get("ref"), str) and not context.record:
        return node["type"], node["ref"]
    return context.scope.findings.once(("shape", id(node)), node, lambda: _shape(node)) if _is_inline(node) else None


def _is_inline(node: object) -> bool:
    return isinstance(node, dict) and isinstance(node.get("type"), str) and not {"ref", "cls", "record"} & node.keys()


def _shape(part: object) -> Hashable | None:
    """What is equal for the nodes that Pydantic builds for each use of one annotation; None if the field matters."""
    if isinstance(part, dict) and _is_inline(part):
        if part["type"] == "with-info" or names_default(part.get("function")):
            return None
        part = [item for item in part.items() if item[0] not in ("metadata", "serialization")]
    if isinstance(part, list | tuple):
        shapes = tuple(map(_shape, part))
        return None if None in shapes else (list, *shapes)
    if isinstance(part, MethodType):
        return id(part.__func__), id(part.__self__)
    return type(part).__name__, part if isinstance(part, str | int) else id(part)
