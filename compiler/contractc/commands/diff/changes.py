"""A difference, before and after it is known who meets it."""

import enum
from dataclasses import dataclass

from contractc import ir


class Effect(enum.Flag):
    """What a difference does to the set of valid values."""

    NONE = 0
    NARROWER = enum.auto()
    WIDER = enum.auto()
    UNDECIDED = enum.auto()
    BOTH = NARROWER | WIDER


def effect_of(*, narrower: bool = False, wider: bool = False) -> Effect:
    return (Effect.NARROWER if narrower else Effect.NONE) | (Effect.WIDER if wider else Effect.NONE)


@dataclass(frozen=True, slots=True)
class Difference:
    rule: str
    subject: str
    message: str
    effect: Effect
    pair: int | None = None
    """Set while it stands for all the differences of a pair of types."""

    def breaks(self, view: ir.View) -> bool:
        """Callers send old values to the new input; readers parse new values as the old output."""
        return bool(self.effect & (Effect.UNDECIDED | (Effect.NARROWER if view == "input" else Effect.WIDER)))


@dataclass(frozen=True, slots=True)
class Change:
    rule: str
    subject: str
    message: str
    breaks: tuple[str, ...]
    """Of `callers` and `readers`; empty for a compatible change."""
    decided: bool
    """False when it only may break them, and counts as if it did."""
