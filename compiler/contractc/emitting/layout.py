"""Fitting code to a width: a group stays on one line if it fits, and otherwise breaks all of its own lines."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

__all__ = [
    "HARD_LINE", "LINE", "SOFT_LINE", "Doc", "bracketed", "flat", "group", "if_broken", "indent", "join", "render",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class _Choice:
    flat: str | None
    """None forces the enclosing groups to break."""
    broken: str
    newline: bool


@dataclass(slots=True)
class _Block:
    parts: tuple["Doc", ...]
    flat: str | None
    indents: bool


Doc: TypeAlias = str | _Choice | _Block | list["Doc"]
"""Text without line ends, a list of parts in a row, or anything that this module makes."""

LINE = _Choice(" ", "", newline=True)
"""A space, or a line end when its group breaks."""
SOFT_LINE = _Choice("", "", newline=True)
"""Nothing, or a line end when its group breaks."""
HARD_LINE = _Choice(None, "", newline=True)


@lru_cache
def if_broken(text: str, otherwise: str = "") -> Doc:
    return _Choice(otherwise, text, newline=False)


def group(*parts: Doc) -> Doc:
    return _Block(parts, _flatten(parts), indents=False)


def indent(*parts: Doc) -> Doc:
    return _Block(parts, _flatten(parts), indents=True)


def join(separator: Doc, docs: Iterable[Doc]) -> list[Doc]:
    return [part for doc in docs for part in (separator, doc)][1:]


def bracketed(opening: str, items: Iterable[Doc], closing: str, *, edge: Doc = SOFT_LINE) -> Doc:
    """Items between brackets: on one line, or one a line with a trailing comma. `edge` pads the brackets."""
    body = join([",", LINE], items)
    return group(opening, indent(edge, body, if_broken(",")), edge, closing) if body else opening + closing


def flat(doc: Doc) -> str | None:
    """The text on one line; None if it holds a hard line."""
    return doc if isinstance(doc, str) else _flatten(doc) if isinstance(doc, list) else doc.flat


def _flatten(parts: Iterable[Doc]) -> str | None:
    texts = []
    for part in parts:
        text = part if isinstance(part, str) else _flatten(part) if isinstance(part, list) else part.flat
        if text is None:
            return None
        texts.append(text)
    return "".join(texts)


_Rest: TypeAlias = tuple[Sequence[Doc], int, int]
"""Some parts, the position of the first that is still to come, and their indentation."""


def render(doc: Doc, width: int, step: int) -> str:
    """The text, with `step` spaces for each level of indentation."""
    lines, line = [], ""
    pending: list[_Rest] = [([doc], 0, 0)]
    while pending:
        parts, position, depth = pending.pop()
        while position < len(parts):
            doc = parts[position]
            position += 1
            if isinstance(doc, str):
                line += doc
            elif isinstance(doc, _Choice):
                line += doc.broken
                if doc.newline:
                    lines.append(line.rstrip(" "))
                    line = " " * depth
            else:
                pending.append((parts, position, depth))
                if isinstance(doc, list):
                    parts, position = doc, 0
                elif doc.indents or doc.flat is None or not _fits(width - len(line) - len(doc.flat), pending):
                    parts, position, depth = doc.parts, 0, depth + step * doc.indents
                else:
                    line += doc.flat
                    break
    return "\n".join([*lines, line])


def _fits(room: int, pending: list[_Rest]) -> bool:
    """Whether what follows, up to the next place where a line can end, fits in the room that is left."""
    for parts, start, _ in reversed(pending):
        for position in range(start, len(parts)):
            stack = [parts[position]]
            while stack:
                if room < 0:
                    return False
                doc = stack.pop()
                if isinstance(doc, str):
                    room -= len(doc)
                elif not isinstance(doc, _Choice):
                    stack += reversed(doc if isinstance(doc, list) else doc.parts)
                elif doc.newline:
                    return True
                else:
                    room -= len(doc.broken)
    return room >= 0
