"""Finding and comparing JSON values."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeAlias

from .issues import Path

ABSENT: Any = object()

# Where a field may be: under a key, or at the end of a path.
Place: TypeAlias = str | Path


def as_path(place: Place) -> Path:
    return (place,) if isinstance(place, str) else place


def locate(value: Any, places: Iterable[Place]) -> tuple[Path, Any]:
    """The first of the places that is present, and what it holds; or no path and `ABSENT`."""
    for path in map(as_path, places):
        item = value
        for step in path:
            if isinstance(step, str):
                present = type(item) is dict and step in item
            else:
                present = type(item) is list and -len(item) <= step < len(item)
            if not present:
                break
            item = item[step]
        else:
            return path, item
    return (), ABSENT


def find(value: Any, *places: Place, default: object = ABSENT) -> Any:
    """What the first place that is present holds."""
    for place in places:
        is_key = isinstance(place, str) and type(value) is not list
        item = value.get(place, ABSENT) if is_key else locate(value, [place])[1]
        if item is not ABSENT:
            return item
    return default


def pick(value: Any, *places: Place) -> Any:
    """What the first place that is present holds. Raises KeyError when there is none."""
    if (item := find(value, *places)) is ABSENT:
        raise KeyError(places[0])
    return item


def leftovers(value: dict[Any, Any], *fields: str | Sequence[Place]) -> dict[Any, Any]:
    """The entries that supply no field. Each field is its key, or a list of its places."""
    used: set[str | int] = set()
    for field in fields:
        used.update([field] if isinstance(field, str) else locate(value, field)[0][:1])
    return {key: item for key, item in value.items() if key not in used}


# Python refuses to read a longer integer.
INTEGER_KEY = re.compile(r"-?[0-9]{1,4300}")


def integer_key(key: object) -> Any:
    """The integer that a key spells, or None."""
    return int(key) if type(key) is str and INTEGER_KEY.fullmatch(key) else None


Reading: TypeAlias = Callable[[Any], Any]


def identity(value: Any, read: Reading | None = None) -> Hashable:
    """Equal for equal values: 1 equals 1.0 but not True. `read` interprets scalars."""
    if type(value) is list:
        return "list", *(identity(item, read) for item in value)
    if type(value) is dict:
        return "dict", frozenset((key, identity(item, read)) for key, item in value.items())
    return type(value) is bool, read(value) if read else value


def is_among(value: object, choices: Iterable[object]) -> bool:
    """Whether any object equals one of some JSON values."""
    return any(is_json(value, choice) for choice in choices)


def is_json(value: Any, json: object) -> bool:
    if type(json) is list:
        return type(value) is list and len(value) == len(json) and all(map(is_json, value, json))
    if type(json) is dict:
        return (
            type(value) is dict
            and len(value) == len(json)
            and all(is_json(value.get(key, ABSENT), item) for key, item in json.items())
        )
    kinds = (int, float) if type(json) in (int, float) else (type(json),)
    return type(value) in kinds and bool(value == json)
