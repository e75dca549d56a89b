"""Tools with the shapes on which providers differ."""

import datetime as dt
import enum
import uuid
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, model_validator

import contractc


class Priority(enum.IntEnum):
    LOW = 1
    HIGH = 2


class Window(BaseModel):
    """A stretch of rows."""

    start: int = Field(0, ge=0)
    stop: int | None = 10

    @model_validator(mode="after")
    def ordered(self):
        if self.stop is not None and self.stop < self.start:
            raise ValueError("stop is before start")
        return self


class Text(BaseModel):
    kind: Literal["text"] = "text"
    weight: int = 1


class Range(BaseModel):
    kind: Literal["range"] = "range"
    weight: int | None = 1


class Group(BaseModel):
    kind: Literal["group"] = "group"
    label: str = "all"
    parts: list[Annotated["Text | Range | Group", Field(discriminator="kind")]]


class Target(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str | None = Field(None, alias="$id")
    url: str | None = Field(None, validation_alias=AliasChoices("url", "link"))

    @model_validator(mode="after")
    def one(self):
        if self.id is None and self.url is None:
            raise ValueError("give an id or a url")
        return self


class Hit(BaseModel):
    id: uuid.UUID
    seen: dt.datetime


@contractc.tool(cluster="kg", needs_data_proxy=True, metadata={"annotations": {"readOnlyHint": True}, "team": "graph"})
def search(
    query: Annotated[str, Field(min_length=1, max_length=200)],
    limit: Annotated[int, Field(gt=0, le=100)] = 20,
    windows: list[Window] = Field(default=[]),
    filter: Annotated[Text | Range, Field(discriminator="kind")] | None = None,
    priority: Priority = Priority.LOW,
) -> Hit:
    """Search the graph.

    Args:
        query: What to look for.
        limit: How many hits to give.
    """


@contractc.tool(cluster="kg")
def match(group: Group) -> list[Hit]:
    """Match a tree of filters."""


@contractc.tool(args=Target)
def fetch(**target) -> dict[str, int]:
    """Fetch a document."""


@contractc.tool()
def book(
    day: dt.date,
    at: dt.datetime,
    code: Annotated[str, Field(pattern=r"^\w+-\d{3}$")],
    price: Annotated[Decimal, Field(gt=0, decimal_places=2)],
    seat: tuple[str, int],
    share: Annotated[float, Field(gt=0, lt=1)],
    guests: Annotated[list[str], Field(min_length=2, max_length=5)],
    size: Literal["auto", 1, True, None] = "auto",
) -> None:
    """Book a seat."""


@contractc.tool()
def label(tags: dict[str, int], note: Any = None) -> None:
    """Label things."""


@contractc.tool()
def ping() -> str: ...
