"""The knowledge graph of people, companies and accounts."""

from typing import Literal

from pydantic import BaseModel, Field

from workbench.results import ToolResult

EntityKind = Literal["person", "company", "account"]


class Entity(BaseModel):
    path: str
    """Its place in the graph, such as `eu.nl.tulip_trading`."""
    name: str
    kind: EntityKind
    facts: dict[str, str] = {}


class Hit(BaseModel):
    entity: Entity
    score: float = Field(ge=0, le=1)


class Holding(BaseModel):
    """An owner, and those who own it in turn."""

    owner: Entity
    share: float = Field(gt=0, le=100)
    """In percent."""
    owned_by: list["Holding"] = []


class Ownership(ToolResult):
    company: Entity
    holdings: list[Holding]
