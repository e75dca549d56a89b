"""Classes that take a hand in their own validation."""

from datetime import timedelta
from enum import Enum
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, PrivateAttr, TypeAdapter, field_validator, model_validator
from pydantic_core import core_schema

_DURATION = TypeAdapter(timedelta)


def widen(raw):
    return {"bars": raw} if type(raw) is int else raw


class Gauge(BaseModel):
    bars: int

    @classmethod
    def __get_pydantic_core_schema__(cls, source, handler):
        plain = handler(source)
        either = core_schema.union_schema([plain, core_schema.int_schema()])
        return core_schema.no_info_before_validator_function(widen, plain, json_schema_input_schema=either)


class Boiler(BaseModel):
    gauge: Gauge


def whole_seconds(value):
    return int(value) if isinstance(value, float | str) else value


class Pause(BaseModel):
    """It takes more than it declares."""

    seconds: Annotated[int, BeforeValidator(whole_seconds, json_schema_input_type=int | str)]


class Alarm(BaseModel):
    after: timedelta

    @field_validator("after", mode="before")
    @classmethod
    def parsed(cls, value):
        value = _DURATION.validate_python(value)
        if value < timedelta(seconds=10):
            raise ValueError("too soon")
        return value


class Label(BaseModel):
    text: str
    _longest: int = PrivateAttr(3)

    @field_validator("text")
    @classmethod
    def short(cls, text):
        assert len(text) <= cls._longest.get_default()
        return text


class Twig(BaseModel):
    """Each level sees what the validator made of the one below."""

    depth: int
    below: "Twig | None" = None

    @model_validator(mode="after")
    def counted(self):
        self.depth = abs(self.depth)
        if self.below is not None and self.below.depth < 0:
            raise ValueError("never")
        return self


class Kind(str, Enum):
    home = "home"

    @classmethod
    def _missing_(cls, value):
        member = str.__new__(cls, value)
        member._name_ = member._value_ = value
        return member


class Phone(BaseModel):
    kind: Kind


class Codec(BaseModel):
    kind: Literal["plain", "zip"]

    def __new__(cls, **data):
        if data.get("kind") == "zip":
            raise ValueError("not installed")
        return super().__new__(cls)

    def __init__(self, **data):
        super().__init__(**data)


class Seat(BaseModel):
    row: int
    side: Literal["left", "right"] = "right"

    def __init__(self, row, side="left"):
        if row == 13 and side == "left":
            raise ValueError("not sold")
        super().__init__(row=row, side=side)


SAMPLES = {
    Seat: [{"row": 13}, {"row": 13, "side": "right"}, {"row": 1}, {"row": 1, "side": "up"}],
    Gauge: [3, {"bars": 3}, "x", {"bars": "x"}],
    Boiler: [{"gauge": 3}, {"gauge": {"bars": 3}}, {"gauge": "x"}],
    Pause: [{"seconds": value} for value in (1, 0.5, "7", "x", None)],
    Alarm: [{"after": value} for value in (5, 20, "PT5S", "PT20S", None)],
    Label: [{"text": "abc"}, {"text": "abcd"}],
    Twig: [{"depth": 1, "below": {"depth": -2}}, {"depth": -1, "below": {"depth": 2, "below": {"depth": -3}}}, {}],
    Phone: [{"kind": "home"}, {"kind": "boat"}, {}],
    Codec: [{"kind": "plain"}, {"kind": "zip"}],
}
