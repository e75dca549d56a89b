import json

import pytest

import contractc
from contractc import ir
from contractc.reference import accepts
from contractc.samples import NoExample, Sampler, example
from contractc.samples.values import is_portable, smaller
from contractc.samples.variations import variations
from tests.support.runtimes import ROOT

HEADER = """
from datetime import date
from typing import Annotated, Literal
from pydantic import *
"""


def example_of(project, source):
    contract = project.compile(HEADER + source, view="input").contract
    return example(ir.Ref(contract.definitions[-1].id), contract.by_id)


@pytest.mark.parametrize("case", sorted((ROOT / "tests" / "cases").glob("case_*.py")), ids=lambda path: path.stem)
def test_every_hard_case_gets_valid_values(case):
    contract = contractc.compile(case).contract
    sampler = Sampler(contract.by_id, "seed")
    for definition in contract.definitions:
        ref = ir.Ref(definition.id)
        values = [example(ref, contract.by_id), sampler.least(ref), *(sampler.random(ref) for _ in range(5))]
        assert [value for value in values if not accepts(ref, value, contract.by_id)] == [], definition.name
        assert json.dumps(values[0], allow_nan=False) == json.dumps(example(ref, contract.by_id))


def test_the_authors_values_come_first_and_the_rest_look_natural(project):
    source = """
class Line(BaseModel):
    sku: str = Field(pattern=r"^[A-Z]{3}-\\d{4}$")
class Order(BaseModel):
    note: str = Field(max_length=9, examples=["far too long to fit", "fragile"])
    currency: str = "EUR"
    contact_email: str
    due: date | None = None
    count: int = Field(ge=10, le=20, multiple_of=7)
    lines: list[Line]
"""
    assert example_of(project, source) == {
        "note": "fragile",
        "currency": "EUR",
        "contact_email": "ada@example.com",
        "due": "2024-05-17",
        "count": 14,
        "lines": [{"sku": "ABC-5678"}],
    }


def test_a_models_own_example_is_taken_whole(project):
    source = "class Point(BaseModel, json_schema_extra={'examples': [{'x': 3}]}):\n    x: int\n    y: int = 1\n"
    assert example_of(project, source) == {"x": 3}


def test_rules_are_met_by_search(project):
    source = """
class Split(BaseModel):
    start: date
    end: date
    parts: list[int] = Field(min_length=2)
    code: str
    @model_validator(mode="after")
    def check(self):
        assert (self.end - self.start).days == 45
        assert sum(self.parts) == 1234
        assert self.code.startswith("ZX-") and len(self.code) > 3
        return self
"""
    value = example_of(project, source)
    assert (sum(value["parts"]), value["code"][:3], value["start"] < value["end"]) == (1234, "ZX-", True)


@pytest.mark.parametrize(
    "node",
    [
        ir.String(12, 12, (ir.Pattern(r"^[a-z]+-\d+$"),)),
        ir.String(patterns=(ir.Pattern(r"^(?=.*[A-Z])(?=.*\d)(?=.*[!?]).{8,}$", "python"),)),
        ir.String(patterns=(ir.Pattern("^x"), ir.Pattern(r"\d$"))),
        ir.String(patterns=(ir.Pattern(r"^(\w+)=\1$", "python"),)),
        ir.String(patterns=(ir.Pattern("^[ぁ-ん]+$"),)),
        ir.Number(ir.Bound(0.001, False), ir.Bound(0.002, False)),
        ir.Integer(ir.Bound(2**70)),
        ir.Decimal(ir.Bound("100.5"), multiple_of="0.25", decimal_places=2),
        ir.Temporal("datetime", "required", ir.Bound("2300-01-01T00:00:00Z", False)),
        ir.Array(ir.Integer(ir.Bound(0)), 50, is_set=True),
        ir.Map(ir.Integer(), ir.Null(), 3),
        ir.Bytes("base64", 40, 40),
    ],
    ids=lambda node: node.kind,
)
def test_tight_constraints_are_met(node):
    assert accepts(node, example(node, {}), {})


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("class A(BaseModel):\n    n: int = Field(gt=5, lt=6)\n", "`A.n`: must be above 5"),
        ("class A(BaseModel):\n    next: 'A'\n", "`A`: .* another of its own kind"),
        ("class A(BaseModel):\n    s: set[bool] = Field(min_length=3)\n", "`A.s`: its length must be at least 3"),
        (
            "class A(BaseModel):\n    n: int\n    @field_validator('n')\n    def no(cls, v):\n"
            "        assert v * v == 2, 'not the root'\n        return v\n",
            "`A.n`: .*not the root",
        ),
    ],
)
def test_a_type_with_no_value_says_where(project, source, complaint):
    with pytest.raises(NoExample, match=complaint):
        example_of(project, source)


def test_variations_stand_on_both_sides_of_each_edge():
    field = ir.Field("n", "n", ir.Array(ir.Integer(ir.Bound(17), ir.Bound(59)), max_length=5))
    values = list(variations(Sampler({}), ir.Object((field,))))
    lists = [value["n"] for value in values if isinstance(value, dict) and isinstance(value.get("n"), list)]
    assert all([edge] in lists for edge in (16, 17, 59, 60, None))
    assert {5, 6} <= set(map(len, lists))
    assert {} in values


def test_shrinking_ends_at_nothing():
    value = {"a": [1.5, {"b": "x" * 1000}], "c": -70}
    while (simpler := list(smaller(value))[-1:]) != []:
        value = simpler[0]
    assert value == {}


@pytest.mark.parametrize("value", [2**53, 1.0, float("inf"), float("nan"), "\ud800", {"\udfff": 1}, [["1e9999"]]])
def test_values_that_parsers_read_differently_are_known(value):
    assert not is_portable(value)
    assert is_portable([2**53 - 1, 1.5, "😀", None, True])
