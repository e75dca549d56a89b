"""The TypeScript types of sorts. None names a schema, so inferring a schema's type never needs a function's."""

from dataclasses import replace
from typing import cast

from contractc.api import ir
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.terms import Level, Term

WHOLE = cast(ir.SortKind, "whole")
"""The kind of an integer that may be a `bigint`. Only this emitter has it."""
ANY = ir.Sort("any", nullable=True)
OPEN = ("any", "object")
"""The kinds whose type is `Data`."""

_PLAIN = {"null": "null", "boolean": "boolean", "integer": "number", "number": "number", "decimal": "string | number"}


def type_of(scope: Scope, sort: ir.Sort) -> str:
    if sort.kind in OPEN:
        return scope.helper_type("Data")
    if sort.kind == "list":
        item = type_of(scope, sort.item or ANY)
        text = f"({item})[]" if " | " in item else f"{item}[]"
    elif sort.kind == "map":
        text = f"{{ [key: string]: {type_of(scope, sort.item or ANY)} }}"
    elif sort.kind == "set":
        text = f"{scope.plan.renamed.get('Set', 'Set')}<unknown>"
    else:
        text = scope.helper_type("Whole") if sort.kind == WHOLE else _PLAIN.get(sort.kind, "string")
    return f"{text} | null" if sort.nullable and sort.kind != "null" else text


def variable(name: str, sort: ir.Sort) -> Term:
    """One that is declared with the type of its sort."""
    return Term(name, path=name, nullable=sort.nullable, loose=sort.kind in OPEN, keyed=sort.kind == "map")


def firm(scope: Scope, term: Term, sort: ir.Sort) -> Term:
    """A list or map from whose type TypeScript can infer that of its items."""
    if not term.loose or sort.kind not in ("list", "map"):
        return term
    return Term([term.at(Level.PREFIX), " as ", type_of(scope, replace(sort, nullable=False))], Level.CHOICE)
