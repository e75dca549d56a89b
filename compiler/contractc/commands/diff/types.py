"""Comparing two types in one view. Where it cannot be sure that a change is harmless, it does not call it so."""

from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from contractc import ir
from contractc.commands.diff.changes import Difference, Effect, effect_of
from contractc.commands.diff.constraints import constraint_differences
from contractc.commands.diff.hidden import definition_differences, tool_differences
from contractc.commands.diff.members import Members, tags_and_keys
from contractc.commands.diff.pairs import Pairs
from contractc.commands.diff.rules import rule_differences, step_differences
from contractc.reference import accepts

Differences = Iterator[Difference]
_Readers = dict[str | int, list[tuple[ir.Path, ir.Field]]]
"""The places that an object's fields are read from, by their first key."""


def export_name(definition: ir.Definition, view: ir.View) -> str:
    """The name under which code imports this view, which is how two contracts' types are paired."""
    return definition.aliases[0] if view == "input" and definition.aliases else definition.name


class Comparison:
    def __init__(self, old: ir.Contract, new: ir.Contract, view: ir.View) -> None:
        self.old, self.new, self.view = old, new, view
        self._pairs = Pairs(lambda old, new: self._types(old, new, ""))
        self.listed = self._pairs.listed

    def definitions(self, old: ir.Definition, new: ir.Definition, subject: str) -> Differences:
        yield from self.types(old.type, new.type, subject)
        yield from definition_differences(old, new, self.view, subject)

    def tools(self, old: ir.Tool, new: ir.Tool) -> Differences:
        """In what the tools themselves hide."""
        return tool_differences(old, new, self.view)

    def rules(self, old: Sequence[ir.Rule], new: Sequence[ir.Rule], of: ir.Type, subject: str) -> Differences:
        return rule_differences(old, new, subject, "rule")

    def types(self, old: ir.Type, new: ir.Type, subject: str) -> Differences:
        """What this gives is for `listed`."""
        if (name := self._name(self.old, old)) and name == self._name(self.new, new):
            return  # A named type's changes are reported once, under its own name.
        if isinstance(old, ir.Ref | ir.Union) or isinstance(new, ir.Ref | ir.Union):
            yield self._pairs.summary(old, new, subject)
        else:
            yield from self._types(old, new, subject)

    def _types(self, old: ir.Type, new: ir.Type, subject: str) -> Differences:
        if isinstance(old, ir.Checked) or isinstance(new, ir.Checked):
            steps = ir.steps_of(_opened(self.old, old)), ir.steps_of(_opened(self.new, new))
            yield from step_differences(*steps, subject)
            (old, old_rules), (new, new_rules) = _split(self.old, old), _split(self.new, new)
            yield from self.types(old, new, subject)
            yield from self.rules(old_rules, new_rules, new, subject)
        elif isinstance(old, ir.Union) or isinstance(new, ir.Union):
            yield from self._unions(old, new, subject)
        elif isinstance(old, ir.Ref) and isinstance(new, ir.Ref):
            yield from self.definitions(self.old.by_id[old.id], self.new.by_id[new.id], subject)
        elif isinstance(old, ir.Ref) or isinstance(new, ir.Ref):
            yield from self.types(_opened(self.old, old), _opened(self.new, new), subject)
        else:
            yield from self._nodes(old, new, subject)

    def _name(self, side: ir.Contract, type_: ir.Type) -> str | None:
        """The name of a reference to a type that the user named."""
        definition = side.by_id[type_.id] if isinstance(type_, ir.Ref) else None
        return export_name(definition, self.view) if definition and not definition.is_part else None

    def _nodes(self, old: ir.Type, new: ir.Type, subject: str) -> Differences:
        match old, new:
            case ir.Object(), ir.Object():
                yield from self._objects(old, new, subject)
            case ir.Literal(), ir.Literal():
                yield from self._unions(old, new, subject)
            case ir.Tuple(), ir.Tuple() if len(old.items) == len(new.items) and bool(old.rest) == bool(new.rest):
                for index, pair in enumerate(zip(ir.children(old), ir.children(new), strict=True)):
                    yield from self.types(*pair, f"{subject}[{index}]")
                if old.optional != new.optional:
                    effect = effect_of(narrower=new.optional < old.optional, wider=new.optional > old.optional)
                    yield Difference("constraint/min-length", subject, "how many items are required changed", effect)
            case (ir.Integer(), ir.Number()) | (ir.Number(), ir.Integer()):
                effect = Effect.WIDER if isinstance(new, ir.Number) else Effect.NARROWER
                yield Difference("type/changed", subject, f"changed from {old.kind} to {new.kind}", effect)
                yield from constraint_differences(_as_number(old), _as_number(new), subject)
            case _ if _label(self.old, old) == _label(self.new, new) and not isinstance(new, ir.Tuple):
                yield from constraint_differences(old, new, subject)
                suffixes = (" (keys)", "[]") if isinstance(new, ir.Map) else ("[]",)
                for before, after, suffix in zip(ir.children(old), ir.children(new), suffixes, strict=False):
                    # An integer key is text, so it has nothing in common with an integer.
                    if suffix != "[]" and isinstance(before, ir.Integer) != isinstance(after, ir.Integer):
                        effect = effect_of(narrower=after != ir.String(), wider=before != ir.String())
                        yield Difference("type/changed", subject + suffix, "changed between integers and text", effect)
                    else:
                        yield from self.types(before, after, subject + suffix)
            case _:
                effect = effect_of(narrower=not _covers(self.new, new, old), wider=not _covers(self.old, old, new))
                opaque = isinstance(old, ir.Opaque) or isinstance(new, ir.Opaque)
                message = f"changed from {_label(self.old, old)} to {_label(self.new, new)}"
                yield Difference("type/changed", subject, message, Effect.UNDECIDED if opaque else effect)

    def _unions(self, old: ir.Type, new: ir.Type, subject: str) -> Differences:
        # A member that one side names is opened, unless the other side names it too.
        before, after = self._members(self.old, old, new), self._members(self.new, new, old)
        tags = [getattr(_opened(side, type_), "tag", None) for side, type_ in ((self.old, old), (self.new, new))]
        keys = [tag and tag.keys for tag in tags]
        if keys[0] != keys[1] and not any(isinstance(member, ir.Union) for member in (*before.all, *after.all)):
            effect = effect_of(narrower=keys[1] is not None, wider=keys[0] is not None)
            yield Difference("union/tag", subject, "the tag that must be sent changed", effect)

        for key in (self._name, _kind, tags_and_keys):
            for member, partner in before.paired_with(after, key):
                if not isinstance(member, ir.Literal):
                    yield from self.types(member, partner, subject)
        for member in before.unpaired:
            fits = [self._fits(member, other, Effect.NARROWER) for other in after.candidates(self.old, member)]
            kept = any(fits) or after.has_value(member) or isinstance(member, ir.Never)
            yield from _member(member, "removed", subject, self.old, effect_of(narrower=not kept), after)
        for member in after.unpaired:
            fits = [self._fits(other, member, Effect.WIDER) for other in before.candidates(self.new, member)]
            known = any(fits) or before.has_value(member) or isinstance(member, ir.Never)
            yield from _member(member, "added", subject, self.new, effect_of(wider=not known), before)

    def _members(self, side: ir.Contract, type_: ir.Type, other: ir.Type) -> Members:
        other_side = self.new if side is self.old else self.old
        others = other.members if isinstance(other, ir.Union) else (other,)
        named = {export_name(other_side.by_id[m.id], self.view) for m in others if isinstance(m, ir.Ref)}
        members: list[ir.Type] = []
        pending = deque(type_.members if isinstance(type_, ir.Union) else [type_])
        seen = set()
        while pending:
            if (member := pending.popleft()) in seen:
                continue
            seen.add(member)
            body = _opened(side, member)
            if isinstance(member, ir.Ref) and export_name(side.by_id[member.id], self.view) in named:
                members.append(member)
            elif isinstance(body, ir.Literal):
                members += [ir.Literal((value,)) for value in body.values]
            elif isinstance(body, ir.Union) and (not body.tag or member is type_):
                pending.extendleft(reversed(body.members))
            else:
                members.append(member)
        return Members(side, members)

    def _fits(self, old: ir.Type, new: ir.Type, harm: Effect) -> bool:
        """Whether going from one member to the other does no such harm."""
        if isinstance(old, ir.Literal) or isinstance(new, ir.Literal):
            return _covers(self.new, new, old) if harm is Effect.NARROWER else _covers(self.old, old, new)
        return not any(found.effect & (harm | Effect.UNDECIDED) for found in self.types(old, new, ""))

    def _objects(self, old: ir.Object, new: ir.Object, subject: str) -> Differences:
        before, after = ({field.key: field for field in side.fields} for side in (old, new))
        old_readers, new_readers = _readers(old), _readers(new)
        for key in before | after:
            where = f"{subject}.{(after.get(key) or before[key]).name}"
            if key not in after:
                # Readers count on a field even where its absence would parse, so removing one always breaks them.
                has_room = key not in new_readers and self._has_room(self.new, new, before[key])
                effect = effect_of(narrower=not has_room, wider=True)
                yield Difference("field/removed", where, f"the field `{key}` was removed", effect)
                continue
            field = after[key]
            if key in before:
                yield from self._fields(before[key], field, where)
            else:
                has_room = key not in old_readers and self._has_room(self.old, old, field)
                effect = effect_of(narrower=field.required, wider=not has_room)
                message = f"the {'required' if field.required else 'optional'} field `{key}` was added"
                yield Difference("field/added", where, message, effect)
            yield from self._taken_keys(field, before[key].places if key in before else (), old_readers, where)
        if old.extra != new.extra:
            effect = effect_of(narrower=new.extra == "forbid", wider=old.extra == "forbid")
            yield Difference("object/extra", subject, f"extra keys changed from {old.extra} to {new.extra}", effect)
        if "forbid" not in (old.extra, new.extra):
            yield from self.types(old.extra_type or ir.Unknown(), new.extra_type or ir.Unknown(), f"{subject}.*")

    def _taken_keys(self, field: ir.Field, known: Sequence[ir.Path], readers: _Readers, subject: str) -> Differences:
        """A field that looks in a new place may find there what callers send for another."""
        for path in (path for path in field.places if path not in known):
            for place, other in readers.get(path[0], ()):
                overlaps = path[: len(place)] == place[: len(path)]
                if overlaps and not (path == place and self._fits(other.type, field.type, Effect.NARROWER)):
                    message = f"it now reads the key `{path[0]}`, which callers send for `{other.name}`"
                    yield Difference("field/aliases", subject, message, Effect.NARROWER)

    def _has_room(self, side: ir.Contract, record: ir.Object, field: ir.Field) -> bool:
        """Whether an object takes, as an extra key, a field that only the other side declares."""
        if record.extra == "forbid" or record.extra_type is None:
            return record.extra != "forbid"
        if side is self.new:
            return self._fits(field.type, record.extra_type, Effect.NARROWER)
        return self._fits(record.extra_type, field.type, Effect.WIDER)

    def _fields(self, old: ir.Field, new: ir.Field, subject: str) -> Differences:
        if old.required != new.required:
            now = "required" if new.required else "optional"
            yield Difference(
                f"field/{now}", subject, f"became {now}", Effect.NARROWER if new.required else Effect.WIDER
            )
        elif old.default != new.default:
            texts = [default.text if default else "unknown" for default in (old.default, new.default)]
            yield Difference(
                "field/default", subject, f"the default changed from {texts[0]} to {texts[1]}", Effect.NONE
            )
        if old.lookup != new.lookup:
            before, after = old.places, new.places
            effect = effect_of(narrower=after[: len(before)] != before, wider=before[: len(after)] != after)
            yield Difference("field/aliases", subject, "the keys that it is read from changed", effect)
        yield from deprecation(old.notes, new.notes, subject)
        yield from self.types(old.type, new.type, subject)


def deprecation(old: ir.Notes, new: ir.Notes, subject: str) -> Differences:
    if old.deprecated is None and new.deprecated is not None:
        yield Difference("notes/deprecated", subject, "was deprecated", Effect.NONE)


def _readers(record: ir.Object) -> _Readers:
    readers: _Readers = {}
    for field in record.fields:
        for path in field.places:
            readers.setdefault(path[0], []).append((path, field))
    return readers


def _kind(side: ir.Contract, member: ir.Type) -> Hashable:
    if isinstance(member, ir.Literal):
        return member
    node = side.resolve(member)
    return "number" if isinstance(node, ir.Integer) else _label(side, node)


def _member(
    member: ir.Type, verb: str, subject: str, side: ir.Contract, effect: Effect, others: Members
) -> Differences:
    if isinstance(member, ir.Literal):
        yield Difference(f"enum/value-{verb}", subject, f"the value {member.values[0].text} was {verb}", effect)
    elif member not in others.all or effect:
        yield Difference(f"union/member-{verb}", subject, f"the alternative {_label(side, member)} was {verb}", effect)


def _as_number(node: Any) -> ir.Number:
    return ir.Number(node.min, node.max, node.multiple_of)


def _opened(side: ir.Contract, type_: ir.Type) -> ir.Type:
    return side.by_id[type_.id].type if isinstance(type_, ir.Ref) else type_


def _split(side: ir.Contract, type_: ir.Type) -> tuple[ir.Type, tuple[ir.Rule, ...]]:
    body = _opened(side, type_)
    return (body.inner, body.rules) if isinstance(body, ir.Checked) else (type_, ())


def _covers(side: ir.Contract, wide: ir.Type, narrow: ir.Type) -> bool:
    """Whether `wide`, which belongs to `side`, takes all of a type of another kind."""
    match narrow:
        case ir.Literal():
            return all(accepts(wide, value.value, side.by_id) for value in narrow.values)
        case ir.Boolean():
            return all(accepts(wide, value, side.by_id) for value in (True, False))
        case ir.Url() | ir.Bytes() | ir.Temporal() | ir.Decimal(numbers=False) if wide == ir.String():
            return True
        case _:
            return isinstance(wide, ir.Unknown) or isinstance(narrow, ir.Never)


def _label(side: ir.Contract, type_: ir.Type) -> str:
    match type_:
        case ir.Ref():
            return f"`{side.by_id[type_.id].source_name}`"
        case ir.Opaque():
            return f"`{type_.name}`"
        case ir.Checked():
            return _label(side, type_.inner)
        case ir.Tuple():
            return f"a tuple of {len(type_.items)}{' or more' if type_.rest else ''}"
        case _:
            return type_.unit if isinstance(type_, ir.Temporal) else type_.kind
