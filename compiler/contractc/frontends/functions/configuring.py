"""What the config says of tools and of types with no JSON form."""

import builtins
import re
from functools import reduce
from typing import Any

from contractc import ir
from contractc.decorator import ToolSettings
from contractc.diagnostics import CompileError, Diagnostic, error, suggestion
from contractc.frontends.python.exports import is_type
from contractc.frontends.python.importing import import_module
from contractc.settings import Settings
from contractc.settings.tables import locate_key


def full_name(name: str, settings: ToolSettings) -> str:
    name = settings.name or name
    return f"{settings.cluster}.{name}" if settings.cluster else name


class ToolTables:
    """The `tools` tables. A key is a tool's name, before or after the tables change it, or its `module:function`."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._wildcards = {
            key: re.compile(".*".join(map(re.escape, key.split("*")))) for key in settings.tools if "*" in key
        }
        self._unused = dict.fromkeys(settings.tools)
        self._names: list[str] = []

    def applied(self, settings: ToolSettings, name: str, origin: str) -> tuple[ToolSettings, tuple[str, ...]]:
        """The settings with the tables' on top, and the parameters that only a wildcard hides."""
        if not self._settings.tools:
            return settings, ()
        tables = self._settings.tools
        names = [origin, settings.name or name, full_name(name, settings)]
        names.append(full_name(name, reduce(ToolSettings.__or__, map(tables.__getitem__, self._keys(names)), settings)))
        self._names += reversed(names)
        loosely: tuple[str, ...] = ()
        for key in self._keys(names):
            self._unused.pop(key, None)
            settings |= tables[key]
            loosely += (tables[key].hidden or ()) if key in self._wildcards else ()
        return settings, loosely

    def _keys(self, names: list[str]) -> list[str]:
        """Wildcards in the order written, and then exact keys, which so win."""
        loose = [key for key, pattern in self._wildcards.items() if any(map(pattern.fullmatch, names))]
        return loose + [name for name in dict.fromkeys(names) if name in self._settings.tools]

    def check_all_used(self) -> None:
        problems = [
            Diagnostic(
                "config/tool",
                f"`tools` names `{key}`, which is not a tool.{suggestion(key, self._names)}",
                "error",
                span=locate_key(self._settings.file, key),
            )
            for key in self._unused
        ]
        if problems and not self._settings.partial:
            raise CompileError(*problems)


def mapped_types(settings: Settings) -> dict[type, Any]:
    """The `types` table, imported."""
    types = {}
    for key, real in settings.types.items():
        span = locate_key(settings.file, key) if isinstance(key, str) else None
        cls = imported(key, "`types`", span)
        if not isinstance(cls, type):
            raise error("config/type", f"`types` maps `{key}`, which is not a class.", span=span)
        types[cls] = imported(real, "`types`", span)
    return types


def imported(given: Any, where: str, span: ir.Span | None) -> Any:
    """A type that may be given as `module:Name`, or by the name of a built-in."""
    if not isinstance(given, str):
        if isinstance(given, int | float | list | dict):
            raise error("config/type", f"{where} needs a type or `module:Name`, not {given!r}.", span=span)
        return given
    module, _, path = given.rpartition(":")
    if not all(part.isidentifier() for part in f"{module or 'builtins'}.{path}".split(".")) or not (
        module or hasattr(builtins, path)
    ):
        raise error("config/type", f"{where} names `{given}`, which should be `module:Name`.", span=span)
    try:
        value: Any = import_module(module) if module else builtins
    except CompileError as cause:
        raise error(
            "config/type", f"{where} names `{given}`. {cause}", span=cause.diagnostics[0].span or span
        ) from cause
    for part in path.split("."):
        if not hasattr(value, part):
            message = f"{where} names `{given}`, and there is no `{part}`.{suggestion(part, dir(value))}"
            raise error("config/type", message, span=span)
        value = getattr(value, part)
    if not (isinstance(value, type) or is_type(value) or value is None):
        raise error("config/type", f"{where} names `{given}`, which is not a type.", span=span)
    return value
