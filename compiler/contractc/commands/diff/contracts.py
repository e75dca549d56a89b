"""Pairing the types, tools and routes of two contracts, and deciding in which direction each one travels."""

from collections.abc import Iterator

from contractc import ir
from contractc.commands.diff.changes import Change, Difference, Effect, effect_of
from contractc.commands.diff.released import ReleasedComparison
from contractc.commands.diff.routes import routes
from contractc.commands.diff.rules import rule_differences
from contractc.commands.diff.types import Comparison, deprecation, export_name
from contractc.ir.codec import VERSION
from contractc.ir.graph import reachable
from contractc.ir.trees import route_parts

_PARTS: dict[str, ir.View] = {
    "args": "input", "context": "input", "resume": "input", "result": "output", "interrupt_args": "output",
}  # fmt: skip
_VICTIMS: dict[ir.View, str] = {"input": "callers", "output": "readers"}


def compare(old: ir.Contract, new: ir.Contract, version: int = VERSION) -> list[Change]:
    """Every change once, the breaking ones first. `version` is that of the IR in which `old` was saved."""
    found: dict[tuple[str, str, str], tuple[set[str], bool]] = {}
    travelling = _directions(old)
    for view, victims in _VICTIMS.items():
        comparison = (ReleasedComparison if version == 1 else Comparison)(old, new, view)
        for difference in (*_types(comparison, travelling), *_tools(comparison), *routes(comparison)):
            key = (difference.subject, difference.rule, difference.message)
            broken, decided = found.get(key, (set(), True))
            broken |= {victims} if difference.breaks(view) else set()
            found[key] = (broken, decided and Effect.UNDECIDED not in difference.effect)
    changes = [
        Change(rule, subject, message, tuple(sorted(broken)), decided)
        for (subject, rule, message), (broken, decided) in found.items()
    ]
    return sorted(changes, key=lambda change: (not change.breaks, change.subject))


def _directions(contract: ir.Contract) -> set[tuple[str, ir.View]]:
    """A type travels as tools and routes use it. Of any other we know nothing, so it travels in all its views."""
    parts = [(_PARTS[part], type_) for tool in contract.tools for part, type_ in ir.tool_types(tool).items()]
    parts += [part for route in contract.routes for part in route_parts(route).values()]
    known = _reached(contract, [(id_, view) for view, type_ in parts for id_ in ir.references(type_)])
    used = {contract.by_id[id_].origin for id_, _ in known}
    others = [(d.id, view) for d in contract.definitions if d.origin not in used for view in d.views]
    return known | _reached(contract, others)


def _reached(contract: ir.Contract, starts: list[tuple[str, ir.View]]) -> set[tuple[str, ir.View]]:
    def uses(user: tuple[str, ir.View]) -> list[tuple[str, ir.View]]:
        id_, view = user
        return [(used, view) for used in ir.references(contract.by_id[id_].type)]

    return set(reachable(starts, uses))


def _types(comparison: Comparison, travelling: set[tuple[str, ir.View]]) -> Iterator[Difference]:
    view = comparison.view
    before, after = (
        {export_name(d, view): d for d in side.definitions if view in d.views and not d.is_part}
        for side in (comparison.old, comparison.new)
    )
    # Routes bring and take single views and variants of a type, which go by their own names.
    old_types, new_types = ({d.source_name for d in side.definitions} for side in (comparison.old, comparison.new))
    for name, old in before.items():
        if name not in after:
            subject = name if old.source_name in new_types else old.source_name
            yield Difference("type/removed", subject, "was removed or renamed", Effect.BOTH)
        elif (old.id, view) in travelling:
            yield from deprecation(old.notes, after[name].notes, old.source_name)
            yield from comparison.listed(comparison.definitions(old, after[name], old.source_name))
    for name, new in after.items():
        if name not in before:
            subject = name if new.source_name in old_types else new.source_name
            yield Difference("type/added", subject, "was added", Effect.NONE)


def _tools(comparison: Comparison) -> Iterator[Difference]:
    before, after = ({tool.full_name: tool for tool in side.tools} for side in (comparison.old, comparison.new))
    for name in before | after:
        if name in before and name in after:
            yield from _tool_types(comparison, before[name], after[name])
            if comparison.view == "input":
                yield from _tool_terms(before[name], after[name])
                yield from _descriptions(comparison, before[name], after[name])
        elif name in before:
            yield Difference("tool/removed", name, "was removed or renamed", Effect.NARROWER)
        else:
            yield Difference("tool/added", name, "was added", Effect.NONE)


def _tool_types(comparison: Comparison, old: ir.Tool, new: ir.Tool) -> Iterator[Difference]:
    name = new.full_name
    before, after = ir.tool_types(old), ir.tool_types(new)
    for part in (part for part, view in _PARTS.items() if view == comparison.view):
        subject = name if part == "args" else f"{name}.{part}"
        if part in before and part in after:
            yield from comparison.listed(comparison.types(before[part], after[part], subject))
        elif part in after:
            yield Difference(f"tool/{part.replace('_', '-')}", subject, "was added", Effect.BOTH)
        elif part in before:
            yield Difference(f"tool/{part.replace('_', '-')}", subject, "was removed", Effect.WIDER)
    clause = "requires" if comparison.view == "input" else "ensures"
    yield from rule_differences(getattr(old, clause), getattr(new, clause), name, clause)
    yield from comparison.tools(old, new)


def _descriptions(comparison: Comparison, old: ir.Tool, new: ir.Tool) -> Iterator[Difference]:
    """A language model chooses and calls a tool by these words. How their lines are wrapped does not count."""

    def words(side: ir.Contract, tool: ir.Tool) -> dict[str, list[str]]:
        args = side.resolve(tool.args)
        notes = {f".{field.name}": field.notes for field in args.fields} if isinstance(args, ir.Object) else {}
        return {part: each.description.split() for part, each in {"": tool.notes, **notes}.items()}

    before, after = words(comparison.old, old), words(comparison.new, new)
    for part in before:
        if before[part] != after.get(part, before[part]):
            yield Difference("tool/description", new.full_name + part, "the description changed", Effect.NONE)


def _tool_terms(old: ir.Tool, new: ir.Tool) -> Iterator[Difference]:
    """What a caller must have or do, besides sending arguments."""
    name = new.full_name
    yield from deprecation(old.notes, new.notes, name)
    for flag in ("is_interrupt", "needs_data_proxy"):
        if getattr(old, flag) != getattr(new, flag):
            yield Difference("tool/flag", name, f"`{flag}` became {str(getattr(new, flag)).lower()}", Effect.BOTH)
    for listing, noun in (("capabilities", "capability"), ("depends", "dependency")):
        before, after = getattr(old, listing), getattr(new, listing)
        for item in sorted({*before} ^ {*after}):
            message = f"the {noun} `{item}` was {'added' if item in after else 'removed'}"
            yield Difference(f"tool/{noun}", name, message, effect_of(narrower=item in after))
    for limit in ("timeout_ms", "memory_bytes", "result_bytes"):
        before, after = getattr(old.limits, limit), getattr(new.limits, limit)
        if before != after:
            tighter = after is not None and (before is None or after < before)
            message = f"`{limit}` changed from {before or 'none'} to {after or 'none'}"
            yield Difference("tool/limit", name, message, effect_of(narrower=tighter))
