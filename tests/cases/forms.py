"""Models that stand behind forms."""

from datetime import date, time, timedelta
from decimal import Decimal
from ipaddress import IPv4Network
from typing import Annotated, Literal

from pydantic import (
    UUID4,
    AliasChoices,
    AliasPath,
    BaseModel,
    ConfigDict,
    EmailStr,
    Field,
    FutureDate,
    HttpUrl,
    StringConstraints,
    model_validator,
)


class Plain(BaseModel):
    name: str
    password: str
    confirm: str

    @model_validator(mode="after")
    def match(self):
        if self.confirm != self.password:
            raise ValueError("Passwords differ")
        return self


class Aliased(Plain):
    name: str = Field(validation_alias=AliasChoices("name", "login"))


class Nested(Plain):
    city: str = Field("Oslo", validation_alias=AliasPath("address", "city"))


class Strict(Plain):
    model_config = ConfigDict(extra="forbid")


class Loose(Plain):
    model_config = ConfigDict(extra="allow")


class Prepared(Plain):
    @model_validator(mode="before")
    @classmethod
    def needs_a_name(cls, data):
        if isinstance(data, dict) and "name" not in data:
            raise ValueError("Who are you?")
        return data


class Recursive(Plain):
    invited: list["Recursive"] = []


class Cash(BaseModel):
    kind: Literal["cash"]


class Card(BaseModel):
    kind: Literal["card"]


class Order(BaseModel):
    """A field for each helper that has an issue of its own."""

    email: EmailStr
    site: HttpUrl
    token: UUID4
    network: IPv4Network
    day: date
    at: time
    since: Annotated[date, Field(ge=date(2020, 1, 1))]
    wait: Annotated[timedelta, Field(lt=timedelta(days=1))]
    price: Annotated[Decimal, Field(gt=0)]
    tax: Decimal
    count: int
    dozens: Annotated[int, Field(multiple_of=12)]
    title: Annotated[str, StringConstraints(strip_whitespace=True, min_length=2)]
    icon: Annotated[str, Field(min_length=2)]
    tags: Annotated[set[str], Field(min_length=2)]
    notes: Annotated[dict[str, str], Field(min_length=1)]
    blob: Annotated[bytes, Field(max_length=2)]
    payment: Annotated[Cash | Card, Field(discriminator="kind")]
    cents: Annotated[Decimal, Field(decimal_places=2)]
    due: FutureDate
