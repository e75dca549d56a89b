import pytest

from contractc import ir
from contractc.reference import NoAnswer, evaluate, message, passes
from contractc.rules import call, const, each, get


def of(kind, value):
    return const(value, ir.Sort("list", ir.Sort(kind)) if isinstance(value, list) else ir.Sort(kind, nullable=True))


def run(op, *args):
    return evaluate(call(op, *(arg if isinstance(arg, ir.Expr) else const(arg) for arg in args)), {})


NOON, NOON_UTC = of("datetime", "2024-05-01T12:00"), of("datetime", "2024-05-01T12:00Z")
UNANSWERED = call("gt", call("div", const(1), const(0)), const(0))


@pytest.mark.parametrize(
    ("operation", "answer"),
    [
        (("eq", 1, 1.0), True),
        (("eq", of("any", 1), True), False),
        (("eq", [[1]], [[1.0]]), True),
        (("eq", of("decimal", "1.50"), of("decimal", 1.5)), True),
        (("eq", NOON_UTC, of("datetime", "2024-05-01T14:00:00.0000009+02:00")), True),
        (("eq", NOON, NOON_UTC), False),
        (("lt", "ｚ", "😀"), True),
        (("add", of("decimal", "1e30"), of("decimal", "0.1")), "1" + "0" * 30 + ".1"),
        (("mod", -3, 2), 1),
        (("floordiv", -3, 2), -2),
        (("round", 2.5), 2),
        (("index", "a😀", -1), "😀"),
        (("slice", "a😀bc", -3, 9), "😀bc"),
        (("slice", [1, 2], 2, 1), []),
        (("indices", ["a", "b"]), [0, 1]),
        (("split", "aaa", "aa"), ["", "a"]),
        (("hour", of("datetime", "2024-05-05T23:10-05:30")), 23),
        (("minute", of("time", "23:10-05:30")), 10),
        (("contains", {"a": 1}, "constructor"), False),
        (("distinct", of("decimal", ["1.0", "2", "1"])), ["1.0", "2"]),
        (("sorted", of("decimal", ["10", "9"])), ["9", "10"]),
        (("sum", [0.1] * 10), 0.9999999999999999),
        (("strip", "\x1ca\ufeff"), "a\ufeff"),
        (("trim", "\x1ca\x85"), "\x1ca"),
        (("days", of("duration", "-PT1S")), -1),
        (("seconds", of("duration", "P1Y1WT0.5S")), 372 * 86400 + 0.5),
        (("weekday", of("datetime", "2024-05-05T23:00-05:00")), 6),
        (("or", True, UNANSWERED), True),
        (("if", False, UNANSWERED, False), False),
    ],
)
def test_answers(operation, answer):
    assert run(*operation) == answer


@pytest.mark.parametrize(
    "operation",
    [
        ("index", [1], 1),
        ("index", {"a": 1}, "b"),
        ("slice", [1], 0, of("integer", None)),
        ("split", "a", ""),
        ("mod", 1, 0),
        ("not", of("boolean", None)),
        ("and", True, of("boolean", None)),
        ("lt", of("integer", None), 1),
        ("lt", NOON, NOON_UTC),
        ("sub", NOON, NOON_UTC),
        ("min", of("integer", [])),
        ("sorted", of("integer", [None])),
        ("or", UNANSWERED, True),
    ],
)
def test_no_answer(operation):
    with pytest.raises(NoAnswer):
        run(*operation)


def test_a_loop_stops_early():
    positive = call("gt", call("div", const(1), ir.Var("n", ir.Sort("integer"))), const(0))
    assert evaluate(each("any", "n", const([1, 0]), positive), {}) is True
    assert not passes(ir.Rule(each("any", "n", const([0, 1]), positive), "code", ()), {})


def test_a_field_is_the_first_place_present_or_its_default():
    field = ir.Field("a", "a", ir.Integer(), False, ir.Json("7"), (("a",), ("b", -1)))
    read = get(ir.Var("value", ir.Sort("object")), field, ir.Sort("integer"))
    values = [{"a": None, "b": [1]}, {"b": [1, 2]}, {"b": []}, {"b": "xy"}]
    assert [evaluate(read, {"value": value}) for value in values] == [None, 2, 7, 7]
    assert [evaluate(ir.Has(read), {"value": value}) for value in values] == [True, True, False, False]


def test_a_missing_or_throwing_predicate_fails_its_rule_even_when_negated():
    rule = ir.Rule(call("not", ir.Predicate("banned", (const(0),))), "code", ())
    assert passes(rule, {}, {"banned": bool})
    assert not passes(rule, {})
    assert not passes(rule, {}, {"banned": lambda n: 1 / n})


def test_messages():
    parts = (const("a"), " ", const(5.0), " ", const(None), " ", of("decimal", "1.50"), " ", UNANSWERED)
    assert message(ir.Rule(const(False), "code", parts), {}) == "a 5 null 1.50 ?"
