import os
import tomllib
from pathlib import Path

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


def test_agents_are_found_if_they_have_tools(project):
    files = {
        "decorated.py": "from pydantic_ai import Agent\nagent = Agent()\n@agent.tool_plain\ndef ask(): ...",
        "given.py": "from google.adk.agents import Agent\nroot_agent = Agent(name='a', tools=[print])",
        "idle.py": "from pydantic_ai import Agent\nagent = Agent()",
        "loose.py": "from agents import function_tool\n@function_tool\ndef ask(): ...",
    }
    assert initialised(project, files)["sources"] == ["decorated.py", "given.py", "loose.py"]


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


APP = "from fastapi import FastAPI\napp = FastAPI()\n@app.get('/ping')\ndef ping() -> int: ...\n"
FACTORY = """
    import fastapi
    def build(debug=False):
        made = fastapi.FastAPI()
        made.get("/ping", operation_id="ping")(lambda: 1)
        return made
"""


def test_an_app_compiles_from_any_folder_and_its_tables_stay_behind(project, monkeypatch):
    files = {
        ".env": "NAME=shop",
        "backend/app/__init__.py": "",
        "backend/app/models.py": MODELS + "class Account(BaseModel):\n    hashed_password: str",
        "backend/app/main.py": """
            from fastapi import FastAPI
            from app.models import Order
            open("../.env").close()
            open("../imported", "w").close()
            app = FastAPI()
            @app.post("/orders")
            def order(order: Order) -> None: ...
        """,
        "web/tsconfig.json": "{}",
        "web/package.json": '{"dependencies": {"@tanstack/vue-query-devtools": "5", "@tanstack/vue-query": "5"}}',
    }
    config = initialised(project, files)
    assert config["emit"]["zod"]["tanstack_query"] == "@tanstack/vue-query"
    assert (config["sources"], config["working_dir"]) == (["app.main:app"], "backend")
    assert not (project.root / "imported").exists()
    run = project.run("compile", "--strict")
    assert (run.status, run.stderr.splitlines()[-1]) == (0, "Compiled 4 types and 1 route; nothing lost.")
    assert not any("hashed_password" in file.read_text() for file in project.root.glob("web/**/*.ts"))
    monkeypatch.chdir(project.root / "web")
    assert project.run("check").status == project.run("show", "order").status == 0
    assert Path.cwd() == project.root / "web"


@pytest.mark.parametrize(
    ("files", "source", "folder"),
    [
        ({"main.py": APP}, "main:app", "."),
        ({"api/shop/__init__.py": FACTORY}, "shop:build()", "api"),
        ({"shop/make.py": FACTORY, "shop/run.py": "from .make import build\nweb = build()"}, "shop.run:web", "."),
        ({"shop/make.py": FACTORY, "shop/run.py": "from shop import make\nweb = make.build()"}, "shop.run:web", "."),
        ({"api/src/shop/__init__.py": "", "api/src/shop/web.py": APP}, "api/src/shop/web.py:app", "api"),
        ({"src/__init__.py": "", "src/db.py": "", "src/main.py": "import src.db\n" + APP}, "src.main:app", "."),
        ({"api/__init__.py": "", "api/db.py": "", "api/main.py": "import db\n" + APP}, "main:app", "api"),
        ({"my api/run-me.py": APP}, "my api/run-me.py:app", "my api"),
        ({"examples/main.py": APP, "deep/down/web.py": APP}, "web:app", "deep/down"),
        (
            {"own.py": APP.replace("app = FastAPI()", "class Own(FastAPI): ...\nif True:\n    app = Own()")},
            "own:app",
            ".",
        ),
        (
            {
                "main.py": APP,
                "outer.py": "import fastapi, main\nsite = fastapi.FastAPI()\nsite.mount('/api', main.app)",
            },
            "outer:site",
            ".",
        ),
        (
            {
                "make.py": FACTORY,
                "main.py": "from make import build\nif __name__ == '__main__':\n    app = build()",
                "app.py": FACTORY.replace("debug=False", "settings"),
            },
            "make:build()",
            ".",
        ),
    ],
)
def test_an_app_is_found_however_it_is_laid_out(project, files, source, folder):
    config = initialised(project, files)
    assert (config["sources"], config["working_dir"]) == ([source], folder)
    assert project.run("show").stdout.split()[:2] == ["ping", "route"]


def test_an_app_compiles_before_the_front_end_that_it_serves_is_built(project, monkeypatch):
    monkeypatch.setenv("FASTAPI_ENV", "production")
    initialised(project, {"main.py": APP + "app.frontend('/', directory='dist')"})
    with pytest.warns(UserWarning, match="does not exist"):
        assert project.run("compile", "--strict").status == 0
    assert os.environ["FASTAPI_ENV"] == "production"


def test_a_second_app_is_only_mentioned(project):
    assert initialised(project, {"shop/main.py": APP, "stock/web.py": APP})["sources"] == ["main:app"]
    assert '# Another app: "web:app", in "stock".' in (project.root / "contractc.toml").read_text()


@pytest.mark.parametrize("setting", ['working_dir = "gone"', 'env = { "A=B" = "c" }', 'env = { A = "\\u0000" }'])
def test_a_place_to_run_that_cannot_be_is_named(project, setting):
    project.write("main.py", APP)
    project.write("contractc.toml", f'sources = ["main:app"]\n{setting}')
    (found,) = project.run("ir", "--diagnostics", "json").diagnostics
    assert (found["code"], found["line"]) == ("config/value", 2)
