"""Patterns for JSON Schema, whose validators share no flags and no Unicode classes."""

from functools import lru_cache

from contractc.ir import Pattern
from contractc.patterns.parse import parse
from contractc.patterns.printer import Printer, between_code_points
from contractc.patterns.ranges import intersection
from contractc.patterns.tree import Chars, runs


class _AsciiPrinter(Printer):
    def chars(self, chars: Chars) -> str:
        text = super().chars(chars)
        return min(text, self.bracket(runs(intersection(chars.ranges, ((0, 0x7F),))), False), key=len)


@lru_cache(maxsize=4096)
def to_portable(pattern: Pattern, *, ascii_text: bool = False) -> str:
    """A `pattern` that means the same in ECMA-262 with `u`, in Python's `re` and in Rust.

    The end of the text is `$`, as the standard has it, although Python's `jsonschema` lets that match before a final
    line feed. Guarding against that takes a lookahead, which validators built on RE2 refuse altogether.

    With `ascii_text` it is right only for text that is all ASCII, and so spells out no Unicode class.
    """
    return (_AsciiPrinter if ascii_text else Printer)().print(between_code_points(parse(pattern)))
