"""Reading values out of text. Bytes are strings, with one code point for each byte."""

import datetime
import decimal
import ipaddress
import unicodedata
import urllib.parse
import uuid
from base64 import b64decode
from collections.abc import Callable
from json import loads
from math import isnan
from typing import Any

from .operations import show_time
from .rules import show_decimal


def or_none(read: Callable[..., object], *arguments: object) -> Any:
    """None where `read` finds its arguments malformed."""
    try:
        return read(*arguments)
    except (ArithmeticError, ValueError):
        return None


def parse_integer(text: str, base: int) -> Any:
    return or_none(int, text, base)


def parse_number(text: str) -> Any:
    number = or_none(float, text)
    return None if number is None or isnan(number) else number


def parse_decimal(text: str) -> Any:
    number = or_none(decimal.Decimal, text)
    return show_decimal(number) if number is not None and number.is_finite() else None


def parse_uuid(text: str) -> Any:
    return or_none(lambda: str(uuid.UUID(text)))


def parse_date(text: str) -> Any:
    return show_time(or_none(datetime.date.fromisoformat, text))


def parse_time(text: str) -> Any:
    return show_time(or_none(datetime.time.fromisoformat, text))


def parse_datetime(text: str) -> Any:
    return show_time(or_none(datetime.datetime.fromisoformat, text))


def parse_formatted(text: str, form: str) -> Any:
    return show_time(or_none(datetime.datetime.strptime, text, form))


def parse_json(text: str) -> Any:
    """Raises ValueError for other text, NaN and Infinity among it."""
    return loads(text, parse_constant=int)


def is_json_text(text: str) -> bool:
    try:
        parse_json(text)
    except (RecursionError, ValueError):
        return False
    return True


def decode_base64(text: str, strict: bool) -> Any:
    return or_none(lambda: b64decode(text, validate=strict).decode("latin-1"))


def encode_utf8(text: str) -> str:
    return text.encode().decode("latin-1")


def decode_utf8(data: str) -> Any:
    return or_none(lambda: data.encode("latin-1").decode())


def split_url(text: str) -> Any:
    return or_none(lambda: urllib.parse.urlsplit(text)._asdict())


# The mailboxes that RFC 2142 reserves, whose case does not count.
ROLE_MAILBOXES = {
    *("abuse", "ftp", "hostmaster", "info", "marketing", "news", "noc", "postmaster"),
    *("sales", "security", "support", "usenet", "uucp", "webmaster", "www"),
}


def normalize_email(text: str) -> str:
    local, _, domain = unicodedata.normalize("NFC", text).rpartition("@")
    return f"{local.lower() if local.lower() in ROLE_MAILBOXES else local}@{domain.lower()}"


def ip_version(text: str) -> Any:
    return or_none(lambda: ipaddress.ip_address(text).version)


def network_version(text: str, strict: bool) -> Any:
    return or_none(lambda: ipaddress.ip_network(text, strict).version)


def in_network(inner: str, outer: str) -> bool:
    """Host bits and any zone are ignored."""
    part: Any = ipaddress.ip_network(inner.partition("%")[0], strict=False)
    whole = ipaddress.ip_network(outer.partition("%")[0], strict=False)
    return bool(part.version == whole.version and part.subnet_of(whole))
