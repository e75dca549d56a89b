"""Named schemas and the references between them. Nothing here recurses over references."""

from collections.abc import Iterable
from typing import NamedTuple

from contractc import api
from contractc.api import ir
from contractc_emitters.jsonschema.compact import Style
from contractc_emitters.jsonschema.context import Context, Translation, pointer
from contractc_emitters.jsonschema.extras import with_extras
from contractc_emitters.jsonschema.keywords import Schema, all_of, any_of, map_children, ordered
from contractc_emitters.jsonschema.types import annotations, translate

# Past these, a definition stays a reference: inlining can double the size at every level.
MAX_INLINE_SCHEMAS = 1000
MAX_INLINE_DEPTH = 32


class Entry(NamedTuple):
    schema: Schema
    needs: frozenset[str] = frozenset()
    """The names that it refers to directly."""


class Library:
    """Translates each definition once, when something first needs it."""

    def __init__(self, contract: ir.Contract, style: Style = "exact", *, traced: bool = False) -> None:
        self.contract = contract
        self.style = style
        self.traced = traced
        self.entries: dict[str, Entry] = {}
        self.diagnostics: dict[api.Diagnostic, None] = {}
        """Each once, although both views of a type may give it."""
        self._known: dict[int, Translation] = {}

    def add_definitions(self, definitions: Iterable[ir.Definition]) -> None:
        pending = list(definitions)
        for definition in pending:
            if definition.name not in self.entries:
                notes = self._label(definition) | annotations(definition.notes)
                if definition.semantic:
                    notes["x-semantic"] = definition.source_name
                context = Context(self.contract, definition, self.style, self._known)
                schema = with_extras(translate(definition.type, context) | notes, definition.notes, context)
                self._add(definition.name, schema, context)
                pending += context.definitions.values()

    def _label(self, definition: ir.Definition) -> Schema:
        if not self.traced:
            return {"title": definition.name}
        return {"x-source": definition.id} if ir.object_of(definition.type) else {}

    def add_root(self, name: str, type_: ir.Type, context: Context, notes: Schema) -> None:
        """Add a type that nothing refers to. A reference is opened, so that the root shows what it is."""
        if not isinstance(type_, ir.Ref):
            self._add(name, translate(type_, context) | notes, context)
            self.add_definitions(context.definitions.values())
            return
        self.add_definitions([definition := self.contract.by_id[type_.id]])
        schema = self.entries[definition.name].schema
        while isinstance(definition.type, ir.Ref):
            definition = self.contract.by_id[definition.type.id]
            schema = all_of(self.entries[definition.name].schema, _without_ref(schema))
        self.entries[name] = Entry(ordered(schema | notes), self.entries[definition.name].needs)
        self.diagnostics |= dict.fromkeys(context.losses)

    def _add(self, name: str, schema: Schema, context: Context) -> None:
        self.entries[name] = Entry(ordered(schema), frozenset(context.definitions.keys() | context.formats.keys()))
        self.entries |= {key: Entry(keywords) for key, keywords in context.formats.items()}
        self.diagnostics |= dict.fromkeys(context.losses)

    def reached_from(self, roots: Iterable[str]) -> list[str]:
        """What these entries refer to, directly or not: types by name, and then formats."""
        reached: set[str] = set()
        pending = list(roots)
        while pending:
            if new := self.entries[pending.pop()].needs - reached:
                reached |= new
                pending += new
        return sorted(reached, key=lambda name: ("-" in name, name))

    def schema_under(self, root: str, name: str) -> Schema:
        """An entry as it stands in the document of `root`, which is referred to as `#`."""
        target = pointer(root)

        def redirect(schema: Schema) -> Schema:
            schema = map_children(schema, redirect)
            return schema | {"$ref": "#"} if schema.get("$ref") == target else schema

        entry = self.entries[name]
        return redirect(entry.schema) if root in entry.needs else entry.schema

    def inline(self) -> None:
        """Replace references by what they refer to, except where that is recursive or too large."""
        inliner = _Inliner({pointer(name): name for name in self.entries})
        for group in ir.components({name: sorted(entry.needs) for name, entry in self.entries.items()}):
            for name in group:
                self.entries[name] = inliner.expand(name, self.entries[name], in_cycle=len(group) > 1)
        if kept := sorted(inliner.too_large & {name for entry in self.entries.values() for name in entry.needs}):
            names = ", ".join(f"`{name}`" for name in kept[:5]) + (f" and {len(kept) - 5} more" if kept[5:] else "")
            message = f"Too large or too deep to inline, and so kept under `$defs`: {names}."
            self.diagnostics[api.Diagnostic("jsonschema/not-inlined", message, "note")] = None


def _without_ref(schema: Schema) -> Schema:
    return {keyword: value for keyword, value in schema.items() if keyword != "$ref"}


class _Inliner:
    """Takes entries in dependency order."""

    def __init__(self, names: dict[str, str]) -> None:
        self.names = names
        self.ready: dict[str, tuple[Entry, int, int]] = {}
        """What may be inlined, with its number of schemas and its depth."""
        self.too_large: set[str] = set()

    def expand(self, name: str, entry: Entry, *, in_cycle: bool) -> Entry:
        needs: set[str] = set()
        size = depth = 0

        def visit(schema: Schema, level: int) -> Schema:
            nonlocal size, depth
            schema = map_children(schema, lambda child: visit(child, level + 1))
            size, depth = size + 1, max(depth, level)
            if "anyOf" in schema and "anyOf" not in (merged := any_of(schema["anyOf"])):
                schema = all_of(merged, {keyword: value for keyword, value in schema.items() if keyword != "anyOf"})
            if "$ref" not in schema:
                return schema
            if (target := self.names[schema["$ref"]]) not in self.ready:
                needs.add(target)
                return schema
            inner, inner_size, inner_depth = self.ready[target]
            needs.update(inner.needs)
            size, depth = size + inner_size - 1, max(depth, level + inner_depth)
            return all_of(inner.schema, _without_ref(schema))

        expanded = Entry(visit(entry.schema, 0), frozenset(needs))
        if not in_cycle and name not in needs:
            if size <= MAX_INLINE_SCHEMAS and depth <= MAX_INLINE_DEPTH:
                self.ready[name] = expanded, size, depth
            else:
                self.too_large.add(name)
        return expanded
