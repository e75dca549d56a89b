"""Business rules written as validator functions."""

import re
from datetime import date
from typing import Annotated, Literal

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, ValidationInfo, field_validator, model_validator

RESERVED_NAMES = {"admin", "root"}
MAX_NIGHTS = 14
TOTAL_SHARE = 100
PRODUCT_CODE = re.compile(r"[A-Z]{2}-\d{3}")


class PriceRange(BaseModel):
    low: float = Field(default=0, alias="minPrice")
    high: float | None = Field(default=None, alias="maxPrice")

    @model_validator(mode="after")
    def ordered(self):
        if self.high is None:
            return self
        if self.low > self.high:
            raise ValueError(f"minimum {self.low} is above maximum {self.high}")
        return self


class Registration(BaseModel):
    username: str
    password: str
    confirmation: str

    @field_validator("username")
    @classmethod
    def not_reserved(cls, value: str) -> str:
        if value.lower() in RESERVED_NAMES:
            raise ValueError(f"{value!r} is reserved")
        return value

    @field_validator("password")
    @classmethod
    def long_enough(cls, value: str) -> str:
        assert len(value) >= 4, "too short"
        return value

    @field_validator("confirmation")
    @classmethod
    def matches(cls, value: str, info: ValidationInfo) -> str:
        if "password" in info.data and value != info.data["password"]:
            raise ValueError("passwords differ")
        return value


class BlogPost(BaseModel):
    title: str
    summary: str = ""

    @field_validator("title", "summary")
    @classmethod
    def not_blank(cls, value: str) -> str:
        if not value.strip():
            raise ValueError("must not be blank")
        return value


class HotelStay(BaseModel):
    arrival: date
    departure: date

    @model_validator(mode="after")
    def sensible(self):
        if self.departure <= self.arrival:
            raise ValueError("departure must follow arrival")
        if (self.departure - self.arrival).days > MAX_NIGHTS:
            raise ValueError(f"at most {MAX_NIGHTS} nights")
        return self


class Meeting(BaseModel):
    starts: AwareDatetime
    ends: AwareDatetime

    @model_validator(mode="after")
    def ends_later(self):
        assert self.starts < self.ends
        return self


class Notification(BaseModel):
    channel: Literal["mail", "silent"] = "mail"
    recipients: list[str] = []
    groups: dict[str, int] = {}

    @model_validator(mode="after")
    def has_audience(self):
        if self.channel != "silent" and not (self.recipients or self.groups):
            raise ValueError("nobody to notify")
        return self


class DocumentSource(BaseModel):
    path: str | None = None
    text: str | None = None

    @field_validator("path")
    @classmethod
    def safe_path(cls, value: str | None) -> str | None:
        if value is not None and (value.startswith("/") or ".." in value or not value.endswith((".md", ".txt"))):
            raise ValueError("expected a relative text file")
        return value

    @model_validator(mode="after")
    def exactly_one(self):
        if (self.path is None) == (self.text is None):
            raise ValueError("give either path or text")
        return self


class Share(BaseModel):
    owner: str
    percent: int


class Ownership(BaseModel):
    shares: list[Share]

    @model_validator(mode="after")
    def complete(self):
        owners = [share.owner for share in self.shares]
        if len(set(owners)) != len(owners):
            raise ValueError("duplicate owner")
        if any(share.percent <= 0 for share in self.shares):
            raise ValueError("shares must be positive")
        if sum(share.percent for share in self.shares) != TOTAL_SHARE:
            raise ValueError("shares must add up")
        return self


class CatalogueEntry(BaseModel):
    code: str = "AB-123"
    slug: str = "a"
    shelf: str = "A1"

    @field_validator("code")
    @classmethod
    def code_shape(cls, value: str) -> str:
        if not PRODUCT_CODE.fullmatch(value):
            raise ValueError("bad code")
        return value

    @field_validator("slug")
    @classmethod
    def slug_shape(cls, value: str) -> str:
        if not re.match(r"^[a-z-]+$", value):
            raise ValueError("bad slug")
        return value

    @field_validator("shelf")
    @classmethod
    def shelf_prefix(cls, value: str) -> str:
        if re.match(r"A|B[0-9]", value) is None:
            raise ValueError("bad shelf")
        return value


def must_be_odd(value: int) -> int:
    if value % 2 != 1:
        raise ValueError(f"{value} is even")
    return value


class Kernel(BaseModel):
    offsets: list[Annotated[int, AfterValidator(must_be_odd)]] = []
    size: Annotated[int, AfterValidator(must_be_odd), Field(le=9)] = 3


class Poll(BaseModel):
    options: list[str]
    default_option: str | None = None
    max_choices: int = 1

    @field_validator("options")
    @classmethod
    def short_options(cls, value: list[str]) -> list[str]:
        assert all(0 < len(option) <= 3 for option in value), "one to three characters each"
        return value

    @model_validator(mode="after")
    def consistent(self):
        if self.default_option and self.default_option not in self.options:
            raise ValueError("unknown default")
        if not 1 <= self.max_choices <= len(self.options):
            raise ValueError("too many choices")
        return self


class GlossaryVolume(BaseModel):
    first: str
    last: str

    @field_validator("first", "last")
    @classmethod
    def trimmed(cls, value: str) -> str:
        value = value.strip()
        if not value:
            raise ValueError("empty word")
        return value

    @model_validator(mode="after")
    def alphabetical(self):
        if self.first > self.last:
            raise ValueError("words out of order")
        return self


class Player(BaseModel):
    shirt: int


class Squad(BaseModel):
    captain: str = "Ana"
    deputy: str | None = None
    players: list[Player] = []

    @field_validator("deputy")
    @classmethod
    def someone_else(cls, value: str | None, info: ValidationInfo) -> str | None:
        if value is None:
            return value
        elif value != info.data.get("captain"):
            return value
        raise ValueError("the captain cannot deputise")

    @field_validator("players")
    @classmethod
    def own_shirts(cls, value: list[Player]) -> list[Player]:
        if value:
            if len({player.shirt for player in value}) != len(value):
                raise ValueError("shirt numbers repeat")
        return value


class ClearanceRange(PriceRange):
    @model_validator(mode="after")
    def capped(self):
        if self.high is None or self.high > 50:
            raise ValueError("clearance needs a cap of at most 50")
        return self


SAMPLES: dict[type[BaseModel], list[object]] = {
    PriceRange: [
        {},
        {"minPrice": 5, "maxPrice": 5},
        {"minPrice": 5, "maxPrice": None},
        {"minPrice": 5, "maxPrice": 0},
        {"maxPrice": -1},
        {"minPrice": 10, "maxPrice": 9.5},
        {"minPrice": "low"},
    ],
    Registration: [
        {"username": "ana", "password": "abcd", "confirmation": "abcd"},
        {"username": "constructor", "password": "😀😀😀😀", "confirmation": "😀😀😀😀"},
        {"username": "Admin", "password": "abcd", "confirmation": "abcd"},
        {"username": "ana", "password": "😀😀", "confirmation": "😀😀"},
        {"username": "ana", "password": "abcd", "confirmation": "abce"},
        {"username": "ana", "confirmation": "abcd"},
    ],
    BlogPost: [
        {"title": "Hi"},
        {"title": " Hi ", "summary": "x"},
        {"title": "\ufeff"},
        {"title": " \t\n"},
        {"title": "\u001c"},
        {"title": "Hi", "summary": ""},
        {"title": None},
    ],
    HotelStay: [
        {"arrival": "2024-02-28", "departure": "2024-02-29"},
        {"arrival": "2023-02-20", "departure": "2023-03-06"},
        {"arrival": "2024-02-20", "departure": "2024-03-06"},
        {"arrival": "2024-02-28", "departure": "2024-02-28"},
        {"arrival": "2024-03-01", "departure": "2024-02-28"},
        {"arrival": "2024-03-01"},
    ],
    Meeting: [
        {"starts": "2024-05-01T10:00:00Z", "ends": "2024-05-01T11:00:00Z"},
        {"starts": "2024-05-01T10:00:00+02:00", "ends": "2024-05-01T09:00:00Z"},
        {"starts": "2024-05-01T10:00:00Z", "ends": "2024-05-01T10:00:00.0001Z"},
        {"starts": "2024-05-01T10:00:00Z", "ends": "2024-05-01T11:00:00+02:00"},
        {"starts": "2024-05-01T10:00:00Z", "ends": "2024-05-01T12:00:00+02:00"},
    ],
    Notification: [
        {"recipients": [""]},
        {"groups": {"ops": 0}},
        {"channel": "silent"},
        {},
        {"recipients": [], "groups": {}},
        {"channel": "mail", "recipients": []},
    ],
    DocumentSource: [
        {"path": "a/b.md"},
        {"text": ""},
        {"path": "b.txt", "text": None},
        {},
        {"path": None, "text": None},
        {"path": "a.md", "text": ""},
        {"path": "/a.md"},
        {"path": "a/../b.md"},
        {"path": "a.pdf"},
    ],
    Ownership: [
        {"shares": [{"owner": "a", "percent": 100}]},
        {"shares": [{"owner": "a", "percent": 60}, {"owner": "A", "percent": 40}]},
        {"shares": []},
        {"shares": [{"owner": "a", "percent": 50}, {"owner": "a", "percent": 50}]},
        {"shares": [{"owner": "a", "percent": 100}, {"owner": "b", "percent": 0}]},
        {"shares": [{"owner": "a", "percent": 99}]},
        {"shares": [None]},
    ],
    CatalogueEntry: [
        {"code": "XY-007"},
        {"code": "XY-००७"},
        {"code": "XY-0071"},
        {"code": "XY-007\n"},
        {"slug": "red-hat"},
        {"slug": "red-hat\n"},
        {"slug": "Red"},
        {"shelf": "B2 top"},
        {"shelf": "Attic"},
        {"shelf": "top B2"},
    ],
    Kernel: [{}, {"offsets": [-3, 1], "size": 9}, {"size": -1}, {"offsets": [1, -2]}, {"size": 4}, {"size": 11}],
    Poll: [
        {"options": ["yes", "no"], "default_option": "no", "max_choices": 2},
        {"options": ["👍👍"], "default_option": ""},
        {"options": []},
        {"options": ["yes", ""]},
        {"options": ["yes"], "default_option": "0"},
        {"options": ["yes"], "max_choices": 2},
        {"options": ["yes"], "max_choices": 0},
    ],
    GlossaryVolume: [
        {"first": "ant", "last": " bee "},
        {"first": "Zoo", "last": "ant"},
        {"first": "ｚ", "last": "😀"},
        {"first": " bee", "last": "ant"},
        {"first": "😀", "last": "ｚ"},
        {"first": " ", "last": "ant"},
    ],
    Squad: [
        {"deputy": "Bo"},
        {"captain": "Bo", "deputy": "Ana"},
        {"deputy": None, "players": [{"shirt": 1}, {"shirt": 9}]},
        {"deputy": "Ana"},
        {"captain": "Bo", "deputy": "Bo"},
        {"players": [{"shirt": 9}, {"shirt": 9}]},
    ],
    ClearanceRange: [{"maxPrice": 50}, {"maxPrice": 0}, {}, {"maxPrice": 50.5}, {"minPrice": 30, "maxPrice": 20}],
}
