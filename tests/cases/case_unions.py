"""Optional values, literals, enumerations and unions."""

from datetime import date
from enum import Enum, Flag, IntEnum
from typing import Annotated, Any, Literal, Optional, Union

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag


class ProfilePatch(BaseModel):
    nickname: Optional[str]
    age: Optional[int] = None
    locale: str = "en"
    avatar: Any


class Circle(BaseModel):
    kind: Literal["circle"] = "circle"
    radius: float = Field(gt=0)


class Rectangle(BaseModel):
    kind: Literal["rectangle", "square"]
    width: float


class Drawing(BaseModel):
    shape: Annotated[Union[Circle, Rectangle], Field(discriminator="kind")]
    mask: Optional[Circle] = None


class CreditCard(BaseModel):
    method: Literal["card"]
    funding: Literal["credit"]
    limit: int


class DebitCard(BaseModel):
    method: Literal["card"]
    funding: Literal["debit"]
    bank: str


class Cash(BaseModel):
    method: Literal["cash"]


class Checkout(BaseModel):
    payment: Union[Annotated[Union[CreditCard, DebitCard], Field(discriminator="funding")], Cash, None] = Field(
        discriminator="method"
    )


class EventKind(str, Enum):
    CLICK = "ui.click"
    SCROLL = "ui.scroll"


class ClickEvent(BaseModel):
    event_kind: Literal[EventKind.CLICK] = Field(alias="eventKind")
    button: int


class ScrollEvent(BaseModel):
    event_kind: Literal[EventKind.SCROLL] = Field(alias="eventKind")
    delta: float


class EventBatch(BaseModel):
    events: list[Annotated[ClickEvent | ScrollEvent, Field(discriminator="event_kind")]]


class OldManifest(BaseModel):
    version: Literal[1]
    entry: str


class NewManifest(BaseModel):
    version: Literal[2, 3]
    entries: list[str]


class Bundle(BaseModel):
    manifest: OldManifest | NewManifest = Field(discriminator="version")


class Mention(BaseModel):
    user: str


def segment_kind(value: Any) -> Optional[str]:
    if isinstance(value, str):
        return "text"
    if isinstance(value, (dict, Mention)):
        return "mention"
    return None


class ChatLine(BaseModel):
    segment: Annotated[
        Union[Annotated[str, Field(min_length=1), Tag("text")], Annotated[Mention, Tag("mention")]],
        Discriminator(segment_kind),
    ]


class Person(BaseModel):
    name: str


class Employee(BaseModel):
    name: str
    badge: int


class DoorLog(BaseModel):
    visitor: Person | Employee
    when: date | int | None = None


class Threshold(BaseModel):
    level: Annotated[int, Field(ge=10)] | Annotated[float, Field(le=1)] | Literal["auto"] | list[int]


class Consent(BaseModel):
    accepted: Literal[True]
    revision: Literal[1] = 1
    mode: Literal["off", 2, None] = None


class Priority(IntEnum):
    LOW = 10
    HIGH = 20


class Colour(Enum):
    RED = "red"
    DARK_BLUE = "dark-blue"
    CRIMSON = "red"
    UNSET = ""


class Ticket(BaseModel):
    model_config = ConfigDict(use_enum_values=True)

    priority: Priority
    colour: Colour | None = None


class Permission(Flag):
    READ = 1
    WRITE = 2
    SHARE = 8


class Grant(BaseModel):
    permissions: Permission


SAMPLES: dict[type[BaseModel], list[object]] = {
    ProfilePatch: [
        {"nickname": None, "avatar": None},
        {"nickname": "bo", "age": None, "locale": "fr", "avatar": {"a": [1]}},
        {"avatar": 1},
        {"nickname": "bo"},
        {"nickname": "bo", "avatar": 1, "locale": None},
        {"nickname": 5, "avatar": 1},
    ],
    Drawing: [
        {"shape": {"kind": "circle", "radius": 1}},
        {"shape": {"kind": "square", "width": 2}},
        {"shape": {"kind": "rectangle", "width": 2}, "mask": {"radius": 1}},
        {"shape": {"radius": 1}},
        {"shape": {"kind": "circle", "width": 2}},
        {"shape": {"kind": "oval", "radius": 1}},
        {"shape": {"kind": "constructor"}},
        {"shape": {"kind": ["circle"], "radius": 1}},
        {"shape": "circle"},
    ],
    Checkout: [
        {"payment": {"method": "cash"}},
        {"payment": None},
        {"payment": {"method": "card", "funding": "credit", "limit": 5}},
        {"payment": {"method": "card", "funding": "debit", "bank": "b"}},
        {"payment": {"method": "card", "limit": 5}},
        {"payment": {"method": "card", "funding": "debit", "limit": 5}},
        {"payment": {"funding": "credit", "limit": 5}},
        {},
    ],
    EventBatch: [
        {"events": []},
        {"events": [{"eventKind": "ui.click", "button": 0}, {"eventKind": "ui.scroll", "delta": -1.5}]},
        {"events": [{"event_kind": "ui.click", "button": 0}]},
        {"events": [{"eventKind": "CLICK", "button": 0}]},
        {"events": [{"eventKind": "ui.scroll", "button": 0}]},
    ],
    Bundle: [
        {"manifest": {"version": 1, "entry": "a"}},
        {"manifest": {"version": 3, "entries": []}},
        {"manifest": {"version": 2, "entry": "a"}},
        {"manifest": {"version": "1", "entry": "a"}},
        {"manifest": {"version": 4, "entries": []}},
    ],
    ChatLine: [
        {"segment": "hello"},
        {"segment": {"user": "ana"}},
        {"segment": ""},
        {"segment": {}},
        {"segment": 3},
        {"segment": None},
    ],
    DoorLog: [
        {"visitor": {"name": "Ana"}},
        {"visitor": {"name": "Ana", "badge": 7}, "when": "2024-05-01"},
        {"visitor": {"name": "Ana", "badge": "lost"}, "when": 3},
        {"visitor": {"badge": 7}},
        {"visitor": {"name": "Ana"}, "when": "noon"},
    ],
    Threshold: [
        {"level": 10},
        {"level": 1},
        {"level": 0.5},
        {"level": "auto"},
        {"level": [1]},
        {"level": 5},
        {"level": 10.5},
        {"level": "AUTO"},
        {"level": None},
    ],
    Consent: [
        {"accepted": True},
        {"accepted": True, "revision": 1, "mode": 2},
        {"accepted": True, "mode": None},
        {"accepted": False},
        {"accepted": "true"},
        {"accepted": 0},
        {"accepted": True, "revision": False},
        {"accepted": True, "revision": "1"},
        {"accepted": True, "mode": "2"},
        {"accepted": True, "mode": True},
    ],
    Ticket: [
        {"priority": 10},
        {"priority": 20, "colour": "dark-blue"},
        {"priority": 20, "colour": ""},
        {"priority": 15},
        {"priority": "LOW"},
        {"priority": 10, "colour": "RED"},
        {"priority": 10, "colour": "CRIMSON"},
    ],
    Grant: [
        {"permissions": 1},
        {"permissions": 3},
        {"permissions": 11},
        {"permissions": 0},
        {"permissions": 4},
        {"permissions": 16},
        {"permissions": "READ"},
        {"permissions": [1, 2]},
    ],
}
