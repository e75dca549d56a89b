"""Operations on text, lists, decimals and times that take more than one of Python's own."""

import datetime
import decimal
import math
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from .functions import expect
from .rules import not_null
from .scalars import DECIMAL, significand, to_decimal
from .values import Reading, identity


def index_of(items: Iterable[object], item: object, read: Reading | None = None) -> int:
    """Where an item first occurs; -1 if it does not."""
    wanted = identity(item, read)
    return next((at for at, other in enumerate(items) if identity(other, read) == wanted), -1)


def tally(texts: Iterable[Any]) -> dict[str, Any]:
    return dict(Counter(map(not_null, texts)))


def without_key(entries: dict[str, Any], key: str) -> dict[str, Any]:
    return {other: item for other, item in entries.items() if other != key}


def to_character(point: int) -> Any:
    """None for a number that is not a character's."""
    return chr(point) if 0 <= point < 0xD800 or 0xDFFF < point <= 0x10FFFF else None


def group_digits(text: str) -> str:
    """With commas between the thousands of the first number in a text."""
    return re.sub("[0-9]+", lambda digits: re.sub(r"\B(?=(...)+$)", ",", digits[0]), text, count=1)


def captured(match: re.Match[str] | None) -> Any:
    """The whole match and then each group; None for no match."""
    return match and [match[0], *match.groups()]


def expect_decimal(value: Any, *, nullable: bool = False) -> Any:
    """The value, which must spell a decimal."""
    if expect(value, str, int, float, nullable=nullable) is not None:
        to_decimal(not_null(DECIMAL.fullmatch(str(value)))[0])
    return value


def count_places(number: decimal.Decimal) -> int:
    """The digits after the point, without trailing zeros."""
    return max(0, -significand(number)[1])


def expect_time(
    value: Any, pattern: re.Pattern[str], read: Reading, *, nullable: bool = False
) -> Any:
    """The value, which must spell a date, time or duration."""
    if expect(value, str, nullable=nullable) is not None:
        read(not_null(pattern.fullmatch(value))[0])
    return value


def show_time(moment: Any) -> Any:
    """A computed date, time or datetime in ISO 8601."""
    return moment and moment.isoformat().replace("+00:00", "Z")


def with_offset(moment: Any, minutes: int | None) -> Any:
    """The same wall-clock time in another zone, or in none."""
    zone = None if minutes is None else datetime.timezone(datetime.timedelta(minutes=minutes))
    return moment.replace(tzinfo=zone)


def to_utc(moment: Any) -> Any:
    """One with no zone is taken to be in UTC already."""
    return moment.astimezone(datetime.UTC) if moment.tzinfo else moment.replace(tzinfo=datetime.UTC)


def make_date(year: int, month: int, day: int) -> Any:
    """None for a day that the calendar does not have."""
    try:
        return datetime.date(year, month, day)
    except (OverflowError, ValueError):
        return None


def combine(day: datetime.date, clock: datetime.time) -> Any:
    return datetime.datetime.combine(day, clock)


def make_duration(seconds: float) -> Any:
    return datetime.timedelta(seconds=seconds)


def utc_now() -> Any:
    return datetime.datetime.now(datetime.UTC)


def local_now() -> Any:
    return datetime.datetime.now()


def local_today() -> Any:
    return datetime.date.today()


def compensated_sum(numbers: Iterable[float]) -> float:
    """As sum() from Python 3.12 on, which makes up for what each addition rounds away."""
    total = error = 0.0
    for number in numbers:
        large, small = (total, number) if abs(total) >= abs(number) else (number, total)
        total += number
        error += (large - total) + small
    return total + error if math.isfinite(error) else total
