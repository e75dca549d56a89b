"""A contract with every kind of node, awkward text and tools."""

from dataclasses import replace
from typing import Any

from contractc import ir, rules
from contractc.testing.corpus.types import Entry, entries

SOURCE = "/somewhere/shop.py"

_SPAN = ir.Span(SOURCE, 1)
_AWKWARD = 'Quotes " \' ` \\, ${x} {y}, */ """ --> <b> | [a](b) *c* # é 😀\nand a second line.'


def _ref(name: str) -> ir.Ref:
    return ir.Ref(f"shop:{name}")


def _field(key: str, type_: ir.Type) -> ir.Field:
    return ir.Field(key, key, type_, span=_SPAN)


def _object(**types: ir.Type) -> ir.Object:
    return ir.Object(tuple(_field(key, type_) for key, type_ in types.items()))


def _at_most(var: str, key: str, other_var: str, other_key: str) -> ir.Rule:
    def read(var: str, key: str) -> ir.Get:
        return rules.get(ir.Var(var, ir.Sort("object")), _field(key, ir.Integer()), ir.Sort("integer"))

    test = rules.call("le", read(var, key), read(other_var, other_key))
    return ir.Rule(test, f"{key}_too_high", (f"{key} must not exceed {other_key}",), span=_SPAN)


def definition(name: str, type_: ir.Type, **more: Any) -> ir.Definition:
    more = {"views": ("input", "output"), "notes": ir.Notes(_AWKWARD * (name == "Item")), **more}
    return ir.Definition(f"shop:{name}", f"shop:{name}", name, name, "shop", type_, span=_SPAN, **more)


def samples(api_version: int) -> list[Entry]:
    return [entry for entry in entries() if entry.sample and entry.sample <= api_version]


def _located(node: ir.Type) -> ir.Type:
    """With places in a source file, which must not reach an emitter's output."""
    if isinstance(node, ir.Object):
        return replace(node, fields=tuple(replace(field, span=_SPAN) for field in node.fields))
    if isinstance(node, ir.Checked):
        return replace(node, rules=tuple(replace(rule, span=_SPAN) for rule in node.rules))
    return node


def sample_contract(api_version: int = 1) -> ir.Contract:
    """It has every node of an API version. Later releases may add to it, so take snapshots of one of your own."""

    search = ir.Tool(
        "search",
        "shop",
        "shop",
        _ref("ShopSearchArgs"),
        _ref("ShopSearchResult"),
        ir.Notes(_AWKWARD),
        requires=(_at_most("args", "offset", "args", "limit"),),
        ensures=(_at_most("result", "found", "args", "limit"),),
        span=_SPAN,
    )
    order = ir.Tool(
        "order",
        None,
        "shop",
        _ref("OrderArgs"),
        ir.Array(_ref("Id")),
        is_interrupt=True,
        resume=ir.Boolean(),
        depends=("shop.search",),
        span=_SPAN,
    )
    made_for_tools = (
        definition("OrderArgs", _object(item=_ref("Item")), tool="order", views=("input",)),
        definition(
            "ShopSearchArgs", _object(offset=ir.Integer(), limit=ir.Integer()), tool="shop.search", views=("input",)
        ),
        definition("ShopSearchResult", _object(found=ir.Integer()), tool="shop.search", views=("output",)),
    )
    named = (definition(entry.name, ir.transform(entry.type, _located)) for entry in samples(api_version))
    return ir.Contract((*named, *made_for_tools), (order, search))
