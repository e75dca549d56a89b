"""The grammar that Rust's and Python's patterns share. Parsers are given only sources that their engine accepts."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from contractc.patterns import unicode
from contractc.patterns.ranges import Ranges, difference, intersection, spanning, union
from contractc.patterns.tree import (
    EMPTY,
    END,
    LINE_FEED,
    START,
    Chars,
    Choice,
    Group,
    Item,
    Look,
    Named,
    Node,
    Repeat,
    Run,
    Sequence,
    is_zero_width,
    may_be_empty,
    runs,
)

CONTROLS = {"a": 7, "t": 9, "n": 10, "v": 11, "f": 12, "r": 13}
ASCII_SHORTHANDS = {"d": spanning("09"), "s": spanning("\t\r", " "), "w": spanning("09", "AZ", "_", "az")}
LINE_START = Choice((START, Look(LINE_FEED, "<=")))
LINE_END = Look(Choice((LINE_FEED, END)), "=")

_BOUNDS = {"*": (0, None), "+": (1, None), "?": (0, 1)}


@dataclass(frozen=True, slots=True)
class Boundary:
    """`\\b` or `\\B`, until its neighbours are known and it can become lookarounds."""

    word: Chars
    negated: bool

    def between(self, before: "Node | Boundary", after: "Node | Boundary") -> Node:
        # Beside a known character, only the other side needs a test. That makes `\bword\b` a quarter of the size.
        for neighbour, edge, side in ((after, 0, "<"), (before, -1, "")):
            if known := _edge(neighbour, edge):
                if not difference(known, self.word.ranges):
                    return Look(self.word, side + ("=" if self.negated else "!"))
                if not intersection(known, self.word.ranges):
                    return Look(self.word, side + ("!" if self.negated else "="))
        pairs = (("<=", "="), ("<!", "!")) if self.negated else (("<=", "!"), ("<!", "="))
        return Choice(tuple(looks(self.word, *pair) for pair in pairs))


def looks(chars: Chars, *kinds: str) -> Node:
    return Sequence(tuple(Look(chars, kind) for kind in kinds))


def _edge(node: Node | Boundary, edge: int) -> Ranges:
    """The characters that a node can start (0) or end (-1) with; nothing if that is not plain to see."""
    match node:
        case Chars():
            return node.ranges
        case Group(body) | Repeat(body) if not may_be_empty(node):
            return _edge(body, edge)
        case Sequence(parts) if parts:
            return _edge(parts[edge], edge)
        case Choice(parts) if all(edges := [_edge(part, edge) for part in parts]):
            return union(*edges)
    return ()


class Parser(ABC):
    shorthands: ClassVar[dict[str, str]]
    blanks: re.Pattern[str]
    """What the flag `x` ignores."""

    def __init__(self, source: str, flags: str) -> None:
        self.source = source
        self.at = 0
        self.flags = frozenset(flags)
        self.groups = 0

    @property
    @abstractmethod
    def is_ascii(self) -> bool: ...

    @property
    @abstractmethod
    def folding(self) -> unicode.Folding: ...

    @abstractmethod
    def atom(self) -> Node | Boundary | None:
        """None for what only sets flags."""

    @abstractmethod
    def repetition(self, body: Node | Boundary) -> Node | None:
        """The body under the quantifier that comes next, if one does."""

    def choice(self) -> Node:
        options = [self._sequence()]
        while self.take("|"):
            options.append(self._sequence())
        return options[0] if len(options) == 1 else Choice(tuple(options))

    def _sequence(self) -> Node:
        parts: list[Node | Boundary] = []
        self.skip_blanks()
        while self.source[self.at : self.at + 1] not in "|)":
            if parts and (repeated := self.repetition(parts[-1])):
                parts[-1] = repeated
            elif atom := self.atom():
                parts.append(atom)
            self.skip_blanks()
        padded = [EMPTY, *parts, EMPTY]
        return Sequence(
            tuple(
                part.between(before, after) if isinstance(part, Boundary) else part
                for before, part, after in zip(padded, parts, padded[2:], strict=False)
            )
        )

    def repeat(self, body: Node | Boundary, quantifier: str, lazy: bool) -> Node:
        body = body.between(EMPTY, EMPTY) if isinstance(body, Boundary) else body
        if quantifier in _BOUNDS:
            least, most = _BOUNDS[quantifier]
        else:
            low, comma, high = quantifier[1:-1].partition(",")
            least = int(low or 0)
            most = int(high) if high else None if comma else least
            quantifier = f"{{{least}{comma}{most if high else ''}}}"
        if is_zero_width(body):  # Some engines refuse to repeat an assertion.
            return body if least else Choice((body, EMPTY))
        return Repeat(body, least, most, quantifier + "?" * lazy)

    def enclosed(self, on: str = "", off: str = "") -> Node:
        """Up to and past the closing parenthesis, under changed flags."""
        outer = self.flags
        self.set_flags(on, off)
        body = self.choice()
        self.flags = outer
        self.at += 1
        return body

    def capture(self) -> Group:
        number = self.groups = self.groups + 1
        return Group(self.enclosed(), number)

    def set_flags(self, on: str, off: str) -> None:
        self.flags = self.flags.union(on).difference(off)

    def chars(self, *items: Item, negated: bool = False, bracketed: bool = False) -> Chars:
        return Chars(items, negated, bracketed, self.folding)

    def shorthand(self, letter: str) -> Chars:
        """`\\d`, `\\s`, `\\w` or a negation."""
        if self.is_ascii:
            return self.chars(*runs(ASCII_SHORTHANDS[letter.lower()]), negated=letter.isupper())
        return self.chars(Named(self.shorthands[letter.lower()], letter.isupper()))

    def boundary(self, negated: bool) -> Boundary:
        return Boundary(self.shorthand("w"), negated)

    def literal(self, point: int, start: int) -> Run:
        typed = self.source[start : self.at]
        return Run(point, point, (typed, typed))

    def skip_blanks(self) -> None:
        if "x" in self.flags:
            self.read(self.blanks)

    def take(self, text: str) -> bool:
        found = self.source.startswith(text, self.at)
        self.at += len(text) * found
        return found

    def next(self) -> str:
        self.at += 1
        return self.source[self.at - 1]

    def read(self, token: str | re.Pattern[str]) -> re.Match[str] | None:
        if found := re.compile(token).match(self.source, self.at):
            self.at = found.end()
        return found

    def until(self, closer: str) -> str:
        start, self.at = self.at, self.source.index(closer, self.at) + 1
        return self.source[start : self.at - 1]


def as_items(member: Run | Chars) -> tuple[Item, ...]:
    """What a character or an inner class adds to the class around it."""
    if isinstance(member, Run):
        return (member,)
    return runs(member.ranges) if member.negated else member.items


def stretch(first: Run, last: Run | Chars) -> Run:
    assert isinstance(last, Run), "both engines refuse a class as the end of a range"
    return Run(first.first, last.last, (first.typed[0], last.typed[1]))
