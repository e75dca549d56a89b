"""The front-end for the models, enums and type aliases of Python sources."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from types import ModuleType

from pydantic import BaseModel

from contractc.diagnostics import error
from contractc.frontends.pydantic.reader import Reader
from contractc.frontends.python.exports import Export, export, public_export
from contractc.frontends.python.importing import running
from contractc.frontends.python.modules import Modules
from contractc.frontends.sources import Source
from contractc.ir.drafts import Drafts
from contractc.paths import PYTHON


@dataclass
class PydanticFrontend:
    modules: Modules
    reader: Reader
    is_data: Callable[[object], bool]
    suffix = PYTHON

    def read(self, source: Source) -> bool:
        if not source.name:
            return self.modules.scan(source, self._take)
        module = self.modules.imported(source)
        _, name, value = self.modules.member(source, source.name)
        with running(source.text):
            if not self.is_data(value):
                return False
        found = export(module, source.name, value, self.reader.outlines)
        return self._root(Export(name, value, found.module or module.__name__))

    def prepare(self) -> None:
        """It builds on no other."""

    def finish(self, drafts: Drafts) -> Drafts:
        own = self.reader.finish()
        self.reader.outlines.provenance.forget()
        return replace(drafts, drafts=(*drafts.drafts, *own.drafts), roots=drafts.roots | own.roots)

    def _take(self, module: ModuleType, name: str, listed: bool) -> bool:
        found = public_export(module, name, self.is_data, self.reader.outlines, listed=listed)
        return found is not None and self._root(found, only_data=True)

    def _root(self, found: Export, *, only_data: bool = False) -> bool:
        if found.value is BaseModel:
            raise error("source/kind", f"`{found.name}` is Pydantic's base class, which describes no data.")
        return self.reader.add_root(found, only_data=only_data)
