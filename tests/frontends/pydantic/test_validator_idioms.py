"""The spellings that the `pydantic` target writes are read back as the rules that they came from."""

import textwrap

import pytest

from contractc.rules import describe

MODELS = """
from contextlib import suppress
from decimal import Context, Inexact, localcontext
from typing import Literal
from pydantic import BaseModel, Field, model_validator
from contractc.rules.formats import WHITE_SPACE as SPACES

EXACT, ROUGH = Context(prec=10_000), Context(prec=2)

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
        (REFUSE.format("isinstance(self.pet, Cat)"), 'pet.kind != "cat"'),
    ],
)
def test_what_translates(project, body, expected):
    rules, gaps = translated(project, body)
    assert ([describe(rule.test) for rule in rules], gaps) == ([expected], ())


def test_arithmetic_in_a_rough_context_is_a_loss(project):
    rules, gaps = translated(project, WITHIN.format("localcontext(ROUGH)"))
    assert (rules, [gap.code for gap in gaps]) == ((), ["loss/validator"])


def test_a_slot_that_is_not_set_is_no_fault_of_the_translator(project):
    code = """
        from typing import Annotated
        from pydantic import AfterValidator, BaseModel
        class Limit:
            __slots__ = ("most",)
        LIMIT = Limit()
        def check(value):
            assert value <= LIMIT.most
            return value
        class Model(BaseModel):
            n: Annotated[int, AfterValidator(check)]
    """
    (loss,) = project.compile(code).diagnostics
    assert "it is not set" in loss.message
