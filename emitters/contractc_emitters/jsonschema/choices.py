"""Tests whose operands depend on other tests, taken apart into ones that may have keywords."""

import operator
from dataclasses import replace

from contractc.api import ir

_BOOLEAN = ir.Sort("boolean")
_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
_NO_ANSWER = ir.Const(ir.Json("null"), ir.Sort("boolean", nullable=True))
_LARGEST_TABLE = 64


def by_cases(test: ir.Expr) -> ir.Expr | None:
    """`n <= (1 if free else 5)` as `n <= 1 if free else n <= 5`, and a comparison of constants as its answer."""
    if not (isinstance(test, ir.Call) and test.op in _COMPARISONS):
        return None
    for side, operand in enumerate(test.args):

        def given(value: ir.Expr, side: int = side) -> ir.Expr:
            return replace(test, args=(*test.args[:side], value, *test.args[side + 1 :]))

        match operand:
            case ir.Call("if", (condition, then, otherwise)):
                return ir.Call("if", (condition, given(then), given(otherwise)), _BOOLEAN)
            case ir.Call("index", (ir.Const(table, ir.Sort("map")), key)) if len(table.value) <= _LARGEST_TABLE:
                rest: ir.Expr = _NO_ANSWER
                for name, entry in reversed(table.value.items()):
                    is_key = ir.Call("eq", (key, ir.Const(ir.Json.of(name), ir.Sort("string"))), _BOOLEAN)
                    rest = ir.Call("if", (is_key, given(ir.Const(ir.Json.of(entry), operand.sort)), rest), _BOOLEAN)
                return rest
    return _worked_out(test)


def _worked_out(test: ir.Call) -> ir.Expr | None:
    a, b = test.args
    if not (isinstance(a, ir.Const) and isinstance(b, ir.Const)):
        return None
    kinds = {side.sort.kind for side in (a, b) if side.value.text != "null"}
    if not (kinds <= {"integer", "number"} or kinds == {"string"}):
        return None
    try:
        return ir.Const(ir.Json.of(getattr(operator, test.op)(a.value.value, b.value.value)), _BOOLEAN)
    except TypeError:
        return _NO_ANSWER


def counted(test: ir.Expr) -> tuple[list[ir.Expr], list[bool]] | None:
    """For a test of how many tests hold: those, and its answer for each count from 0."""
    match test:
        case ir.Call(op, (ir.Call("add") as total, ir.Const(limit, ir.Sort("integer")))) if op in _COMPARISONS:
            if tests := _addends(total):
                return tests, [getattr(operator, op)(count, limit.value) for count in range(len(tests) + 1)]
    return None


def _addends(total: ir.Expr) -> list[ir.Expr]:
    """Empty unless each is `1 if test else 0`."""
    match total:
        case ir.Call("if", (test, ir.Const(ir.Json("1")), ir.Const(ir.Json("0")))):
            return [test]
        case ir.Call("add", (left, right)) if (first := _addends(left)) and (rest := _addends(right)):
            return first + rest
    return []
