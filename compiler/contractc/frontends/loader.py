"""Sending each source to the front-end that reads it."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, reduce
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from pydantic import BaseModel

from contractc.decorator import CLAUSES
from contractc.diagnostics import CompileError, Diagnostic, error, suggestion
from contractc.frontends.functions import (
    DiscoveredTool,
    Signature,
    ToolCollector,
    declared_tools,
    is_framework_tool,
    mapped_types,
    member_tools,
)
from contractc.frontends.pydantic import Dumping, Reader, UnreadableType, compat
from contractc.frontends.pydantic.limits import TooLarge
from contractc.frontends.pydantic.source_types import Original
from contractc.frontends.python.exports import Export, export, is_type, names_in, public_export
from contractc.frontends.python.importing import import_file, import_module, importable, running
from contractc.frontends.sources import Source, expand
from contractc.ir.drafts import Drafts
from contractc.settings import Settings

if TYPE_CHECKING:
    from contractc.frontends.contract.reader import ContractReader


@dataclass(frozen=True)
class Loaded:
    drafts: Drafts
    diagnostics: list[Diagnostic]
    originals: Mapping[str, Original]
    """By family."""
    signatures: Mapping[str, Signature]
    """By full name, for the tools that are Python functions."""


def load(settings: Settings) -> Loaded:
    """Read the sources, and everything that they refer to."""
    loader = _Loader(settings)
    with importable(settings.root, Path.cwd()):
        # All are imported before any is read, because one module may add tools to another's server.
        imported = [(text, [(s, _imported(s)) for s in expand(text, settings.root)]) for text in settings.sources]
        _check_public_values(settings)
        held = [[loader.read(source, module) for source, module in modules] for _, modules in imported]
        for (text, modules), found in zip(imported, held, strict=True):
            if not any(found) and not any(loader.has_tools_from(module) for _, module in modules):
                if text in loader.refusals:
                    raise loader.refusals[text]
                could_have = not (settings.functions or text.endswith(".contract"))
                hint = " `--functions` takes its functions as tools." if could_have else ""
                message = f"`{text}` has no public models, enums, type aliases or tools.{hint}"
                raise CompileError(*loader.diagnostics, Diagnostic("source/empty", message, "error"))
        loader.reader.types = mapped_types(settings)
        drafts = loader.finish()
    return Loaded(drafts, loader.diagnostics, loader.reader.originals, loader.collector.signatures)


def _imported(source: Source) -> ModuleType | Path:
    """A contract file stays a path."""
    if isinstance(source.place, Path) and source.place.suffix == ".contract":
        return source.place
    return import_file(source.place) if isinstance(source.place, Path) else import_module(source.place)


def _check_public_values(settings: Settings) -> None:
    """A misspelt entry would leave its value out with no word of why."""
    for entry in settings.public_values:
        module, _, path = entry.partition(":")
        name = path.partition(".")[0]
        if not all(part.isidentifier() for part in (*module.split("."), *path.split("."))):
            raise error("config/value", f"`public_values` needs `module:name`, not `{entry}`.")
        if module not in sys.modules and not settings.partial:
            raise error("config/value", f"`public_values` names `{entry}`, but the sources do not import `{module}`.")
        if module in sys.modules and name not in (names := vars(sys.modules[module])):
            message = f"`public_values` names `{entry}`, but `{module}` has no `{name}`.{suggestion(name, names)}"
            raise error("config/value", message)


def _is_data(value: object) -> bool:
    """A LangChain tool that is written as a class is a model too."""
    return is_type(value) and not is_framework_tool(value)


class _Loader:
    def __init__(self, settings: Settings) -> None:
        dumping = Dumping(settings.by_alias, settings.exclude_none, settings.non_finite_floats, settings.exclude_unset)
        self.settings = settings
        self.reader = Reader(settings.views, dumping, settings.public_values)
        self.reader.findings.validation_context = settings.validation_context
        self.collector = ToolCollector(self.reader, settings)
        self.diagnostics = compat.version_warnings()
        self.refusals: dict[str, CompileError] = {}
        """By source: why its first model was skipped, which is the error if it holds nothing else."""
        self._tools: list[DiscoveredTool] = []

    @cached_property
    def contracts(self) -> "ContractReader":
        """Lark is slow to load, so this waits for a contract file or a clause."""
        from contractc.frontends.contract.reader import ContractReader

        return ContractReader(self.settings, self.reader, self.collector)

    def finish(self) -> Drafts:
        if "contracts" not in vars(self):
            self.collector.build()
            if not any(getattr(said, key) for _, said in self.collector.settings.values() for key in CLAUSES):
                return self.collector.finish()
        self.contracts.prepare()
        return self.contracts.finish(self.collector.finish())

    def read(self, source: Source, module: ModuleType | Path) -> bool:
        """Returns whether the source held anything."""
        if isinstance(module, Path):
            return self.contracts.add(module, source.name)
        if source.name:
            self._named(module, source, source.name)
            return True
        with running(source.text):
            names = names_in(module)
        held, outlines = False, self.reader.outlines
        for name, listed in names.items():
            with self._skipping(source, module, name):
                tools = declared_tools(module, name, outlines, listed=listed, functions=self.settings.functions)
                held |= self._add(list(tools))
                if found := public_export(module, name, _is_data, outlines, listed=listed):
                    held |= self._root(found, only_data=True)
        return held

    def has_tools_from(self, module: ModuleType | Path) -> bool:
        """Whether a module's function came in by another source, as through a server that it was added to."""
        homes = (getattr(found.function, "__module__", None) for found in self._tools)
        return isinstance(module, ModuleType) and module.__name__ in homes

    def _named(self, module: ModuleType, source: Source, name: str) -> None:
        *outer, last = name.split(".")
        with running(source.text):
            try:
                holder: object = reduce(getattr, outer, module)
                value = getattr(holder, last)
            except AttributeError:
                message = f"`{module.__name__}` has no `{name}`.{suggestion(name, dir(module))}"
                raise error("source/missing", message) from None
            is_data = _is_data(value)
        if is_data:
            found = export(module, name, value, self.reader.outlines)
            self._root(Export(last, value, found.module or module.__name__))
            return
        with running(source.text, "Listing the tools of"):
            if not self._add(member_tools(holder, last, module.__name__)):
                kind = "class with no public methods" if isinstance(value, type) else type(value).__name__
                raise error("source/kind", f"`{source.text}` is a {kind}, which is no type and has no tools.")

    def _add(self, tools: Iterable[DiscoveredTool]) -> bool:
        added = [self.collector.add(found).found for found in tools]
        self._tools += added
        return bool(added)

    def _root(self, found: Export, *, only_data: bool = False) -> bool:
        if found.value is BaseModel:
            raise error("source/kind", f"`{found.name}` is Pydantic's base class, which describes no data.")
        return self.reader.add_root(found, only_data=only_data)

    @contextmanager
    def _skipping(self, source: Source, module: ModuleType, name: str) -> Iterator[None]:
        """A module holds much that was never meant for us, so a name that cannot be read does not fail the build."""
        try:
            yield
            return
        except TooLarge:
            raise
        except CompileError as cause:
            if not isinstance(cause, UnreadableType):
                self.refusals.setdefault(source.text, cause)
            reason, span = cause.diagnostics[0].message, cause.diagnostics[0].span
        except (Exception, SystemExit) as cause:
            # Its words are left out: a lazy settings object may quote the environment.
            lacking = f" for `{cause.name}`" if isinstance(cause, ImportError) and cause.name else ""
            reason, span = f"Reading `{name}` raised {type(cause).__name__}{lacking}.", None
        entry = self.reader.outlines.find(module.__name__, name)
        span = span or (entry.span if entry else None)
        skipped = Diagnostic("source/skipped", f"Skipped. {reason}", subject=name, span=span)
        if skipped not in self.diagnostics:  # A package re-exports its modules' names.
            self.diagnostics.append(skipped)
