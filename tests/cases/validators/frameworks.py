"""Models whose base class has an `__init__` or a `wrap` validator of its framework's."""

from django.conf import settings
from pydantic import field_validator, model_validator
from pydantic_settings import BaseSettings
from sqlmodel import Field, SQLModel

if not settings.configured:
    settings.configure()

import ninja


class HiveCreate(SQLModel):
    name: str = Field(max_length=12)

    @field_validator("name")
    @classmethod
    def not_blank(cls, value):
        if not value.strip():
            raise ValueError("a hive needs a name")
        return value


class FiringPlan(ninja.Schema):
    soak: int = ninja.Field(ge=0)
    peak: int

    @model_validator(mode="after")
    def soak_below_peak(self):
        if self.soak > self.peak:
            raise ValueError("the soak is above the peak")
        return self


class Kiln(BaseSettings):
    kiln_port: int
    kiln_zones: int = 1

    @field_validator("kiln_port")
    @classmethod
    def unprivileged(cls, value):
        if value < 1024:
            raise ValueError("the port is reserved")
        return value


SAMPLES = {
    HiveCreate: [{"name": "orchard"}, {"name": "  "}, {"name": "x" * 13}],
    FiringPlan: [{"soak": 600, "peak": 1200}, {"soak": 1300, "peak": 1200}, {"soak": -1, "peak": 5}],
    Kiln: [{"kiln_port": 8000}, {"kiln_port": 80}, {"kiln_port": 8000, "other": 1}],
}
