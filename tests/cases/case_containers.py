"""Lists, tuples, sets, mappings and record-like containers."""

from collections import OrderedDict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, with_config
from typing_extensions import NotRequired, Required, TypedDict


class MapMarker(BaseModel):
    position: tuple[float, float]
    caption: tuple[str, int | None] = ("", None)
    trail: tuple[int, ...] = Field(default=(0,), min_length=1)
    nothing: tuple[()] = ()


class ArticleLabels(BaseModel):
    labels: set[str] = Field(min_length=2, max_length=3)
    cells: frozenset[tuple[int, int]] = Field(default=frozenset(), max_length=1)


class SeatPlan(BaseModel):
    occupants: dict[int, str]
    rows: dict[Annotated[int, Field(ge=1, le=30)], bool] = {}


class Weekday(str, Enum):
    MONDAY = "mon"
    TUESDAY = "tue"
    FRIDAY = "fri"


class Storey(IntEnum):
    GROUND = 0
    ROOF = 7


class ShiftRoster(BaseModel):
    staff: dict[Weekday, int]
    breaks: dict[Literal["morning", "evening"], bool] = {}
    wardens: dict[Storey, str] = {}


class Environment(BaseModel):
    variables: dict[Annotated[str, StringConstraints(pattern=r"^[A-Z_]+$")], str] = Field(min_length=1, max_length=2)


class WordCount(BaseModel):
    counts: Mapping[str, int]
    notes: OrderedDict[str, Any] = OrderedDict()


class Heatmap(BaseModel):
    rows: list[Annotated[list[Annotated[int, Field(ge=0, le=9)] | None], Field(min_length=2, max_length=2)]] = Field(
        min_length=1
    )
    legends: Sequence[dict[str, list[str]]] = []


class Waypoint(NamedTuple):
    latitude: float
    longitude: float
    altitude: int = 0


class Hike(BaseModel):
    start: Waypoint


class Paging(TypedDict):
    limit: int
    cursor: NotRequired[str]


@with_config(ConfigDict(extra="forbid"))
class Sorting(TypedDict, total=False):
    column: Required[str]
    descending: bool


class ListingQuery(BaseModel):
    paging: Paging
    sorting: Sorting | None = None


@dataclass
class Dimensions:
    width: Annotated[int, Field(gt=0)]
    unit: str = "cm"
    marks: list[str] = field(default_factory=list)


class Parcel(BaseModel):
    size: Dimensions


class SealedParcel(BaseModel):
    model_config = ConfigDict(extra="forbid")

    size: Dimensions
    paging: Paging | None = None


class RecentSearches(BaseModel):
    terms: deque[str] = Field(max_length=2)


SAMPLES: dict[type[BaseModel], list[object]] = {
    MapMarker: [
        {"position": [1.5, 2]},
        {"position": [0, 0], "caption": ["a", None], "trail": [1, 2, 3], "nothing": []},
        {"position": [1]},
        {"position": [1, 2, 3]},
        {"position": {"0": 1, "1": 2}},
        {"position": [0, 0], "caption": ["a"]},
        {"position": [0, 0], "caption": [1, 1]},
        {"position": [0, 0], "trail": []},
        {"position": [0, 0], "nothing": [None]},
    ],
    ArticleLabels: [
        {"labels": ["a", "b"]},
        {"labels": ["a", "b", "a"]},
        {"labels": ["a", "b", "c", "c", "a"]},
        {"labels": ["a", "a"]},
        {"labels": ["a", "b", "c", "d"]},
        {"labels": ["a", 1]},
        {"labels": "ab"},
        {"labels": ["a", "b"], "cells": [[1, 2], [1, 2]]},
        {"labels": ["a", "b"], "cells": [[1, 2], [2, 1]]},
    ],
    SeatPlan: [
        {"occupants": {}},
        {"occupants": {"1": "Ana", "-2": "Bo"}},
        {"occupants": {"9007199254740993": "Cy"}},
        {"occupants": {"one": "Ana"}},
        {"occupants": {"1.5": "Ana"}},
        {"occupants": {"": "Ana"}},
        {"occupants": ["Ana"]},
        {"occupants": {}, "rows": {"30": True}},
        {"occupants": {}, "rows": {"31": True}},
        {"occupants": {}, "rows": {"0": False}},
    ],
    ShiftRoster: [
        {"staff": {}},
        {"staff": {"mon": 2}},
        {"staff": {"mon": 2, "tue": 1, "fri": 0}, "breaks": {"evening": True}},
        {"staff": {"sun": 1}},
        {"staff": {"MONDAY": 1}},
        {"staff": {"mon": None}},
        {"staff": {}, "breaks": {"noon": True}},
        {"staff": {}, "wardens": {"7": "Ana"}},
        {"staff": {}, "wardens": {"3": "Ana"}},
    ],
    Environment: [
        {"variables": {"HOME": "/h"}},
        {"variables": {"A": "", "B_C": "x"}},
        {"variables": {}},
        {"variables": {"A": "", "B": "", "C": ""}},
        {"variables": {"home": "/h"}},
        {"variables": {"HOME": "/h", "path": "/p"}},
        {"variables": {"HOME": 1}},
    ],
    WordCount: [
        {"counts": {"": 0, "the": 3}},
        {"counts": {"constructor": 1, "toString": 2}},
        {"counts": {"__proto__": 1}},
        {"counts": {}, "notes": {"a": None, "b": [{}]}},
        {"counts": {"__proto__": "many"}},
        {"counts": {"the": 1.5}},
        {"counts": []},
        {"counts": {}, "notes": None},
    ],
    Heatmap: [
        {"rows": [[0, 9]]},
        {"rows": [[None, 1], [2, None]], "legends": [{}, {"hot": ["red"]}]},
        {"rows": []},
        {"rows": [[1]]},
        {"rows": [[1, 2], [3, 10]]},
        {"rows": [None]},
        {"rows": [[1, 2]], "legends": [{"hot": "red"}]},
    ],
    Hike: [
        {"start": [46.5, 8.0]},
        {"start": [46.5, 8.0, 2100]},
        {"start": {"latitude": 46.5, "longitude": 8.0}},
        {"start": [46.5]},
        {"start": [46.5, 8.0, 2100, 1]},
        {"start": [46.5, 8.0, None]},
        {"start": {"latitude": 46.5}},
    ],
    ListingQuery: [
        {"paging": {"limit": 5}},
        {"paging": {"limit": 5, "cursor": "c", "other": 1}},
        {"paging": {"limit": 5}, "sorting": {"column": "name"}},
        {"paging": {}},
        {"paging": {"limit": 5, "cursor": None}},
        {"paging": {"limit": 5}, "sorting": {"descending": True}},
        {"paging": {"limit": 5}, "sorting": {"column": "a", "nulls": "last"}},
    ],
    Parcel: [
        {"size": {"width": 3}},
        {"size": {"width": 3, "unit": "in", "marks": ["fragile"], "depth": 2}},
        {"size": {"width": 0}},
        {"size": {}},
        {"size": [3, "cm"]},
        {"size": {"width": 3, "marks": None}},
    ],
    SealedParcel: [
        {"size": {"width": 3}},
        {"size": {"width": 3}, "paging": {"limit": 1}},
        {"size": {"width": 3, "depth": 2}},
        {"size": {"width": 3}, "paging": {"limit": 1, "other": 1}},
        {"size": {"width": 3}, "seal": "wax"},
    ],
    RecentSearches: [
        {"terms": []},
        {"terms": ["a", "a"]},
        {"terms": ["a", "b", "c"]},
        {"terms": [1]},
        {"terms": {"a": 1}},
    ],
}
