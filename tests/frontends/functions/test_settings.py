import argparse
import subprocess
import sys
from pathlib import Path

import pytest

import contractc
from contractc import decorator, ir
from contractc.decorator import ToolSettings
from contractc.driver import pipeline
from contractc.driver.config import read_config
from contractc.frontends.functions import ToolCollector, member_tools
from contractc.frontends.pydantic import Dumping, Reader
from contractc.settings import Settings
from tests.cases import tools_field
from tests.support.tools import Tools, compile_tools

SHOP = """
    import sqlite3
    import contractc
    from pydantic import BaseModel, ConfigDict, Field
    class Form(BaseModel):
        question: str = Field(serialization_alias="q")
    class Query(BaseModel):
        model_config = ConfigDict(arbitrary_types_allowed=True)
        text: str = Field(min_length=1)
        db: sqlite3.Connection | None = None
    Rows = list[dict[str, int]]
    @contractc.tool(cluster="kg", hidden=["user"], metadata={"team": "a", "cost": 1})
    def search(text: str, user: str, limit: int = 5) -> sqlite3.Cursor: ...
    @contractc.tool(interrupt_args=Form, resume=list[Form], needs_data_proxy=True, description="Ask.")
    def ask(topic: str): ...
    @contractc.tool(args=Query, name="run-query")
    def _query(text, db=None): ...
    def helper(): ...
    class Files:
        @contractc.tool
        @staticmethod
        def read(path: str): ...
        def close(self): ...
    @contractc.tool(cluster="mail")
    class Mail:
        def send(self, to: str): ...
        @classmethod
        @contractc.tool(name="check")
        def poll(cls): ...
"""


def test_the_decorator_returns_its_function_and_loads_nothing():
    script = (
        "import sys, contractc\n"
        "def f(): ...\n"
        "assert contractc.tool(f) is f and contractc.tool(cluster='a')(f) is f\n"
        "print(*sorted(name for name in sys.modules if name.startswith(('contractc', 'pydantic'))))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["contractc", "contractc.decorator"]


def test_the_decorators_keywords_are_the_settings():
    assert decorator._Keywords.__annotations__.keys() == ToolSettings.__annotations__.keys()
    with pytest.raises(TypeError, match="clutser"):
        contractc.tool(clutser="a")
    with pytest.raises(TypeError, match="name='a'"):
        contractc.tool("a")


def test_a_module_yields_its_declared_tools(project):
    tools = compile_tools(project, SHOP)
    assert list(tools.by_name) == ["ask", "kg.search", "mail.check", "mail.send", "read", "run-query"]
    assert list(tools.fields("kg.search")) == ["text", "limit"]
    by_id = tools.result.contract.by_id
    assert by_id[tools.by_name["kg.search"].args.id].name == "KgSearchArgs"
    assert by_id[tools.by_name["run-query"].args.id].source_name == "Query"
    ask = tools.by_name["ask"]
    assert (ask.is_interrupt, ask.needs_data_proxy, ask.notes.description) == (True, True, "Ask.")
    assert (by_id[ask.interrupt_args.id].name, by_id[ask.resume.item.id].name) == ("Form", "FormInput")


def test_the_config_wins_over_the_decorator(project):
    project.write("shop.py", SHOP)
    config = """
        sources = ["shop.py"]
        functions = true
        [tools."graph.search"]
        hidden = ["limit"]
        metadata = { cost = 2 }
        [tools."kg.*"]
        cluster = "graph"
        metadata = { cost = 3 }
        [tools."shop:Files.*"]
        cluster = "files"
        hidden = ["session"]
        [tools.helper]
        name = "help"
        resume = "bool"
        args = "shop:Query"
        hidden = ["db"]
        [types]
        "sqlite3:Cursor" = "shop:Rows"
        "sqlite3:Connection" = "str"
        [emit.jsonschema]
        out = "out"
    """
    tools = Tools(pipeline.run(read_config(project.write("contractc.toml", config))))
    assert list(tools.by_name) == ["ask", "files.read", "graph.search", "help", "mail.check", "mail.send", "run-query"]
    assert list(tools.fields("graph.search")) == list(tools.fields("help")) == ["text"]
    assert tools.by_name["graph.search"].metadata.value == {"team": "a", "cost": 2}
    assert tools.by_name["graph.search"].result == ir.Array(ir.Map(ir.String(), ir.Integer()))
    assert tools.by_name["help"].resume == ir.Boolean()
    assert tools.fields("run-query")["db"].type == ir.union(ir.String(), ir.Null())
    assert not tools.accepts("help", {"text": ""})
    assert not tools.losses


def test_the_api_maps_classes_and_their_subclasses(project):
    source = """
        import argparse, typing
        class Store(typing.Protocol):
            def get(self): ...
        def f(a: list[argparse.RawTextHelpFormatter], b: Store | None): ...
    """
    tools = compile_tools(project, source, "shop.py:f", types={argparse.HelpFormatter: str, "shop:Store": int})
    assert tools.fields("f")["b"].type == ir.union(ir.Integer(), ir.Null())
    assert tools.fields("f")["a"].type == ir.Array(ir.String())


@pytest.mark.parametrize(
    ("config", "code", "words"),
    [
        ('[tools."kg.serch"]', "config/tool", "Did you mean `kg.search`?"),
        ('[tools."none.*"]', "config/tool", "`none.*`, which is not a tool"),
        ('[tools.ask]\nclustre = "a"', "config/unknown", "Did you mean `cluster`?"),
        ('[tools.ask]\nhidden = ["topik"]', "tool/parameter", "Did you mean `topic`?"),
        ('[tools.ask]\nresume = "shop:From"', "config/type", "Did you mean `Form`?"),
        ('[tools.ask]\nresume = "gone:Form"', "config/type", "no file, folder or module `gone`"),
        ("[tools.ask]\nresume = 3", "config/type", "not 3"),
        ('[tools.ask]\nresume = "shop:helper"', "config/type", "not a type"),
        ('[tools.ask]\nargs = "shop:Rows"', "tool/settings", "as its `args`"),
        ("[tools.ask]\nis_interrupt = false", "tool/settings", "cannot be false"),
        ('[tools.ask]\nname = "read"', "tool/duplicate", "`shop:ask` and `shop:Files.read`"),
        ('[tools.ask]\ncluster = "../up"', "tool/name", "`../up.ask`"),
        ('[types]\n"shop:Rows" = "str"', "config/type", "not a class"),
        ('[types]\n"sqlite3.Cursor" = "str"', "config/type", "`module:Name`"),
    ],
)
def test_bad_config(project, config, code, words):
    project.write("shop.py", SHOP)
    project.write("contractc.toml", f'sources = ["shop.py"]\n{config}\n')
    run = project.run("ir", "--diagnostics", "json")
    [found] = run.diagnostics
    assert (run.status, found["code"]) == (2, code)
    assert words in found["message"]
    assert found["file"]


def test_other_sources_on_the_command_line_may_lack_a_configured_tool(project):
    project.write("shop.py", SHOP)
    project.write("contractc.toml", 'sources = ["shop.py"]\n[tools.ask]\ncluster = "a"\n')
    assert project.run("ir", "shop.py:helper").status == 0


@pytest.mark.parametrize("settings", ["hidden='a'", "cluster=3", "metadata={'a': object()}"])
def test_a_bad_decorator_argument_is_an_error_at_its_function(project, settings):
    with pytest.raises(contractc.CompileError) as caught:
        compile_tools(project, f"import contractc\n@contractc.tool({settings})\ndef f(a): ...")
    [found] = caught.value.diagnostics
    assert (found.code, found.span.line) == ("tool/settings", 3)


def test_a_function_that_is_brought_in_twice_is_one_tool_with_its_binding():
    reader = Reader(("output", "input"), Dumping())
    collector = ToolCollector(reader, Settings(root=Path()))
    plain = collector.add(*member_tools(tools_field, "book_pickup"))
    bound = collector.add(*member_tools(tools_field, "book_pickup"), ToolSettings(cluster="post", name="book"))
    collector.close()
    assert [tool.full_name for tool in collector.finish(reader.finish()).tools] == ["post.book"]
    assert plain.full_name == bound.full_name == "post.book"
