"""Turning a table of the user's into a dataclass, or saying which key is wrong."""

import dataclasses
import typing
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from contractc import ir
from contractc.diagnostics import CompileError, Diagnostic, suggestion

T = TypeVar("T")
Locate = Callable[[str], ir.Span | None]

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
        for issue in cause.errors():
            path = ".".join(map(str, issue["loc"]))
            wanted = issue["msg"].replace("Input should", "should").replace("valid tuple", "list")
            wanted = wanted.replace("valid dictionary", "table").replace("a dictionary or an instance of", "a table:")
            what = "is missing" if issue["type"] == "missing" else f"{wanted}, not {issue['input']!r}"
            span = locate(next((part for part in reversed(issue["loc"]) if isinstance(part, str)), ""))
            problems.append(Diagnostic("config/value", f"In {where}, `{path}` {what}.", "error", span=span))
        raise CompileError(*problems) from None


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
