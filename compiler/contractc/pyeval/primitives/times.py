"""Dates, times and durations."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import cases
from contractc.pyeval.methods import attribute, function, member, method
from contractc.pyeval.primitives.operators import binary
from contractc.pyeval.primitives.scalars import integer, number, scalar, text
from contractc.pyeval.signals import Unsupported
from contractc.pyeval.values import NONE, Constant, Symbolic, Value, boolean, is_none
from contractc.rules import cast, const
from contractc.rules.logic import NULL, make

_NUMERIC_FORMAT = re.compile(r"([^%]|%[YymdHMSfz%])*")
_SECONDS = {
    "days": 86400,
    "seconds": 1,
    "microseconds": 1e-6,
    "milliseconds": 1e-3,
    "minutes": 60,
    "hours": 3600,
    "weeks": 604800,
}
_ZONE = types.Scalar(tzinfo, ir.Sort("duration"))
"""Held as its offset from UTC."""
_NAIVE = "a time with no zone is taken to be in the backend's"


def _expr(value: Value) -> ir.Expr:
    if not (found := scalar(value)):
        raise Unsupported
    return found[0]


def _minutes(zone: Value) -> ir.Expr:
    """The fixed offset of a constant zone, or null for None."""
    if not isinstance(zone, Constant) or not (isinstance(zone.value, timezone | None) or _is_utc(zone)):
        raise Unsupported("its zone has no fixed offset")
    return NULL if zone.value is None else const(zone.value.utcoffset(None) // timedelta(minutes=1))


attribute(date, "year month day")(lambda m, name, value: Symbolic(make(name, _expr(value)), types.INT))
attribute((datetime, time), "hour minute second microsecond")(
    lambda m, name, value: Symbolic(make(name, _expr(value)), types.INT)
)
attribute(timedelta, "days")(lambda m, value: Symbolic(make("days", _expr(value)), types.INT))
method(date, "weekday")(lambda m, value: Symbolic(make("weekday", _expr(value)), types.INT))
method(date, "isoweekday")(lambda m, value: Symbolic(make("add", make("weekday", _expr(value)), const(1)), types.INT))
method(timedelta, "total_seconds")(lambda m, value: Symbolic(make("seconds", _expr(value)), types.FLOAT))
method(datetime, "date")(lambda m, value: Symbolic(make("date_of", _expr(value)), types.DATE))
method(datetime, "time")(lambda m, value: Symbolic(make("time_of", _expr(value)), types.TIME))
method(tzinfo, "utcoffset")(lambda m, zone, moment: Symbolic(_expr(zone), types.TIMEDELTA))
member("classmethod", date, "today")(lambda m, cls: Symbolic(make("today"), types.DATE))
member("classmethod", datetime, "today")(lambda m, cls: Symbolic(make("local_now"), types.DATETIME))


@member("classmethod", datetime, "utcnow")
def _utcnow(m: Machine, cls: Value) -> Value:
    return Symbolic(make("with_offset", make("now"), NULL), types.DATETIME)


@member("classmethod", datetime, "combine")
def _combine(m: Machine, cls: Value, day: Value, clock: Value) -> Value:
    when = _expr(day)
    if when.sort.kind == "datetime":
        when = make("date_of", when)
    return Symbolic(make("combine", when, _expr(clock)), types.DATETIME)


@attribute(timedelta, "seconds")
def _seconds(m: Machine, value: Value) -> Value:
    whole = make("round", make("floordiv", make("seconds", _expr(value)), const(1)))
    return Symbolic(make("mod", whole, const(_SECONDS["days"])), types.INT)


@attribute((datetime, time), "tzinfo")
def _tzinfo(m: Machine, value: Value) -> Value:
    expr = m.let(_expr(value))
    return m.branch(make("has_zone", expr), lambda: Symbolic(make("utc_offset", expr), _ZONE))


@method((datetime, time), "utcoffset")
def _utcoffset(m: Machine, value: Value) -> Value:
    expr = m.let(_expr(value))
    return m.branch(make("has_zone", expr), lambda: Symbolic(make("utc_offset", expr), types.TIMEDELTA))


@method(tzinfo, "__eq__")
def _same_zone(m: Machine, zone: Value, other: Value) -> Value:
    def one(held: Value) -> Value:
        if is_none(held) or is_none(zone):
            return Constant(False)
        return boolean(make("eq", _offset(zone), _offset(held)))

    return cases(m, other, one)


def _offset(zone: Value) -> ir.Expr:
    if isinstance(zone, Symbolic) and zone.type == _ZONE:
        return zone.expr
    return make("make_duration", make("mul", _minutes(zone), const(60)))


@member("classmethod", datetime, "now")
def _now(m: Machine, cls: Value, tz: Value = NONE) -> Value:
    def one(zone: Value) -> Value:
        if is_none(zone):
            return Symbolic(make("local_now"), types.DATETIME)
        return Symbolic(make("now"), types.DATETIME if _is_utc(zone) else _INSTANT)

    return cases(m, tz, one)


class _Instant(datetime):
    """A datetime of which only the instant is known, and not the zone that it is written in."""


_INSTANT = types.Scalar(_Instant, types.DATETIME.sort)
for _name in ("year", "month", "day", "hour", "minute", "weekday", "isoweekday", "date", "time", "replace"):
    attribute(_Instant, _name)(lambda m, value: m.unknown("its zone is not known"))


def _is_utc(zone: Value) -> bool:
    return isinstance(zone, Constant) and (zone.value == UTC or str(zone.value) == "UTC")


@method(datetime, "astimezone")
def _astimezone(m: Machine, value: Value, tz: Value) -> Value:
    expr = m.let(_expr(value))
    type_ = types.DATETIME if _is_utc(tz) else _INSTANT
    return m.branch(
        make("has_zone", expr), lambda: Symbolic(make("to_utc", expr), type_), lambda: m.unknown(_NAIVE, type_)
    )


@method(datetime, "timestamp")
def _timestamp(m: Machine, value: Value) -> Value:
    expr, epoch = m.let(_expr(value)), const("1970-01-01T00:00:00Z", types.DATETIME.sort)
    return m.branch(
        make("has_zone", expr),
        lambda: Symbolic(make("seconds", make("sub", expr, epoch)), types.FLOAT),
        lambda: m.unknown(_NAIVE, types.FLOAT),
    )


@method(datetime, "replace")
def _replace_in_datetime(m: Machine, value: Value, **parts: Value) -> Value:
    if parts.keys() == {"tzinfo"}:
        return Symbolic(make("with_offset", _expr(value), _minutes(parts["tzinfo"])), types.DATETIME)
    keeps_date = parts.keys() <= {"hour", "minute", "second", "microsecond", "tzinfo"}
    if keeps_date and all(isinstance(part, Constant) for part in parts.values()):
        return m.unknown("", types.DATETIME)
    raise Unsupported


@method(date, "replace")
def _replace_in_date(
    m: Machine, value: Value, year: Value | None = None, month: Value | None = None, day: Value | None = None
) -> Value:
    parts = (given or m.attribute(value, name) for name, given in (("year", year), ("month", month), ("day", day)))
    return _date(m, *parts)


@method(date, "isoformat")
def _isoformat(m: Machine, value: Value) -> Value:
    return Symbolic(cast(_expr(value), types.STR.sort), types.STR)


method(datetime, "isoformat")(lambda m, value, *args, **keywords: m.unknown("", types.STR))


@function(date)
def _date(m: Machine, year: Value, month: Value, day: Value) -> Value:
    parts = (integer(m, part) for part in (year, month, day))
    return Symbolic(m.unwrap(make("make_date", *parts), "not a date", name="_day"), types.DATE)


@function(timedelta)
def _timedelta(m: Machine, days: Value = Constant(0), **parts: Value) -> Value:
    total: Value = Constant(0)
    for name, amount in {"days": days, **parts}.items():
        part = amount if name == "seconds" else binary(m, "mul", amount, Constant(_SECONDS[name]))
        total = binary(m, "add", total, part)

    def one(held: Value) -> Value:
        if not (seconds := number(held)):
            raise Unsupported
        return Symbolic(make("make_duration", seconds), types.TIMEDELTA)

    return cases(m, total, one)


@member("classmethod", (date, datetime, time), "fromisoformat")
def _fromisoformat(m: Machine, cls: Value, value: Value) -> Value:
    type_ = types.scalar(cls.value) if isinstance(cls, Constant) else None
    assert type_
    kind = type_.sort.kind
    return Symbolic(m.unwrap(make(f"parse_{kind}", text(m, value)), f"not an ISO 8601 {kind}", name="_moment"), type_)


@member("classmethod", datetime, "strptime")
def _strptime(m: Machine, cls: Value, value: Value, form: Value) -> Value:
    if not (isinstance(form, Constant) and _NUMERIC_FORMAT.fullmatch(form.value)):
        raise Unsupported("its format has more than numbers")
    result = make("parse_formatted", text(m, value), const(form.value))
    return Symbolic(m.unwrap(result, f"does not match the format {form.value}", name="_moment"), types.DATETIME)
