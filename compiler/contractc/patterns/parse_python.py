"""The syntax of Python's `re`. Its own parser is private, differs between versions and forgets spellings."""

import re
import unicodedata
from typing import ClassVar

from contractc.patterns import unicode
from contractc.patterns.parser import CONTROLS, LINE_END, LINE_START, Boundary, Parser, as_items, stretch
from contractc.patterns.tree import (
    ANYTHING,
    DOT,
    END,
    FINAL_NEWLINE,
    START,
    Backreference,
    Chars,
    Choice,
    Group,
    Item,
    Look,
    Node,
    Repeat,
    Run,
    Sequence,
    Untranslatable,
    may_be_empty,
    walk,
)

_QUANTIFIER = re.compile(r"([*+?]|\{(?:[0-9]+|[0-9]*,[0-9]*)\})([?+]?)")
_COMMENT = re.compile(r"\(\?#(?:\\.|[^\\)])*\)", re.S)


class PythonParser(Parser):
    shorthands: ClassVar = {"d": unicode.DIGIT, "s": unicode.PYTHON_SPACE, "w": unicode.PYTHON_WORD}
    blanks = re.compile(r"(?:[ \t-\r]|#(?:\\.|[^\\\n])*)*", re.S)

    def __init__(self, source: str, flags: str) -> None:
        """Reads the flags that open the source, which leaves `at` where the pattern proper starts."""
        super().__init__(source, flags)
        self._numbers: dict[str, int] = {}
        self.skip_blanks()
        while found := self.read(r"\(\?([a-z]+)\)"):
            self.set_flags(found[1], "")
            self.skip_blanks()

    @property
    def is_ascii(self) -> bool:
        return "a" in self.flags

    @property
    def folding(self) -> unicode.Folding:
        return "none" if "i" not in self.flags else "ascii" if self.is_ascii else "python"

    def skip_blanks(self) -> None:
        super().skip_blanks()
        while self.read(_COMMENT):
            super().skip_blanks()

    def repetition(self, body: Node | Boundary) -> Node | None:
        if not (found := self.read(_QUANTIFIER)):
            return None
        repeated = self.repeat(body, found[1], lazy=found[2] == "?")
        return _without_backtracking(repeated, "a possessive quantifier") if found[2] == "+" else repeated

    def atom(self) -> Node | Boundary:
        match self.next():
            case "(":
                return self._group()
            case "[":
                return self._class()
            case ".":
                return ANYTHING if "s" in self.flags else DOT
            case "^":
                return LINE_START if "m" in self.flags else START
            case "$":
                return LINE_END if "m" in self.flags else FINAL_NEWLINE
            case "\\" if found := self.read("[AZz]"):
                return START if found[0] == "A" else END
            case "\\" if found := self.read("[bB]"):
                return self.boundary(negated=found[0] == "B")
            case "\\" if found := self.read("(?![0-7]{3})[1-9][0-9]?"):
                return self._backreference(int(found[0]))
        self.at -= 1
        member = self._member()
        return self.chars(member) if isinstance(member, Run) else member

    def _group(self) -> Node:
        if self.take("?P<"):
            self._numbers[self.until(">")] = self.groups + 1
        elif self.take("?P="):
            return self._backreference(self._numbers[self.until(")")])
        elif found := self.read(r"\?(<?[=!])"):
            return Look(self.enclosed(), found[1])
        elif found := self.read(r"\?([a-z]*)-?([a-z]*):"):
            return Group(self.enclosed(found[1], found[2] + "a" * ("u" in found[1])))
        elif self.take("?>"):
            return _without_backtracking(self.enclosed(), "an atomic group")
        elif self.take("?("):
            raise Untranslatable("a conditional group")
        return self.capture()

    def _backreference(self, number: int) -> Node:
        if "i" in self.flags:
            raise Untranslatable("a backreference that ignores case")
        return Backreference(number)

    def _class(self) -> Chars:
        negated = self.take("^")
        items: list[Item] = []
        while not (items and self.take("]")):
            member = self._member()
            if isinstance(member, Run) and self.read(r"-(?!\])"):
                member = stretch(member, self._member())
            items += as_items(member)
        return self.chars(*items, negated=negated, bracketed=True)

    def _member(self) -> Run | Chars:
        start, letter = self.at, self.next()
        if letter != "\\":
            return self.literal(ord(letter), start)
        if found := self.read("x..|u.{4}|U.{8}"):
            return self.literal(int(found[0][1:], 16), start)
        if found := self.read("[0-7]{1,3}"):
            return self.literal(int(found[0], 8), start)
        if self.take("N{"):  # A character's name never changes, so this is the same in every Python that knows it.
            return self.literal(ord(unicodedata.lookup(self.until("}"))), start)
        letter = self.next()
        if letter in "dswDSW":
            return self.shorthand(letter)
        return self.literal(8 if letter == "b" else CONTROLS.get(letter, ord(letter)), start)


def _without_backtracking(node: Node, construct: str) -> Node:
    """Exact where there is one way to match, or the longest run of one class is meant."""
    match node:
        case Sequence((only,)):
            return _without_backtracking(only, construct)
        case Repeat(Chars() as chars, _, None, quantifier) if not quantifier.endswith("?"):
            return Sequence((node, Look(chars, "!")))
    if any(isinstance(part, Choice) or (isinstance(part, Repeat) and part.least != part.most) for part in walk(node)):
        raise Untranslatable(construct)
    return node


def check_backreferences(node: Node, captured: frozenset[int | None] = frozenset()) -> frozenset[int | None]:
    """The groups that have surely matched after a node.

    A reference to any other fails in Python but matches nothing in JavaScript, which also reads lookbehinds backwards.
    """
    match node:
        case Backreference(number) if number not in captured:
            raise Untranslatable("a backreference to a group that may not have matched")
        case Sequence(parts):
            for part in parts:
                captured = check_backreferences(part, captured)
        case Choice(parts):
            for part in parts:
                check_backreferences(part, captured)
        case Group(body, number):
            return check_backreferences(body, captured) | {number}
        case Look(body, kind):
            if kind.startswith("<") and any(isinstance(part, Backreference) for part in walk(body)):
                raise Untranslatable("a backreference inside a lookbehind")
            check_backreferences(body, captured)
        case Repeat(body):
            inside = check_backreferences(body, captured)
            return captured if may_be_empty(node) else inside
    return captured
