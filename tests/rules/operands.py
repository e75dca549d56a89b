"""Awkward operands for every operation. Each group has a column for each operand, and all combinations are tried."""

from dataclasses import replace
from typing import Any, NamedTuple

from contractc import ir
from contractc.rules import const
from contractc.rules.sorts import ANY


class Column(NamedTuple):
    """Values that arrive as data. An operand that must be a constant is an expression instead."""

    sort: ir.Sort
    values: list[Any]


def column(kind):
    return lambda *values: Column(ir.Sort(kind, nullable=None in values), list(values))


def holding(kind):
    def of(item, *values):
        inner = [one for value in values if value for one in (value.values() if kind == "map" else value)]
        sort = ANY if item == "any" else ir.Sort(item, nullable=None in inner)
        return Column(ir.Sort(kind, sort, None in values), list(values))

    return of


def regex(source, flags="", anchor="none"):
    return ir.Regex(ir.Pattern(source, "python", flags, anchor))


def as_set(items):
    return Column(replace(items.sort, kind="set"), items.values)


flags, integers, numbers, decimals, texts = map(column, ("boolean", "integer", "number", "decimal", "string"))
dates, times, moments, spans = map(column, ("date", "time", "datetime", "duration"))
lists, maps = holding("list"), holding("map")

FLAG = flags(True, False, None)
INTEGER = integers(-7, -1, 0, 2, 3, None)
NUMBER = numbers(-2.5, -0.5, 0, 0.1, 1, 1.5, 2.5)
DECIMAL = decimals("0", "-1.50", "0.1", 0.2, "0.30000000000000000001", "1e2", 3, None)
TEXT = texts("", "a", "Ab", "ｚ", "😀", "a😀b", "a,b,,c", "aaa", None)
SPACED = texts(
    "", " a b ", "\x1ca\x1f", "\x85a\ufeff", "\u180ea\u200b", "\ta\u3000 b\n", "a\r\nb\rc\n\n", "a\vb\x1dc\u2028", None
)
CASED = texts(
    "", "ß", "ẞ", "ΑΣ", "ΑΣ Σ", "ǆa", "ﬁn", "İı", "they're o'neil", "a1b c_d", "𐐨𐐨", "hELLO wORLD", "ŉ", "µſ", None
)
PART = texts("", "a", "aa", ",", "😀", "$&", None)
DATE = dates("0001-01-01", "0099-01-01", "2023-12-31", "2024-02-29", "9999-12-31", None)
TIME = times("09:00", "09:00:07.000001", "10:00+01:00", "09:00Z", "00:30-02:30", None)
MOMENT = moments(
    "2024-01-01T00:30+02:00", "2023-12-31T22:30:00Z", "2024-01-01T00:30", "2024-03-01T00:00:59.0000019Z",
    "0001-01-01T00:00+01:00", "1969-12-31T23:59:59.5-00:30", None,
)  # fmt: skip
SPAN = spans("PT0S", "-PT0.5S", "P1D", "PT24H", "P1Y1W", "-P1DT1S", "PT0.000001S", None)
ANYTHING = Column(ANY, [None, True, False, 0, 1, 1.5, "", "1", [], [1], [True], [None], {}, {"a": 1}, {"a": True}])
INTEGERS = lists("integer", [], [3, -1, 3, 10, 2], [1, None], None)
NUMBERS = lists("number", [], [0.1, 0.2, 0.3], [1e15, 0.1, -1e15], [1, 1.5, 1])
DECIMALS = lists("decimal", [], ["1.0", 1, "0.10", "-2e1"], ["10", "9"])
TEXTS = lists("string", [], ["😀", "ｚ", "a", "", "a"], ["__proto__", "constructor", "__proto__"], ["a", None], None)
MOMENTS = lists(
    "datetime", ["2024-01-01T00:30+02:00", "2023-12-31T22:30:00Z"], ["2024-01-01T00:30", "2024-01-01T00:30Z"]
)
MIXED = lists("any", [], [1, True, "1", None, [1], [True], 1, {"a": 1}, {"a": 1}, 0, False])
COUNTS = maps("integer", {}, {"b": 1, "a": 2}, {"constructor": 0, "": None}, None)
KEY = texts("a", "", "constructor", "toString", "__proto__", None)
INDEX = integers(-6, -5, -1, 0, 1, 2, 5, None)
BOUND = integers(-9, -1, 0, 2, 9, None)
SEARCHED = texts("", "ab", "xAB ab", "a\n", "b😀b", "12-٣4", "aXb", None)
PATTERNS = [
    regex("(a)(x)?(b)", "i"), regex(r"(\d+)-(\d+)", anchor="start"), regex("(a|ab)", anchor="both"), regex("(b*)"),
    regex("(?P<last>.)$"), regex(r"\b(\w)"),
]  # fmt: skip
URL = texts(
    "https://example.com", "HTTP://User:p%40ss@EXAMPLE.com:80/a/../b/./c?x=1 2#top",
    "https://example.com:8443/a b/é?é='#`",
    "http://example.com/?#", "http://:secret@[2001:DB8:0::1]:0/", "http://0x7f.1/", "https://bücher.example/%2e%2E/x",
    "ftp://example.com\\a\\b", "postgres://u@Host:5432/db", "redis://cache", "mailto:a@example.com?subject=x",
    "file:///tmp/../etc", " wss://example.com/\ta/.. ", "http://a@b@example.com/{x}|^", None,
)  # fmt: skip
ADDRESS = texts(
    "1.2.3.4", "01.2.3.4", "1.2.3", "256.0.0.1", "::", "::ffff:1.2.3.4", "fe80::1%eth0", "1::2::3", " 1.2.3.4", "",
    "10.0.0.0/8", "10.0.0.1/8", "10.0.0.0/255.0.0.0", "10.0.0.0/33", "2001:db8::/32", "2001:db8::1/32", None,
)  # fmt: skip
NETWORK = texts("10.1.2.3", "10.0.0.0/8", "10.1.2.3/16", "0.0.0.0/0", "fe80::1%eth0", "fe80::/10", None)
NUMERAL = texts(
    "0", "-12", "+7", " 1_000\n", "1__0", "_1", "", "1.50", ".5", "5.", "1e3", "1E-2", "0x1F", "0b11", "z", "٣", "１２",
    "007", "inf", "-Infinity", "nan", "1 2", "- 1", "1e400", None,
)  # fmt: skip
JSON = texts(
    "1", " [1, 2.5, null] ", '{"a": {"a": 1, "a": true}}', '"\\u00e9"', "null", "", "NaN", "[-Infinity]", "[1,]", "01",
    "'a'", '"\t"', "\ufeff1", '{"__proto__": 1}', None,
)  # fmt: skip
SPELLING = texts(
    "2024-02-29", "20240229", "09:00", "0900", "2024-02-29T09:00Z", "2024-02-29 09:00", "P1D", "P",
    "1_0", "NaN", " 1", "1e2",
)  # fmt: skip

_ORDERED = [(c, c) for c in (INTEGER, DECIMAL, TEXT, DATE, TIME, MOMENT, SPAN)] + [
    (NUMBER, INTEGER),
    (DECIMAL, INTEGER),
]
_EQUATED = [*_ORDERED, *((c, c) for c in (FLAG, ANYTHING, INTEGERS, DECIMALS, COUNTS)), (ANYTHING, INTEGER)]
_DIVIDED = [(INTEGER, INTEGER), (NUMBER, NUMBER), (INTEGER, NUMBER)]
_SUMMED = [*_DIVIDED, (DECIMAL, DECIMAL), (INTEGER, DECIMAL)]
_SORTED = [(INTEGERS,), (NUMBERS,), (DECIMALS,), (TEXTS,), (MOMENTS,)]
_MEMBERS = [(INTEGERS, INTEGER), (DECIMALS, DECIMAL), (TEXTS, TEXT), (MOMENTS, MOMENT), (MIXED, ANYTHING)]
_MATCHED = [(SEARCHED, pattern) for pattern in PATTERNS]
_UNANCHORED = [group for group in _MATCHED if group[1].pattern.anchor == "none"]


def each_of(names, *groups):
    return dict.fromkeys(names.split(), groups)


OPERANDS = {
    "not": [(FLAG,)],
    **each_of("and or", (FLAG, FLAG), (FLAG, FLAG, FLAG)),
    "if": [(FLAG, INTEGER, NUMBER), (FLAG, SPAN, SPAN)],
    **each_of("eq ne", *_EQUATED),
    **each_of("lt le gt ge", *_ORDERED),
    **each_of("is_boolean is_integer is_number is_string is_list is_map", (ANYTHING,), (INTEGER,), (TEXT,)),
    "truthy": [(ANYTHING,), (INTEGER,), (TEXT,), (INTEGERS,), (COUNTS,), (FLAG,)],
    # The second column is the sort to cast to.
    "cast": [
        *((ANYTHING, ir.Sort(kind)) for kind in ("boolean", "integer", "number", "string", "decimal", "object")),
        *((ANYTHING, sort) for sort in (ir.Sort("list", ANY), ir.Sort("map", ANY), ir.Sort("string", nullable=True))),
        *(
            (SPELLING, ir.Sort(kind))
            for kind in ("decimal", "date", "time", "datetime", "duration")
        ),
        (DATE, ir.Sort("string")),
        (INTEGER, ir.Sort("number")),
    ],
    "add": [*_SUMMED, (TEXT, PART)],
    "sub": [*_SUMMED, (DATE, DATE), (MOMENT, MOMENT)],
    "mul": _SUMMED,
    **each_of("div floordiv mod", *_DIVIDED),
    "round": [(NUMBER,), (INTEGER,)],
    **each_of("neg abs", (INTEGER,), (NUMBER,), (DECIMAL,)),
    "round_to": [(numbers(2.675, 0.125, 0.375, -2.5, 1.005, 3, 1e-7, 123456.789, None), integers(0, 1, 2, 20, None))],
    **each_of("to_number exponent decimal_places", (DECIMAL,), (decimals("0.00", "1200", "1.2300e1", "1e-7", ".5"),)),
    "len": [(TEXT,), (INTEGERS,), (COUNTS,)],
    "index": [(TEXT, INDEX), (INTEGERS, INDEX), (COUNTS, KEY)],
    "slice": [(texts("", "a😀bc", None), BOUND, BOUND), (INTEGERS, BOUND, BOUND)],
    "indices": [(INTEGERS,)],
    "contains": [*_MEMBERS, (TEXT, PART), (COUNTS, KEY), *((as_set(whole), part) for whole, part in _MEMBERS)],
    "list": [(), (INTEGER, NUMBER), (DECIMAL,)],
    **each_of("keys values", (COUNTS,)),
    "distinct": [*_SORTED, (MIXED,)],
    **each_of("sorted min max", *_SORTED),
    "sum": _SORTED[:3],
    "position": [*_MEMBERS, (TEXT, PART), (TEXT, texts("b"))],
    "concat": [(INTEGERS, INTEGERS), (TEXTS, INTEGERS)],
    "append": [(INTEGERS, INTEGER), (MIXED, ANYTHING), (TEXTS, INTEGER)],
    "reverse": [(TEXT,), (INTEGERS,)],
    "tally": [(TEXTS,)],
    "record": [(), (KEY, INTEGER), (KEY, integers(1), KEY, texts("x"))],
    **each_of("get put", (COUNTS, KEY, integers(9, None)), (COUNTS, KEY, texts("x"))),
    "remove": [(COUNTS, KEY)],
    "merge": [(COUNTS, COUNTS), (COUNTS, maps("string", {"a": "x", "c": "y"}))],
    "to_set": [(whole,) for whole, _ in _MEMBERS],
    "insert": [(as_set(whole), part) for whole, part in _MEMBERS],
    **each_of("starts_with ends_with split partition rpartition last_position strip_both", (TEXT, PART)),
    **each_of("strip trim words lines", (SPACED,)),
    **each_of("lower upper casefold capitalize title", (CASED,)),
    **each_of("strip_start strip_end", (TEXT, texts("", "ba", "😀", "^]a-c", None)), (SPACED, const(None))),
    "pad_start": [(TEXT, integers(-1, 0, 4, None), texts("0", "😀"))],
    "replace": [(TEXT, PART, texts("", "$&\\1", None))],
    **each_of("split_first split_last", (TEXT, texts("", ",", "aa", None), integers(-1, 0, 1, 2, None))),
    **each_of("characters code_point", (TEXT,)),
    "join": [(TEXTS, PART)],
    "character": [(integers(-1, 0, 65, 0xD800, 0xDFFF, 0x1F600, 0x110000, 2**40, None),)],
    "text": [(INTEGER,), (numbers(0, 1, -2.5, 0.1, 1e15, 1e16, 1.5e22, 0.0001, 0.00001, 1.5e-7, None),)],
    "fixed": [
        (numbers(0, 3, 2.5, 0.125, 0.375, 2.675, -0.001, -1234.567, 1.5e22, 1e-7, None), const(places))
        for places in (0, 2, 4)
    ],
    "grouped": [(texts("", "12", "123", "-1234", "1234567.89012", "a100000%", None),)],
    "repr": [
        (ANYTHING,),
        (Column(ANY, ["it's", "\"'\\", "\t\n\r\x00\x7f\xa0é\u2028 😀\U000e0001", [1e-7, -2.5, {"a": ["'", {}]}]]),),
    ],
    "groups": _MATCHED,
    "all_groups": _UNANCHORED,
    "replace_matches": [
        (*group, const(parts)) for group in _UNANCHORED for parts in ([], ["$1\\1\\", 1, "0", 0])
    ] + [(SEARCHED, PATTERNS[0], const(["<", 2, ">"]))],
    "split_matches": [(SEARCHED, regex(source)) for source in (r"[\s-]+", "b*", r"\b", "(?i)x")],
    **each_of("days seconds negate_duration", (SPAN,)),
    **each_of("year month day weekday", (DATE,), (MOMENT,)),
    **each_of("hour minute second microsecond has_zone utc_offset", (TIME,), (MOMENT,)),
    "with_offset": [(MOMENT, integers(0, -90, 330, 1440, None)), (MOMENT, const(None))],
    **each_of("to_utc date_of time_of", (MOMENT,)),
    "make_date": [(integers(0, 99, 1900, 2024, 10000, None), integers(0, 2, 12, 13), integers(0, 29, 31))],
    "combine": [(DATE, TIME)],
    "make_duration": [(INTEGER,), (numbers(0.0000005, 0.0000015, -0.25, 86400.5, 1e15),)],
    "shift": [(DATE, SPAN), (MOMENT, SPAN), (SPAN, SPAN)],
    **each_of("now local_now today", ()),
    "parse_integer": [(NUMERAL, integers(2, 10, 16, 36, None)), (NUMERAL, const(10))],
    **each_of("parse_number parse_decimal", (NUMERAL,)),
    "parse_uuid": [(texts(
        "12345678-1234-5678-1234-567812345ABC", "{12345678123456781234567812345678}", "1234", "",
        "urn:uuid:12345678-1234-5678-1234-567812345678", "1-2-345678123456781234567812345678", "g" * 32, None,
    ),)],
    "parse_date": [(texts(
        "2024-02-29", "2023-02-29", "20240229", "2024-W09-4", "2020W537", "2024-W01", "2024-2-9", "0000-01-01",
        "2024-02-29T00:00", " 2024-02-29", "", None,
    ),)],
    "parse_time": [(texts(
        "09", "09:30", "0930", "T09:30:15", "09:30:15,5", "09:30:15.1234567", "09:30Z", "09:30+0530", "09:30-00:00",
        "09:30+05", "25:00", "09:60", "9:30", "", None,
    ),)],
    "parse_datetime": [(texts(
        "2024-02-29", "2024-02-29 09:30", "2024-02-29x09", "20240229T093015Z", "2024-02-29T09:30:15.120+05:30",
        "2024-W09-4T09:30", "2024-02-30T09:30", "2024-02-29T", "2024-02-29T09:30z", "", None,
    ),)],
    "parse_formatted": [
        (texts("2024-02-29", "2024-2-9", "2023-02-29", "24-02-29", "2024-02-29 ", "2024-02- 9"), const("%Y-%m-%d")),
        (texts("311268", "010169", "1169", "320100"), const("%d%m%y")),
        (texts("9:05 7.25%", "23:59 \t 59.000001%", "24:00 0.0%", "9:05 61.0%"), const("%H:%M %S.%f%%")),
        (texts("2024T+0530", "2024t-05:30", "2024TZ", "2024Tz", "2024T+05"), const("%YT%z")),
    ],
    **each_of("is_json parse_json", (JSON,)),
    "decode_base64": [(texts("", "YQ==", "YQ", "YQ=", "/+8=", "_-8=", "Y Q\n==", "YWJj", "Y", "é", "YR==", None),
                       flags(True, False))],
    "encode_utf8": [(TEXT,)],
    "decode_utf8": [(texts("", "a", "\xc3\xa9", "\xc3", "\xef\xbb\xbfa", "\xed\xa0\x80", "\xc0\x80",
                           "\xf0\x9f\x98\x80", "Ā", None),)],
    "split_url": [(URL,),
                  (texts("", "//host/p", "a/b:c?q#f?g", "1a://x", "host:80", "http://[::1", "http://a℀b/", "x+y:#"),)],
    "url_part": [
        (URL, const(name)) for name in ("scheme", "username", "password", "host", "path", "query", "fragment", "href")
    ],
    "url_port": [(URL,)],
    "normalize_email": [(texts("Ann@Example.COM", "PostMaster@example.com", "e\u0301@BÜCHER.example", None),)],
    "ip_version": [(ADDRESS,)],
    "network_version": [(ADDRESS, flags(True, False))],
    "in_network": [(NETWORK, NETWORK)],
}  # fmt: skip
