"""The last pass over an expression: it says once what the interpreter's branches have made it say several times."""

from itertools import groupby

from contractc import ir
from contractc.ir.expressions import rebuild
from contractc.rules.logic import either, is_null, make, size
from contractc.rules.rewrite import conjoin, disjoin, negate

_PASSING = {
    "is_boolean": {"boolean"}, "is_number": {"integer", "fraction"}, "is_integer": {"integer"},
    "is_string": {"string"}, "is_list": {"list"}, "is_map": {"map"},
}  # fmt: skip
_KINDS = {"null"}.union(*_PASSING.values())
_ORDERINGS = ("lt", "le", "gt", "ge")


def rephrase(expr: ir.Expr) -> ir.Expr:
    expr = rebuild(expr, rephrase)
    match expr:
        case ir.Call("and" | "or" as op, parts):
            connect = conjoin if op == "and" else disjoin
            runs = [(subject, connect(*run)) for subject, run in groupby(parts, _subject)]
            return connect(*(_kind_test(run, subject) if subject else run for subject, run in runs))
        case ir.Call("if", (test, ir.Call(op, (left, a)), ir.Call(other, (same, b)))) if op == other in _ORDERINGS:
            if left == same and not isinstance(left, ir.Const) and _are_alike(a.sort, b.sort):
                return ir.Call(op, (left, either(test, a, b)), expr.sort)
        case ir.Call("add", (ir.Const(ir.Json('"0"'), ir.Sort("decimal")), rest)) if rest.sort == expr.sort:
            return rest
    return expr


def _are_alike(a: ir.Sort, b: ir.Sort) -> bool:
    return not (a.nullable or b.nullable) and (a == b or {a.kind, b.kind} == {"integer", "number"})


def _subject(test: ir.Expr) -> ir.Expr | None:
    """The value of any kind, if a test only asks of which kind it is."""
    match test:
        case ir.Call("and" | "or" | "not", parts):
            first, *rest = map(_subject, parts)
            return first if all(other == first for other in rest) else None
        case ir.Call("eq" | "ne", (subject, ir.Const(ir.Json("null")))) if subject.sort.kind == "any":
            return subject
        case ir.Call(op, (subject,)) if op in _PASSING and subject.sort.kind == "any":
            return subject
    return None


def _passing(test: ir.Expr) -> set[str]:
    match test:
        case ir.Call("and", parts):
            return _KINDS.intersection(*map(_passing, parts))
        case ir.Call("or", parts):
            return set[str]().union(*map(_passing, parts))
        case ir.Call("not", (inner,)):
            return _KINDS - _passing(inner)
        case ir.Call("ne"):
            return _KINDS - {"null"}
    return _PASSING.get(getattr(test, "op", ""), {"null"})


def _kind_test(test: ir.Expr, subject: ir.Expr) -> ir.Expr:
    """The shortest way to ask the same."""
    kinds = _passing(test)
    options = [test]
    for listed, is_wanted in ((kinds, True), (_KINDS - kinds, False)):
        left, parts = listed - {"null"}, [is_null(subject)] * ("null" in listed)
        for op, passing in _PASSING.items():
            if passing <= left:
                left -= passing
                parts.append(make(op, subject))
        if parts and not left:
            options.append(disjoin(*parts) if is_wanted else conjoin(*map(negate, parts)))
    return min(options, key=size)
