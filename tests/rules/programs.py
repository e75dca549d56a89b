"""Hand-built types with functions, steps, `sort_by` and `Fits`, each with values that pass and values that fail."""

from typing import Any, NamedTuple

from contractc import ir
from contractc.rules import call, cast, const, each
from contractc.rules.sorts import ANY, BOOLEAN, DECIMAL, INTEGER, STRING

OWN_CODES = frozenset({"rule", "step", "own"})
"""Of the issues whose messages are written here."""


class Sample(NamedTuple):
    name: str
    type: ir.Type
    values: list[Any]


def expr(value):
    return value if isinstance(value, ir.Expr) else const(value)


def op(name, *args):
    return call(name, *map(expr, args))


def let(target, value):
    return ir.Assign(target, const(value, target.sort) if not isinstance(value, ir.Expr) else value)


def update(target, name, *args):
    return ir.Assign(target, op(name, target, *args))


def when(test, *then, otherwise=()):
    return ir.If(test, then, tuple(otherwise))


def loop(item, over, *body):
    return ir.For(item, over, body)


def give(value):
    return ir.Return(expr(value))


def refuse(*message, code=None, at=()):
    return ir.Refuse(message, code, at)


def function(name, parameters, sort, *body):
    """What calls it."""
    made = ir.Function(name, tuple(parameters), body, sort)
    return lambda *args: ir.Apply(made, tuple(map(expr, args)), sort)


def rule(test, *message, **details):
    return ir.Rule(test, "rule", message or ("refused",), **details)


def ruled(inner, *tests):
    return ir.Checked(inner, tuple(test if isinstance(test, ir.Rule) else rule(test) for test in tests))


def stepped(inner, *results, rules=(), at=()):
    return ir.Checked(inner, tuple(rules), steps=tuple(ir.Step(result, "step", at) for result in results))


def record(extra="ignore", **types):
    return ir.Object(tuple(ir.Field(key, key, type_) for key, type_ in types.items()), extra)


def listing(item):
    return ir.Sort("list", item)


def value(sort):
    return ir.Var("value", sort)


INTEGERS, STRINGS, ENTRIES = listing(INTEGER), listing(STRING), ir.Sort("map", ANY)
DATE, OBJECT = ir.Sort("date"), ir.Sort("object")
RAW, SENT = ir.Var("data", ANY), value(ANY)
TEXT, WORD, N, TOTAL = ir.Var("text", STRING), ir.Var("word", STRING), ir.Var("n", INTEGER), ir.Var("total", INTEGER)
NUMBERS, WORDS, ROWS = ir.Var("numbers", INTEGERS), ir.Var("words", STRINGS), ir.Var("rows", listing(INTEGERS))
ROW, OUT = ir.Var("row", INTEGERS), ir.Var("out", INTEGERS)
BREAK, CONTINUE = ir.Jump("break"), ir.Jump("continue")
TABLE, TABLES = ir.Array(ir.Array(ir.Integer())), [[], [[]], [[1, 2], [3]], [[1, -1, 5], [0, 7], [2]], [[9, 99], [4]]]


def leave(label):
    return ir.Jump("leave", label)


def spelled_out(numbers):
    return op("join", each("map", "one", numbers, op("text", ir.Var("one", INTEGER))), ",")


def _functions():
    digit, at = ir.Var("digit", ir.Sort("integer", nullable=True)), ir.Var("at", INTEGER)
    letters = op("characters", op("reverse", TEXT))
    luhn = function(
        "check_card", [TEXT], BOOLEAN,
        let(TOTAL, 0),
        loop(at, op("indices", letters),
            let(digit, op("parse_integer", op("index", letters, at), 10)),
            when(op("eq", digit, None), refuse("not a digit: ", op("index", letters, at), code="own")),
            let(N, op("mul", digit, op("add", op("mod", at, 2), 1))),
            when(op("gt", N, 9), update(N, "sub", 9)),
            update(TOTAL, "add", N)),
        give(op("eq", op("mod", TOTAL, 10), 0)),
    )  # fmt: skip
    yield Sample("Card", ruled(ir.String(), luhn(value(STRING))), ["", "79927398713", "79927398710", "12😀", 5])

    folded = function(
        "fold", [ROWS], INTEGER,
        let(TOTAL, 0),
        loop(ROW, ROWS,
            loop(N, ROW,
                when(op("lt", N, 0), BREAK, otherwise=[when(op("eq", N, 0), CONTINUE)]),
                when(op("eq", N, 99), give(-1)),
                update(TOTAL, "add", N)),
            update(TOTAL, "mul", 2)),
        give(TOTAL),
    )  # fmt: skip
    leaving = function(
        "fold", [ROWS], INTEGER,
        let(TOTAL, 0),
        ir.Block("outer", (
            loop(ROW, ROWS,
                ir.Block("inner", (
                    when(op("eq", op("len", ROW), 0), CONTINUE),
                    when(op("eq", op("index", ROW, 0), 4), BREAK),
                    loop(N, ROW,
                        when(op("lt", N, 0), leave("inner")),
                        when(op("eq", N, 7), leave("outer")),
                        update(TOTAL, "add", N)),
                    update(TOTAL, "add", 100))),
                update(TOTAL, "mul", 2)),
            update(TOTAL, "add", 10_000))),
        give(TOTAL),
    )  # fmt: skip
    for name, made in (("NestedLoops", folded), ("Blocks", leaving)):
        result = made(value(ROWS.sort))
        yield Sample(name, ruled(TABLE, rule(op("eq", result, 10_000 * (made is leaving)), "got ", result)), TABLES)

    parsed = ir.Var("parsed", digit.sort)
    caught = function(
        "port", [TEXT], BOOLEAN,
        ir.Block("done", (
            ir.Block("failed", (
                let(parsed, op("parse_integer", TEXT, 10)),
                when(op("eq", parsed, None), leave("failed")),
                when(op("gt", op("len", TEXT), 1), when(op("starts_with", TEXT, "0"), leave("failed")), let(N, 1)),
                let(N, cast(parsed, INTEGER)),
                leave("done"))),
            when(op("ne", TEXT, "http"), refuse("no port {", TEXT, '} "%s\\', op("index", TEXT, 2))),
            let(N, 80))),
        give(op("lt", N, 100)),
    )  # fmt: skip
    yield Sample("Caught", ruled(ir.String(), caught(value(STRING))), ["8", "80", "080", "800", "http", "x", "ftp"])

    is_long = op("gt", op("len", TEXT), 2)
    repeated = function(
        "class", [TEXT], BOOLEAN,
        when(is_long, let(WORD, op("slice", TEXT, 0, 2))),
        let(ir.Var("len", INTEGER), op("len", TEXT)),
        update(TEXT, "add", ""),
        when(is_long, give(op("eq", WORD, "ab"))),
        give(op("eq", ir.Var("len", INTEGER), op("len", "x"))),
    )  # fmt: skip
    yield Sample("RepeatedTest", ruled(ir.String(), repeated(value(STRING))), ["", "a", "abc", "bbc"])

    seen, counts = ir.Var("seen", ir.Sort("set", STRING)), ir.Var("counts", ir.Sort("map", INTEGER))
    tallied = function(
        "no_repeats", [WORDS], BOOLEAN,
        let(seen, op("to_set", const([], STRINGS))), let(counts, {}), let(OUT, []),
        loop(WORD, WORDS,
            when(op("contains", seen, WORD), refuse("twice: ", WORD, at=(0,))),
            update(seen, "insert", WORD),
            update(counts, "put", op("lower", WORD), op("add", op("get", counts, op("lower", WORD), 0), 1)),
            update(OUT, "append", op("len", WORD)),
            update(OUT, "concat", op("list", 0))),
        update(counts, "remove", "x"),
        update(counts, "merge", op("record", "all", op("sum", OUT))),
        when(op("gt", op("max", op("values", counts)), 1), refuse(spelled_out(OUT), " ", op("len", counts))),
        give(True),
    )  # fmt: skip
    words = [[], ["a"], ["a", "b", "a"], ["a", "A", "x"], ["__proto__", "constructor"]]
    yield Sample("InPlace", ruled(ir.Array(ir.String()), tallied(value(STRINGS))), words)

    before = ir.Var("before", INTEGERS)
    sizes = each("map", "part", ROWS, op("len", ir.Var("part", INTEGERS)))
    aliased = function(
        "shared", [NUMBERS], STRING,
        let(OUT, [0]), let(before, OUT), update(OUT, "append", 1),
        loop(N, OUT, update(OUT, "append", N)),
        update(NUMBERS, "append", 5),
        let(ROWS, []), let(ROW, []),
        loop(N, NUMBERS, update(ROW, "append", N), update(ROWS, "append", ROW)),
        give(spelled_out(op("concat", op("concat", before, OUT), sizes))),
    )  # fmt: skip
    result = aliased(value(INTEGERS))
    yield Sample("Aliased", ruled(ir.Array(ir.Integer()), rule(op("eq", result, "0,0,1,0,1,1"), result)), [[], [1, 2]])

    amount, amounts, due = ir.Var("amount", DECIMAL), ir.Var("amounts", listing(DECIMAL)), ir.Var("due", DATE)
    owed, day = ir.Var("owed", DECIMAL), const("P1D", ir.Sort("duration"))
    billed = function(
        "bill", [amounts], BOOLEAN,
        let(owed, "0.25"), let(due, "2024-02-28"),
        loop(amount, amounts, update(owed, "add", amount), update(due, "shift", day)),
        when(op("gt", owed, 1), refuse(owed, " by ", due, ", ", op("gt", owed, 2), " ", const(None))),
        give(op("contains", op("list", op("add", owed, 0)), const("0.250", DECIMAL))),
    )  # fmt: skip
    bills = [[], ["0.1"], ["0.1", 0.7, "1e0"]]
    yield Sample("Spellings", ruled(ir.Array(ir.Decimal()), billed(value(amounts.sort))), bills)

    power = function("power", [NUMBERS], INTEGER, let(TOTAL, 1), loop(N, NUMBERS, update(TOTAL, "mul", N)), give(TOTAL))
    odd = op("eq", op("mod", power(value(INTEGERS)), 2), 1)
    yield Sample("Product", ruled(ir.Array(ir.Integer()), odd), [[3], [2], [94906267, 94906267, 3]])

    positive = function("positive", [N], INTEGER, when(op("le", N, 0), refuse(N, " is too small", at=("b",))), give(N))
    both = function(
        "both", [N, TOTAL], BOOLEAN, give(op("lt", positive(N), op("floordiv", 9, op("sub", positive(TOTAL), 1))))
    )
    a, b, c = (ir.Get(value(OBJECT), key, INTEGER) for key in "abc")
    rules = rule(both(a, b), "a is ", positive(a)), rule(op("gt", b, 2), at=("b",)), rule(op("gt", c, 0), at=("c",))
    values = [{"a": x, "b": y, "c": z} for x, y, z in ((1, 3, 1), (0, 2, 0), (1, 1, 1), (9, 3, 0), ("x", 2, 0))]
    yield Sample("Helpers", ruled(record(a=ir.Integer(), b=ir.Integer(), c=ir.Integer()), *rules), values)

    by_length = each("sort_by", "word", value(STRINGS), op("len", WORD), op("ne", WORD, "skip"))
    by_text = each("sort_by", "word", value(STRINGS), op("lower", WORD))
    by_amount = each("sort_by", "word", value(STRINGS), op("parse_decimal", WORD))
    rules = [
        rule(op("eq", by, value(STRINGS)), op("join", by, " "), continues=True)
        for by in (by_length, by_text, by_amount)
    ]
    words = [[], ["bb", "skip", "😀", "aa", "ｚ", "B", "b"], ["10", "9.5", "9.50"], ["x"]]
    yield Sample("SortBy", ruled(ir.Array(ir.String()), *rules), words)


def _steps():
    text, entries = cast(RAW, STRING), cast(RAW, ENTRIES)
    split = function("split_tags", [RAW], ANY, when(op("is_string", RAW), give(op("split", text, ","))), give(RAW))
    tags = stepped(ir.Array(ir.String(min_length=1), max_length=2), split(SENT))
    yield Sample("Tags", tags, ["a,b", "a,b,c", "a,", ["a"], [1], 5, None])

    stripped = op("strip", cast(SENT, STRING))
    short = rule(op("ne", value(STRING), "no"), "not ", value(STRING))
    name = stepped(ir.String(max_length=3), stripped, op("lower", cast(SENT, STRING)), rules=[short])
    yield Sample("Name", name, ["  ABC ", " abcd", " NO ", 5, None])
    yield Sample("Sent", ruled(ir.Ref("Name"), op("ne", value(STRING), "ab")), ["ab", " ab ", "abcd"])
    yield Sample("NoAnswer", stepped(ir.Integer(), op("floordiv", 6, cast(SENT, INTEGER))), [2, 0, "x", True])
    yield Sample("Anything", stepped(ir.Unknown(), op("len", cast(SENT, listing(ANY)))), [[], "x", None])

    parsed = ir.Var("parsed", ir.Sort("datetime", nullable=True))
    blank = function(
        "blank_to_none", [RAW], ANY,
        when(op("eq", RAW, ""), give(None)),
        when(op("and", op("is_string", RAW), op("contains", text, "/")),
            let(parsed, op("parse_formatted", text, "%d/%m/%Y")),
            when(op("eq", parsed, None), refuse("no day: ", text, code="own")),
            give(op("date_of", parsed))),
        give(RAW),
    )  # fmt: skip
    day = stepped(ir.union(ir.Temporal("date"), ir.Null()), blank(SENT))
    zero = stepped(ir.Integer(), op("if", op("eq", SENT, None), 0, SENT))
    fields = (
        ir.Field("day", "day", day),
        ir.Field("count", "count", zero, required=False),
        ir.Field("names", "names", ir.Map(name, ir.Array(ir.union(name, ir.Boolean()))), required=False),
        ir.Field("tags", "tags", ir.union(tags, ir.Null()), required=False, lookup=(("tags",), ("labels",))),
    )
    values = [{"day": day} for day in ("", "29/02/2024", "30/02/2024", "2024-02-29", "x", None)] + [{}]
    more = {"count": None}, {"count": "1"}, {"names": {" ABC ": [" x  ", True]}}, {"names": {"abcd": []}}
    values += [{"day": None, **other} for other in (*more, {"labels": "a,b"}, {"tags": "a,"}, {"tags": None})]
    yield Sample("Form", ir.Object(fields), values)

    lowered = stepped(ir.String(), op("lower", cast(SENT, STRING)))
    yield Sample("Letters", ir.Array(lowered, min_length=2, is_set=True), [["a", "b"], ["a", "a"], ["a", 1]])

    days = [["29/02/2024", "2024-03-01"], ["29/02/2024", "29/02/2024"], ["", "x"], ["", None]]
    yield Sample("Days", ir.Array(day, min_length=2, is_set=True), days)
    first = stepped(ir.Integer(ir.Bound(1)), op("if", op("eq", SENT, "first"), 1, SENT))
    yield Sample("Ranks", ir.Map(first, ir.Null()), [{"first": None, "2": None}, {"0": None}, {"last": None}])

    moved = ir.Var("moved", ENTRIES)
    rename = function(
        "rename", [RAW], ANY,
        when(op("is_list", RAW), give(op("record", "low", op("index", cast(RAW, listing(ANY)), 0), "high", 9))),
        when(op("not", op("is_map", RAW)), give(RAW)),
        let(moved, entries),
        when(op("contains", moved, "min"),
            when(op("contains", moved, "low"), refuse("give one of them", at=("min",))),
            update(moved, "put", "low", op("index", moved, "min")),
            update(moved, "remove", "min")),
        give(moved),
    )  # fmt: skip
    low, high = (ir.Get(value(OBJECT), key, INTEGER) for key in ("low", "high"))
    ordered = rule(op("le", low, high), low, " is over ", high, at=("high",))
    span = stepped(record("forbid", low=ir.Integer(), high=ir.Integer()), rename(SENT), rules=[ordered])
    spans = [{"low": 1, "high": 2}, {"min": 1, "high": 2}, {"min": 3, "high": 2}, {"min": 1, "low": 1}]
    yield Sample("Span", span, [*spans, {"min": "x", "high": 2}, [1], [10], [], "x"])
    yield Sample("SpanAlias", ir.Ref("Span"), spans)
    unwrapped = op("get", cast(SENT, ENTRIES), "span", SENT)
    yield Sample("Wrapped", stepped(ir.Ref("Span"), unwrapped), [{"span": spans[1]}, {"span": spans[2]}, spans[0], [1]])

    leaf = function(
        "leaf", [RAW], ANY, when(op("is_string", RAW), give(op("record", "name", RAW, "kids", []))), give(RAW)
    )
    tree = stepped(record(name=ir.String(min_length=1), kids=ir.Array(ir.Ref("Tree"))), leaf(SENT))
    yield Sample(
        "Tree",
        tree,
        ["a", "", {"name": "a", "kids": ["b", {"name": "c", "kids": ["d", ""]}]}, {"name": "a", "kids": ["b"]}],
    )

    cat, dog = (ir.Literal((ir.Json.of(kind),)) for kind in ("cat", "dog"))
    lives = op("merge", op("record", "lives", 9), cast(SENT, ENTRIES))
    yield Sample("Cat", stepped(record(kind=cat, lives=ir.Integer()), lives), [{"kind": "cat"}, {}])
    yield Sample("Dog", record(kind=dog, tags=tags), [{"kind": "dog", "tags": "a"}, {"kind": "dog"}])
    pet = ir.Union((ir.Ref("Cat"), ir.Ref("Dog")), ir.Tag(("kind",), (cat.values, dog.values)))
    pets = [
        {"kind": "cat"},
        {"kind": "cat", "lives": "x"},
        {"kind": "dog", "tags": "a,b"},
        {"kind": "dog", "tags": ","},
    ]
    yield Sample("Pet", pet, [*pets, {"kind": "cow"}])
    guessed = op("merge", op("record", "kind", "cat"), cast(SENT, ENTRIES))
    yield Sample("AnyPet", stepped(pet, guessed), [*pets, {}, {"lives": None}])

    fallback = function(
        "or_default",
        [RAW],
        ANY,
        when(ir.Fits(RAW, ir.Integer(ir.Bound(1))), give(RAW)),
        when(ir.Fits(RAW, ir.String()), give(1)),
        refuse("neither"),
    )
    yield Sample("Fallback", stepped(ir.Integer(max=ir.Bound(5)), fallback(SENT)), [1, 0, 6, "x", None, True])
    item = ir.Var("item", ANY)
    some = each(
        "any", "item", value(listing(ANY)), ir.Fits(item, ir.union(ir.Ref("Span"), ir.Array(ir.Ref("Fitting")), name))
    )
    yield Sample(
        "Fitting", ruled(ir.Array(ir.Unknown()), some), [[], [1, spans[1]], [spans[2]], [[[" AB "]]], [[["abcd"]]]]
    )


PROGRAMS = [*_functions(), *_steps()]
