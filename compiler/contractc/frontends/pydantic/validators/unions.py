"""Telling from a value's JSON which member of a union Pydantic has chosen."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import chain
from typing import Any

from contractc import ir
from contractc.frontends.pydantic import defaults
from contractc.frontends.pydantic.schemas import RECORDS, body_of, choices_of, fields_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.validators import fields
from contractc.frontends.pydantic.validators.context import RECORD, Context
from contractc.frontends.pydantic.validators.kinds import alternatives, kinds_of
from contractc.pyeval import types
from contractc.pyeval.calls import callee_of
from contractc.pyeval.encoding import is_held_alike
from contractc.pyeval.machine import Machine
from contractc.pyeval.memory import is_held_as
from contractc.pyeval.primitives.comparisons import equal
from contractc.pyeval.values import Constant, Symbolic, Value, narrow
from contractc.rules import cast, conjoin, const, disjoin, substitute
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
    options = [_Member(choice, member, context) for choice, member in zip(choices, members, strict=True)]
    options.sort(key=lambda each: -len(each.row or ()))

    @cache
    def test_for(at: int, sort: ir.Sort) -> Callable[[Machine, ir.Expr], ir.Expr]:
        return _is_chosen(sort, node, options[at], options[at + 1 :], context)

    def read(m: Machine, expr: ir.Expr, at: int = 0) -> Value:
        own = partial(narrow, expr, options[at].type)
        if at == len(options) - 1:
            return own()
        return m.branch(test_for(at, expr.sort)(m, expr), own, lambda: read(m, expr, at + 1))

    sorts = {replace(types.sort_of(member), nullable=False) for member in members}
    is_nullable = any("null" in types.json_kinds(member) for member in members)
    sort = replace(sorts.pop() if len(sorts) == 1 else ANY, nullable=is_nullable)
    return types.Decoded(sort, read, tuple(members), types.models_of(*members))


@dataclass(eq=False)
class _Member:
    """What tells a member from the others. Each is compared with all that follow it, so it keeps its answers."""

    node: Node
    type: types.Type
    context: Context

    def __post_init__(self) -> None:
        self.tags, self.places = cache(self._tags), cache(self._places)

    @cached_property
    def kinds(self) -> frozenset[str]:
        return kinds_of(self.node, self.context)

    @cached_property
    def row(self) -> tuple[str, ...] | None:
        return row_of(self.node, self.context)

    @cached_property
    def length(self) -> int | None:
        return _length_of(self.node, self.context)

    @cached_property
    def records(self) -> list[Node]:
        return _records(self.node, self.context)

    @cached_property
    def keys(self) -> set[str]:
        return {self._place(record, name).key for record in self.records for name in fields_of(record)}

    def _tags(self, name: str) -> list[ir.Json]:
        """The values of a field; none unless each of its records has only literals there."""
        found = [_tags(record, name, self.context) for record in self.records]
        return list(chain(*found)) if all(found) else []

    def _places(self, name: str) -> list[ir.Get]:
        return [self._place(record, name) for record in self.records]

    def _place(self, record: Node, name: str) -> ir.Get:
        return fields.place_of(record, name, fields.inside(record, self.context), RECORD, ANY)


def _is_chosen(
    sort: ir.Sort, node: Node, ours: _Member, others: list[_Member], context: Context
) -> Callable[[Machine, ir.Expr], ir.Expr]:
    """Gives the test that a value of some sort is of one member, and not of those after it."""
    rivals = [other for other in others if ours.kinds & other.kinds]
    is_only_kind = all(other.kinds <= ours.kinds for other in others)
    discriminator = node.get("discriminator", ())
    known = _told_apart(ir.Var("value", sort), ours, rivals, _tag_keys(discriminator)) if rivals else TRUE

    def test(m: Machine, expr: ir.Expr) -> ir.Expr:
        is_of_kind = TRUE if is_only_kind else is_held_as(expr, ours.kinds)
        if known is not None:
            return conjoin(is_of_kind, substitute(known, {"value": expr}))
        if callable(discriminator) and context.view == "input":
            tag = m.bind(m.call(callee_of(m, discriminator), [Symbolic(cast(expr, ANY), types.JSON)]), "_tag")
            names = (name for name, each in node["choices"].items() if each is ours.node)
            return disjoin(*(equal(m, tag, Constant(name)) for name in names))
        # Pydantic takes the first member that fits exactly.
        if context.view == "input" and (types.is_json(ours.type) or node.get("mode") == "left_to_right"):
            return ir.Fits(expr, context.lower(ours.node))
        return conjoin(is_of_kind, m.unknown_test(_AMBIGUOUS))

    return test


def _tag_keys(discriminator: object) -> set[object]:
    """Where a tagged union looks for its tag, which must then be sent."""
    return set(chain(*map(_tag_keys, discriminator))) if isinstance(discriminator, list) else {discriminator}


def _told_apart(expr: ir.Expr, ours: _Member, rivals: list[_Member], tag_keys: set[object]) -> ir.Expr | None:
    if (row := ours.row) and all(each.row and len(each.row) < len(row) and row[-1] not in each.row for each in rivals):
        return ir.Has(ir.Get(expr, row[-1], ANY, ((len(row) - 1,), (row[-1],)), required=False))
    if ours.length is not None and all(each.length not in (None, ours.length) for each in rivals):
        items = expr if expr.sort.kind == "list" else cast(expr, ir.Sort("list", ANY))
        return make("eq", make("len", items), const(ours.length))
    if not all(each.records for each in (ours, *rivals)):
        return None
    whole, names = expr if expr.sort.kind == "object" else cast(expr, _OBJECT), fields_of(ours.records[0])
    for name in names:
        if (tags := set(ours.tags(name))) and all(
            each.tags(name) and tags.isdisjoint(each.tags(name)) for each in rivals
        ):
            (get, *own), theirs = ours.places(name), [place for each in rivals for place in each.places(name)]
            is_tagged = not tag_keys.isdisjoint((name, get.key))
            is_alike = all(other.places == get.places for other in (*own, *theirs))
            if is_alike and (is_tagged or all(other.required for other in theirs)):
                values = list(dict.fromkeys(tag.value for tag in ours.tags(name)))
                get = replace(get, target=whole, sort=const(values).sort.item or ANY)
                if is_tagged or get.required or not get.default:
                    get = replace(get, required=True, default=None)
                return make("contains", const(values), get)
    if len(ours.records) == 1 and all(_forbids_extras(record) for each in rivals for record in each.records):
        for get in (ours.places(name)[0] for name in names):
            if get.required and not get.lookup and not any(get.key in each.keys for each in rivals):
                return ir.Has(replace(get, target=whole, required=False))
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
