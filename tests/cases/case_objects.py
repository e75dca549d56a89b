"""Field names, extra keys, inheritance, defaults and serialised shapes."""

from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from enum import Enum
from typing import Annotated, Generic, TypeVar
from uuid import UUID, uuid4

from pydantic import (
    AliasChoices,
    AliasPath,
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    RootModel,
    computed_field,
    field_serializer,
    model_serializer,
)
from pydantic.alias_generators import to_camel

Item = TypeVar("Item")


class MailHeader(BaseModel):
    sender: str = Field(alias="from")
    subject: str = Field(default="", validation_alias="Subject")
    size: int = Field(default=0, serialization_alias="sizeInBytes")


class ImportedContact(BaseModel):
    phone: str = Field(validation_alias=AliasChoices("phone", "mobile", AliasPath("numbers", 0)))
    city: str = Field(default="", validation_alias=AliasPath("address", "city"))


class AccountSummary(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, extra="forbid")

    display_name: str
    unread_count: int = 0


class ToolResult(BaseModel):
    model_config = ConfigDict(extra="allow")

    status: str = Field(alias="Status")


class StockLevels(BaseModel):
    model_config = ConfigDict(extra="allow")

    __pydantic_extra__: dict[str, Annotated[int, Field(ge=0)]]
    warehouse: str


class Vehicle(BaseModel):
    model_config = ConfigDict(extra="forbid")

    wheels: int = Field(ge=3)
    plate: str | None = None


class Motorbike(Vehicle):
    wheels: int = 2
    plate: str


class OrderLine(BaseModel):
    model_config = ConfigDict(extra="forbid")

    quantity: int
    unit_price: float
    cost_price: float = Field(exclude=True)

    @computed_field(alias="lineTotal")
    @property
    def line_total(self) -> float:
        return self.quantity * self.unit_price


class Temperature(BaseModel):
    degrees: float

    @model_serializer
    def as_text(self) -> str:
        return f"{self.degrees}°C"


class Forecast(BaseModel):
    issued: datetime
    high: Temperature
    regions: list[str] | None = None
    rainfall: Annotated[Decimal, PlainSerializer(float, return_type=float, when_used="json")] = Decimal("0")

    @field_serializer("issued")
    def issued_as_epoch(self, value: datetime) -> int:
        return int(value.timestamp())

    @field_serializer("regions", when_used="unless-none")
    def regions_as_text(self, value: list[str]) -> str:
        return ",".join(value)


class Playlist(RootModel[Annotated[list[str], Field(min_length=1)]]):
    """Track titles, in playing order."""


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    first: Item | None = None


class Library(BaseModel):
    years: Page[int]
    playlists: Page[Playlist] | None = None


class Theme(Enum):
    LIGHT = "light"
    DARK = "dark"


class Margin(BaseModel):
    top_edge: int = Field(default=4, alias="topEdge")


class EditorSettings(BaseModel):
    identifier: UUID = Field(default_factory=uuid4)
    theme: Theme = Theme.DARK
    margin: Margin = Margin()
    rulers: list[int] = Field(default_factory=lambda: [80, 120])
    plugins: frozenset[str] = frozenset({"spell"})
    zoom: Decimal = Decimal("1.10")
    since: date = date(2020, 2, 29)
    synced: datetime = datetime(2020, 1, 1, tzinfo=timezone.utc)
    autosave: timedelta = timedelta(seconds=90)
    marker: bytes = b"~"
    font: str = None
    tab_width: int = Field(default=0, gt=0)


class ClassReport(BaseModel):
    constructor: str | None = None
    to_string: bool = Field(default=False, alias="toString")
    proto: int = Field(alias="__proto__")
    class_: str = Field(default="", alias="class")
    dashed: int = Field(default=0, alias="a-b")
    blank: int = Field(default=0, alias="")
    größe: int = 0


class SnippetTemplate(BaseModel):
    '''Matches src/**/*.ts and ends a comment */ with `ticks`, ${name}, """quotes""" and C:\\users\\new.\u2028Next line.'''

    body: str = Field(
        default="`${x}` */ \"q\" 'q' \\n \\ \u2028\u2029 \n\0</script>", description="Ends with */ and a backslash \\"
    )
    quoted: int = Field(default=1, alias='say "it\'s" \\ ${x}', title="`*/`")


SAMPLES: dict[type[BaseModel], list[object]] = {
    MailHeader: [
        {"from": "a"},
        {"from": "a", "Subject": "hi", "size": 3},
        {"from": "a", "subject": 5, "sizeInBytes": "big"},
        {"sender": "a"},
        {"from": "a", "Subject": 5},
        {"from": "a", "size": "big"},
    ],
    ImportedContact: [
        {"phone": "1"},
        {"mobile": "2", "address": {"city": "Oslo"}},
        {"numbers": ["3", 4]},
        {"phone": "1", "mobile": 2},
        {"phone": "1", "address": "unknown"},
        {"phone": 1, "mobile": "2"},
        {"phone": None, "mobile": "2"},
        {"numbers": []},
        {"numbers": "345"},
        {"phone": "1", "address": {"city": 9}},
        {},
    ],
    AccountSummary: [
        {"displayName": "Ana"},
        {"display_name": "Ana", "unreadCount": 2},
        {"displayName": "Ana", "unread_count": 2},
        {"displayName": "Ana", "unread_count": "lots"},
        {"displayName": "Ana", "email": "a"},
        {"DisplayName": "Ana"},
        {"displayName": 1, "display_name": "Ana"},
        {},
    ],
    ToolResult: [
        {"Status": "ok"},
        {"Status": "ok", "rows": [1, {"a": None}], "": 0},
        {"status": "ok"},
        {"Status": 200, "rows": []},
        ["Status"],
    ],
    StockLevels: [
        {"warehouse": "north"},
        {"warehouse": "north", "bolts": 0, "nuts": 12},
        {"warehouse": "north", "bolts": -1},
        {"warehouse": "north", "bolts": "few"},
        {"warehouse": 3},
        {"warehouse": "north", "constructor": None},
    ],
    Motorbike: [
        {"plate": "M"},
        {"plate": "M", "wheels": 2},
        {"wheels": 3},
        {"plate": None},
        {"plate": "M", "sidecar": True},
        {"plate": "M", "__proto__": 1},
    ],
    OrderLine: [
        {"quantity": 2, "unit_price": 1.5, "cost_price": 1},
        {"quantity": 0, "unit_price": 3, "cost_price": 2.5},
        {"quantity": 2, "unit_price": 1.5},
        {"quantity": 2, "unit_price": 1.5, "cost_price": 1, "lineTotal": 3.0},
    ],
    Forecast: [
        {"issued": "2024-05-01T06:00:00Z", "high": {"degrees": 21}},
        {"issued": "2024-05-01T06:00:00+02:00", "high": {"degrees": -1.5}, "regions": ["n", "s"], "rainfall": "2.5"},
        {"issued": "2024-05-01T06:00:00Z", "high": "21.0°C"},
        {"issued": "2024-05-01T06:00:00Z", "high": {"degrees": 21}, "regions": "n,s"},
    ],
    Playlist: [["Intro"], ["Intro", "Intro"], [], [1], {"root": ["Intro"]}, "Intro"],
    Library: [
        {"years": {"items": []}},
        {"years": {"items": [1999], "first": 1999}, "playlists": {"items": [["a"]], "first": ["a"]}},
        {"years": {"items": [["a"]]}},
        {"years": {"items": []}, "playlists": {"items": [1999]}},
        {"years": {"items": []}, "playlists": {"items": [[]]}},
    ],
    EditorSettings: [
        {},
        {"theme": "light", "margin": {}, "rulers": [], "font": "mono", "tab_width": 2},
        {"margin": {"topEdge": 0}},
        {"font": None},
        {"tab_width": 0},
        {"identifier": None},
        {"margin": None},
        [],
    ],
    ClassReport: [
        {"__proto__": 1},
        {"__proto__": 1, "constructor": "c", "toString": True, "class": "k", "a-b": 1, "": 2, "größe": 3},
        {},
        {"__proto__": "base"},
        {"__proto__": {}},
        {"__proto__": 1, "constructor": 5},
        {"__proto__": 1, "toString": "x"},
        {"__proto__": 1, "": "x"},
        {"__proto__": 1, "a-b": None},
        {"__proto__": 1, "größe": "x"},
    ],
    SnippetTemplate: [{}, {"body": "${y}", 'say "it\'s" \\ ${x}': 2}, {"body": None}, {'say "it\'s" \\ ${x}': "two"}],
}
