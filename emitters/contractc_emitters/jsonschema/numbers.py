"""Integers, floats, decimals, and integers written as keys."""

import math
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple, TypeVar

from contractc.api import ir
from contractc_emitters.jsonschema.context import Context, in_words
from contractc_emitters.jsonschema.keywords import ANY, Schema, all_of, bound
from contractc_emitters.jsonschema.regexes import numeral_bound, one_line

T = TypeVar("T")

_DECIMAL = r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
_LONGEST_BOUND = 24
"""A bound's pattern grows with the square of its digits."""


def sides(low: ir.Bound[T] | None, high: ir.Bound[T] | None) -> list[tuple[bool, ir.Bound[T]]]:
    """The bounds that are there, each with whether it is the lower one."""
    return [(lower, limit) for lower, limit in ((True, low), (False, high)) if limit]


def bound_in_words(lower: bool, limit: ir.Bound[T]) -> str:
    words = ("at least", "above") if lower else ("at most", "below")
    return f"{words[not limit.inclusive]} {limit.value}"


def integer(node: ir.Integer) -> Schema:
    schema: Schema = {"type": "integer"}
    for lower, limit in sides(node.min, node.max):
        schema |= bound(lower, limit.value, limit.inclusive)
    return schema | {"multipleOf": abs(node.multiple_of)} if node.multiple_of else schema


def number(node: ir.Number, context: Context) -> Schema:
    schema: Schema = {"type": "number"}
    for lower, limit in sides(node.min, node.max):
        schema |= bound(lower, limit.value, limit.inclusive)
    if node.multiple_of:
        step = f"a multiple of {node.multiple_of}"
        context.lose("multiple-of", f"that a float is {step}: `multipleOf` allows no rounding error")
        schema |= in_words(step)
    return schema


def integer_key(node: ir.Integer, context: Context) -> Schema:
    limits = sides(node.min, node.max)
    guards = "".join(
        numeral_bound(Decimal(limit.value), lower=lower, inclusive=limit.inclusive, fractions=False)
        for lower, limit in limits
    )
    words = [bound_in_words(*side) for side in limits]
    if node.multiple_of and abs(node.multiple_of) != 1:
        words.append(f"a multiple of {node.multiple_of}")
        context.lose("multiple-of", f"that a key is {words[-1]}")
    return one_line(f"{guards}-?[0-9]+") | in_words(*words)


def sign_bound(*, lower: bool, inclusive: bool) -> Schema:
    """Compare a decimal with zero, whether it is a number or a string."""
    return bound(lower, 0, inclusive) | {"pattern": "^" + numeral_bound(Decimal(0), lower=lower, inclusive=inclusive)}


class _Limit(NamedTuple):
    """One constraint on a decimal, and as much of it as can be checked."""

    words: str
    guard: str = ""
    """A lookahead for a string. It knows nothing of exponents."""
    keywords: Schema = ANY
    """For a JSON number. `multipleOf` is never among them, as it refuses 19.99 for 0.01 in most validators."""
    is_sign: bool = False
    """Whether it compares with zero, which no exponent affects."""


def decimal(node: ir.Decimal, context: Context) -> Schema:
    spelling = one_line(_DECIMAL)
    if node.numbers:
        spelling["type"] = ["string", "number"]
        schema = context.format("decimal-value", "A decimal, in a string or as a number.", spelling)
    else:
        schema = context.format("decimal-string", "A decimal in a string, such as 12.50 or 1E-8.", spelling)
    limits = list(_limits(node))
    if unchecked := [limit.words for limit in limits if not limit.guard]:
        context.lose("decimal", f"that a decimal is {' and '.join(unchecked)}")
    signs = "".join(limit.guard for limit in limits if limit.is_sign)
    if guards := "".join(limit.guard for limit in limits if not limit.is_sign):
        digits = "" if node.max_digits is None and not node.decimal_places else ", or the places of a JSON number"
        context.lose("decimal", f"the limits of a decimal that is written with an exponent{digits}")
        guards = f"(?:.*[eE]|{guards})"
    return all_of(
        schema,
        context.guard(signs + guards, "the limits of a decimal in a string"),
        *(limit.keywords for limit in limits if node.numbers),
        in_words(*(limit.words for limit in limits)),
    )


def _limits(node: ir.Decimal) -> Iterator[_Limit]:
    for lower, limit in sides(node.min, node.max):
        value = Decimal(limit.value)
        is_short = not value or max(abs(value.adjusted()), len(value.as_tuple().digits)) <= _LONGEST_BOUND
        guard = numeral_bound(value, lower=lower, inclusive=limit.inclusive) if is_short else ""
        yield _Limit(bound_in_words(lower, limit), guard, _number_bound(lower, value, limit.inclusive), not value)
    digits, places = node.max_digits, node.decimal_places
    if digits is not None:
        whole = max(digits - (places or 0), 0)
        size = Decimal(10) ** whole
        keywords = _number_bound(True, -size, False) | _number_bound(False, size, False)
        if places is None or places > digits:
            # The inner lookahead keeps `0*` from giving back a leading zero, to be counted as a digit.
            guard = rf"(?![+-]?0*(?!0)(?:\.?[0-9]){{{digits}}}[0.]*[1-9])"
            yield _Limit(f"at most {digits} digits", guard)
        yield _Limit(f"at most {whole} digits before the point", f"(?![+-]?0*[1-9][0-9]{{{whole}}})", keywords)
    if places is not None:
        keywords = ANY if places else {"type": ["string", "integer"]}
        yield _Limit(f"at most {places} decimal places", rf"(?![^.]*\.[0-9]{{{places}}}0*[1-9])", keywords)
    if node.multiple_of is not None:
        yield _Limit(f"a multiple of {node.multiple_of}")


def _number_bound(lower: bool, value: Decimal, inclusive: bool) -> Schema:
    """The nearest float stands in for the bound, and is itself allowed if its shortest spelling is."""
    nearest = float(value)
    if math.isinf(nearest):
        return {}
    if value == value.to_integral_value():
        return bound(lower, int(value), inclusive)
    spelled = Decimal(repr(nearest))
    return bound(lower, nearest, inclusive if spelled == value else (spelled > value) == lower)
