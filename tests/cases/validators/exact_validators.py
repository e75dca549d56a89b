"""Validators of the kinds that people write, all of which translate. POOLS has values to try for each field."""

import logging
import math
import re
import string
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from enum import Enum, IntEnum, StrEnum
from functools import partial, wraps
from typing import Annotated, ClassVar, Literal, NamedTuple
from uuid import UUID

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    EmailStr,
    Field,
    HttpUrl,
    RootModel,
    SecretStr,
    StringConstraints,
    field_serializer,
    field_validator,
    model_validator,
)
from pydantic_core import PydanticCustomError, PydanticUseDefault
from typing_extensions import TypedDict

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


logger = logging.getLogger(__name__)
SLUG = re.compile(r"[a-z]+(-[a-z]+)*$", re.IGNORECASE)
ALLOWED = frozenset({"b", "a", "abc"})
LIMITS = {Colour.RED: 1, Colour.GREEN: 2}


class Role(StrEnum):
    ADMIN = "admin"
    USER = "user"


class Level(IntEnum):
    OFF = 0
    LOW = 1
    HIGH = 2


def is_slug(text):
    if not text:
        return False
    return SLUG.match(text) is not None


def normalised(text):
    text = text.strip().lower()
    if not text:
        raise ValueError("blank")
    return text


def at_most(limit):
    def check(n):
        if n > limit:
            raise ValueError("must be at most %d, not %s" % (limit, n))
        return n

    return check


def between(n, low, high=10):
    assert low <= n <= high, "{} is outside {low}..{high}".format(n, low=low, high=high)
    return n


class Password(BaseModel):
    password: SecretStr

    @field_validator("password")
    @classmethod
    def check(cls, v):
        text = v.get_secret_value()
        if not any(c.isupper() for c in text):
            raise ValueError("needs a capital")
        if not any(c.isdigit() for c in text):
            raise ValueError("needs a digit")
        if all(c not in string.punctuation for c in text):
            raise ValueError("needs punctuation")
        return v


class Username(BaseModel):
    name: str

    @field_validator("name")
    @classmethod
    def check(cls, v):
        assert v.replace("_", "").replace("-", "").isalnum(), "letters and digits only"
        if v[0].isdigit() or v.isupper():
            raise ValueError("bad start")
        return v


class Characters(BaseModel):
    text: str

    @field_validator("text")
    @classmethod
    def check(cls, v):
        for c in v:
            if not (c.isalpha() or c in "-_"):
                raise ValueError(f"{c} is not allowed")
        return v


class CharacterSet(BaseModel):
    text: str

    @field_validator("text")
    @classmethod
    def check(cls, v):
        if not set(v) <= set(string.ascii_lowercase + "_"):
            raise ValueError("lower case only")
        return v


class Slug(BaseModel):
    slug: str | None = None

    @field_validator("slug")
    @classmethod
    def check(cls, v):
        if v and not is_slug(v):
            msg = f"{v!r} is no slug"
            raise ValueError(msg)
        return v


class Choice(BaseModel):
    name: str

    @field_validator("name")
    @classmethod
    def check(cls, v):
        if (name := v.strip().lower()) not in ALLOWED:
            raise ValueError("choose from " + ", ".join(ALLOWED))
        return name


class EnumValues(BaseModel):
    name: str

    @field_validator("name")
    @classmethod
    def check(cls, v):
        import re

        if v in [role.value for role in Role] or re.search(r"\s", v):
            raise ValueError(f"not one of {ALLOWED}")
        logger.info("checked %s", v)
        return v


class Tags(BaseModel):
    tags: list[str]

    @field_validator("tags")
    @classmethod
    def check(cls, v):
        for _position, tag in enumerate(v):
            if not tag:
                continue
            if len(tag) > cls.LONGEST:
                raise ValueError(f"{tag!r} is longer than {cls.LONGEST}")
        return v

    LONGEST: ClassVar[int] = 3


class NormalisedTags(BaseModel):
    tags: list[str]

    @field_validator("tags")
    @classmethod
    def normalise(cls, v):
        return [normalised(tag) for tag in v]

    @model_validator(mode="after")
    def check(self):
        if len(self.tags) != len(set(self.tags)):
            raise ValueError("repeats")
        return self


class Collected(BaseModel):
    tags: Annotated[list[str], Field(max_length=3)]

    @field_validator("tags")
    @classmethod
    def check(cls, v):
        kept = []
        for tag in v:
            if tag.strip():
                kept.append(tag.strip())
        if len(kept) != 1 and kept != ["a", "a"]:
            raise ValueError("give one")
        return kept


class UniqueLines(BaseModel):
    lines: list[Line]

    @field_validator("lines")
    @classmethod
    def check(cls, v):
        seen = set()
        for line in v:
            if line.sku in seen:
                raise ValueError(f"{line.sku} is repeated")
            seen.add(line.sku)
        return v


class UniquePairs(BaseModel):
    lines: list[Line]

    @field_validator("lines")
    @classmethod
    def check(cls, v):
        keys = [(line.sku, line.count) for line in v]
        assert len(keys) == len(set(keys))
        return v


class Invoice(BaseModel):
    lines: list[Line] = Field(default_factory=list)
    total: Decimal = Decimal(0)

    @model_validator(mode="after")
    def check(self):
        expected = Decimal(0)
        for line in self.lines:
            if line.count > 0:
                expected += line.price * line.count
        if self.total != expected or self.total < 0.01:
            raise ValueError(f"expected {expected}")
        return self


class WithProperty(BaseModel):
    lines: list[Line]

    @property
    def size(self):
        return sum(line.count for line in self.lines)

    def _check_size(self):
        if self.size > 3:
            raise ValueError("too many")

    @model_validator(mode="after")
    def check(self):
        self._check_size()
        return self


class Search(BaseModel):
    numbers: list[int]

    @model_validator(mode="after")
    def check(self):
        for n in self.numbers:
            if n % 2:
                return self
        raise ValueError("needs an odd one")


class Ascending(BaseModel):
    numbers: list[int]

    @field_validator("numbers")
    @classmethod
    def check(cls, v):
        if v != sorted(v) or (v and (max(v) - min(v) > 3 or v[-1] == 0)):
            raise ValueError("bad order")
        return v


class SetSize(BaseModel):
    names: set[Annotated[str, StringConstraints(to_lower=True)]]

    @field_validator("names")
    @classmethod
    def check(cls, v):
        if len(v) > 1 and "b" not in v:
            raise ValueError("too many")
        assert all(v) and sum(len(name) for name in v) < 3
        return v


class Overlap(BaseModel):
    include: list[str] = []
    exclude: list[str] | None = None

    @model_validator(mode="after")
    def check(self):
        if set(self.include) & set(self.exclude or []):
            raise ValueError("overlap")
        unknown = set(self.include) - ALLOWED
        if unknown:
            raise ValueError(f"unknown: {unknown}")
        return self


class Weights(BaseModel):
    weights: dict[str, float]

    @field_validator("weights")
    @classmethod
    def check(cls, v):
        for name, weight in v.items():
            if weight < 0 or name.startswith("_"):
                raise ValueError(f"bad weight for {name}")
        if v and not math.isclose(sum(v.values()), 1, abs_tol=1e-6):
            raise ValueError("must add up")
        if v.get("a", 1) < 0.5:
            raise ValueError("a is light")
        return v


class ExactlyOne(BaseModel):
    a: str | None = None
    b: int | None = None
    c: HttpUrl | None = None

    @model_validator(mode="after")
    def check(self):
        given = [name for name in ("a", "b", "c") if getattr(self, name) is not None]
        if len(given) != 1:
            raise ValueError("give exactly one")
        if not any([self.a, self.b, self.c]):
            raise ValueError("empty")
        return self


class Counted(BaseModel):
    a: bool = False
    b: bool | None = None
    c: EmailStr | None = None

    @model_validator(mode="after")
    def check(self):
        if sum([self.a, self.b is True, bool(self.c)]) > 1 or [self.b, self.c].count(None) == 2:
            raise ValueError("at most one")
        return self


class Problems(BaseModel):
    a: int
    b: int

    @model_validator(mode="after")
    def check(self):
        problems = []
        if self.a < 0:
            problems.append("a is negative")
        if self.b < 0:
            problems.append("b is negative")
        if problems:
            raise ValueError("; ".join(problems))
        return self


class Enums(BaseModel):
    colour: Colour = Colour.RED
    role: Role | None = None
    level: Level = Level.OFF

    @model_validator(mode="after")
    def check(self):
        if self.colour == "red":
            raise ValueError("a plain enum never equals its value")
        if self.role == "admin" and self.colour is not Colour.BLUE:
            raise ValueError("admins are blue")
        if self.level and self.level > LIMITS.get(self.colour, 0):
            raise ValueError(f"too high for {self.colour.value}")
        return self


class EnumsAsValues(BaseModel):
    model_config = ConfigDict(use_enum_values=True)
    role: Role = Role.USER
    n: int = 0

    @model_validator(mode="after")
    def check(self):
        match self.role:
            case Role.ADMIN if self.n > 2:
                raise ValueError("too many")
            case "user" | "guest":
                assert self.n in range(1, 11)
        return self


class Stay(BaseModel):
    start: date
    end: date | None = None

    @model_validator(mode="after")
    def check(self):
        if self.start < date(1900, 1, 1) or self.start.weekday() >= 5:
            raise ValueError("bad start")
        if self.end and self.end > self.start + timedelta(days=30):
            raise ValueError("too long")
        return self


class Slot(BaseModel):
    start: datetime
    end: datetime

    @model_validator(mode="after")
    def check(self):
        if self.start.tzinfo is None:
            raise ValueError("needs a zone")
        length = self.end - self.start
        if not timedelta(0) < length or length.total_seconds() > 3600:
            raise ValueError("bad length")
        return self


class Transfer(BaseModel):
    source: UUID
    target: UUID

    @model_validator(mode="after")
    def check(self):
        assert self.source != self.target, "same account"
        return self


class Ratio(BaseModel):
    kind: Literal["a", "b"] = "a"
    x: float
    y: int = 2

    @model_validator(mode="after")
    def check(self):
        limit = 0.5 if self.kind == "a" else 1
        if self.y == 0:
            return self
        elif abs(self.x / self.y) > limit:
            raise ValueError(f"above {limit:.2f}")
        elif round(self.x) // 2 == -1 + self.y:
            raise TypeError("no verdict")
        return self


class Interval(BaseModel):
    span: tuple[int, int] | None = None

    @field_validator("span")
    @classmethod
    def check(cls, v):
        if v is not None:
            low, high = v
            if not isinstance(low, int) or low > high:
                raise ValueError("backwards")
        return v


class CustomError(BaseModel):
    n: int

    @field_validator("n")
    @classmethod
    def check(cls, v):
        if v % 2:
            raise PydanticCustomError("too_odd", "{n} is odd, unlike {other}", {"n": v, "other": 2})
        return v


class Callables(BaseModel):
    a: Annotated[int, AfterValidator(at_most(2))] = 5
    b: Annotated[int, AfterValidator(partial(between, low=1))] = 1
    c: Annotated[int, AfterValidator(lambda n: n * 2), AfterValidator(lambda n: between(n, 0)), Field(gt=2)] = 0


class ConstrainedLater(BaseModel):
    text: Annotated[str, AfterValidator(str.strip), Field(min_length=2, pattern="^[a-z]+$")]


class OnlyConverts(BaseModel):
    text: Annotated[str, Field(max_length=2), AfterValidator(lambda s: s.replace("a", "aaa").title())]


class FillsIn(BaseModel):
    name: str
    slug: Annotated[str, Field(max_length=1)] | None = None

    @model_validator(mode="after")
    def check(self):
        if self.slug is None:
            self.slug = self.name.lower()
        return self


class Confirmed(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)
    password: str = "a"
    again: str = "b"

    @field_validator("again")
    @classmethod
    def check(cls, v, info):
        if v != info.data.get("password") or "later" in info.data:
            raise ValueError(f"{info.field_name} differs")
        return v


class RequiredIf(BaseModel):
    paid: bool = False
    card: str | None = Field(None, validate_default=True, alias="cardNumber")

    @field_validator("card")
    @classmethod
    def check(cls, v, info):
        if info.data["paid"] and not v:
            raise ValueError("needs a card")
        return v


class ValidatedDefault(BaseModel):
    n: int = Field(0, validate_default=True)

    @field_validator("n")
    @classmethod
    def check(cls, v):
        assert v > 0
        return v


class Limits(TypedDict, total=False):
    low: int


@dataclass
class Point:
    x: int = 0


class Names(RootModel[list[str]]):
    @model_validator(mode="after")
    def check(self):
        assert self.root, "empty"
        return self


class Nested(BaseModel):
    limits: Limits
    point: Point | None = None
    names: Names

    @model_validator(mode="after")
    def check(self):
        if self.point and self.point.x < (self.limits.get("low") or 0) + len(self.names.root):
            raise ValueError("too low")
        return self


class Respelled(BaseModel):
    n: int
    hidden: int = Field(0, exclude=True)

    @field_serializer("n")
    def negated(self, n) -> int:
        return -n

    @model_validator(mode="after")
    def check(self):
        assert self.n > self.hidden
        assert self.n > 0
        return self


class NoneDefault(BaseModel):
    name: str = None
    tags: list[Annotated[str, AfterValidator(str.lower)]] | None = None

    @model_validator(mode="after")
    def check(self):
        if self.name is not None and self.name not in (self.tags or ["a"]):
            raise ValueError("unknown")
        return self


class Tree(BaseModel):
    size: int
    children: list["Tree"] = []

    @model_validator(mode="after")
    def check(self):
        assert all(child.size < self.size for child in self.children), "a child is too large"
        return self


class ForgetsToReturn(BaseModel):
    n: int
    items: list[Annotated[int, AfterValidator(at_most(2))]] = Field([1], validate_default=True)

    @field_validator("n")
    @classmethod
    def check(cls, v):
        assert v > 0


class Grid(BaseModel):
    rows: list[list[int]]

    @field_validator("rows")
    @classmethod
    def check(cls, v):
        if any(cell < 0 for row in v if len(row) > 1 for cell in row):
            raise ValueError("negative")
        for row in v:
            for cell in row:
                assert cell != 7, f"{cell} is unlucky"
        return v


def checksum(text):
    return sum(text.encode()) % 2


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
    Grid: {"rows": [[], [[-1]], *([[1], row] for row in NUMBER_LISTS)]},
    Tree: {"size": INTEGERS, "children": [[], [{"size": 1}], [{"size": 2, "children": [{"size": 2}]}]]},
    ForgetsToReturn: {"n": INTEGERS, "items": NUMBER_LISTS},
    Password: {"password": TEXTS},
    Username: {"name": TEXTS},
    Characters: {"text": TEXTS},
    CharacterSet: {"text": TEXTS},
    Slug: {"slug": [*TEXTS, None]},
    Choice: {"name": TEXTS},
    EnumValues: {"name": TEXTS},
    Tags: {"tags": LISTS},
    NormalisedTags: {"tags": LISTS},
    Collected: {"tags": LISTS},
    UniqueLines: {"lines": LINES},
    UniquePairs: {"lines": LINES},
    Invoice: {"lines": LINES, "total": DECIMALS},
    WithProperty: {"lines": LINES},
    Search: {"numbers": NUMBER_LISTS},
    Ascending: {"numbers": NUMBER_LISTS},
    SetSize: {"names": LISTS},
    Overlap: {"include": LISTS, "exclude": [*LISTS, None]},
    Weights: {"weights": [{}, {"a": 1}, {"a": 0.3, "b": 0.7}, {"b": 1}, {"_": 1}, {"a": 2, "b": -1}, {"a": 0.5}]},
    ExactlyOne: {"a": ["", "a", None], "b": [0, 1, None], "c": ["http://a.b", None]},
    Counted: {"a": [True, False], "b": [True, False, None], "c": ["a@b.co", None]},
    Problems: {"a": INTEGERS, "b": INTEGERS},
    Enums: {"colour": ["red", "green", "blue"], "role": ["admin", "user", None], "level": [0, 1, 2]},
    EnumsAsValues: {"role": ["admin", "user"], "n": INTEGERS},
    Stay: {"start": DATES, "end": [*DATES, None]},
    Slot: {"start": MOMENTS, "end": MOMENTS},
    Transfer: {key: [f"{c * 8}-0000-0000-0000-000000000000" for c in "aAb"] for key in ("source", "target")},
    Ratio: {"kind": ["a", "b"], "x": FLOATS, "y": INTEGERS},
    Interval: {"span": [None, [1, 2], [2, 1], [1]]},
    CustomError: {"n": INTEGERS},
    Callables: {"a": INTEGERS, "b": INTEGERS, "c": INTEGERS},
    ConstrainedLater: {"text": [*TEXTS, " ab "]},
    OnlyConverts: {"text": TEXTS},
    FillsIn: {"name": TEXTS, "slug": WORDS},
    Confirmed: {"password": WORDS, "again": WORDS},
    RequiredIf: {"paid": [True, False], "cardNumber": [*WORDS, None]},
    ValidatedDefault: {"n": INTEGERS},
    Nested: {"limits": [{}, {"low": 2}], "point": [None, {}, {"x": 1}, {"x": 3}], "names": LISTS},
    Respelled: {"n": INTEGERS, "hidden": INTEGERS},
    NoneDefault: {"name": WORDS, "tags": [*LISTS, None]},
    CountedOrNull: {"words": [None, "a", "a b"]},
    NullIsNotAbsent: {"name": [*WORDS, None]},
    RecursiveChange: {"size": INTEGERS, "child": [None, {"size": 1}, {"size": -1}]},
    Clock: {"day": DATES},
    Caught: {"text": TEXTS},
    LeavesLoop: {"tags": LISTS},
    ReturnsInLoop: {"tags": LISTS},
    StopsEarly: {"tags": LISTS},
    Running: {"numbers": NUMBER_LISTS},
    Aliased: {"numbers": NUMBER_LISTS},
    UsesDefault: {"n": INTEGERS},
    Address: {"email": ["a@b.co", "a@B.co", "a@c.co"]},
    Tuples: {"pair": [[1, 2], {"low": 1, "high": 2}, [2, 1]]},
    Models: {"a": [{"sku": "a"}], "b": [{"sku": " a", "count": 1}]},
    IntegerKeys: {"counts": [{}, {"1": 1}, {"01": 1}]},
    Shadowed: {"text": TEXTS},
    Decorated: {"text": TEXTS},
    Sliced: {"text": TEXTS},
    Before: {"text": TEXTS},
    Assigns: {"a": INTEGERS, "b": INTEGERS},
    ModelBefore: {"a": INTEGERS, "b": INTEGERS},
    PostInit: {"a": INTEGERS},
    RawDefault: {"code": WORDS},
    MistypedDefault: {"colour": ["red", "green", "blue"]},
}
