"""Dates, times and durations. Of their formats only `date` is safe: the others refuse values that models send."""

from datetime import datetime, time

from contractc.api import ir
from contractc_emitters.jsonschema.context import Context, in_words
from contractc_emitters.jsonschema.keywords import Schema, all_of
from contractc_emitters.jsonschema.numbers import bound_in_words, sides
from contractc_emitters.jsonschema.regexes import moment_bound, one_line

_DAY = "(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)"
_FOURS = "(?:0[48]|[2468][048]|[13579][26])"
_DATE = f"(?:[0-9]{{4}}-{_DAY}|(?:[0-9]{{2}}{_FOURS}|{_FOURS}00)-02-29)"
_YEAR_ZERO = "^0000"
_CLOCK = "(?:[01][0-9]|2[0-3]):[0-5][0-9]"
_TIME = rf"{_CLOCK}(?::[0-5][0-9](?:\.[0-9]+)?)?"
_ZONE = f"(?:Z|[+-]{_CLOCK})"
_AMOUNT = r"[0-9]+(?:\.[0-9]+)?"
_DURATION = f"[+-]?P(?:{_AMOUNT}[YMWD])*(?:T(?:{_AMOUNT}[HMS])*)?"
_NO_AMOUNT, _EARLY_FRACTION = "PT?$", r"\.[0-9]*[A-Z]T?[0-9]"

_ZONES = {
    "optional": ("", "with or without a time zone", f"{_ZONE}?"),
    "required": ("-zoned", "with a time zone", _ZONE),
    "forbidden": ("-local", "without a time zone", ""),
}


def temporal(node: ir.Temporal, context: Context) -> Schema:
    schema = _spelling(node, context)
    guards, words, lost = "", [], []
    for lower, limit in sides(node.min, node.max):
        words.append(bound_in_words(lower, limit))
        if wall_clock := _wall_clock(node, limit.value):
            guards += moment_bound(wall_clock, lower=lower, inclusive=limit.inclusive)
        else:
            lost.append(words[-1])
    if node.when:
        words.append(f"in the {node.when}")
        lost.append(words[-1])
    if lost:
        context.lose("time-bound", f"that a {node.unit} is {' and '.join(lost)}")
    return all_of(schema, context.guard(guards, f"the bounds of a {node.unit}"), in_words(*words))


def _spelling(node: ir.Temporal, context: Context) -> Schema:
    if node.unit == "date":
        return context.format(
            "iso-date", "A date, such as 2024-02-29.", {"format": "date"} | one_line(_DATE, _YEAR_ZERO)
        )
    if node.unit == "duration":
        keywords = one_line(_DURATION, _NO_AMOUNT, _EARLY_FRACTION)
        return context.format("iso-duration", "A duration, such as P1DT2H30M.", keywords)
    suffix, zone_words, zone = _ZONES[node.zone]
    clock = f"09:30:00{zone and 'Z'}"
    if node.unit == "time":
        return context.format(f"iso-time{suffix}", f"A time {zone_words}, such as {clock}.", one_line(_TIME + zone))
    description = f"A date and time {zone_words}, such as 2024-02-29T{clock}."
    return context.format(f"iso-datetime{suffix}", description, one_line(f"{_DATE}T{_TIME}{zone}", _YEAR_ZERO))


def _wall_clock(node: ir.Temporal, text: str) -> str | None:
    """A bound written out in full, if values compare with it digit by digit."""
    if node.unit in ("date", "duration"):
        return text if node.unit == "date" else None
    moment = time.fromisoformat(text) if node.unit == "time" else datetime.fromisoformat(text)
    if moment.tzinfo and node.zone != "forbidden":
        return None
    return moment.replace(tzinfo=None).isoformat(timespec="microseconds")
