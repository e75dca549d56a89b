"""Several schemas that one value must all fit, as a flat list of those that assert anything."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations
from typing import Any, TypeAlias

from contractc.frontends.jsonschema.graph import Schema, common_values
from contractc.rules.kinds import EVERY, Kinds
from contractc.rules.operations.row import identity

Conjunction: TypeAlias = tuple[Schema, ...]
"""Each stands for its own `words` alone."""

_MOST_COMPARED = 40


def flattened(schemas: Iterable[Schema]) -> list[Schema]:
    """With their parts at any depth. A part comes first, as a base class's fields do."""
    found: dict[Schema, None] = {}

    def visit(schema: Schema) -> None:
        if schema not in found:
            for part in schema.parts:
                visit(part)
            found[schema] = None

    for schema in schemas:
        visit(schema)
    return list(found)


def conjunction(schemas: Iterable[Schema], given: Conjunction = ()) -> Conjunction:
    parts = [each for each in dict.fromkeys((*given, *flattened(schemas))) if each.words or each.problems]
    for part in [each for each in parts if each.words.keys() == {"type"} and not each.problems]:
        if kinds_of([other for other in parts if other is not part]) <= part.own_kinds:
            parts.remove(part)
    return tuple(parts)


def kinds_of(parts: Iterable[Schema]) -> Kinds:
    return EVERY.intersection(*(part.own_kinds for part in parts))


def said(parts: Conjunction, keyword: str) -> list[Any]:
    return [part.words[keyword] for part in parts if keyword in part.words]


def limits(parts: Conjunction, noun: str) -> tuple[int | None, int | None]:
    """The least and the most of `Length`, `Items` or `Properties`."""
    return max(said(parts, f"min{noun}"), default=0) or None, min(said(parts, f"max{noun}"), default=None)


def values_of(parts: Conjunction) -> list[Any] | None:
    """All that can fit, if they are listed."""
    return common_values(lists) if (lists := said(parts, "enum")) else None


def overlapping(branches: Sequence[Schema], given: Conjunction, known: Kinds) -> list[Schema]:
    """The branches that may share a value with another, among values of the `known` kinds."""
    marks = [_marks(conjunction([branch], given), known) for branch in branches]

    def are_apart(group: Sequence[dict[str | None, set[Hashable]]]) -> bool:
        shared = set.intersection(*map(set, group))
        return any(
            len(set().union(*(each[key] for each in group))) == sum(len(each[key]) for each in group) for key in shared
        )

    if are_apart(marks):
        return []
    if len(branches) > _MOST_COMPARED:
        return list(branches)
    pairs = (pair for pair in combinations(range(len(branches)), 2) if not are_apart([marks[at] for at in pair]))
    return [branches[at] for at in sorted({at for pair in pairs for at in pair})]


def _marks(parts: Conjunction, known: Kinds) -> dict[str | None, set[Hashable]]:
    """Ways to tell values apart: their kinds, the values themselves, and those of each required property."""
    kinds = kinds_of(parts) & known
    marks: dict[str | None, set[Hashable]] = {None: set(kinds)}
    if (values := values_of(parts)) is not None:
        marks[""] = set(map(identity, values))
    for name in {name for names in said(parts, "required") for name in names} if kinds == {"map"} else ():
        tags = values_of(conjunction(each[name] for each in said(parts, "properties") if name in each))
        if tags is not None:
            marks[f"/{name}"] = set(map(identity, tags))
    return marks
