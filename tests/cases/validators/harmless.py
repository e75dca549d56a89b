"""Code that is not translated, or is unusual, and yet needs no loss."""

import warnings
from typing import Optional, cast

from pydantic import BaseModel, field_validator, model_validator
from pydantic_core import core_schema


class BeforeOnlyWarns(BaseModel):
    watts: int

    @model_validator(mode="before")
    @classmethod
    def nag(cls, raw):
        warnings.warn("old form", stacklevel=2)
        return raw


class AfterOnlyFills(BaseModel):
    label: str | None = None
    kind: str

    @model_validator(mode="after")
    def fill(self):
        with warnings.catch_warnings():
            if self.label is None:
                self.label = self.kind
        return self


class Casts(BaseModel):
    seats: int | None

    @field_validator("seats")
    @classmethod
    def few(cls, n):
        n = cast(Optional[int], n)
        if n is not None and n > 9:
            raise ValueError("too many")
        return n


def widen(raw):
    return {"bars": raw} if isinstance(raw, int) else raw


class Gauge(BaseModel):
    bars: int

    @classmethod
    def __get_pydantic_core_schema__(cls, source, handler):
        plain = handler(source)
        either = core_schema.union_schema([plain, core_schema.int_schema()])
        return core_schema.no_info_before_validator_function(widen, plain, json_schema_input_schema=either)


class Boiler(BaseModel):
    gauge: Gauge


SAMPLES = {
    BeforeOnlyWarns: [{"watts": 1}, {"watts": "many"}],
    AfterOnlyFills: [{"kind": "a"}, {"kind": "a", "label": "b"}, {}],
    Casts: [{"seats": n} for n in (None, 9, 10)],
    Gauge: [3, {"bars": 3}, "full"],
    Boiler: [{"gauge": gauge} for gauge in (3, {"bars": 3}, "full", {})],
}
