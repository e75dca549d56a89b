"""Strings, which are counted in code points. Each operation does what Python's method or `re` function does."""

import re
from collections.abc import Callable
from typing import Any

from contractc import ir
from contractc.rules.formats import WHITE_SPACE
from contractc.rules.operations.row import Failure, Operation, as_sent, constant, of, or_null, takes
from contractc.rules.sorts import BOOLEAN, INTEGER, STRING

STRINGS = ir.Sort("list", STRING)
_GROUPS = ir.Sort("list", ir.Sort("string", nullable=True))


def _compile(pattern: ir.Pattern) -> re.Pattern[str]:
    return re.compile(pattern.source, sum({re.RegexFlag[letter.upper()] for letter in pattern.flags}))


def _captures(found: re.Match[str] | None) -> list[str | None] | None:
    return found and [found[0], *found.groups()]


def _groups(text: str, pattern: ir.Pattern) -> list[str | None] | None:
    method = {"none": "search", "start": "match", "both": "fullmatch"}[pattern.anchor]
    return _captures(getattr(_compile(pattern), method)(text))


def _replace_matches(text: str, pattern: ir.Pattern, parts: list[str | int]) -> str:
    return _compile(pattern).sub(lambda m: "".join(p if isinstance(p, str) else m[p] or "" for p in parts), text)


def _no_separator(call: Callable[..., ir.Expr], text: ir.Expr, separator: ir.Expr, *_: ir.Expr) -> ir.Expr:
    return call("eq", separator, constant("", "string"))


def _character(point: int) -> str | None:
    return None if 0xD800 <= point <= 0xDFFF else chr(point)


def _text(call: ir.Call, values: Any) -> str:
    return repr((float if call.args[0].sort.kind == "number" else int)(values[0]))


_NO_SEPARATOR = Failure(ValueError, _no_separator)
_AFFIX = takes("string, string", BOOLEAN, "two strings")
_TEXT = takes("string", STRING, "a string")
_STRIP = takes("string, string|null", STRING)
_SPLIT = takes("string, string", STRINGS, "two strings")
_SPLIT_SOME = takes("string, string, integer", STRINGS)

ROWS = {
    "starts_with": Operation("Whether a string has a prefix.", _AFFIX, of(str.startswith)),
    "ends_with": Operation("Whether a string has a suffix.", _AFFIX, of(str.endswith)),
    "split": Operation("The parts between separators, found from the left.", _SPLIT, of(str.split), _NO_SEPARATOR),
    "strip": Operation("Without outer white space, as Python's `strip()`.", _TEXT, of(str.strip)),
    "trim": Operation(
        "Without outer Unicode White_Space, as Pydantic's `strip_whitespace`, which keeps U+001C to U+001F.",
        _TEXT,
        of(lambda text: text.strip(WHITE_SPACE)),
    ),
    "lower": Operation("In lower case.", _TEXT, of(str.lower)),
    "upper": Operation("In upper case.", _TEXT, of(str.upper)),
    "casefold": Operation("With case folded away.", _TEXT, of(str.casefold)),
    "capitalize": Operation(
        "With its first character in title case, and the rest in lower.", _TEXT, of(str.capitalize)
    ),
    "title": Operation("With each word in title case.", _TEXT, of(str.title)),
    "strip_start": Operation(
        "Without any of some characters at its start; null stands for white space.", _STRIP, of(str.lstrip, nullable=1)
    ),
    "strip_end": Operation("The same at its end.", _STRIP, of(str.rstrip, nullable=1)),
    "strip_both": Operation(
        "Without any of some characters at either end.", takes("string, string", STRING), of(str.strip)
    ),
    "pad_start": Operation(
        "Filled at its start with one character, up to a length.",
        takes("string, integer, string", STRING),
        of(str.rjust),
    ),
    "replace": Operation("With every occurrence replaced.", takes("string, string, string", STRING), of(str.replace)),
    "last_position": Operation(
        "Where a substring last occurs; -1 if it does not.", takes("string, string", INTEGER), of(str.rfind)
    ),
    "split_first": Operation(
        "As `split`, at the first few separators only.", _SPLIT_SOME, of(str.split), _NO_SEPARATOR
    ),
    "split_last": Operation(
        "As `split`, at the last few, found from the right.", _SPLIT_SOME, of(str.rsplit), _NO_SEPARATOR
    ),
    "partition": Operation(
        "What is before the first separator, that separator, and the rest. Without one, the last two are empty.",
        _SPLIT,
        of(lambda text, separator: list(text.partition(separator))),
        _NO_SEPARATOR,
    ),
    "rpartition": Operation(
        "The same at the last separator. Without one, the first two are empty.",
        _SPLIT,
        of(lambda text, separator: list(text.rpartition(separator))),
        _NO_SEPARATOR,
    ),
    "words": Operation("The parts between runs of white space.", takes("string", STRINGS), of(str.split)),
    "lines": Operation("The lines, as by Python's `splitlines`.", takes("string", STRINGS), of(str.splitlines)),
    "characters": Operation("Each code point as a string.", takes("string", STRINGS), of(list)),
    "join": Operation(
        "A list of strings with a separator between them.",
        takes("list, string", STRING),
        of(lambda parts, separator: separator.join(parts)),
    ),
    "code_point": Operation(
        "The number of a single character.",
        takes("string", INTEGER),
        of(ord),
        Failure(TypeError, lambda call, text: call("ne", call("len", text), constant(1, "integer"))),
    ),
    "character": Operation(
        "The character with a number; null if there is none.",
        takes("integer", ir.Sort("string", nullable=True)),
        or_null(_character),
    ),
    "text": Operation(
        "An integer or a floating-point number as Python writes it, so that the number 1 is `1.0`.",
        takes("integer|number", STRING),
        _text,
    ),
    "fixed": Operation(
        "A number with a constant count of decimal places, as by Python's format `.2f`.",
        takes("integer|number, integer", STRING),
        of(lambda number, places: f"{number:.{places}f}"),
    ),
    "grouped": Operation(
        "With a comma before each three of its first run of digits, counted from the right.",
        _TEXT,
        of(lambda text: re.sub("[0-9]+", lambda run: re.sub(r"\B(?=(...)+$)", ",", run[0]), text, count=1)),
    ),
    "repr": Operation("Any value as Python's `repr` writes it.", takes("any", STRING), as_sent(repr)),
    "groups": Operation(
        "What a pattern matched, and then each of its groups, with null for one that took no part; null for no match.",
        takes("string, pattern", ir.Sort("list", _GROUPS.item, nullable=True)),
        of(_groups),
    ),
    "all_groups": Operation(
        "As `groups`, for each match from left to right.",
        takes("string, pattern", ir.Sort("list", _GROUPS)),
        of(lambda text, pattern: list(map(_captures, _compile(pattern).finditer(text)))),
    ),
    "replace_matches": Operation(
        "With each match replaced by a constant list of parts: texts, and the numbers of groups.",
        takes("string, pattern, list", STRING),
        of(_replace_matches),
    ),
    "split_matches": Operation(
        "The parts between the matches of a pattern that has no groups.",
        takes("string, pattern", STRINGS),
        of(lambda text, pattern: _compile(pattern).split(text)),
    ),
}
