"""Data that contains data of its own shape."""

from __future__ import annotations

from typing import Annotated, Generic, Literal, TypeVar, Union

from pydantic import BaseModel, ConfigDict, Field, JsonValue, RootModel, computed_field
from typing_extensions import NotRequired, TypeAliasType, TypedDict

Value = TypeVar("Value")


class Category(BaseModel):
    name: str = Field(min_length=1)
    children: list[Category] = Field(default=[], max_length=2)


class ChainLink(BaseModel):
    model_config = ConfigDict(extra="forbid")

    value: int
    following: ChainLink | None = Field(alias="next")


class Department(BaseModel):
    title: str
    members: list[Worker] = []


class Worker(BaseModel):
    name: str
    leads: Department | None = None


class Folder(BaseModel):
    entries: dict[str, Union[Folder, int]]

    @computed_field
    @property
    def entry_count(self) -> int:
        return len(self.entries)


class Bracket(BaseModel):
    sides: tuple[Bracket, Bracket] | str


class Constant(BaseModel):
    op: Literal["constant"]
    value: float


class Negation(BaseModel):
    op: Literal["negate"]
    operand: Expression


class Addition(BaseModel):
    op: Literal["add"]
    terms: list[Expression] = Field(min_length=2)


Expression = Annotated[Union[Constant, Negation, Addition], Field(discriminator="op")]


class Formula(BaseModel):
    body: Expression


class AuditRecord(BaseModel):
    payload: JsonValue
    context: dict[str, JsonValue] = {}


NestedNumbers = TypeAliasType("NestedNumbers", "Union[int, list[NestedNumbers]]")


class Tensor(BaseModel):
    data: NestedNumbers


class Tree(BaseModel, Generic[Value]):
    value: Value
    branches: list[Tree[Value]] = []


class Forest(BaseModel):
    heights: Tree[int]
    species: Tree[str] | None = None


class Translations(RootModel[dict[str, Union[str, "Translations"]]]):
    """Messages grouped under nested keys."""


class MenuItem(TypedDict):
    label: str
    submenu: NotRequired[list[MenuItem]]


class Navigation(BaseModel):
    menu: MenuItem


for model in (Department, Negation, Addition, Formula, Translations):
    model.model_rebuild()


def chain(length: int, last: object) -> object:
    return {"value": last, "next": None} if length == 1 else {"value": length, "next": chain(length - 1, last)}


ONE = {"op": "constant", "value": 1}

SAMPLES: dict[type[BaseModel], list[object]] = {
    Category: [
        {"name": "a"},
        {"name": "a", "children": [{"name": "b", "children": [{"name": "c"}]}, {"name": "d"}]},
        {"name": "a", "children": [{"name": "b", "children": [{"name": ""}]}]},
        {"name": "a", "children": [None]},
        {"name": "a", "children": [{"name": "b", "children": [{"name": "c"}, {"name": "d"}, {"name": "e"}]}]},
    ],
    ChainLink: [
        chain(1, 0),
        chain(40, 0),
        chain(40, "end"),
        {"value": 1},
        {"value": 1, "next": {"value": 2, "next": None, "previous": 1}},
    ],
    Department: [
        {"title": "a"},
        {"title": "a", "members": [{"name": "b", "leads": {"title": "c", "members": [{"name": "d"}]}}]},
        {"title": "a", "members": [{"name": "b", "leads": {"name": "c"}}]},
        {"title": "a", "members": [{"title": "b"}]},
    ],
    Worker: [
        {"name": "a"},
        {"name": "a", "leads": {"title": "b", "members": [{"name": "c", "leads": None}]}},
        {"name": "a", "leads": []},
        {"name": "a", "leads": {"title": "b", "members": [{}]}},
    ],
    Folder: [
        {"entries": {}},
        {"entries": {"a.txt": 3, "src": {"entries": {"entries": {"entries": {}}}}}},
        {"entries": {"src": {"a.txt": 3}}},
        {"entries": {"src": {"entries": {"b": 1.5}}}},
    ],
    Bracket: [
        {"sides": "Ana"},
        {"sides": [{"sides": "Ana"}, {"sides": [{"sides": "Bo"}, {"sides": "Cy"}]}]},
        {"sides": [{"sides": "Ana"}]},
        {"sides": ["Ana", "Bo"]},
        {"sides": [{"sides": "Ana"}, {"sides": []}]},
    ],
    Formula: [
        {"body": ONE},
        {"body": {"op": "add", "terms": [ONE, {"op": "negate", "operand": {"op": "add", "terms": [ONE, ONE]}}]}},
        {"body": {"op": "negate", "operand": {"op": "add", "terms": [ONE]}}},
        {"body": {"op": "negate", "operand": {"value": 1}}},
        {"body": {"op": "add", "terms": [ONE, {"op": "divide"}]}},
    ],
    AuditRecord: [
        {"payload": None},
        {"payload": [1, 2.5, "a", True, {"b": [None, {}]}], "context": {"a": {"b": []}}},
        {"payload": 2**70},
        {},
        {"payload": 1, "context": [1]},
    ],
    Tensor: [
        {"data": 1},
        {"data": []},
        {"data": [1, [2, [[3]], []]]},
        {"data": [1, [2, [1.5]]]},
        {"data": [[None]]},
        {"data": {}},
    ],
    Forest: [
        {"heights": {"value": 1}},
        {
            "heights": {"value": 1, "branches": [{"value": 2}]},
            "species": {"value": "oak", "branches": [{"value": "ash"}]},
        },
        {"heights": {"value": 1, "branches": [{"value": "oak"}]}},
        {"heights": {"value": 1}, "species": {"value": "oak", "branches": [{"value": 2}]}},
    ],
    Translations: [
        {},
        {"hi": "Hallo", "menu": {"file": {"open": "Öffnen"}}},
        {"menu": {"count": 2}},
        {"menu": ["a"]},
        "Hallo",
    ],
    Navigation: [
        {"menu": {"label": "a"}},
        {"menu": {"label": "a", "submenu": [{"label": "b", "submenu": []}]}},
        {"menu": {"label": "a", "submenu": [{"submenu": []}]}},
        {"menu": {"label": "a", "submenu": None}},
    ],
}
