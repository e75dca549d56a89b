"""The JSON that Pydantic sends for a Python value when it goes by the value and not by a declared type."""

from enum import Enum

from contractc import ir
from contractc.frontends.pydantic.defaults import plain_json
from contractc.frontends.pydantic.schemas import schema_of
from contractc.frontends.pydantic.scope import Scope
from contractc.frontends.pydantic.validators.coercion import NODES
from contractc.pyeval import types

_CONTAINERS: dict[type, types.Type] = {**dict.fromkeys((list, tuple, set), types.JSON_LIST), dict: types.JSON_DICT}


def sent_type(type_: types.Type, scope: Scope, unknown: ir.Type) -> ir.Type:
    """`unknown` stands for whatever is not known."""

    def of(alternative: types.Type) -> ir.Type:
        return sent_type(alternative, scope, unknown)

    def of_item(item: types.Type) -> ir.Type:
        return sent_type(item, scope, ir.Unknown() if unknown == ir.Never() else unknown)

    match type_:
        case types.Scalar(cls) | types.Record(cls) if issubclass(cls, Enum) or isinstance(type_, types.Record):
            node, shared = schema_of(cls, cls.__name__, cls.__module__, None)
            scope.shared = {**scope.shared, **shared}
            return scope.lower(node, scope)
        case types.Scalar() if kind := NODES.get(type_.base or type_.cls):
            return scope.lower({"type": kind}, scope)
        case types.Scalar() if type_.sort.kind == "string":
            return ir.String()
        case types.Fixed() if spelled := plain_json(type_.value):
            return ir.Unknown() if spelled.text[0] in "[{" else ir.literal(spelled)
        case types.Sequence():
            return ir.Array(of_item(type_.item))
        case types.Row():
            return ir.Tuple(tuple(map(of_item, type_.items)))
        case types.Mapping():
            return ir.Map(ir.String(), of_item(type_.value))
        case types.Union() | types.Decoded() if type_.members or isinstance(type_, types.Union):
            return ir.union(*map(of, type_.members))
        case types.Hidden():
            return of(type_.type)
        case types.Json():
            return ir.Unknown()
        case types.Opaque(cls) if cls and (known := types.scalar(cls) or _CONTAINERS.get(cls)):
            return of_item(known)
    return unknown


def beyond(result: ir.Type, declared: ir.Type, scope: Scope) -> ir.Type:
    """Those members of a result's type that the declared one, which is free of constraints, does not hold."""
    more = ir.union(*(member for member in _members(result, scope) if not _is_held(member, declared, scope)))

    def is_record(type_: ir.Type) -> bool:
        return isinstance(type_, ir.Ref) and not issubclass(scope.findings.classes.get(type_.id, Enum), Enum)

    if not any(map(is_record, ir.walk(declared))):
        return more
    # The declared class's serializer sends what fields the other class shares with it.
    return ir.transform(more, lambda part: ir.Map(ir.String(), ir.Unknown()) if is_record(part) else part)


def _members(type_: ir.Type, scope: Scope, depth: int = 0) -> list[ir.Type]:
    body = scope.alias_body(type_) if isinstance(type_, ir.Ref) and depth < 8 else None
    parts = (body,) if body else ir.children(type_) if isinstance(type_, ir.Union | ir.Checked) else None
    return [type_] if parts is None else [member for part in parts for member in _members(part, scope, depth + 1)]


def _is_held(member: ir.Type, declared: ir.Type, scope: Scope) -> bool:
    def holds(ours: ir.Type, theirs: ir.Type) -> bool:
        """Items of which nothing is known are taken to be of the declared type."""
        return theirs == ir.Unknown() or all(_is_held(each, ours, scope) for each in _members(theirs, scope))

    classes = scope.findings.classes
    for own in _members(declared, scope):
        match own, member:
            case _ if own == member or isinstance(own, ir.Unknown | ir.Opaque) or member == ir.Never():
                return True
            case (ir.Number(), ir.Integer()) | (ir.Url(), ir.Url()) | (ir.Object(), ir.Ref()):
                return True
            case ir.Ref(), ir.Ref() if issubclass(classes.get(member.id, object), classes.get(own.id, object)):
                return True
            case ir.Literal(), ir.Literal() if set(member.values) <= set(own.values):
                return True
            case ir.Array(), ir.Array() | ir.Tuple() if all(holds(own.item, item) for item in ir.children(member)):
                return True
            case ir.Tuple(), ir.Tuple() if len(own.items) == len(member.items) and all(
                map(holds, own.items, member.items)
            ):
                return True
            case ir.Map(), ir.Map() if holds(own.value, member.value):
                return True
    return False
