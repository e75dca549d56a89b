"""Changes to what the IR does not carry, which only fingerprints show."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from contractc import ir
from contractc.commands.diff.changes import Difference, Effect

_SENT = ("result", "interrupt_args")

Fields = Mapping[str | None, ir.Field]
"""By source name."""


def definition_differences(old: ir.Definition, new: ir.Definition, view: ir.View, subject: str) -> Iterator[Difference]:
    before, after = _fields(old), _fields(new)
    # A field that came or went is a change of its own, whatever it hides.
    shared = {field.key for field in before.values()} & {field.key for field in after.values()}

    def marks(owner: ir.Definition, fields: Fields) -> _Marks:
        gaps = (g for g in owner.gaps if g.member not in fields or fields[g.member].key in shared)
        return _marks([gap for gap in gaps if view == (gap.respells or "input")], fields)

    yield from _compared(marks(old, before), marks(new, after), subject)
    if view == "input":
        known = {(before[name].key, digest) for name, digest in _validated_defaults(old, before)}
        lossy = {gap.member for gap in new.gaps}
        for name, digest in _validated_defaults(new, after):
            field = after[name]
            if (field.key, digest) not in known and (field.default is None or name in lossy):
                message = "its default is validated, and may now be refused"
                yield Difference("field/validated-default", f"{subject}.{name}", message, Effect.UNDECIDED)


def tool_differences(old: ir.Tool, new: ir.Tool, view: ir.View) -> Iterator[Difference]:
    def marks(tool: ir.Tool) -> _Marks:
        return _marks([gap for gap in tool.gaps if view == ("output" if gap.member in _SENT else "input")], {})

    return _compared(marks(old), marks(new), new.full_name)


def route_differences(old: ir.Route, new: ir.Route, view: ir.View) -> Iterator[Difference]:
    def marks(route: ir.Route) -> _Marks:
        return _marks([gap for gap in route.gaps if view == (gap.respells or "input")], {})

    return _compared(marks(old), marks(new), new.name)


_Marks = dict[tuple[str, str | tuple[str] | None], tuple[str | None, list[str]]]
"""By the loss's code and the field's key: the field's name, and the fingerprints in the order that the code runs."""


def _marks(gaps: Sequence[ir.Gap], fields: Fields) -> _Marks:
    prints = defaultdict(list)
    for gap in gaps:
        prints[gap.code, gap.member].append(gap.fingerprint)
    return {
        (code, (fields[member].key,) if member in fields else member): (member, list(dict.fromkeys(found)))
        for (code, member), found in prints.items()
        if any(found)
    }


def _compared(before: _Marks, after: _Marks, subject: str) -> Iterator[Difference]:
    for key, (member, _) in (before | after).items():
        if key not in before or key not in after or before[key][1] != after[key][1]:
            verb = "added" if key not in before else "removed" if key not in after else "changed"
            message = f"something that only the backend runs was {verb} (`{key[0]}`)"
            yield Difference("code/changed", f"{subject}.{member}" if member else subject, message, Effect.UNDECIDED)


def _fields(definition: ir.Definition) -> Fields:
    records = (node for node in ir.walk(definition.type) if isinstance(node, ir.Object))
    return {field.name: field for record in records for field in record.fields}


def _validated_defaults(definition: ir.Definition, fields: Fields) -> list[tuple[str | None, str]]:
    return [(e.member, e.digest) for e in definition.fingerprints if not e.function and e.member in fields]
