"""Arithmetic. It is exact on integers of any size and on decimals, which meet only decimals and integers."""

import math
import operator
from collections.abc import Callable
from decimal import Decimal

from contractc import ir
from contractc.rules.operations.logic import ZONES_DIFFER
from contractc.rules.operations.row import Failure, Operation, Signature, constant, of, takes
from contractc.rules.sorts import DURATION, INTEGER, NUMBER, STRING, arithmetic


def _add(a: ir.Sort, b: ir.Sort) -> ir.Sort | None:
    return STRING if a.kind == b.kind == "string" else arithmetic(a, b)


def _subtract(a: ir.Sort, b: ir.Sort) -> ir.Sort | None:
    return DURATION if a.kind == b.kind and a.kind in ("date", "datetime") else arithmetic(a, b)


def _by_zero(call: Callable[..., ir.Expr], _: ir.Expr, divisor: ir.Expr) -> ir.Expr:
    return call("eq", divisor, constant(0, "integer"))


def _places(number: Decimal) -> int:
    _, digits, exponent = number.as_tuple()
    zeros = len(digits) - len(bytes(digits).rstrip(b"\0"))
    return max(0, -int(exponent) - zeros) if number else 0


def _of_floats(sort: ir.Sort) -> ir.Sort | None:
    return NUMBER if sort.kind == "list" and sort.item and sort.item.kind == "number" else None


def _compensated_sum(numbers: list[float]) -> float:
    total = error = 0.0
    for number in numbers:
        large, small = (total, number) if abs(total) >= abs(number) else (number, total)
        total += number
        error += (large - total) + small
    return total + error if math.isfinite(error) else total


_BY_ZERO = Failure(ZeroDivisionError, _by_zero)
_SIGN = Signature(1, "a number", arithmetic)
_WHOLE_DIVISION = takes(
    "integer|number, integer|number", lambda *s: arithmetic(*s) or NUMBER, "two numbers, neither a decimal"
)

ROWS = {
    "add": Operation(
        "The sum, or two strings joined.", Signature(2, "two numbers or two strings", _add), of(operator.add)
    ),
    "sub": Operation(
        "The difference. That of two dates or datetimes is a duration.",
        Signature(2, "two numbers, two dates or two datetimes", _subtract),
        of(operator.sub),
        ZONES_DIFFER,
    ),
    "mul": Operation(
        "The product.", Signature(2, "two numbers (but not a decimal and a float)", arithmetic), of(operator.mul)
    ),
    "div": Operation(
        "The quotient.",
        takes("integer|number, integer|number", NUMBER, "two numbers, neither a decimal"),
        of(operator.truediv),
        _BY_ZERO,
    ),
    "floordiv": Operation("The quotient, rounded down.", _WHOLE_DIVISION, of(operator.floordiv), _BY_ZERO),
    "mod": Operation("The remainder, with the sign of the divisor.", _WHOLE_DIVISION, of(operator.mod), _BY_ZERO),
    "round": Operation(
        "The nearest integer, with halves going to the even one.",
        takes("integer|number", INTEGER, "a number that is not a decimal"),
        of(round),
    ),
    "neg": Operation("The number with the other sign.", _SIGN, of(operator.neg)),
    "abs": Operation("The number without its sign.", _SIGN, of(abs)),
    "round_to": Operation(
        "A number rounded to some decimal places, zero or more, as by Python's `round`.",
        takes("number, integer", NUMBER),
        of(round),
    ),
    "compensated_sum": Operation(
        "The total by Neumaier's method, which is Python's `sum` from 3.12 on.",
        Signature(1, "a list of numbers that are not decimals", _of_floats),
        of(_compensated_sum),
    ),
    "to_number": Operation("The nearest floating-point number.", takes("decimal", NUMBER), of(float)),
    "exponent": Operation(
        "A decimal's exponent as it is written: -2 for 1.50.",
        takes("decimal", INTEGER),
        of(lambda number: number.as_tuple().exponent),
    ),
    "decimal_places": Operation(
        "How many digits a decimal has after its point, without trailing zeros.", takes("decimal", INTEGER), of(_places)
    ),
}
