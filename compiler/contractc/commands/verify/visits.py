"""Pairing each part of a value with the type nodes that could judge it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from contractc import ir
from contractc.reference import NoAnswer, prepared
from contractc.reference.interpreter import ABSENT, find


@dataclass(frozen=True, slots=True)
class Visit:
    node: ir.Type
    value: Any
    """ABSENT for a field that is not there."""
    path: ir.Path
    owner: ir.Definition
    field: ir.Field | None = None
    is_key: bool = False


def visits(definition: ir.Definition, value: Any, definitions: Mapping[str, ir.Definition]) -> Iterator[Visit]:
    """Outer nodes come first. Every member of a union is visited, unless a tag picks one.

    The type under some steps is visited with the value as it was sent, and with what they make of it.
    """
    pending = [Visit(definition.type, value, (), definition)]
    seen: dict[tuple[str, ir.Path, bool], list[Any]] = {}
    while pending:
        yield (visit := pending.pop())
        if visit.value is ABSENT:
            continue
        if not isinstance(visit.node, ir.Ref):
            pending.extend(_inside(visit))
            if ir.steps_of(visit.node):
                with suppress(NoAnswer):
                    if (made := prepared(visit.node, visit.value, definitions)) is not visit.value:
                        pending.extend(_inside(replace(visit, value=made)))
        elif visit.value not in (earlier := seen.setdefault((visit.node.id, visit.path, visit.is_key), [])):
            earlier.append(visit.value)
            owner = definitions[visit.node.id]
            pending.append(replace(visit, node=owner.type, owner=owner, field=None))


def _inside(visit: Visit) -> Iterator[Visit]:
    node, value = visit.node, visit.value

    def at(step: str | int, type_: ir.Type) -> Visit:
        return replace(visit, node=type_, value=value[step], path=(*visit.path, step))

    match node:
        case ir.Union(tag=ir.Tag() as tag) if isinstance(value, dict):
            sent = next((value[key] for key in tag.keys if key in value), ABSENT)
            picked = [m for m, tags in zip(node.members, tag.values, strict=True) if sent in (t.value for t in tags)]
            yield from (replace(visit, node=member) for member in picked or node.members)
        case ir.Union() | ir.Checked():
            yield from (replace(visit, node=child) for child in ir.children(node))
        case ir.Array() if isinstance(value, list):
            yield from (at(index, node.item) for index in range(len(value)))
        case ir.Tuple() if isinstance(value, list):
            types = [*node.items, *[node.rest or ir.Never()] * len(value)]
            yield from (at(index, types[index]) for index in range(len(value)))
        case ir.Map() if isinstance(value, dict):
            for key in value:
                yield from (at(key, node.value), replace(at(key, node.key), value=key, is_key=True))
        case ir.Object() if isinstance(value, dict):
            used: set[str | int] = set()
            for field in node.fields:
                place, item = find(value, field)
                used.update(place[:1])
                yield replace(
                    visit, node=field.type, value=item, path=visit.path + (place or (field.key,)), field=field
                )
            yield from (at(key, node.extra_type) for key in value if node.extra_type and key not in used)
