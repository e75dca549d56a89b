"""Investigations, and the decisions that analysts take on them. These are LangChain tools."""

from datetime import date, timedelta
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Literal

import contractc
from langchain_core.tools import tool
from langgraph.types import interrupt
from pydantic import AwareDatetime, BaseModel, Field, ValidationInfo, field_validator

from workbench import data
from workbench.results import Page, ToolResult

LONGEST_REVIEW = 30

CaseKey = Annotated[str, Field(pattern=r"^CASE-[0-9]{4}$")]
Status = Literal["open", "escalated", "closed"]


class Severity(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Case(BaseModel):
    """An investigation into a group of payments."""

    key: CaseKey
    title: str = Field(min_length=1, max_length=120)
    severity: Severity = Severity.MEDIUM
    status: Status = "open"
    opened_at: AwareDatetime
    exposure: Decimal = Field(ge=0, decimal_places=2)
    """The sum at risk, in euros."""
    team: str | None = None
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

    @field_validator("review_until")
    @classmethod
    def fits_review(cls, until: date, info: ValidationInfo) -> date:
        if start := info.data.get("review_from"):
            if until < start:
                raise ValueError("The review cannot end before it starts")
            if (until - start).days > LONGEST_REVIEW:
                raise ValueError(f"A review takes at most {LONGEST_REVIEW} days")
        return until


class EscalationRequest(BaseModel):
    """What the analyst sees while the tool waits."""

    case: Case
    suggested_from: date
    suggested_until: date


class Escalated(ToolResult):
    case: Case
    escalation: Escalation


CASES = {case.key: case for case in map(Case.model_validate, data.CASES)}


# LangChain would send a returned model as its str(). As an artifact it stays data, and the summary is the content.
@contractc.tool(cluster="cases")
@tool(response_format="content_and_artifact")
def search(status: Status | None = None, limit: Annotated[int, Field(ge=1, le=50)] = 10) -> tuple[str, CaseList]:
    """List investigations, the largest sum at risk first.

    Args:
        status: Keep only the cases at this stage.
        limit: The most cases to give back.
    """
    found = [case for case in CASES.values() if status in (None, case.status)]
    found.sort(key=lambda case: case.exposure, reverse=True)
    summary = f"Found {len(found)}, with €{sum(case.exposure for case in found):,.2f} at risk."
    page = Page[Case](items=found[:limit], total=len(found))
    return summary, CaseList.model_validate({"summary": summary, "page": page, "scanned": len(CASES)})


@contractc.tool(cluster="cases", interrupt_args=EscalationRequest, resume=Escalation)
@tool(response_format="content_and_artifact")
def escalate(key: CaseKey) -> tuple[str, Escalated]:
    """Hand a case to the review board, once the analyst has given a reason and dates.

    Args:
        key: The case to hand over, such as CASE-1042.
    """
    case, today = CASES[key], date.today()
    request = EscalationRequest(case=case, suggested_from=today, suggested_until=today + timedelta(weeks=2))
    escalation = interrupt(request.model_dump(mode="json"), response_schema=Escalation)
    case.status = "escalated"
    summary = f"{key} is now with the review board."
    return summary, Escalated(summary=summary, case=case, escalation=escalation)
