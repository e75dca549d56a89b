"""Seeded types of every kind, held to the reference validator."""

import random

import pytest

from contractc import ir
from tests.emitters.python.packages import build, define, field, issues_of, one_of, reference_issues
from tests.support.runtimes import check_python

B = ir.Bound
UUID = "0b0e7d6c-3f1a-4c52-9a77-5d2f6c1e8b90"
NUMBERS = [0, 1, -3, 6, 12, 10**30, 0.3, 1.0, 0.35, 2.5, True]
DECIMALS = ["0", "0.00", "1.50", "0.3", "0.30000000000000000001", "12.345", "100", "1E+2", "1e-9", "NaN", "", 0.3, 2]
TEXTS = ["", "a", "ab", " ab\u3000", "\x1fab", "abc\n", "😀😀", "AB", "é"]
BYTES = ["", "AQ", "AQ==", "AQI=", "AQJ=", "AQID", "+/-_", "-_-_", "A", "0aFF", "éé"]
CLOCKS = ["12:00", "12:00:00Z", "12:00:00.0000019", "11:30:00-01:00", "13:00+02:00", "24:00", "12", "12:00+01:60"]
DAYS = ["2024-02-29", "2023-02-29", "2000-02-29", "1900-02-29", "0000-01-01", "2999-12-31", "2024-04-31", "20240229"]
MOMENTS = [f"{day}T{clock}" for day in DAYS[:2] + DAYS[5:6] for clock in CLOCKS]
SPANS = ["PT1H", "PT60M", "PT3600.000001S", "-PT1S", "P1Y2M3W4D", "P0.5D", "P1.5DT1H", "P", "PT", "P9999999999D"]
KEYS = ["a", "b", "1", "-7", "12", "٤", "1.0", ""]
STRANGERS = [None, True, 1, 1.5, "a", [], [None], {}, {"a": 1}]
LEAVES = {
    ir.Unknown(): STRANGERS,
    ir.Opaque("Frame"): STRANGERS,
    ir.Never(): STRANGERS,
    ir.Null(): [None],
    ir.Boolean(): [True, False],
    ir.Integer(): NUMBERS,
    ir.Integer(B(0, False), B(12), 3): NUMBERS,
    ir.Number(): NUMBERS,
    ir.Number(B(0), B(2.5, False), 0.1): NUMBERS,
    ir.Decimal(): DECIMALS,
    ir.Decimal(B("0", False), B("0.3"), numbers=False): DECIMALS,
    ir.Decimal(multiple_of="0.25"): DECIMALS,
    ir.Decimal(max_digits=4, decimal_places=2): DECIMALS,
    ir.Decimal(max_digits=2, decimal_places=2): DECIMALS,
    ir.Decimal(max_digits=2): DECIMALS,
    ir.String(): TEXTS,
    ir.String(1, 2): TEXTS,
    ir.String(2, 2, trimmed=True): TEXTS,
    ir.String(patterns=(ir.Pattern(r"^\w+$"), ir.Pattern("b", "python", "i"))): TEXTS,
    ir.String(format="uuid4"): [UUID, UUID.upper(), UUID.replace("4c52", "1c52"), UUID + "\n"],
    ir.String(format="ip-network"): ["10.0.0.0/8", "10.0.0.1/8", "::/0", "10"],
    ir.Url(("https",), 20): ["https://a.example", "http://a.example", "https://a.example/long/path", "https:"],
    **{ir.Bytes(code, 1, 2): BYTES for code in ("utf8", "hex", "base64", "base64-padded", "base64url-padded")},
    ir.Temporal("date"): DAYS,
    ir.Temporal("date", when="future"): DAYS,
    **{ir.Temporal("time", zone): CLOCKS for zone in ("optional", "required", "forbidden")},
    ir.Temporal("time", max=B("12:00:00Z")): CLOCKS,
    **{ir.Temporal("datetime", zone): MOMENTS for zone in ("optional", "required", "forbidden")},
    ir.Temporal("datetime", min=B("2024-02-29T12:00:00Z", False), when="past"): MOMENTS,
    ir.Temporal("duration"): SPANS,
    ir.Temporal("duration", min=B("PT0S"), max=B("PT1H")): SPANS,
    one_of("a", "ab"): TEXTS,
    one_of(1, 2.5): NUMBERS,
    one_of(True): NUMBERS,
    one_of("a", 1, False, [None], {"a": 1}): [*STRANGERS, False, 0, {"a": True}],
}
KEY_TYPES = [ir.String(), ir.String(1, 1), one_of("a", "b"), ir.Integer(), ir.Integer(B(0))]
LOOKUPS = [(("a",), ("b",)), (("b", 0), ("a",)), (("c", "a"),), (("c", -1), ("d",))]


class Maker:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.definitions = {}

    def name(self, type_):
        name = f"T{len(self.definitions)}"
        self.definitions[name] = define(name, type_, self.dice.choice(["one", "two", "three"]))
        return ir.Ref(name)

    def type(self, depth):
        dice = self.dice
        sizes = dice.choice([(None, None), (None, None), (1, None), (2, 2), (None, 1)])
        match dice.randrange(9) if depth else 0:
            case 1:
                return ir.Array(self.type(depth - 1), *sizes, is_set=dice.random() < 0.4)
            case 2:
                items = tuple(self.type(depth - 1) for _ in range(dice.randrange(3)))
                return ir.Tuple(items, dice.randint(0, len(items)), self.type(0) if dice.random() < 0.3 else None)
            case 3:
                return ir.Map(dice.choice(KEY_TYPES), self.type(depth - 1), *sizes)
            case 4:
                return ir.union(self.type(depth - 1), dice.choice([ir.Null(), self.type(depth - 1)]))
            case 5 | 6:
                return self.name(self.object(depth))
            case 7:
                tags = dice.choice([(("a",), ("b", "ab")), ((1,), (True, None))])
                members = tuple(self.name(self.object(depth, ir.Unknown())) for _ in tags)
                values = tuple(tuple(map(ir.Json.of, some)) for some in tags)
                return ir.Union(members, ir.Tag(dice.choice([("tag",), ("tag", "kind")]), values))
            case 8:
                return self.name(self.type(depth - 1))
        return dice.choice(list(LEAVES))

    def object(self, depth, tag=None):
        dice = self.dice
        fields = [field("tag", tag, required=False)] if tag else []
        for key in dice.sample(["w", "x", "y", "z-z", "class"], dice.randrange(5)):
            lookup = ((key,), *dice.choice(LOOKUPS)) if dice.random() < 0.2 else ()
            fields.append(field(key, self.type(depth - 1), required=dice.random() < 0.5, lookup=lookup))
        extra = dice.choice(["ignore", "forbid", "allow"])
        return ir.Object(tuple(fields), extra, self.type(0) if extra == "allow" else None)

    def value(self, node):
        dice = self.dice
        if dice.random() < 0.04:
            return dice.choice(STRANGERS)
        match node:
            case ir.Ref():
                return self.value(self.definitions[node.id].type)
            case ir.Array():
                return [self.value(node.item) for _ in range(dice.randrange(3))] * dice.randint(1, 2)
            case ir.Tuple():
                items = [*node.items, node.rest or ir.Null()]
                return [self.value(item) for item in items[: len(node.items) + dice.choice([-1, 0, 0, 1])]]
            case ir.Map():
                return {key: self.value(node.value) for key in dice.sample(KEYS, dice.randrange(3))}
            case ir.Union():
                index = dice.randrange(len(node.members))
                value = self.value(node.members[index])
                if node.tag and isinstance(value, dict):
                    return value | {dice.choice(node.tag.keys): dice.choice(node.tag.values[index]).value}
                return value
            case ir.Object():
                entries = {"other": dice.choice(STRANGERS)} if dice.random() < 0.2 else {}
                for one in (one for one in node.fields if dice.random() < (0.95 if one.required else 0.5)):
                    head, *steps = dice.choice(one.lookup or [(one.key,)])
                    item = self.value(one.type)
                    entries[head] = item if not steps else {steps[0]: item} if steps == ["a"] else [item]
                return entries
        return dice.choice(LEAVES[node])


@pytest.mark.parametrize(("seed", "width"), [(1, 100), (2, 40)])
def test_verdicts_are_those_of_the_reference(tmp_path, seed, width):
    maker = Maker(seed)
    probes = [(ref.id, value) for leaf in LEAVES for ref in [maker.name(leaf)] for value in LEAVES[leaf] + STRANGERS]
    for _ in range(120):
        ref = maker.name(maker.type(3))
        probes += [(ref.id, maker.value(ref)) for _ in range(25)]
    definitions = list(maker.definitions.values())
    build(tmp_path, definitions, width=width)

    found, expected = issues_of(tmp_path, probes), reference_issues(definitions, probes)

    assert 0.2 < sum(map(bool, expected)) / len(probes) < 0.85
    assert [probe for probe, a, b in zip(probes, found, expected, strict=True) if bool(a) != bool(b)] == []
    # The runtime falls back on this code when a shape accepts what its quick check refused.
    assert "too_deep" not in {code for issues in found for _, code, _ in issues}
    check_python(tmp_path, "checks")
