"""Deciding when Zod's own unions are enough."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from contractc.api import ir

_CONTAINERS = (ir.Object, ir.Map, ir.Array, ir.Tuple)
# Past these, members are taken to overlap, which is always safe.
_MOST_MEMBERS = 100
_MOST_DEPTH = 3


def alternatives(contract: ir.Contract, type_: ir.Type) -> Iterator[ir.Type]:
    """The nodes under any references, rules and unions, in order."""
    pending, seen = [type_], set()
    while pending:
        node = contract.resolve(pending.pop())
        if id(node) not in seen:
            seen.add(id(node))
            if isinstance(node, ir.Union):
                pending += reversed(node.members)
            else:
                yield node


def has_steps(contract: ir.Contract, type_: ir.Type) -> bool:
    """Whether a step runs before a type or any of its alternatives, which may then take any JSON."""
    while isinstance(type_, ir.Ref | ir.Checked) and not ir.steps_of(type_):
        type_ = contract.by_id[type_.id].type if isinstance(type_, ir.Ref) else type_.inner
    if isinstance(type_, ir.Union):
        return any(has_steps(contract, member) for member in type_.members)
    return isinstance(type_, ir.Checked)


def takes_anything(contract: ir.Contract, type_: ir.Type) -> bool:
    return any(isinstance(node, ir.Unknown | ir.Opaque) for node in alternatives(contract, type_))


def field_at(node: ir.Type, key: str) -> ir.Field | None:
    return next((field for field in node.fields if field.key == key), None) if isinstance(node, ir.Object) else None


def _literals(contract: ir.Contract, field: ir.Field | None) -> set[ir.Json] | None:
    node = None if field is None or has_steps(contract, field.type) else contract.resolve(field.type)
    return set(node.values) if isinstance(node, ir.Literal) else None


# Tagged unions


def discriminator(contract: ir.Contract, node: ir.Union) -> tuple[str, bool] | None:
    """The key by which `z.discriminatedUnion` can pick the member, and whether some member may leave it out."""
    if node.tag is None or not all(_shows_its_tags(contract, member) for member in node.members):
        return None
    key = node.tag.keys[0]  # The first key that is present counts, so no later one can stand in for it.
    optional = False
    for member, tags in zip(node.members, node.tag.values, strict=True):
        found: set[ir.Json] = set()
        for field in (field_at(one, key) for one in alternatives(contract, member)):
            values = _literals(contract, field)
            if not field or not values or field.lookup:
                return None
            found |= values
            optional |= not field.required
        if found != set(tags) or any(tag.text[0] in "[{" for tag in tags):
            return None
    return None if optional and len(node.tag.keys) > 1 else (key, optional)


def has_plain_tags(contract: ir.Contract, node: ir.Union, key: str) -> bool:
    """Whether each member is a bare object with text for its tag, which is all that Zod 3 can tell apart."""
    for member in node.members:
        definition = contract.by_id[member.id] if isinstance(member, ir.Ref) else None
        shape = definition and not definition.semantic and ir.object_of(definition.type)
        field = field_at(shape, key) if shape else None
        if not field or not isinstance(field.type, ir.Literal) or not (field.required or field.default):
            return False
        if not all(isinstance(tag.value, str) for tag in field.type.values):
            return False
    return True


def _shows_its_tags(contract: ir.Contract, member: ir.Type) -> bool:
    if isinstance(member, ir.Ref):
        member = contract.by_id[member.id].type
    if isinstance(member, ir.Union):
        return discriminator(contract, member) is not None
    return ir.object_of(member) is not None


# Untagged unions


def first_match_loses_data(contract: ir.Contract, node: ir.Union, *, dumps_only: bool) -> bool:
    """Whether some member may accept a later member's value, and drop a part of it."""
    if has_steps(contract, node):
        return True
    members = [one for one in alternatives(contract, node) if isinstance(one, _CONTAINERS)]
    overlap = _Overlap(contract, dumps_only)
    if isinstance(first := next(iter(members), None), ir.Object) and len(members) > _MOST_MEMBERS:
        return not any(overlap.tells_apart(members, field.key) for field in first.fields)
    return len(members) > _MOST_MEMBERS or any(overlap.strips(a, b, 0) for a, b in combinations(members, 2))


class _Overlap:
    def __init__(self, contract: ir.Contract, dumps_only: bool) -> None:
        self.contract = contract
        self.dumps_only = dumps_only
        """A dump carries every literal-typed field, even one with a default, if that is known."""

    def _is_sent(self, field: ir.Field) -> bool:
        return field.required or (self.dumps_only and field.default is not None)

    def tells_apart(self, nodes: Iterable[ir.Type], key: str) -> bool:
        """Whether each node always has a literal at this key that no other has."""
        seen: set[ir.Json] = set()
        for field in (field_at(node, key) for node in nodes):
            values = _literals(self.contract, field)
            if not field or not values or not self._is_sent(field) or values & seen:
                return False
            seen |= values
        return True

    def strips(self, first: ir.Type, later: ir.Type, depth: int) -> bool:
        if first == later or not isinstance(first, _CONTAINERS):
            return False
        if depth > _MOST_DEPTH:
            return True
        if isinstance(later, ir.Unknown | ir.Opaque):
            return self._within(ir.children(first), (later,), depth) or _drops_extras(first)
        if isinstance(first, ir.Array | ir.Tuple):
            return isinstance(later, ir.Array | ir.Tuple) and self._within(
                ir.children(first), ir.children(later), depth
            )
        if not isinstance(later, ir.Object | ir.Map):
            return False
        if isinstance(first, ir.Map) or isinstance(later, ir.Map):
            return _drops_extras(first) or self._within(ir.children(first), ir.children(later), depth)
        return self._object_strips(first, later, depth)

    def _within(self, firsts: tuple[ir.Type, ...], laters: tuple[ir.Type, ...], depth: int) -> bool:
        return any(has_steps(self.contract, type_) for type_ in firsts + laters) or any(
            self.strips(a, b, depth + 1)
            for first in firsts
            for a in alternatives(self.contract, first)
            for later in laters
            for b in alternatives(self.contract, later)
        )

    def _object_strips(self, first: ir.Object, later: ir.Object, depth: int) -> bool:
        theirs = {field.key: field for field in later.fields}
        sent = {key for field in later.fields for key in _keys(field)}
        shared = []
        for field in first.fields:
            if other := theirs.pop(field.key, None):
                shared.append((field, other))
            elif field.required and later.extra != "allow" and _keys(field).isdisjoint(sent):
                return False
        for field, other in shared:
            ours, others = _literals(self.contract, field), _literals(self.contract, other)
            if ours and others and ours.isdisjoint(others) and (field.required or self._is_sent(other)):
                return False
        if first.extra == "forbid" and any(field.required for field in theirs.values()):
            return False
        if first.extra == "ignore" and (theirs or later.extra == "allow"):
            return True
        return any(self._within((field.type,), (other.type,), depth) for field, other in shared)


def _keys(field: ir.Field) -> set[str | int]:
    return {path[0] for path in field.lookup} or {field.key}


def _drops_extras(node: ir.Type) -> bool:
    return isinstance(node, ir.Object) and node.extra == "ignore"
