"""Types and values that every printer of rules is held to. The reference interpreter judges them.

Emit `contract(VECTORS)` or `contract(PROGRAMS)`, validate each of `probes(...)` with the type that it names, and give
the issues to `disagreements`.
"""

import math
from contextlib import suppress
from itertools import product

from contractc import ir, reference
from contractc.rules import call, cast, const, each, get, item_of
from contractc.rules.operations import OPERATIONS
from contractc.rules.sorts import ANY, DECIMAL, STRING, TEMPORAL
from tests.rules.operands import OPERANDS, Column
from tests.rules.programs import OWN_CODES, PROGRAMS, Sample

__all__ = ["PROGRAMS", "VECTORS", "Sample", "contract", "disagreements", "probes"]

_VALUE = ir.Var("value", ir.Sort("object"))
_EXPECTED = ir.Field("expected", "expected", ir.Unknown())
_SCALARS = {
    "boolean": ir.Boolean,
    "integer": ir.Integer,
    "number": ir.Number,
    "decimal": ir.Decimal,
    "string": ir.String,
}


def contract(samples):
    return ir.Contract(
        tuple(ir.Definition(n, f"made:{n}", n, n, "made", type_, ("input", "output")) for n, type_, _ in samples)
    )


def probes(samples):
    """Each type's name with each of its values."""
    return [(sample.name, value) for sample in samples for value in sample.values]


def disagreements(samples, answers):
    """`answers` has, for each probe, the path and message of every issue. A target words its types' issues itself."""
    definitions, found = contract(samples).by_id, []
    for (name, value), answer in zip(probes(samples), answers, strict=True):
        issues = reference.issues(ir.Ref(name), value, definitions)
        given = {(tuple(path), message) for path, message in answer}
        own = {(issue.path, issue.message) for issue in issues if issue.code in OWN_CODES}
        worded = {issue.path for issue in issues if issue.code not in OWN_CODES}
        if not own <= given or {path for path, _ in given - own} != worded:
            found.append(f"{name} on {value!r}: {sorted(given, key=str)}, not {issues}")
    return found


def _type(sort):
    if sort.item:
        plain = ir.Map(ir.String(), _type(sort.item)) if sort.kind == "map" else ir.Array(_type(sort.item))
    else:
        plain = ir.Temporal(sort.kind) if sort.kind in TEMPORAL else _SCALARS.get(sort.kind, ir.Unknown)()
    return ir.union(plain, ir.Null()) if sort.nullable else plain


def _operand(field, sort):
    if sort.kind == "set":
        return call("to_set", get(_VALUE, field, ir.Sort("list", sort.item, sort.nullable)))
    return get(_VALUE, field, sort)


def _observed(op, result, args):
    """The result as something that is JSON, and the same on every run."""
    if OPERATIONS[op].reads_clock:
        zoned = [call("has_zone", result)] if result.sort.kind == "datetime" else []
        return call("list", call("gt", call("year", result), const(2020)), *zoned)
    if result.sort.kind == "set":
        items = args[0] if op == "to_set" else call("append", args[0].args[0], args[1])
        return each("map", "item", items, call("contains", result, item_of("item", items)))
    if op == "split_url":
        return call("list", *(ir.Get(result, key, STRING) for key in ("scheme", "netloc", "path", "query", "fragment")))
    return result


def _vector(op, number, group):
    """A right answer fails only the second rule, a wrong one only the first, and no answer fails both."""
    columns = {key: operand for key, operand in zip("abcd", group, strict=False) if isinstance(operand, Column)}
    fields = {key: ir.Field(key, key, _type(operand.sort)) for key, operand in columns.items()}
    args = [_operand(fields[k], one.sort) if k in fields else one for k, one in zip("abcd", group, strict=False)]
    result = _observed(op, ir.Call(op, (args[0],), args[1]) if op == "cast" else call(op, *args), args)

    # How many trailing zeros a decimal shows is left to the target.
    sort = ir.Sort(DECIMAL.kind, nullable=True) if result.sort.kind == "decimal" else ANY
    pair = result if sort != ANY else cast(result, ANY), cast(get(_VALUE, _EXPECTED, ANY), sort)
    shown = (result,) if result.sort.kind in {"boolean", "integer", "number", "string", *TEMPORAL} else ()
    rules = (
        ir.Rule(call("eq", *pair), "rule", ("not as expected",), ("same",), continues=True),
        ir.Rule(call("ne", *pair), "rule", ("got ", *shown), ("other",)),
    )
    values = [dict(zip(columns, row, strict=True)) for row in product(*(one.values for one in columns.values()))]
    for value in values:
        value["expected"] = None
        with suppress(reference.NoAnswer):
            answer = reference.evaluate(result, {"value": value})
            value["expected"] = None if answer in (math.inf, -math.inf) else answer
    name = f"{op.title().replace('_', '')}Case{chr(ord('A') + number)}"
    return Sample(name, ir.Checked(ir.Object((*fields.values(), _EXPECTED)), rules), values)


VECTORS = [_vector(op, number, group) for op, groups in OPERANDS.items() for number, group in enumerate(groups)]
