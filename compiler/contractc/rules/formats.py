"""How decimals, times, bytes and formatted strings are written in JSON. A reader raises ValueError on anything else."""

import base64
import ipaddress
import re
import unicodedata
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Any

from contractc import ir

WHITE_SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))

_DECIMAL = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
_DATE = r"(\d{4})-(\d\d)-(\d\d)"
_TIME = r"(\d\d):(\d\d)(?::(\d\d)(?:\.(\d+))?)?(?:(Z)|([+-])(\d\d):([0-5]\d))?"
_AMOUNT = r"(?:(\d+(?:\.\d+(?=.$))?){})?"
_DURATION = r"([+-]?)P(?!$){}(?:T(?!$){})?".format(*("".join(map(_AMOUNT.format, units)) for units in ("YMWD", "HMS")))
_UNIT_SECONDS = (365 * 86400, 30 * 86400, 7 * 86400, 86400, 3600, 60, 1)
_UUID = r"(?i)[0-9a-f]{8}-[0-9a-f]{4}-([0-9a-f])[0-9a-f]{3}-([0-9a-f])[0-9a-f]{3}-[0-9a-f]{12}"
_RESERVED_DOMAINS = frozenset({"arpa", "invalid", "local", "localhost", "onion", "test"})


def _parts(pattern: str, text: str) -> tuple[Any, ...]:
    if found := re.fullmatch(pattern, text, re.ASCII):
        return found.groups()
    raise ValueError(text)


def read_decimal(value: str | float) -> Decimal:
    _parts(_DECIMAL, str(value))
    try:
        return Decimal(str(value))
    except InvalidOperation:
        raise ValueError(value) from None


def read_date(text: str) -> date:
    return date(*map(int, _parts(_DATE, text)))


def read_time(text: str) -> time:
    hour, minute, second, fraction, utc, sign, hours, minutes = _parts(_TIME, text)
    zone = UTC if utc else timezone(timedelta(0, int(sign + "60") * (int(hours) * 60 + int(minutes)))) if sign else None
    return time(int(hour), int(minute), int(second or 0), int((fraction or "")[:6].ljust(6, "0")), zone)


def read_datetime(text: str) -> datetime:
    day, _, clock = text.partition("T")
    return datetime.combine(read_date(day), read_time(clock))


def read_duration(text: str) -> timedelta:
    sign, *amounts = _parts(_DURATION, text)
    seconds = sum(Fraction(amount) * size for amount, size in zip(amounts, _UNIT_SECONDS, strict=True) if amount)
    microseconds = int(seconds * 1_000_000 + Fraction(1, 2))
    try:
        return timedelta(microseconds=-microseconds if sign == "-" else microseconds)
    except OverflowError:
        raise ValueError(text) from None


def write_duration(span: timedelta) -> str:
    size = abs(span)
    minutes, seconds = divmod(size.seconds, 60)
    fraction = f".{size.microseconds:06}".rstrip("0") if size.microseconds else ""
    amounts = ((minutes // 60, "H"), (minutes % 60, "M"), (f"{seconds}{fraction}", "S"))
    clock = "".join(f"{amount}{unit}" for amount, unit in amounts if str(amount) != "0")
    text = (f"{size.days}D" if size.days else "") + (f"T{clock}" if clock else "")
    return f"{'-' if span.days < 0 else ''}P{text or 'T0S'}"


READERS: Mapping[str, Callable[[Any], Any]] = {
    "decimal": read_decimal,
    "date": read_date,
    "time": read_time,
    "datetime": read_datetime,
    "duration": read_duration,
}


def read_bytes(text: str, encoding: str) -> bytes:
    if encoding == "utf8":
        return text.encode("utf-8", "surrogatepass")
    if encoding == "hex":
        _parts("[0-9a-fA-F]*", text)
        return bytes.fromhex(text)
    standard = text.translate({ord("-"): "+", ord("_"): "/"})
    if encoding != "base64":
        _parts(r"([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?", standard if "url" in encoding else text)
        return base64.b64decode(standard)
    _parts(r"([A-Za-z0-9+/]*|[A-Za-z0-9_-]*)={0,2}", text)
    data = base64.b64decode(standard + "==")
    if not base64.b64encode(data).decode().startswith(standard):
        raise ValueError(text)
    return data


def has_format(text: str, name: ir.Format) -> bool:
    if name == "email":
        return _is_email(text)
    try:
        if name.startswith("uuid"):
            version, variant = _parts(_UUID, text)
            return name == "uuid" or (version == name[-1] and variant in "89abAB")
        family, _, form = name.partition("-")
        address = getattr(ipaddress, f"ip_{form or 'address'}")(text)
    except ValueError:
        return False
    return family in ("ip", f"ipv{address.version}")


def _is_email(text: str) -> bool:
    """Close to the email-validator package, without its IDNA tables."""
    local, _, domain = text.rpartition("@")
    labels = domain.lower().split(".")
    return (
        all(word and all(map(_is_local_character, word)) for word in local.split("."))
        and unicodedata.category(local[0])[0] != "M"
        and len(labels) > 1
        and all(map(_is_label, labels))
        and not labels[-1][-1].isdigit()
        and labels[-1] not in _RESERVED_DOMAINS
        and len(text.encode()) <= 254
    )


def _is_local_character(character: str) -> bool:
    if character.isascii():
        return character.isalnum() or character in "!#$%&'*+-/=?^_`{|}~"
    return unicodedata.category(character)[0] not in "CZ"


def _is_label(label: str) -> bool:
    return (
        0 < len(label) <= 63
        and "-" not in (label[0], label[-1])
        and (label[2:4] != "--" or label.startswith("xn"))
        and all(character == "-" or unicodedata.category(character)[0] in "LMN" for character in label)
    )


def is_url(text: str, node: ir.Url) -> bool:
    from pydantic_core import SchemaValidator, core_schema

    build = core_schema.multi_host_url_schema if node.multi_host else core_schema.url_schema
    schemes = list(node.schemes) or None
    schema = build(max_length=node.max_length, allowed_schemes=schemes, host_required=node.host_required)
    return SchemaValidator(schema).isinstance_python(text)
