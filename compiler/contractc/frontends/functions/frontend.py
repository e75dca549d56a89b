"""The front-end for the functions, classes and servers of Python sources that are tools."""

from collections.abc import Iterable
from types import ModuleType

from contractc.diagnostics import error
from contractc.frontends.functions.collector import ToolCollector
from contractc.frontends.functions.discovery import declared_tools, member_tools
from contractc.frontends.functions.found import DiscoveredTool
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

    def read(self, source: Source) -> bool:
        if not source.name:
            return self._modules.scan(source, self._take)
        holder, name, value = self._modules.member(source, source.name)
        with running(source.text):
            if is_data(value):
                return False
        with running(source.text, "Listing the tools of"):
            if not self._add(member_tools(holder, name, self._modules.imported(source).__name__)):
                kind = "class with no public methods" if isinstance(value, type) else type(value).__name__
                raise error("source/kind", f"`{source.text}` is a {kind}, which is no type and has no tools.")
        return True

    def has_tools_from(self, source: Source) -> bool:
        """Whether a module's function came in by another source, as through a server that it was added to."""
        return source.suffix == self.suffix and self._modules.imported(source).__name__ in self._homes

    def prepare(self) -> None:
        self._collector.close()

    def finish(self, drafts: Drafts) -> Drafts:
        return self._collector.finish(drafts)

    def _take(self, module: ModuleType, name: str, listed: bool) -> bool:
        outlines = self._modules.outlines
        return self._add(list(declared_tools(module, name, outlines, listed=listed, functions=self._all_functions)))

    def _add(self, tools: Iterable[DiscoveredTool]) -> bool:
        added = [self._collector.add(tool).found for tool in tools]
        self._homes.update(getattr(tool.function, "__module__", None) for tool in added)
        return bool(added)
