"""Where to go on after a syntax error.

Layout means nothing to the grammar, but it shows what a person meant. So parsing resumes only at a line that starts
the next member or declaration, or at a bracket of the body. In doubt it skips more: a missed error costs one more run,
and an invented one costs trust.
"""

from dataclasses import dataclass
from typing import Literal

from contractc.language.tokens import CLAUSES, CLOSERS, DECLARATIONS, END, STRAY, Tokens, Word

_JOINING = {"and", "or", "not", "implies", "if", "else", "for", "in", "extends", "by", "import", "as"}
_UNFINISHED = {*_JOINING, *"| = == != < <= >= + - * / % . : @".split()}  # noqa: SIM905


@dataclass(frozen=True, slots=True)
class Surroundings:
    """Of the mistake."""

    column: int
    """Of its declaration."""
    brackets: tuple[Word, ...]
    """Those that are open."""
    body: Word | None
    """The first of them, if it holds members: fields, rules, clauses or parameters."""
    indent: int | None
    """The column of the members that have started a line."""
    awaits_body: bool
    """Whether it is in a heading whose keyword tells how to read the braces that may follow."""


Landmark = Literal["declaration", "body", "member", "closer"]


def starts_declaration(tokens: Tokens, index: int, around: Surroundings) -> bool:
    """A field may have an attribute, or be called `type`, so it takes a line that is no further in than the last."""
    token, following = tokens[index], tokens[index + 1]
    if not tokens.starts_line(index) or token.column > around.column:
        return False
    if token == "@":
        return around.indent != around.column
    is_name = (following.isidentifier() and following not in _JOINING) or following.type == "STRING"
    return token in DECLARATIONS and is_name and following.line == token.line


def took_a_key(tokens: Tokens, failed: int, around: Surroundings) -> bool:
    """Whether an unfinished member ran on into the name of the field below it."""
    is_key = tokens[failed] in (":", "?") and tokens.starts_line(failed - 1)
    return is_key and around.brackets == (around.body,) and tokens[failed - 1].column == around.indent


def next_landmark(tokens: Tokens, first: int, failed: int, around: Surroundings) -> tuple[int, Landmark]:
    """The first from `first` on. Brackets are followed from the token that `failed`, which is no earlier."""
    body, index = around.body, first
    brackets = [bracket for bracket in around.brackets if bracket != "<"]
    while (token := tokens[index]).type != END:
        if starts_declaration(tokens, index, around):
            break
        if index >= failed:
            if body and _starts_member(tokens, index, around, is_nested=len(brackets) > 1):
                return index, "member"
            if token == "{" and around.awaits_body and not brackets and tokens.starts_line(index + 1):
                return index, "body"
            if body and token == CLOSERS[body] and _ends_body(tokens, index, around, brackets):
                return index, "closer"
            if token == "->" and body != "{":  # The parameters are over, whatever their brackets say.
                body, brackets = None, []
            elif token in ("(", "[", "{"):
                brackets.append(token)
            elif token in (")", "]", "}") and len(brackets) > bool(body):
                brackets.pop()
        index += 1
    return index, "declaration"


def _starts_member(tokens: Tokens, index: int, around: Surroundings, *, is_nested: bool) -> bool:
    token = tokens[index]
    if not tokens.starts_line(index) or token.column > (around.indent or token.column):
        return False
    if is_nested and (around.indent or 0) <= around.column:  # No indentation says that a bracket was left open.
        return False
    if around.body == "(" and token in CLAUSES and tokens[index + 1] not in (":", "?"):
        return False
    if not (token.isidentifier() or token.type in ("STRING", "AT") or (token.type == STRAY and token in ("#", "/*"))):
        return False
    is_plain = token in ("check", *CLAUSES) or tokens[index + 1] in (":", "?")
    return is_plain or not (token in _JOINING or tokens[index - 1] in _UNFINISHED)


def _ends_body(tokens: Tokens, index: int, around: Surroundings, brackets: list[Word]) -> bool:
    token = tokens[index]
    if tokens.starts_line(index) and around.indent:
        return token.column < around.indent or (len(brackets) == 1 and around.indent <= around.column)
    return not around.indent and token not in (CLOSERS[bracket] for bracket in brackets[1:])
