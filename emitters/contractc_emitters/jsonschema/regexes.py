"""Pieces of patterns that mean the same in ECMAScript, Python and Rust, and run in linear time."""

import re
from collections.abc import Iterable
from decimal import Decimal

from contractc_emitters.jsonschema.keywords import Schema

END = r"(?![\s\S])"
"""Python's `$` would let a final line feed through."""

WHITE_SPACE = r"\t-\r \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
PYTHON_SPACE = WHITE_SPACE + r"\x1c-\x1f"

MAX_REPEAT = 10_000
"""Some engines compile `{n}` as n copies, and refuse a pattern that grows too large."""


def one_line(pattern: str, *unless: str) -> Schema:
    """Text that matches as a whole, with none of `unless` in it.

    It needs no lookahead, which RE2 lacks and which makes other engines give up on megabytes of text.
    """
    return {"pattern": f"^{pattern}$", "not": {"type": "string", "pattern": "|".join([*unless, r"\n"])}}


def escape(text: str) -> str:
    return re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", text)


def either(alternatives: Iterable[str]) -> str:
    """A pattern that can stand in a sequence."""
    choices = list(alternatives)
    return choices[0] if len(choices) == 1 else f"(?:{'|'.join(choices)})"


def any_case(text: str) -> str:
    """ASCII text in either letter case."""
    return "".join(f"[{c.lower()}{c.upper()}]" if c.isalpha() else escape(c) for c in text)


def trimmed_length(space: str, least: int, most: int | None) -> str | None:
    """Text of `least <= most` characters without its outer `space`; None where the counts are too large."""
    if max(least, most or 0) > MAX_REPEAT:
        return None
    blank, solid = f"[{space}]*", f"[^{space}]"
    if most is None:
        return "" if least < 1 else solid if least == 1 else rf"{solid}[\s\S]{{{least - 2},}}{solid}"
    if most == 0:
        return f"^{blank}$"
    rest = rf"[\s\S]{{{max(least - 2, 0)},{most - 2}}}{solid}" if most > 1 else ""
    text = solid + (f"(?:{rest})?" if rest and least < 2 else rest) + blank
    return f"^{blank}{text}$" if least else f"^{blank}(?:{text})?$"


def _digits_from(digit: int) -> str:
    return "9" if digit == 9 else f"[{digit}-9]"


def _greater_starts(text: str, inclusive: bool) -> list[tuple[int, str]]:
    """The ways to first differ upwards from some digits, each with the number of characters that it covers."""
    starts = []
    for index, char in enumerate(text):
        if char.isdigit() and (least := int(char) + (not inclusive or index < len(text) - 1)) <= 9:
            starts.append((index + 1, escape(text[:index]) + _digits_from(least)))
    return starts


def moment_bound(text: str, *, lower: bool, inclusive: bool) -> str:
    """A lookahead that bounds a date or a wall clock. `text` is written out in full, to the microsecond."""
    reaches = inclusive == lower
    significant = text.rstrip("0:.T")
    starts = [start for _, start in _greater_starts(significant, reaches)]
    if not significant and reaches:
        starts = [""]
    elif not reaches and (zeros := len(text) - len(significant)):
        starts.append(f"{escape(significant)}[0:.T]{{0,{zeros - 1}}}[1-9]")
    return f"(?{'=' if lower else '!'}{'|'.join(starts) if starts else END})"


def numeral_bound(value: Decimal, *, lower: bool, inclusive: bool, fractions: bool = True) -> str:
    """A lookahead that bounds a signed numeral. It reads no exponent, which matters unless the bound is zero."""
    outwards = not inclusive if value == 0 else (value > 0) == lower
    sign = r"\+?" if outwards == lower else "-"
    return f"(?{'=' if outwards else '!'}{sign}{_magnitude_above(value, inclusive == outwards, fractions)})"


def _magnitude_above(value: Decimal, inclusive: bool, fractions: bool) -> str:
    if value == 0:
        return "[0.]*[1-9]" if fractions else "0*[1-9]"
    whole, _, fraction = f"{value.copy_abs():f}".partition(".")
    whole, fraction = whole.lstrip("0"), fraction.rstrip("0")
    text = f"{whole}.{fraction}" if fraction else whole
    starts = _greater_starts(text.rstrip("0") if inclusive else text, inclusive)
    choices = [start + _any_digits(len(whole) - covered) for covered, start in starts]
    if "[1-9]" + _any_digits(len(whole) - 1) not in choices or not whole:
        choices.insert(0, "[1-9]" + _any_digits(len(whole)))
    if fractions and not inclusive:
        choices.append(escape(f"{whole}.{fraction}") + "0*[1-9]")
    return "0*" + either(choices)


def _any_digits(count: int) -> str:
    return "" if count < 1 else "[0-9]" if count == 1 else f"[0-9]{{{count}}}"
