"""The formats that the standard library has no exact reader for, held to Pydantic."""

import calendar
import itertools
import json

import pytest
from pydantic import AnyUrl, EmailStr, HttpUrl, PostgresDsn, TypeAdapter, ValidationError

from contractc import ir
from tests.emitters.python.packages import build, define, issues_of

HOSTS = [
    *("a.example", "A.example.", "a..b", "localhost", "", "a b", "a_b", "a%41", "a%2f", "a%", "a%ff", "a<b", "a|b"),
    *("bücher.de", "xn--bcher-kva.de", "xn--.de", "xn--a-.de", "例え。jp", "a\u00adb", "\u0301a", "a\ufffd\x7f", "C:"),
    *("1.2.3.4", "1.2.3.256", "1.2.3.4.5", "0x7f.1", "08.1", "4294967295", "4294967296", "a.1", "1.a", "1.2.3.4."),
    *("[::1]", "[::1", "[::g]", "[::1%25a]", "[::1]:80", "[1.2.3.4]", "u:p@a", "u@", "a@b@c", "a\tb", "a\\b"),
    *("a:", "a:0080", "a:65535", "a:65536", "a:x", ":80", "a:1,b:2", "a,", ",a", "u:p@a:1,u:p@b:x"),
]
STARTS = ["https://", "HTTP:", "http:/\\", " http:///", "foo://", "foo:", "file://", "1a://", "//"]
URLS = [start + host + end for start in STARTS for host in HOSTS for end in ("", "/a b?c#d")]
MAILBOXES = ["ana", "a.b", "a..b", ".a", "a=b+c", "josé", "\u0301a", "a\u200bb", "", "a@b", '"a"', "a,b", "a" * 250]
DOMAINS = [
    *("example.com", "EXAMPLE.com", "example", "a.local", "a.test", "a.arpa", "x-.com", "-x.com", "a_b.com", "a..com"),
    *("bücher.de", "xn--bcher-kva.de", "xn--a-.de", "ab--c.com", "例え。jp", "😀.com", "a.c0", "a.com.", "1.2.3.4"),
    *("[1.2.3.4]", "a" * 63 + ".com", "a" * 64 + ".com", "é" * 60 + ".com", ""),
]
CASES = {
    "any": (AnyUrl, ir.Url(), URLS),
    "http": (HttpUrl, ir.Url(("http", "https"), 2083), URLS),
    "hosts": (
        PostgresDsn,
        ir.Url(("postgres",), host_required=True, multi_host=True),
        [f"postgres://{host}/db" for host in HOSTS],
    ),
    "email": (EmailStr, ir.String(format="email"), list(map("@".join, itertools.product(MAILBOXES, DOMAINS)))),
}


def accepts(adapter, text):
    try:
        adapter.validate_json(json.dumps(text))
    except ValidationError:
        return False
    return True


@pytest.mark.parametrize("case", CASES)
def test_verdicts_are_pydantic_s(tmp_path, case):
    annotation, node, texts = CASES[case]
    adapter = TypeAdapter(annotation)
    build(tmp_path, [define("Text", node)])

    found = issues_of(tmp_path, [("Text", text) for text in texts])

    assert [
        (text, issues) for text, issues in zip(texts, found, strict=True) if accepts(adapter, text) == bool(issues)
    ] == []


def test_the_date_pattern_knows_the_calendar(tmp_path):
    days = [(2023, month, day) for month in range(14) for day in range(33)]
    days += [(year, 2, 29) for year in range(0, 2500, 2)]
    build(tmp_path, [define("Day", ir.Temporal("date"))])

    found = issues_of(tmp_path, [("Day", f"{year:04}-{month:02}-{day:02}") for year, month, day in days])

    real = [(y, m, d) for y, m, d in days if y and 1 <= m <= 12 and 1 <= d <= calendar.monthrange(y, m)[1]]
    assert [day for day, issues in zip(days, found, strict=True) if not issues] == real
