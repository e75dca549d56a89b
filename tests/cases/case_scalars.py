"""Numbers, booleans, decimals and bytes."""

from decimal import Decimal
from typing import Annotated

from annotated_types import Interval
from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, FiniteFloat, NonNegativeInt, StrictBool, StrictInt


class PageRequest(BaseModel):
    page: int = Field(gt=0)
    size: int = Field(default=20, ge=1, lt=101)


class FeatureToggle(BaseModel):
    enabled: bool
    audited: StrictBool = False
    revision: StrictInt = 0


class LedgerCursor(BaseModel):
    offset: int
    sequence: int = Field(default=0, ge=0, le=2**63 - 1)


class PalletOrder(BaseModel):
    units: int = Field(multiple_of=12)
    spare: Annotated[NonNegativeInt, Interval(le=5)] | None = None


class DosageStep(BaseModel):
    milligrams: float = Field(multiple_of=0.1)
    price: float = Field(default=0.0, multiple_of=0.01)


class Probability(BaseModel):
    value: float = Field(gt=0, le=1)


class SensorReading(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    celsius: float
    drift: FiniteFloat | None = None


class SearchBudget(BaseModel):
    max_cost: float = float("inf")


class ScoreWindow(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="strings")

    low: float = float("-inf")
    high: float = float("inf")


class InvoiceAmount(BaseModel):
    total: Decimal = Field(max_digits=6, decimal_places=2)


class InterestRate(BaseModel):
    rate: Decimal = Field(gt=Decimal("0"), le=Decimal("0.3"))
    fee: Decimal = Field(default=Decimal("0.00"), multiple_of=Decimal("0.05"))


class RawNote(BaseModel):
    body: bytes = Field(min_length=2, max_length=4)


class Thumbnail(BaseModel):
    model_config = ConfigDict(val_json_bytes="base64", ser_json_bytes="base64")

    pixels: bytes = Field(max_length=4)


class Attachment(BaseModel):
    content: Base64Bytes


SAMPLES: dict[type[BaseModel], list[object]] = {
    PageRequest: [
        {"page": 1},
        {"page": 1, "size": 1},
        {"page": 7, "size": 100},
        {"page": 0},
        {"page": 1, "size": 101},
        {"page": 1, "size": 0},
        {"page": 1.5},
        {"page": None},
        {"page": "first"},
        {},
        [],
        None,
    ],
    FeatureToggle: [
        {"enabled": True},
        {"enabled": False, "audited": True, "revision": -3},
        {"enabled": 2},
        {"enabled": "perhaps"},
        {"enabled": None},
        {"enabled": True, "audited": 1},
        {"enabled": True, "revision": True},
        {"enabled": True, "revision": "4"},
    ],
    LedgerCursor: [
        {"offset": 2**53 - 1},
        {"offset": 2**53 + 1},
        {"offset": -(2**53) - 2},
        {"offset": 10**30},
        {"offset": 0, "sequence": 2**62},
        {"offset": 0, "sequence": 2**63 - 1},
        {"offset": 0, "sequence": 2**64},
        {"offset": 0, "sequence": -1},
        {"offset": 0.25},
    ],
    PalletOrder: [
        {"units": 0},
        {"units": -24},
        {"units": 36, "spare": 5},
        {"units": 12, "spare": None},
        {"units": 13},
        {"units": 12, "spare": 6},
        {"units": 12, "spare": -1},
        {"units": 12 * 10**14 + 1},
    ],
    DosageStep: [
        {"milligrams": 0.3},
        {"milligrams": 0.1 + 0.2},
        {"milligrams": 7},
        {"milligrams": -0.7},
        {"milligrams": 0.35},
        {"milligrams": 0.30001},
        {"milligrams": 0.3000000001},
        {"milligrams": 1, "price": 19.99},
        {"milligrams": 1, "price": 1.005},
        {"milligrams": 1, "price": 4.35},
    ],
    Probability: [
        {"value": 1},
        {"value": 0.5},
        {"value": 5e-324},
        {"value": 0},
        {"value": -0.0},
        {"value": 1.0000000000000002},
        {"value": "likely"},
        {"value": [0.5]},
    ],
    SensorReading: [
        {"celsius": -40},
        {"celsius": 1.7976931348623157e308},
        {"celsius": 21.5, "drift": None},
        {"celsius": "Infinity"},
        {"celsius": "NaN"},
        {"celsius": None},
        {"celsius": 1, "drift": "-inf"},
    ],
    SearchBudget: [{}, {"max_cost": 12.5}, {"max_cost": None}, {"max_cost": "unbounded"}],
    ScoreWindow: [{}, {"low": 0}, {"low": -1.5, "high": 1.5}, {"high": None}, {"low": "lowest"}],
    InvoiceAmount: [
        {"total": "9999.99"},
        {"total": "-0.01"},
        {"total": "12.500"},
        {"total": 19.99},
        {"total": 250},
        {"total": "10000"},
        {"total": "1.234"},
        {"total": 0.125},
        {"total": "NaN"},
        {"total": ""},
        {"total": "12,50"},
        {"total": True},
    ],
    InterestRate: [
        {"rate": "0.3"},
        {"rate": 0.3},
        {"rate": "0.00000001"},
        {"rate": "0.29999999999999999999"},
        {"rate": "0.30000000000000000001"},
        {"rate": "0.00"},
        {"rate": "-0.1"},
        {"rate": 1},
        {"rate": "0.1", "fee": "1.15"},
        {"rate": "0.1", "fee": "1.12"},
    ],
    RawNote: [
        {"body": "ok"},
        {"body": "é"},
        {"body": "😀"},
        {"body": "four"},
        {"body": "a"},
        {"body": "ééé"},
        {"body": "fives"},
        {"body": [104, 105]},
        {"body": 12},
    ],
    Thumbnail: [
        {"pixels": ""},
        {"pixels": "AQIDBA=="},
        {"pixels": "+/+/"},
        {"pixels": "-_-_"},
        {"pixels": "AQI"},
        {"pixels": "AQIDBAU="},
        {"pixels": "A"},
        {"pixels": "no spaces!"},
        {"pixels": None},
    ],
    Attachment: [
        {"content": "aGVsbG8="},
        {"content": "/+8="},
        {"content": ""},
        {"content": "aGVsbG8"},
        {"content": "a"},
        {"content": 5},
    ],
}
