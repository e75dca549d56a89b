"""Clauses that are given as text, by the decorator or the config. Their errors point into the file that holds them."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from contractc import ir
from contractc.decorator import CLAUSES, ToolSettings, texts
from contractc.diagnostics import CompileError
from contractc.frontends.functions import Signature
from contractc.language import syntax
from contractc.language.parser import parse
from contractc.language.problems import Problems
from contractc.language.scopes import Declared, Scope
from contractc.language.tokens import Locate, Start, locator
from contractc.text import read_text

_STARTS: dict[str, Start] = {
    "requires": "rule",
    "ensures": "rule",
    "context": "context",
    "predicates": "signature",
    "depends": "labels",
    "capabilities": "labels",
    "limits": "limits",
}


class Embedded:
    def __init__(self, config: Path | None, problems: Problems) -> None:
        self._config = config
        self._problems = problems
        self._file = cache(_indexed)

    def clauses(
        self, name: str, decorated: ToolSettings, settings: ToolSettings, signature: Signature
    ) -> Iterator[tuple[syntax.Clauses, Scope]]:
        """One for each text. Their types are the built-in ones, and those in the function's module."""
        scope = Scope(signature.module, python=sys.modules.get(signature.module))
        for key in CLAUSES:
            for text in texts(getattr(settings, key)):
                configured = self._config and text not in texts(getattr(decorated, key))
                locate = self._in_config(text, name) if configured else self._in_python(text, signature.span)
                try:
                    parsed: Any = parse(text, _STARTS[key], locate)
                except CompileError as cause:
                    self._problems.extend(cause.diagnostics)
                    scope.has_errors = True
                    continue
                if key == "predicates":
                    scope.declared[parsed.head.name] = Declared(parsed, scope)
                else:
                    yield syntax.Clauses(**{key: parsed if isinstance(parsed, tuple) else (parsed,)}), scope

    def _in_python(self, text: str, function: ir.Span | None) -> Locate:
        """The nearest spelling above the function, or else the first below."""
        if function is None:
            return locator(text, ir.Span("<tool>", 1))
        source, locate = self._file(function.file)
        found = list(_spellings(text, source))
        above = [each for each in found if locate(each.start()).line <= function.line]
        return _within(text, above[-1] if above else found[0], locate) if found else lambda offset: function

    def _in_config(self, text: str, tool: str) -> Locate:
        """The first spelling below the tool's name, or else the first of all."""
        source, locate = self._file(str(self._config))
        table = re.search(rf"""[.:"']{re.escape(tool.rpartition(".")[2])}["']?\s*[\]=]""", source)
        start = table.start() if table else 0
        found = list(_spellings(text, source))
        below = [each for each in found if each.start() >= start]
        return _within(text, (below or found)[0], locate) if found else lambda offset: locate(start)


def _indexed(file: str) -> tuple[str, Locate]:
    try:
        source = read_text(Path(file), "source/file")
    except CompileError:  # As for a function from `exec`, or a file in Latin-1.
        source = ""
    return source, locator(source, ir.Span(file, 1))


def _spellings(text: str, source: str) -> Iterator[re.Match[str]]:
    """Where a text stands between quotes, with or without backslashes before its own quotes and backslashes."""
    body = "".join(rf"\\?{re.escape(c)}" if c in "\"'\\" else re.escape(c) for c in text)
    return re.finditer(rf"""(?<=["'\n]){body}(?=["'])""", source)


def _within(text: str, spelling: re.Match[str], locate: Locate) -> Locate:
    offsets, at = [], spelling.start()
    escaped = len(spelling[0]) > len(text)
    for character in text:
        offsets.append(at)
        at += 2 if escaped and character in "\"'\\" and spelling.string[at] == "\\" else 1
    offsets.append(at)
    return lambda offset: locate(offsets[min(offset, len(text))])
