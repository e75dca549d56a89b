"""Whole schemas: as files, and as data for other emitters."""

import json
from dataclasses import dataclass, field

from contractc import api
from contractc.api import ir
from contractc_emitters.jsonschema.compact import Style
from contractc_emitters.jsonschema.context import Context
from contractc_emitters.jsonschema.keywords import Schema
from contractc_emitters.jsonschema.library import Library
from contractc_emitters.jsonschema.printing import definition_text, document_text, keywords_text
from contractc_emitters.jsonschema.routes import add_route
from contractc_emitters.jsonschema.tools import add_tool

BUNDLE_FILE = "schemas.json"


@dataclass(frozen=True)
class Options:
    bundle: bool = field(default=False, metadata={"help": f"Write one file, {BUNDLE_FILE}, with all under `$defs`."})
    inline: bool = field(default=False, metadata={"help": "Inline references, except recursive or very large ones."})
    compact: bool = field(default=False, metadata={"help": "For models to read: words in place of long patterns."})


def emit(contract: ir.Contract, options: Options) -> api.Output:
    library = Library(contract, "compact" if options.compact else "exact")
    library.add_definitions(contract.definitions)
    paths = {
        definition.name: f"{definition.name}.json" for definition in contract.definitions if not definition.is_part
    }
    for tool in contract.tools:
        paths |= add_tool(library, tool)
    for route in contract.routes:
        paths |= add_route(library, route)
    if options.inline:
        library.inline()

    # Each entry is printed once, however many files hold it.
    keywords = {name: keywords_text(entry.schema) for name, entry in library.entries.items()}
    texts = {name: definition_text(name, text) for name, text in keywords.items()}

    def document(root: str) -> str:
        names = library.reached_from([root])
        if root not in names:
            return document_text(keywords[root], [texts[name] for name in names])
        changed = {n: keywords_text(library.schema_under(root, n)) for n in names if root in library.entries[n].needs}
        others = [definition_text(n, changed[n]) if n in changed else texts[n] for n in names if n != root]
        return document_text(changed.get(root, keywords[root]), others)

    if options.bundle:
        names = dict.fromkeys([*sorted(paths), *library.reached_from(paths)])
        files = {BUNDLE_FILE: document_text("", [texts[name] for name in names])}
    else:
        files = {path: document(name) for name, path in paths.items()}
    return api.Output(files, list(library.diagnostics))


def schema_for(
    contract: ir.Contract, type_: ir.Type, *, owner: ir.Definition | ir.Tool | None = None, inline: bool = False
) -> tuple[Schema, list[api.Diagnostic]]:
    """A self-contained schema, the caller's to change, and the losses in it. It has no `$schema` or `$comment`.

    A reference is opened, so that an object stands at the root. Losses outside any definition name `owner`.
    """
    return _whole_schema(Library(contract), type_, owner, inline)


def tool_schema(
    contract: ir.Contract, type_: ir.Type, tool: ir.Tool, style: Style, *, inline: bool
) -> tuple[Schema, list[api.Diagnostic]]:
    """For the `tools` target: there are no made-up titles, and each object has its definition's id as `x-source`."""
    schema, found = _whole_schema(Library(contract, style, traced=True), type_, tool, inline)
    # A tool definition is there to offer what its author chose, so that departing from the backend is no news.
    return schema, [each for each in found if each.code not in ("loss/hidden", "jsonschema/overridden")]


def _whole_schema(
    library: Library, type_: ir.Type, owner: ir.Definition | ir.Tool | None, inline: bool
) -> tuple[Schema, list[api.Diagnostic]]:
    contract = library.contract
    definition = contract.by_id[type_.id] if isinstance(type_, ir.Ref) else None
    if definition and not isinstance(definition.type, ir.Ref):
        root = definition.name
        library.add_definitions([definition])
    else:
        root = ""
        library.add_root(root, type_, Context(contract, owner, library.style), {})
    if inline:
        library.inline()
    schema = library.schema_under(root, root)
    table = {name: library.schema_under(root, name) for name in library.reached_from([root]) if name != root}
    return _unshared(schema | {"$defs": table} if table else schema), list(library.diagnostics)


def _unshared(schema: Schema) -> Schema:
    """A copy in which no part appears twice, as it could after `deepcopy`."""
    unshared: Schema = json.loads(json.dumps(schema))
    return unshared
