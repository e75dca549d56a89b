"""What has a name, and finding it however an agent spells that."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Literal

from contractc import ir
from contractc.ir.trees import route_parts

_PARTS: Mapping[str, str] = {"args": "args", "result": "result", "interrupt": "interrupt_args", "resume": "resume"}
"""The attribute of a tool that each suffix, as in `kg.search.result`, stands for."""

_PLURALS = (
    ("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("ses", "sis"), ("zzes", "z"), ("ices", "ex"),
    ("ices", "ix"), ("ia", "ion"), ("children", "child"), ("people", "person"), ("men", "man"), ("mata", "ma"),
)  # fmt: skip


class UnknownName(LookupError):
    """The message says what may have been meant."""


@dataclass(frozen=True)
class Entry:
    name: str
    views: Mapping[ir.View, ir.Type]
    """A tool's input is its arguments, and its output is its result."""
    description: str = ""
    other_names: tuple[str, ...] = ()
    tool: ir.Tool | None = None
    route: ir.Route | None = None
    """Its input is the whole request, and its output is its reply."""

    @property
    def kind(self) -> Literal["tool", "route", "type"]:
        return "tool" if self.tool else "route" if self.route else "type"

    def view(self, wanted: ir.View) -> ir.View:
        return wanted if wanted in self.views else next(iter(self.views))


class Entries:
    def __init__(self, contract: ir.Contract, families: Iterable[Mapping[ir.View, str]]) -> None:
        types: dict[str, Entry] = {}
        inputs: list[Entry] = []
        for ids in families:
            lead = contract.by_id[ids.get("output") or ids["input"]]
            if not lead.is_part and lead.name not in types:
                views = {view: ir.Ref(id_) for view, id_ in ids.items()}
                others = (lead.source_name, lead.origin, f"{lead.module}.{lead.source_name}")
                types[lead.name] = entry = Entry(lead.name, views, lead.notes.description, others)
                taken = contract.by_id[ids.get("input", lead.id)]
                names = lead.aliases if taken is lead else (taken.name,)
                inputs += [Entry(name, {"input": ir.Ref(taken.id)}, entry.description) for name in names]
        tools = [
            Entry(
                tool.full_name, {"input": tool.args, "output": tool.result}, tool.notes.description, (tool.name,), tool
            )
            for tool in contract.tools
        ]
        routes = [_route(route, contract) for route in contract.routes]
        self.listed = [*tools, *routes, *(types[name] for name in sorted(types))]
        self._unlisted = [*inputs, *(part for entry in tools for part in _parts(entry))]
        self._unlisted += [
            Entry(f"{route.name}.{part}", {view: type_})
            for route in contract.routes
            for part, (view, type_) in route_parts(route).items()
        ]
        self._kinds = "type, tool or route" if routes else "type or tool"

    def find(self, name: str) -> Entry:
        """The closest kind of match decides, and must be the only one of its kind."""
        folded = _folded(name)
        singulars = _singulars(folded)
        tests: list[Callable[[Entry], bool]] = [
            lambda entry: name == entry.name,
            lambda entry: name in entry.other_names,
            lambda entry: folded == _folded(entry.name),
            lambda entry: folded in map(_folded, entry.other_names),
            lambda entry: any(n in singulars or folded in _singulars(n) for n in _spellings(entry)),
        ]
        for test in tests:
            for entries in (self.listed, self._unlisted):
                found = list(filter(test, entries))
                # A tool hides a type of the very same name, which is still there as `module.Name`.
                if len({entry.name for entry in found}) == 1:
                    return found[0]
                if found:
                    raise UnknownName(f"`{name}` could be {_either(found)}. Give the exact name.")
        raise UnknownName(f"There is no {self._kinds} `{name[:200]}`.{self._hint(folded[:200])}")

    def _hint(self, folded: str) -> str:
        by_spelling = {spelling: entry for entry in self.listed for spelling in _spellings(entry)}
        close = [by_spelling[spelling] for spelling in get_close_matches(folded, by_spelling, n=5, cutoff=0.7)]
        close += [entry for entry in self.listed if len(folded) > 2 and folded in _folded(entry.name)]
        if close:
            return f" Did you mean {_either(close, 5)}?"
        return f" Choose {_either(self.listed)}." if len(self.listed) <= 10 else " List them to see the names."


def _parts(entry: Entry) -> Iterable[Entry]:
    assert entry.tool
    for suffix, attribute in _PARTS.items():
        if type_ := getattr(entry.tool, attribute):
            view: ir.View = "input" if suffix in ("args", "resume") else "output"
            part = Entry(f"{entry.name}.{suffix}", {view: type_}, other_names=(f"{entry.tool.name}.{suffix}",))
            yield replace(part, tool=entry.tool) if suffix in ("args", "result") else part


def _route(route: ir.Route, contract: ir.Contract) -> Entry:
    def is_required(part: str, type_: ir.Type) -> bool:
        if part == "body":
            return route.body_required
        group = contract.resolve(type_)
        return isinstance(group, ir.Object) and any(field.required for field in group.fields)

    parts = ((part, type_) for part, (view, type_) in route_parts(route).items() if view == "input")
    request = ir.Object(tuple(ir.Field(part, part, t, required=is_required(part, t)) for part, t in parts), "forbid")
    address, about = f"{route.method} {route.path}", route.notes.title or route.notes.description
    views: dict[ir.View, ir.Type] = {"input": request, "output": route.reply.content.type}
    return Entry(route.name, views, f"{address}: {about}" if about else address, (address,), route=route)


def _folded(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def _spellings(entry: Entry) -> list[str]:
    return [_folded(name) for name in (entry.name, *entry.other_names[:1])]


def _singulars(word: str) -> set[str]:
    return {word.removesuffix(plural) + singular for plural, singular in _PLURALS if word.endswith(plural)}


def _either(entries: Iterable[Entry], most: int = 10) -> str:
    *others, last = list(dict.fromkeys(f"`{entry.name}`" for entry in entries))[:most]
    return f"{', '.join(others)} or {last}" if others else last
