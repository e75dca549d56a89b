"""Integers, floats, decimals, and integers written as keys."""

import math
from decimal import Decimal
from typing import TypeVar

from contractc.api import ir
from contractc_emitters.jsonschema.context import Context, in_words
from contractc_emitters.jsonschema.keywords import Schema, all_of, bound
from contractc_emitters.jsonschema.regexes import END, numeral_bound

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
    return {"pattern": f"^{guards}-?[0-9]+{END}"} | in_words(*words)


def sign_bound(*, lower: bool, inclusive: bool) -> Schema:
    """Compare a decimal with zero, whether it is a number or a string."""
    return bound(lower, 0, inclusive) | {"pattern": "^" + numeral_bound(Decimal(0), lower=lower, inclusive=inclusive)}


def decimal(node: ir.Decimal, context: Context) -> Schema:
    signs, guards, words, numeric = "", "", [], []
    unchecked, in_numbers = [], []
    for lower, limit in sides(node.min, node.max):
        value = Decimal(limit.value)
        words.append(bound_in_words(lower, limit))
        numeric.append(_number_bound(lower, value, limit.inclusive))
        if value == 0:
            signs += numeral_bound(value, lower=lower, inclusive=limit.inclusive)
        elif max(abs(value.adjusted()), len(value.as_tuple().digits)) <= _LONGEST_BOUND:
            guards += numeral_bound(value, lower=lower, inclusive=limit.inclusive)
        else:
            unchecked.append(words[-1])

    digits, places = node.max_digits, node.decimal_places
    if digits is not None:
        whole = max(digits - (places or 0), 0)
        words.append(f"at most {whole} digits{'' if places is None else ' before the point'}")
        guards += f"(?![+-]?0*[1-9][0-9]{{{whole}}})"
        if whole < 300:
            numeric.append({"exclusiveMinimum": -(10**whole), "exclusiveMaximum": 10**whole})
        if places is None or places > digits:
            # The lookahead keeps `0*` from giving back a leading zero, to be counted as a digit.
            guards += rf"(?![+-]?0*(?!0)(?:\.?[0-9]){{{digits}}}[0.]*[1-9])"
            in_numbers.append(f"at most {digits} digits")
    if places is not None:
        words.append(f"at most {places} decimal places")
        guards += rf"(?![^.]*\.[0-9]{{{places}}}0*[1-9])"
        if places:
            in_numbers.append(words[-1])
    if node.multiple_of is not None:
        words.append(f"a multiple of {node.multiple_of}")
        unchecked.append(words[-1])

    lost = [f"that a decimal is {' and '.join(unchecked)}"] if unchecked else []
    if guards:
        lost.append("the limits of a decimal that is written with an exponent")
    if in_numbers and node.numbers:
        lost.append(f"that a JSON number has {' and '.join(in_numbers)}")
    if lost:
        context.lose("decimal", ", nor ".join(lost))

    guards = f"(?:(?=.*[eE])|{guards})" if guards else ""
    text = {"type": "string", "pattern": f"^{signs}{guards}{_DECIMAL}{END}"} | in_words(*words)
    return (
        all_of(text | {"type": ["string", "integer" if places == 0 else "number"]}, *numeric) if node.numbers else text
    )


def _number_bound(lower: bool, value: Decimal, inclusive: bool) -> Schema:
    """The nearest float stands in for the bound, and is itself allowed if its shortest spelling is."""
    nearest = float(value)
    if math.isinf(nearest):
        return {}
    if value == value.to_integral_value():
        return bound(lower, int(value), inclusive)
    spelled = Decimal(repr(nearest))
    return bound(lower, nearest, inclusive if spelled == value else (spelled > value) == lower)
