"""Charts that the assistant draws in the conversation."""

from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from workbench.results import ToolResult


class Bar(BaseModel):
    label: str
    value: float


class BarChart(BaseModel):
    kind: Literal["bar"] = "bar"
    bars: list[Bar] = Field(min_length=1)


class LineChart(BaseModel):
    kind: Literal["line"] = "line"
    points: list[tuple[date, float]] = Field(min_length=2)
    """A day and its value, oldest first."""


Chart = Annotated[BarChart | LineChart, Field(discriminator="kind")]


class ChartResult(ToolResult):
    title: str
    unit: str | None = None
    chart: Chart
