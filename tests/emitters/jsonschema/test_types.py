"""Each type against the reference validator: exact where no loss is reported, and truly wider where one is."""

import base64
import itertools
import json
import random

import pytest

from contractc import ir, reference
from contractc.ir import Bound
from tests.emitters.jsonschema.validators import define, emit, field, one_of, optional, verdicts

dice = random.Random(7)
STRING, INTEGER = ir.String(), ir.Integer()
STRANGERS = [None, True, 0, 1, 2.5, "", "word", [], [1], {}, {"a": 1}]


def joined(*parts):
    return ["".join(pieces) for pieces in itertools.product(*parts)]


def objects(count, **choices):
    return [{k: dice.choice(v) for k, v in choices.items() if dice.random() < 0.5} for _ in range(count)]


def bounded(make, *limits):
    return [make(**{side: Bound(v, i)}) for v in limits for side in ("min", "max") for i in (True, False)]


DATES = joined(
    ["0000", "0001", "0400", "1900", "2000", "2023", "2024", "2025", "9999", "٢٠٢٤"],
    ["-00", "-01", "-02", "-04", "-10", "-12", "-13", "-4"],
    ["-00", "-01", "-10", "-29", "-30", "-31", "-01\n"],
)
TIMES = joined(
    ["00:00", "09:59", "10:00", "17:29", "17:30", "17:31", "23:59", "24:00"],
    ["", ":00", ":01", ":60", ":00.000001", ":00.0000009", ":00.25", ":00.3", ":59.999999"],
    ["", "Z", "+01:30", "+24:00"],
)
MOMENTS = joined(["2024-02-29T", "2024-03-10T", "2024-03-11T", "2023-02-29T"], TIMES[::3])
DURATIONS = ["P", "PT", "PT0S", "-PT15M", "P1Y35D", "P1W2D", "PT0.5S", "P1.5DT1H", "PT1H", "P1H", "PT1S\n", "PT2H"]
WHOLES = ["0", "00", "1", "8", "9", "10", "29", "030", "31", "99", "100", "101", "109", "110", "999", "1000", "12345"]
KEYS = [{key: 1} for key in [*joined(["", "-"], WHOLES), "", "1.0", "٤", "1\n"]]
PLAIN = joined(["", "-", "+"], ["", *WHOLES[::2], "30"], ["", ".", ".0", ".05", ".3", ".300", ".3001", ".29", ".999"])
NUMBERS = [0, 1, -1, 30, 100, 0.3, -0.3, 0.125, 30.05, 9999.99, 10000]
DECIMALS = [*PLAIN, *NUMBERS, "1E-8", "-1E-8", "0E-8", "-0E+3", "3E+9", "-3E+9", "NaN", "1\n"]
TEXTS = joined(["", " ", "\x85\n", "\ufeff"], ["", "a", "😀é", "a b", "abcd", "AB", "abcde"], ["", "\u3000", "\x1f"])
BLOBS = [bytes(range(250, 256))[:size] for size in range(7)]
ENCODED = [
    text
    for blob in BLOBS
    for padded in (base64.b64encode(blob).decode(), base64.urlsafe_b64encode(blob).decode(), blob.hex())
    for text in (padded, padded.rstrip("="), padded[:-1], padded + "\n")
] + ["AQJ=", "+-AA"]
UUIDS = joined(["0b0e7d6C-3f1a-"], "147g", ["c52-"], "19Bc", ["a77-5d2f6c1e8b9"], ["0", "", "0\n"])
ADDRESSES = [
    ":".join(["aB1"] * left) + gap + ":".join(["0"] * right + tail)
    for left, right in itertools.product(range(9), range(9))
    for gap, tail in itertools.product([":", "::"], [[], ["1.2.3.4"]])
    if left + right <= 9
] + ["1.2.3.4", "1.2.3.04", "1.2.3.256", "1.2.3", "1.2.3.4\n", "fe80::1%eth0", "::1%", ":::", "1::2::3", "12345::"]
NETWORKS = joined(
    ["10.0.0.0", "10.0.0.1", "fd00::", "fd00::1"],
    ["", "/", "/8", "/024", "/32", "/33", "/128", "/129", "/255.240.0.0", "/0.0.3.255", "/255.0.255.0", "/255.0"],
)
URLS = joined(
    ["http://", "HTTPS://", "ftp://", "redis://", ""],
    ["", "localhost", "u:p@bücher.de", "[::1]", "[:]", "a%b"],
    ["", ":", ":65535", ":65536", "/ä?q#f", "/" + "x" * 40],
)
EMAILS = joined(["a", "a.b+c", "josé", "a..b", ""], "@", ["b.de", "bü-cher.de", "b", "b.local", "-b.de", "b.1"])

LOOKUPS = (
    field("a", INTEGER, lookup=(("a",), ("b",), ("c", 1))),
    field("d", STRING, required=False, lookup=(("c", "x"), ("d",))),
)
LOOKED_UP = objects(400, a=[1, "x"], b=[1, "x", None], c=[[0, 1], [0, "x"], [0], {"x": "x"}, {"x": 1}, 5], d=["x", 1])
TAGGED = objects(200, kind=["cat", "dog", "pup", 1], type=["cat", "dog"], lives=[9, "x"])
PETS = (
    define("Cat", ir.Object((optional("kind", one_of("cat"), "cat"), field("lives", INTEGER)))),
    define("Dog", ir.Object((field("kind", one_of("dog", "pup")),))),
    define("Floor", ir.Integer(min=Bound(1), max=Bound(30))),
)


def pets(*keys, dogs=("dog", "pup")):
    tags = ((ir.Json.of("cat"),), tuple(map(ir.Json.of, dogs)))
    return ir.Union((ir.Ref("Cat"), ir.Ref("Dog")), ir.Tag(keys, tags))


def temporal(unit, **details):
    return lambda **bounds: ir.Temporal(unit, **details, **bounds)


EXACT = {
    "scalars": ([ir.Unknown(), ir.Never(), ir.Null(), ir.Boolean(), ir.Number(), ir.Integer(multiple_of=10)], NUMBERS),
    "bounds": (bounded(ir.Integer, 30) + bounded(ir.Number, 0.3), NUMBERS),
    "literals": ([one_of(1), one_of(True, None), one_of(1, True, "word"), one_of([1], {"a": 1})], []),
    "unions": ([ir.union(t, ir.Null()) for t in (STRING, ir.Integer(min=Bound(1)), ir.Ref("Dog"), ir.Decimal())], []),
    "dates": ([ir.Temporal("date"), *bounded(temporal("date"), "2024-04-01", "2000-10-10", "9999-12-31")], DATES),
    "times": (bounded(temporal("time"), "17:30:00", "00:00:00", "10:00:00.25", "23:59:59.999999"), TIMES),
    "zones": ([ir.Temporal(u, z) for u in ("time", "datetime") for z in ("required", "forbidden")], TIMES + MOMENTS),
    "wall clocks": (
        bounded(temporal("datetime"), "2024-03-10T00:00:00")
        + bounded(temporal("datetime", zone="forbidden"), "2024-03-10T17:30:00+02:00"),
        MOMENTS,
    ),
    "durations": ([ir.Temporal("duration")], DURATIONS),
    "keys": ([ir.Map(key, INTEGER) for key in bounded(ir.Integer, 0, 1, -9, 10, 30, 100, -109)], KEYS),
    "named keys": ([ir.Map(ir.Ref("Floor"), INTEGER), ir.Map(one_of("1", "8"), INTEGER, 1, 1)], KEYS),
    "decimal signs": ([ir.Decimal(numbers=False), *bounded(ir.Decimal, "0")], DECIMALS),
    "trimmed": (
        [ir.String(a, b, trimmed=True) for a in (None, 1, 2, 3) for b in (None, 0, 1, 2, 4, 10_000)],
        TEXTS,
    ),
    "patterns": ([ir.String(2, 4, (ir.Pattern("a"), ir.Pattern("b"))), ir.Bytes(min_length=1)], TEXTS),
    "bytes": (
        [
            ir.Bytes(encoding, *size)
            for encoding in ("hex", "base64", "base64-padded", "base64url-padded")
            for size in [(None, None), (1, 3), (2, 4), (3, 5), (None, 0)]
        ],
        ENCODED,
    ),
    "uuids": ([ir.String(format=name) for name in ("uuid", "uuid4", "uuid7")], UUIDS),
    "addresses": ([ir.String(format=name) for name in ("ip", "ipv4", "ipv6")], ADDRESSES),
    "interfaces": ([ir.String(format=f"{name}-interface") for name in ("ip", "ipv4", "ipv6")], NETWORKS),
    "lists": (
        [
            ir.Array(INTEGER, 1, 2),
            ir.Array(INTEGER, 1, is_set=True),
            ir.Tuple(()),
            ir.Tuple((INTEGER, STRING), optional=1),
            ir.Tuple((INTEGER,), rest=STRING),
        ],
        [[1, 1], [1, "a"], [1, "a", "b"], [1, 2, 3], ["a"]],
    ),
    "lookups": (
        [ir.Object(LOOKUPS), ir.Object(LOOKUPS, "forbid"), ir.Object(LOOKUPS, "allow", STRING)],
        LOOKED_UP,
    ),
    "awkward keys": (
        [
            ir.Object((field("__proto__", INTEGER), optional("constructor", STRING, "")), "forbid"),
            ir.Object((field("$ref", INTEGER, lookup=(("$ref",), ("__proto__",))),), "forbid"),
        ],
        objects(60, **{"__proto__": [1, "x"], "constructor": [1, "x"], "$ref": [1, "x"]}),
    ),
    "tags": ([pets("kind"), pets("kind", dogs=("dog",)), pets("type", "kind")], TAGGED),
}
LOSSY = {
    "multiple-of": ([ir.Number(multiple_of=0.1), ir.Map(ir.Integer(multiple_of=10), INTEGER)], NUMBERS + KEYS),
    "decimal": (
        [
            *bounded(ir.Decimal, "0.3", "-30.05", "100"),
            ir.Decimal(max_digits=6, decimal_places=2),
            ir.Decimal(max_digits=3),
            ir.Decimal(decimal_places=0),
            ir.Decimal(multiple_of="0.05"),
        ],
        DECIMALS,
    ),
    "time-bound": (
        [
            ir.Temporal("datetime", min=Bound("2024-03-10T00:00:00Z")),
            ir.Temporal("duration", max=Bound("PT1H")),
            ir.Temporal("date", when="past"),
        ],
        MOMENTS + DURATIONS + DATES,
    ),
    "length": ([ir.Bytes("utf8", 2, 4), ir.String(20_000, trimmed=True)], [*TEXTS, " " * 20_000]),
    "pattern": ([ir.String(patterns=(ir.Pattern("^[A-Z]+$"),), trimmed=True)], TEXTS),
    "set-size": ([ir.Array(INTEGER, 2, 3, is_set=True)], [[1, 1], [1, 2], [1, 2, 3, 3], [1, 2, 3, 4], [1, 2, 3, 4, 4]]),
    "network": ([ir.String(format=f"{name}-network") for name in ("ip", "ipv4", "ipv6")], NETWORKS),
    "email": ([ir.String(format="email")], EMAILS),
    "url": ([ir.Url(), ir.Url(("http", "https"), 40), ir.Url(("redis",), host_required=True)], URLS),
    "alias": ([ir.Object((field("a", INTEGER, lookup=(("a",), ("c", -1))),), "forbid")], LOOKED_UP),
}


@pytest.fixture(scope="module")
def judged():
    """For each kind, its types with their losses, and every value with the reference's verdict and the schema's."""
    cases, jobs = [], []
    for kind, (types, values) in (EXACT | LOSSY).items():
        for type_ in types:
            output = emit(define("Subject", type_), *PETS)
            cases.append((kind, type_, output.diagnostics))
            jobs.append((json.loads(output.files["Subject.json"]), values + STRANGERS))
    by_id = {definition.id: definition for definition in PETS}
    table = {}
    for (kind, type_, losses), (_, values), answers in zip(cases, jobs, verdicts(jobs), strict=True):
        rows = [(v, reference.accepts(type_, v, by_id), answer) for v, answer in zip(values, answers, strict=True)]
        table.setdefault(kind, []).append((type_, losses, rows))
    return table


@pytest.mark.parametrize("kind", EXACT)
def test_exact_types_agree_and_report_nothing(judged, kind):
    for type_, losses, rows in judged[kind]:
        assert [value for value, right, answer in rows if right != answer] == [], type_
        assert not losses
    assert {right for _, _, rows in judged[kind] for _, right, _ in rows} == {True, False}


@pytest.mark.parametrize("kind", LOSSY)
def test_lossy_types_accept_more_and_say_so_once(judged, kind):
    for type_, losses, rows in judged[kind]:
        assert [value for value, right, answer in rows if right and not answer] == [], type_
        assert any(answer and not right for _, right, answer in rows), type_
        assert [loss.code for loss in losses] == [f"loss/{kind}"]


def test_decimal_limits_are_exact_on_strings_without_an_exponent(judged):
    for type_, _, rows in judged["decimal"]:
        if not type_.multiple_of:
            assert [value for value, right, answer in rows if value in PLAIN and right != answer] == [], type_


def test_megabytes_of_encoded_bytes_are_accepted():
    encodings = ("hex", "base64", "base64-padded")
    schemas = [emit(define("Blob", ir.Bytes(name, max_length=10**7))).files["Blob.json"] for name in encodings]
    assert verdicts([(json.loads(schema), ["AbC1" * 1_500_000]) for schema in schemas]) == [[True]] * 3


def test_ordinary_formats_need_no_lookahead():
    types = [ir.Temporal(unit) for unit in ("date", "time", "datetime", "duration")]
    types += [ir.String(format=name) for name in ("uuid", "email", "ipv4")]
    types += [ir.Decimal(), ir.Url(("https",)), ir.Bytes("base64"), ir.Map(INTEGER, INTEGER)]
    text = emit(define("All", ir.Tuple(tuple(types)))).files["All.json"]
    assert "(?:" in text
    assert "(?!" not in text
    assert "(?=" not in text
