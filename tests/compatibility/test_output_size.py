"""The Zod of a model with no validators stays as short as the first release's, or as near to that as it is now."""

import pytest

from contractc_emitters.zod import EMITTER

HEAD = """
from datetime import date, datetime
from decimal import Decimal
from typing import Any, Literal
from uuid import UUID
from pydantic import BaseModel, EmailStr, Field, HttpUrl
from pydantic.alias_generators import to_camel
"""


def model(*fields, config=""):
    return f"class M(BaseModel{config}):\n" + "".join(f"    {field}\n" for field in fields)


FORBID, ALLOW = ', extra="forbid"', ', extra="allow"'
BY_NAME = ", alias_generator=to_camel, populate_by_name=True"
USER = ("id: UUID", "name: str = Field(max_length=50)", "age: int", "created: datetime", "meta: dict[str, str]")

# A model, its bytes in the first release, and how many more it may take: from Zod 4.5 on, and on any Zod 4.
SIZES = {
    "user": (model(*USER, config=FORBID), 4938, 0, 1700),
    "dict": (model("x: dict[str, Any]"), 3779, 0, 0),
    "dict of literals": (model('x: dict[Literal["a", "b"], str]'), 3839, 0, 0),
    "dict of integers": (model("x: dict[int, str]"), 4267, 0, 0),
    "extra keys": (model("x: str", config=ALLOW), 3450, 0, 0),
    "aliases": (model("first_name: str", config=BY_NAME), 4656, 0, 0),
    "no extra keys": (model("x: str", config=FORBID), 310, 50, 1800),
    "length": (model("x: str = Field(max_length=50)"), 312, 50, 1850),
    "any": (model("x: Any"), 305, 50, 600),
    "int": (model("x: int"), 621, 300, 250),
    "decimal": (model("x: Decimal"), 829, 700, 850),
    "email": (model("x: EmailStr"), 2366, 400, 550),
    "url": (model("x: HttpUrl"), 2909, 950, 1100),
    "recursion": (model('x: list["M"]'), 1195, 800, 800),
    "date": (model("x: date"), 708, 2050, 2000),
    "datetime": (model("x: datetime"), 1244, 2050, 2050),
}


@pytest.mark.parametrize("name", SIZES)
def test_an_ordinary_model_costs_little(project, name):
    source, released, *allowances = SIZES[name]
    contract = project.compile(HEAD + source).contract
    for oldest, allowance in zip(("4.5", "4.0"), allowances, strict=True):
        text = "".join(EMITTER.emit(contract, EMITTER.options(oldest_zod=oldest)).files.values())
        assert "parsedBy" not in text
        assert len(text.encode()) <= released + allowance, oldest
