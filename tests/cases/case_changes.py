"""Validators that change their value: what is then sent, and which checks are still carried."""

import json
from datetime import date
from typing import Annotated

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    WrapValidator,
    computed_field,
    model_validator,
)
from typing_extensions import TypeAliasType


def not_blank(text):
    if not (text := text.strip()):
        raise ValueError("blank")
    return text


def words(text):
    parts = text.split()
    return parts


def titled(text):
    if text == "":
        return None
    return text.title()


def base_url(text):
    if not text.startswith("http"):
        raise ValueError("not a URL")
    return text.rstrip("/")


def closed(ring):
    if ring[0] != ring[-1] or any(len(point) != len(ring[0]) for point in ring):
        raise ValueError("open")
    return ring


def or_none(value, handler):
    return handler(value) or None


Count = TypeAliasType("Count", Annotated[int, Field(gt=0)])
Counts = TypeAliasType("Counts", list[Count])
Label = TypeAliasType("Label", Annotated[str, AfterValidator(not_blank)])


class Retyped(BaseModel):
    terms: Annotated[str, AfterValidator(words)]
    title: Annotated[str, AfterValidator(titled)] = "x"
    code: Annotated[str, AfterValidator(lambda text: text.zfill(1) if text else 0)] = "x"
    day: Annotated[date, AfterValidator(lambda day: day.strftime("%d %b"))] | None = None
    extra: Annotated[str, AfterValidator(json.loads)] = "x"
    size: Annotated[int, WrapValidator(or_none)] = 0


class Anonymised(BaseModel):
    name: str = "guest"
    hidden: bool = False

    @model_validator(mode="after")
    def hide(self):
        if self.hidden:
            self.name = None
        return self


class Countdown(BaseModel):
    left: Annotated[Count, AfterValidator(lambda n: n - 1)]
    laps: Annotated[Counts, AfterValidator(lambda laps: [n - 1 for n in laps])] = []

    @computed_field
    @property
    def debt(self) -> Count:
        return -self.left


class Caption(BaseModel):
    label: Label
    fallback: Annotated[Label, BeforeValidator(lambda text: text or "none")] = "none"


class Service(BaseModel):
    url: Annotated[str, AfterValidator(base_url)]
    name: str | None = None

    @model_validator(mode="after")
    def named(self):
        if self.name == "":
            raise ValueError("empty")
        if self.name is None:
            self.name = "main"
        return self


class Boundary(BaseModel):
    ring: Annotated[list[tuple[float, float] | tuple[float, float, float]], Field(min_length=1), AfterValidator(closed)]


SAMPLES: dict[type[BaseModel], list[object]] = {
    Retyped: [
        {"terms": "a b", "title": "", "code": "", "day": "2024-05-01", "extra": "[1]", "size": 0},
        {"terms": "", "title": "a", "code": "7", "size": 2},
        {"terms": ["a"]},
    ],
    Anonymised: [{}, {"hidden": True}, {"name": None}],
    Countdown: [{"left": 1, "laps": [1, 2]}, {"left": 0}, {"left": 1, "laps": [0]}],
    Caption: [{"label": " a ", "fallback": ""}, {"label": " "}],
    Service: [{"url": "http://a/"}, {"url": "a"}, {"url": "http://a", "name": ""}],
    Boundary: [{"ring": ring} for ring in ([[0, 0], [1, 1], [0, 0]], [[0, 0], [0, 1]], [[0, 0], [1, 1, 1], [0, 0]])],
}
