import importlib
import json
import re
import sys

import jsonschema_rs
import pytest
from langchain_core.tools import StructuredTool
from pydantic import BaseModel

import contractc
from tests.support.agreement import CASES
from tests.support.runtimes import ROOT

SHOP = '''
    import datetime as dt
    import zlib
    from typing import Annotated, Literal
    from pydantic import AfterValidator, BaseModel, ConfigDict, Field, computed_field, field_validator
    import contractc

    def checksummed(text):
        if zlib.crc32(text.encode()) % 2:
            raise ValueError("bad checksum")
        return text

    class Frame: ...

    class LineItem(BaseModel):
        """One line of an order.

        More words."""
        sku: Annotated[str, AfterValidator(checksummed)]
        count: int = Field(gt=0)

        @computed_field
        def double(self) -> int:
            return 2 * self.count

    class Card(BaseModel):
        kind: Literal["card"]
        card: str
        month: int

    class Cash(BaseModel):
        kind: Literal["cash"]

    class Order(BaseModel):
        items: list[LineItem]
        payment: Annotated[Card | Cash, Field(discriminator="kind")]
        note: int | list[int] = 0

    class Orders(BaseModel):
        total: int

        @field_validator("total")
        @classmethod
        def even(cls, total):
            if total % 2:
                raise ValueError("must be even")
            return total

    class Category(BaseModel):
        model_config = ConfigDict(arbitrary_types_allowed=True)
        frame: Frame | None = None

    class Fussy(BaseModel):
        word: Annotated[str, AfterValidator(lambda word: {zlib.crc32(b"xyzzy"): word}[zlib.crc32(word.encode())])]

    @contractc.tool(cluster="shop")
    def buy(item: LineItem, code: Annotated[str, AfterValidator(checksummed)] = "d", rows: Frame = None) -> list[Order]:
        """Buy one thing."""

    @contractc.tool(cluster="shop")
    def search(limit: int = 1): ...

    @contractc.tool(cluster="kg", name="search")
    def find(): ...
'''
GOOD, BAD = "d", "a"


@pytest.fixture
def shop(project):
    project.write("shop.py", SHOP)
    return contractc.Catalog("shop.py")


def faults(verdict):
    assert verdict["valid"] == (not verdict["issues"])
    return [(issue["path"], issue["code"]) for issue in verdict["issues"]]


def test_listing(shop):
    rows = {row["name"]: row for row in shop.list_contracts()}
    assert list(rows)[:4] == ["kg.search", "shop.buy", "shop.search", "Card"] and "LineItemInput" not in rows
    assert rows["LineItem"] == {"name": "LineItem", "kind": "type", "description": "One line of an order."}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *[(typed, "LineItem") for typed in ("line_item", "line-items", "LINEITEM", "Line Items", "shop.LineItem")],
        ("Order", "Order"),
        ("Orders", "Orders"),
        ("orders", "Orders"),
        ("categories", "Category"),
        ("buy", "shop.buy"),
        ("kg_search", "kg.search"),
        ("shop.buy.result", "shop.buy.result"),
        ("LineItemInput", "LineItemInput"),
    ],
)
def test_lookup_forgives(shop, typed, meant):
    assert shop.get_schema(typed)["title"] == meant


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("search", "could be `kg.search` or `shop.search`"),
        ("LineItme", "Did you mean `LineItem`?"),
        ("os:system", "There is no type or tool"),
        ("", "There is no type or tool"),
    ],
)
def test_lookup_suggests(shop, typed, said):
    with pytest.raises(LookupError, match=re.escape(said)):
        shop.get_schema(typed)


def test_views(shop):
    assert "double" not in shop.get_schema("LineItem")["properties"]
    assert "double" in shop.get_schema("LineItem", "output")["properties"]
    assert shop.get_schema("shop.buy")["required"] == ["item"]
    assert shop.get_schema("shop.buy", "output")["type"] == "array"


def test_what_a_schema_cannot_say_is_in_words(shop):
    assert shop.get_schema("Orders")["properties"]["total"]["x-rules"][0]["message"] == "must be even"
    sku = shop.get_schema("LineItem")["properties"]["sku"]
    assert sku["description"] == "The validator `checksummed` runs only in the backend."
    frame = shop.get_schema("Category")["properties"]["frame"]
    assert frame["x-opaque"] == "Frame" and "`Frame` has no JSON form" in frame["description"]


def test_every_issue_has_a_path_into_the_value(shop):
    order = {"items": [{"sku": BAD, "count": 0}], "payment": {"kind": "card", "card": "x"}, "note": ["x"]}
    assert faults(shop.validate("Order", order)) == [
        (["items", 0, "sku"], "value_error"),
        (["items", 0, "count"], "greater_than"),
        (["payment", "month"], "missing"),
        (["note"], "int_type"),
        (["note", 0], "int_parsing"),
    ]


def test_a_function_is_validated_as_pydantic_would(shop):
    item = {"sku": GOOD, "count": "1"}
    assert faults(shop.validate("buy", {"item": item, "rows": [[1]]})) == []
    assert faults(shop.validate("shop.search", {"limit": "2"})) == []
    assert faults(shop.validate("buy", {"item": item | {"sku": BAD}, "code": BAD, "other": 1})) == [
        (["item", "sku"], "value_error"),
        (["code"], "value_error"),
        (["other"], "extra"),
    ]


def test_a_validator_that_cannot_run_is_listed(project, shop):
    assert shop.validate("buy", {})["unchecked"] == []
    source = """
        import contractc, shop

        @contractc.tool(args=shop.LineItem, hidden=["count"])
        def add(sku, count): ...
    """
    project.write("cart.py", source)
    assert contractc.Catalog("cart.py").validate("add", {"sku": BAD})["unchecked"] == ["loss/validator"]


def test_odd_values_get_a_verdict(shop):
    deep = []
    for _ in range(100_000):
        deep = [deep]
    assert faults(shop.validate("Order", deep)) == [([], "too_deep")]
    assert faults(shop.validate("Order", {"items": object()})) == [([], "json_invalid")]
    assert faults(shop.validate("Fussy", {"word": "a"})) == [([], "validator_failed")]


def test_an_example_passes_untranslated_validators_or_says_why_not(shop):
    importlib.import_module("shop").Order.model_validate(shop.example("Order"))
    with pytest.raises(ValueError, match=r"no valid `Fussy`.*KeyError"):
        shop.example("Fussy")


def test_preconditions():
    graph = contractc.Catalog(CASES / "graph.contract")
    assert [code for _, code in faults(graph.validate("kg.search", {"root": "sys.a"}))] == ["RESERVED_PATH"]
    assert faults(graph.validate("kg.search", {"root": "sys.a", "limit": "x"})) == [(["limit"], "type")]
    assert graph.validate("kg.reindex", {"root": "a"}) == {"valid": True, "issues": [], "unchecked": ["FORBIDDEN"]}
    assert graph.get_schema("kg.search")["x-tool"]["requires"][0]["code"] == "RESERVED_PATH"
    assert faults(graph.validate("Span", {"kind": "span", "start": 2, "end": 1})) == [(["end"], "BAD_SPAN")]


def test_the_functions_work_as_langchain_tools(shop):
    tools = [StructuredTool.from_function(f) for f in (shop.list_contracts, shop.get_schema, shop.validate)]
    assert [list(tool.args) for tool in tools] == [[], ["name", "view"], ["name", "value"]]
    assert tools[2].invoke({"name": "orders", "value": {"total": 2}})["valid"]
    assert all(tool.name in shop.instructions for tool in tools)


@pytest.mark.parametrize(("sources", "least"), [((), 15), ("mcp.types", 150)], ids=["workbench", "mcp.types"])
def test_every_name_has_a_usable_schema_and_a_real_example(sources, least):
    catalog = contractc.Catalog(sources, root=ROOT / "examples" / "workbench")
    origins = {each.name: each.origin.split(":") for each in catalog._result.contract.definitions}
    real = 0
    for row in catalog.list_contracts():
        name = row["name"]
        for view in ("output", "input"):
            schema, example = catalog.get_schema(name, view), catalog.example(name, view)
            jsonschema_rs.meta.validate(schema)
            jsonschema_rs.validate(schema, example, validate_formats=True)
        assert catalog.validate(name, example)["valid"]
        model = name in origins and getattr(sys.modules.get(origins[name][0]), origins[name][1], None)
        if isinstance(model, type) and issubclass(model, BaseModel):
            model.model_validate_json(json.dumps(example))
            real += 1
    assert real >= least * 0.6
