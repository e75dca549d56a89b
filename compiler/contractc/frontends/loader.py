"""Sending each source to the front-end that reads it."""

from collections.abc import Sequence
from functools import reduce
from pathlib import Path
from types import ModuleType

from contractc import ir
from contractc.diagnostics import Diagnostic, error, suggestion
from contractc.frontends.pydantic import Dumping, Reader, UnreadableType
from contractc.frontends.pydantic.originals import Original
from contractc.frontends.python.exports import Export, export, is_type, public_exports
from contractc.frontends.python.importing import import_file, import_module, importable, running
from contractc.frontends.sources import Source, expand
from contractc.ir.drafts import Drafts


def load(
    sources: Sequence[str], root: Path, views: tuple[ir.View, ...], dumping: Dumping
) -> tuple[Drafts, list[Diagnostic], dict[str, Original]]:
    """Read sources, given relative to `root`, and everything that they refer to. The originals are by family."""
    loader = _Loader(Reader(views, dumping))
    with importable(root, Path.cwd()):
        for text in sources:
            found = [loader.read(source) for source in expand(text, root)]
            if not any(found):
                raise error("source/empty", f"`{text}` has no public models, enums, type aliases or tools.")
        return loader.reader.finish(), loader.diagnostics, loader.reader.originals


class _Loader:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.diagnostics: list[Diagnostic] = []

    def read(self, source: Source) -> bool:
        """Returns whether the source held anything."""
        module = import_file(source.place) if isinstance(source.place, Path) else import_module(source.place)
        if source.name:
            self.reader.add_root(self._named(module, source, source.name))
            return True
        with running(source.text):
            exports = list(public_exports(module, is_type, self.reader.outlines))
        return any([self._discovered(found) for found in exports])  # noqa: C419

    def _named(self, module: ModuleType, source: Source, name: str) -> Export:
        try:
            value: object = reduce(getattr, name.split("."), module)
        except AttributeError:
            message = f"`{module.__name__}` has no `{name}`.{suggestion(name, dir(module))}"
            raise error("source/missing", message) from None
        if not is_type(value):
            raise error("source/kind", f"`{source.text}` is a {type(value).__name__}, not a type or a tool.")
        found = export(module, name, value, self.reader.outlines)
        return Export(name.rpartition(".")[2], value, found.module or module.__name__)

    def _discovered(self, found: Export) -> bool:
        """A module may hold types that were never meant for Pydantic, so those do not fail the build."""
        try:
            return self.reader.add_root(found, only_data=True)
        except UnreadableType as cause:
            reason = cause.diagnostics[0]
            message = f"Skipped. {reason.message}"
            self.diagnostics.append(Diagnostic("source/skipped", message, subject=found.name, span=reason.span))
            return False
