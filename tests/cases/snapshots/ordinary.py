"""Everyday models, which should give plain code and next to no helpers."""

from enum import Enum
from typing import Annotated, Generic, Literal, TypeVar

from pydantic import BaseModel, Field

T = TypeVar("T")


class Role(str, Enum):
    READER = "reader"
    EDITOR = "editor"


class Text(BaseModel):
    type: Literal["text"]
    body: str = Field(max_length=500)


class Image(BaseModel):
    type: Literal["image"]
    width: int = Field(gt=0, le=4096)
    caption: str | None = None


class Comment(BaseModel):
    """A remark on a page, with its replies."""

    author: str = Field(pattern=r"^[a-z]+$", description="A login name.", examples=["ana"])
    role: Role = Role.READER
    content: Annotated[Text | Image, Field(discriminator="type")]
    score: float = Field(default=0, deprecated="Count the replies instead.")
    replies: list["Comment"] = []


class Page(BaseModel, Generic[T]):
    items: list[T]


class Thread(BaseModel):
    comments: Page[Comment]
    pinned: bool
    """Whether it stays at the top."""
