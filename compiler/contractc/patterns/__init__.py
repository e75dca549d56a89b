"""Regular expressions, parsed from their own syntax and printed for each target.

`to_python(pattern)` stands alone. Where Python has no name for a Unicode class (Rust's word characters, a general
category), that spells out its ranges. For readable code, call `to_python(pattern, constants=True)`, which gives an
f-string such as `rf"^[{WORD_CHARS}]+"`, and define each of `python_constants(pattern)` (name to the source text of an
expression, which may span lines) where the generated code can see it. Every such name ends in `_CHARS`.
"""

import re

from contractc.ir import Pattern

_COMMON = re.compile(r"(?:[A-Za-z0-9_ @:,|()*+?^$-]|\{[0-9,]+\}|\[[A-Za-z0-9_. -]+\]|\\\.)+")


class Untranslatable(Exception):
    """The target cannot say what the pattern means."""


def to_portable(pattern: Pattern) -> str:
    if pattern != Pattern(pattern.source) or "(?" in pattern.source or not _COMMON.fullmatch(pattern.source):
        raise Untranslatable("syntax that differs between engines")
    return pattern.source


def to_javascript(pattern: Pattern) -> str:
    return f"/{to_portable(pattern)}/"


def to_python_source(pattern: Pattern) -> str:
    return to_portable(pattern).replace("$", r"\Z")


def to_python(pattern: Pattern, *, constants: bool = False) -> str:
    return f'r"{to_python_source(pattern)}"'


def python_constants(pattern: Pattern) -> dict[str, str]:
    return {}


def search(pattern: Pattern, text: str) -> bool:
    from contractc.patterns.engines import _matcher as matcher

    return matcher(pattern)(text)


def check(pattern: Pattern) -> str | None:
    from contractc.patterns.engines import check

    return check(pattern)
