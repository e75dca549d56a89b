"""Values on both sides of every edge of a type. Each differs from a valid value in one place.

A named type inside another gets only a few values, because it has variations of its own.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from contractc import ir
from contractc.reference import accepts, issues
from contractc.reference.interpreter import find
from contractc.samples.rule_mutations import moves
from contractc.samples.sampler import NoExample, Sampler, home, with_tag
from contractc.samples.scalars import choices, sizes
from contractc.samples.values import KINDS, placed, places, without

_EXTRA_KEYS = ("unexpected", "constructor", "__proto__")
_WRONG: tuple[Any, ...] = (None, 0.5, [], {})
_MOVES = 1500
"""The most changes to try on one value for the sake of its rules."""


def variations(sampler: Sampler, node: ir.Type, bases: Sequence[Any] = ()) -> Iterator[Any]:
    """`bases` are values of the type to start from, the least first."""
    bases = bases or _bases(sampler, node)
    yield from bases
    yield from KINDS
    yield from _edges(sampler, node, bases)


def mutated(sampler: Sampler, value: Any) -> Any:
    """The value with one part, at any depth, dropped, repeated, added to or replaced."""
    rng = sampler.rng
    parts = list(places(value))
    path, part = rng.choice(parts)
    options = [rng.choice(KINDS), rng.choice(parts)[1]]
    if isinstance(part, dict):
        options += [{**part, "unexpected": 7}, *([without(part, rng.choice(list(part)))] * 3 if part else [])]
    elif isinstance(part, list | str):
        options += [part[1:], part * 2]
    elif type(part) is int:
        options += [part + 1, part - 1, -part]
    return placed(value, path, rng.choice(options))


def _bases(sampler: Sampler, node: ir.Type) -> list[Any]:
    try:
        return [sampler.least(node), sampler.natural(node)]
    except NoExample as cause:
        return [cause.nearest]


def _edges(sampler: Sampler, node: ir.Type, bases: Sequence[Any]) -> Iterator[Any]:
    match node:
        case ir.Ref():
            yield from (mutated(sampler, bases[-1]) for _ in range(4))
            if isinstance(bases[0], dict):
                yield from (without(bases[0], key) for key in islice(bases[0], 2))
            with suppress(NoExample):
                yield from (sampler.random(node) for _ in range(2))
        case ir.Checked():
            yield from _edges(sampler, node.inner, bases)
            for base in (base for base in bases if accepts(node.inner, base, sampler.definitions)):
                checks: list[ir.Rule | ir.Step] = [*node.steps, *node.rules]
                for check in checks:
                    yield from islice(moves(base, [check], sampler.definitions), _MOVES)
                if isinstance(node.inner, ir.Object) and base is not bases[0]:
                    # A rule may apply only while some other field is there.
                    yield from _edges(sampler, node.inner, [base])
            if isinstance(node.inner, ir.Object) and accepts(node, bases[0], sampler.definitions):
                yield from _extremes_within_rules(sampler, node, node.inner, bases[0])
        case ir.Union():
            yield from _members(sampler, node)
        case ir.Object():
            yield from _fields(sampler, node, [base if isinstance(base, dict) else {} for base in bases])
        case ir.Array():
            yield from _items(sampler, node, bases[0] if isinstance(bases[0], list) else [])
        case ir.Tuple():
            full = [_bases(sampler, item)[0] for item in node.items]
            yield from (full[:size] for size in range(len(full) + 1))
            for index, item in enumerate((*node.items, node.rest or ir.Null())):
                yield from (placed(full, (index,), other) for other in variations(sampler, item))
        case ir.Map():
            yield from _entries(sampler, node, bases[0] if isinstance(bases[0], dict) else {})
        case _:
            yield from choices(node)


def _members(sampler: Sampler, node: ir.Union) -> Iterator[Any]:
    for index, member in enumerate(node.members):
        bases = [with_tag(node, index, base) for base in _bases(sampler, member)]
        yield from chain(bases, _edges(sampler, member, bases))
        if node.tag and isinstance(bases[0], dict):
            untagged = without(bases[0], *node.tag.keys)
            tags = [tag.value for tag in (*node.tag.values[index], *node.tag.values[index - 1][:1])]
            yield untagged
            yield from ({**bases[0], key: "unexpected"} for key in node.tag.keys)
            yield from ({**untagged, key: tag} for key in node.tag.keys for tag in (*tags, "unexpected", *_WRONG))


def _fields(sampler: Sampler, node: ir.Object, bases: list[dict[str, Any]]) -> Iterator[Any]:
    base = bases[0]
    for each in bases:
        yield from (without(each, key) for key in each)
    for key in _EXTRA_KEYS:
        yield from ({**base, key: item} for item in (7, "x"))
    if node.extra_type:
        yield from ({**base, _EXTRA_KEYS[0]: item} for item in variations(sampler, node.extra_type))
    for field in node.fields:
        place = find(base, field)[0] or home(field)
        items = _bases(sampler, field.type)
        written = [option.value for option in (*field.notes.examples, field.default) if option]
        yield from (placed(base, place, item) for item in chain(variations(sampler, field.type, items), written))
        spellings = dict.fromkeys((*field.lookup, (field.key,), (field.name,)))
        for spelling in (spelling for spelling in spellings if spelling != place):
            for item in (items[-1], *KINDS[:5], {"x": 7}):
                yield placed(without(base, place[0]), spelling, item)
                yield placed(placed(base, place, items[-1]), spelling, item)
                yield placed(placed(base, place, item), spelling, items[-1])


def _extremes_within_rules(sampler: Sampler, node: ir.Checked, record: ir.Object, base: Any) -> Iterator[Any]:
    """A field at its limits may break a rule, which would hide the limit. So the other fields make up for it."""
    definitions = sampler.definitions
    read = {key for rule in node.rules for key in ir.keys_read(rule.test) or ()}
    for field in (field for field in record.fields if field.key in read):
        valid = [item for item in variations(sampler, field.type) if accepts(field.type, item, definitions)]
        sized: list[Any] = [item for item in valid if isinstance(item, str | list)]
        sized = sorted(sized, key=len) or sorted(item for item in valid if isinstance(item, int | float))
        for item in [*sized[:1], *sized[-1:], *[None] * (None in valid)]:

            def faults(value: Any, field: ir.Field = field, item: Any = item) -> int:
                return len(issues(node, value, definitions)) + (0 if find(value, field)[1] == item else 100)

            yield sampler.mended(node, placed(base, find(base, field)[0] or home(field), item), faults, tries=100)


def _items(sampler: Sampler, node: ir.Array, base: list[Any]) -> Iterator[Any]:
    yield from ([item, *base[1:]] for item in variations(sampler, node.item))
    for size in (2, 3, *sizes(node)):
        items = sampler.distinct(node.item, size)
        yield from (items, (items * size)[:size], items[:1] * size, items + items[:1])
        yield from ([*items[:-1], wrong] for wrong in _WRONG)


def _entries(sampler: Sampler, node: ir.Map, base: dict[str, Any]) -> Iterator[Any]:
    item = _bases(sampler, node.value)[0]
    key = next(iter(base), str(_bases(sampler, node.key)[0]))
    yield from ({**base, key: other} for other in variations(sampler, node.value))
    key_type = sampler.definitions[node.key.id].type if isinstance(node.key, ir.Ref) else node.key
    for other in chain(variations(sampler, key_type), _EXTRA_KEYS):
        if type(other) in (str, int, float):
            yield {**without(base, key), str(other): item}
    yield from ({**base, _EXTRA_KEYS[-1]: wrong} for wrong in _WRONG)
    yield from (dict.fromkeys(map(str, sampler.distinct(node.key, size)), item) for size in (2, *sizes(node)))
