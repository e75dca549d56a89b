"""Records from a handful of small businesses, with sample payloads."""

from datetime import datetime
from decimal import Decimal
from enum import Enum
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, NaiveDatetime
from pydantic.alias_generators import to_camel


class Harbour(BaseModel):
    code: str = Field(min_length=5, max_length=5)
    berth: int = Field(ge=1)


class FreightBooking(BaseModel):
    """A container moved between two harbours, perhaps by way of others."""

    origin: Harbour
    destination: Harbour
    stops: list[Harbour] = []


class PagerChannel(BaseModel):
    via: Literal["pager"] = "pager"
    rota: str


class ChatChannel(BaseModel):
    via: Literal["chat"] = "chat"
    room: str
    silent: bool = False


class AlertRule(BaseModel):
    name: str
    channel: Annotated[PagerChannel | ChatChannel, Field(discriminator="via")]


class ClinicVisit(BaseModel):
    # Older rows carry no zone; newer ones do.
    booked_at: datetime
    # The time shown on the waiting room clock.
    seen_at: NaiveDatetime | None = None


class PaperSize(str, Enum):
    LETTER = "letter"
    LEGAL = "legal"
    POSTER = "poster"


class PageMargins(BaseModel):
    top: float = 12.5
    bottom: float = 12.5


class PrintJob(BaseModel):
    document: str
    # Always sent; null means the shared tray.
    tray: int | None
    paper: PaperSize = PaperSize.LETTER
    margins: PageMargins = PageMargins(top=20.0)
    watermark: str | None = None
    copies: int | None = 1


class MuseumLabel(BaseModel):
    # Places are written in their own script.
    place: str = Field(pattern=r"^\p{Lu}[\p{L}\- ]*$")
    catalogue_word: str = Field(default="misc", pattern=r"^\w+$")


class TransitStop(BaseModel):
    name: str
    position: tuple[float, float]


class TransitMap(BaseModel):
    # Each link is: from, to, minutes.
    links: list[tuple[TransitStop, TransitStop, int]]


class LibraryBranch(BaseModel):
    name: str
    shelves: list["LibraryShelf"] = []


class LibraryShelf(BaseModel):
    number: int
    books: list["LibraryBook"] = []


class LibraryBook(BaseModel):
    title: str
    borrowed_from: LibraryBranch | None = None


LibraryShelf.model_rebuild()
LibraryBranch.model_rebuild()


class AssayResult(BaseModel):
    # Grams per litre; trace amounts are written with an exponent.
    concentration: Decimal = Field(ge=0)
    fee: Decimal = Field(default=Decimal("0.00"), max_digits=6, decimal_places=2)


class RentalListing(BaseModel):
    """Sent in camel case by the web form and in snake case by the importer."""

    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)

    monthly_rent: int = Field(gt=0)
    pets_allowed: bool = False


class KilnStep(BaseModel):
    celsius: int
    minutes: int


class KilnProgram(BaseModel):
    # A misspelt setting must not pass unnoticed; steps may carry the potter's notes.
    model_config = ConfigDict(extra="forbid")

    label: str
    steps: list[KilnStep]


class PhraseBook(BaseModel):
    # Keyed by two-letter language code.
    greetings: dict[Annotated[str, Field(pattern=r"^[a-z]{2}$")], str]
    # Only the registers that have been written so far.
    closings: dict[Literal["formal", "casual", "warm"], str] = {}


_NORTH = {"code": "NOBGO", "berth": 2}
_SOUTH = {"code": "PTLIS", "berth": 11}
_MARKET = {"name": "Market", "position": [4.5, 51.25]}
_QUAY = {"name": "Quay", "position": [4.75, 51.5]}

SAMPLES: dict[type[BaseModel], list[object]] = {
    FreightBooking: [
        {"origin": _NORTH, "destination": _SOUTH},
        {"origin": _NORTH, "destination": _NORTH, "stops": [_SOUTH]},
        {"origin": "NOBGO", "destination": _SOUTH},
        {"origin": _NORTH, "destination": {"code": "PT", "berth": 1}},
        {"origin": _NORTH, "destination": _SOUTH, "stops": [{"code": "ESVGO", "berth": 0}]},
        {"origin": _NORTH},
    ],
    AlertRule: [
        {"name": "disk full", "channel": {"via": "pager", "rota": "nights"}},
        {"name": "slow page", "channel": {"via": "chat", "room": "web"}},
        {"name": "slow page", "channel": {"via": "chat", "room": "web", "rota": "days"}},
        {"name": "disk full", "channel": {"rota": "nights"}},
        {"name": "disk full", "channel": {"via": "pager", "room": "web"}},
        {"name": "disk full", "channel": {"via": "fax", "rota": "nights"}},
        {"name": "disk full", "channel": None},
    ],
    ClinicVisit: [
        {"booked_at": "2025-03-14T09:30:00"},
        {"booked_at": "2025-03-14T09:30:00.481516", "seen_at": "2025-03-20T11:05:00"},
        {"booked_at": "2025-03-14T09:30:00Z", "seen_at": None},
        {"booked_at": "2025-03-14T09:30:00-04:00"},
        {"booked_at": "2025-03-14T09:30:00Z", "seen_at": "2025-03-20T11:05:00Z"},
        {"booked_at": "2025-02-30T09:30:00"},
        {"booked_at": "next spring"},
    ],
    PrintJob: [
        {"document": "menu", "tray": None},
        {"document": "menu", "tray": 2, "paper": "poster", "margins": {}, "watermark": "draft"},
        {"document": "menu", "tray": 1, "copies": None, "watermark": None},
        {"document": "menu"},
        {"document": "menu", "tray": 1, "paper": None},
        {"document": "menu", "tray": 1, "paper": "POSTER"},
        {"document": "menu", "tray": 1, "margins": None},
    ],
    MuseumLabel: [
        {"place": "Cairo"},
        {"place": "Łódź"},
        {"place": "Ústí nad Labem", "catalogue_word": "céramique"},
        {"place": "Αθήνα", "catalogue_word": "vase_12"},
        {"place": "cairo"},
        {"place": "p{Lu}"},
        {"place": "Room 4"},
        {"place": "Cairo", "catalogue_word": "two words"},
    ],
    TransitMap: [
        {"links": []},
        {"links": [[_MARKET, _QUAY, 7], [_QUAY, _MARKET, 8]]},
        {"links": [[_MARKET, _QUAY]]},
        {"links": [[_MARKET, _QUAY, 7, 9]]},
        {"links": [[7, _MARKET, _QUAY]]},
        {"links": [[_MARKET, {"name": "Quay", "position": [4.75]}, 7]]},
    ],
    LibraryBranch: [
        {"name": "Central"},
        {
            "name": "Central",
            "shelves": [
                {
                    "number": 1,
                    "books": [
                        {"title": "Tides", "borrowed_from": {"name": "East", "shelves": [{"number": 9}]}},
                        {"title": "Moss", "borrowed_from": None},
                    ],
                }
            ],
        },
        {"name": "Central", "shelves": [{"number": 1, "books": [{"title": "Tides", "borrowed_from": {}}]}]},
        {
            "name": "Central",
            "shelves": [
                {
                    "number": 1,
                    "books": [
                        {"title": "Tides", "borrowed_from": {"name": "East", "shelves": [{"number": "top"}]}},
                    ],
                }
            ],
        },
        {"name": "Central", "shelves": None},
    ],
    AssayResult: [
        {"concentration": "0.25", "fee": "1250.50"},
        {"concentration": "4.2E-9"},
        {"concentration": "3E+3"},
        {"concentration": 0.5, "fee": 12},
        {"concentration": "-0.25"},
        {"concentration": "trace"},
        {"concentration": "1", "fee": "9.999"},
        {"concentration": "1", "fee": "12345.67"},
    ],
    RentalListing: [
        {"monthlyRent": 950, "petsAllowed": True},
        {"monthly_rent": 950, "pets_allowed": True},
        {"monthlyRent": 950, "pets_allowed": False},
        {"monthly_rent": 0},
        {"monthlyRent": 950, "pets_allowed": "cats only"},
        {"petsAllowed": True},
    ],
    KilnProgram: [
        {"label": "bisque", "steps": [{"celsius": 950, "minutes": 30}]},
        {"label": "glaze", "steps": [{"celsius": 1220, "minutes": 15, "note": "watch the cone"}]},
        {"label": "glaze", "steps": [], "cooldwon": 40},
        {"label": "glaze", "steps": [], "notes": None},
        {"label": "glaze", "steps": [{"celsius": 1220}]},
    ],
    PhraseBook: [
        {"greetings": {}},
        {"greetings": {"fi": "Hei", "pt": "Olá"}, "closings": {"warm": "All the best"}},
        {"greetings": {"finnish": "Hei"}},
        {"greetings": {"fi": "Hei", "PT": "Olá"}},
        {"greetings": {"fi": 3}},
        {"greetings": {}, "closings": {"curt": "Bye"}},
    ],
}
