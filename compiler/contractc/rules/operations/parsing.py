"""Reading values out of text. Each gives null where the Python function that it stands for raises ValueError.

The `fromisoformat` ones are defined on ISO 8601 text, whose offset is in whole minutes. A target may refuse the
malformed text that some versions of CPython let through, such as `093-0100`.

Bytes are strings with one code point, from 0 to 255, for each byte.
"""

import base64
import ipaddress
import json
import math
import unicodedata
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from contractc import ir
from contractc.rules.operations.row import Operation, Signature, of, or_null, takes
from contractc.rules.sorts import ANY, BOOLEAN, STRING

# Mailboxes that RFC 2142 reserves, whose case does not count.
_ROLES = frozenset({
    "abuse", "ftp", "hostmaster", "info", "marketing", "news", "noc", "postmaster", "sales", "security", "support",
    "usenet", "uucp", "webmaster", "www",
})  # fmt: skip


def _parser(kind: ir.SortKind, more: str = "") -> Signature:
    return takes(f"string, {more}" if more else "string", ir.Sort(kind, nullable=True))


def _number(text: str) -> float | None:
    return None if math.isnan(number := float(text)) else number


def _decimal(text: str) -> Decimal | None:
    return number if (number := Decimal(text)).is_finite() else None


def _json(text: str) -> Any:
    return json.loads(text, parse_constant=int)  # Which refuses NaN and Infinity.


def _is_json(text: str) -> bool:
    try:
        _json(text)
    except (ValueError, RecursionError):
        return False
    return True


def _url_part(text: str, name: str) -> str | int | None:
    from pydantic_core import Url  # Here, so that a contract file compiles without loading Pydantic.

    part: str | int | None = str(Url(text)) if name == "href" else getattr(Url(text), name)
    return part


def _email(text: str) -> str:
    local, _, domain = unicodedata.normalize("NFC", text).rpartition("@")
    return f"{local.lower() if local.lower() in _ROLES else local}@{domain.lower()}"


def _in_network(inner: str, outer: str) -> bool:
    part, whole = (ipaddress.ip_network(text.partition("%")[0], strict=False) for text in (inner, outer))
    return part.network_address in whole and part.broadcast_address in whole


ROWS = {
    "parse_integer": Operation(
        "As `int(text, base)`, for a base from 2 to 36.", _parser("integer", "integer"), or_null(int)
    ),
    "parse_number": Operation(
        "As `float(text)`. It may be infinite, but NaN gives null.", _parser("number"), or_null(_number)
    ),
    "parse_decimal": Operation("As `Decimal(text)`, if that is finite.", _parser("decimal"), or_null(_decimal)),
    "parse_uuid": Operation("As `str(UUID(text))`.", _parser("string"), or_null(lambda text: str(UUID(text)))),
    "parse_date": Operation("As `date.fromisoformat`.", _parser("date"), or_null(date.fromisoformat)),
    "parse_time": Operation("As `time.fromisoformat`.", _parser("time"), or_null(time.fromisoformat)),
    "parse_datetime": Operation("As `datetime.fromisoformat`.", _parser("datetime"), or_null(datetime.fromisoformat)),
    "parse_formatted": Operation(
        "As `datetime.strptime`, with a constant format whose directives are among `%Y %y %m %d %H %M %S %f %z %%`.",
        _parser("datetime", "string"),
        or_null(datetime.strptime),
    ),
    "is_json": Operation(
        "Whether text is JSON, which NaN and Infinity are not.", takes("string", BOOLEAN), of(_is_json)
    ),
    "parse_json": Operation("The value of JSON text. Other text has no answer.", takes("string", ANY), of(_json)),
    "decode_base64": Operation(
        "As `base64.b64decode(text, validate=strict)`.",
        _parser("string", "boolean"),
        or_null(lambda text, strict: base64.b64decode(text, validate=strict).decode("latin-1")),
    ),
    "encode_utf8": Operation(
        "The bytes of a string.", takes("string", STRING), of(lambda text: text.encode().decode("latin-1"))
    ),
    "decode_utf8": Operation(
        "The string of some bytes.", _parser("string"), or_null(lambda data: data.encode("latin-1").decode())
    ),
    "split_url": Operation(
        "As `urllib.parse.urlsplit`: an object with the strings `scheme`, `netloc`, `path`, `query` and `fragment`.",
        _parser("object"),
        or_null(lambda text: urlsplit(text)._asdict()),
    ),
    "url_part": Operation(
        "A part of a valid URL as Pydantic gives it, by its constant name: `scheme`, `username`, `password`, `host`, "
        "`path`, `query`, `fragment` or the whole `href`. It is null where there is none.",
        _parser("string", "string"),
        of(_url_part),
    ),
    "url_port": Operation(
        "The port of a valid URL, or else its scheme's usual one, or else null.",
        _parser("integer"),
        of(lambda text: _url_part(text, "port")),
    ),
    "normalize_email": Operation(
        "A valid address as `EmailStr` leaves it: composed, with its domain and any role's mailbox in lower case.",
        takes("string", STRING),
        of(_email),
    ),
    "ip_version": Operation(
        "4 or 6, as `ipaddress.ip_address(text).version`.",
        _parser("integer"),
        or_null(lambda text: ipaddress.ip_address(text).version),
    ),
    "network_version": Operation(
        "4 or 6, as `ipaddress.ip_network(text, strict).version`.",
        _parser("integer", "boolean"),
        or_null(lambda text, strict: ipaddress.ip_network(text, strict).version),
    ),
    "in_network": Operation(
        "Whether a valid address or network lies within another. Host bits and any zone are ignored.",
        takes("string, string", BOOLEAN),
        of(_in_network),
    ),
}
