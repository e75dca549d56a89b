"""The state of one path of symbolic execution, and the places that a path may jump to."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.frames import Frame
from contractc.pyeval.values import Value
from contractc.rules.logic import TRUE, Facts


@dataclass(frozen=True, slots=True)
class InputSlot:
    """A slot for what has become of a part of the input. While the state has none, that part is as it was sent."""

    address: Hashable
    attribute: str | None = None


@dataclass(frozen=True, slots=True)
class Memo:
    """A slot that only saves work, and so may be forgotten."""

    key: Hashable


@dataclass(slots=True)
class State:
    slots: dict[Hashable, Value]
    """Variables, the contents of lists and dicts, and objects' attributes."""
    facts: Facts

    def assuming(self, test: ir.Expr = TRUE) -> "State":
        return State(self.slots.copy(), self.facts if test == TRUE else self.facts.assuming(test))


@dataclass(eq=False)
class Label:
    name: str
    arrivals: list[tuple[ir.Expr, State, Value]] = field(default_factory=list)
    """Each jump here, with the test that it was taken, given that none of the earlier ones was."""
    instead: Callable[[Value], None] | None = None
    """What to do in place of a jump."""
    frame: Frame | None = None
    """One whose variables end here."""
    flags: list[ir.Var] = field(default_factory=list)
    """Each is true once a certain jump has come here."""


@dataclass(eq=False)
class Loop:
    facts: Facts
    is_ordered: bool = True
    """Whether the rule goes through the items in Python's order."""
    flags: list[ir.Var] = field(default_factory=list)
    """Each is true once a certain jump has left the loop."""


@dataclass(frozen=True, slots=True)
class Change:
    """Something that the code may do to its input."""

    path: tuple[str | None, ...]
    """From the name of an input, through fields, to the part that changes. None stands for a key or position."""
    owner: type | None
    """The class, if what changes is an attribute, or any of them for the name `*`."""
    type: types.Type
    """Of the new value."""
