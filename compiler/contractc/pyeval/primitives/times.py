"""Dates, times and durations."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from contractc import ir
from contractc.pyeval import types
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import cases
from contractc.pyeval.methods import attribute, function, member, method
from contractc.pyeval.primitives.operators import binary
from contractc.pyeval.primitives.scalars import integer, number, scalar, text
from contractc.pyeval.signals import Crash, Unsupported
from contractc.pyeval.values import NONE, Constant, Symbolic, Value, boolean, is_none, is_opaque
from contractc.rules import cast, const, disjoin
from contractc.rules.logic import NULL, TRUE, either, make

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
_LOCAL = "without a zone it gives the backend's local time"
_EPOCH = const("1970-01-01T00:00:00Z", types.DATETIME.sort)
_FIRST_SECOND, _LAST_SECOND = -62_135_596_800, 253_402_300_799
"""Of the years 1 to 9999."""


def _expr(value: Value) -> ir.Expr:
    if not (found := scalar(value)):
        raise Unsupported
    return found[0]


def _minutes(zone: Value) -> ir.Expr:
    """The fixed offset of a constant zone, or null for None."""
    if not isinstance(zone, Constant) or not (isinstance(zone.value, timezone | None) or _is_utc(zone)):
        raise Unsupported("its zone has no fixed offset")
    if zone.value and zone.value.utcoffset(None) % timedelta(minutes=1):
        raise Unsupported("its zone's offset is not in whole minutes")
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
        return _in_zone(make("now"), zone)

    return cases(m, tz, one)


class _Instant(datetime):
    """A datetime of which only the instant is known, and not the zone that it is written in."""


_INSTANT = types.Scalar(_Instant, types.DATETIME.sort, has_zone=True)
attribute(_Instant, "year month day hour minute weekday isoweekday date time replace utcoffset")(
    lambda m, name, value: m.unknown("its zone is not known")
)
attribute(_Instant, "tzinfo")(lambda m, value: m.unknown("its zone is not known", _ZONE))


def _is_utc(zone: Value) -> bool:
    return isinstance(zone, Constant) and (zone.value == UTC or str(zone.value) == "UTC")


def _in_zone(utc: ir.Expr, zone: Value) -> Symbolic:
    """An instant as it is written in a zone, for which None is the backend's own."""
    if _is_utc(zone):
        return Symbolic(utc, types.AWARE_DATETIME)
    if isinstance(zone, Constant) and isinstance(zone.value, timezone):
        return Symbolic(make("with_offset", make("shift", utc, _offset(zone)), _minutes(zone)), types.AWARE_DATETIME)
    return Symbolic(utc, _INSTANT)


def _if_zoned(m: Machine, value: Value, use: Callable[[ir.Expr], Value], type_: types.Type) -> Value:
    expr = m.let(_expr(value))
    is_sure = isinstance(value, Symbolic) and getattr(value.type, "has_zone", False)
    return m.branch(TRUE if is_sure else _has_zone(m, expr), lambda: use(expr), lambda: m.unknown(_NAIVE, type_))


def _has_zone(m: Machine, moment: ir.Expr) -> ir.Expr:
    """It looks through a choice, as between a zoned time and an unzoned one that has been given a zone."""
    match m.definition(moment):
        case ir.Call("with_offset", (_, ir.Const() as minutes)):
            return const(minutes != NULL)
        case ir.Call("if", (test, then, otherwise)):
            if m.simplify(either(test, _has_zone(m, then), _has_zone(m, otherwise))) == TRUE:
                return TRUE
    return make("has_zone", moment)


@method(datetime, "astimezone")
def _astimezone(m: Machine, value: Value, tz: Value = NONE) -> Value:
    return _if_zoned(m, value, lambda expr: _in_zone(make("to_utc", expr), tz), _in_zone(_EPOCH, tz).type)


@method(datetime, "timestamp")
def _timestamp(m: Machine, value: Value) -> Value:
    return _if_zoned(
        m, value, lambda expr: Symbolic(make("seconds", make("sub", expr, _EPOCH)), types.FLOAT), types.FLOAT
    )


def _since_epoch(m: Machine, timestamp: Value, use: Callable[[ir.Expr], Value]) -> Value:
    # Far outside the calendar, it depends on the system which of these Python raises.
    if {m.handler_of(OverflowError), m.handler_of(OSError)} - {None, m.handler_of(ValueError)}:
        raise Unsupported("the error for a very large number differs between systems")

    def one(held: Value) -> Value:
        if not (seconds := number(held)) or seconds.sort.kind == "decimal":
            raise Unsupported if seconds or is_opaque(held) else Crash
        seconds = m.let(seconds, "_seconds")
        is_outside = disjoin(make("lt", seconds, const(_FIRST_SECOND)), make("ge", seconds, const(_LAST_SECOND + 1)))
        m.fail_if(is_outside, ValueError, "year is out of range")
        return use(make("shift", _EPOCH, make("make_duration", seconds)))

    return cases(m, timestamp, one)


@member("classmethod", datetime, "fromtimestamp")
def _fromtimestamp(m: Machine, cls: Value, timestamp: Value, tz: Value = NONE) -> Value:
    def in_zone(zone: Value) -> Value:
        if is_none(zone):
            m.may_raise(_LOCAL)
            return m.unknown(_LOCAL, types.DATETIME)
        return _since_epoch(m, timestamp, lambda utc: _in_zone(utc, zone))

    return cases(m, tz, in_zone)


@member("classmethod", datetime, "utcfromtimestamp")
def _utcfromtimestamp(m: Machine, cls: Value, timestamp: Value) -> Value:
    return _since_epoch(m, timestamp, lambda utc: Symbolic(make("with_offset", utc, NULL), types.DATETIME))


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
