import json
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from ipaddress import IPv4Network, IPv6Address
from typing import Annotated

import pytest
from pydantic import UUID4, ConfigDict, EmailStr, Field, HttpUrl, NaiveDatetime, TypeAdapter, ValidationError

from contractc import ir
from contractc.reference import accepts, issues
from contractc.rules import call, const, get

DECIMALS = ["0", "0.00", "1.500", "99.99", "100", "1e1", "1e2", "0.001", "-.5", "x", "NaN", 0.25, 7, True]
MOMENTS = ["2024-02-29T12:00", "2023-02-29T12:00", "2024-01-01T00:00:00.1234567+02:00", "0000-01-01T00:00Z"]
MOMENTS += ["2024-01-01T12:00:60Z", "2024-01-01T12", "2024-01-01T12:00+01:60", "2024-01-01T00:30+02:00"]
EMAILS = ["a@b.co", "josé@bücher.de", "a=b@x.org", "a@x.test", "a@x-.com", "a@x", "a..b@x.org", "@x.org", "a@1.2"]
BASE64 = ["", "AQI", "AQI=", "AQJ=", "-_8=", "+/8=", "+_8=", "A", "AQID", "AQIDBA=="]

AS_PYDANTIC = [
    (ir.Integer(ir.Bound(0, False), multiple_of=3), Annotated[int, Field(gt=0, multiple_of=3)], [0, 3, 4, True, 3e-1]),
    (ir.Number(multiple_of=0.1), Annotated[float, Field(multiple_of=0.1)], [0.3, 1, 0.35, 123456789.1, True]),
    (ir.Decimal(max_digits=4, decimal_places=2), Annotated[Decimal, Field(max_digits=4, decimal_places=2)], DECIMALS),
    (ir.Decimal(max_digits=2, decimal_places=2), Annotated[Decimal, Field(max_digits=2, decimal_places=2)], DECIMALS),
    (ir.Decimal(multiple_of="0.25"), Annotated[Decimal, Field(multiple_of=Decimal("0.25"))], DECIMALS),
    (ir.Temporal("datetime"), datetime, MOMENTS),
    (ir.Temporal("datetime", "forbidden"), NaiveDatetime, MOMENTS),
    (
        ir.Temporal("datetime", min=ir.Bound("2024-01-01T00:15:00")),
        Annotated[datetime, Field(ge=datetime(2024, 1, 1, 0, 15))],
        MOMENTS,
    ),
    (ir.Temporal("date"), date, ["2024-02-29", "2024-02-30", "2023-W01-1", "２０２４-01-01"]),
    (ir.Temporal("time"), time, ["12:00", "24:00", "12:00:00.5Z", "12"]),
    (ir.Temporal("duration"), timedelta, ["-PT15M", "P1W2D", "PT0.5S", "P1Y35D", "P", "P1.5DT1S", "P9999999999D"]),
    (ir.String(format="email"), EmailStr, EMAILS),
    (ir.String(format="uuid4"), UUID4, [f"12345678-1234-{a}234-{b}234-123456789abc" for a in "14" for b in "8c"]),
    (ir.String(format="ipv6"), IPv6Address, ["::1", "fe80::1%eth0", "1.2.3.4", ":::"]),
    (ir.String(format="ipv4-network"), IPv4Network, ["10.0.0.0/8", "10.0.0.1/8", "::/0"]),
    (ir.Url(("http", "https"), 2083), HttpUrl, ["http://localhost", "ftp://a.b", "http://a:99999", "a.b"]),
    (ir.Bytes("base64", max_length=3), Annotated[bytes, Field(max_length=3)], BASE64),
    (ir.Array(ir.Decimal(), 2, is_set=True), Annotated[set[Decimal], Field(min_length=2)], [["1", "1.0"], [1, 1, 2]]),
    (ir.Tuple((ir.Integer(), ir.String())), tuple[int, str], [[1, "a"], [1], [1, "a", 2], ["a", 1], {}]),
    (ir.Map(ir.Integer(), ir.Null()), dict[int, None], [{"-1": None}, {"٤": None}, {"1": 1}, []]),
]


@pytest.mark.parametrize(("node", "annotation", "values"), AS_PYDANTIC)
def test_verdicts_are_pydantics(node, annotation, values):
    adapter = TypeAdapter(annotation, config=ConfigDict(val_json_bytes="base64"))

    def verdict(value):
        try:
            adapter.validate_json(json.dumps(value), strict=True)
        except ValidationError:
            return False
        return True

    assert [(value, accepts(node, value, {})) for value in values] == [(value, verdict(value)) for value in values]


def found(node, value, definitions=None):
    return [(issue.path, issue.code) for issue in issues(node, value, definitions or {})]


def test_a_key_that_supplied_no_field_is_an_extra():
    node = ir.Object((ir.Field("a", "a", ir.Integer(), lookup=(("a",), ("b",))),), "forbid")
    assert found(node, {"b": 1}) == []
    assert found(node, {"a": "x", "b": 1}) == [(("a",), "type"), (("b",), "extra")]
    assert found(node, {}) == [(("a",), "missing")]


def test_a_tag_must_be_sent():
    cat = ir.Object((ir.Field("kind", "kind", ir.literal(ir.Json.of("cat")), False, ir.Json.of("cat")),))
    definitions = {"cat": ir.Definition("cat", "m:Cat", "Cat", "Cat", "m", cat, ("input",))}
    node = ir.Union((ir.Ref("cat"),), ir.Tag(("kind",), ((ir.Json.of("cat"),),)))
    verdicts = [found(node, value, definitions) for value in ({"kind": "cat"}, {}, {"kind": []})]
    assert verdicts == [[], [(("kind",), "missing")], [(("kind",), "tag")]]


def test_a_rule_waits_only_for_the_fields_that_it_reads():
    fields = tuple(ir.Field(key, key, ir.Integer()) for key in "ab")
    a = get(ir.Var("value", ir.Sort("object")), fields[0], ir.Sort("integer"))
    rules = tuple(ir.Rule(call("gt", a, const(n)), f"above_{n}", (), ("a",)) for n in (0, 5))
    node = ir.Checked(ir.Object(fields), rules)
    assert found(node, {"a": 0}) == [(("b",), "missing"), (("a",), "above_0")]
    assert found(node, {"a": "x", "b": 1}) == [(("a",), "type")]
    assert found(node, []) == [((), "type")]
