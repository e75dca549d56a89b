"""A contract with every kind of node, awkward text and tools, and values on each side of each type."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from contractc import ir, rules

SOURCE = "/somewhere/shop.py"

_SPAN = ir.Span(SOURCE, 1)
_AWKWARD = 'Quotes " \' ` \\, ${x} {y}, */ """ --> <b> | [a](b) *c* # é 😀\nand a second line.'


@dataclass(frozen=True)
class Sample:
    name: str
    type: ir.Type
    valid: list[Any]
    invalid: list[Any]
    api_version: int = 1
    """The first that has all of its nodes."""

    def values(self, valid: bool) -> list[Any]:
        return self.valid if valid else self.invalid


def _ref(name: str) -> ir.Ref:
    return ir.Ref(f"shop:{name}")


def _field(key: str, type_: ir.Type, **more: Any) -> ir.Field:
    return ir.Field(key, key, type_, span=_SPAN, **more)


def _object(**types: ir.Type) -> ir.Object:
    return ir.Object(tuple(_field(key, type_) for key, type_ in types.items()))


def _one_of(*values: object) -> ir.Type:
    return ir.literal(*map(ir.Json.of, values))


def _at_most(var: str, key: str, other_var: str, other_key: str) -> ir.Rule:
    def read(var: str, key: str) -> ir.Get:
        return rules.get(ir.Var(var, ir.Sort("object")), _field(key, ir.Integer()), ir.Sort("integer"))

    test = rules.call("le", read(var, key), read(other_var, other_key))
    return ir.Rule(test, f"{key}_too_high", (f"{key} must not exceed {other_key}",), span=_SPAN)


def _validator(name: str, sort: ir.Sort, test: Callable[[ir.Expr], ir.Expr], *, is_step: bool) -> ir.Apply:
    """A function that refuses its value unless a test holds."""
    value = ir.Var("value", sort)
    result = value if is_step else rules.const(True)
    body = ir.If(rules.negate(test(value)), (ir.Refuse((_AWKWARD,)),)), ir.Return(result)
    return ir.Apply(ir.Function(name, (value,), body, result.sort), (value,), result.sort)


def _is_folded(text: ir.Expr) -> ir.Expr:
    return rules.call("eq", rules.call("casefold", text), text)


_ANY = ir.Sort("any", nullable=True)
_FOLDED = ir.Rule(_validator("folded", ir.Sort("string"), _is_folded, is_step=False), "folded", ("Invalid",))
_NOT_BLANK = ir.Step(_validator("not_blank", _ANY, lambda sent: rules.call("truthy", sent), is_step=True), "blank")
_NO_FLAG = ir.Rule(rules.negate(ir.Fits(ir.Var("value", _ANY), _ref("Flag"))), "flag", ("must not be a flag",))
_NOTE = _field("note", ir.String(), required=False, default=ir.Json.of(_AWKWARD), notes=ir.Notes(_AWKWARD))
_PET_TAG = ir.Tag(("kind",), ((ir.Json.of("cat"),), (ir.Json.of("dog"),)))
_DOG_KIND = _field("kind", _one_of("dog"), required=False, default=ir.Json.of("dog"))
_USER_ID = _field("id", ir.Integer(), lookup=(("id",), ("userId",)))

SAMPLES = (
    Sample("Anything", ir.Unknown(), [None, 1, [{}]], []),
    Sample("Frame", ir.Opaque("DataFrame"), [None, {"a": 1}], []),
    Sample("Nothing", ir.Never(), [], [None, 0]),
    Sample("Flag", ir.Boolean(), [True, False], [0, "true", None]),
    Sample("Count", ir.Integer(), [0, -3], [1.5, "1", True]),
    Sample("Label", ir.union(ir.String(), ir.Null()), ["", "é", None], [1, []]),
    Sample("Colour", ir.Literal((ir.Json.of("red"), ir.Json.of('a"b')), ("RED", "ODD")), ["red", 'a"b'], ["RED", 1]),
    Sample("One", _one_of(1), [1], [True, "1", 2]),
    Sample("Even", ir.Integer(ir.Bound(0), ir.Bound(10, inclusive=False), 2), [0, 8], [-2, 3, 10]),
    Sample("Share", ir.Number(ir.Bound(0, inclusive=False), ir.Bound(1)), [0.5, 1], [0, 1.5, "0.5"]),
    Sample("Initials", ir.String(1, 2), ["a", "😀😀"], ["", "abc"]),
    Sample("Padded", ir.String(max_length=2, trimmed=True), [" ab "], [" abc "]),
    Sample("Sku", ir.String(patterns=(ir.Pattern("^[A-Z]{2}/[0-9]+$"),)), ["AB/1"], ["ab/1", "AB/"]),
    Sample("Id", ir.String(format="uuid"), ["123e4567-e89b-42d3-a456-426614174000"], ["123"]),
    Sample("Price", ir.Decimal(), ["1.50", 2], ["cheap", None]),
    Sample("Link", ir.Url(("https",), host_required=True), ["https://example.com/a"], ["ftp://example.com", "a"]),
    Sample("Digest", ir.Bytes("hex"), ["00ff"], ["xyz"]),
    Sample("Day", ir.Temporal("date"), ["2024-02-29"], ["2024-13-01", "soon"]),
    Sample("Basket", ir.Array(_ref("Count"), 1, 2), [[1], [1, 1]], [[], [1, 2, 3], ["1"]]),
    Sample("Tags", ir.Array(ir.String(), max_length=1, is_set=True), [[], ["a", "a"]], [["a", "b"]]),
    Sample("Entry", ir.Tuple((ir.String(), ir.Integer()), 1), [["a"], ["a", 1]], [[], [1, "a"], ["a", 1, 2]]),
    Sample("Stock", ir.Map(ir.String(), ir.Integer()), [{}, {"a": 1}], [{"a": "1"}, []]),
    Sample("Shelves", ir.Map(ir.Integer(), ir.Boolean()), [{"1": True}], [{"one": True}]),
    Sample(
        "Item",
        ir.Object((ir.Field("item_name", "item-name", ir.String(), span=_SPAN), _NOTE)),
        [{"item-name": "a"}, {"item-name": "a", "note": "", "other": 1}],
        [{}, {"item_name": "a"}, {"item-name": "a", "note": None}, []],
    ),
    Sample("Closed", replace(_object(a=ir.Integer()), extra="forbid"), [{"a": 1}], [{"a": 1, "b": 2}]),
    Sample("Open", ir.Object((), "allow", ir.Integer()), [{"b": 2}], [{"b": "2"}]),
    Sample("User", ir.Object((_USER_ID,), "forbid"), [{"id": 1}, {"userId": 1}], [{}, {"userId": "1"}, {"id": "1"}]),
    Sample("Tree", _object(children=ir.Array(_ref("Tree"))), [{"children": [{"children": []}]}], [{"children": [{}]}]),
    Sample("Cat", _object(kind=_one_of("cat"), lives=ir.Integer()), [{"kind": "cat", "lives": 9}], [{"kind": "cat"}]),
    Sample("Dog", ir.Object((_DOG_KIND,)), [{}, {"kind": "dog"}], [{"kind": "cat"}]),
    Sample("Pet", ir.Union((_ref("Cat"), _ref("Dog")), _PET_TAG), [{"kind": "dog"}], [{}, {"kind": "cat"}]),
    Sample(
        "Range",
        ir.Checked(_object(low=ir.Integer(), high=ir.Integer()), (_at_most("value", "low", "value", "high"),)),
        [{"low": 1, "high": 1}],
        [{"low": 2, "high": 1}],
    ),
    Sample("Slug", ir.Checked(ir.String(), (_FOLDED,)), ["ab", ""], ["Ab", "ß", 1], api_version=2),
    Sample("Title", ir.Checked(ir.String(), (), steps=(_NOT_BLANK,)), ["a"], ["", 1], api_version=2),
    Sample("Unflagged", ir.Checked(ir.Unknown(), (_NO_FLAG,)), [1, "true"], [True], api_version=2),
)


def sample_contract(api_version: int = 1) -> ir.Contract:
    """It has every node of an API version. Later releases may add to it, so take snapshots of one of your own."""

    def definition(name: str, type_: ir.Type, **more: Any) -> ir.Definition:
        more = {"views": ("input", "output"), "notes": ir.Notes(_AWKWARD * (name == "Item")), **more}
        return ir.Definition(f"shop:{name}", f"shop:{name}", name, name, "shop", type_, span=_SPAN, **more)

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
    named = (definition(s.name, s.type) for s in SAMPLES if s.api_version <= api_version)
    return ir.Contract((*named, *made_for_tools), (order, search))
