"""Rules: seeded expressions held to the reference interpreter, and when a rule runs."""

import random
from dataclasses import replace

from contractc import ir, rules
from contractc.rules.operations import CORE, OPERATIONS
from tests.emitters.python.packages import build, define, field, issues_of, record, reference_issues
from tests.support.runtimes import check_python

SIGNATURES = {op: row.signature for op, row in OPERATIONS.items() if op in CORE}
VALUE = ir.Var("value", ir.Sort("object"))
SCALARS = {
    ir.Boolean(): [True, False],
    ir.Integer(): [0, 1, -3, 2],
    ir.Number(): [0, 1.0, 2.5, -0.5, 0.1],
    ir.Decimal(): ["1.0", "1", 0.1, "-2.50", "1E+30"],
    ir.String(): ["", "a", " aB\x1f", "😀", "ｚ"],
    ir.Temporal("date"): ["2024-02-29", "2023-12-31"],
    ir.Temporal("time"): ["12:00", "12:00:00Z", "13:00+01:00"],
    ir.Temporal("datetime"): ["2024-02-29T12:00", "2024-02-29T12:00Z", "2024-03-01T01:00:00.5+13:00"],
    ir.Temporal("duration"): ["PT1H", "PT60M", "-PT0.5S", "P2D"],
    ir.Unknown(): [True, 1, 1.0, "a", None, [1], [True]],
}


def samples(dice, node):
    match node:
        case ir.Array():
            return [samples(dice, node.item) for _ in range(dice.randrange(4))]
        case ir.Map():
            return {key: samples(dice, node.value) for key in dice.sample(["", "a", "b"], dice.randrange(3))}
        case ir.Union():
            return None if dice.random() < 0.3 else samples(dice, node.members[0])
    return dice.choice(SCALARS[node])


def subject_fields(dice):
    nullable = [ir.union(node, ir.Null()) for node in SCALARS]
    types = [*SCALARS, *nullable, *map(ir.Array, [*SCALARS, *nullable]), *(ir.Map(ir.String(), t) for t in SCALARS)]
    fields = []
    for index, type_ in enumerate(types):
        one = field(f"f{index}", type_)
        if index % 3 == 0:
            one = replace(one, required=False, default=ir.Json.of(samples(dice, type_)) if index % 2 else None)
        fields.append(replace(one, lookup=((one.key,), (f"g{index}", 0))) if index % 5 == 0 else one)
    return fields


def expressions(dice, fields):
    """Well-sorted expressions, with every operation among them."""
    gets = [rules.get(VALUE, one, rules.sort_of(one.type, {})) for one in fields]
    pool = [*gets, *(ir.Has(get) for get in gets if not get.required and not get.default)]
    pool += [rules.const(value) for value in (None, True, 2, -1, 0.5, "a", [1, 2], ["a"])]
    pool += [rules.const("2.5", ir.Sort("decimal")), rules.const("2024-01-01", ir.Sort("date"))]
    made = []
    for _ in range(2):
        batch = []
        for op, signature in SIGNATURES.items():
            calls = []
            for _ in range(2000):
                args = [dice.choice(pool) for _ in range(signature.arity or 2)]
                if signature.gives(*(arg.sort for arg in args)):
                    calls.append(rules.call(op, *args))
                if len(calls) == (12 if op in ("eq", "contains", "lt", "sub") else 4):
                    break
            batch += calls
        for over in dice.sample([expr for expr in pool if expr.sort.kind == "list"], 12):
            name = dice.choice(["item", "len", "rt", "lambda", "re"]) + "_" * (len(made) > 0) * dice.randrange(2)
            item = rules.item_of(name, over)
            test = item if item.sort.kind == "boolean" else rules.call("ne", item, rules.const(None))
            batch += [
                rules.each(dice.choice(["all", "any"]), name, over, test),
                rules.each("map", name, over, item, test),
            ]
        texts = [expr for expr in pool if expr.sort.kind == "string"]
        batch += [rules.matches(text, ir.Pattern(r"\w$", "python")) for text in dice.sample(texts, 3)]
        pool += batch
        made += batch
    assert {expr.op for expr in made if isinstance(expr, ir.Call)} == set(SIGNATURES)
    return made


def rule_showing(index, expr):
    """A rule whose verdict or message shows what the expression gives."""
    if expr.sort.kind == "boolean":
        return ir.Rule(expr, f"r{index}", (expr,), at=("nowhere",))
    if expr.sort.kind == "list" and expr.sort.item and expr.sort.item.kind not in ("list", "map", "any"):
        shown = (rules.call("len", expr), " ", rules.call("index", expr, rules.const(-1)))
    elif expr.sort.kind in ("list", "map", "any"):
        shown = (rules.call("eq", expr, expr),)
    else:
        shown = ("is ", expr)
    return ir.Rule(rules.const(False), f"r{index}", shown, at=("nowhere",))


def test_rules_give_what_the_reference_does(tmp_path):
    dice = random.Random(1)
    fields = subject_fields(dice)
    made = expressions(dice, fields)
    checked = ir.Checked(ir.Object(tuple(fields)), tuple(rule_showing(*pair) for pair in enumerate(made)))
    definitions = [define("Subject", checked)]
    probes = []
    for _ in range(20):
        value = {one.key: samples(dice, one.type) for one in fields if one.required or dice.random() < 0.5}
        moved = [one for one in fields if one.lookup and one.key in value and dice.random() < 0.5]
        value |= {one.lookup[1][0]: [value.pop(one.key)] for one in moved}
        probes.append(("Subject", value))
    build(tmp_path, definitions)

    for found, expected in zip(issues_of(tmp_path, probes), reference_issues(definitions, probes), strict=True):
        differences = set(found) ^ {(issue.path, issue.code, issue.message) for issue in expected}
        assert [(rules.describe(made[int(code[1:])]), text) for _, code, text in sorted(differences)] == []
    check_python(tmp_path, "checks")


def test_a_rule_waits_only_for_what_it_reads(tmp_path):
    low = field("low", ir.Integer(), required=False, default=ir.Json.of(5), lookup=(("low",), ("min",)))
    high = field("high", ir.Integer())
    read_low, read_high = (rules.get(VALUE, one, ir.Sort("integer")) for one in (low, high))
    ordered = ir.Rule(rules.call("le", read_low, read_high), "order", (read_low, " is above ", read_high), ("high",))
    even = rules.call("eq", rules.call("mod", read_high, rules.const(2)), rules.const(0))
    node = ir.Checked(ir.Object((low, high, field("name", ir.String()))), (ordered, ir.Rule(even, "even", ("odd",))))
    build(tmp_path, [define("Range", node), define("Outer", record(ranges=ir.Array(ir.Ref("Range"))))])
    ranges = [{"high": 3, "name": 1}, {"min": "x", "high": 3, "name": ""}, {"high": 6, "name": ""}, None]

    (found,) = issues_of(tmp_path, [("Outer", {"ranges": ranges})])

    assert found == [
        (("ranges", 0, "name"), "type", "Expected a string"),
        (("ranges", 0, "high"), "order", "5 is above 3"),
        (("ranges", 1, "min"), "type", "Expected an integer"),
        (("ranges", 1), "even", "odd"),
        (("ranges", 3), "type", "Expected an object"),
    ]
