"""Whatever the diff calls compatible still parses, for seeded random types and edits of them."""

import random
from dataclasses import replace

import pytest

from contractc import ir
from contractc.commands.diff import compare
from contractc.reference import accepts

pytestmark = pytest.mark.slow

SCALARS = [None, True, False, -1, 0, 1, 2, 3, 4, 6, 0.5, 2.5, "", "a", "b", "ab", " a ", "abc", "1", "2.50", "10.5"]
SCALARS += ["2024-01-01", "2024-06-01", "2024-01-01T00:00:00Z", "2024-01-01T00:00:00", "192.0.2.1", "::1"]
PATTERNS = [(), (ir.Pattern("^a"),), (ir.Pattern("b"),)]


def leaf(dice):
    def maybe(*options):
        return dice.choice([None, *options])

    def bound(*options):
        return maybe(*(ir.Bound(option, dice.random() < 0.5) for option in options))

    return dice.choice([
        lambda: ir.Integer(bound(0, 1, 2), bound(2, 3, 4), maybe(2, 3, 6)),
        lambda: ir.Number(bound(0, 0.5), bound(2.5, 3)),
        lambda: ir.Decimal(bound("1"), bound("2.5"), None, maybe(2, 3), maybe(0, 1, 2), dice.random() < 0.5),
        lambda: ir.String(maybe(1, 2), maybe(1, 2), dice.choice(PATTERNS), None, dice.random() < 0.2),
        lambda: ir.String(format=maybe("ip", "ipv4", "ipv6")),
        lambda: ir.Temporal("date", min=bound("2024-01-01", "2024-06-01")),
        lambda: ir.Temporal("datetime", dice.choice(["optional", "required", "forbidden"])),
        lambda: ir.literal(*map(ir.Json.of, dice.sample(["a", "b", 1, 2, True, None], dice.randint(1, 3)))),
        ir.Boolean, ir.Null, ir.Unknown,
    ])()  # fmt: skip


def any_type(dice, depth=2, named=True):
    def inner():
        return any_type(dice, depth - 1, named)

    roll = dice.random() if depth else 1
    if roll < 0.25:
        return ir.union(inner(), inner())
    if roll < 0.35:
        return ir.Array(inner(), dice.choice([None, 1, 2]), dice.choice([None, 1, 2]), dice.random() < 0.3)
    if roll < 0.4:
        return ir.Map(dice.choice([ir.String(), ir.String(max_length=1), ir.Integer()]), inner())
    if roll < 0.45:
        return ir.Tuple((inner(), inner()), dice.randint(0, 1))
    return ir.Ref("Part") if roll < 0.6 and named else leaf(dice)


def any_field(dice, key):
    return ir.Field(key, key, any_type(dice), dice.random() < 0.4)


def edited(dice, type_):
    if isinstance(type_, ir.Object) and dice.random() < 0.4:
        fields = [
            replace(field, required=not field.required) if dice.random() < 0.2 else field for field in type_.fields
        ]
        fields = dice.choice([fields[1:], [*fields, any_field(dice, "c")], fields])
        return ir.Object(tuple(fields), dice.choice([type_.extra, "forbid", "ignore"]))
    if (parts := list(ir.children(type_))) and (isinstance(type_, ir.Object) or dice.random() < 0.7):
        at = dice.randrange(isinstance(type_, ir.Map), len(parts))
        parts[at] = edited(dice, parts[at])
        return ir.union(*parts) if isinstance(type_, ir.Union) else ir.with_children(type_, tuple(parts))
    alike = (other for other in (any_type(dice, 1, named=False) for _ in range(30)) if type(other) is type(type_))
    return dice.choice([next(alike, ir.Null()), ir.union(type_, leaf(dice)), leaf(dice)])


def value_of(dice, type_, contract):
    match type_:
        case ir.Ref():
            return value_of(dice, contract.by_id[type_.id].type, contract)
        case ir.Object():
            sent = [field for field in type_.fields if field.required or dice.random() < 0.6]
            return {field.key: value_of(dice, field.type, contract) for field in sent}
        case ir.Union():
            return value_of(dice, dice.choice(type_.members), contract)
        case ir.Array():
            return [value_of(dice, type_.item, contract) for _ in range(dice.randint(0, 3))]
        case ir.Tuple():
            return [value_of(dice, item, contract) for item in type_.items[: dice.randint(1, 2)]]
        case ir.Map():
            return {key: value_of(dice, type_.value, contract) for key in dice.sample(["1", "10", "a"], 2)}
    return dice.choice([value for value in [*SCALARS, [], {}] if accepts(type_, value, {})] or [None])


@pytest.mark.parametrize("view", ["input", "output"])
def test_compatible_changes_still_parse(view):
    dice, checked = random.Random(view), 0

    def contract(types):
        return ir.Contract(tuple(ir.Definition(n, n, n, n, "m", type_, (view,)) for n, type_ in types.items()))

    for _ in range(1500):
        record = ir.Object((any_field(dice, "a"), any_field(dice, "b")), dice.choice(["ignore", "forbid"]))
        types = {"Root": record, "Part": any_type(dice, named=False)}
        name = dice.choice(["Root", "Root", "Part"])
        old, new = contract(types), contract({**types, name: edited(dice, types[name])})
        if old == new or any(change.breaks for change in compare(old, new)):
            continue
        sender, receiver = (old, new) if view == "input" else (new, old)
        for value in (value_of(dice, ir.Ref("Root"), sender) for _ in range(8)):
            if accepts(ir.Ref("Root"), value, sender.by_id):
                checked += 1
                assert accepts(ir.Ref("Root"), value, receiver.by_id), (value, old, new)
    assert checked > 1000
