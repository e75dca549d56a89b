"""`verify` gives each parsed request back to the model."""

import pytest

from tests.commands.verify.test_verify import coded, generate, node_path, plant  # noqa: F401

SHOP = """
from uuid import UUID, uuid4
from pydantic import AliasChoices, BaseModel, Field
from contractc import tool

class Line(BaseModel):
    product: str = Field(validation_alias=AliasChoices("product", "sku"))
    count: int = 11
    token: UUID = Field(default_factory=uuid4)

class Patch(BaseModel):
    title: str = "untitled"
    lines: list[Line] = []

@tool
def search(limit: int = 22, patch: Patch | None = None) -> None: ...
"""
OMIT = ["--set", "zod.input_defaults=omit"]


def complaints(run):
    return [found["message"] for found in coded(run, "mismatch") if "changes the meaning" in found["message"]]


@pytest.mark.parametrize("flags", [[], OMIT], ids=["fill", "omit"])
def test_honest_files_pass(project, flags):
    run = generate(project, "zod", source=SHOP, flags=flags)()
    assert (run.status, run.diagnostics) == (0, [])


@pytest.mark.parametrize(
    ("flags", "old", "new", "complaint"),
    [
        ([], "title: z.string().optional()", 'title: z.string().default("untitled")', "(title: was not sent): {}"),
        ([], "z.array(LineInputUnfilledSchema)", "z.array(LineInputSchema)", "(lines.0.count: was not sent)"),
        ([], ".default(22)", ".default(23)", "(limit: was not sent)"),
        (OMIT, "count: integer().optional()", "count: integer().default(11)", "(count: was not sent)"),
        (OMIT, "title: z.string().optional()", "title: z.string().trim().optional()", "reads another value"),
    ],
)
def test_a_planted_change_of_meaning_is_caught(project, flags, old, new, complaint):
    verify = generate(project, "zod", source=SHOP, flags=flags)
    plant(project, "zod", old, new)
    run = verify()
    assert run.status == 1
    assert any(complaint in message for message in complaints(run)), run.stderr


def test_a_default_that_a_validator_changes_is_not_filled_in(project):
    source = """
    from pydantic import BaseModel, field_validator

    class Guest(BaseModel):
        id: int
        name: str = "Anon"

        @field_validator("name")
        def lowered(cls, name):
            return name.lower()
    """
    verify = generate(project, "zod", source=source)
    assert verify().status == 0
    plant(project, "zod", "z.string().optional()", 'z.string().default("Anon")')
    [message] = complaints(verify())
    assert "(name: was not sent)" in message


def test_a_default_that_stays_a_member_of_its_enum_means_its_value(project):
    source = """
    import enum
    from pydantic import BaseModel

    class Kind(str, enum.Enum):
        map = "map"

    class Link(BaseModel, use_enum_values=True):
        href: str
        kind: Kind = Kind.map
    """
    assert generate(project, "zod", source=source)().status == 0
