"""Investigations, and the decisions that analysts take on them."""

from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, BaseModel, Field, field_validator, model_validator

from workbench.results import Page, ToolResult

CaseKey = Annotated[str, Field(pattern=r"^CASE-[0-9]{4}$")]


class Severity(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Case(BaseModel):
    """An investigation into a group of payments."""

    key: CaseKey
    title: str = Field(min_length=1, max_length=120)
    severity: Severity = Severity.MEDIUM
    status: Literal["open", "escalated", "closed"] = "open"
    opened_at: AwareDatetime
    exposure: Decimal = Field(ge=0, decimal_places=2)
    """The sum at risk, in euros."""
    assignee: str | None = None
    tags: list[str] = []


class CaseList(ToolResult):
    page: Page[Case]


class Escalation(BaseModel):
    """An analyst's decision to hand a case to the review board."""

    reason: str
    """What the board should look at."""
    review_from: date
    review_until: date

    @field_validator("reason")
    @classmethod
    def says_enough(cls, reason: str) -> str:
        if len(reason.strip()) < 10:
            raise ValueError("Give the board at least 10 characters to go on")
        return reason

    @model_validator(mode="after")
    def ends_after_start(self) -> Self:
        if self.review_until < self.review_from:
            raise ValueError("The review cannot end before it starts")
        return self
