"""Patterns for Python's `re`, and the string literals that hold them."""

import re
from functools import lru_cache

from contractc.ir import Pattern
from contractc.patterns import unicode
from contractc.patterns.parse import parse, require_valid
from contractc.patterns.parse_python import PythonParser
from contractc.patterns.printer import INVISIBLE, Printer, ignores_case
from contractc.patterns.ranges import Ranges, intersection, union
from contractc.patterns.tree import DOT, Chars, Named, Run, members, walk

_MARK = "\0"
"""Stands on both sides of a constant's name. No printed pattern holds it otherwise."""


@lru_cache(maxsize=4096)
def to_python_source(pattern: Pattern) -> str:
    """The text of a regex, to be used with `.search` and no flags."""
    return _same_engine(pattern) if pattern.syntax == "python" else _Python(pattern, constants=False).text


def to_python(pattern: Pattern, *, constants: bool = False) -> str:
    """An expression for `re.compile(...)`. With `constants`, it refers to the names in `python_constants`."""
    if not (constants and python_constants(pattern)):
        return _literal(to_python_source(pattern))
    pieces = _with_constants(pattern).text.replace("{", "{{").replace("}", "}}").split(_MARK)
    return _literal("".join(f"{{{piece}}}" if index % 2 else piece for index, piece in enumerate(pieces)), "f")


def python_constants(pattern: Pattern) -> dict[str, str]:
    """The source text of each constant that `to_python(pattern, constants=True)` uses, by name."""
    if pattern.syntax == "python":
        return {}
    return {name: _wrapped(listing) for name, listing in sorted(_with_constants(pattern).listings.items())}


@lru_cache(maxsize=4096)
def _with_constants(pattern: Pattern) -> "_Python":
    return _Python(pattern, constants=True)


class _Python(Printer):
    end = r"\Z"

    def __init__(self, pattern: Pattern, constants: bool) -> None:
        tree = parse(pattern)
        sets = [node for node in walk(tree) if isinstance(node, Chars)]
        self._constants = constants
        self._case_blind = ignores_case(sets, "simple") and all(map(_folds_alike, sets))
        self.listings: dict[str, str] = {}
        self.text = "(?i)" * self._case_blind + self.print(tree)

    def chars(self, chars: Chars) -> str:
        return "." if chars == DOT else super().chars(chars)

    def other_cases(self, chars: Chars) -> Ranges:
        return () if self._case_blind else chars.other_cases

    def wide_code(self, point: int) -> str:
        return f"\\U{point:08x}"

    def escape(self, item: Named) -> str | None:
        return (r"\D" if item.negated else r"\d") if item.name == unicode.DIGIT else None

    def expansion(self, item: Named) -> str:
        listing = super().expansion(item)
        if not self._constants:
            return listing
        name = "NON_" * item.negated + re.sub(r"\W", "_", unicode.long_name(item.name).upper()) + "_CHARS"
        self.listings[name] = listing
        return _MARK + name + _MARK


def _folds_alike(chars: Chars) -> bool:
    """Python's flag also takes the Turkish letters for `i`, and misses cases in some classes of astral letters."""
    listed = union(*(members(item) for item in chars.items if isinstance(item, Run)))
    astral = any(last > 0xFFFF for _, last in chars.other_cases)
    return not astral and not intersection(listed, unicode.DOTTED_I)


def _same_engine(pattern: Pattern) -> str:
    """Python's own syntax needs only its flags and anchors written in, so nothing in it is untranslatable."""
    require_valid(pattern)
    if pattern.anchor == "none" and not pattern.flags:
        return pattern.source
    opening = PythonParser(pattern.source, pattern.flags)
    flags, body = "".join(sorted(opening.flags)), pattern.source[opening.at :]
    if pattern.anchor != "none":
        start = r"\A" if "m" in flags else "^"
        if "#" in body and "x" in flags:
            body += "\n"  # Ends a comment.
        body = f"(?:{body})" if "|" in body else body
        body = start * (not body.startswith(start)) + body + r"\Z" * (pattern.anchor == "both")
    return f"(?{flags}){body}" if flags else body


def _literal(text: str, prefix: str = "") -> str:
    quote = next((quote for quote in "\"'" if quote not in text), None)
    if quote and not INVISIBLE.search(text):
        return f"r{prefix}{quote}{text}{quote}"
    escaped = INVISIBLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\\", "\\\\").replace('"', '\\"'))
    return f'{prefix}"{escaped}"'


@lru_cache(maxsize=256)
def _wrapped(listing: str) -> str:
    """A long constant, as adjacent literals on lines of their own."""
    lines = [""]
    for token in re.findall(r"\\U.{8}|\\u.{4}|\\x..|\\.|.", listing):
        if len(lines[-1] + token) > 80:
            lines.append("")
        lines[-1] += token
    if len(lines) == 1:
        return _literal(listing)
    return "(\n" + "".join(f"    {_literal(line)}\n" for line in lines) + ")"
