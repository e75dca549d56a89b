"""The regex syntax that all targets share. A spelling is kept as typed wherever they all read it alike."""

import re
from dataclasses import replace

from contractc.patterns import unicode
from contractc.patterns.ranges import LAST, SURROGATES, Ranges, contains, difference
from contractc.patterns.tree import (
    ANYTHING,
    SHORTHANDS,
    START,
    Anchor,
    Backreference,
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
    members,
    runs,
    walk,
)

INVISIBLE = re.compile(
    r"[\x00-\x1f\x7f-\xa0\xad\u061c\u1680\u180e\u2000-\u200f\u2028-\u202f\u205f-\u206f\u3000\ud800-\udfff"
    r"\ufeff\ufffe\uffff]"
)
"""Characters that end a line, cannot be encoded, or would hide from a reviewer."""

_SHARED_ESCAPE = re.compile(r"\\(?:[$()*+./?\[\\\]^{|}tnvfr]|x[0-9a-fA-F]{2}|u(?![dD][89a-fA-F])[0-9a-fA-F]{4})")
_CONTROLS = {9: r"\t", 10: r"\n", 11: r"\v", 12: r"\f", 13: r"\r"}
_EXPANSIONS: dict[tuple[type, Named], str] = {}
_CASE_CLOSED = (unicode.DIGIT, unicode.SPACE, unicode.PYTHON_SPACE, unicode.WORD)


class Printer:
    end = "$"
    special = "$()*+.?[\\]^{|}"
    """What needs a backslash outside a class."""

    def print(self, node: Node) -> str:
        match node:
            case Chars():
                return self.chars(node)
            case Anchor(at):
                return {"start": "^", "end": self.end, "final newline": rf"(?=\n?{self.end})"}[at]
            case Sequence(parts):
                texts = [self._grouped(part) if isinstance(part, Choice) else self.print(part) for part in parts]
                for index, part in enumerate(parts):
                    if isinstance(part, Backreference) and "".join(texts[index + 1 :])[:1].isdigit():
                        texts[index] = self._grouped(part)
                return "".join(texts)
            case Choice(parts):
                return "|".join(map(self.print, parts))
            case Group(body, number):
                return f"({self.print(body)})" if number else self._grouped(body)
            case Look(body, kind):
                return f"(?{kind}{self.print(body)})"
            case Repeat(body, _, _, quantifier):
                is_atom = isinstance(body, Chars | Group | Backreference)
                return (self.print(body) if is_atom else self._grouped(body)) + quantifier
            case Backreference(number):
                return f"\\{number}"

    def _grouped(self, node: Node) -> str:
        return f"(?:{self.print(node)})"

    def chars(self, chars: Chars) -> str:
        items, negated = (*chars.items, *runs(self.other_cases(chars))), chars.negated
        if letter := holds_everything(items):
            return f"[{'^' * negated}\\{letter}\\{letter.upper()}]"
        match items:
            case (Run(first, last, typed),) if first == last and not (negated or chars.bracketed):
                if self.writable(items):
                    return self._character(first, typed[0], self.special)
            case (Named() as only,):
                if not (negated or chars.bracketed) and (escape := self.escape(only)):
                    return escape
                if only.negated and not self.escape(only):
                    items, negated = (replace(only, negated=False),), not negated
        return self.bracket(items, negated)

    def bracket(self, items: tuple[Item, ...], negated: bool) -> str:
        if not (items := self.writable(items)):
            return r"[\s\S]" if negated else r"[^\s\S]"
        return f"[{'^' * negated}{self.listing(items)}]"

    def listing(self, items: tuple[Item, ...]) -> str:
        """The inside of a class."""
        text = ""
        for index, item in enumerate(items):
            if isinstance(item, Named):
                text += self.escape(item) or self.expansion(item)
                continue
            alone = item.first == item.last and item.typed[0] == item.typed[1]
            bare_hyphen = alone and item.typed[0] == "-" and index in (0, len(items) - 1) and not text.endswith("-")
            special = "[\\]" + "-" * (not bare_hyphen) + "^" * (index == 0 or not item.typed[0])
            first = self._character(item.first, item.typed[0], special)
            # Doubled, these are set operators in Rust, and Python warns that they may become so.
            text += self.code(item.first) if first in "&~|" and text.endswith(first) else first
            if not alone:
                adjacent = item.last == item.first + 1 and not item.typed[0]
                text += "-" * (not adjacent) + self._character(item.last, item.typed[1], "[\\]-")
        return text

    def _character(self, point: int, typed: str, special: str) -> str:
        character = chr(point)
        if _SHARED_ESCAPE.fullmatch(typed):
            return typed
        if character in special:
            return "\\" + character
        if " " <= character <= "~" or (typed == character and not INVISIBLE.match(character)):
            return character
        return self.code(point)

    def code(self, point: int) -> str:
        if point > 0xFFFF or contains(SURROGATES, point):
            return self.wide_code(point)
        return _CONTROLS.get(point) or (f"\\x{point:02x}" if point < 0x100 else f"\\u{point:04x}")

    def wide_code(self, point: int) -> str:
        """An astral character or a surrogate, for which the targets share no escape."""
        return chr(point)

    def writable(self, items: tuple[Item, ...]) -> tuple[Item, ...]:
        """The items without ends that are surrogates, which no valid text holds and Rust cannot name."""
        kept: list[Item] = []
        for item in items:
            if isinstance(item, Run) and (contains(SURROGATES, item.first) or contains(SURROGATES, item.last)):
                kept += runs(difference(members(item), SURROGATES))
            else:
                kept.append(item)
        return tuple(kept)

    def other_cases(self, chars: Chars) -> Ranges:
        """The characters to list beside those that were typed."""
        return chars.other_cases

    def escape(self, item: Named) -> str | None:
        """The target's own escape for a class, if it has one."""
        return None

    def expansion(self, item: Named) -> str:
        """A class without an escape, as part of a listing."""
        key = (type(self), item)
        if key not in _EXPANSIONS:
            _EXPANSIONS[key] = self.listing(self.writable(runs(members(item))))
        return _EXPANSIONS[key]


def holds_everything(items: tuple[Item, ...]) -> str | None:
    """For a listing such as `[\\s\\S]`, the letter to write it with."""
    for item in items:
        if isinstance(item, Run) and (item.first, item.last) == (0, LAST):
            return "s"
        if isinstance(item, Named) and item.negated and Named(item.name) in items:
            return SHORTHANDS.get(item.name, "s")
    return None


def between_code_points(tree: Node) -> Node:
    """V8 tries an empty match inside a surrogate pair, even under `u`, and any negative lookaround holds there."""
    if _floats(tree) and any(isinstance(node, Look) and "!" in node.kind for node in walk(tree)):
        return Sequence((START, Repeat(ANYTHING, 0, None, "*?"), tree))
    return tree


def _floats(node: Node) -> bool:
    """Whether it may match with no character or edge of the text to hold it in place."""
    match node:
        case Sequence(parts):
            return all(map(_floats, parts))
        case Choice(parts):
            return any(map(_floats, parts))
        case Look(body, kind):
            return "!" in kind or _floats(body)
        case Repeat(body, least):
            return least == 0 or _floats(body)
        case Group(body):
            return _floats(body)
    return isinstance(node, Backreference)


def ignores_case(sets: list[Chars], folding: str) -> bool:
    """Whether one case-blind flag can stand for the other cases of every set, with no effect on the rest."""
    return any(chars.other_cases for chars in sets) and all(
        (chars.folding == folding or not _has_cases(chars))
        and all(isinstance(item, Run) or item.name in _CASE_CLOSED for item in chars.items)
        for chars in sets
    )


def _has_cases(chars: Chars) -> bool:
    return chars != ANYTHING and bool(replace(chars, folding="python").other_cases)
