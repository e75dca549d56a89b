"""Dates, times and durations in ISO 8601."""

import datetime
import re
from collections.abc import Callable
from typing import Any

from .issues import Issues, Memo, Shape, fault, wrong_type
from .scalars import bound_issues

# A day that the calendar has: February 29 only in leap years, and no year 0.
ISO_DAY = (
    "(?!0000)[0-9][0-9][0-9][0-9]-(?:(?:0[1-9]|1[0-2])-(?:[01][1-9]|2[0-8]|10)"
    "|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31"
    "|(?:(?<=(?:0[48]|[2468][048]|[13579][26])-)|(?<=(?:[02468][048]|[13579][26])00-))02-29)"
)

# Here and below, `(?:x|)` is quicker to match than `(?:x)?`.
ISO_CLOCK = r"(?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:\.[0-9]++|)|)"

ISO_OFFSET = "[+-](?:[01][0-9]|2[0-3]):[0-5][0-9]"

DATE = re.compile(ISO_DAY)

TIME = re.compile(f"{ISO_CLOCK}(?:Z|{ISO_OFFSET}|)")

AWARE_TIME = re.compile(f"{ISO_CLOCK}(?:Z|{ISO_OFFSET})")

NAIVE_TIME = re.compile(ISO_CLOCK)

DATETIME = re.compile(f"{ISO_DAY}T{ISO_CLOCK}(?:Z|{ISO_OFFSET}|)")

AWARE_DATETIME = re.compile(f"{ISO_DAY}T{ISO_CLOCK}(?:Z|{ISO_OFFSET})")

NAIVE_DATETIME = re.compile(f"{ISO_DAY}T{ISO_CLOCK}")

# Only the last amount may have a fraction.
DURATION = re.compile(
    r"[+-]?P(?!\Z){0}Y)?{0}M)?{0}W)?{0}D)?(?:T(?!\Z){0}H)?{0}M)?{0}S)?)?".format(
        r"(?:\d++(?:\.\d++(?=.\Z))?"
    ),
    re.ASCII,
)


def to_date(text: Any) -> Any:
    return None if text is None else datetime.date.fromisoformat(text)


def to_time(text: Any) -> Any:
    return None if text is None else datetime.time.fromisoformat(text)


def to_datetime(text: Any) -> Any:
    return None if text is None else datetime.datetime.fromisoformat(text)


def to_duration(text: Any) -> Any:
    """A year is 365 days and a month 30. Raises OverflowError or ValueError for a huge one."""
    if not isinstance(text, str):
        return text
    days, _, clock = text.partition("T")
    microseconds = 0
    for part, seconds in (
        (days, {"Y": 365 * 86400, "M": 30 * 86400, "W": 7 * 86400, "D": 86400}),
        (clock, {"H": 3600, "M": 60, "S": 1}),
    ):
        for whole, fraction, unit in re.findall(r"([0-9]+)\.?([0-9]{0,30})[0-9]*(.)", part):
            scale = 10 ** len(fraction)
            microseconds += (int(whole + fraction) * seconds[unit] * 10**6 + scale // 2) // scale
    return datetime.timedelta(microseconds=-microseconds if text[0] == "-" else microseconds)


def show_duration(span: Any) -> Any:
    """A computed duration in ISO 8601."""
    if not isinstance(span, datetime.timedelta):
        return span
    size = abs(span)
    minutes, seconds = divmod(size.seconds, 60)
    exact = f"{seconds}.{size.microseconds:06}".rstrip("0").rstrip(".")
    amounts = {"H": str(minutes // 60), "M": str(minutes % 60), "S": exact}
    clock = "".join(amount + unit for unit, amount in amounts.items() if amount != "0")
    text = (f"{size.days}D" if size.days else "") + (f"T{clock}" if clock else "")
    return f"{'-' if span.days < 0 else ''}P{text or 'T0S'}"


def comparable(a: Any, b: Any) -> tuple[Any, Any]:
    """Instants, or wall clocks when only one side has a zone."""
    if (getattr(a, "tzinfo", None) is None) != (getattr(b, "tzinfo", None) is None):
        return a.replace(tzinfo=None), b.replace(tzinfo=None)
    return a, b


class Temporal(Shape):
    """Text that a pattern matches and, where there are bounds, that `read` turns into a value."""

    def __init__(
        self,
        noun: str,
        pattern: re.Pattern[str],
        read: Callable[[str], Any] = str,
        *,
        when: str | None = None,
        **bounds: str,
    ) -> None:
        self.noun = noun
        self.pattern = pattern
        self.read = read
        self.when = when
        self.bounds = bounds

    def issues(self, value: Any, memo: Memo) -> Issues:
        if type(value) is not str:
            return wrong_type("a string")
        try:
            moment = self.read(value) if self.pattern.fullmatch(value) else None
        except (OverflowError, ValueError):
            moment = None
        if moment is None:
            return fault("format", f"Expected an ISO 8601 {self.noun}")
        issues = bound_issues(self.bounds, lambda bound: comparable(moment, self.read(bound)))
        if self.when:
            now = moment.now(moment.tzinfo) if hasattr(moment, "now") else moment.today()
            if not (moment < now if self.when == "past" else moment > now):
                issues += fault(self.when, f"Must be in the {self.when}")
        return issues
