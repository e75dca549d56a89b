"""The views of one type differ in a few fields, so a later one takes the rest from an earlier one."""

from collections.abc import Mapping
from typing import NamedTuple

from contractc.api import ir
from contractc_emitters.zod import syntax
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.syntax import Doc

_LEAST_SAVED = 3
"""In lines. Fewer are easier to read again than to look up."""


class Member(NamedTuple):
    """A field as it is printed."""

    comment: list[str]
    code: Doc


class Views:
    """What one file has printed of each source type."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._shapes: dict[tuple[str, str], list[tuple[str, Mapping[str, Member]]]] = {}
        self._notes: set[tuple[str, str, str]] = set()

    def notes(self, definition: ir.Definition) -> ir.Notes:
        """Only the first view has more than the opening paragraph."""
        notes = definition.notes
        said = (definition.origin, definition.source_name, notes.description)
        if said in self._notes:
            summary = notes.description.strip().partition("\n\n")[0]
            return ir.Notes(summary or notes.title, deprecated=notes.deprecated)
        self._notes.add(said)
        return notes

    def shape(self, owner: ir.Definition, members: Mapping[str, Member]) -> Doc | None:
        """An object's fields in terms of the view that is most like it, if that is worth it."""
        # Getters must not be read yet, and Zod 3 hides the shape of a branded object.
        if owner.id in self._scope.plan.cycle or owner.semantic or not syntax.INHERITED_KEYS.isdisjoint(members):
            return None
        earlier = self._shapes.setdefault((owner.origin, owner.source_name), [])
        candidates = [(_saved(members, theirs), id_, theirs) for id_, theirs in earlier]
        earlier.append((owner.id, members))
        saved, id_, theirs = max(candidates, key=lambda candidate: candidate[0], default=(0, "", {}))
        if saved < _LEAST_SAVED:
            return None
        changes = [
            members[key].code if key in members else f"{syntax.object_key(key)}: null,"
            for key in theirs
            if members.get(key) != theirs[key]
        ]
        if not changes:
            return f"{self._scope.schema(id_)}.shape"
        return syntax.hugging_call(self._scope.helper("fieldsOf"), self._scope.schema(id_), syntax.block(changes))


def _saved(ours: Mapping[str, Member], theirs: Mapping[str, Member]) -> int:
    """Nothing, unless theirs has all of our fields, in the same order and with the same comments."""
    shared = [(key, member.comment) for key, member in theirs.items() if key in ours]
    if shared != [(key, member.comment) for key, member in ours.items()]:
        return 0
    kept = sum(len(member.comment) + (member == theirs[key]) for key, member in ours.items())
    return kept - (len(theirs) - len(ours))
