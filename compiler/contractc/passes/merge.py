"""Finding the drafts of one source type that describe the same values, so that they become one definition."""

from collections import defaultdict
from collections.abc import Sequence

from contractc import ir
from contractc.ir.drafts import Draft
from contractc.ir.trees import relinked


def merge(drafts: Sequence[Draft]) -> list[list[Draft]]:
    """Assume that drafts alike but for their references are the same; then split those whose references are not."""
    uses: dict[str, list[str]] = {}
    users: dict[str, list[str]] = defaultdict(list)
    shapes: dict[str, list[tuple[ir.Type, int]]] = defaultdict(list)
    groups: list[list[Draft]] = []
    group_of: dict[str, int] = {}
    for draft in drafts:
        definition = draft.definition
        shape, uses[definition.id] = _without_references(definition.type)
        for used in uses[definition.id]:
            users[used].append(definition.id)
        index = next((index for other, index in shapes[definition.origin] if other == shape), len(groups))
        if index == len(groups):
            shapes[definition.origin].append((shape, index))
            groups.append([])
        groups[index].append(draft)
        group_of[definition.id] = index

    pending = list(range(len(groups)))
    while pending:
        index = pending.pop()
        parts: dict[tuple[int, ...], list[Draft]] = defaultdict(list)
        for draft in groups[index]:
            parts[tuple(group_of[used] for used in uses[draft.definition.id])].append(draft)
        groups[index], *others = parts.values()
        for part in others:
            group_of.update((draft.definition.id, len(groups)) for draft in part)
            groups.append(part)
        pending += [group_of[user] for part in others for draft in part for user in users[draft.definition.id]]
    return groups


def _without_references(type_: ir.Type) -> tuple[ir.Type, list[str]]:
    ids: list[str] = []

    def blank(id_: str) -> str:
        ids.append(id_)
        return ""

    return relinked(type_, blank), ids
