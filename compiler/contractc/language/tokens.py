"""Text to tokens, and the comments between them."""

import re
import textwrap
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal, get_args

from lark import Lark, Token, UnexpectedCharacters

from contractc import ir

Start = Literal["file", "rule", "expression", "context", "labels", "limits", "signature"]
Locate = Callable[[int], ir.Span]

END = "$END"
STRAY = "STRAY"
"""What no token begins with. Nothing accepts it, so any earlier mistake is reported first."""
CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
DECLARATIONS = ("from", "type", "semantic", "enum", "union", "predicate", "tool")
RULES = ("check", "requires", "ensures")
CLAUSES = ("context", "requires", "ensures", "depends", "capabilities", "limits")

# The words in another language's comment or string, or in one that is not closed, are not code.
_STRAY = re.compile(r"""/\*(?s:.*?)\*/|'[^'\n]*'|[‘“„][^’”\n]*[’”]|(/\*|["`#]).*|.""")
_DIVISOR = re.compile(r"// *\(?(\w+)[\w.()]* *($|[-+*/%<>=!]|(else|and|or|implies)\b)")


def build_grammar(**options: Any) -> Lark:
    text = files("contractc_grammar").joinpath("contract.lark").read_text(encoding="utf-8")
    return Lark(text, parser="lalr", lexer="basic", **{"start": list(get_args(Start)), **options})


@cache
def grammar() -> Lark:
    return build_grammar(propagate_positions=True)


def locator(text: str, start: ir.Span) -> Locate:
    """Places in a text that begins at `start`."""
    breaks = [found.end() for found in re.finditer("\n", text)]

    def locate(offset: int) -> ir.Span:
        line = bisect_right(breaks, offset)
        return ir.Span(start.file, start.line + line, offset - breaks[line - 1] + 1 if line else start.column + offset)

    return locate


def stretch(locate: Locate, start: int, end: int) -> ir.Span:
    first, last = locate(start), locate(end)
    return ir.Span(first.file, first.line, first.column, (last.line, last.column))


class Word(Token):
    """For the type checker: every token of ours has its place."""

    start_pos: int
    end_pos: int
    line: int
    column: int


def made(kind: str, text: str, at: Word, shift: int = 0) -> Word:
    """A token that the lexer did not give, at the place of one that it did."""
    start = at.start_pos + shift
    return Word(kind, text, start, at.line, at.column + shift, end_pos=start + len(text))


class Tokens:
    """They are read as they are asked for, so that a refusal is quick. Past the last one is the end, for ever."""

    def __init__(self, text: str) -> None:
        self.read: list[Word] = []
        self._unread = _lex(text)

    def __getitem__(self, index: int) -> Word:
        while index >= len(self.read) and (token := next(self._unread, None)) is not None:
            self.read.append(token)
        return self.read[min(index, len(self.read) - 1)]

    def starts_line(self, index: int) -> bool:
        return index == 0 or self[index - 1].line < self[index].line


def _lex(text: str) -> Iterator[Word]:
    lexer: Any = grammar().parse_interactive(text, "file").lexer_thread
    place = lexer.state.line_ctr

    def stray(start: int, line: int, column: int) -> Word:
        found = _STRAY.match(text, start)
        assert found
        place.feed(text[place.char_pos : found.end()])
        return Word(STRAY, "/*" if found[0][:2] == "/*" else text[start], start, line, column, end_pos=place.char_pos)

    while True:
        try:
            for token in lexer.lex(None):
                if token.type == "NAME" and not token.isidentifier():
                    length = next(n for n, c in enumerate(token) if not (f"_{c}" if n else c).isidentifier())
                    yield stray(token.start_pos + length, token.line, token.column + length)
                elif token == "/" and text.startswith("*", token.end_pos):
                    yield stray(token.start_pos, token.line, token.column)
                else:
                    yield token
            break
        except UnexpectedCharacters:
            yield stray(place.char_pos, place.line, place.column)
    yield Word(END, "", len(text), place.line, place.column, end_pos=len(text))


@dataclass(frozen=True, slots=True)
class Comment:
    text: str
    line: int
    offset: int
    follows_code: bool

    @property
    def divisor(self) -> str | None:
        """The operand that its `//` would divide by in Python, if it reads like that."""
        found = _DIVISOR.match(self.text)
        return found[1] if found and self.follows_code else None


def comments_between(text: str, before: Word | None, after: Word) -> Iterator[Comment]:
    offset = before.end_pos if before else 0
    lines = text[offset : after.start_pos].split("\n")
    for number, line in enumerate(lines):
        if "//" in line:
            first = number == 0 and before is not None
            yield Comment(line.strip(), after.line - len(lines) + 1 + number, offset + line.index("//"), first)
        offset += len(line) + 1


def documentation(comments: Sequence[Comment]) -> str:
    """What the `///` lines say. One that follows code on its line is a remark."""
    kept = [each.text[3:] for each in comments if re.match("///(?!/)", each.text) and not each.follows_code]
    return textwrap.dedent("\n".join(kept)).strip()


def touching(comments: Sequence[Comment], token: Word) -> list[Comment]:
    """Those with no blank line between them and the token."""
    return [each for n, each in enumerate(comments) if token.line - each.line == len(comments) - n]
