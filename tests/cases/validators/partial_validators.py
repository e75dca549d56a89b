"""Validators of which a part stays in the backend. POOLS has values to try for each field."""

import sqlite3
from contextlib import closing
from datetime import datetime
from typing import Annotated

from pydantic import (
    BaseModel,
    Field,
    field_validator,
    model_validator,
)

TEXTS = [
    "",
    " ",
    "a",
    "A",
    " a ",
    "ab",
    "aB3!",
    "abc",
    "ABC",
    "a_b",
    "a-b",
    "_",
    "12",
    "²",
    "٣",
    "ǅ",
    "ß",
    "a\n",
    "\x1ca",
    "😀😀",
    "admin",
    " Admin",
    "x",
]
WORDS = ["", "a", " a", "A", "b"]
INTEGERS = [-3, -1, 0, 1, 2, 3, 10, 11]
LISTS = [[], ["a"], ["a", "a"], ["a", "A"], ["a", " a"], ["b", "a"], ["a", "b", "long!"], [""]]
NUMBER_LISTS = [[], [0], [1, 2], [2, 1], [1, 1], [5, 5, -1], [3, 7]]
MOMENTS = [
    "2024-01-01T10:00:00Z",
    "2024-01-01T12:00:00+02:00",
    "2024-01-01T11:00Z",
    "2024-01-01T11:00:00.000001Z",
    "2024-01-01T10:30:00",
]


REGISTRY = {"a"}
MINIMUM = 0


def register(name):
    global MINIMUM
    MINIMUM += 1
    REGISTRY.add(name)


def is_taken(code):
    with closing(sqlite3.connect(":memory:")) as database:
        return database.execute("select ? = 'abc'", [code]).fetchone()[0]


def shorten(items):
    del items[1:]


class OpaqueCheck(BaseModel):
    code: str

    @field_validator("code")
    @classmethod
    def valid(cls, v):
        assert len(v) > 1
        if is_taken(v):
            raise ValueError("taken")
        return v

    @model_validator(mode="after")
    def check(self):
        assert self.code != "x"
        return self


class Registered(BaseModel):
    name: str

    @field_validator("name")
    @classmethod
    def check(cls, v):
        assert v in REGISTRY
        return v


class Reassigned(BaseModel):
    n: int

    @field_validator("n")
    @classmethod
    def check(cls, v):
        assert v >= MINIMUM
        return v


class SetOrder(BaseModel):
    numbers: set[int]

    @field_validator("numbers")
    @classmethod
    def check(cls, v):
        assert list(v)[-1] == 1
        return v


class Mutated(BaseModel):
    tags: Annotated[list[str], Field(min_length=2)]
    n: int = 0

    @field_validator("tags")
    @classmethod
    def cut(cls, v):
        same = v
        shorten(same)
        return v

    @model_validator(mode="after")
    def check(self):
        assert self.n >= 0
        assert len(self.tags) == 1
        return self


class FactoryDefault(BaseModel):
    at: datetime = Field(default_factory=datetime.now)

    @model_validator(mode="after")
    def check(self):
        assert self.at.year > 2000
        return self


class ThroughInfo(BaseModel):
    a: int
    b: int

    @field_validator("b")
    @classmethod
    def reset(cls, v, info):
        info.data["a"] = 1
        return v

    @model_validator(mode="after")
    def check(self):
        assert self.a == 1
        return self


POOLS = {
    OpaqueCheck: {"code": TEXTS},
    Registered: {"name": WORDS},
    Reassigned: {"n": INTEGERS},
    SetOrder: {"numbers": NUMBER_LISTS},
    Mutated: {"tags": LISTS, "n": INTEGERS},
    FactoryDefault: {"at": MOMENTS},
    ThroughInfo: {"a": INTEGERS, "b": [1]},
}
