"""Pydantic models through the whole compiler, with Pydantic as the judge."""

import json
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from ipaddress import IPv4Interface
from typing import Annotated, Literal

import pytest
from pydantic import (
    UUID7,
    AliasChoices,
    AliasPath,
    BaseModel,
    ConfigDict,
    Field,
    NaiveDatetime,
    StringConstraints,
    ValidationError,
)

import contractc
from tests.emitters.jsonschema.validators import verdicts


class Ferry(BaseModel):
    sails: NaiveDatetime = Field(gt=datetime(2030, 6, 1, 8))
    boards: time = Field(time(7), ge=time(6, 45), lt=time(22))
    season_ends: date | None = Field(None, le=date(2030, 9, 30))
    crossing: timedelta = timedelta(days=400, microseconds=5)
    fare: Decimal = Field(Decimal("1E+2"), gt=0)


class Locker(BaseModel):
    model_config = ConfigDict(val_json_bytes="hex", ser_json_bytes="hex", str_strip_whitespace=True)

    label: Annotated[str, StringConstraints(min_length=2, max_length=3)]
    code: bytes = Field(b"ab", min_length=2, max_length=3)
    levels: dict[Annotated[int, Field(gt=-3, lt=120)], UUID7] = {}
    port: IPv4Interface | None = None


class Pickup(BaseModel):
    model_config = ConfigDict(extra="forbid")

    by: Literal["pickup"] = "pickup"
    desk: str = Field(validation_alias=AliasChoices("desk", AliasPath("desks", 0)), pattern=r"^\w+$")


class Courier(BaseModel):
    by: Literal["van", "bike"]
    then: "Delivery | None" = None


class Delivery(BaseModel):
    leg: Pickup | Courier = Field(discriminator="by")


UUID = "018f4c2e-7b1a-7c52-9a77-5d2f6c1e8b90"
SAMPLES = {
    Ferry: [
        *({"sails": f"2030-06-01T{clock}"} for clock in ("08:00", "08:00:00.000001", "07:59:59", "09:00Z", "10:00")),
        *({"sails": "2031-01-01T00:00", "boards": clock} for clock in ("06:45", "06:44:59", "21:59Z", "22:00:00.0")),
        *({"sails": "2031-01-01T00:00", "season_ends": day} for day in (None, "2030-09-30", "2030-10-01")),
        *({"sails": "2031-01-01T00:00", "fare": fare} for fare in ("0.00000001", "0E+3", "-1", 0, 0.5, "5.")),
    ],
    Locker: [
        *({"label": label} for label in ("ab", " a ", "\u3000a b\n", "abcd", "\x1fa")),
        *({"label": "ab", "code": code} for code in ("00", "00fF", "00ff0", "00ff00ff", "zzzz")),
        *({"label": "ab", "levels": {key: UUID}} for key in ("-3", "-2", "0", "119", "120", "1000", "x")),
        {"label": "ab", "levels": {"1": UUID.replace("-7c52", "-4c52")}},
        *({"label": "ab", "port": port} for port in ("10.0.0.1/8", "10.0.0.1", "10.0.0.1/33")),
    ],
    Delivery: [
        {"leg": {"desk": "a"}},
        *({"leg": {"by": "pickup", "desk": desk}} for desk in ("Zürich", "a b", "m²")),
        *({"leg": {"by": "pickup", "desks": desks}} for desks in (["a", 1], [], [1], "a")),
        {"leg": {"by": "pickup", "desk": "a", "desks": ["b"]}},
        *({"leg": {"by": "van", "then": {"leg": {"by": by}}}} for by in ("bike", "pickup", "boat")),
    ],
}


@pytest.mark.parametrize("inline", [False, True])
def test_schemas_agree_with_pydantic(inline):
    sources = [f"{__file__}:{model.__name__}" for model in SAMPLES]
    result = contractc.compile(sources, emit="jsonschema", options={"jsonschema": {"inline": inline}})
    assert not result.diagnostics
    files = result.files["jsonschema"]
    jobs, expected = [], []
    for model, samples in SAMPLES.items():
        parsed = [parse(model, sample) for sample in samples]
        dumps = [json.loads(value.model_dump_json(by_alias=True)) for value in parsed if value]
        assert 0 < len(dumps) < len(samples)
        output = files[f"{model.__name__}.json"]
        jobs += [(json.loads(files.get(f"{model.__name__}Input.json", output)), samples), (json.loads(output), dumps)]
        expected += [[value is not None for value in parsed], [True] * len(dumps)]
    for (_, values), right, answers in zip(jobs, expected, verdicts(jobs), strict=True):
        assert [value for value, r, a in zip(values, right, answers, strict=True) if r != a] == []


def parse(model, sample):
    try:
        return model.model_validate_json(json.dumps(sample))
    except ValidationError:
        return None
