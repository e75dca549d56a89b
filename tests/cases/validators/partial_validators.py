"""Validators that a careless translation would get wrong. POOLS has values to try for each field."""

from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from functools import wraps
from typing import Annotated, NamedTuple

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    EmailStr,
    Field,
    StringConstraints,
    field_validator,
    model_validator,
)
from pydantic_core import PydanticUseDefault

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
FLOATS = [-0.5, 0, 0.25, 0.5, 1, 2.5]
LISTS = [[], ["a"], ["a", "a"], ["a", "A"], ["a", " a"], ["b", "a"], ["a", "b", "long!"], [""]]
NUMBER_LISTS = [[], [0], [1, 2], [2, 1], [1, 1], [5, 5, -1], [3, 7]]
DATES = ["2024-02-28", "2024-02-29", "2024-03-02", "2024-03-30", "1899-12-31"]
MOMENTS = [
    "2024-01-01T10:00:00Z",
    "2024-01-01T12:00:00+02:00",
    "2024-01-01T11:00Z",
    "2024-01-01T11:00:00.000001Z",
    "2024-01-01T10:30:00",
]
DECIMALS = ["0", "0.01", "0.010", 0.1, "0.2", "0.3", "-1", "1e2"]
LINES = [
    [],
    [{"sku": "a"}],
    [{"sku": "a"}, {"sku": "a", "count": 0}],
    [{"sku": "a"}, {"sku": " a", "count": 3}],
    [{"sku": "a", "price": "0.1", "count": 3}, {"sku": "b", "price": 0}],
]


class Colour(Enum):
    RED = "red"
    GREEN = "green"
    BLUE = "blue"


class Line(BaseModel):
    sku: Annotated[str, StringConstraints(strip_whitespace=True)]
    count: int = 1
    price: Decimal = Decimal("0.1")


REGISTRY = {"a"}
MINIMUM = 0


def register(name):
    global MINIMUM
    MINIMUM += 1
    REGISTRY.add(name)


def checksum(text):
    return sum(text.encode()) % 2


def shorten(items):
    del items[1:]


def lenient(function):
    @wraps(function)
    def wrapper(value):
        try:
            return function(value)
        except ValueError:
            return value

    return wrapper


def short(value):
    if len(value) > 1:
        raise ValueError("too long")
    return value


def shadowed(len):
    def check(value):
        assert len(value) < 2
        return value

    return check


class Pair(NamedTuple):
    low: int
    high: int


class OpaqueCheck(BaseModel):
    code: str

    @field_validator("code")
    @classmethod
    def valid(cls, v):
        assert len(v) > 1
        if checksum(v):
            raise ValueError("bad checksum")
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


class Clock(BaseModel):
    day: date

    @field_validator("day")
    @classmethod
    def check(cls, v):
        assert v <= date.today()
        return v


class Caught(BaseModel):
    text: str

    @field_validator("text")
    @classmethod
    def check(cls, v):
        try:
            int(v)
        except ValueError:
            return v
        raise ValueError("a number")


class LeavesLoop(BaseModel):
    tags: list[str]

    @field_validator("tags")
    @classmethod
    def check(cls, v):
        for tag in v:
            assert tag != "a"
            if tag == "b":
                break
        return v


class ReturnsInLoop(BaseModel):
    tags: list[str]

    @field_validator("tags")
    @classmethod
    def check(cls, v):
        for tag in v:
            if tag == "b":
                return v
            assert tag != "a"
        return v


class StopsEarly(BaseModel):
    tags: list[str]

    @field_validator("tags")
    @classmethod
    def check(cls, v):
        assert any(short(tag) for tag in v)
        return v


class Running(BaseModel):
    numbers: list[int]

    @field_validator("numbers")
    @classmethod
    def check(cls, v):
        total = 0
        for n in v:
            total += n
            assert total < 10
        return v


class Aliased(BaseModel):
    numbers: list[int]

    @field_validator("numbers")
    @classmethod
    def check(cls, v):
        found = []
        same = found
        for n in v:
            found.append(n)
        assert same
        return v


class FloatSum(BaseModel):
    shares: list[float]

    @field_validator("shares")
    @classmethod
    def check(cls, v):
        assert sum(v) == 1
        return v


class SetOrder(BaseModel):
    numbers: set[int]

    @field_validator("numbers")
    @classmethod
    def check(cls, v):
        assert list(v)[-1] == 1
        return v


class UsesDefault(BaseModel):
    n: int = 1

    @field_validator("n")
    @classmethod
    def check(cls, v):
        if v < 0:
            raise PydanticUseDefault
        return v


class Address(BaseModel):
    email: EmailStr

    @field_validator("email")
    @classmethod
    def check(cls, v):
        assert v.endswith("@b.co")
        return v


class Tuples(BaseModel):
    pair: Pair

    @field_validator("pair")
    @classmethod
    def check(cls, v):
        assert v.index(1) == 0
        return v


class Models(BaseModel):
    a: Line
    b: Line

    @model_validator(mode="after")
    def check(self):
        assert self.a == self.b
        return self


class IntegerKeys(BaseModel):
    counts: dict[int, int]

    @model_validator(mode="after")
    def check(self):
        assert 1 in self.counts
        return self


class Shadowed(BaseModel):
    text: Annotated[str, AfterValidator(shadowed(checksum))]


class Decorated(BaseModel):
    text: Annotated[str, AfterValidator(lenient(short))]


class Sliced(BaseModel):
    text: Annotated[str, AfterValidator(lambda s: s[::2]), AfterValidator(short)]


class Before(BaseModel):
    text: Annotated[str, AfterValidator(short), BeforeValidator(lambda s: s[:1])]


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


class Assigns(BaseModel):
    a: int
    b: int

    @model_validator(mode="after")
    def check(self):
        assert self.a > 0
        assert self.b > 0
        setattr(self, "a", -self.a)  # noqa: B010
        assert self.a < 0
        return self


class ModelBefore(BaseModel):
    a: int
    b: int

    @model_validator(mode="before")
    @classmethod
    def fill(cls, data):
        if "a" in data:
            data["a"] = 1
        return data

    @model_validator(mode="after")
    def check(self):
        assert self.b > 0
        assert self.a == 1
        return self


class PostInit(BaseModel):
    a: int

    def model_post_init(self, context):
        self.a = 1

    @model_validator(mode="after")
    def check(self):
        assert self.a == 1
        return self


class FactoryDefault(BaseModel):
    at: datetime = Field(default_factory=datetime.now)

    @model_validator(mode="after")
    def check(self):
        assert self.at.year > 2000
        return self


class RawDefault(BaseModel):
    code: Annotated[str, StringConstraints(to_lower=True)] = "A"

    @model_validator(mode="after")
    def check(self):
        assert self.code in ("A", "b")
        return self


class MistypedDefault(BaseModel):
    colour: Colour = "red"

    @model_validator(mode="after")
    def check(self):
        assert self.colour != Colour.RED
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


class NullIsNotAbsent(BaseModel):
    name: Annotated[str | None, AfterValidator(lambda name: name or "a")] = None

    @model_validator(mode="after")
    def check(self):
        assert self.name is not None
        return self


class CountedOrNull(BaseModel):
    words: Annotated[str, AfterValidator(lambda text: text.split())] | None = None

    @model_validator(mode="after")
    def check(self):
        assert self.words is None or len(self.words) > 1
        return self


class RecursiveChange(BaseModel):
    size: int
    child: "RecursiveChange | None" = None

    @model_validator(mode="after")
    def check(self):
        assert self.child is None or self.child.size < 0
        self.size = -self.size
        return self


POOLS = {
    CountedOrNull: {"words": [None, "a", "a b"]},
    NullIsNotAbsent: {"name": [*WORDS, None]},
    RecursiveChange: {"size": INTEGERS, "child": [None, {"size": 1}, {"size": -1}]},
    OpaqueCheck: {"code": TEXTS},
    Registered: {"name": WORDS},
    Reassigned: {"n": INTEGERS},
    Clock: {"day": DATES},
    Caught: {"text": TEXTS},
    LeavesLoop: {"tags": LISTS},
    ReturnsInLoop: {"tags": LISTS},
    StopsEarly: {"tags": LISTS},
    Running: {"numbers": NUMBER_LISTS},
    Aliased: {"numbers": NUMBER_LISTS},
    FloatSum: {"shares": [[1], [0.5, 0.5], [0.1] * 10]},
    SetOrder: {"numbers": NUMBER_LISTS},
    UsesDefault: {"n": INTEGERS},
    Address: {"email": ["a@b.co", "a@B.co", "a@c.co"]},
    Tuples: {"pair": [[1, 2], {"low": 1, "high": 2}, [2, 1]]},
    Models: {"a": [{"sku": "a"}], "b": [{"sku": " a", "count": 1}]},
    IntegerKeys: {"counts": [{}, {"1": 1}, {"01": 1}]},
    Shadowed: {"text": TEXTS},
    Decorated: {"text": TEXTS},
    Sliced: {"text": TEXTS},
    Before: {"text": TEXTS},
    Mutated: {"tags": LISTS, "n": INTEGERS},
    Assigns: {"a": INTEGERS, "b": INTEGERS},
    ModelBefore: {"a": INTEGERS, "b": INTEGERS},
    PostInit: {"a": INTEGERS},
    FactoryDefault: {"at": MOMENTS},
    RawDefault: {"code": WORDS},
    MistypedDefault: {"colour": ["red", "green", "blue"]},
    ThroughInfo: {"a": INTEGERS, "b": [1]},
}
