"""The JSON files among the sources, each of which is a schema or a list of tools."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from contractc import ir
from contractc.diagnostics import error, suggestion
from contractc.frontends.jsonschema import keywords, settling, tools
from contractc.frontends.jsonschema.documents import Documents, Place, read_json
from contractc.frontends.jsonschema.embedded import within_stack
from contractc.frontends.jsonschema.graph import Graph, Schema, default_name
from contractc.frontends.jsonschema.lowering import Lowering, type_name
from contractc.ir.drafts import Draft, Drafts

_PREFIX = "schema:"
_TELLING = {*keywords.SHAPES, *keywords.ONE, *keywords.KEPT, "const", "default", "examples", "$comment"}


class Files:
    def __init__(self, views: tuple[ir.View, ...], configure: tools.Configure) -> None:
        self._views, self._configure = views, configure
        self._graph = Graph(Documents())
        self._roots: dict[Schema, None] = {}
        self._tools: dict[tuple[Path, str], ir.Tool] = {}
        self._drafts: dict[str, Draft] = {}

    def add(self, file: Path, name: str | None) -> bool:
        documents = self._graph.documents
        top = documents.file(file) if documents.has(file) else read_json(file)
        if (listed := tools.listed_tools(top)) is not None:
            return self._add_tools(file, listed, name)
        if isinstance(top.value, dict):
            _check_is_schema(top, file)
        root = self._graph.schema(documents.add(top))
        root.name = default_name(root)
        chosen = [root, *self._graph.definitions(root)]
        if name:
            names = {spelling: each for each in chosen for spelling in (each.name, type_name(each.name))}
            chosen = [names[_known(name, names, file)]]
        self._roots |= dict.fromkeys(chosen)
        return True

    def _add_tools(self, file: Path, listed: list[Place], name: str | None) -> bool:
        if name:
            names = {
                each.value["name"]: each
                for each in listed
                if isinstance(each.value, dict) and isinstance(each.value.get("name"), str)
            }
            listed = [names[_known(name, names, file)]]
        for place in listed:
            self._tools[file, place.pointer], drafts = tools.tool(place, self._views, self._configure)
            self._drafts |= {draft.definition.id: draft for draft in drafts}
        return bool(listed)

    def finish(self, drafts: Drafts) -> Drafts:
        lowering = Lowering(self._graph)
        ids = [id_ for root in self._roots for id_ in ir.references(lowering.named(root))]
        own = list(self._drafts.values())
        if ids:
            with within_stack(next(iter(self._roots)).place):
                lowering.finish()
                definitions = settling.settled(lowering.definitions)
            own += settling.drafts_of(definitions, [(id_, self._views[0]) for id_ in ids], _PREFIX, self._views)
        by_name = {tool.full_name: tool for tool in drafts.tools}
        for tool in self._tools.values():
            if by_name.setdefault(tool.full_name, tool) is not tool:
                message = f"Two tools are called `{tool.full_name}`. Give one a `cluster` or another `name`."
                raise error("tool/duplicate", message, subject=tool.full_name, span=tool.span)
        roots = drafts.roots | {_PREFIX + id_ for id_ in ids}
        return replace(drafts, drafts=(*drafts.drafts, *own), roots=roots, tools=tuple(by_name.values()))


def _known(name: str, names: Collection[str], file: Path) -> str:
    if name not in names:
        raise error("source/missing", f"`{file.name}` has no `{name}`.{suggestion(name, names)}")
    return name


def _check_is_schema(top: Place, file: Path) -> None:
    """Any object is a schema by the standard, but one that says nothing was most likely named by mistake."""
    if top.value.get("format") == "contractc-ir":
        why = "a saved IR, which only `contractc diff` reads"
    elif "openapi" in top.value or "swagger" in top.value:
        why = "an OpenAPI document, which is not read. For a FastAPI app, name `module:app`"
    elif top.value and _TELLING.isdisjoint(top.value):
        why = "neither a JSON Schema nor a list of tools: it has none of their keywords"
    else:
        return
    raise error("source/kind", f"`{file.name}` is {why}.", span=top.span)
