"""A library's object is refused, rather than have the library's own methods become tools."""

import pytest

import contractc

HEAD = '''
import contractc
def search(phrase: str) -> list[str]:
    """Search the stock."""
'''
OBJECTS = {
    "starlette app": "from starlette.applications import Starlette\nthing = Starlette()",
    "subclass": "from starlette.applications import Starlette\nclass App(Starlette): ...\nthing = App()",
    "only callable": "from starlette.middleware.gzip import GZipMiddleware\nthing = GZipMiddleware(None)",
    "runnable": "from langchain_core.runnables import RunnableLambda\nthing = RunnableLambda(search)",
    "low-level server": "from mcp.server import Server\nthing = Server('shop')",
    "in a list": "from langchain_core.runnables import RunnableLambda\nthing = [search, RunnableLambda(search)]",
    "in a list, with no methods": "from agents import WebSearchTool\nthing = [search, WebSearchTool()]",
    "in a dict": "from fastapi import FastAPI\nthing = {'search': search, 'app': FastAPI()}",
    "standard library": "import logging\nthing = logging.getLogger('shop')",
}


def tools(project, code, source="shop.py:thing"):
    project.write("shop.py", HEAD + code)
    return sorted(tool.name for tool in contractc.compile(source).contract.tools)


@pytest.mark.mcp_server
@pytest.mark.parametrize("code", OBJECTS.values(), ids=OBJECTS)
def test_it_is_refused_with_what_to_name_instead(project, code):
    with pytest.raises(contractc.CompileError, match="Name the functions that it holds") as refusal:
        tools(project, code)
    assert [each.code for each in refusal.value.diagnostics] == ["source/kind"]
    assert tools(project, code, "shop.py:search") == ["search"]


def test_the_class_that_the_message_offers_works(project):
    with pytest.raises(contractc.CompileError, match=r"name `logging:Logger`"):
        tools(project, OBJECTS["standard library"])
    assert "warning" in tools(project, "", "logging:Logger")


def test_a_subclass_gives_only_what_the_user_wrote(project):
    project.write("base.py", "class Stock:\n    def count(self) -> int: ...")
    code = "import base, httpx\nclass App(base.Stock, httpx.Client):\n    def sell(self): ...\nthing = App()"
    assert tools(project, code) == ["count", "sell"]


@pytest.mark.parametrize(
    ("decorators", "source", "expected"),
    [
        (("", ""), "sold.wiring:thing", ["count", "sell"]),
        (("@contractc.tool", ""), "shop.py:thing", ["count", "sell"]),
        (("", "@contractc.tool"), "shop.py:thing", ["count"]),
    ],
)
def test_an_installed_class_counts_in_its_own_package_or_when_declared(
    project, monkeypatch, decorators, source, expected
):
    stock = "import contractc\n{}\nclass Stock:\n    {}\n    def count(self): ...\n    def sell(self): ..."
    project.write("site-packages/sold/__init__.py", stock.format(*decorators))
    project.write("site-packages/sold/wiring.py", "from sold import Stock\nthing = Stock()")
    monkeypatch.syspath_prepend(project.root / "site-packages")
    assert tools(project, "from sold.wiring import thing", source) == expected
