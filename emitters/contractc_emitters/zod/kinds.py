"""Tests of a value's JSON kind, and casts, which cost nothing where such tests have narrowed the value's type."""

from dataclasses import replace

from contractc.api import ir
from contractc_emitters.zod import syntax
from contractc_emitters.zod.narrowing import is_place
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.sorts import ANY, OPEN, WHOLE, type_of
from contractc_emitters.zod.terms import Level, Term, infix, invoke, prefix
from contractc_emitters.zod.unions import alternatives

TESTS = {f"is_{kind}": kind for kind in ("boolean", "integer", "number", "string", "list", "map")}

_TIMES = {"date": "asDate", "time": "asTime", "datetime": "asDateTime", "duration": "asDuration"}
_READERS = {"object": "asMap", **_TIMES}
_JSON_KINDS = {
    **dict.fromkeys(("string", "url", "bytes", "temporal", *_TIMES), "string"),
    **dict.fromkeys(("integer", "number", WHOLE), "number"),
    **dict.fromkeys(("list", "array", "tuple"), "list"),
    **dict.fromkeys(("map", "object"), "map"),
    "boolean": "boolean",
    "null": "null",
}
"""Of sorts and of types, where they have just one."""


def json_kind(sort: ir.Sort) -> str | None:
    return _JSON_KINDS.get(sort.kind)


def as_comparison(expr: ir.Call) -> ir.Expr | None:
    """A test of kind or truth as a comparison, where its operand's sort leaves no more than that to ask."""
    if expr.op != "truthy" and expr.op not in TESTS:
        return None
    operand = expr.args[0]
    sort, null = operand.sort, ir.Const(ir.Json("null"), ir.Sort("null", nullable=True))
    is_there = ir.Call("ne", (operand, null), expr.sort)
    if expr.op != "truthy":
        return is_there if TESTS[expr.op] == sort.kind and is_place(operand) else None
    if sort.kind == "boolean":
        holds = operand
    elif empty := {"string": '""', "integer": "0", "number": "0"}.get(sort.kind):
        holds = ir.Call("ne", (operand, ir.Const(ir.Json(empty), ir.Sort(sort.kind))), expr.sort)
    elif sort.kind == "list":
        size = ir.Sort("integer")
        holds = ir.Call("gt", (ir.Call("len", (operand,), size), ir.Const(ir.Json("0"), size)), expr.sort)
    else:
        return None
    if not sort.nullable:
        return holds
    return ir.Call("and", (is_there, holds), expr.sort) if is_place(operand) else None


def test(scope: Scope, kind: str, term: Term, *, holds: bool) -> Term:
    if kind in ("list", "map"):
        found = invoke("Array.isArray" if kind == "list" else scope.helper("isObject"), term)
        return found if holds else prefix("!", found)
    name = Term(syntax.string("number" if kind == "integer" else kind))
    typed = infix("===" if holds else "!==", Level.EQUALITY, prefix("typeof ", term), name)
    if kind != "integer":
        return typed
    whole = invoke("Number.isInteger", term)
    if term.path is None:
        return whole if holds else prefix("!", whole)
    return infix("&&", Level.AND, typed, whole) if holds else infix("||", Level.OR, typed, prefix("!", whole))


def learnt(kind: str, *, holds: bool) -> list[str]:
    """The facts that a test gives."""
    if kind == "integer":
        return [*learnt("number", holds=True), "is:integer"] if holds else []
    return [f"is:{kind}", "present", "defined"] if holds else [f"not:{kind}"]


def keeps_value(source: ir.Sort, target: ir.Sort) -> bool:
    """Whether a cast has nothing to check but null, and TypeScript nothing to learn."""
    if source.kind == target.kind:
        return (target.item or ANY).kind == "any" or source.item == target.item
    if source.kind == "integer":
        return target.kind in ("number", "decimal")
    return (source.kind, target.kind) == ("number", "decimal") or (source.kind in _TIMES and target.kind == "string")


def cast(scope: Scope, term: Term, sort: ir.Sort, facts: set[str]) -> Term:
    """`facts` are those about the term."""
    if settled := _narrowed(scope, term, sort, facts):
        return settled
    reader = scope.helper(_READERS.get(sort.kind) or f"as{sort.kind.title()}")
    if sort.item and sort.item.kind not in OPEN:
        reader += f"<{type_of(scope, sort.item)}>"
    read = invoke(scope.helper("unlessNull"), term, Term(reader)) if sort.nullable else invoke(reader, term)
    return replace(read, nullable=sort.nullable, loose=sort.kind == "object", keyed=sort.kind == "map")


def _narrowed(scope: Scope, term: Term, sort: ir.Sort, facts: set[str]) -> Term | None:
    """The term itself, if it is surely of this sort and TypeScript sees that too."""
    kind = json_kind(sort)
    if kind is None or sort.kind in _TIMES or not facts.isdisjoint({"missing", "fixed", f"not:{kind}"}):
        return None
    proven = {fact[3:] for fact in facts if fact.startswith("is:")}
    is_whole = "integer" in proven
    proven -= {"integer"}
    has_any_items = (sort.item or ANY).kind == "any"
    nodes = list(alternatives(scope.plan.contract, term.type)) if term.type else []
    if all(isinstance(node, ir.Unknown | ir.Opaque) for node in nodes):
        is_open = bool(nodes) or term.loose
        if not is_open or proven != {kind} or (sort.kind == "integer" and not is_whole):
            return None
        if kind == "map" and not has_any_items:
            return None
        return Term(term.doc, term.level, path=term.path, keyed=kind == "map")

    excluded = {fact[4:] for fact in facts if fact.startswith("not:")}
    excluded |= {"null"} if "present" in facts else set()
    left = [node for node in nodes if of_type(node) - excluded and (not proven or of_type(node) & proven)]
    if not left or (proven or {one for node in left for one in of_type(node)} - excluded) != {kind}:
        return None
    if (term.absent and not proven) or any(len(of_type(node)) > 1 for node in left):
        return None
    if sort.kind == "integer" and not (is_whole or all(isinstance(node, ir.Integer) for node in left)):
        return None
    if kind == "list" and not (has_any_items or all(_holds(node, sort.item or ANY) for node in left)):
        return None
    if kind == "map" and (sort.kind == "map" or not all(isinstance(node, ir.Object) for node in left)):
        return None
    # TypeScript does not count a list among several as one that can be called.
    return replace(term.present(), type=ir.union(*left)) if kind != "list" or len(left) == 1 else None


def of_type(node: ir.Type) -> set[str]:
    """The JSON kinds of a type that is no union."""
    if isinstance(node, ir.Literal):
        names = {bool: "boolean", str: "string", int: "number", float: "number"}
        return {kind for item in node.values for kind in names.get(type(item.value), "list map").split()}
    return {_JSON_KINDS[node.kind]} if node.kind in _JSON_KINDS else {"string", "number"}


def _holds(node: ir.Type, item: ir.Sort) -> bool:
    return isinstance(node, ir.Array) and node.item.kind == item.kind and item.kind in ("string", "integer", "number")
