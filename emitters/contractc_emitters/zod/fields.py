"""Reading the field of an object, which Zod may or may not have parsed."""

from dataclasses import replace

from contractc.api import ir, layout
from contractc_emitters.zod import kinds, syntax
from contractc_emitters.zod.plan import has_own_key
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.sorts import type_of
from contractc_emitters.zod.terms import Level, Term, attribute, constant, invoke
from contractc_emitters.zod.types import Types
from contractc_emitters.zod.unions import alternatives, field_at


def places(field: ir.Field | ir.Get) -> list[object]:
    """Where a field may be, as the runtime takes it."""
    return [path[0] if len(path) == 1 else path for path in field.places]


def typed(scope: Scope, term: Term, type_: ir.Type) -> Term:
    """A value that was parsed as a type."""
    nodes = alternatives(scope.plan.contract, type_)
    return replace(term, type=type_, nullable=any(isinstance(node, ir.Null | ir.Unknown | ir.Opaque) for node in nodes))


def read(scope: Scope, target: Term, expr: ir.Get) -> tuple[Term, bool]:
    """A field as it stands in its object, and whether Zod has filled in its default."""
    shapes = alternatives(scope.plan.contract, target.type) if target.type else ()
    found = [field_at(shape, expr.key) for shape in shapes if not isinstance(shape, ir.Null)]
    fields = [field for field in found if field]
    declared = ir.union(*(field.type for field in fields)) if fields else None
    is_parsed = bool(fields) and len(fields) == len(found) and all(map(has_own_key, fields))
    filled = is_parsed and all(field.required or field.default is not None for field in fields)
    if (expr.lookup and not is_parsed) or (expr.key in syntax.INHERITED_KEYS and not filled):
        type_ = Types(scope, parsed=is_parsed).of(declared) if declared else type_of(scope, expr.sort)
        helper, where = ("rowItem", places(expr)) if expr.is_positional else ("fieldAt", [places(expr)])
        callee = f"{scope.helper(helper)}<{layout.flat(type_)}>"
        term = invoke(callee, target, *(Term(syntax.value(part)) for part in where))
        return replace(term, nullable=expr.sort.nullable, absent=True), False
    # TypeScript reads a key only if every member of a union has it, and as `unknown` from an object of no known type.
    is_unknown = target.keyed and not target.loose
    if (len(fields) < len(found) and not is_unknown) or (is_unknown and expr.sort.kind != "any"):
        target = replace(invoke(scope.helper("asMap"), target), loose=True)
    term = attribute(target, syntax.member(expr.key))
    if declared and is_parsed:
        # Members of a union may give one key types that do not go together, and a test may have picked one.
        if (
            len({field.type for field in fields}) > 1
            and expr.sort.kind != "any"
            and not _agree(scope, declared, expr.sort)
        ):
            return read(scope, replace(invoke(scope.helper("asMap"), target), loose=True), expr)
        return replace(typed(scope, term, declared), absent=not filled), filled
    is_keyed = term.loose and expr.sort.kind == "map"
    return replace(term, nullable=expr.sort.nullable, absent=not expr.required, keyed=is_keyed), False


def get(scope: Scope, target: Term, expr: ir.Get) -> Term:
    """A field, or its default."""
    term, filled = read(scope, target, expr)
    if filled or expr.default is None or expr.default.text == "null":
        return term
    default = constant(expr.default)
    if term.nullable:
        return replace(
            invoke(scope.helper("orDefault"), term, default), type=term.type, nullable=True, loose=term.loose
        )
    return Term([term.doc, " ?? ", default.doc], Level.CHOICE, term.type, loose=term.loose)


def _agree(scope: Scope, type_: ir.Type, sort: ir.Sort) -> bool:
    """Whether TypeScript takes every alternative of a type for a primitive of some sort."""
    found = {kind for node in alternatives(scope.plan.contract, type_) for kind in kinds.of_type(node)} - {"null"}
    return sort.item is None and found <= ({"string", "number"} if sort.kind == "decimal" else {kinds.json_kind(sort)})
