"""How formatted values are spelled in JSON: as patterns where one is exact, and as Python reads them."""

from typing import Any

from contractc import ir
from contractc.rules.formats import READERS

__all__ = ["pattern", "read"]

_HEX = "[0-9a-fA-F]"
_PADDED = "({0}{{4}})*({0}{{2}}==|{0}{{3}}=)?"
_UNPADDED = "({0}{{4}})*({0}[AQgw]={{0,2}}|{0}{{2}}[AEIMQUYcgkosw048]=?)?"
_ENCODINGS = {
    "hex": f"({_HEX}{{2}})*",
    "base64": f"({_UNPADDED.format('[A-Za-z0-9+/]')}|{_UNPADDED.format('[A-Za-z0-9_-]')})",
    "base64-padded": _PADDED.format("[A-Za-z0-9+/]"),
    "base64url-padded": _PADDED.format("[A-Za-z0-9+/_-]"),
}
_OCTET = "(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])"
_YEAR = "([1-9][0-9]{3}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9])"
_DAY = "((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"
_FOURS = "(0[48]|[2468][048]|[13579][26])"
_DATE = f"({_YEAR}-{_DAY}|([0-9]{{2}}{_FOURS}|{_FOURS}00)-02-29)"
_CLOCK = "([01][0-9]|2[0-3]):[0-5][0-9]"
_ZONES = {"optional": f"(Z|[+-]{_CLOCK})?", "required": f"(Z|[+-]{_CLOCK})", "forbidden": ""}


def pattern(node: ir.Type) -> ir.Pattern | None:
    """What matches just the strings that spell a node's format, whatever its other limits. None if none does."""
    match node:
        case ir.String(format="ipv4"):
            whole = rf"({_OCTET}\.){{3}}{_OCTET}"
        case ir.String(format=str(name)) if name.startswith("uuid"):
            middle = f"{name[4:]}{_HEX}{{3}}-[89abAB]{_HEX}{{3}}" if name[4:] else f"{_HEX}{{4}}-{_HEX}{{4}}"
            whole = f"{_HEX}{{8}}-{_HEX}{{4}}-{middle}-{_HEX}{{12}}"
        case ir.Bytes() if node.encoding in _ENCODINGS:
            whole = _ENCODINGS[node.encoding]
        case ir.Decimal():
            whole = r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?"
        case ir.Temporal(unit="date"):
            whole = _DATE
        case ir.Temporal(unit="time" | "datetime"):
            whole = f"{_DATE}T" * (node.unit == "datetime") + rf"{_CLOCK}(:[0-5][0-9](\.[0-9]+)?)?{_ZONES[node.zone]}"
        case _:
            return None
    return ir.Pattern(f"^{whole}$")


def read(kind: str, spelling: str | float) -> Any:
    """A `decimal`, `date`, `time`, `datetime` or `duration` as a Python object, such as a bound. Raises ValueError."""
    return READERS[kind](spelling)
