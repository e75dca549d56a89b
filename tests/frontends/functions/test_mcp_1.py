"""A backend on mcp 1 and fastmcp 2, into which contractc was installed as the README says. Run `make test-mcp-1`."""

import asyncio
import importlib
import re
import sys
from importlib.metadata import version

import mcp
import pytest

from tests.support.runtimes import ROOT
from tests.support.tools import compile_tools

pytestmark = pytest.mark.mcp_1

SERVERS = {"mcp": "mcp.server.fastmcp", "fastmcp": "fastmcp"}
SHOP = '''
from typing import Annotated
from pydantic import BaseModel, Field
from {} import Context, FastMCP
import contractc

class Item(BaseModel):
    item_id: int = Field(alias="itemId")
    note: str | None = None

server = FastMCP("shop")

@server.tool(title="One", annotations={{"readOnlyHint": True}})
def one(code: Annotated[str, Field(min_length=2)], ctx: Context) -> Item:
    """Look a product up."""
    return Item(itemId=1)

@server.tool(name="many")
async def list_items(limit: int = 5) -> list[Item]:
    return [Item(itemId=1)]

@server.tool()
def count() -> int:
    return 3

@server.tool()
def totals() -> dict[str, int]:
    return {{"mugs": 2}}

@server.tool()
def untyped():
    return "text"
'''
FASTMCP_ONLY = """
from fastmcp.dependencies import Depends

@server.tool(exclude_args=["user"])
def greet(word: Annotated[str, Field(alias="w")] = "hi", user: str = "ann", shop: str = Depends(lambda: "a")) -> str:
    return word

@server.tool(enabled=False)
def closed() -> None: ...

_annex = FastMCP("annex", exclude_tags={"staff"})
_annex.tool(lambda: 1, name="open")
_annex.tool(lambda: 2, name="till", tags={"staff"})
server.mount(_annex, prefix="annex")
"""


async def calls(server, arguments):
    """Each tool's advertised schema and its reply."""
    import fastmcp

    async with fastmcp.Client(server) as client:
        listed = await client.list_tools()
        return {tool.name: (tool, await client.call_tool_mcp(tool.name, arguments(tool.name))) for tool in listed}


def test_the_install_moved_nothing():
    pins = re.findall(r"^(\S+)==(\S+)", (ROOT / "tests/mcp-1.txt").read_text("utf-8"), re.M)
    assert {name: version(name) for name, _ in pins} == dict(pins) and version("mcp").startswith("1.")


@pytest.mark.parametrize("framework", SERVERS)
@pytest.mark.parametrize("settings", [{}, {"by_alias": False, "exclude_none": True}])
@pytest.mark.parametrize("stray", [{}, {"stray": 1}])
def test_real_calls_fit_the_contract(project, framework, settings, stray):
    source = SHOP.format(SERVERS[framework]) + FASTMCP_ONLY * (framework == "fastmcp")
    tools = compile_tools(project, source, "shop.py:server", **settings)

    def arguments(name):
        return {"code": "ab", **stray} if name == "one" else stray

    replies = asyncio.run(calls(importlib.import_module("shop").server, arguments))
    assert replies.keys() == tools.by_name.keys() and not tools.result.diagnostics
    assert tools.by_name["one"].metadata.value == {"annotations": {"readOnlyHint": True}}
    for name, (advertised, reply) in replies.items():
        assert list(tools.fields(name)) == list(advertised.inputSchema.get("properties", ())), name
        assert tools.accepts(name, arguments(name)) != reply.isError, name
        assert reply.isError == bool(stray and framework == "fastmcp"), name
        assert reply.isError or tools.accepts(name, reply.structuredContent, "result"), name
        if advertised.outputSchema:
            assert not tools.accepts(name, {"result": {"other": "shape"}}, "result"), name


@pytest.mark.parametrize("framework", SERVERS)
def test_a_module_gives_each_tool_once(project, framework):
    declared = '@contractc.tool(cluster="sums")\n@server.tool()\ndef add(a: int) -> int: ...\n'
    closed = "@server.tool(enabled=False)\ndef closed() -> None: ...\n" * (framework == "fastmcp")
    tools = compile_tools(project, SHOP.format(SERVERS[framework]) + declared + closed, functions=True)
    assert tools.by_name.keys() == {"one", "many", "count", "totals", "untyped", "sums.add"}


def test_serve_runs_on_the_backends_own_sdk(project):
    project.write("shop.py", SHOP.format(SERVERS["mcp"]))
    command = mcp.StdioServerParameters(command=sys.executable, args=["-m", "contractc", "serve", "shop.py"])

    async def drive():
        async with mcp.stdio_client(command, sys.__stderr__) as streams, mcp.ClientSession(*streams) as client:
            assert "get_schema" in (await client.initialize()).instructions
            listed = (await client.list_tools()).tools
            assert [tool.annotations.readOnlyHint for tool in listed] == [True] * 3
            reply = await client.call_tool("validate", {"name": "Item", "value": {"itemId": "x"}})
            assert [issue["path"] for issue in reply.structuredContent["issues"]] == [["itemId"]]
            assert (await client.call_tool("get_schema", {"name": "Itme"})).isError
            with pytest.raises(mcp.McpError, match="no tool `compile`"):
                await client.call_tool("compile", {})

    asyncio.run(drive())
