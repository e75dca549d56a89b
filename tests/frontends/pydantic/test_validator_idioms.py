"""The spellings that the `pydantic` target writes, and their near misses, which must stay losses."""

import textwrap

import pytest

from contractc.rules import describe

MODELS = """
from contextlib import suppress
from decimal import Context, Inexact, localcontext
from typing import Literal
from pydantic import BaseModel, Field, ValidationError, model_validator
from contractc.rules.formats import WHITE_SPACE as SPACES

EXACT, ROUGH = Context(prec=10_000), Context(prec=2)

def located(code, message) -> ValidationError: ...
def unknown(code, message): ...

class Cat(BaseModel):
    kind: Literal["cat"]
    lives: int
    age: int = 1

class Dog(BaseModel):
    kind: Literal["dog"]
    age: int = 2

class Model(BaseModel):
    n: int
    s: str
    xs: list[int]
    pet: Cat | Dog = Field(discriminator="kind")

    @model_validator(mode="after")
    def check(self):
"""
REFUSE = "if {}:\n    raise ValueError('no')\nreturn self"
WITHIN = "with {}:\n    if self.n / 2 > 1:\n        return self\nraise ValueError('no')"


def translated(project, body):
    result = project.compile(MODELS + textwrap.indent(body, " " * 8), view="input")
    model = next(definition for definition in result.contract.definitions if definition.name == "Model")
    return getattr(model.type, "rules", ()), model.gaps


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (WITHIN.format("suppress(OverflowError, Inexact), localcontext(EXACT)"), "n / 2 > 1"),
        (REFUSE.format("self.s.strip(SPACES) == ''"), 'trim(s) != ""'),
        (REFUSE.format("list(dict.fromkeys(self.xs)) != self.xs"), "distinct(xs) == xs"),
        (REFUSE.format("self.pet.kind == 'cat' and self.pet.lives > 9"), 'pet.kind != "cat" or pet.lives <= 9'),
    ],
)
def test_what_translates(project, body, expected):
    rules, gaps = translated(project, body)
    assert ([describe(rule.test) for rule in rules], gaps) == ([expected], ())


def test_an_error_from_a_function_keeps_its_code_and_message(project):
    (rule,), _ = translated(project, "if self.n < 0:\n    raise located('NEGATIVE', message='too low')\nreturn self")
    assert (rule.code, rule.message) == ("NEGATIVE", ("too low",))


@pytest.mark.parametrize(
    "body",
    [
        WITHIN.format("suppress(ZeroDivisionError)"),
        WITHIN.format("localcontext(ROUGH)"),
        "with suppress(OverflowError):\n    assert self.n / 2 > 1\nreturn self",
        "if self.n < 0:\n    raise unknown('NEGATIVE', 'too low')\nreturn self",
        REFUSE.format("self.s.strip(' ') == ''"),
        REFUSE.format("self.pet.age > 1"),
        REFUSE.format("getattr(self.pet, 'lives', 0) > 9"),
        REFUSE.format("isinstance(self.pet, Cat)"),
    ],
)
def test_what_does_not(project, body):
    rules, gaps = translated(project, body)
    assert (rules, [gap.code for gap in gaps]) == ((), ["loss/validator"])
