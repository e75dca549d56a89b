"""Every tool that the sources bring in, each once, with its settings applied."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from contractc import ir
from contractc.decorator import EMPTY_SETTINGS, ToolSettings
from contractc.diagnostics import CompileError, Diagnostic, error
from contractc.frontends.functions.configuring import ToolTables, full_name
from contractc.frontends.functions.discovery import core_of, signature_of
from contractc.frontends.functions.found import DiscoveredTool, no_function
from contractc.frontends.functions.hints import Hints
from contractc.frontends.functions.signature import Signature
from contractc.frontends.pydantic import Reader
from contractc.frontends.pydantic.withholding import way_out
from contractc.ir.drafts import Drafts
from contractc.ir.tools import TOOL_NAME
from contractc.lazy import LazyModule
from contractc.settings import Settings, validated

if TYPE_CHECKING:
    from contractc.frontends.functions import lowering, withholding
else:
    lowering = LazyModule("contractc.frontends.functions.lowering")
    withholding = LazyModule("contractc.frontends.functions.withholding")


@dataclass(eq=False)
class Entry:
    """One time that a function was brought in."""

    found: DiscoveredTool
    binding: ToolSettings | None
    full_name: str = ""
    """Of the tool that it became; set by `ToolCollector.build`."""


class ToolCollector:
    """Nothing is lowered before `build`, because a later source may say more of a function."""

    def __init__(self, reader: Reader, settings: Settings) -> None:
        self.signatures: dict[str, Signature] = {}
        """By each tool's full name; filled by `build`."""
        self.settings: dict[str, tuple[ToolSettings, ToolSettings]] = {}
        """Likewise: what the code says, and that with the rest on top."""
        self.skipped: list[Diagnostic] = []
        self._reader = reader
        self.tables = ToolTables(settings)
        self._hints = Hints(reader.outlines.provenance.sources)
        self._results: lowering.Results = {}
        self._entries: dict[Hashable, list[Entry]] = {}
        self._built: dict[str, tuple[DiscoveredTool, ir.Tool, lowering.ToolLowering]] = {}

    def add(self, found: DiscoveredTool, binding: ToolSettings | None = None) -> Entry:
        """`binding` is what a contract file says of the function: above the decorator, and beneath the config."""
        entry = Entry(found, binding)
        self._entries.setdefault(id(core_of(found)), []).append(entry)
        return entry

    def build(self) -> None:
        """Name the tools that were added, and queue their definitions with the reader."""
        waiting, self._entries = self._entries, {}
        tools = [tool for entries in waiting.values() for tool in _distinct(entries)]
        for found, binding, members in sorted(tools, key=lambda tool: _gives_way(tool[0])):
            name = self._build(replace(found, is_scanned=False) if binding else found, binding or EMPTY_SETTINGS)
            for entry in members:
                entry.full_name = name

    def close(self) -> None:
        """No more tools will be added."""
        self.build()
        self.tables.check_all_used()

    def finish(self, drafts: Drafts) -> Drafts:
        """The reader's drafts, with the tools."""
        definitions = {draft.definition.id: draft.definition for draft in drafts.drafts}
        tools = (made.completed(tool, definitions) for _, tool, made in self._built.values())
        holders = {id_ for _, _, made in self._built.values() for id_, _ in made.holders.values()}
        remaining = tuple(draft for draft in drafts.drafts if draft.definition.id not in holders)
        return replace(drafts, drafts=remaining, tools=(*drafts.tools, *tools))

    def _build(self, found: DiscoveredTool, binding: ToolSettings) -> str:
        signature = signature_of(found, self._hints)
        own = _checked(found, signature) | binding
        if doubt := withholding.name_doubt(found, signature, self._reader.outlines.provenance):
            found = replace(found, name=getattr(found.owner or core_of(found), "__name__", ""))
            if not own.name and (found.function is no_function or not found.name.isidentifier()):
                return self._skip(f"The name of a tool in `{found.home}` {doubt.reason}. {way_out(doubt)}", doubt.span)
        settings, may_lack = self.tables.applied(own, found.name, _origin(found, signature))
        if doubt and not settings.name:
            gap = withholding.withheld("name", doubt, signature, "it has its function's")
            found = replace(found, wire=replace(found.wire, gaps=(*found.wire.gaps, gap)))
        name = full_name(found.name, settings)
        if not TOOL_NAME.fullmatch(name):
            message = f"`{name}` cannot be a tool's name. Give it a `name` of letters, digits, `_` and `-`."
            return self._refuse(found, error("tool/name", message, span=signature.span))
        if name in self._built:
            other = self._built[name][0]
            if core_of(other) is core_of(found) and _way(other) == _way(found):
                return name  # One method, by way of two classes.
            first, second = _origin(other, self.signatures[name]), _origin(found, signature)
            message = f"`{first}` and `{second}` are both the tool `{name}`. Give one a `cluster` or another `name`."
            if first == second:
                one, two = (each.wire.framework or "no framework" for each in (other, found))
                ways = f", with {one} and with {two}" if one != two else ""
                message = f"`{first}` is the tool `{name}` twice{ways}. Register each under a name of its own, "
                message += "or compile them apart, with a source such as `module:server`."
            return self._refuse(found, error("tool/duplicate", message, subject=name, span=signature.span))
        made = lowering.ToolLowering(self._reader, found, signature, settings, self._results)
        self._built[name] = (found, made.tool(may_lack), made)
        self.signatures[name] = signature
        self.settings[name] = (found.settings, settings)
        return name

    def _refuse(self, found: DiscoveredTool, cause: CompileError) -> str:
        if not _gives_way(found):
            raise cause
        return self._skip(cause.diagnostics[0].message, cause.diagnostics[0].span)

    def _skip(self, reason: str, span: ir.Span | None) -> str:
        self.skipped.append(Diagnostic("source/skipped", f"Skipped. {reason}", span=span))
        return ""


def _gives_way(found: DiscoveredTool) -> bool:
    """A module may hold several agents, each with its own tools, and be a source only for its models."""
    return found.is_scanned and found.is_optional


def _way(found: DiscoveredTool) -> Hashable:
    """What tells apart the tools that share a function and a name."""
    return found.wire.framework, found.function is no_function and repr((found.wire.args_schema, found.settings.args))


def _distinct(entries: list[Entry]) -> Iterator[tuple[DiscoveredTool, ToolSettings | None, list[Entry]]]:
    """The tools that one function is. Where a framework has it, that is the tool, however else it was reached."""
    inner = {tuple(map(id, e.found.path[at:])) for e in entries for at in range(1, len(e.found.path))}
    # A toolset that an agent holds is read through the agent, which may rename its tools or have them approved.
    entries = [e for e in entries if not (_gives_way(e.found) and tuple(map(id, e.found.path)) in inner)] or entries
    registered = [entry.found for entry in entries if entry.found.registered]
    ways: dict[Hashable, list[Entry]] = {}
    readings: dict[Hashable, DiscoveredTool] = {}
    for entry in entries:
        found = entry.found
        if not found.registered:
            found = next((other for other in registered if other.owner in (None, found.owner)), found)
        key: Hashable = (found.owner, _way(found), found.name, found.settings.cluster)
        ways.setdefault(key, []).append(entry)
        if key not in readings or (found.settings.is_interrupt and readings[key].settings.is_interrupt is None):
            readings[key] = found
    for key, members in ways.items():
        bound = [entry for entry in members if entry.binding]
        for entry in bound:
            yield readings[key], entry.binding, [entry, *(other for other in members if not other.binding)]
        if not bound:
            yield readings[key], None, members


def _origin(found: DiscoveredTool, signature: Signature) -> str:
    own = getattr(core_of(found), "__name__", found.name)
    return f"{signature.module}:{found.owner.__qualname__}.{own}" if found.owner else f"{signature.module}:{own}"


def _checked(found: DiscoveredTool, signature: Signature) -> ToolSettings:
    """The decorator checks nothing, so that it costs a backend nothing."""
    kinds = {"name": str, "cluster": str, "description": str, "is_interrupt": bool, "needs_data_proxy": bool}
    said = {key: value for key, value in vars(found.settings).items() if value is not None}
    if all(key in kinds and isinstance(value, kinds[key]) for key, value in said.items()):
        return found.settings
    try:
        return validated(ToolSettings, said, f"the tool `{found.name}`")
    except CompileError as cause:
        raise error("tool/settings", str(cause), subject=found.name, span=signature.span) from None
