"""What every tool's result has in common."""

from typing import Generic, TypeVar

from pydantic import BaseModel, ConfigDict, NonNegativeInt

Item = TypeVar("Item")


class ToolResult(BaseModel):
    """Tools may attach further keys, such as timings, which the UI passes along."""

    model_config = ConfigDict(extra="allow")

    summary: str
    """One sentence for the chat transcript."""


class Page(BaseModel, Generic[Item]):
    """One page of a longer list."""

    items: list[Item]
    total: NonNegativeInt
    next_cursor: str | None = None
