"""Finding and reading the config file."""

import re
import unicodedata
from functools import partial
from pathlib import Path
from typing import Any

from contractc import ir
from contractc.diagnostics import error
from contractc.settings.choices import Choices, Settings, Target
from contractc.settings.tables import Locate, locate_key, validated
from contractc.text import read_text


def find_config(start: Path) -> Path | None:
    """The nearest `contractc.toml`, or `pyproject.toml` with a table for us, at or above a folder."""
    for folder in (start, *start.parents):
        own, shared = folder / "contractc.toml", folder / "pyproject.toml"
        # Somebody else's broken pyproject.toml is no business of ours, so it is parsed only if it mentions us.
        mentioned = shared.is_file() and b"contractc" in shared.read_bytes().replace(b"\0", b"")
        in_shared = mentioned and _table(shared, read_text(shared, "config/file")) is not None
        if own.is_file() and in_shared:
            message = "contractc.toml and [tool.contractc] in pyproject.toml both configure this folder. Keep one."
            raise error("config/file", message, span=ir.Span(str(own), 1))
        if own.is_file() or in_shared:
            return shared if in_shared else own
    return None


def read_config(file: Path) -> Settings:
    text = read_text(file, "config/file")
    table = _table(file, text)
    if table is None:
        raise error("config/file", f"`{file.name}` has no [tool.contractc] table.", span=ir.Span(str(file), 1))
    locate = partial(locate_key, file)
    emit = _as_table(table.pop("emit", {}), "emit", locate)
    choices = validated(Choices, table, "the config", locate, also=("emit",))
    targets = tuple(_target(name, _as_table(options, name, locate), file) for name, options in emit.items())
    return Settings(**vars(choices), root=file.parent, targets=targets, file=file)


def _table(file: Path, text: str) -> dict[str, Any] | None:
    import tomllib

    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as cause:
        place = re.search(r" \(at line (\d+), column (\d+)\)", str(cause))
        span = ir.Span(str(file), *(map(int, place.groups()) if place else (text.count("\n") or 1,)))
        reason = str(cause).partition(" (at ")[0]
        message = f"`{file.name}` is not valid TOML: {reason}.{_look_alike(text, span)}"
        raise error("config/syntax", message, span=span) from None
    tools = document.get("tool")
    if isinstance(tools, dict) and "contractc" in tools:
        return _as_table(tools["contractc"], "contractc", partial(locate_key, file))
    return None if file.name == "pyproject.toml" else document


def _look_alike(text: str, span: ir.Span) -> str:
    """Pasted text brings no-break spaces and curly quotes, which the excerpt cannot be seen to hold."""
    found = text.split("\n")[span.line - 1][span.column - 1 : span.column]
    return "" if found.isascii() else f" The character here is {unicodedata.name(found, f'U+{ord(found):04X}')}."


def _as_table(value: object, key: str, locate: Locate) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise error("config/value", f"In the config, `{key}` should be a table, not {value!r}.", span=locate(key))
    return dict(value)


def _target(name: str, table: dict[str, Any], file: Path) -> Target:
    out, emitter = table.pop("out", None), table.pop("emitter", None)
    if not isinstance(out, str) or not out:
        message = f'The table `emit.{name}` needs an output folder, such as `out = "generated"`.'
        raise error("config/value", message, span=locate_key(file, name))
    if not isinstance(emitter, str | None):
        message = f"In the config, `emit.{name}.emitter` should be a name or `module:attribute`, not {emitter!r}."
        raise error("config/value", message, span=locate_key(file, "emitter"))
    return Target(name, file.parent / out, table, emitter)
