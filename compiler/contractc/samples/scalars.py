"""What is worth trying for a type with no children: natural values first, then both sides of every edge."""

import base64
import math
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from contractc import ir
from contractc.rules.formats import READERS, write_duration
from contractc.samples.texts import matching, respellings
from contractc.samples.values import EXACT_LIMIT, number

LONGEST = 20_000
"""No string or list is made longer, whatever its limit."""

_UUID = "3f2b8c1e-9d4a-{}c6b-{}e21-5a7d0f9b3c84"
_FORMATS = {
    "email": (
        "ada@example.com", "ada.l+tag@mail.example.org", "josé@example.com", "a=b@example.com", "ada@bücher.de",
        "ada@example", "ada@host.local", "ada@x-.com", "a..b@example.com", "@example.com", "ada@", "ada.example.com",
    ),
    "uuid": (
        *(_UUID.format(version, 8) for version in "413567820"), _UUID.format(4, "c"), _UUID.format(4, "B").upper(),
        _UUID.format("g", 8), _UUID.format(4, 8)[:-1], "00000000-0000-0000-0000-000000000000",
    ),
    "ip": (
        "192.0.2.0/24", "2001:db8::/32", "192.0.2.1", "2001:db8::1", "::ffff:192.0.2.1", "::", "fe80::1%eth0",
        "192.0.2.1/24", "2001:db8::1/32", "192.0.2.0/33", "::/129", "192.0.2.256", "192.0.02.1", "192.0.2", "1::2::3",
    ),
}  # fmt: skip
_CLOCKS = (
    "09:30:00Z", "09:30:00", "09:30", "09:30Z", "23:59:59.999999+02:00", "00:00:00.5-08:00",
    "24:00:00", "09:60:00", "09:30:60", "09:30:00+01:60", "09", "9:30:00",
)  # fmt: skip
_DAYS = (
    "2024-05-17", "2124-05-17", "2024-02-29", "2024-05-18", "1999-12-31", "0001-01-02", "9999-12-30",
    "2023-02-29", "2024-04-31", "2024-13-01", "0000-01-01", "2024-5-17", "2024-W20-5",
)  # fmt: skip
_TEMPORAL = {
    "date": _DAYS,
    "time": _CLOCKS,
    "datetime": (
        *(f"{day}T{clock}" for day in _DAYS for clock in _CLOCKS[:2]), *(f"{_DAYS[0]}T{clock}" for clock in _CLOCKS),
    ),
    "duration": ("PT30M", "P1D", "PT0S", "PT0.5S", "-PT15M", "P1W2D", "P400D", "P1Y2M3DT4H5M6S", "P", "P1H", "30M"),
}  # fmt: skip
_HOSTS = (
    "example.com/page", "example.com", "localhost:8000/a?b=c#d", "192.0.2.1", "[2001:db8::1]/", "me:pw@example.com/db",
    "bücher.example/é", "a.example:1,b.example:2/db", "example.com:99999", "exa mple.com", "",
)  # fmt: skip
_BY_NAME = {"email": "ada@example.com", "url": "https://example.com/page", "uri": "https://example.com/page"}


def choices(node: ir.Type, name: str = "") -> Iterator[Any]:
    """`name` is that of the field which holds the value."""
    match node:
        case ir.Null():
            yield None
        case ir.Boolean():
            yield from (True, False)
        case ir.Literal():
            yield from _literals(node)
        case ir.Integer() | ir.Number():
            yield from _numbers(node)
        case ir.Decimal():
            yield from _decimals(node)
        case ir.String():
            yield from _strings(node, name)
        case ir.Url():
            yield from _urls(node)
        case ir.Bytes():
            yield from _bytes(node)
        case ir.Temporal():
            yield from _moments(node)
        case ir.Unknown() | ir.Opaque():
            yield from ("example", 1, 0.5, True, None, [1, "a", None], {"key": {"nested": [1]}})


def sizes(node: ir.String | ir.Bytes | ir.Array | ir.Map) -> list[int]:
    """The lengths on both sides of each limit."""
    edges = [node.min_length, node.min_length - 1] if node.min_length else []
    edges += [] if node.max_length is None else [node.max_length, node.max_length + 1]
    return [size for size in edges if size <= LONGEST]


def shifted(text: str, unit: str, span: timedelta) -> Iterator[str]:
    """A temporal value moved along; nothing if it is not one, or leaves the calendar."""
    with suppress(ValueError, OverflowError):
        moment = READERS[unit](text)
        if isinstance(moment, time):
            moved = (datetime.combine(date(2000, 1, 1), moment) + span).timetz()
        else:
            moved = moment + span
        yield write_duration(moved) if isinstance(moved, timedelta) else moved.isoformat().replace("+00:00", "Z")


def _literals(node: ir.Literal) -> Iterator[Any]:
    values = [number(option.value) for option in node.values]
    yield from values
    yield from node.names[:2]
    for value in values[:1] + values[-1:]:
        if isinstance(value, str):
            yield from (value.swapcase(), value + " ", value[:-1])
        elif type(value) in (int, float):
            yield from (number(value - 1), number(value + 1))


def _numbers(node: ir.Integer | ir.Number) -> Iterator[float]:
    step = node.multiple_of or 1
    bounds = [bound.value for bound in (node.min, node.max) if bound]
    found: list[float] = [1.5, 0.5, 1] if isinstance(node, ir.Number) else [1]
    found += [step, sum(bounds) / 2] if len(bounds) == 2 else [step]
    for edge in [*bounds, 0]:
        found += [edge, edge + 1, edge - 1, edge + 0.5, edge - 0.5]
        if abs(edge / step) < EXACT_LIMIT:
            found += [round((math.floor(edge / step) + count) * step, 12) for count in (0, 1, -1, 2, 3)]
        if isinstance(node, ir.Number) and edge in bounds:
            found += [math.nextafter(edge, math.inf), math.nextafter(edge, -math.inf)] if edge else [1e-9, -1e-9]
    found += [step / 2, step * 1.5, 42, 100, 1000, -1000, 2**31, -(2**31) - 1, EXACT_LIMIT, -EXACT_LIMIT]
    return map(number, found)


def _decimals(node: ir.Decimal) -> Iterator[str | float]:
    places = node.decimal_places or 0
    step = Decimal(node.multiple_of or 1)
    bounds = [Decimal(bound.value) for bound in (node.min, node.max) if bound]
    found = [Decimal("19.99"), Decimal(1), step, step / 2, step * 3, Decimal(0), Decimal(-1)]
    for edge in bounds:
        nudges = (step, Decimal(1).scaleb(-(places or 2)), Decimal("1e-20"))
        found += [edge, sum(bounds) / Decimal(len(bounds)), *(edge + way * by for by in nudges for way in (1, -1))]
        found += [(math.floor(edge / step) + count) * step for count in (0, 1)]
    for digits in {places, node.max_digits or 0, max((node.max_digits or 0) - places, 0)}:
        for nines in ("9" * digits or "0", "9" * (digits + 1)):
            found += [Decimal(nines), Decimal(f"0.{nines}"), Decimal(f"{nines}.{'9' * places}")]
    yield from (f"{value:f}" for value in found)
    yield from (number(float(value)) for value in found if len(value.as_tuple().digits) < 15)
    yield from ("1.500", "1e2", "1E-8", "0.00000001", "+1", ".5", "5.", "-0", "1.2.3", "1,5", "1e", "NaN", "Infinity")


def _strings(node: ir.String, name: str) -> Iterator[str]:
    if node.format:
        yield from _FORMATS[next(family for family in _FORMATS if node.format.startswith(family))]
    word = name.lower().rpartition("_")[2]
    plain = _BY_NAME.get(word, "example")
    matches = list(matching(node.patterns, sizes(node)))
    yield from (plain, *matches)
    for size in sizes(node):
        yield from ((plain * size)[:size], "😀" * size, f" {'a' * size} ", "é" * size, " " * size)
    yield from ("", " ", "a", "Example Text 42", 'é😀\u2028"\\\n', "long " * 60)
    if node.patterns or node.trimmed:
        yield from respellings(matches[0] if matches else "a" * (node.min_length or node.max_length or 1))


def _urls(node: ir.Url) -> Iterator[str]:
    scheme = "https" if "https" in node.schemes or not node.schemes else node.schemes[0]
    yield from (f"{scheme}://{host}" for host in _HOSTS)
    yield from (f"{other}://{_HOSTS[0]}" for other in (*node.schemes, scheme.upper(), "ftp", "other"))
    yield from ("mailto:ada@example.com", "file:///a/b", "example.com/page", "/page", "//example.com")
    if node.max_length:
        yield from (f"{scheme}://a.example/".ljust(node.max_length + over, "a") for over in (0, 1))


def _bytes(node: ir.Bytes) -> Iterator[str]:
    for size in (7, *sizes(node), 0, 1, 2, 3):
        text = ("example" * size)[:size]
        if node.encoding == "utf8":
            yield from (text, "é" * size, "é" * (size // 2) + "a" * (size % 2))
        elif node.encoding == "hex":
            yield from (text.encode().hex(), "FF" * size, "f" * size, "zz" * size)
        else:
            padded, odd = base64.b64encode(text.encode()).decode(), b"\xfb\xff" * size
            yield from (padded, padded.rstrip("="), base64.urlsafe_b64encode(odd[:size]).decode())
            yield base64.b64encode(odd[:size]).decode()
    if node.encoding.startswith("base64"):
        yield from ("AQJ=", "A", "+_8=")


def _moments(node: ir.Temporal) -> Iterator[str]:
    yield from _TEMPORAL[node.unit]
    spans = [timedelta(1)] if node.unit == "date" else [timedelta(hours=1), timedelta(0, 1), timedelta(0, 0, 1)]
    for bound in filter(None, (node.min, node.max)):
        for span in (timedelta(0), *spans, *(-span for span in spans)):
            for text in shifted(bound.value, node.unit, span):
                yield text
                if node.unit in ("time", "datetime"):
                    naive = READERS[node.unit](text).replace(tzinfo=None).isoformat()
                    yield from (naive, f"{naive}Z", f"{naive}+01:00", f"{naive}-01:00")
