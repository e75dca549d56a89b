"""Telling from a value's JSON which member of a union Pydantic has chosen."""

from dataclasses import replace
from itertools import chain
from typing import Any

from contractc import ir
from contractc.frontends.pydantic import defaults
from contractc.frontends.pydantic.schemas import RECORDS, body_of, choices_of, fields_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.validators import fields
from contractc.frontends.pydantic.validators.context import Context
from contractc.frontends.pydantic.validators.kinds import alternatives, kinds_of
from contractc.pyeval import types
from contractc.pyeval.calls import callee_of
from contractc.pyeval.encoding import is_held_alike
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import is_held_as
from contractc.pyeval.primitives.comparisons import equal
from contractc.pyeval.values import Constant, Symbolic, Value, narrow
from contractc.rules import cast, conjoin, const, disjoin
from contractc.rules.logic import TRUE, make
from contractc.rules.sorts import ANY

_OBJECT = ir.Sort("object")
_AMBIGUOUS = "which member of its union Pydantic chooses is not known"


def union(node: Node, context: Context) -> types.Type:
    choices = [each for each in choices_of(node) if each["type"] != "missing-sentinel" or "schema" in each]
    members = [context.decoder(choice) for choice in choices]
    joined = types.join(*members)
    # A whole number that a narrower kind of `int` refuses becomes a float.
    is_narrow = any(
        member == types.INT and (choice["type"] != "int" or choice.keys() & {"gt", "ge", "lt", "le", "multiple_of"})
        for choice, member in zip(choices, members, strict=True)
    )
    is_open = any(isinstance(m, types.Decoded) and m.sort.kind == "any" for m in members[1:])
    if all(is_held_alike(each, joined) for each in members) and not (is_open or (is_narrow and types.FLOAT in members)):
        return joined
    order = sorted(range(len(choices)), key=lambda at: -len(row_of(choices[at], context) or ()))

    def read(m: Machine, expr: ir.Expr, rest: list[int]) -> Value:
        first, *others = rest
        if not others:
            return narrow(expr, members[first])
        test = _is_chosen(m, expr, node, choices[first], [choices[at] for at in others], members[first], context)
        return m.branch(test, lambda: narrow(expr, members[first]), lambda: read(m, expr, others))

    sorts = {replace(types.sort_of(member), nullable=False) for member in members}
    is_nullable = any("null" in types.json_kinds(member) for member in members)
    sort = replace(sorts.pop() if len(sorts) == 1 else ANY, nullable=is_nullable)
    return types.Decoded(sort, lambda m, expr: read(m, expr, order), tuple(members))


def _is_chosen(
    m: Machine, expr: ir.Expr, node: Node, ours: Node, others: list[Node], type_: types.Type, context: Context
) -> ir.Expr:
    kinds = kinds_of(ours, context)
    rivals = [other for other in others if kinds & kinds_of(other, context)]
    is_of_kind = TRUE if all(kinds_of(other, context) <= kinds for other in others) else is_held_as(expr, kinds)
    if not rivals:
        return is_of_kind
    discriminator = node.get("discriminator", ())
    if (test := _told_apart(expr, ours, rivals, context, _tag_keys(discriminator))) is not None:
        return conjoin(is_of_kind, test)
    if callable(discriminator) and context.view == "input":
        tag = m.bind(m.call(callee_of(m, discriminator), [Symbolic(cast(expr, ANY), types.JSON)]), "_tag")
        return disjoin(*(equal(m, tag, Constant(name)) for name, each in node["choices"].items() if each is ours))
    # Pydantic takes the first member that fits exactly.
    if context.view == "input" and (types.is_json(type_) or node.get("mode") == "left_to_right"):
        return ir.Fits(expr, context.lower(ours))
    return conjoin(is_of_kind, m.unknown_test(_AMBIGUOUS))


def _tag_keys(discriminator: object) -> set[object]:
    """Where a tagged union looks for its tag, which must then be sent."""
    return set(chain(*map(_tag_keys, discriminator))) if isinstance(discriminator, list) else {discriminator}


def _told_apart(
    expr: ir.Expr, ours: Node, rivals: list[Node], context: Context, tag_keys: set[object]
) -> ir.Expr | None:
    rows = [row_of(each, context) for each in (ours, *rivals)]
    if rows[0] and all(row and len(row) < len(rows[0]) and rows[0][-1] not in row for row in rows[1:]):
        return ir.Has(ir.Get(expr, rows[0][-1], ANY, ((len(rows[0]) - 1,), (rows[0][-1],)), required=False))
    length, *lengths = (_length_of(each, context) for each in (ours, *rivals))
    if length is not None and None not in lengths and length not in lengths:
        items = expr if expr.sort.kind == "list" else cast(expr, ir.Sort("list", ANY))
        return make("eq", make("len", items), const(length))
    records = [_records(each, context) for each in (ours, *rivals)]
    if not all(records):
        return None
    own, theirs = records[0], [record for each in records[1:] for record in each]
    whole = expr if expr.sort.kind == "object" else cast(expr, _OBJECT)
    for name in fields_of(own[0]):
        tags = [_tags(record, name, context) for record in own]
        other_tags = [_tags(record, name, context) for record in theirs]
        if all(tags) and all(other_tags) and set(chain(*tags)).isdisjoint(chain(*other_tags)):
            gets = [fields.place_of(each, name, fields.inside(each, context), whole, ANY) for each in (*own, *theirs)]
            is_tagged = not tag_keys.isdisjoint((name, gets[0].key))
            if len({get.places for get in gets}) == 1 and (is_tagged or all(get.required for get in gets[len(own) :])):
                values = [tag.value for each in tags for tag in each]
                sort = const(values).sort.item or ANY
                get = replace(gets[0], sort=sort)
                if is_tagged or get.required or not get.default:
                    get = replace(get, required=True, default=None)
                return make("contains", const(list(dict.fromkeys(values))), get)
    if len(own) == 1 and all(_forbids_extras(record) for record in theirs):
        inner = fields.inside(own[0], context)
        for name in fields_of(own[0]):
            get = fields.place_of(own[0], name, inner, whole, ANY)
            taken = {
                fields.place_of(r, n, fields.inside(r, context), whole, ANY).key for r in theirs for n in fields_of(r)
            }
            if get.required and not get.lookup and get.key not in taken:
                return ir.Has(replace(get, required=False))
    return None


def _length_of(node: Node, context: Context) -> int | None:
    """Of a tuple that has just one."""
    (first, *rest) = list(alternatives(node, context)) or [node]
    if rest or first["type"] != "tuple" or first.get("variadic_item_index") is not None:
        return None
    return None if any(map(defaults.has_default, first["items_schema"])) else len(first["items_schema"])


def _records(node: Node, context: Context) -> list[Node]:
    """The records that a node may be; none if it may be anything else that is an object."""
    found = []
    for each in alternatives(node, context):
        while each["type"] == "function-wrap":
            each = each["schema"]
        if each["type"] in RECORDS:
            found.append(each)
        elif "map" in kinds_of(each, context):
            return []
    return found


def _tags(record: Node, name: str, context: Context) -> list[ir.Json]:
    field = fields_of(record).get(name)
    nodes = list(alternatives(field["schema"], context)) if field else []
    if not nodes or any(node["type"] != "literal" for node in nodes):
        return []
    return [tag for node in nodes for value in node["expected"] if (tag := defaults.plain_json(value))]


def _forbids_extras(record: Node) -> bool:
    extra: str = body_of(record).get("extra_behavior") or record.get("config", {}).get("extra_fields_behavior")
    return extra == "forbid"


def row_of(node: Node, context: Context) -> tuple[str, ...] | None:
    """The names of a NamedTuple's items, if every one must be sent."""
    (first, *rest) = list(alternatives(node, context)) or [node]
    cls: Any = first.get("cls") or first.get("function")
    is_row = not rest and first["type"] in ("named-tuple", "call") and not getattr(cls, "_field_defaults", True)
    return cls._fields if is_row else None
