"""Patterns for JSON Schema, whose validators share no flags and no Unicode classes."""

from functools import lru_cache

from contractc.ir import Pattern
from contractc.patterns.parse import parse
from contractc.patterns.printer import Printer, between_code_points


@lru_cache(maxsize=4096)
def to_portable(pattern: Pattern) -> str:
    """A `pattern` that means the same in ECMA-262 with `u`, in Python's `re` and in Rust.

    The end of the text is `$`, as the standard has it, although Python's `jsonschema` lets that match before a final
    line feed. Guarding against that takes a lookahead, which validators built on RE2 refuse altogether.
    """
    return Printer().print(between_code_points(parse(pattern)))
