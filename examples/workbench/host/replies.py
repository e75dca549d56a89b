"""What the host answers. A tool's own data is `Any` here: the page parses it by that tool's contract."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field


class Done(BaseModel):
    """A call that has its result."""

    status: Literal["done"] = "done"
    id: str
    result: Any


class Waiting(BaseModel):
    """A call that waits for the analyst's answer."""

    status: Literal["waiting"] = "waiting"
    id: str
    payload: Any


Progress = Annotated[Done | Waiting, Field(discriminator="status")]


class Breach(BaseModel):
    code: str
    message: str


class Refusal(BaseModel):
    """How a call, or an answer to one, breaks its tool's contract."""

    violations: list[Breach]
