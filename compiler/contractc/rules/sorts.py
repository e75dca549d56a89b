"""The static types of expressions, and how they relate."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import reduce

from contractc import ir

ANY = ir.Sort("any", nullable=True)
NULL = ir.Sort("null", nullable=True)
BOOLEAN = ir.Sort("boolean")
INTEGER = ir.Sort("integer")
NUMBER = ir.Sort("number")
DECIMAL = ir.Sort("decimal")
STRING = ir.Sort("string")
DURATION = ir.Sort("duration")

NUMERIC = frozenset({"integer", "number", "decimal"})
TEMPORAL = frozenset({"date", "time", "datetime", "duration"})

_PLAIN: Mapping[type, ir.Sort] = {
    ir.Null: NULL,
    ir.Boolean: BOOLEAN,
    ir.Integer: INTEGER,
    ir.Number: NUMBER,
    ir.Decimal: DECIMAL,
    ir.String: STRING,
    ir.Url: STRING,
    ir.Bytes: STRING,
    ir.Object: ir.Sort("object"),
}


class SortError(Exception):
    """An operation was given operands that it cannot take. The message is for the rule's author."""


def sort_name(sort: ir.Sort) -> str:
    return f"{sort.kind}<{sort_name(sort.item)}>" if sort.item else sort.kind


def item_sort(sort: ir.Sort) -> ir.Sort:
    return sort.item or ANY


def join(a: ir.Sort, b: ir.Sort) -> ir.Sort | None:
    """The sort that holds the values of both, if they are of one kind."""
    if "null" in (a.kind, b.kind):
        return replace(b if a.kind == "null" else a, nullable=True)
    nullable = a.nullable or b.nullable
    if {a.kind, b.kind} == {"integer", "number"}:
        return ir.Sort("number", nullable=nullable)
    if a.kind != b.kind:
        return None
    item = (join(a.item, b.item) or ANY) if a.item and b.item else None
    return ir.Sort(a.kind, item, nullable)


def join_all(sorts: Iterable[ir.Sort]) -> ir.Sort:
    """As `join`, falling back on `any`."""
    listed = list(sorts)
    return reduce(lambda a, b: join(a, b) or ANY, listed) if listed else ANY


def is_plain(sort: ir.Sort) -> bool:
    """Whether its values mean no more than their JSON does."""
    if sort.item:
        return is_plain(sort.item)
    return sort.kind not in {"decimal", "object", *TEMPORAL}


def alike(*sorts: ir.Sort) -> ir.Sort | None:
    """The sort that holds them all, unless that would forget how some are read."""
    joined = join_all(sorts)
    if all(map(is_plain, sorts)):
        return joined
    return joined if all(join(joined, sort) == joined for sort in sorts) and not is_plain(joined) else None


def arithmetic(*sorts: ir.Sort) -> ir.Sort | None:
    """The sort of a sum or product."""
    kinds = {sort.kind for sort in sorts}
    if not kinds <= NUMERIC or {"decimal", "number"} <= kinds:
        return None
    return DECIMAL if "decimal" in kinds else NUMBER if "number" in kinds else INTEGER


def equatable(a: ir.Sort, b: ir.Sort) -> bool:
    """Objects are not: which keys they hold depends on whether a parser has filled and dropped some."""
    kinds = {a.kind, b.kind}
    if "null" in kinds:
        return True
    if "any" in kinds:
        return is_plain(a) and is_plain(b)
    if kinds in ({"list"}, {"map"}):
        return equatable(item_sort(a), item_sort(b))
    return orderable(a, b) or kinds == {"boolean"}


def orderable(a: ir.Sort, b: ir.Sort) -> bool:
    kinds = {a.kind, b.kind}
    if kinds <= NUMERIC:
        return not {"decimal", "number"} <= kinds
    return a.kind == b.kind and (a.kind == "string" or a.kind in TEMPORAL)


def sort_of_value(value: object) -> ir.Sort:
    """The sort of a parsed JSON value."""
    match value:
        case None:
            return NULL
        case bool():
            return BOOLEAN
        case int():
            return INTEGER
        case float():
            return NUMBER
        case str():
            return STRING
        case list() | tuple():
            return ir.Sort("list", join_all(map(sort_of_value, value)))
        case dict():
            return ir.Sort("map", join_all(map(sort_of_value, value.values())))
    raise SortError(f"a rule cannot hold a {type(value).__name__}")


def sort_of(type_: ir.Type, definitions: Mapping[str, ir.Definition]) -> ir.Sort:
    """How a rule sees the values of a type. Unlike members, and a list or map that holds itself, are `any`."""

    def visit(node: ir.Type, trail: tuple[str, ...]) -> ir.Sort:
        match node:
            case ir.Ref():
                return ANY if node.id in trail else visit(definitions[node.id].type, (*trail, node.id))
            case ir.Checked():
                return visit(node.inner, trail)
            case ir.Temporal():
                return ir.Sort(node.unit)
            case ir.Literal():
                return join_all(sort_of_value(value.value) for value in node.values)
            case ir.Array() | ir.Tuple():
                return ir.Sort("list", join_all(visit(child, trail) for child in ir.children(node)))
            case ir.Map():
                return ir.Sort("map", visit(node.value, trail))
            case ir.Union():
                return ir.Sort("object") if node.tag else join_all(visit(member, trail) for member in node.members)
            case _:
                return _PLAIN.get(type(node), ANY)

    return visit(type_, ())
