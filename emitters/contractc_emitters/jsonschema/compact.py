"""Short spellings for readers that pay by the token, where the exact one is a long pattern."""

from typing import Literal, NamedTuple, TypeAlias

from contractc_emitters.jsonschema.keywords import Schema

Style: TypeAlias = Literal["exact", "compact", "formats"]
"""`compact` still accepts all that the contract does. `formats` is for a reader that writes values rather than
checks them: it names a standard format even where the contract takes further spellings."""

LONGEST_GUARD = {"compact": 60, "formats": 0}
"""Limits in a pattern take lookaheads, which those who write from a schema refuse."""

_IPV6 = "^[0-9a-fA-F.]*:[0-9a-fA-F.:]+([%/]|$)"


class Short(NamedTuple):
    keywords: Schema
    lost: str = ""
    """What is no longer checked, unless the exact spelling has a loss that covers it."""


_COMPACT = {
    "iso-date": Short({"format": "date"}),
    "email-address": Short({"pattern": r"^[^@]+@[^@]+\.[^@]+$"}),
    "ipv4-address": Short({"format": "ipv4"}),
    **dict.fromkeys(("ipv4-network", "ipv4-interface"), Short({"pattern": "^[0-9.]+(/[0-9.]+)?$"}, "an IPv4 address")),
    **dict.fromkeys(("ipv6-address", "ipv6-network", "ipv6-interface"), Short({"pattern": _IPV6}, "an IPv6 address")),
}
_FORMATS = {
    "iso-date": "date",
    "iso-datetime": "date-time",
    "iso-datetime-zoned": "date-time",
    "iso-time-zoned": "time",
    "iso-duration": "duration",
    "email-address": "email",
    "ipv4-address": "ipv4",
    "ipv6-address": "ipv6",
}


def shortened(name: str, keywords: Schema, style: Style) -> Short:
    """The short form of a named spelling."""
    if style == "formats" and name in _FORMATS:
        return Short({"format": _FORMATS[name]})
    if name.startswith("iso-datetime"):  # Too common to warn about, so it keeps its calendar.
        return Short({"pattern": keywords["pattern"].replace("(?:", "(")})
    # A bare line feed is ruled out only for the sake of Python's `$`.
    needless = keywords.get("not", {}).get("pattern") == r"\n"
    return _COMPACT.get(name) or Short({k: value for k, value in keywords.items() if not (needless and k == "not")})
