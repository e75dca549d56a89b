"""Which value a validator's rules go on, and where they report."""

from dataclasses import replace

from contractc import ir
from contractc.frontends.pydantic import defaults
from contractc.frontends.pydantic.schemas import WRAPPERS, fields_of
from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.validators.logic import FALSE, finish, is_null
from contractc.frontends.pydantic.validators.places import Place
from contractc.frontends.pydantic.validators.refusals import ELIDED
from contractc.frontends.pydantic.validators.values import Unreadable
from contractc.reference import passes
from contractc.rules import describe, disjoin, negate, substitute

RECORD = ir.Var("record#", ir.Sort("object"))
"""The object that `info.data` reads, until a rule is moved onto it."""


def split(rules: list[ir.Rule], node: Node, place: Place) -> tuple[list[ir.Rule], list[ir.Rule]]:
    """The rules that stay on the value, and those that must see its object, with any after them."""
    default = None
    if (around := _around(node, place)) and place.is_input and place.setting(around[0], "validate_default"):
        default = defaults.default_of(around[0], place.scope)
        default = None if default == ir.Json("null") and _skips_null(around) else default
    for index, rule in enumerate(rules):
        refuses_default = default and not passes(rule, {"value": default.value})
        if refuses_default or RECORD in ir.subexpressions(rule.test, *rule.holes):
            return rules[:index], rules[index:]
    return rules, []


def _around(node: Node, place: Place) -> list[Node] | None:
    """The nodes from the field's own down to this one; None if it does not validate a field as a whole."""
    record, name = place.record, place.member or ""
    around = [defaults.field_of(record, name, place.scope)["schema"]] if record and name in fields_of(record) else []
    while around and around[-1] is not node and around[-1]["type"] in ("default", "nullable", *WRAPPERS):
        around.append(around[-1]["schema"])
    return around if around and around[-1] is node else None


def _skips_null(around: list[Node]) -> bool:
    return any(node["type"] == "nullable" for node in around)


def on_record(rules: list[ir.Rule], node: Node, sort: ir.Sort, place: Place) -> list[ir.Rule] | None:
    """A field validator's rules as rules of its object, where they can be."""
    around = _around(node, place)
    if not (around and place.record and place.member):
        return None
    schema, skips_null, whole = around[0], _skips_null(around), ir.Var("value", RECORD.sort)
    get = place.get(place.record, place.member, whole, replace(sort, nullable=sort.nullable or skips_null))
    if not place.is_input:
        is_unreadable = isinstance(place.field(place.record, place.member, whole), Unreadable)
        if is_unreadable or place.reading(schema).changed:
            return []
    sees_default = get.required or (get.default is not None and place.setting(schema, "validate_default"))
    absent = get.default.value if get.default else None

    moved = []
    for rule in rules:
        skipped = is_null(get) if skips_null else FALSE
        if not sees_default and not passes(rule, {"value": absent}):
            if absent is None and not sort.nullable:
                skipped = is_null(get)
            elif place.is_input:
                skipped = disjoin(negate(ir.Has(replace(get, default=None))), skipped)
            else:
                continue  # A dump holds the default, which the validator never saw.
        names: dict[str, ir.Expr] = {"value": get, RECORD.name: whole}
        message = tuple(part if isinstance(part, str) else substitute(part, names) for part in rule.message)
        test = disjoin(skipped, substitute(rule.test, names))
        moved.append(finished(replace(rule, test=test, message=message), (get.key,)))
    return moved


def sole_field(rule: ir.Rule) -> ir.Path:
    keys = ir.keys_read(rule.test) or ()
    return keys if len(keys) == 1 else ()


def finished(rule: ir.Rule, at: ir.Path) -> ir.Rule:
    test = finish(rule.test)
    message = tuple(part if isinstance(part, str) else finish(part) for part in rule.message)
    if message in ((), (ELIDED,)):
        message = (f"must satisfy {describe(test)}",)
    return replace(rule, test=test, message=message, at=at)
