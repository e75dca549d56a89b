"""The output view under `exclude_unset`, held to real dumps."""

import sys

import pytest

from tests.support.agreement import TARGETS, Probe, disagreements

SOURCE = """
from dataclasses import dataclass, field
from typing import Annotated, Literal
from uuid import UUID, uuid4
from pydantic import BaseModel, Field, model_validator

class Cat(BaseModel):
    kind: Literal["cat"] = "cat"
    name: str

class Dog(BaseModel):
    kind: Literal["dog"] = "dog"
    name: str
    trick: str | None = None

@dataclass
class Stamp:
    token: UUID = field(default_factory=uuid4)

class Span(BaseModel):
    low: int
    high: int = Field(default_factory=lambda data: data["low"] + 1)

class Letter(BaseModel):
    subject: str
    token: UUID = Field(default_factory=uuid4)
    pages: int = 1
    tagged: Annotated[Cat | Dog, Field(discriminator="kind")] | None = None
    plain: Cat | Dog | None = None
    span: Span | None = None
    stamp: Stamp | None = None
    copies: int = Field(default_factory=lambda data: data["pages"] + 1)

    @model_validator(mode="after")
    def enough(self):
        if self.copies < self.pages:
            raise ValueError("too few")
        return self

DOG = Dog(name="Rex", trick="sit")
LETTERS = [
    Letter(subject="a"),
    Letter(subject="b", tagged=DOG, plain=DOG, span=Span(low=1), stamp=Stamp()),
    Letter(subject="c", tagged=Cat(name="Tom"), pages=2, copies=3),
]
"""


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("exclude_none", [False, True])
def test_every_dump_passes_whole_and_required_fields_stay_required(project, target, exclude_none):
    dumping = {"exclude_unset": True, "exclude_none": exclude_none}
    result = project.compile(SOURCE, emit=target, **dumping)
    dumps = [letter.model_dump_json(**dumping) for letter in sys.modules["models"].LETTERS]
    probes = [Probe("Letter", "output", dump, True) for dump in dumps]
    probes += [Probe("Letter", "output", "{}", False), Probe("Stamp", "output", "{}", False)]
    assert disagreements(result, target, probes, project.root) == []


def test_verify_dumps_as_the_flag_says(project):
    project.write("shop.py", SOURCE)
    arguments = ["shop.py:Span", "--emit=python=checks"]
    assert project.run("compile", *arguments).status == 0
    assert project.run("verify", *arguments, "--exclude-unset").status == 1
    assert project.run("compile", *arguments, "--exclude-unset").status == 0
    assert project.run("verify", *arguments, "--exclude-unset").status == 0
