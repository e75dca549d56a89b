"""Strings and numbers."""

import math
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any, get_args

from contractc import ir
from contractc.frontends.jsonschema.conjunctions import Conjunction, limits, said
from contractc.rules import call, const
from contractc.rules.sorts import INTEGER, STRING

_LABEL = "[A-Za-z0-9](?:[A-Za-z0-9-]{0,61}[A-Za-z0-9])?"
_POINTER = "(?:/(?:[^/~]|~[01])*)*"
# The characters of RFC 3986, without its grammar.
_URI = r"(?:[A-Za-z0-9._\~:/?#\[\]@!$\&'()*+,;=-]|%[0-9A-Fa-f]{2})*"

FORMATS: Mapping[str, ir.Type] = {
    "date": ir.Temporal("date"),
    "time": ir.Temporal("time", "required"),
    "date-time": ir.Temporal("datetime", "required"),
    "duration": ir.Temporal("duration"),
    "uri": ir.Url(),
    "iri": ir.Url(),
    "uri-reference": ir.String(patterns=(ir.Pattern(f"^{_URI}$"),)),
    "hostname": ir.String(max_length=253, patterns=(ir.Pattern(rf"^{_LABEL}(?:\.{_LABEL})*$"),)),
    "json-pointer": ir.String(patterns=(ir.Pattern(f"^{_POINTER}$"),)),
    "relative-json-pointer": ir.String(patterns=(ir.Pattern(f"^(?:0|[1-9][0-9]*)(?:#|{_POINTER})$"),)),
    "idn-email": ir.String(format="email"),
    # The IR's own, by the names that Pydantic gives them.
    **{name.replace("ip-", "ipvany").replace("-", ""): ir.String(format=name) for name in get_args(ir.Format)},
    "ipvanyaddress": ir.String(format="ip"),
}


def string(parts: Conjunction, *, needs_zones: bool) -> ir.Type:
    least, most = limits(parts, "Length")
    text = ir.String(least, most, tuple(dict.fromkeys(said(parts, "pattern"))))
    others = []
    for known in dict.fromkeys(FORMATS[name] for name in said(parts, "format") if name in FORMATS):
        if isinstance(known, ir.String) and not (known.format and text.format):
            longest = min((each for each in (text.max_length, known.max_length) if each is not None), default=None)
            text = ir.String(least, longest, text.patterns + known.patterns, text.format or known.format)
        else:
            others.append(
                replace(known, zone="optional") if isinstance(known, ir.Temporal) and not needs_zones else known
            )
    if others and isinstance(others[0], ir.Url) and text == ir.String(least if least == 1 else None, most):
        text, others[0] = ir.String(), ir.Url(max_length=most)  # No URL is empty.
    first, *rest = others if others and text == ir.String() else [text, *others]
    tests = (ir.Fits(ir.Var("value", STRING), each) for each in rest)
    return ir.checked(first, tuple(ir.Rule(test, "format", ("Invalid format",)) for test in tests))


def number(parts: Conjunction, *, is_whole: bool) -> ir.Type:
    low, high = _bound(parts, "minimum", 1), _bound(parts, "maximum", -1)
    steps = [Fraction(str(each)) for each in said(parts, "multipleOf")]
    step = steps and Fraction(math.lcm(*(s.numerator for s in steps)), math.gcd(*(s.denominator for s in steps)))
    if not is_whole:
        return ir.Number(low, high, (int(step) if step.denominator == 1 else float(step)) if step else None)
    if low and isinstance(low.value, float):
        low = ir.Bound(math.ceil(low.value))
    if high and isinstance(high.value, float):
        high = ir.Bound(math.floor(high.value))
    if not step or step.numerator == 1 or step.denominator == 1:
        return ir.Integer(low, high, step.numerator if step and step.numerator != 1 else None, floats=True)
    # The integers that are multiples of p/q are the multiples of p. A rule can name the step as it was written.
    test = call("eq", call("mod", ir.Var("value", INTEGER), const(step.numerator)), const(0))
    rule = ir.Rule(test, "multiple_of", (f"Must be a multiple of {float(step)}",))
    return ir.checked(ir.Integer(low, high, floats=True), (rule,))


def _bound(parts: Conjunction, keyword: str, sign: int) -> ir.Bound[Any] | None:
    bounds = [ir.Bound(value) for value in said(parts, keyword)]
    bounds += [ir.Bound(value, inclusive=False) for value in said(parts, f"exclusive{keyword.title()}")]
    return max(bounds, key=lambda bound: (sign * bound.value, not bound.inclusive), default=None)
