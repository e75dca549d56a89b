"""Patterns for JSON Schema, whose validators share no flags and no Unicode classes."""

from functools import lru_cache

from contractc.ir import Pattern
from contractc.patterns.parse import parse
from contractc.patterns.printer import Printer


@lru_cache(maxsize=4096)
def to_portable(pattern: Pattern) -> str:
    """A `pattern` that means the same in ECMA-262 with `u`, in Python's `re` and in Rust.

    The exception is a pattern that needs no rewriting. It keeps its `$`, which is right by the standard, although
    Python's `jsonschema` lets that match before a final line feed.
    """
    tree = parse(pattern)
    text = Printer().print(tree)
    return text if text == pattern.source else _ExactEnd().print(tree)


class _ExactEnd(Printer):
    end = r"$(?!\n)"
