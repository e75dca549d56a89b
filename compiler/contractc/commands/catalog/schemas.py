"""An entry's JSON Schema, from the `jsonschema` target, with words for what only the backend checks."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, repeat
from typing import Any

from contractc import ir
from contractc.commands.catalog.entries import Entry
from contractc.driver.plugins import Job
from contractc.emitting.steps import lost_steps
from contractc.ir.graph import reachable

_ROOT = "<root>"


def schema_of(entry: Entry, view: ir.View, contract: ir.Contract, emitter: Job) -> dict[str, Any]:
    view = entry.view(view)
    type_, tool = entry.views[view], entry.tool
    if tool and view == "input":
        own = replace(tool, result=ir.Unknown(), interrupt_args=None, resume=None)
        schema = _emitted(ir.Contract(_reached(type_, contract), (own,)), emitter, ".args.json")
    elif isinstance(type_, ir.Ref):
        root, *others = _reached(type_, contract)
        schema = _emitted(ir.Contract((replace(root, tool=None, route=None), *others)), emitter, ".json")
    else:
        root = ir.Definition(_ROOT, _ROOT, "-", entry.name, "", type_, (view,))
        schema = _emitted(ir.Contract((root, *_reached(type_, contract))), emitter, ".json")
    if tool and view == "output" and tool.result_notes.description:
        schema["description"] = tool.result_notes.description
    if route := entry.route:
        return schema | _about(route, view, contract, emitter)
    notes = tool.notes if tool else contract.by_id[type_.id].notes if isinstance(type_, ir.Ref) else ir.NO_NOTES
    return schema | {"title": notes.title or entry.name}


def _about(route: ir.Route, view: ir.View, contract: ir.Contract, emitter: Job) -> dict[str, Any]:
    """What the target says of the route as a whole. Each schema that `x-route` names is an entry too."""
    ids = reachable(ir.route_references(route), lambda id_: ir.references(contract.by_id[id_].type))
    blank = replace(route, reply=replace(route.reply, content=replace(route.reply.content, type=ir.Unknown())))
    about = _emitted(ir.Contract(tuple(contract.by_id[id_] for id_ in ids), routes=(blank,)), emitter, ".reply.json")
    notes = _with(route.notes, (gap for gap in route.gaps if view == (gap.respells or "input")))
    about["title"] = notes.title or route.name
    return about | {"description": notes.description} if notes.description else about


def _emitted(contract: ir.Contract, emitter: Job, ending: str) -> dict[str, Any]:
    (text,) = (text for name, text in emitter.run(contract).files.items() if name.endswith(ending))
    return {keyword: value for keyword, value in json.loads(text).items() if keyword not in ("$schema", "$comment")}


def _reached(type_: ir.Type, contract: ir.Contract) -> tuple[ir.Definition, ...]:
    """The definitions that a type needs, nearest first. Each is marked as a tool's, and so gets no file."""
    ids = reachable(ir.references(type_), lambda id_: ir.references(contract.by_id[id_].type))
    return tuple(replace(_with_gaps_in_words(contract.by_id[id_]), tool=_ROOT) for id_ in ids)


def _with_gaps_in_words(definition: ir.Definition) -> ir.Definition:
    gaps = [*definition.gaps, *_steps_as_gaps(definition.type)]
    if not gaps:
        return definition
    names: set[str] = set()

    def explained(node: ir.Type) -> ir.Type:
        if not isinstance(node, ir.Object):
            return node
        names.update(field.name for field in node.fields)
        fields = [
            replace(field, notes=_with(field.notes, (gap for gap in gaps if gap.member == field.name)))
            for field in node.fields
        ]
        return replace(node, fields=tuple(fields))

    type_ = ir.transform(definition.type, explained)
    rest = (gap for gap in gaps if gap.member not in names)
    return replace(definition, type=type_, notes=_with(definition.notes, rest))


def _steps_as_gaps(node: ir.Type, member: str | None = None) -> Iterator[ir.Gap]:
    if isinstance(node, ir.Checked) and node.steps:
        yield ir.Gap("loss/validator", f"This schema cannot run {lost_steps(node)}.", member)
    names = [field.name for field in node.fields] if isinstance(node, ir.Object) else []
    for child, name in zip(ir.children(node), chain(names, repeat(member)), strict=False):
        yield from _steps_as_gaps(child, name)


def _with(notes: ir.Notes, gaps: Iterable[ir.Gap]) -> ir.Notes:
    """A gap's message begins with what is lost. The reason and the way out are for the source's author."""
    facts = (re.split(r"[.:](?: |$)(?=[^`]*(?:`[^`]*`[^`]*)*$)", gap.message)[0] + "." for gap in gaps)
    return replace(notes, description="\n".join(filter(None, [notes.description, *dict.fromkeys(facts)])))
