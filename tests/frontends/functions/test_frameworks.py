"""Tools are called through each real framework, and what comes back is parsed with the emitted schema."""

import asyncio
import importlib
import json

import fastmcp
import mcp
import pytest

import contractc
from contractc import ir
from tests.support.tools import Tools, compile_tools

pytestmark = pytest.mark.slow

MODULE = "tests.cases.tools_frameworks"
case = importlib.import_module(MODULE)
ARGUMENTS = {"one": {"productCode": "ab"}, "greet": {"word": "Hello"}}


def compiled(name, **settings):
    return Tools(contractc.compile(f"{MODULE}:{name}", emit="jsonschema", **settings))


async def calls(server, arguments):
    """Each tool's advertised schema and its reply."""
    is_fast = server == "fast"
    async with (fastmcp.Client if is_fast else mcp.Client)(getattr(case, server)) as client:
        listed = await client.list_tools() if is_fast else (await client.list_tools()).tools
        call = client.call_tool_mcp if is_fast else client.call_tool
        return {tool.name: (tool, await call(tool.name, arguments(tool.name))) for tool in listed}


@pytest.mark.mcp_server
@pytest.mark.parametrize("server", ["official", "fast"])
@pytest.mark.parametrize("settings", [{}, {"by_alias": False, "exclude_none": True, "view": "input"}])
def test_real_replies_fit_the_result_schemas(server, settings):
    tools = compiled(server, **settings)
    replies = asyncio.run(calls(server, lambda name: ARGUMENTS.get(name, {})))
    assert replies.keys() == tools.by_name.keys()
    assert not tools.losses
    for name, (advertised, reply) in replies.items():
        assert not reply.is_error, name
        assert list(tools.fields(name)) == list(advertised.input_schema["properties"])
        assert tools.accepts(name, ARGUMENTS.get(name, {}))
        assert tools.accepts(name, reply.structured_content, "result"), name
        if advertised.output_schema:
            assert not tools.accepts(name, {"result": {"other": "shape"}}, "result"), name


@pytest.mark.mcp_server
@pytest.mark.parametrize("server", ["official", "fast"])
def test_extra_arguments_fare_as_on_the_server(server):
    tools = compiled(server)
    replies = asyncio.run(calls(server, lambda name: {**ARGUMENTS.get(name, {}), "stray": 1}))
    for name, (_, reply) in replies.items():
        assert tools.accepts(name, {**ARGUMENTS.get(name, {}), "stray": 1}) != reply.is_error, name


def test_fastmcp_sends_field_names_without_changing_the_model_for_others():
    tools = Tools(contractc.compile([f"{MODULE}:fast", f"{MODULE}:Item"], emit="jsonschema"))
    assert "item_id" in tools.schema("one", "result")["properties"]
    assert "itemId" in json.loads(tools.result.files["jsonschema"]["Item.json"])["properties"]
    assert {"Item", "ItemInFastmcp", "ManyResult"} <= {each.name for each in tools.result.contract.definitions}


@pytest.mark.parametrize("server", ["official", "fast"])
def test_titles_annotations_meta_and_descriptions(server):
    tools = compiled(server)
    assert tools.by_name["greet"].notes.title == "Greet"
    assert tools.by_name["greet"].metadata.value == {
        "annotations": {"readOnlyHint": True},
        "_meta": {"shop/team": "web"},
    }
    assert tools.by_name["one"].notes.description == "Look a product up."
    assert tools.fields("one")["productCode"].notes.description == "As printed on the label."


def test_a_module_yields_what_it_adds_to_an_imported_server_once(project):
    project.write("hub.py", "from fastmcp import FastMCP\nserver = FastMCP()\n@server.tool\ndef other(): ...\n")
    source = """
        import contractc
        from hub import server
        @contractc.tool(cluster="sums")
        @server.tool(name="plus", auth=lambda context: False)
        def add(a: int) -> int: ...
    """
    tools = compile_tools(project, source, functions=True)
    assert list(tools.by_name) == ["sums.plus"]
    assert tools.schema("sums.plus", "result")["required"] == ["result"]


def test_a_transformed_tool_is_read_from_its_schemas(project):
    source = """
        from fastmcp.tools import Tool
        def add(a: int) -> int: ...
        plus = Tool.from_tool(Tool.from_function(add), name="plus")
    """
    tools = compile_tools(project, source)
    assert not tools.losses
    assert tools.accepts("plus", {"a": 1}) and not tools.accepts("plus", {"a": "one"})
    assert tools.accepts("plus", {"result": 1}, "result") and not tools.accepts("plus", {"result": "one"}, "result")


def test_langchain_arguments_are_those_that_a_model_is_shown():
    tools = compiled("LANGCHAIN")
    by_name = {tool.name: tool.full_name for tool in tools.by_name.values()}
    for tool in case.LANGCHAIN:
        assert tools.fields(by_name[tool.name]).keys() == tool.args.keys(), tool.name
    assert tools.fields("shop.lookup")["code"].notes.description == "As printed on the label."
    assert tools.by_name["shop.stock"].needs_data_proxy
    assert tools.by_name["shop.stock"].notes.description == "Count what is on the shelves."
    assert tools.by_name["shop.lookup"].result == ir.Unknown()
    assert tools.by_name["many"].notes.description == "List them."
    assert not tools.accepts("refund", {"pence": 0})


def test_langchain_replies():
    tools = compiled("LANGCHAIN")

    def message(tool, **arguments):
        return tool.invoke({"type": "tool_call", "id": "1", "name": tool.name, "args": arguments})

    assert tools.accepts("refund", json.loads(message(case.Refund(), pence=1, stray=1).content), "result")
    assert tools.accepts("refund", {"pence": 1, "stray": 1})
    artifact = message(case.as_artifact).artifact.model_dump(mode="json", by_alias=True)
    assert tools.accepts("as_artifact", artifact, "result")
    assert not tools.accepts("as_artifact", ["text", artifact], "result")
    assert message(case.as_text).content == str([case.ITEM])
    assert {subject: loss.code for subject, loss in tools.losses.items()} == {
        "as_text.result": "loss/result",
        "many.result": "loss/result",
    }


def test_a_langchain_tool_class_is_a_tool_and_not_a_model(project):
    source = """
        from langchain_core.tools import BaseTool, StructuredTool
        from pydantic import BaseModel, Field
        class PingArgs(BaseModel):
            host_name: str = Field(alias="hostName")
        class Ping(BaseTool):
            name: str = "ping"
            description: str = "Try a host."
            args_schema: type = PingArgs
            def _run(self, host_name) -> str: ...
        ping = Ping()
        def _raw(text: str) -> str: ...
        raw = StructuredTool(name="raw", func=_raw, args_schema={"type": "object"})
    """
    tools = compile_tools(project, source)
    assert list(tools.by_name) == ["ping", "raw"]
    assert {each.name for each in tools.result.contract.definitions if not each.tool} == {"PingArgs"}
    assert {key: loss.code for key, loss in tools.losses.items()} == {"ping.host_name": "loss/key"}


def test_langchain_drops_a_parameters_alias_and_other_arguments(project):
    source = """
        from typing import Annotated
        from langchain_core.tools import tool
        from pydantic import Field
        @tool(description="Echo.")
        def echo(size: Annotated[int, Field(alias="n", gt=0)], **rest: int) -> int:
            return size
        assert echo.invoke({"size": 1, "other": "text"}) == 1
    """
    tools = compile_tools(project, source)
    assert tools.accepts("echo", {"size": 1, "other": "text"})
    assert not tools.accepts("echo", {"n": 1})


def test_one_function_on_two_servers_is_told_apart_by_framework():
    with pytest.raises(contractc.CompileError, match="is the tool `one` twice, with mcp and with fastmcp"):
        contractc.compile(MODULE)


def test_a_toolkit_gives_its_tools(project):
    source = """
        from langchain_core.tools import BaseToolkit, StructuredTool
        class Kit(BaseToolkit):
            def get_tools(self):
                def count(text: str) -> int: "Count."
                return [StructuredTool.from_function(count)]
        kit = Kit()
    """
    project.write("kits.py", source)
    assert [tool.name for tool in contractc.compile("kits.py:kit", root=project.root).contract.tools] == ["count"]
