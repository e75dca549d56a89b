"""Less common corners of Pydantic: hooks, sentinels, duck typing, late constraints and odd defaults."""

import collections
import dataclasses
import enum
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from ipaddress import IPv4Interface
from typing import Annotated, Any, Generic, Literal, NamedTuple, NewType, TypeVar
from uuid import UUID

import pydantic
from pydantic import (
    AfterValidator,
    AliasChoices,
    AwareDatetime,
    Base64UrlBytes,
    BaseModel,
    ConfigDict,
    Field,
    OnErrorOmit,
    PlainSerializer,
    PostgresDsn,
    PrivateAttr,
    RootModel,
    Secret,
    SecretBytes,
    SecretStr,
    SerializeAsAny,
    StringConstraints,
    computed_field,
    field_serializer,
    model_serializer,
    model_validator,
)
from typing_extensions import TypeAliasType, TypedDict

T = TypeVar("T")


class Tally(BaseModel):
    votes: collections.Counter[str]
    groups: collections.defaultdict[str, list[int]] = Field(default_factory=lambda: collections.defaultdict(list))


class Step(enum.IntEnum):
    FIRST = 1
    SECOND = 2


class OddKeys(BaseModel):
    model_config = ConfigDict(use_enum_values=True)

    by_flag: dict[bool, int] = {}
    by_day: dict[date, int] = {}
    by_id: dict[UUID, int] = {}
    by_ratio: dict[float, int] = {}
    by_step: dict[Step, int] = {}
    by_either: dict[int | str, int] = {}


class Vault(BaseModel):
    token: SecretStr = SecretStr("hunter2")
    pin: Secret[int] | None = None
    blob: SecretBytes | None = None


class Database(BaseModel):
    dsn: PostgresDsn
    interface: IPv4Interface | None = None
    salt: Base64UrlBytes = b"\xff"


class Recipe(BaseModel):
    share: Fraction


class Stamp(BaseModel):
    at: AwareDatetime = Field(default_factory=datetime.now)
    labels: list[str] = Field(default=[], min_length=1)


class Sparse(BaseModel):
    count: int = Field(default=5, exclude_if=lambda count: count == 0)
    kept: list[OnErrorOmit[int]] = []


class Animal(BaseModel):
    name: str


class Dog(Animal):
    tricks: int = 2


class Kennel(BaseModel):
    resident: SerializeAsAny[Animal] = Field(default_factory=lambda: Dog(name="Rex"))


@pydantic.dataclasses.dataclass(config=ConfigDict(str_max_length=3))
class Sticker:
    text: str
    glossy: bool = dataclasses.field(default=False, init=False)


class Options(TypedDict):
    label: str


class Loose(BaseModel):
    options: Options


class Tight(BaseModel):
    model_config = ConfigDict(str_max_length=2)

    options: Options
    sticker: Sticker | None = None


class Both(BaseModel):
    loose: Loose
    tight: Tight


Few = TypeAliasType("Few", Annotated[list[T], Field(max_length=2)], type_params=(T,))
Word = TypeAliasType("Word", str)
UserId = NewType("UserId", int)


class Boxed(TypedDict, Generic[T]):
    item: T


class Aliased(BaseModel):
    numbers: Few[int] = []
    words: Few[Annotated[Word, Field(min_length=2)]] = []
    owner: UserId = UserId(0)
    box: Boxed[date] | None = None


def unchanged(value):
    return value


class LateLimits(BaseModel):
    code: Annotated[str, AfterValidator(unchanged), Field(pattern="^a", max_length=3)] = "a"
    either: Annotated[str | list[int], Field(max_length=2)] = ""
    price: Annotated[Decimal, AfterValidator(unchanged), Field(gt=0, decimal_places=1)] = Decimal(1)
    shout: Annotated[str, StringConstraints(to_upper=True), AfterValidator(unchanged)] = ""


class Clamped(BaseModel):
    level: int = Field(ge=0)
    floor: int = Field(default=0, ge=0)

    @model_validator(mode="after")
    def shift(self):
        self.level = self.level - 10
        return self


class Rounded(BaseModel):
    size: Annotated[int, Field(ge=1), AfterValidator(lambda size: size // 10)]


class Cat(BaseModel):
    model_config = ConfigDict(populate_by_name=True)

    pet_kind: Literal["cat"] = Field("cat", alias="petKind")


class Fish(BaseModel):
    model_config = ConfigDict(populate_by_name=True)

    pet_kind: Literal["fish"] = Field("fish", alias="petKind")
    depth: int


class Pet(RootModel[Annotated[Cat | Fish, Field(discriminator="pet_kind")]]):
    pass


class Slug(BaseModel):
    kind: Literal["slug"]
    text: str

    @model_serializer
    def as_text(self) -> str:
        return self.text


class Page(BaseModel):
    kind: Literal["page"]


class Link(BaseModel):
    to: Slug | Page = Field(discriminator="kind")
    owner: Annotated[Animal, PlainSerializer(lambda animal: animal.name, return_type=str)] | None = None


class Inner(BaseModel):
    size: int = Field(default=1, validation_alias=AliasChoices("Size", "s"), serialization_alias="SIZE")
    tags: set[str] = {"b", "a", "c"}

    @computed_field
    @property
    def doubled(self) -> Annotated[int, Field(gt=100)]:
        return self.size * 2


class Outer(BaseModel):
    _cache: dict = PrivateAttr(default_factory=dict)
    inner: Inner = Inner(Size=3)
    when: date | None = date(2020, 1, 2)

    @field_serializer("when")
    def year(self, when: date | None) -> int:
        return when.year if when else 0


class Cell(NamedTuple):
    row: Annotated[int, Field(ge=0)]
    note: str = None


class Sheet(BaseModel):
    cell: Cell
    anything: set[Any] = set()
    mixed: Literal["a"] | Literal["b", 3] | None = None


Wide = enum.Flag("Wide", {f"BIT{place}": 1 << place for place in range(12) if place != 4})


class Switches(BaseModel):
    on: Wide


class Hexed(BaseModel):
    model_config = ConfigDict(val_json_bytes="hex", ser_json_bytes="hex")

    digest: bytes = Field(default=b"\x00\xff", max_length=2)
    ratio: float = Field(default=float("nan"), allow_inf_nan=True)


class Counts(BaseModel):
    model_config = ConfigDict(extra="allow")

    __pydantic_extra__: dict[str, int]
    constructor: str = ""


class Outline(BaseModel):
    model_config = ConfigDict(extra="allow")

    parts: list["Outline"] = []


SAMPLES: dict[type[BaseModel], list[object]] = {
    Counts: [{"__proto__": 1}, {"__proto__": "one"}, {"constructor": "c", "toString": 2}],
    Outline: [{"__proto__": {"a": 1}}, {"parts": [{"__proto__": None}]}, {"parts": [1]}],
    Tally: [{"votes": {"a": 1}}, {"votes": {"a": "x"}}, {"votes": {}, "groups": {"a": [1]}}, {"votes": {}, "groups": {"a": 1}}],
    OddKeys: [
        {"by_flag": {"true": 1}}, {"by_flag": {"perhaps": 1}}, {"by_day": {"2024-02-29": 1}}, {"by_day": {"2023-02-29": 1}},
        {"by_id": {"0b0e7d6c-3f1a-4c52-9a77-5d2f6c1e8b90": 1}}, {"by_id": {"x": 1}}, {"by_ratio": {"1.5": 1, "1e30": 2}},
        {"by_ratio": {"x": 1}}, {"by_step": {"2": 1}}, {"by_step": {"3": 1}}, {"by_either": {"1": 1, "a": 2}},
    ],
    Vault: [{}, {"token": "t", "pin": 4, "blob": "b"}, {"pin": "four"}, {"token": 1}, {"token": ""}],
    Database: [
        {"dsn": "postgres://u:p@a:1,b:2/db"}, {"dsn": "mysql://a/db"}, {"dsn": "postgresql://a/db", "interface": "192.0.2.7/24"},
        {"dsn": "postgresql://a/db", "interface": "192.0.2.7/40"}, {"dsn": "postgresql://a/db", "salt": "-_8="},
    ],
    Recipe: [{"share": "1/3"}, {"share": "-0.5"}, {"share": "2"}, {"share": "a third"}],
    Stamp: [{}, {"at": "2024-01-01T00:00:00Z", "labels": ["a"]}, {"at": "2024-01-01T00:00:00"}, {"labels": []}],
    Sparse: [{}, {"count": 0}, {"kept": [1, "x", None]}, {"kept": 1}],
    Kennel: [{}, {"resident": {"name": "Tom"}}, {"resident": {}}],
    Both: [
        {"loose": {"options": {"label": "long"}}, "tight": {"options": {"label": "ok"}, "sticker": {"text": "abc"}}},
        {"loose": {"options": {"label": "long"}}, "tight": {"options": {"label": "long"}}},
        {"loose": {"options": {"label": ""}}, "tight": {"options": {"label": ""}, "sticker": {"text": "abcd"}}},
    ],
    Aliased: [
        {"numbers": [1, 2], "words": ["ab"], "owner": 7, "box": {"item": "2024-01-01"}}, {"numbers": [1, 2, 3]},
        {"numbers": ["ab"]}, {"words": ["a"]}, {"owner": "me"}, {"box": {"item": "soon"}},
    ],
    LateLimits: [
        {"code": "abc", "either": [1, 2], "price": "0.5", "shout": "hi"}, {"code": "b"}, {"code": "abcd"}, {"either": "abc"},
        {"either": [1, 2, 3]}, {"price": "0"}, {"price": "0.25"},
    ],
    Clamped: [{"level": 1}, {"level": -1}, {"level": 20, "floor": -1}],
    Rounded: [{"size": 1}, {"size": 0}],
    Pet: [{"petKind": "cat"}, {"pet_kind": "fish", "depth": 1}, {"pet_kind": "fish"}, {"depth": 1}, {"petKind": "dog"}],
    Link: [{"to": {"kind": "slug", "text": "a"}, "owner": {"name": "Tom"}}, {"to": {"kind": "page"}}, {"to": "a"}],
    Outer: [{}, {"inner": {"s": 2}, "when": None}, {"inner": {"Size": "x", "s": 2}}],
    Sheet: [
        {"cell": [0]}, {"cell": {"row": 1, "note": "n"}}, {"cell": {"row": 1, "other": 1}}, {"cell": [-1]},
        {"cell": [0, "n"], "anything": [1, "a", None], "mixed": 3}, {"cell": [0], "anything": [[1]]}, {"cell": [0], "mixed": "c"},
    ],
    Switches: [{"on": 0}, {"on": 15}, {"on": 16}, {"on": 4079}, {"on": 4096}, {"on": 2064}],
    Hexed: [{}, {"digest": "0aFF", "ratio": 1}, {"digest": "0a0b0c"}, {"digest": "0"}, {"digest": "zz"}],
}  # fmt: skip
