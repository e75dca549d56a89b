"""Rules as keywords, against the reference interpreter."""

import json
import random
from functools import partial, reduce

import pytest

from contractc import ir, reference, rules
from contractc.rules import call, const
from tests.emitters.jsonschema.validators import define, emit, field, optional, verdicts

NULL = ir.Null()
INNER = define("Inner", ir.Object((optional("count", ir.Integer(), 2), field("note", ir.String(), required=False))))
TEXTS = ["", " ", "a", "ab", "Ab ", "\x1fk", "\u212a", "a.b\n", "😀😀"]
COLUMNS = [
    (field("size", ir.Integer()), [-3, 0, 1, 2, 4]),
    (optional("cap", ir.union(ir.Number(), NULL), None), [None, 0, 1.5, 2]),
    (optional("floor", ir.union(ir.Integer(), NULL), 1), [None, 0, 1, 3]),
    (optional("name", ir.String(), "ab"), TEXTS),
    (field("alias", ir.union(ir.String(), NULL), required=False, lookup=(("alias",), ("aka",))), [None, *TEXTS]),
    (optional("on", ir.Boolean(), False), [True, False]),
    (field("sure", ir.Boolean(), required=False), [True, False]),
    (optional("tags", ir.Array(ir.String()), ["a"]), [[], ["a"], ["a", "a"], ["", "ab"], [" ", "a", "k"]]),
    (field("marks", ir.Array(ir.union(ir.Integer(), NULL)), required=False), [[], [1, None], [None, 4], [2, 2], [0]]),
    (optional("stock", ir.Map(ir.String(), ir.Integer()), {}), [{}, {"a": 0}, {"a": 2, "ab": 1}, {"": 4}]),
    (optional("inner", ir.union(ir.Ref("Inner"), NULL), {"count": 0}), [None, {}, {"count": 4, "note": "a"}]),
    (optional("parts", ir.Array(ir.Ref("Inner")), [{}]), [[], [{}, {"count": 1}], [{"count": 0, "note": ""}]]),
    (optional("day", ir.Temporal("date"), "2024-03-10"), ["2024-03-09", "2024-03-10", "2025-01-01"]),
    (optional("price", ir.Decimal(), "0.00"), ["-1E-3", "-0", "0.5", 0, 2]),
]
SHAPE = ir.Object(tuple(column for column, _ in COLUMNS))
VALUE = ir.Var("value", ir.Sort("object"))
DEFINITIONS = {"Inner": INNER}
ORDER = ["lt", "le", "gt", "ge", "eq", "ne"]


def read(target, column):
    return rules.get(target, column, rules.sort_of(column.type, DEFINITIONS))


FIELDS = {column.key: read(VALUE, column) for column in SHAPE.fields}


class Dice(random.Random):
    def row(self):
        row = {column.key: self.choice(values) for column, values in COLUMNS if column.required or self.random() < 0.7}
        return row | {"aka": self.choice(TEXTS)} if self.random() < 0.3 else row

    def test(self, places, depth):
        if depth == 0 or self.random() < 0.2:
            return self.atom(self.choice(places), depth)
        op = self.choice(["and", "or", "and", "or", "not", "if", "eq", "ne", "count"])
        if op == "count":
            ones = [call("if", self.test(places, 0), const(1), const(0)) for _ in range(self.randint(2, 3))]
            return call(self.choice(ORDER), reduce(partial(call, "add"), ones), const(self.randint(0, 2)))
        count = {"not": 1, "if": 3, "eq": 2, "ne": 2}.get(op) or self.randint(2, 3)
        return call(op, *(self.test(places, depth - 1) for _ in range(count)))

    def compare(self, left, right):
        return call(self.choice(ORDER), *self.sample([left, right], 2))

    def atom(self, place, depth):
        roll = self.random()
        if place.sort.nullable and roll < 0.3:
            if isinstance(place, ir.Get) and place.default is None and roll < 0.1:
                return ir.Has(place)
            return call(self.choice(["eq", "ne"]), place, const(None))
        return self.choice(list(self.atoms(place, depth)))

    def atoms(self, place, depth):
        number, text = const(self.choice([0, 1, 2, 1.5, -1])), const(self.choice(["", "a", "ab", "k", ".b"]))
        match place.sort.kind:
            case "boolean":
                yield from (place, call("eq", place, const(False)))
            case "integer" | "number":
                yield self.compare(place, number)
                yield self.compare(place, const(2))
                yield self.compare(place, FIELDS["size"])
                yield self.compare(call("if", call("gt", FIELDS["size"], const(0)), place, const(1)), number)
                yield call("contains", const([1, 4]), place)
                yield call("eq", call("mod", place, const(2)), const(self.choice([0, 1])))
            case "string":
                cleaned = self.choice([place, *(call(op, place) for op in ("strip", "trim", "lower"))])
                yield self.compare(call("len", cleaned), number)
                yield call(self.choice(["eq", "ne"]), cleaned, text)
                yield call("contains", const(["ab", "k", "Ab"]), call("lower", cleaned))
                yield call(self.choice(["contains", "starts_with", "ends_with"]), place, text)
                yield self.compare(FIELDS["size"], call("index", const({"a": 1, "ab": 2}), place))
                yield rules.matches(place, ir.Pattern("a[a-z]"))
            case "date":
                yield self.compare(place, const("2024-03-10", ir.Sort("date")))
            case "decimal":
                yield self.compare(place, const(0))
            case "object":
                yield self.test([read(place, column) for column in INNER.type.fields], max(depth - 1, 0))
            case "list" | "map" as kind:
                yield self.compare(call("len", place), number)
                over = place if kind == "list" else call(self.choice(["keys", "values"]), place)
                item = rules.item_of("item", over)
                where = self.choice([None, self.test([item], 0)])
                yield from (rules.each(op, "item", over, self.test([item], 1), where) for op in ("all", "any"))
                if kind == "map" or place.sort.item.kind == "string":
                    # Ajv overlooks `"required": [""]`.
                    yield call("contains", place, const(self.choice(["a", "ab"])))
                if kind == "list" and place.sort.item.kind != "object":
                    yield self.compare(call("len", call("distinct", place)), call("len", place))


def checked(*tests, at=()):
    return define("Row", ir.Checked(SHAPE, tuple(ir.Rule(test, "rule", ("no",), at) for test in tests)))


@pytest.mark.slow
def test_keywords_agree_with_the_reference_or_accept_more_with_a_loss():
    dice = Dice(2020)
    cases, jobs = [], []
    for _ in range(330):
        places = dice.sample(list(FIELDS.values()), dice.randint(1, 3))
        rule = ir.Rule(dice.test(places, dice.randint(0, 3)), "rule", ("no",))
        # Only the fields that the rule reads, which keeps the three validators quick.
        keys = {"size", *(place.key for place in places)}
        row = define("Row", ir.Checked(ir.Object(tuple(f for f in SHAPE.fields if f.key in keys)), (rule,)))
        output = emit(row, INNER, inline=dice.random() < 0.3)
        cases.append((rule, not output.diagnostics))
        jobs.append((json.loads(output.files["Row.json"]), [dice.row() for _ in range(25)]))

    telling = 0
    for (rule, exact), (_, rows), answers in zip(cases, jobs, verdicts(jobs), strict=True):
        right = [reference.passes(rule, {"value": row}) for row in rows]
        wrong = [row for row, r, a in zip(rows, right, answers, strict=True) if r != a and (exact or r)]
        assert wrong == [], rules.describe(rule.test)
        telling += exact and len(set(right)) == 2
    assert telling > 150


def written(*tests):
    output = emit(checked(*tests), INNER)
    assert not output.diagnostics
    return json.loads(output.files["Row.json"])


@pytest.mark.parametrize(
    ("test", "key", "keywords"),
    [
        (call("ge", FIELDS["size"], const(1)), "size", {"type": "integer", "minimum": 1}),
        (
            call("not", call("lt", call("len", FIELDS["name"]), const(2))),
            "name",
            {"type": "string", "minLength": 2, "default": "ab"},
        ),
        (
            call("or", call("eq", FIELDS["cap"], const(None)), call("le", FIELDS["cap"], const(50))),
            "cap",
            {"type": ["number", "null"], "maximum": 50, "default": None},
        ),
    ],
)
def test_a_rule_about_one_field_joins_its_keywords(test, key, keywords):
    schema = written(test)
    assert schema["properties"][key] == keywords
    assert schema["required"] == ["size"]


def test_a_field_whose_default_fails_a_rule_is_required():
    assert written(call("gt", call("len", FIELDS["name"]), const(2)))["required"] == ["size", "name"]


def test_an_inexact_rule_keeps_its_exact_parts_and_is_listed():
    test = call("and", call("gt", FIELDS["size"], const(0)), call("lt", FIELDS["size"], FIELDS["floor"]))
    output = emit(checked(test, at=("size",)), INNER)
    schema = json.loads(output.files["Row.json"])
    assert schema["properties"]["size"] == {"type": "integer", "exclusiveMinimum": 0}
    assert schema["x-rules"] == [{"code": "rule", "message": "no", "rule": rules.describe(test)}]
    assert [(loss.code, loss.subject) for loss in output.diagnostics] == [("loss/rule", "Row.size")]
