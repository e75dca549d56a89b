"""Dates, times and durations. The parts of one are read as it is written, whatever its zone."""

import operator
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta, timezone

from contractc import ir
from contractc.rules.operations.row import Operation, Signature, of, or_null, takes
from contractc.rules.sorts import BOOLEAN, DURATION, INTEGER, NUMBER

_DATE, _DATETIME = ir.Sort("date"), ir.Sort("datetime")
_CALENDAR = takes("date|datetime", INTEGER, "a date or datetime")
_CLOCK = takes("time|datetime", INTEGER, "a time or datetime")


def _part(name: str, signature: Signature) -> Operation:
    return Operation(f"The {name}.", signature, of(operator.attrgetter(name)))


def _with_offset(moment: datetime, minutes: int | None) -> datetime:
    return moment.replace(tzinfo=None if minutes is None else timezone(timedelta(minutes=minutes)))


ROWS = {
    "days": Operation(
        "Whole days, rounded down.", takes("duration", INTEGER, "a duration"), of(lambda span: span.days)
    ),
    "seconds": Operation(
        "A duration in seconds.", takes("duration", NUMBER, "a duration"), of(timedelta.total_seconds)
    ),
    **{name: _part(name, _CALENDAR) for name in ("year", "month", "day")},
    "weekday": Operation("The day of the week. Monday is 0.", _CALENDAR, of(date.weekday)),
    **{name: _part(name, _CLOCK) for name in ("hour", "minute", "second", "microsecond")},
    "has_zone": Operation(
        "Whether it has an offset from UTC.",
        takes("time|datetime", BOOLEAN, "a time or datetime"),
        of(lambda moment: moment.tzinfo is not None),
    ),
    "utc_offset": Operation(
        "Its offset from UTC; null if it has none.",
        takes("time|datetime", ir.Sort("duration", nullable=True)),
        of(lambda moment: moment.utcoffset()),
    ),
    "with_offset": Operation(
        "The same wall-clock time at an offset in minutes, or with none for null.",
        takes("datetime, integer|null", _DATETIME),
        of(_with_offset, nullable=1),
    ),
    "to_utc": Operation(
        "The same instant in UTC. One with no zone is taken to be in UTC already.",
        takes("datetime", _DATETIME),
        of(lambda moment: moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)),
    ),
    "date_of": Operation("The date of a datetime.", takes("datetime", _DATE), of(datetime.date)),
    "time_of": Operation(
        "The time of a datetime, without its zone.", takes("datetime", ir.Sort("time")), of(datetime.time)
    ),
    "make_date": Operation(
        "The date of a year, a month and a day; null if there is none.",
        takes("integer, integer, integer", replace(_DATE, nullable=True)),
        or_null(date),
    ),
    "combine": Operation("The datetime of a date and a time.", takes("date, time", _DATETIME), of(datetime.combine)),
    "make_duration": Operation(
        "A duration of some seconds, to the nearest microsecond.",
        takes("integer|number", DURATION),
        of(lambda seconds: timedelta(seconds=seconds)),
    ),
    "shift": Operation(
        "A date, datetime or duration plus a duration, of which a date takes the whole days. There is no answer "
        "outside the years 1 to 9999.",
        takes("date|datetime|duration, duration", lambda moment, _: ir.Sort(moment.kind)),
        of(operator.add),
    ),
    "negate_duration": Operation("A duration with the other sign.", takes("duration", DURATION), of(operator.neg)),
    "now": Operation(
        "The present instant, in UTC.", takes("", _DATETIME), of(lambda: datetime.now(UTC)), reads_clock=True
    ),
    "local_now": Operation(
        "The validating machine's wall-clock time, with no zone.",
        takes("", _DATETIME),
        of(datetime.now),
        reads_clock=True,
    ),
    "today": Operation("The validating machine's date.", takes("", _DATE), of(date.today), reads_clock=True),
}
