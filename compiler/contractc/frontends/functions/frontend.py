"""The front-end for the functions, classes and servers of Python sources that are tools."""

from collections.abc import Iterable
from dataclasses import replace
from types import ModuleType

from contractc.diagnostics import Diagnostic, error
from contractc.frontends.functions.collector import ToolCollector
from contractc.frontends.functions.discovery import declared_tools, member_tools
from contractc.frontends.functions.found import Found, Unlisted
from contractc.frontends.functions.frameworks import is_framework_tool
from contractc.frontends.python.exports import is_type
from contractc.frontends.python.importing import running
from contractc.frontends.python.modules import Modules
from contractc.frontends.sources import Source
from contractc.ir.drafts import Drafts
from contractc.paths import PYTHON


def is_data(value: object) -> bool:
    """A LangChain tool that is written as a class is a model too."""
    return is_type(value) and not is_framework_tool(value)


class FunctionsFrontend:
    suffix = PYTHON

    def __init__(self, modules: Modules, collector: ToolCollector, *, all_functions: bool) -> None:
        self._modules = modules
        self._collector = collector
        self._all_functions = all_functions
        self._homes: set[str | None] = set()
        self._unlisted: dict[int, tuple[object, Diagnostic]] = {}
        self._listed: set[int] = set()

    def read(self, source: Source) -> bool:
        if not source.name:
            return self._modules.scan(source, self._take)
        holder, name, value = self._modules.member(source, source.name)
        with running(source.text):
            if is_data(value):
                return False
        with running(source.text, "Listing the tools of"):
            home = self._modules.imported(source).__name__
            found = list(member_tools(holder, name, home))
            if not self._add(found, home, source.name, is_scanned=False):
                if found:
                    raise error("source/kind", " ".join(dict.fromkeys(_why(each, name) for each in _unlisted(found))))
                kind = "class with no public methods" if isinstance(value, type) else type(value).__name__
                raise error("source/kind", f"`{source.text}` is a {kind}, which is no type and has no tools.")
        return True

    def has_tools_from(self, source: Source) -> bool:
        """Whether a module's function came in by another source, as through a server that it was added to."""
        return source.suffix == self.suffix and self._modules.imported(source).__name__ in self._homes

    def prepare(self) -> None:
        self._collector.close()
        self._modules.skipped += dict.fromkeys(self._collector.skipped)
        self._modules.skipped += dict.fromkeys(
            why for key, (_, why) in self._unlisted.items() if key not in self._listed
        )

    def finish(self, drafts: Drafts) -> Drafts:
        return self._collector.finish(drafts)

    def _take(self, module: ModuleType, name: str, listed: bool) -> bool:
        outlines = self._modules.outlines
        found = list(declared_tools(module, name, outlines, listed=listed, functions=self._all_functions))
        return self._add(found, module.__name__, name, is_scanned=True)

    def _add(self, found: list[Found], home: str, name: str, *, is_scanned: bool) -> bool:
        for each in _unlisted(found):
            entry = self._modules.outlines.find(home, name)
            why = Diagnostic("source/skipped", f"Skipped. {_why(each, name)}", subject=name, span=entry and entry.span)
            self._unlisted.setdefault(id(each.part), (each.part, why))
        tools = [replace(each, home=home, is_scanned=is_scanned) for each in found if not isinstance(each, Unlisted)]
        for tool in tools:
            self._collector.add(tool)
            self._homes.add(getattr(tool.function, "__module__", None))
            self._listed.update(map(id, tool.path))
        return bool(tools)


def _unlisted(found: Iterable[Found]) -> list[Unlisted]:
    return [each for each in found if isinstance(each, Unlisted)]


def _why(unlisted: Unlisted, name: str) -> str:
    return f"The `{type(unlisted.part).__name__}` in `{name}` {unlisted.reason}."
