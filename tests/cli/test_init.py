import tomllib

import pytest

from tests.support.trees import MODELS, fingerprint


def initialised(project, files):
    for name, text in files.items():
        project.write(name, text)
    assert project.run("init").status == 0
    return tomllib.loads((project.root / "contractc.toml").read_text("utf-8"))


def test_a_backend_and_a_ui_get_a_config_that_works(project):
    config = initialised(
        project,
        {
            "src/shop/__init__.py": "",
            "src/shop/base.py": "import pydantic as p\nclass Base(p.BaseModel): ...",
            "src/shop/orders.py": "from .base import Base\nclass Order(Base):\n    total: int",
            "src/shop/rush.py": "from shop import orders\nclass Rush(orders.Order): ...",
            "src/shop/pages.py": """
                from typing import Generic, TypeVar
                from pydantic import BaseModel
                class Page(BaseModel, Generic[TypeVar("T")]): ...
            """,
            "src/shop/db.py": "from orm import Base, BaseModel\nclass Row(Base): ...\nclass Other(BaseModel): ...",
            "src/shop/broken.py": "class (",
            "tests/fixtures.py": MODELS,
            "env/pyvenv.cfg": "",
            "env/lib/models.py": MODELS,
            "e2e/tsconfig.json": "{}",
            "web/tsconfig.json": "{}",
            "web/package.json": '{"dependencies": {"zod": "^4"}}',
            "web/src/contracts/index.ts": "// Mine.",
            "web/node_modules/x/tsconfig.json": "{}",
        },
    )
    assert config == {
        "sources": ["src/shop/base.py", "src/shop/orders.py", "src/shop/rush.py"],
        "emit": {"zod": {"out": "web/src/contracts-generated", "input_defaults": "omit", "rule_errors": "field"}},
    }
    assert project.run("compile").status == project.run("check").status == 0


def test_a_package_without_init_files_is_named_as_modules(project):
    files = {
        "app/base.py": MODELS,
        "app/more.py": "from .base import Order\nclass Rush(Order): ...",
        "é x/m.py": MODELS,
    }
    config = initialised(project, files)
    assert config == {"sources": ["app.base", "app.more", "é x/m.py"], "emit": {"jsonschema": {"out": "schemas"}}}
    assert project.run("compile").status == 0


def test_tools_and_contract_files_are_found_without_running_anything(project):
    files = {
        "own.py": "import contractc\nopen('ran', 'w')\n@contractc.tool(cluster='kg')\ndef search(): ...",
        "chain.py": "from langchain_core.tools import tool\n@tool\nasync def ask(): ...",
        "server.py": "from fastmcp import FastMCP\napp = FastMCP('x')",
        "other.py": "from garage import tool\n@tool\ndef hammer(): ...",
        "specs/graph.contract": "",
    }
    assert initialised(project, files)["sources"] == ["chain.py", "own.py", "server.py:app", "specs/graph.contract"]
    assert not (project.root / "ran").exists()


def test_every_way_to_declare_a_tool_gives_a_config_that_finds_it(project):
    files = {
        "app/__init__.py": "",
        "app/classy.py": """
            from langchain_core.tools import BaseTool
            class Ask(BaseTool):
                name: str = "ask"
                description: str = "Ask."
                def _run(self, text: str) -> str: ...
        """,
        "app/made.py": """
            from langchain_core.tools import StructuredTool
            def count(text: str) -> int: "Count."
            counter = StructuredTool.from_function(count)
        """,
        "app/methods.py": "import contractc\nclass Shop:\n    @contractc.tool\n    def sell(self) -> int: ...",
        "app/server.py": "from mcp.server import MCPServer\nmcp: MCPServer = MCPServer('x')",
        "app/decorated.py": "from .server import mcp\n@mcp.tool()\ndef ping() -> int: ...",
        "app/added.py": "from app import server\ndef pong() -> int: ...\nserver.mcp.add_tool(pong)",
    }
    initialised(project, files)
    assert project.run("graph").stdout.split() == ["ask", "count", "ping", "pong", "sell"]


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({"models.py": MODELS, "contractc.toml": "not even TOML"}, "config/exists"),
        ({"models.py": MODELS, "pyproject.toml": "[tool.contractc]"}, "config/exists"),
        ({"main.py": "print()"}, "source/empty"),
    ],
)
def test_refusals_change_nothing(project, files, code):
    for name, text in files.items():
        project.write(name, text)
    before = fingerprint(project.root)
    run = project.run("init", "--diagnostics", "json")
    assert (run.status, [found["code"] for found in run.diagnostics]) == (2, [code])
    assert fingerprint(project.root) == before
