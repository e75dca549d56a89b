"""Integers are exact where rounding would show, and plain numbers elsewhere."""

from contractc import ir
from contractc.rules import each
from contractc.rules.sorts import BOOLEAN, INTEGER, STRING
from tests.emitters.zod.test_programs import disagreements
from tests.rules.programs import (
    INTEGERS,
    NUMBERS,
    OBJECT,
    OUT,
    PROGRAMS,
    TEXT,
    TOTAL,
    WORD,
    N,
    Sample,
    function,
    give,
    let,
    loop,
    op,
    record,
    refuse,
    rule,
    ruled,
    update,
    value,
    when,
)
from tests.support.runtimes import check_typescript
from tests.support.zod import STRICTEST, define, emit

A, B = (ir.Get(value(OBJECT), key, INTEGER) for key in "ab")
PAIR = record(a=ir.Integer(), b=ir.Integer())
PAIRS = [{"a": a, "b": b} for a in (10**15 - 1, -(2**53) + 1, 94906267, 0) for b in (94906267, 2**53 - 1, -3)]
NUMERALS = ["3214282912345698765432161182", "3214282912345698765432161183", "-9007199254740993", "7", "x"]
NUMERAL = op("parse_integer", value(STRING), 10)


def shown(type_, result):
    return ruled(type_, rule(op("eq", 0, op("len", [0])), result))


def test_large_integers_are_exact(tmp_path):
    product, parsed = op("mul", A, B), ir.Var("parsed", NUMERAL.sort)
    modulo = function("modulo", [N], INTEGER, give(op("mod", N, 97)))
    iban = function(
        "iban", [TEXT], BOOLEAN,
        let(parsed, op("parse_integer", TEXT, 10)),
        when(op("eq", parsed, None), refuse("no number")),
        when(op("lt", parsed, 0), refuse(parsed)),
        give(op("eq", modulo(parsed), 1)),
    )  # fmt: skip
    horner = function(
        "horner", [TEXT], INTEGER,
        let(TOTAL, 0),
        loop(WORD, op("characters", TEXT), let(TOTAL, op("add", op("mul", TOTAL, 10), op("parse_integer", WORD, 10)))),
        give(TOTAL),
    )  # fmt: skip
    squares = function(
        "squares", [NUMBERS], INTEGER,
        let(OUT, []),
        loop(N, NUMBERS, update(OUT, "append", op("mul", N, N))),
        give(op("mod", op("add", op("max", OUT), op("len", OUT)), 1000)),
    )  # fmt: skip
    results = [
        op("mod", op("add", op("mul", A, 1000000), 131400), 97),
        op("text", op("floordiv", product, -7)),
        op("text", op("abs", op("neg", product))),
        op("text", op("sub", product, op("mul", A, op("sub", B, 1)))),
        op("eq", product, op("add", product, 1)),
        op("lt", product, op("add", product, 1)),
        op("eq", product, 94906267**2 + 1),
        op("mod", op("if", op("gt", A, 0), product, B), 10),
        op("mod", op("sum", each("map", "n", op("list", A, B), op("mul", N, N))), 97),
        modulo(product),
        squares(op("list", A, B)),
    ]
    samples = [Sample(f"Pair{at}", shown(PAIR, result), PAIRS) for at, result in enumerate(results)]
    samples += [
        Sample("Remainder", shown(ir.String(), op("mod", NUMERAL, 97)), NUMERALS),
        Sample("Iban", ruled(ir.String(), iban(value(STRING))), NUMERALS),
        Sample("Horner", shown(ir.String(), op("mod", horner(value(STRING)), 97)), NUMERALS),
    ]
    assert disagreements(tmp_path, samples) == []
    check_typescript(tmp_path, **STRICTEST)


def test_ordinary_arithmetic_stays_plain():
    digit = op("parse_integer", WORD, 10)
    piecewise = function(
        "piecewise", [TEXT], INTEGER,
        let(TOTAL, 0),
        loop(WORD, op("characters", TEXT), let(TOTAL, op("mod", op("add", op("mul", TOTAL, 10), digit), 97))),
        give(TOTAL),
    )  # fmt: skip
    small = ir.Integer(ir.Bound(0), ir.Bound(1000))
    digits = each("map", "word", op("characters", value(STRING)), digit)
    types = [
        next(sample.type for sample in PROGRAMS if sample.name == "Card"),
        ruled(PAIR, op("le", op("add", A, B), 100), op("gt", op("sub", A, B), 1), op("eq", op("mul", A, 2), B)),
        ruled(record(a=small, b=small), op("eq", op("mod", op("mul", A, B), 7), 0)),
        ruled(ir.Array(ir.Integer()), op("eq", op("sum", value(INTEGERS)), 100)),
        ruled(ir.String(), op("eq", piecewise(value(STRING)), 1), op("lt", NUMERAL, 65536)),
        ruled(ir.String(), op("eq", op("mod", op("sum", digits), 10), 0)),
    ]
    text = emit([define(f"Plain{at}", type_) for at, type_ in enumerate(types)]).files["models.ts"]
    assert "value.a + value.b <= 100" in text
    assert "Exactly" not in text
    assert "wholeFromText" not in text
