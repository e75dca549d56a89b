"""What front-ends hand to the passes: one definition for each view of each type, not yet merged or named."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from contractc.ir.contract import Definition, Route, Tool
from contractc.ir.values import Span


class Draft(NamedTuple):
    definition: Definition
    """It has one view, any unique id, and the name that it would like."""
    family: str
    """Shared by the two views of one reading. A type has several readings when its users' settings reach into it."""
    user: str = ""
    """The name of a type whose settings gave this reading; empty for the type on its own."""


@dataclass(frozen=True, slots=True)
class Drafts:
    drafts: tuple[Draft, ...]
    roots: frozenset[str]
    """The families that were named as sources."""
    tools: tuple[Tool, ...] = ()
    depends_at: Mapping[tuple[str, str], Span] = field(default_factory=dict)
    """Where a tool names a dependency, by their full names."""
    routes: tuple[Route, ...] = ()
