"""Unicode classes and letter case, pinned so that output does not follow the running Python.

`scripts/unicode_tables.py` writes the table, which is read only when a pattern needs it.
"""

import json
import re
from functools import cache, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any, Literal, TypeAlias

from contractc.patterns.ranges import Ranges, contains, difference, spanning, union

Folding: TypeAlias = Literal["none", "ascii", "simple", "python"]
"""Which letters count as one. Rust and JavaScript use Unicode's simple folding; Python also joins `DOTTED_I`."""

DOTTED_I = spanning("I", "i", "\u0130\u0131")

# A class is named as in JavaScript's `\p{...}`, or is one of the `COMPOSITES`: properties plus loose characters.
DIGIT = "Nd"
SPACE = "White_Space"
WORD = "word"
PYTHON_SPACE = "python space"
PYTHON_WORD = "python word"
COMPOSITES: dict[str, tuple[tuple[str, ...], Ranges]] = {
    WORD: (("Alphabetic", "M", "Nd", "Pc", "Join_Control"), ()),
    PYTHON_WORD: (("L", "N"), spanning("_")),
    PYTHON_SPACE: ((SPACE,), spanning("\x1c\x1f")),
}

_KEYS = {"generalcategory": "gc", "script": "sc", "scriptextensions": "scx"}


def property_named(spelling: str) -> str | None:
    """The class that Rust means by `\\p{spelling}`, if the table has it."""
    return _names().get(_loose(spelling))


def long_name(name: str) -> str:
    return name if name in COMPOSITES else str(_table()["properties"][name][0].split()[0])


@cache
def members(name: str) -> Ranges:
    if name in COMPOSITES:
        properties, others = COMPOSITES[name]
        return union(others, *map(members, properties))
    edges = list(accumulate(map(int, _table()["properties"][name][1].split())))
    return tuple((first, end - 1) for first, end in zip(edges[::2], edges[1::2], strict=True))


@lru_cache(maxsize=1024)
def other_cases(ranges: Ranges, folding: Folding) -> Ranges:
    """What ignoring case adds to a set."""
    groups = (group for group in _case_groups(folding) if any(contains(ranges, point) for point in group))
    return difference(union((point, point) for group in groups for point in group), ranges)


@cache
def _case_groups(folding: Folding) -> list[tuple[int, ...]]:
    if folding == "none":
        return []
    if folding == "ascii":
        return [(point, point + 32) for point in range(ord("A"), ord("Z") + 1)]
    groups = _table()["cases"].split() + (["Ii\u0130\u0131"] if folding == "python" else [])
    return [tuple(map(ord, group)) for group in groups]


def _loose(spelling: str) -> str:
    *keys, value = (re.sub(r"^is|[ _-]", "", part.lower()) for part in re.split("[=:]", spelling))
    return "=".join([*(_KEYS.get(key, key) for key in keys), value])


@cache
def _names() -> dict[str, str]:
    return {_loose(alias): name for name, (aliases, _) in _table()["properties"].items() for alias in aliases.split()}


@cache
def _table() -> Any:
    return json.loads(Path(__file__).with_name("unicode.json").read_bytes())
