"""Finding a union's members on the other side of a change, without trying each against each."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

from contractc import ir
from contractc.rules.operations.row import identity

Key = Callable[[ir.Contract, ir.Type], Hashable]
"""What members are paired by; None for a member that has no such thing."""


class Members:
    """Those of one side. A literal has been split into its values."""

    def __init__(self, side: ir.Contract, members: Sequence[ir.Type]) -> None:
        self.side = side
        self.all = dict.fromkeys(members)
        self.unpaired = dict(self.all)
        self._values = {_value(member) for member in members if isinstance(member, ir.Literal)}
        self._by_tags: dict[Hashable, list[ir.Type]] = defaultdict(list)
        for member in self.all:
            if not isinstance(member, ir.Literal):
                self._by_tags[_tags(side, member)].append(member)

    def paired_with(self, new: "Members", key: Key) -> Iterator[tuple[ir.Type, ir.Type]]:
        """Pair off the members that are alone with their key on both sides."""
        before, after = self._alone(key), new._alone(key)
        for name in (name for name in before if name in after):
            del self.unpaired[before[name]], new.unpaired[after[name]]
            yield before[name], after[name]

    def has_value(self, member: ir.Type) -> bool:
        return isinstance(member, ir.Literal) and _value(member) in self._values

    def candidates(self, side: ir.Contract, member: ir.Type) -> list[ir.Type]:
        """The members, besides values, that may take in a member of the other side."""
        tags = _tags(side, member)
        return self._by_tags[tags] + (self._by_tags[frozenset()] if tags else [])

    def _alone(self, key: Key) -> dict[Hashable, ir.Type]:
        groups = defaultdict(list)
        for member in self.unpaired:
            groups[key(self.side, member)].append(member)
        return {name: group[0] for name, group in groups.items() if name is not None and len(group) == 1}


def tags_and_keys(side: ir.Contract, member: ir.Type) -> Hashable:
    """What an object is known by when its name has changed."""
    record = side.resolve(member)
    if not isinstance(record, ir.Object):
        return None
    return _tags(side, member) or frozenset(field.key for field in record.fields)


def _tags(side: ir.Contract, member: ir.Type) -> frozenset[tuple[str, ir.Json]]:
    """An object's fields that can have only one value."""
    record = side.resolve(member)
    types = {field.key: side.resolve(field.type) for field in record.fields} if isinstance(record, ir.Object) else {}
    return frozenset((key, t.values[0]) for key, t in types.items() if isinstance(t, ir.Literal) and len(t.values) == 1)


def _value(member: ir.Literal) -> Hashable:
    return identity(member.values[0].value)
