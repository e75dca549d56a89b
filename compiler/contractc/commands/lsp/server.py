"""The protocol: documents, positions, and when to check."""

import asyncio
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO

from lsprotocol import types
from pygls import uris
from pygls.lsp.server import LanguageServer

from contractc import ir
from contractc.commands.lsp.checking import check
from contractc.commands.lsp.entries import Entry
from contractc.commands.lsp.names import Place
from contractc.commands.lsp.worker import check_with_python
from contractc.diagnostics import CompileError, Diagnostic
from contractc.frontends.contract.files import Files
from contractc.language import syntax
from contractc.language.formatter import formatted

_PAUSE = 0.15
"""Seconds without a change before a check, so that a burst of typing costs one."""
_SEVERITIES = {"error": 1, "warning": 2, "note": 3}
_KINDS = {
    "type": "Struct", "enum": "Enum", "member": "EnumMember", "field": "Field", "variable": "Variable",
    "function": "Function", "keyword": "Keyword", "setting": "Property",
}  # fmt: skip


def serve(incoming: BinaryIO, outgoing: BinaryIO, *, run_python: bool) -> bool:
    """Returns whether the client asked it to shut down, as it should before it leaves."""
    # Whole texts are sent, because pygls would count a form feed or U+2028 as a line end when it applied a change.
    server = LanguageServer("contractc", version("contractc"), types.TextDocumentSyncKind.Full)
    session = _Session(server, run_python)

    def on(method: str, handler: Callable[[Any], object], options: object = None) -> None:
        server.feature(method, options)(lambda params: handler(params))  # It sets attributes, which a method refuses.

    on(types.TEXT_DOCUMENT_DID_OPEN, session.opened)
    on(types.TEXT_DOCUMENT_DID_CHANGE, session.changed)
    on(types.TEXT_DOCUMENT_DID_CLOSE, session.closed)
    on(types.TEXT_DOCUMENT_DID_SAVE, session.saved)
    on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, session.saved)
    on(types.TEXT_DOCUMENT_HOVER, session.hover)
    on(types.TEXT_DOCUMENT_DEFINITION, session.definition)
    on(types.TEXT_DOCUMENT_COMPLETION, session.completion, types.CompletionOptions(trigger_characters=[".", "@"]))
    on(types.TEXT_DOCUMENT_FORMATTING, session.formatting)
    on(types.SHUTDOWN, session.shut_down)
    server.start_io(incoming, outgoing)
    return session.is_shut_down


class _Session:
    def __init__(self, server: LanguageServer, run_python: bool) -> None:
        self.is_shut_down = False
        self._server = server
        self._run_python = run_python
        self._checks: dict[str, asyncio.Task[None]] = {}
        self._workers = asyncio.Semaphore(2)
        self._needs: dict[str, set[Path]] = {}
        """For each open document, the files that its last check looked for."""

    # Documents

    def _open(self) -> list[str]:
        """Each address as the client wrote it. The workspace's own keys have their escapes decoded."""
        return [document.uri for document in self._server.workspace.text_documents.values()]

    def _source(self, uri: str) -> str:
        return self._server.workspace.get_text_document(uri).source

    def _texts(self) -> dict[Path, str]:
        """A byte order mark becomes a space, so that columns stay as the client counts them."""
        sources = {_path(uri): self._source(uri) for uri in self._open()}
        return {path: re.sub(r"\r\n?", "\n", re.sub("^\ufeff", " ", text)) for path, text in sources.items()}

    def _range(self, span: ir.Span, lines: list[str]) -> types.Range:
        """A span with no end covers the word that it starts, or one character."""
        word = re.match(r"\w+|.?", lines[span.line - 1][span.column - 1 :])
        end = span.end or (span.line, span.column + (word.end() if word else 0))
        return types.Range(self._position(span.line, span.column, lines), self._position(*end, lines))

    def _position(self, line: int, column: int, lines: list[str]) -> types.Position:
        units = self._server.workspace.position_codec.client_num_units(lines[line - 1][: column - 1])
        return types.Position(line - 1, units)

    def _place(self, params: Any) -> tuple[Files, Place]:
        file, texts = _path(params.text_document.uri), self._texts()
        texts.setdefault(file, "")
        files = Files(texts, runs_python=False)
        with suppress(CompileError):  # What was read before it is still of use.
            files.load(file)
        lines, position = texts[file].split("\n"), params.position
        line, units, column = "".join(lines[position.line : position.line + 1]), 0, 0
        while column < len(line) and units < position.character:
            units += self._server.workspace.position_codec.client_num_units(line[column])
            column += 1
        offset = sum(len(each) + 1 for each in lines[: position.line]) + column
        return files, Place(files, file, min(offset, len(texts[file])))

    # Diagnostics

    def opened(self, params: Any) -> None:
        self._schedule(self._affected(params.text_document.uri), with_python=self._run_python)

    def changed(self, params: Any) -> None:
        self._schedule(self._affected(params.text_document.uri))

    def saved(self, params: object) -> None:
        """Any file may have changed on disk, a Python one too."""
        self._schedule(self._open(), with_python=self._run_python)

    def closed(self, params: Any) -> None:
        uri = params.text_document.uri
        self._needs.pop(uri, None)
        if running := self._checks.pop(uri, None):
            running.cancel()
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        self._schedule(self._affected(uri), with_python=self._run_python)

    def shut_down(self, params: object) -> None:
        self.is_shut_down = True
        for running in self._checks.values():
            running.cancel()

    def _affected(self, uri: str) -> list[str]:
        file = _path(uri)
        return [each for each in self._open() if each == uri or file in self._needs.get(each, ())]

    def _schedule(self, documents: Iterable[str], *, with_python: bool = False) -> None:
        for uri in documents:
            if running := self._checks.get(uri):
                running.cancel()
            self._checks[uri] = asyncio.ensure_future(self._check(uri, with_python))

    async def _check(self, uri: str, with_python: bool) -> None:
        await asyncio.sleep(_PAUSE)
        file, texts = _path(uri), self._texts()
        try:
            files, found = check(file, texts)
            self._needs[uri] = {imported for _, imported in files.imports.values()}
            self._publish(uri, found, texts[file])
            items = (item for parsed in files.parsed.values() for item in parsed.items)
            if with_python and any(isinstance(item, syntax.Import) and item.python for item in items):
                root = Path(self._server.workspace.root_path or file.parent)
                async with self._workers:
                    self._publish(uri, await check_with_python(file, texts, root), texts[file])
        except Exception as cause:
            message = f"contractc itself failed with {cause!r}. This is a bug."
            self._publish(uri, [Diagnostic("internal/error", message, "error", span=ir.Span(str(file), 1))], "")

    def _publish(self, uri: str, found: list[Diagnostic], text: str) -> None:
        lines = text.split("\n")
        diagnostics = [
            types.Diagnostic(
                self._range(each.span, lines),
                each.message,
                types.DiagnosticSeverity(_SEVERITIES[each.severity]),
                each.code,
                source="contractc",
            )
            for each in found
            if each.span
        ]
        seen = self._server.workspace.get_text_document(uri).version
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, seen))

    # Requests

    def hover(self, params: Any) -> types.Hover | None:
        entry = self._place(params)[1].meaning()
        content = _explained(entry) if entry else None
        return types.Hover(content) if content else None

    def definition(self, params: Any) -> types.Location | None:
        files, place = self._place(params)
        entry = place.meaning()
        if not (entry and entry.span):
            return None
        file = Path(entry.span.file)
        uri = next((each for each in self._open() if _path(each) == file), file.as_uri())
        return types.Location(uri, self._range(entry.span, files.parsed[files.scopes[file]].text.split("\n")))

    def completion(self, params: Any) -> list[types.CompletionItem]:
        """A key in quotes cannot be written as a name, so it is left out."""
        return [
            types.CompletionItem(name, kind=types.CompletionItemKind[_KINDS[each.kind]], documentation=_explained(each))
            for name, each in self._place(params)[1].candidates().items()
            if name.replace(".", "_").isidentifier()
        ]

    def formatting(self, params: Any) -> list[types.TextEdit] | None:
        uri = params.text_document.uri
        source, text = self._source(uri), self._texts().get(_path(uri), "")
        try:
            result = formatted(text, uri)
        except CompileError:
            return None  # Its diagnostics say why.
        result = result.replace("\n", "\r\n") if source.partition("\n")[0].endswith("\r") else result
        result = "\ufeff" * source.startswith("\ufeff") + result
        lines = re.split(r"\r\n?|\n", source)
        whole = types.Range(types.Position(0, 0), self._position(len(lines), len(lines[-1]) + 1, lines))
        return [types.TextEdit(whole, result)] if result != source else []


def _path(uri: str) -> Path:
    """A document that is no file, such as a new one or an old version, gets a name that no file has."""
    path = uris.to_fs_path(uri) if uri.startswith("file:") else None
    return Path(os.path.realpath(path or re.sub(r"\W", "_", uri)))


def _explained(entry: Entry) -> types.MarkupContent | None:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", entry.code))])
    parts = [entry.code and f"{fence}contract\n{entry.code}\n{fence}", entry.doc]
    return types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(filter(None, parts))) if any(parts) else None
