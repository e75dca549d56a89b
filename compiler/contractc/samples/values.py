"""Walking, changing and shrinking plain JSON values. Nothing is changed in place, so values may share their parts."""

import json
import re
from collections.abc import Iterator
from typing import Any

from contractc import ir

KINDS: tuple[Any, ...] = (None, 0, 1, True, False, 0.5, "", "x", [], ["x"], {}, {"x": 7})
"""Something of every JSON kind. Numbers come before booleans, which a `Flag` would remember in their place."""

EXACT_LIMIT = 2**53 - 1
"""Beyond it, `JSON.parse` reads neighbouring integers as one number."""
_HUGE_NUMERAL = re.compile(r"[+-]?[\d.]+[eE][+-]?\d{4,}")

to_text = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def places(value: Any, path: ir.Path = ()) -> Iterator[tuple[ir.Path, Any]]:
    """The value and all its parts, outer ones first."""
    yield path, value
    if isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from places(item, (*path, step))


def placed(value: Any, path: ir.Path, item: Any) -> Any:
    """A copy with `item` at a path, and with whatever containers it takes to get there."""
    if not path:
        return item
    step, rest = path[0], path[1:]
    if isinstance(step, str):
        entries = value if isinstance(value, dict) else {}
        return {**entries, step: placed(entries.get(step), rest, item)}
    items = list(value) if isinstance(value, list) else []
    items += [None] * ((step + 1 if step >= 0 else -step) - len(items))
    items[step] = placed(items[step], rest, item)
    return items


def without(entries: dict[str, Any], *keys: str | int) -> dict[str, Any]:
    return {key: item for key, item in entries.items() if key not in keys}


def number(value: float) -> float:
    """A whole float as an integer, because JavaScript cannot tell `1.0` from `1`."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def is_portable(value: Any) -> bool:
    """Whether every JSON parser reads it alike: no huge or non-finite numbers, whole floats or lone surrogates."""
    if isinstance(value, str):
        if value.isascii():
            return not _HUGE_NUMERAL.fullmatch(value)
        return not any("\ud800" <= character <= "\udfff" for character in value)
    if isinstance(value, dict):
        return all(map(is_portable, value)) and all(map(is_portable, value.values()))
    if isinstance(value, list):
        return all(map(is_portable, value))
    return value is None or (abs(value) <= EXACT_LIMIT and not (isinstance(value, float) and value.is_integer()))


def smaller(value: Any) -> Iterator[Any]:
    """Values that are simpler by one step, the largest steps first. Repeating this always ends."""
    parts = list(places(value))
    for path, part in parts:
        if isinstance(part, dict):
            yield from (placed(value, path, without(part, key)) for key in part)
        elif isinstance(part, list):
            yield from (placed(value, path, shorter) for shorter in _cuts(part))
    for path, part in parts:
        if isinstance(part, str):
            yield from (placed(value, path, shorter) for shorter in _cuts(part))
        elif type(part) in (int, float):
            nearer = dict.fromkeys((0, int(part / 2), int(part), int(part) - (1 if part > 0 else -1)))
            yield from (placed(value, path, other) for other in nearer if abs(other) < abs(part))


def _cuts(items: Any) -> Iterator[Any]:
    """Without a stretch: all of it, a half, a quarter, and so on; of many stretches, only the outer ones."""
    size = len(items)
    while size:
        starts = range(0, len(items), size)
        for start in starts if len(starts) <= 16 else (*starts[:2], *starts[-2:]):
            yield items[:start] + items[start + size :]
        size //= 2
