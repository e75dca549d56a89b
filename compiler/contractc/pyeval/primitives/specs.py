"""Format specs, as a message shows them."""

import re
from datetime import date, datetime, time
from decimal import Decimal
from numbers import Real

from contractc import ir
from contractc.pyeval import types
from contractc.rules import const
from contractc.rules.logic import ZERO, either, make

Parts = tuple[str | ir.Expr, ...]

_NUMERIC = re.compile(r"(?P<sign>\+?)(?P<zero>0?)(?P<width>\d?\d?)(?P<comma>,?)(d?|(\.(?P<places>\d))?(?P<kind>[f%]))")
_CALENDAR = {"%Y": "year", "%m": "month", "%d": "day"}
_CLOCK = {"%H": "hour", "%M": "minute", "%S": "second"}
_DIRECTIVES: dict[type | None, dict[str, str]] = {date: _CALENDAR, time: _CLOCK, datetime: _CALENDAR | _CLOCK}


def show(expr: ir.Expr, type_: types.Scalar, spec: str) -> Parts | None:
    """None for a spec that a rule cannot follow."""
    if type_.base in _DIRECTIVES:
        return _moment(expr, _DIRECTIVES[type_.base], spec)
    if type_.base in (int, float, Real, Decimal) and (found := _NUMERIC.fullmatch(spec.removeprefix(">"))):
        return _number(make("to_number", expr) if type_.base is Decimal else expr, found)
    if type_.base is str and (found := re.fullmatch(r"\.(\d+)s?", spec)):
        return (make("slice", expr, ZERO, const(int(found[1]))),)
    return None


def _number(number: ir.Expr, spec: re.Match[str]) -> Parts:
    is_percent, width = spec["kind"] == "%", int(spec["width"] or 0)
    is_negative, has_own_sign = make("lt", number, ZERO), bool(spec["sign"] or (spec["zero"] and width))
    number = make("abs", number) if has_own_sign else number
    if spec["kind"]:
        text = make("fixed", make("mul", number, const(100)) if is_percent else number, const(int(spec["places"] or 6)))
    else:
        text = make("text", number)
    text, width = make("grouped", text) if spec["comma"] else text, width - is_percent
    if has_own_sign:

        def signed(sign: str) -> ir.Expr:
            digits = make("pad_start", text, const(width - len(sign)), const("0")) if spec["zero"] else text
            return make("add", const(sign), digits)

        text = either(is_negative, signed("-"), signed(spec["sign"]))
    if width > 0 and not spec["zero"]:
        text = make("pad_start", text, const(width), const(" "))
    return (text, "%") if is_percent else (text,)


def _moment(moment: ir.Expr, directives: dict[str, str], spec: str) -> Parts | None:
    parts: list[str | ir.Expr] = []
    for piece in filter(None, re.split("(%.?)", spec)):
        if piece in directives:
            digits = make("text", make(directives[piece], moment))
            parts.append(digits if piece == "%Y" else make("pad_start", digits, const(2), const("0")))
        elif piece.startswith("%"):
            return None
        else:
            parts.append(piece)
    return tuple(parts) if "%" in spec else None
