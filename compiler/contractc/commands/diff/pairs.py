"""Comparing each pair of types once, however many ways lead to it, and without recursing through references."""

import heapq
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from contractc import ir
from contractc.commands.diff.changes import Difference, Effect

_MOST_REPEATED = 5
"""A pair with more differences than this lists them at its first use only."""


@dataclass(slots=True)
class _Pair:
    old: ir.Type
    new: ir.Type
    differences: list[Difference] = field(default_factory=list)
    """Their subjects start at the pair."""
    effect: Effect = Effect.NONE
    users: set[int] = field(default_factory=set)
    is_stale: bool = False
    listed_at: str | None = None


class Pairs:
    """A pair is taken to do no harm until its comparison shows some. The pairs that use it are then compared again."""

    def __init__(self, compare: Callable[[ir.Type, ir.Type], Iterable[Difference]]) -> None:
        self._compare = compare
        self._numbers: dict[tuple[ir.Type, ir.Type], int] = {}
        self._pairs: list[_Pair] = []
        self._stale: list[int] = []  # Negated, so that the pair found last is compared first.
        self._current: int | None = None

    def summary(self, old: ir.Type, new: ir.Type, subject: str) -> Difference:
        """One difference that stands for all those of a pair, until `listed` opens it."""
        number = self._numbers.setdefault((old, new), len(self._pairs))
        if number == len(self._pairs):
            self._pairs.append(_Pair(old, new))
            self._reconsider(number)
        if self._current is None:
            self._settle()
        else:
            self._pairs[number].users.add(self._current)
        return Difference("type/changed", subject, "", self._pairs[number].effect, number)

    def listed(self, differences: Iterable[Difference]) -> Iterator[Difference]:
        """The differences of one type or tool, with each summary opened under its shortest subject."""
        pending, opened = deque(differences), set()
        while pending:
            found = pending.popleft()
            if found.pair is None:
                yield found
                continue
            pair = self._pairs[found.pair]
            is_short = len(pair.differences) <= _MOST_REPEATED and all(d.pair is None for d in pair.differences)
            if pair.listed_at is None or is_short:
                pair.listed_at = found.subject
                opened.add(found.pair)
                pending += (replace(inner, subject=found.subject + inner.subject) for inner in pair.differences)
            elif pair.effect and found.pair not in opened:
                yield replace(found, message=f"changed as `{pair.listed_at}` did", pair=None)

    def _reconsider(self, number: int) -> None:
        if not self._pairs[number].is_stale:
            self._pairs[number].is_stale = True
            heapq.heappush(self._stale, -number)

    def _settle(self) -> None:
        while self._stale:
            self._current = -heapq.heappop(self._stale)
            pair = self._pairs[self._current]
            pair.is_stale, before = False, pair.effect
            pair.differences = list(self._compare(pair.old, pair.new))
            for difference in pair.differences:
                pair.effect |= difference.effect
            for user in pair.users if pair.effect != before else ():
                self._reconsider(user)
        self._current = None
