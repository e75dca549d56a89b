"""The corpus's operations, each as a type whose rule compares the operation's result with a field.

An operation has groups of operands, and every combination of a group's values is tried. An operand is the name of a
shared one, a sort with its values, a constant expression, or for `cast` the sort alone.
"""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import Any

from contractc import ir, reference
from contractc.ir import codec
from contractc.rules import call, cast, const, each, get, item_of
from contractc.rules.operations import CORE, OPERATIONS
from contractc.rules.sorts import ANY, BOOLEAN, STRING
from contractc.testing.corpus import document
from contractc.testing.corpus.types import Entry

_VALUE = ir.Var("value", ir.Sort("object"))
_EXPECTED = ir.Field("expected", "expected", ir.Unknown())
_SAME = ir.Field("same", "same", ir.Boolean())
_TYPES: dict[str, ir.Type] = {
    **{node.kind: node for node in (ir.Boolean(), ir.Integer(), ir.Number(), ir.Decimal(), ir.String())},
    **{node.unit: node for node in map(ir.Temporal, ("date", "time", "datetime", "duration"))},  # type: ignore[arg-type]
}


@dataclass(frozen=True)
class Vector:
    """One group of operands."""

    op: str
    number: int
    fields: tuple[ir.Field, ...]
    """One for each operand that arrives as data."""
    result: ir.Expr
    rows: list[dict[str, Any]]
    """The fields' values, with the result under `expected` if there is an answer."""

    @property
    def name(self) -> str:
        return f"{self.op.replace('_', '').capitalize()}{self.number + 1:02}"

    def as_spelled(self) -> tuple[ir.Expr, ir.Expr]:
        """The result and what is expected, to compare as JSON. A decimal's trailing zeros are left to the target."""
        expected = get(_VALUE, _EXPECTED, ANY)
        if self.result.sort.kind == "decimal":
            return self.result, cast(expected, ir.Sort("decimal", nullable=True))
        return cast(self.result, ANY), expected

    def entry(self) -> Entry:
        """Valid where `same` says rightly whether the result is as expected. With no answer, neither does."""
        if self.op in CORE:  # With no cast, which an emitter of API version 1 is not given.
            sort = replace(self.result.sort, nullable=True)
            expected = replace(_EXPECTED, type=_type(sort))
            pair: tuple[ir.Expr, ir.Expr] = self.result, get(_VALUE, expected, sort)
        else:
            expected, pair = _EXPECTED, self.as_spelled()
        rule = ir.Rule(call("eq", call("eq", *pair), get(_VALUE, _SAME, BOOLEAN)), self.op, ("not as expected",))
        type_ = ir.Checked(ir.Object((*self.fields, expected, _SAME)), (rule,))

        answered = [row for row in self.rows if "expected" in row]
        # JSON has no infinity, so such a result is only shown to be something other than null.
        valid = [
            row | ({"expected": None, "same": False} if row["expected"] in (math.inf, -math.inf) else {"same": True})
            for row in answered
        ]
        unanswered = (row | {"expected": None} for row in self.rows if "expected" not in row)
        invalid = [row | {"same": same} for row in unanswered for same in (True, False)]
        return Entry(self.name, type_, valid, [valid[0] | {"same": not valid[0]["same"]}, *invalid])


@cache
def vectors() -> list[Vector]:
    written = document("operations")
    return [
        _vector(op, number, [written["operands"][one] if isinstance(one, str) else one for one in group])
        for op, groups in written["operations"].items()
        for number, group in enumerate(groups)
    ]


def _vector(op: str, number: int, operands: list[dict[str, Any]]) -> Vector:
    fields, columns, args = [], {}, list[ir.Expr]()
    for key, operand in zip("abcd", operands, strict=False):
        if "values" in operand:
            sort = codec.read(ir.Sort, operand["sort"])
            fields.append(ir.Field(key, key, _type(sort)))
            columns[key] = operand["values"]
            is_set = sort.kind == "set"
            read = get(_VALUE, fields[-1], replace(sort, kind="list") if is_set else sort)
            args.append(call("to_set", read) if is_set else read)
        elif "kind" in operand:
            args.append(codec.read(ir.Const | ir.Regex, operand))
    made = ir.Call(op, tuple(args), codec.read(ir.Sort, operands[1]["sort"])) if op == "cast" else call(op, *args)
    result = _observed(made)
    rows = [dict(zip(columns, row, strict=True)) for row in product(*columns.values())]
    for row in rows:
        with suppress(reference.NoAnswer):
            row["expected"] = reference.evaluate(result, {"value": row})
    return Vector(op, number, tuple(fields), result, rows)


def _type(sort: ir.Sort) -> ir.Type:
    plain = _TYPES.get(sort.kind, ir.Unknown())
    if sort.item:
        plain = ir.Map(ir.String(), _type(sort.item)) if sort.kind == "map" else ir.Array(_type(sort.item))
    return ir.union(plain, ir.Null()) if sort.nullable else plain


def _observed(result: ir.Call) -> ir.Expr:
    """The result as something that is JSON, and the same on every run."""
    if OPERATIONS[result.op].reads_clock:
        zoned = [call("has_zone", result)] if result.sort.kind == "datetime" else []
        return call("list", call("gt", call("year", result), const(2020)), *zoned)
    if result.sort.kind == "set":
        first = result.args[0]
        items = first if result.op == "to_set" else call("append", ir.operands(first)[0], result.args[1])
        return each("map", "item", items, call("contains", result, item_of("item", items)))
    if result.op == "split_url":
        return call("list", *(ir.Get(result, key, STRING) for key in ("scheme", "netloc", "path", "query", "fragment")))
    return result
