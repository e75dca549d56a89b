"""Printed rules pass tsc, and agree with the reference interpreter."""

import random
import typing

import pytest

from contractc import ir, reference, rules
from tests.support.runtimes import check_typescript, write_tree
from tests.support.zod import STRICTEST, constant, define, emit, field, parse, shape

INTEGERS = [0, 1, -1, 2, -3, 7]
NUMBERS = [0.5, 2.5, -1.5, 0.1, 3, 0]
TEXTS = ["", "a", " Ab\x1c", "😀", "ｚ", "constructor", "\ufeffß"]
DECIMALS = ["1.50", "1.5", "-0.1", "1E+2", "0.30000000000000000001", 2]
INSTANTS = ["2024-05-01T10:00:00Z", "2024-05-01T12:00+02:00", "2024-05-01T10:00:00.000001Z", "0099-02-28T23:00:00"]
ITEM = shape(field("size", ir.Integer(), 4), field("note", ir.String(), required=False))
# Each field's type, then the values to try; `...` leaves it out.
FIELDS = [
    (field("i", ir.Integer()), INTEGERS),
    (field("maybe", ir.union(ir.Integer(), ir.Null()), 2), [*INTEGERS, None, ...]),
    (field("n", ir.Number(), required=False), [*NUMBERS, ...]),
    (field("s", ir.String()), TEXTS),
    (field("a-b", ir.union(ir.String(), ir.Null()), required=False), [*TEXTS, None, ...]),
    (field("mode", constant("a", "b"), "a"), ["a", "b", ...]),
    (field("flag", ir.Boolean(), False), [True, False, ...]),
    (field("d", ir.Decimal()), DECIMALS),
    (field("day", ir.Temporal("date")), ["2024-02-29", "2023-12-31", "0001-01-01"]),
    (field("at", ir.Temporal("datetime")), INSTANTS),
    (field("until", ir.Temporal("datetime"), required=False), [*INSTANTS, ...]),
    (field("clock", ir.Temporal("time")), ["09:00", "09:00:00.0", "10:00+01:00", "09:00Z"]),
    (field("span", ir.Temporal("duration")), ["PT1H", "PT60M", "-PT0.5S", "P1Y2W"]),
    (field("ints", ir.Array(ir.Integer()), []), [[1, 1, -3], [10, 9], ...]),
    (field("texts", ir.Array(ir.union(ir.String(), ir.Null()))), [[], ["😀", "ｚ", "a"], ["a", None]]),
    (field("prices", ir.Array(ir.Decimal())), [[], ["1.50", 1.5, "-2"]]),
    (field("pair", ir.Tuple((ir.Integer(), ir.Integer()))), [[1, 2], [0, 0]]),
    (field("counts", ir.Map(ir.String(), ir.Integer())), [{}, {"a": 1, "😀": 2}]),
    (field("items", ir.Array(ir.Ref("Item"))), [[], [{}, {"size": 0, "note": "a"}]]),
    (field("deep", ir.Integer(), 7, lookup=(("box", 0),)), [...]),
]
RECORD = shape(*(one for one, _ in FIELDS))
DEFINITIONS = {"Item": define("Item", ITEM)}
VALUE = ir.Var("value", ir.Sort("object"))


def read(target, one):
    return rules.get(target, one, rules.sort_of(one.type, DEFINITIONS))


def grow(chance, pool, op):
    """An expression with this operation over those in the pool."""
    while True:
        count = 3 if op in ("if", "slice") else chance.choice([1, 2, 2])
        try:
            return rules.call(op, *chance.choices(pool, k=count))
        except rules.SortError:
            continue


def random_rules(chance):
    pool = [read(VALUE, one) for one in RECORD.fields] * 2 + [rules.const(v) for v in (0, 2, -1, 0.5, "a", "", None)]
    pool += [rules.const(["a", "b"]), rules.const("1.5", ir.Sort("decimal"))]
    items = read(VALUE, RECORD.fields[-2])
    size, note = (read(rules.item_of("class", items), one) for one in ITEM.fields)
    positive = rules.call("gt", size, pool[1])
    made = [rules.each(op, "class", items, positive, ir.Has(note)) for op in ("all", "any")]
    made += [rules.each("map", "class", items, body) for body in (size, note)]
    made.append(rules.matches(pool[4], ir.Pattern(r"\w", "python", anchor="start")))
    for _ in range(9):
        made += [grow(chance, pool + made[-60:], op) for op in typing.get_args(ir.Op)]
    for expr in made:
        if expr.sort.kind == "boolean":
            yield ir.Rule(expr, "test", ("no",))
            yield ir.Rule(rules.call("not", expr), "opposite", ("no",))
        elif expr.sort.kind in ("integer", "string", "date", "duration"):
            yield ir.Rule(rules.const(False), "shown", ("`${", expr, "$"))
        elif expr.sort.kind not in ("object", "null", "any") and expr.sort.item != ir.Sort("object"):
            other = chance.choice([one for one in pool + made if one.sort == expr.sort])
            yield ir.Rule(rules.call("eq", expr, other), "same", ("no",))


def sample(chance):
    values = {one.key: chance.choice(options) for one, options in FIELDS} | {"box": chance.choice([[3], "no", []])}
    return {key: value for key, value in values.items() if value is not ...}


@pytest.mark.parametrize("seed", [1, 2])
def test_random_rules_agree_with_the_reference(tmp_path, seed):
    chance = random.Random(seed)
    # Each reports under a key of its own, so that none makes another skip.
    made = [ir.Rule(r.test, r.code, r.message, (f"#{n}",)) for n, r in enumerate(random_rules(chance))]
    write_tree(tmp_path, emit([DEFINITIONS["Item"], define("Row", ir.Checked(RECORD, tuple(made)))]).files)
    values = [sample(chance) for _ in range(40)]
    for value, result in zip(values, parse(tmp_path, [["Row", value] for value in values]), strict=True):
        found = {path[0]: message for path, _, message in result["issues"]}
        for rule in made:
            passes = reference.passes(rule, {"value": value})
            expected = None if passes else reference.message(rule, {"value": value})
            assert found.get(rule.at[0]) == expected, (rules.describe(rule.test), rule.message, value)
    check_typescript(tmp_path, **STRICTEST)


def test_a_rule_waits_only_for_the_fields_that_it_reads(tmp_path):
    low, high = field("low", ir.Integer(min=ir.Bound(0))), field("high", ir.Integer())
    test = rules.call("le", read(VALUE, low), read(VALUE, high))
    rule = ir.Rule(test, "ordered", (read(VALUE, low), " is too high"), ("low",))
    write_tree(
        tmp_path, emit([define("Range", ir.Checked(shape(low, high, field("name", ir.String())), (rule,)))]).files
    )
    results = parse(tmp_path, [["Range", {"low": 2, "high": 1}], ["Range", {"low": -1, "high": -2}], ["Range", None]])
    assert results[0]["issues"][1] == [["low"], "ordered", "2 is too high"]
    assert [[code for _, code, _ in result["issues"]] for result in results[1:]] == [
        ["too_small", "invalid_type"],
        ["invalid_type"],
    ]
