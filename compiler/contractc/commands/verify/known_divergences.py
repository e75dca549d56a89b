"""Spellings that Pydantic takes even in strict mode, that no client sends, and that targets refuse by design.

A near miss for one member of a union, or a shrunken value, can be such a spelling by accident. It has no verdict.
"""

import re
from collections.abc import Iterable

from contractc import ir
from contractc.commands.verify.visits import Visit
from contractc.reference import accepts

_NUMERAL = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
_LOOSE_NUMERAL = r".*([\s_]|[^\0-\x7f]).*"
_LOOSE_CLOCK = r".*(\d[ t_]\d\d:|:\d\d,|\dz$|:\d\d(\.\d+)?[+-]\d{4}$|\u2212).*"
_TEMPORAL = {
    "date": _NUMERAL,
    "datetime": f"{_NUMERAL}|{_LOOSE_CLOCK}",
    "time": _LOOSE_CLOCK,
    "duration": r"[+-]?\d.*",  # A clock, or `1 day, 01:00:00`.
}


def holds_exotic_spelling(visits: Iterable[Visit]) -> bool:
    return any(map(_is_exotic, visits))


def needs_idna_tables(visits: Iterable[Visit]) -> bool:
    """Whether a URL or a mail domain goes beyond Latin letters, where each runtime has its own rules."""
    for visit in visits:
        is_email = isinstance(visit.node, ir.String) and visit.node.format == "email"
        if isinstance(visit.value, str) and (is_email or isinstance(visit.node, ir.Url)):
            host = re.sub(r"^.*@" if is_email else r"^\w*:/*|(?<=[^:/])[/?#].*", "", visit.value, flags=re.S)
            if re.search(r"[^\0-\x7f\xc0-\xff]", host):
                return True
    return False


def _is_exotic(visit: Visit) -> bool:
    node, value = visit.node, visit.value
    is_named = node is visit.owner.type or node is getattr(visit.owner.type, "inner", None)
    is_odd = isinstance(value, bool) or (isinstance(value, int) and value < 0)
    if is_named and is_odd and isinstance(node, ir.Integer | ir.Literal) and accepts(node, 0, {}):
        return True  # A `Flag` reads a negative number as a complement, and a boolean as a number.
    if isinstance(node, ir.Literal) and type(value) in (bool, int):
        # `true` for `Literal[1]`, and the reverse.
        return value in (option.value for option in node.values) and not accepts(node, value, {})
    if isinstance(node, ir.Array):
        return isinstance(value, str | dict)  # An `Iterable` takes characters or keys as its items.
    if isinstance(node, ir.String) and (node.format or "").startswith("ip") and isinstance(value, int | list):
        return True  # `ipaddress` reads numbers, and pairs of an address and a prefix.
    if not isinstance(value, str):
        return False
    match node:
        case ir.Temporal():
            spelling = _TEMPORAL[node.unit]
        case ir.Literal() if visit.is_key and accepts(node, "true", {}):
            spelling = r"(?i)(?!(?-i:true|false)\Z)([01tfyn]|on|off|yes|no|true|false)"
        case ir.Integer() | ir.Literal() if visit.is_key:
            spelling = r"(?!(0|-?[1-9]\d*)\Z)\s*[+-]?[\d_]+(\.0*)?\s*"  # Any but the plain spelling of an integer.
        case ir.String() if node.patterns and accepts(node, "-1.5e3", {}) and not accepts(node, "x", {}):
            spelling = _LOOSE_NUMERAL  # A fraction, or a float as a key.
        case ir.Decimal():
            spelling = _LOOSE_NUMERAL
        case ir.String(format="email"):
            spelling = r".*<.*>\s*|\s.*|.*\s"
        case ir.String(format=str(name)) if name.startswith("uuid"):
            spelling = r"[0-9a-fA-F]{32}|\{.*\}|urn:.*"
        case ir.Bytes(encoding="base64-padded" | "base64url-padded"):
            # Python's decoder skips whatever is not in its alphabet, and stops at padding.
            spelling = rf".*([^A-Za-z0-9+/={'_-' if 'url' in node.encoding else ''}]|=[^=]).*|(.{{4}})*=+"
        case _:
            return False
    return re.fullmatch(spelling, value, re.S) is not None
