"""The same functions as tools of mcp, fastmcp and LangChain."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated

import fastmcp
from fastmcp.dependencies import Depends
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, InjectedToolArg, InjectedToolCallId, StructuredTool, tool
from langgraph.prebuilt import InjectedState, InjectedStore, ToolRuntime
from langgraph.types import Command
from mcp.server import MCPServer
from mcp.server.mcpserver import Context, Resolve
from mcp.types import CallToolResult, ToolAnnotations
from pydantic import BaseModel, ConfigDict, Field, RootModel, computed_field

import contractc


class Maker(BaseModel):
    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)
    trade_name: str = Field(alias="tradeName")


class Item(BaseModel):
    model_config = ConfigDict(validate_by_name=True)
    item_id: int = Field(alias="itemId")
    maker: Maker
    note: str | None

    @computed_field
    def label(self) -> str:
        return f"#{self.item_id}"


class Codes(RootModel[list[str]]):
    pass


@dataclass
class Size:
    width: int


ITEM = Item(item_id=1, maker=Maker(trade_name="Acme"), note=None)


def one(code: Annotated[str, Field(alias="productCode", min_length=2)], schema: str = "main") -> Item:
    """Look a product up.

    Args:
        code: As printed on the label.
    """
    return ITEM


async def many(limit: int = 5) -> list[Item]:
    return [ITEM]


def maybe() -> Item | None:
    return None


def count() -> int:
    return 3


def nothing() -> None:
    return None


def totals() -> dict[str, int]:
    return {"mugs": 2}


def codes() -> Codes:
    return Codes(["a"])


def size() -> Size:
    return Size(2)


def pair() -> tuple[date, float]:
    return date(2024, 5, 1), 1.5


SHARED = [one, many, maybe, count, nothing, totals, codes, size, pair]

official = MCPServer("official")
fast = fastmcp.FastMCP("fast")
for function in SHARED:
    official.tool()(function)
    fast.tool(function)


def _user() -> str:
    return "ann"


@official.tool(title="Greet", annotations=ToolAnnotations(read_only_hint=True), meta={"shop/team": "web"})
def greet(word: str, ctx: Context, user: Annotated[str, Resolve(_user)]) -> str:
    return f"{word} {user}"


@official.tool()
def enveloped() -> Annotated[CallToolResult, Maker]:
    return CallToolResult(content=[], structured_content={"tradeName": "Acme"})


@fast.tool(name="greet", title="Greet", annotations={"readOnlyHint": True}, meta={"shop/team": "web"})
def fast_greet(word: str, ctx: fastmcp.Context, user: str = Depends(_user)) -> str:
    return f"{word} {user}"


annex = fastmcp.FastMCP("annex")
annex.tool(many)
fast.mount(annex, namespace="annex")


@contractc.tool(cluster="shop")
@tool
def lookup(
    code: Annotated[str, "As printed on the label."],
    config: RunnableConfig,
    runtime: ToolRuntime,
    user: Annotated[str, InjectedToolArg],
    call: Annotated[str, InjectedToolCallId],
    basket: Annotated[list, InjectedState("basket")],
    store: Annotated[object, InjectedStore()],
    callbacks=None,
) -> Command:
    """Look a product up."""


@tool("stock")
@contractc.tool(cluster="shop", needs_data_proxy=True)
def stock_levels(args: list[str], limit: int = 3) -> dict[str, int]:
    """Count what is on the shelves.

    Args:
        args: Product codes.
    """
    return dict.fromkeys(args, limit)


@tool
def as_text() -> list[Item]:
    """List the products."""
    return [ITEM]


@tool(response_format="content_and_artifact")
def as_artifact() -> tuple[str, Item]:
    """Show a product."""
    return "One product.", ITEM


class RefundArgs(BaseModel):
    pence: int = Field(gt=0)
    user: Annotated[str, InjectedToolArg] = ""


class Refund(BaseTool):
    name: str = "refund"
    description: str = "Pay a customer back."
    args_schema: type[BaseModel] = RefundArgs

    def _run(self, pence, user="", run_manager=None) -> bool:
        return True


class Ping(BaseTool):
    name: str = "ping"
    description: str = "Try a host."

    def _run(self, host: str, run_manager=None) -> str:
        return host


LANGCHAIN = [
    lookup,
    stock_levels,
    as_text,
    as_artifact,
    Refund(),
    Ping(),
    StructuredTool.from_function(coroutine=many, description="List them."),
]
