"""Turning a table of the user's into a dataclass, or saying which key is wrong."""

import dataclasses
import re
import typing
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from contractc import ir
from contractc.diagnostics import CompileError, Diagnostic, suggestion
from contractc.text import read_text

T = TypeVar("T")
Keys = tuple[str | int, ...]
Locate = Callable[[str], ir.Span | None]

_PLAINER = {
    "Input should": "should",
    "valid tuple": "list",
    "valid list": "list",
    "valid string": "string",
    "valid dictionary": "table",
    "a dictionary or an instance of": "a table:",
}

# Both are slow, and some tables are checked once for each tool.
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)
_hints: Callable[[Any], dict[str, Any]] = cache(typing.get_type_hints)


def validated(
    shape: type[T], table: Mapping[str, Any], where: str, locate: Locate = lambda key: None, also: tuple[str, ...] = ()
) -> T:
    """`where` names the table in messages, and `also` lists keys of it that the caller has already taken out."""
    owner = where.replace("the ", "The ", 1) if where.startswith("the ") else where
    problems = [
        Diagnostic("config/unknown", f"{owner} has no `{path}`.{hint}", "error", span=locate(path.rpartition(".")[2]))
        for path, hint in _unknown_keys(shape, table, "", also)
    ]
    if problems:
        raise CompileError(*problems)
    try:
        return typing.cast(T, _adapter(shape).validate_python(table)) if table else shape()
    except ValidationError as cause:
        for keys, what in _faults(cause, table).items():
            span = locate(next((key for key in reversed(keys) if isinstance(key, str)), ""))
            message = f"In {where}, `{'.'.join(map(str, keys))}` {what}."
            problems.append(Diagnostic("config/value", message, "error", span=span))
        raise CompileError(*problems) from None


def from_text(shape: type, key: str, text: str) -> object:
    """A value from the command line: the text if the key takes that, or else what it says in TOML, such as a list."""
    try:
        _adapter(_hints(shape).get(key, str)).validate_python(text)
    except ValidationError:
        import tomllib

        with suppress(tomllib.TOMLDecodeError, RecursionError):
            return tomllib.loads(f"value = {text}")["value"]
    return text


def _faults(cause: ValidationError, table: Mapping[str, Any]) -> dict[Keys, str]:
    """One for each wrong value, though Pydantic reports each member of a union."""
    wanted: dict[Keys, list[str]] = {}
    faults: dict[Keys, str] = {}
    for issue in cause.errors():
        keys = _written(issue["loc"], table)
        if issue["type"] == "missing":
            faults[*keys, issue["loc"][-1]] = "is missing"
            continue
        phrase = issue["msg"]
        for theirs, ours in _PLAINER.items():
            phrase = phrase.replace(theirs, ours)
        wanted.setdefault(keys, []).append(phrase)
        faults[keys] = f"{' or '.join(wanted[keys]).replace(' or should be ', ' or ')}, not {issue['input']!r}"
    above = {keys[:length] for keys in faults for length in range(len(keys))}
    return {keys: what for keys, what in faults.items() if keys not in above}


def _written(location: Keys, value: Any) -> Keys:
    """The keys and indexes that the user wrote, without the names of a union's members."""
    keys = []
    for key in location:
        if key in value if isinstance(value, Mapping) else isinstance(value, list | tuple) and isinstance(key, int):
            keys.append(key)
            value = value[key]
    return tuple(keys)


def _unknown_keys(shape: Any, value: Any, prefix: str, also: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    if dataclasses.is_dataclass(shape) and isinstance(value, Mapping):
        hints = _hints(shape) if value else {}
        for key, item in value.items():
            if key in hints:
                yield from _unknown_keys(hints[key], item, f"{prefix}{key}.")
            else:
                names = [*hints, *also]
                listing = f" It has {', '.join(f'`{name}`' for name in names)}." if names else ""
                yield prefix + key, suggestion(key, names) or listing
    elif isinstance(value, Mapping | list):
        for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            for inner in filter(dataclasses.is_dataclass, typing.get_args(shape)):
                yield from _unknown_keys(inner, item, f"{prefix}{key}.")


def locate_key(file: Path | None, key: str) -> ir.Span | None:
    """Where a key is first written, as well as a search of the text can tell."""
    if file is None:
        return None
    text = read_text(file, "config/file")
    start = max(text.find("tool.contractc"), 0)
    found = re.compile(rf"""(?<![\w-]){re.escape(key)}["']?[ \t]*[=\].]""").search(text, start)
    at = found.start() if found else start
    return ir.Span(str(file), text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at))
