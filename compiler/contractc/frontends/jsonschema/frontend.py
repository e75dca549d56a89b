"""The front-end for JSON files."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from contractc import ir
from contractc.frontends.sources import Source
from contractc.ir.drafts import Drafts
from contractc.paths import JSON

if TYPE_CHECKING:
    from contractc.frontends.jsonschema.files import Files
    from contractc.frontends.jsonschema.tools import Configure


@dataclass
class JsonSchemaFrontend:
    """The reader is loaded for the first file."""

    views: tuple[ir.View, ...]
    configure: "Configure"
    _files: "Files | None" = None
    suffix = JSON

    def read(self, source: Source) -> bool:
        from contractc.frontends.jsonschema.files import Files

        self._files = self._files or Files(self.views, self.configure)
        return self._files.add(Path(source.place), source.name)

    def prepare(self) -> None:
        """It builds on no other."""

    def finish(self, drafts: Drafts) -> Drafts:
        return self._files.finish(drafts) if self._files else drafts
