"""The front-end for contract files, and for the clauses that Python's tools give as text."""

from pathlib import Path
from typing import TYPE_CHECKING

from contractc.decorator import CLAUSES
from contractc.frontends.functions import ToolCollector
from contractc.frontends.pydantic import Reader
from contractc.frontends.sources import Source
from contractc.ir.drafts import Drafts
from contractc.paths import CONTRACT
from contractc.settings import Settings

if TYPE_CHECKING:
    from contractc.frontends.contract.reader import ContractReader


class ContractFrontend:
    """Lark is slow to load, so the reader waits for a contract file or a clause."""

    suffix = CONTRACT

    def __init__(self, settings: Settings, python: Reader, collector: ToolCollector) -> None:
        self._settings = settings
        self._python = python
        self._collector = collector
        self._reader: ContractReader | None = None

    def read(self, source: Source) -> bool:
        return self._started().add(Path(source.place), source.name)

    def prepare(self) -> None:
        if self._reader or self._has_clauses():
            self._started().prepare()

    def finish(self, drafts: Drafts) -> Drafts:
        return self._reader.finish(drafts) if self._reader else drafts

    def _has_clauses(self) -> bool:
        self._collector.build()
        return any(getattr(said, key) for _, said in self._collector.settings.values() for key in CLAUSES)

    def _started(self) -> "ContractReader":
        from contractc.frontends.contract.reader import ContractReader

        self._reader = self._reader or ContractReader(self._settings, self._python, self._collector)
        return self._reader
