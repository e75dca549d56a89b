"""What is being written at a place. It is read from the tokens, because the line that is being typed seldom parses."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from contractc.language.parser import File
from contractc.language.tokens import CLAUSES, CLOSERS, DECLARATIONS, END, Tokens, Word

_HOLE = re.compile(r"\{\{|\{([^{}]*)\}")


@dataclass
class Cursor:
    tokens: Sequence[Word]
    """From the keyword of the declaration that it is in, or after, to the next."""
    index: int
    """Of the word that it is on, or else of the next token."""
    word: Word | None
    starts_line: bool
    is_in_text: bool
    """In a comment or a string."""

    def before(self, steps: int = 1) -> str:
        return self.tokens[self.index - steps] if self.index >= steps else ""

    @property
    def keyword(self) -> str:
        return self.tokens[0] if self.index and _is_keyword(self.tokens, 0, DECLARATIONS) else ""

    @cached_property
    def brackets(self) -> list[int]:
        """The indices of those that are open."""
        return self._walked(self.index)[0]

    @cached_property
    def clause(self) -> int | None:
        """The index of the keyword of the rule or clause that it is in."""
        return self._walked(self.index)[1]

    def clause_tokens(self) -> range:
        """The indices of all of that clause, which may go on after the cursor."""
        later = (n for n in range(self.index + 1, len(self.tokens)) if _is_keyword(self.tokens, n, ("check", *CLAUSES)))
        return range(self.clause or 0, next(later, len(self.tokens)))

    def _walked(self, stop: int) -> tuple[list[int], int | None]:
        tokens, clause = self.tokens, None
        brackets: list[int] = []
        for index, token in enumerate(tokens[:stop]):
            if _is_keyword(tokens, index, ("check", *CLAUSES)) and brackets and tokens[brackets[0]] == "{":
                brackets, clause = brackets[:1], index
            elif len(brackets) == 1 and token == ":" and tokens[0] != "tool":  # A field follows a check.
                clause = None
            elif token in ("(", "[", "{") or (token == "<" and (clause is None or tokens[clause] == "context")):
                brackets.append(index)
            elif token in (closers := [CLOSERS[tokens[each]] for each in brackets]):
                del brackets[len(closers) - 1 - closers[::-1].index(token) :]
                clause = clause if brackets else None
        return brackets, clause


def _is_keyword(tokens: Sequence[Word], index: int, words: Sequence[str]) -> bool:
    token, following = tokens[index], tokens[index + 1 : index + 2]
    return token in words and token.type != "NAME" and not any(each in (":", "?", ".") for each in following)


def cursor_at(file: File, offset: int) -> Cursor:
    tokens = _with_holes(file.tokens, offset)
    index = bisect_left(tokens, offset, key=lambda token: token.end_pos + token.isidentifier() - 1)
    touched = tokens[index] if index < len(tokens) and tokens[index].start_pos <= offset else None
    word = touched if touched and touched.isidentifier() else None
    start = word.start_pos if word else offset
    gap = file.text[tokens[index - 1].end_pos if index else 0 : start]
    is_in_text = "//" in gap.rpartition("\n")[2] or bool(touched and not word and touched.start_pos < offset)
    starts = [n for n in range(len(tokens)) if _is_keyword(tokens, n, DECLARATIONS)]
    first = max((n for n in starts if n < index), default=0)
    last = min((n for n in starts if n > index), default=len(tokens))
    return Cursor(tokens[first:last], index - first, word, "\n" in gap or not index, is_in_text)


def _with_holes(tokens: Sequence[Word], offset: int) -> list[Word]:
    """In the braces of an `f"..."` message, what they hold takes the message's place."""
    found: list[Word] = []
    for token in tokens:
        holes = [each for each in _HOLE.finditer(token) if each[0] != "{{"] if token.type == "TEMPLATE" else []
        if hole := next((each for each in holes if each.start(1) <= offset - token.start_pos <= each.end(1)), None):
            inner = Tokens(" " * (token.start_pos + hole.start(1)) + hole[1])
            inner[len(hole[1])]  # Reads them all.
            found += inner.read[:-1]
        elif token.type != END:
            found.append(token)
    return found
