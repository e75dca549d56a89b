"""Models whose two views differ, and whose checks need helpers and rules."""

from datetime import date
from decimal import Decimal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, computed_field, field_validator, model_validator


class Booking(BaseModel):
    model_config = ConfigDict(extra="forbid")

    guest: str = Field(validation_alias=AliasChoices("guest", "name"))
    arrival: date
    departure: date
    deposit: Decimal = Field(ge=0, exclude=True)

    @field_validator("guest")
    @classmethod
    def not_blank(cls, guest: str) -> str:
        if not guest.strip():
            raise ValueError("Who is coming?")
        return guest

    @model_validator(mode="after")
    def in_order(self):
        if self.departure <= self.arrival:
            raise ValueError(f"Leave after {self.arrival}")
        return self

    @computed_field
    @property
    def nights(self) -> int:
        return (self.departure - self.arrival).days
