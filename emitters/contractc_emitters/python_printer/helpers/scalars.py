"""Shapes of numbers, booleans, literals and bytes."""

import decimal
import operator
import re
from collections.abc import Callable
from typing import Any

from .issues import Issues, Memo, Shape, fault, wrong_type
from .values import is_among


class Anything(Shape):
    def issues(self, value: Any, memo: Memo) -> Issues:
        return []


class Nothing(Shape):
    def issues(self, value: Any, memo: Memo) -> Issues:
        return fault("type", "No value is allowed here")


class Null(Shape):
    def issues(self, value: Any, memo: Memo) -> Issues:
        return [] if value is None else wrong_type("null")


class Boolean(Shape):
    def issues(self, value: Any, memo: Memo) -> Issues:
        return [] if type(value) is bool else wrong_type("a boolean")


class OneOf(Shape):
    def __init__(self, *choices: object) -> None:
        self.choices = choices

    def issues(self, value: Any, memo: Memo) -> Issues:
        if is_among(value, self.choices):
            return []
        return fault("literal", f"Expected {' or '.join(map(repr, self.choices))}")


BOUNDS = {
    "ge": (operator.ge, "too_small", "at least"),
    "gt": (operator.gt, "too_small", "greater than"),
    "le": (operator.le, "too_large", "at most"),
    "lt": (operator.lt, "too_large", "less than"),
}


def bound_issues(bounds: dict[str, Any], pair: Callable[[Any], tuple[Any, Any]]) -> Issues:
    """`pair` takes a bound, and gives the value and that bound in a form that compares."""
    issues = []
    for name, bound in bounds.items():
        holds, code, words = BOUNDS[name]
        if not holds(*pair(bound)):
            issues += fault(code, f"Must be {words} {bound}")
    return issues


def size_issues(size: int, unit: str, least: int, most: int | None) -> Issues:
    if size < least:
        return fault("too_short", f"Must have at least {least} {unit}{'s' * (least != 1)}")
    if most is not None and size > most:
        return fault("too_long", f"Must have at most {most} {unit}{'s' * (most != 1)}")
    return []


class Integer(Shape):
    def __init__(self, *, multiple_of: int = 1, **bounds: int) -> None:
        self.multiple_of = multiple_of
        self.bounds = bounds

    def issues(self, value: Any, memo: Memo) -> Issues:
        if type(value) is not int:
            return wrong_type("an integer")
        issues = bound_issues(self.bounds, lambda bound: (value, bound))
        if value % self.multiple_of:
            issues += fault("multiple_of", f"Must be a multiple of {self.multiple_of}")
        return issues


class WholeNumber(Integer):
    """As JSON Schema's integers, among which is 1.0."""

    def issues(self, value: Any, memo: Memo) -> Issues:
        return super().issues(
            int(value) if type(value) is float and value % 1 == 0 else value, memo
        )


def is_multiple(value: float, step: float) -> bool:
    """Within 1e-9, so that 0.3 is a multiple of 0.1."""
    try:
        return abs(value - round(value / step) * step) <= 1e-9
    except (ArithmeticError, ValueError):
        return False


class Number(Shape):
    def __init__(self, *, multiple_of: float | None = None, **bounds: float) -> None:
        self.multiple_of = multiple_of
        self.bounds = bounds

    def issues(self, value: Any, memo: Memo) -> Issues:
        if type(value) not in (int, float):
            return wrong_type("a number")
        issues = bound_issues(self.bounds, lambda bound: (value, bound))
        if self.multiple_of and not is_multiple(value, self.multiple_of):
            issues += fault("multiple_of", f"Must be a multiple of {self.multiple_of}")
        return issues


DECIMAL = re.compile(r"[+-]?(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")


def to_decimal(value: Any) -> Any:
    """A float is read as it is written, so 0.3 is exactly 0.3."""
    return (
        None if value is None else decimal.Decimal(repr(value) if type(value) is float else value)
    )


def significand(number: decimal.Decimal) -> tuple[tuple[int, ...], int]:
    """The digits without trailing zeros, and the power of ten that they are scaled by."""
    _, digits, exponent = number.as_tuple()
    kept = len(bytes(digits).rstrip(b"\0"))
    return (digits[:kept], int(exponent) + len(digits) - kept) if kept else ((0,), 0)


def is_decimal_multiple(number: decimal.Decimal, step: decimal.Decimal) -> bool:
    """Exact, and quick even for a huge exponent."""
    (digits, exponent), (step_digits, step_exponent) = significand(number), significand(step)
    if not number or not step or exponent < step_exponent:
        return not number
    modulus, remainder = int(decimal.Decimal((0, step_digits, 0))), 0
    for digit in digits:
        remainder = (remainder * 10 + digit) % modulus
    return remainder * pow(10, exponent - step_exponent, modulus) % modulus == 0


class Decimal(Shape):
    """A finite decimal in a string or, with `numbers`, a JSON number."""

    def __init__(
        self,
        *,
        multiple_of: str | None = None,
        max_digits: int | None = None,
        decimal_places: int | None = None,
        numbers: bool = True,
        **bounds: str,
    ) -> None:
        self.multiple_of = multiple_of
        self.max_digits = max_digits
        self.decimal_places = decimal_places
        self.kinds = (str, int, float) if numbers else (str,)
        self.bounds = bounds

    def issues(self, value: Any, memo: Memo) -> Issues:
        if type(value) not in self.kinds:
            return wrong_type("a decimal")
        try:
            number = (
                to_decimal(value) if type(value) is not str or DECIMAL.fullmatch(value) else None
            )
        except ArithmeticError:
            number = None
        if number is None or not number.is_finite():
            return fault("format", "Expected a decimal")
        issues = bound_issues(self.bounds, lambda bound: (number, to_decimal(bound)))
        if self.multiple_of and not is_decimal_multiple(number, to_decimal(self.multiple_of)):
            issues += fault("multiple_of", f"Must be a multiple of {self.multiple_of}")
        return issues + self.digit_issues(number)

    def digit_issues(self, number: decimal.Decimal) -> Issues:
        digits, exponent = significand(number)
        whole, places = max(len(digits) + exponent, 0), max(-exponent, 0)
        if not number and number.adjusted() < 0:
            whole = 0
        if self.decimal_places is not None and places > self.decimal_places:
            return fault(
                "decimal_places", f"Must have at most {self.decimal_places} decimal places"
            )
        if (
            self.max_digits is not None
            and whole + (self.decimal_places or places) > self.max_digits
        ):
            reserved = (
                f", {self.decimal_places} of them after the point" if self.decimal_places else ""
            )
            return fault("max_digits", f"Must fit in {self.max_digits} digits{reserved}")
        return []


# A final group of two or three characters has four or two bits to spare.
ENCODINGS = {
    "hex": r"(?:[0-9A-Fa-f]{2})*+",
    "base64": (
        r"(?=[^+/]*+\Z|[^_-]*+\Z)(?:[\w+/-]{4})*+"
        r"(?:[\w+/-][AQgw]={0,2}|[\w+/-]{2}[AEIMQUYcgkosw048]=?)?"
    ),
    "base64-padded": r"(?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?",
    "base64url-padded": r"(?:[\w+/-]{4})*+(?:[\w+/-]{2}==|[\w+/-]{3}=)?",
}


class Bytes(Shape):
    """Bytes in a string. Lengths count the decoded bytes."""

    def __init__(
        self, encoding: str = "utf8", *, min_length: int = 0, max_length: int | None = None
    ) -> None:
        self.encoding = encoding
        self.lengths = min_length, max_length

    def issues(self, value: Any, memo: Memo) -> Issues:
        if type(value) is not str:
            return wrong_type("a string")
        if self.encoding == "utf8":
            size = len(value.encode(errors="surrogatepass"))
        elif re.fullmatch(ENCODINGS[self.encoding], value, re.ASCII):
            size = len(value) // 2 if self.encoding == "hex" else len(value.rstrip("=")) * 3 // 4
        else:
            return fault("format", f"Expected bytes as {self.encoding}")
        return size_issues(size, "byte", *self.lengths)
