import typing

import pytest

from contractc import ir
from contractc.rules import SortError, call, conjoin, const, describe, each, get, item_of, negate, sort_of, substitute
from contractc.rules.operations import CORE, OPERATIONS

SIGNATURES = {op: row.signature for op, row in OPERATIONS.items() if op in CORE}

VALUE = ir.Var("value", ir.Sort("object"))


def field(key, kind, item=None, **options):
    return get(VALUE, ir.Field(key, key, ir.Unknown(), **options), ir.Sort(kind, item and ir.Sort(item)))


N, X, PRICE = field("n", "integer"), field("x", "number"), field("price", "decimal")
TEXT, DAY, COUNTS = field("text", "string"), field("day", "date"), field("counts", "list", "integer")
FLAG = field("flag", "boolean", required=False)
COUNT = item_of("count", COUNTS)


def test_every_operation_has_a_signature():
    assert set(SIGNATURES) == set(typing.get_args(ir.Op))


@pytest.mark.parametrize(
    ("op", "args", "kind"),
    [
        ("add", (N, N), "integer"),
        ("add", (N, X), "number"),
        ("mul", (N, PRICE), "decimal"),
        ("add", (TEXT, TEXT), "string"),
        ("div", (N, N), "number"),
        ("sub", (DAY, DAY), "duration"),
        ("eq", (VALUE, const(None)), "boolean"),
        ("if", (FLAG, DAY, const(None)), "date"),
        ("if", (FLAG, N, TEXT), "any"),
        ("max", (COUNTS,), "integer"),
    ],
)
def test_result_sorts(op, args, kind):
    assert call(op, *args).sort.kind == kind


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("add", (X, PRICE)),
        ("div", (PRICE, N)),
        ("eq", (N, TEXT)),
        ("eq", (DAY, TEXT)),
        ("eq", (VALUE, VALUE)),
        ("if", (FLAG, DAY, TEXT)),
        ("list", (N, PRICE)),
        ("and", (FLAG,)),
        ("len", (TEXT, TEXT)),
        ("contains", (COUNTS, TEXT)),
    ],
)
def test_operands_that_do_not_fit(op, args):
    with pytest.raises(SortError):
        call(op, *args)


def test_a_sort_error_is_in_plain_words():
    with pytest.raises(SortError, match=r"^`\*` takes two numbers \(.*\), but was given list<integer> and string$"):
        call("mul", COUNTS, TEXT)


def test_sorts_of_types():
    tree = ir.Definition("t", "m:T", "T", "T", "m", ir.Array(ir.Ref("t")), ("input",))
    anything = ir.Sort("any", nullable=True)
    assert sort_of(ir.Ref("t"), {"t": tree}) == ir.Sort("list", anything)
    assert sort_of(ir.union(ir.Integer(), ir.Number(), ir.Null()), {}) == ir.Sort("number", nullable=True)
    assert sort_of(ir.union(ir.Temporal("date"), ir.String()), {}) == anything
    assert sort_of(ir.literal(ir.Json.of("a"), ir.Json.of("b")), {}) == ir.Sort("string")


@pytest.mark.parametrize(
    ("expr", "text"),
    [
        (call("mul", call("add", N, X), call("sub", N, call("sub", N, const(-1)))), "(n + x) * (n - (n - -1))"),
        (call("or", FLAG, call("and", FLAG, call("lt", N, X))), "flag or (flag and n < x)"),
        (call("eq", call("eq", N, X), FLAG), "(n == x) == flag"),
        (negate(call("contains", COUNTS, N)), "n not in counts"),
        (negate(conjoin(call("lt", N, X), const(True), FLAG)), "n >= x or not flag"),
        (negate(negate(FLAG)), "not (not flag)"),
        (negate(each("any", "count", COUNTS, call("eq", COUNT, N))), "all(count != n for count in counts)"),
        (call("sum", each("map", "n", COUNTS, N, FLAG)), "sum(value.n for n in counts if flag)"),
        (call("lt", DAY, const("2024-01-01", ir.Sort("date"))), 'day < date("2024-01-01")'),
        (call("eq", field("a-b", "string"), const("\n\u2028")), r'value["a-b"] == "\n\u2028"'),
        (ir.Matches(TEXT, ir.Pattern("a+", "python", "i", "both")), "matches_whole(text, `(?i)a+`)"),
    ],
)
def test_descriptions(expr, text):
    assert describe(expr) == text


def test_substitution_captures_no_variable():
    test = each("all", "count", COUNTS, call("lt", COUNT, ir.Var("limit", N.sort)))
    assert describe(substitute(test, {"limit": COUNT})) == "all(count_ < count for count_ in counts)"
    assert substitute(test, {"count": N}) == test
