"""Comparing values whose JSON spellings differ although they are equal, such as "1.50" and "1.5"."""

from contractc.api import ir
from contractc_emitters.zod import syntax
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.terms import Level, Term, function, invoke
from contractc_emitters.zod.unions import alternatives, has_steps

_HELPERS = {"decimal": "decimalIdentity", **dict.fromkeys(("time", "datetime", "duration"), "timeIdentity")}


def is_spelled(sort: ir.Sort) -> bool:
    """Whether equal values of a sort may have different JSON."""
    return is_spelled(sort.item) if sort.item else sort.kind in _HELPERS


def identity(scope: Scope, term: Term, sort: ir.Sort) -> Term:
    """A JSON value that is the same for just the values that are equal."""
    if not is_spelled(sort):
        return term
    if sort.item is None:
        return invoke(scope.helper(_HELPERS[sort.kind]), term)
    each = identity_function(scope, sort.item)
    if sort.kind == "map":
        return invoke(scope.helper("mapValues"), term, each)
    access = "?.map" if sort.nullable or term.nullable or term.absent else ".map"
    return Term([term.at(Level.ATOM), invoke(access, each).doc])


def identity_function(scope: Scope, sort: ir.Sort) -> Term:
    if sort.item is None:
        return Term(scope.helper(_HELPERS[sort.kind]))
    return function("item", identity(scope, Term("item"), sort))


def set_identity(scope: Scope, item: ir.Type) -> syntax.Doc | None:
    """The function that tells the items of a set apart; None where their JSON does."""
    sort = _spelled_sort(scope.plan.contract, item, depth=0)
    return identity_function(scope, sort).doc if sort else None


def _spelled_sort(contract: ir.Contract, *types: ir.Type, depth: int) -> ir.Sort | None:
    if any(has_steps(contract, type_) for type_ in types):
        return None
    found = [one for type_ in types for one in alternatives(contract, type_)]
    nodes = [node for node in found if not isinstance(node, ir.Null)]
    kinds: set[str] = {node.unit if isinstance(node, ir.Temporal) else node.kind for node in nodes}
    if kinds == {"decimal"}:
        return ir.Sort("decimal")
    if len(kinds) == 1 and kinds <= _HELPERS.keys():
        return ir.Sort("datetime")
    if kinds and kinds <= {"array", "tuple"} and depth < 8:
        item = _spelled_sort(contract, *(child for node in nodes for child in ir.children(node)), depth=depth + 1)
        return item and ir.Sort("list", item, nullable=len(nodes) < len(found))
    return None
