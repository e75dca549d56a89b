"""Questions about types whose answers lie behind references."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from contractc import ir, reference, rules
from contractc.language.problems import MAX_EXPANSION, Problem, too_deep, too_large

ERROR_TYPE = ir.Opaque("")
"""Stands for a type that had an error, or whose Python was not run, so that its uses report no more."""


class DefinitionTable:
    def __init__(self) -> None:
        self.definitions: dict[str, ir.Definition] = {}
        self._fields: dict[int, tuple[ir.Object, dict[str, ir.Field]]] = {}

    def field(self, record: ir.Object, name: str) -> ir.Field | None:
        """By its name in the source, or else by its JSON key."""
        if id(record) not in self._fields:  # The entry keeps the record alive, and so its id.
            self._fields[id(record)] = record, {f.key: f for f in record.fields} | {f.name: f for f in record.fields}
        return self._fields[id(record)][1].get(name)

    def choices(self, type_: ir.Type) -> list[ir.Type]:
        """The nodes under any references, unions and rules."""
        return [node for node in self._spread(type_) if not isinstance(node, ir.Ref | ir.Union | ir.Checked)]

    def tag_key(self, type_: ir.Type) -> str | None:
        return next((node.tag.keys[0] for node in self._spread(type_) if isinstance(node, ir.Union) and node.tag), None)

    def _spread(self, type_: ir.Type, through: tuple[type, ...] = (ir.Union, ir.Checked)) -> Iterator[ir.Type]:
        pending, seen = [type_], set()
        while pending:
            node = pending.pop()
            if node is ERROR_TYPE:
                raise Problem
            yield node
            if isinstance(node, through):
                pending += reversed(ir.children(node))
            elif isinstance(node, ir.Ref) and node.id not in seen:
                seen.add(node.id)
                pending.append(self.definitions[node.id].type)

    def constants(self, type_: ir.Type) -> list[ir.Json] | None:
        """Every value of a type that lists them; None for any other type."""
        values: list[ir.Json] = []
        for node in self.choices(type_):
            if not isinstance(node, ir.Literal | ir.Null):
                return None
            values += node.values if isinstance(node, ir.Literal) else [ir.Json("null")]
        return values

    def members(self, type_: ir.Type) -> dict[str, ir.Json]:
        """Of the enums that a type can be, by name."""
        enums = [node for node in self.choices(type_) if isinstance(node, ir.Literal)]
        return {name: value for node in enums for name, value in zip(node.names, node.values, strict=False)}

    def item(self, type_: ir.Type) -> ir.Type:
        """What a list, tuple or map holds."""
        items: list[ir.Type] = []
        for node in self.choices(type_):
            if isinstance(node, ir.Array | ir.Tuple | ir.Map):
                items += [node.value] if isinstance(node, ir.Map) else ir.children(node)
        return ir.union(*items) if items else ir.Unknown()

    def sort(self, type_: ir.Type, span: ir.Span | None) -> ir.Sort:
        """Raises Problem if a type that it depends on is unknown, since any verdict on it could be wrong."""
        for _ in self._spread(type_, (ir.Union, ir.Checked, ir.Array, ir.Tuple, ir.Map)):
            pass
        with self._bounded(span) as definitions:
            return rules.sort_of(type_, definitions)

    def issues(self, type_: ir.Type, value: object, span: ir.Span | None) -> list[reference.Issue]:
        with self._bounded(span) as definitions:
            return reference.issues(type_, value, definitions)

    @contextmanager
    def _bounded(self, span: ir.Span | None) -> Iterator[Mapping[str, ir.Definition]]:
        try:
            yield _Metered(self.definitions, span)
        except RecursionError:
            raise too_deep(span) from None


class _Metered(dict[str, ir.Definition]):
    """For code that follows references by recursion: skips chains of bare aliases, and stops a walk that explodes."""

    def __init__(self, definitions: Mapping[str, ir.Definition], span: ir.Span | None) -> None:
        self._definitions = definitions
        self._span = span
        self._steps = 0

    def __missing__(self, id_: str) -> ir.Definition:
        while True:
            self._steps += 1
            if self._steps > MAX_EXPANSION // 10:
                raise too_large(MAX_EXPANSION // 10, self._span)
            definition = self._definitions[id_]
            if not isinstance(definition.type, ir.Ref):
                return definition
            id_ = definition.type.id
