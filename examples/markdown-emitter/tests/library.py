from typing import Literal

from pydantic import BaseModel, Field


class Author(BaseModel):
    name: str = Field(min_length=1)


class Book(BaseModel):
    """A book on the shelves."""

    authors: list[Author]
    pages: int = Field(gt=0, description="Without the index.")
    binding: Literal["hard", "soft"] | None = None
