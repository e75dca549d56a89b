"""The knowledge graph of people, companies and accounts. This is an MCP server."""

from typing import Annotated, Literal

from contractc.semantic import LtreePath
from mcp.server import MCPServer
from pydantic import BaseModel, Field

from workbench import data
from workbench.results import ToolResult


class Entity(BaseModel):
    path: LtreePath
    """Its place in the graph, such as `eu.nl.tulip_trading`."""
    name: str
    kind: Literal["person", "company", "account"]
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


ENTITIES = {entity.path: entity for entity in map(Entity.model_validate, data.ENTITIES)}

server = MCPServer("kg", log_level="WARNING")


# MCP wraps a list as {"result": [...]}, and so do the generated schemas.
@server.tool()
def search(query: Annotated[str, Field(min_length=2)], limit: Annotated[int, Field(ge=1, le=50)] = 5) -> list[Hit]:
    """Find people, companies and accounts, the closest match first.

    Args:
        query: A name, or part of one.
        limit: The most hits to give back.
    """
    wanted = " ".join(query.lower().split())
    found = [entity for entity in ENTITIES.values() if wanted and wanted in entity.name.lower()]
    hits = [Hit(entity=entity, score=min(1, round(len(wanted) / len(entity.name), 2))) for entity in found]
    return sorted(hits, key=lambda hit: hit.score, reverse=True)[:limit]


@server.tool()
def ownership(company: LtreePath) -> Ownership:
    """Trace who owns a company, and who owns them.

    Args:
        company: Its path in the graph, as a search gives it.
    """
    entity, holdings = ENTITIES[company], _holdings(company)
    if not holdings:
        return Ownership(summary=f"No owner of {entity.name} is on record.", company=entity, holdings=[])
    summary = f"The largest owner is {holdings[0].owner.name}, with {holdings[0].share:g}%."
    return Ownership(summary=summary, company=entity, holdings=holdings)


def _holdings(path: str) -> list[Holding]:
    owners = sorted(data.OWNERS.get(path, {}).items(), key=lambda pair: pair[1], reverse=True)
    return [Holding(owner=ENTITIES[owner], share=share, owned_by=_holdings(owner)) for owner, share in owners]
