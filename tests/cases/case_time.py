"""Dates, clock times, instants and durations."""

from datetime import date, datetime, time, timedelta, timezone

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, FutureDate, NaiveDatetime, PastDatetime


class LogLine(BaseModel):
    at: datetime


class PaymentCapture(BaseModel):
    captured_at: AwareDatetime


class WallClockAlarm(BaseModel):
    rings_at: NaiveDatetime


class Birthday(BaseModel):
    born: date


class FiscalEntry(BaseModel):
    booked: date = Field(ge=date(2024, 4, 1), lt=date(2025, 4, 1))


class EmbargoedStory(BaseModel):
    publish_at: AwareDatetime = Field(gt=datetime(2025, 1, 1, tzinfo=timezone.utc))


class OpeningHour(BaseModel):
    opens: time
    last_entry: time = Field(default=time(17), le=time(17, 30))


class CacheLifetime(BaseModel):
    lifetime: timedelta


class RetryDelay(BaseModel):
    delay: timedelta = Field(gt=timedelta(0), le=timedelta(hours=1))


class LapResult(BaseModel):
    model_config = ConfigDict(ser_json_timedelta="float")

    elapsed: timedelta
    raced_on: date = date(2024, 6, 1)


class MetricPoint(BaseModel):
    model_config = ConfigDict(ser_json_temporal="milliseconds")

    at: datetime
    day: date = date(2024, 1, 1)
    clock: time = time(6, 30)
    window: timedelta = timedelta(minutes=5)


class Warranty(BaseModel):
    bought_at: PastDatetime
    expires: FutureDate


SAMPLES: dict[type[BaseModel], list[object]] = {
    LogLine: [
        {"at": "2024-05-01T12:00:00Z"},
        {"at": "2024-05-01T12:00:00"},
        {"at": "2024-05-01T12:00:00.123456+05:30"},
        {"at": "2024-05-01T12:00"},
        {"at": "2024-05-01T12:00:00.123456789Z"},
        {"at": "2024-02-30T12:00:00Z"},
        {"at": "2024-05-01T24:00:00Z"},
        {"at": "2016-12-31T23:59:60Z"},
        {"at": "0000-01-01T00:00:00Z"},
        {"at": "2024-05-01T12:00:00+24:00"},
        {"at": "yesterday"},
        {"at": None},
    ],
    PaymentCapture: [
        {"captured_at": "2024-05-01T12:00:00Z"},
        {"captured_at": "2024-05-01T12:00:00-08:00"},
        {"captured_at": "2024-05-01T12:00+02:00"},
        {"captured_at": "2024-05-01T12:00:00"},
        {"captured_at": "2024-05-01"},
        {"captured_at": "2024-05-01T12:00:00Z\n"},
        {"captured_at": True},
    ],
    WallClockAlarm: [
        {"rings_at": "2024-03-31T02:30:00"},
        {"rings_at": "2024-03-31T07:00:00.5"},
        {"rings_at": "2024-03-31T07:00:00Z"},
        {"rings_at": "2024-03-31T07:00:00+00:00"},
        {"rings_at": "2024-03-31T07:60:00"},
    ],
    Birthday: [
        {"born": "2000-02-29"},
        {"born": "0001-01-01"},
        {"born": "9999-12-31"},
        {"born": "1900-02-29"},
        {"born": "2023-04-31"},
        {"born": "0000-06-15"},
        {"born": "2023-1-5"},
        {"born": "2023-W01-1"},
        {"born": "20230105"},
        {"born": "2023-01-05T10:00:00Z"},
        {"born": "٢٠٢٣-٠١-٠٥"},
    ],
    FiscalEntry: [
        {"booked": "2024-04-01"},
        {"booked": "2025-03-31"},
        {"booked": "2024-03-31"},
        {"booked": "2025-04-01"},
        {"booked": "2025-02-29"},
    ],
    EmbargoedStory: [
        {"publish_at": "2025-01-01T00:00:01Z"},
        {"publish_at": "2025-01-01T00:00:00.000001Z"},
        {"publish_at": "2024-12-31T20:00:00-05:00"},
        {"publish_at": "2025-01-01T00:00:00Z"},
        {"publish_at": "2025-01-01T00:00:00.000Z"},
        {"publish_at": "2025-01-01T01:00:00+02:00"},
        {"publish_at": "2026-01-01T00:00:00"},
    ],
    OpeningHour: [
        {"opens": "09:00"},
        {"opens": "09:00:00"},
        {"opens": "23:59:59.999999"},
        {"opens": "09:00:00Z"},
        {"opens": "09:00:00+01:00"},
        {"opens": "24:00:00"},
        {"opens": "9:00"},
        {"opens": "09"},
        {"opens": "09:00", "last_entry": "17:30:00.000"},
        {"opens": "09:00", "last_entry": "17:30:01"},
    ],
    CacheLifetime: [
        {"lifetime": "PT30S"},
        {"lifetime": "P1DT2H3M4.5S"},
        {"lifetime": "-PT15M"},
        {"lifetime": "P2W"},
        {"lifetime": "P400D"},
        {"lifetime": "PT0S"},
        {"lifetime": "PT1H5S"},
        {"lifetime": "P"},
        {"lifetime": "PT5X"},
        {"lifetime": "an hour"},
        {"lifetime": None},
    ],
    RetryDelay: [
        {"delay": "PT1H"},
        {"delay": "PT60M"},
        {"delay": "PT0.001S"},
        {"delay": "PT3601S"},
        {"delay": "PT0S"},
        {"delay": "-PT1S"},
        {"delay": "P1D"},
    ],
    LapResult: [
        {"elapsed": "PT1M23.456S"},
        {"elapsed": "PT2M", "raced_on": "2024-07-07"},
        {"elapsed": "fast"},
        {"elapsed": [83]},
    ],
    MetricPoint: [
        {"at": "2024-05-01T12:00:00Z"},
        {"at": "1969-12-31T23:59:59.0005Z", "day": "1960-01-01", "clock": "00:00:01", "window": "PT0.5S"},
        {"at": "2024-13-01T12:00:00Z"},
        {"at": "2024-05-01T12:00:00Z", "window": "soon"},
    ],
    Warranty: [
        {"bought_at": "2001-01-01T00:00:00Z", "expires": "2999-01-01"},
        {"bought_at": "2001-01-01T00:00:00", "expires": "2500-06-30"},
        {"bought_at": "2999-01-01T00:00:00Z", "expires": "2999-01-01"},
        {"bought_at": "2001-01-01T00:00:00Z", "expires": "2002-01-01"},
    ],
}
