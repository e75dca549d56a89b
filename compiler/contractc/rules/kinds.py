"""Tests that ask only which kind of JSON a value is, as sets of kinds."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TypeAlias

from contractc import ir
from contractc.rules.build import const
from contractc.rules.rewrite import conjoin, disjoin, negate
from contractc.rules.sorts import BOOLEAN

Kinds: TypeAlias = frozenset[str]

EVERY: Kinds = frozenset({"null", "boolean", "integer", "fraction", "string", "list", "map"})
_TESTS: Mapping[str, Kinds] = {
    "is_string": frozenset({"string"}),
    "is_list": frozenset({"list"}),
    "is_map": frozenset({"map"}),
    "is_boolean": frozenset({"boolean"}),
    "is_number": frozenset({"integer", "fraction"}),
    "is_integer": frozenset({"integer"}),
}


@lru_cache(maxsize=4096)
def asked(test: ir.Expr) -> tuple[ir.Expr, Kinds] | None:
    """The value that a test is about and the kinds that pass, if it asks nothing else."""
    match test:
        case ir.Call("eq" | "ne" as op, (subject, ir.Const(ir.Json("null")))):
            return subject, frozenset({"null"}) if op == "eq" else EVERY - {"null"}
        case ir.Call(op, (subject,)) if op in _TESTS:
            return subject, _TESTS[op]
        case ir.Call("not", (inner,)) if found := asked(inner):
            return found[0], EVERY - found[1]
        case ir.Call("and" | "or" as op, (first, *rest)) if found := asked(first):
            subject, kinds = found
            for part in rest:
                if not (found := asked(part)) or found[0] != subject:
                    return None
                kinds = kinds & found[1] if op == "and" else kinds | found[1]
            return subject, kinds
    return None


def asking(subject: ir.Expr, passing: Kinds, possible: Kinds = EVERY) -> ir.Expr:
    """The shortest test that tells some kinds from the others that a value may have."""
    ours, theirs = _tests(subject, passing & possible, possible), _tests(subject, possible - passing, possible)
    return disjoin(*ours) if len(ours) <= len(theirs) else conjoin(*map(negate, theirs))


def _tests(subject: ir.Expr, kinds: Kinds, possible: Kinds) -> list[ir.Expr]:
    found: list[ir.Expr] = [ir.Call("eq", (subject, const(None)), BOOLEAN)] * ("null" in kinds)
    for op, own in _TESTS.items():
        if own & kinds and own & possible <= kinds:
            found.append(ir.Call(op, (subject,), BOOLEAN))
            kinds -= own
    if "fraction" in kinds:
        is_number, is_integer = (ir.Call(op, (subject,), BOOLEAN) for op in ("is_number", "is_integer"))
        found.append(conjoin(is_number, negate(is_integer)))
    return found
