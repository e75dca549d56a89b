"""The syntax of Rust's `regex` crate, which is Pydantic's default."""

import re
from dataclasses import replace
from typing import ClassVar

from contractc.patterns import ranges, unicode
from contractc.patterns.parser import (
    ASCII_SHORTHANDS,
    CONTROLS,
    LINE_END,
    LINE_START,
    Boundary,
    Parser,
    as_items,
    looks,
    stretch,
)
from contractc.patterns.ranges import spanning
from contractc.patterns.tree import (
    ANYTHING,
    DOT,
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
    Run,
    Sequence,
    Untranslatable,
    runs,
)

_POSIX = {
    "alnum": spanning("09", "AZ", "az"),
    "alpha": spanning("AZ", "az"),
    "ascii": spanning("\x00\x7f"),
    "blank": spanning("\t", " "),
    "cntrl": spanning("\x00\x1f", "\x7f"),
    "digit": ASCII_SHORTHANDS["d"],
    "graph": spanning("!~"),
    "lower": spanning("az"),
    "print": spanning(" ~"),
    "punct": spanning("!/", ":@", "[`", "{~"),
    "space": ASCII_SHORTHANDS["s"],
    "upper": spanning("AZ"),
    "word": ASCII_SHORTHANDS["w"],
    "xdigit": spanning("09", "AF", "af"),
}
_OPERATORS = {"&&": ranges.intersection, "--": ranges.difference, "~~": ranges.symmetric_difference}
_WORD_EDGES = {"start": ("<!", "="), "end": ("<=", "!"), "start-half": ("<!",), "end-half": ("!",)}
_HEX_DIGITS = {"x": 2, "u": 4, "U": 8}

# Under the flag `R`, either character ends a line, but no line starts or ends between the two.
_RETURN = Chars((Run(13, 13),))
_CRLF_DOT = Chars(LINE_FEED.items + _RETURN.items, negated=True)
_CRLF_START = Choice((*LINE_START.parts, Sequence((Look(_RETURN, "<="), Look(LINE_FEED, "!")))))
_CRLF_END = Choice((END, Look(_RETURN, "="), Sequence((Look(_RETURN, "<!"), Look(LINE_FEED, "=")))))


class RustParser(Parser):
    shorthands: ClassVar = {"d": unicode.DIGIT, "s": unicode.SPACE, "w": unicode.WORD}
    blanks = re.compile(r"(?:[^\S\x1c-\x1f]|#[^\n]*)*")

    def __init__(self, source: str, flags: str) -> None:
        super().__init__(source, flags + "u")

    @property
    def is_ascii(self) -> bool:
        return "u" not in self.flags

    @property
    def folding(self) -> unicode.Folding:
        return "none" if "i" not in self.flags else "ascii" if self.is_ascii else "simple"

    def repetition(self, body: Node | Boundary) -> Node | None:
        if self.source[self.at] not in "*+?{":
            return None
        quantifier = self.next()
        if quantifier == "{":
            quantifier += "".join(self._braced().split()) + "}"
            self.skip_blanks()
        return self.repeat(body, quantifier, lazy=self.take("?"))

    def atom(self) -> Node | Boundary | None:
        crlf, multiline = "R" in self.flags, "m" in self.flags
        match self.next():
            case "(":
                return self._group()
            case "[":
                return self._class()
            case ".":
                return ANYTHING if "s" in self.flags else _CRLF_DOT if crlf else DOT
            case "^":
                return (_CRLF_START if crlf else LINE_START) if multiline else START
            case "$":
                return (_CRLF_END if crlf else LINE_END) if multiline else END
            case "\\" if self.source[self.at] in "AzbB<>":
                return self._assertion(self.next())
        self.at -= 1
        member = self._member()
        return self.chars(member) if isinstance(member, Run) else member

    def _group(self) -> Node | None:
        self.skip_blanks()
        if found := self.read(r"\?([a-zA-Z]*)-?([a-zA-Z]*)([:)])"):
            if found[3] == ":":
                return Group(self.enclosed(found[1], found[2]))
            self.set_flags(found[1], found[2])
            return None
        self.read(r"\?P?<[^>]*>")
        return self.capture()

    def _assertion(self, letter: str) -> Node | Boundary:
        if letter in "Az":
            return START if letter == "A" else END
        edge = {"<": "start", ">": "end"}.get(letter)
        if letter == "b" and self.read(r"\{(?=\s*[a-z])"):
            edge = self._braced()
        return looks(self.shorthand("w"), *_WORD_EDGES[edge]) if edge else self.boundary(negated=letter == "B")

    def _member(self) -> Run | Chars:
        """A character or an escape, as it may stand inside a class or outside."""
        start, letter = self.at, self.next()
        if letter != "\\":
            return self.literal(ord(letter), start)
        letter = self.next()
        if letter in "dswDSW":
            return self.shorthand(letter)
        if letter in "pP":
            return self._property(self._argument(1), negated=letter == "P")
        if letter in _HEX_DIGITS:
            return self.literal(int(self._argument(_HEX_DIGITS[letter]), 16), start)
        return self.literal(CONTROLS.get(letter, ord(letter)), start)

    def _property(self, spelling: str, negated: bool) -> Chars:
        name = unicode.property_named(spelling)
        if name is None:
            raise Untranslatable(f"the Unicode property \\p{{{spelling}}}")
        chars = self.chars(Named(name))
        # Rust adds the other cases first and negates afterwards.
        return replace(chars, negated=negated) if chars.other_cases else self.chars(Named(name, negated))

    def _class(self) -> Chars:
        self.skip_blanks()
        negated = self.take("^")
        self.skip_blanks()
        items: list[Item] = []
        while self.source[self.at] == "-" or (not items and self.source[self.at] == "]"):
            items += as_items(self._member())
            self.skip_blanks()
            if items[0] == Run(93, 93, ("]", "]")):
                break
        items += self._union()
        while not self.take("]"):
            operator = _OPERATORS[self.next() + self.next()]
            items = [*runs(operator(self.chars(*items).ranges, self.chars(*self._union()).ranges))]
        return self.chars(*items, negated=negated, bracketed=True)

    def _union(self) -> list[Item]:
        items: list[Item] = []
        self.skip_blanks()
        while not self.source.startswith(("]", *_OPERATORS), self.at):
            if found := self.read(rf"\[:(\^?)({'|'.join(_POSIX)}):\]"):
                items += as_items(self.chars(*runs(_POSIX[found[2]]), negated=bool(found[1])))
            else:
                items += as_items(self._class() if self.take("[") else self._range())
            self.skip_blanks()
        return items

    def _range(self) -> Run | Chars:
        first = self._member()
        self.skip_blanks()
        hyphen = self.at
        if isinstance(first, Run) and self.take("-"):
            self.skip_blanks()
            if self.source[self.at] not in "]-":
                return stretch(first, self._member())
        self.at = hyphen
        return first

    def _argument(self, length: int) -> str:
        """What follows `\\x` or `\\p`: so many characters, or any number in braces."""
        self.skip_blanks()
        return self._braced() if self.take("{") else "".join(self._significant() for _ in range(length))

    def _braced(self) -> str:
        return "".join(iter(self._significant, "}"))

    def _significant(self) -> str:
        self.skip_blanks()
        return self.next()
