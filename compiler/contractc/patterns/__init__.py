"""Regular expressions, parsed from their own syntax and printed for each target.

    source → parse_rust | parse_python → tree → print_javascript | print_python | print_portable

A printer keeps the verdict of a search, not what was matched or captured, and raises `Untranslatable` where it cannot.
A pattern that means the same everywhere comes out as typed. `to_javascript_groups` keeps matches and groups too, for
the patterns in which `check_groups` finds nothing.

`to_python(pattern)` stands alone. Where Python has no name for a Unicode class (Rust's word characters, a general
category), that spells out its ranges. For readable code, call `to_python(pattern, constants=True)`, which gives an
f-string such as `rf"^[{WORD_CHARS}]+"`, and define each of `python_constants(pattern)` (name to the source text of an
expression, which may span lines) where the generated code can see it. Every such name ends in `_CHARS`.
"""

from typing import TYPE_CHECKING

from contractc.lazy import LazyModule

if TYPE_CHECKING:
    from contractc.patterns.engines import check, search
    from contractc.patterns.groups import check_groups, may_match_empty
    from contractc.patterns.print_javascript import to_javascript, to_javascript_groups
    from contractc.patterns.print_portable import to_portable
    from contractc.patterns.print_python import python_constants, to_python, to_python_source
    from contractc.patterns.tree import Untranslatable

__all__ = [
    "Untranslatable",
    "check",
    "check_groups",
    "may_match_empty",
    "python_constants",
    "search",
    "to_javascript",
    "to_javascript_groups",
    "to_portable",
    "to_python",
    "to_python_source",
]

# Loaded on first use, since many contracts have no pattern.
_HOMES = {
    "Untranslatable": "tree",
    "check": "engines",
    "check_groups": "groups",
    "may_match_empty": "groups",
    "python_constants": "print_python",
    "search": "engines",
    "to_javascript": "print_javascript",
    "to_javascript_groups": "print_javascript",
    "to_portable": "print_portable",
    "to_python": "print_python",
    "to_python_source": "print_python",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals().setdefault(name, getattr(LazyModule(f"{__name__}.{_HOMES[name]}"), name))
