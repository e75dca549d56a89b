"""Charts that the assistant draws in the conversation. These are LangChain tools."""

from datetime import date
from typing import Annotated, Literal

import contractc
from langchain_core.tools import tool
from pydantic import BaseModel, Field

from workbench import data
from workbench.cases import CASES, CaseKey
from workbench.results import ToolResult


class Bar(BaseModel):
    label: str
    value: float


class BarChart(BaseModel):
    kind: Literal["bar"] = "bar"
    bars: list[Bar]


class LineChart(BaseModel):
    kind: Literal["line"] = "line"
    points: list[tuple[date, float]] = Field(min_length=2)
    """A day and its value, oldest first."""


Chart = Annotated[BarChart | LineChart, Field(discriminator="kind")]


class ChartResult(ToolResult):
    """A chart of sums in euros."""

    title: str
    chart: Chart


@contractc.tool(cluster="charts")
@tool(response_format="content_and_artifact")
def exposure() -> tuple[str, ChartResult]:
    """Compare the sums at risk in all cases."""
    bars = [Bar(label=case.key, value=float(case.exposure)) for case in CASES.values()]
    bars.sort(key=lambda bar: bar.value, reverse=True)
    summary = f"{bars[0].label} holds {bars[0].value / sum(bar.value for bar in bars):.0%} of all that is at risk."
    return summary, ChartResult(summary=summary, title="Exposure by case", chart=BarChart(bars=bars))


# The browser cannot reach the payments table, so the host offers the rows behind this chart for download.
@contractc.tool(cluster="charts", needs_data_proxy=True)
@tool(response_format="content_and_artifact")
def payments(key: CaseKey) -> tuple[str, ChartResult]:
    """Plot how much was paid on each day of a case.

    Args:
        key: The case to plot, such as CASE-1042.
    """
    points = data.PAYMENTS[key]
    day, peak = max(points, key=lambda point: point[1])
    summary = f"Payments peaked at €{peak:,.2f} on {day.day} {day:%B}."
    return summary, ChartResult(summary=summary, title=f"Daily payments in {key}", chart=LineChart(points=points))
