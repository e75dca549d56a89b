"""Serializers with no useful return type, and a base class that dispatches to its subclasses."""

from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    PlainSerializer,
    SerializeAsAny,
    field_serializer,
    model_serializer,
    model_validator,
)


class ShelfCard(BaseModel):
    title: str
    aisle: int | None = None

    @model_serializer(mode="wrap")
    def without_nulls(self, handler) -> dict[str, Any]:
        return {key: value for key, value in handler(self).items() if value is not None}


class ParkingTicket(BaseModel):
    model_config = ConfigDict(json_encoders={datetime: lambda at: at.isoformat(), Decimal: float})
    issued: datetime
    fee: Decimal
    allowed: Annotated[timedelta, PlainSerializer(lambda span: span.total_seconds())]


class Fitting(BaseModel):
    kind: str

    @model_validator(mode="wrap")
    @classmethod
    def as_subclass(cls, value, handler):
        if cls is Fitting and isinstance(value, dict) and value.get("kind") == "elbow":
            return Elbow.model_validate(value)
        return handler(value)


class Elbow(Fitting):
    kind: Literal["elbow"]
    degrees: int


class PipeRun(BaseModel):
    fittings: list[SerializeAsAny[Fitting]]


class Delivery(BaseModel):
    due: Annotated[date, PlainSerializer(lambda d: d.isoformat())]


class Label(BaseModel):
    text: str
    copies: int

    @field_serializer("*")
    def as_text(self, value):
        return str(value)


SAMPLES = {
    ShelfCard: [{"title": "atlas", "aisle": 3}, {"title": "atlas"}],
    ParkingTicket: [{"issued": "2025-01-02T09:00:00Z", "fee": "2.5", "allowed": "PT2H"}],
    PipeRun: [{"fittings": [{"kind": "elbow", "degrees": 45}, {"kind": "straight"}]}],
    Delivery: [{"due": "2025-01-02"}],
    Label: [{"text": "a", "copies": 2}],
}
