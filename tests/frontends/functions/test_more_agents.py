"""Google ADK, LlamaIndex and Strands, on a fake model or called as an agent would. Run `make test-more-agents`."""

import asyncio
import json

import pytest

from tests.support.agents import SECRET, Shop, said_alone

pytestmark = pytest.mark.more_agents

BY_ALIAS = {"orderId": "7", "day": "2030-01-02", "total": "9.50"}
BY_NAME = {"order_id": "7", "day": "2030-01-02", "total": "9.50", "note": None}


@pytest.fixture(autouse=True)
def no_telemetry(monkeypatch):
    monkeypatch.setenv("OTEL_SDK_DISABLED", "true")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")


ADK = '''
from google.adk.agents import Agent
from google.adk.tools import FunctionTool, LongRunningFunctionTool, ToolContext

def order(code: str, tool_context) -> Order:
    """Fetch an order.

    Args:
        code: As on the receipt.
    """
    return ORDER

def find(query: Query, ctx: ToolContext) -> list[Order]:
    return [ORDER]

def count(**rest) -> Count:
    return {"open": 1, "oldest": None}

def maybe(code: str) -> dict[str, Order] | None:
    return None

def slow():
    return 3

agent = Agent(name="shop", tools=[order, FunctionTool(find), count, maybe, LongRunningFunctionTool(slow)])
'''


def test_a_turn_of_google_adk(project):
    from google.adk.models import BaseLlm, LlmResponse
    from google.adk.runners import InMemoryRunner
    from google.genai import types

    arguments = {"order": {"code": "7", "stray": 1}, "find": {"query": {"text": "a"}}, "maybe": {"code": "7"}}
    arguments |= {"count": {}, "slow": {}}
    shown = {}

    class Scripted(BaseLlm):
        async def generate_content_async(self, llm_request, stream=False):
            calls = [types.Part.from_function_call(name=name, args=given) for name, given in arguments.items()]
            parts = [types.Part(text="Done.")] if shown else calls
            shown.update({each.name: each for each in llm_request.config.tools[0].function_declarations})
            yield LlmResponse(content=types.Content(role="model", parts=parts))

    shop = Shop(project, ADK)
    shop.module.agent.model = Scripted(model="scripted")
    events = asyncio.run(InMemoryRunner(shop.module.agent).run_debug("Go.", quiet=True))
    sent = [json.loads(each.model_dump_json(by_alias=True, exclude_none=True)) for each in events]
    replies = [
        part["functionResponse"] for each in sent for part in each["content"]["parts"] if "functionResponse" in part
    ]
    refused = [
        ("order", "result", BY_ALIAS),
        ("order", "result", {"result": BY_NAME}),
        ("count", "result", {"result": {"open": 1, "oldest": None}}),
        ("maybe", "result", None),
        ("maybe", "result", {"result": 1}),
        ("slow", "result", 3),
        ("find", "args", {"text": "a"}),
    ]
    shop.check_turn({each["name"]: (arguments[each["name"]], each["response"]) for each in replies}, refused)
    assert shop.accepts("maybe", {"7": BY_ALIAS}, "result")
    for name, declaration in shown.items():
        assert shop.fields(name).keys() == (declaration.parameters_json_schema or {}).get("properties", {}).keys()
    assert shop.by_name["order"].notes.description == "Fetch an order."
    assert not shop.result.diagnostics


def test_the_sub_agents_toolsets_and_confirmations_of_google_adk(project):
    code = """
        from google.adk.agents import Agent
        from google.adk.tools import AgentTool, FunctionTool, ToolContext, google_search
        from google.adk.tools.base_toolset import BaseToolset
        def refund(pence: int) -> dict: ...
        def wipe(tool_context: ToolContext) -> dict:
            tool_context.request_confirmation(hint="Sure?")
        def count() -> dict: ...
        class Stock(BaseToolset):
            async def get_tools(self, readonly_context=None):
                return [FunctionTool(count)]
        stock = Stock(tool_name_prefix="stock")
        billing = Agent(name="billing", tools=[FunctionTool(refund, require_confirmation=True), wipe])
        helpers = [AgentTool(Agent(name="poet")), AgentTool(Agent(name="finder", input_schema=Query))]
        front = Agent(name="front", tools=[google_search, stock, *helpers], sub_agents=[billing])
    """
    shop = Shop(project, code)
    assert shop.by_name.keys() == {"refund", "wipe", "poet", "finder"}
    assert shop.interrupts == {"refund", "wipe"}
    assert shop.accepts("poet", {"request": "Mugs."}) and not shop.accepts("poet", {})
    assert not shop.losses
    assert list(shop.fields("finder")) == ["text", "limit"]
    assert [each.split("`")[1] for each in shop.skipped] == ["GoogleSearchTool", "Stock"]
    shop = Shop(project, code, ["shop.py:front", "shop.py:stock"])
    assert "stock_count" in shop.by_name and len(shop.skipped) == 1


LLAMA_INDEX = '''
from llama_index.core.agent.workflow import AgentWorkflow, FunctionAgent
from llama_index.core.llms import MockLLM
from llama_index.core.tools import FunctionTool
from llama_index.core.tools.tool_spec.base import BaseToolSpec
from llama_index.core.workflow import Context

async def get_order(ctx: Context, code: str, tenant: str, copies: int = 1) -> Order:
    """Fetch an order."""
    return ORDER

def find(text, limit=5) -> list[Order]:
    return [ORDER]

class Stock(BaseToolSpec):
    spec_functions = ["count"]
    def count(self, shelf: int) -> Count:
        "Count a shelf."
        return {"open": shelf, "oldest": None}
    def unlisted(self): ...

stock = Stock()
order = FunctionTool.from_defaults(get_order, name="the order", partial_params={"tenant": "north"})
tools = [order, FunctionTool.from_defaults(find, description="Search.", fn_schema=Query), *stock.to_tool_list()]
agent = FunctionAgent(tools=tools, llm=MockLLM())
workflow = AgentWorkflow([agent])
'''


def test_the_calls_of_llama_index(project):
    from llama_index.core.workflow import Context

    shop, calls = Shop(project, LLAMA_INDEX), {}
    agent = shop.module.agent
    for tool, given in zip(agent.tools, [{"code": "7"}, {"text": "mug"}, {"shelf": 1}], strict=True):
        shown = tool.metadata.to_openai_tool()["function"]
        assert shop.fields(shown["name"]).keys() == shown["parameters"]["properties"].keys()

        async def call(tool=tool, given=given):
            return await agent._call_tool(Context(agent), tool, dict(given))

        calls[shown["name"]] = (given, json.loads(asyncio.run(call()).model_dump_json())["raw_output"])
    refused = [
        ("the_order", "result", BY_ALIAS),
        ("the_order", "args", {"code": "7", "stray": 1}),
        ("find", "args", {}),
    ]
    shop.check_turn(calls, refused)
    described = {name: tool.notes.description for name, tool in shop.by_name.items()}
    assert described == {"the_order": "Fetch an order.", "find": "Search.", "count": "Count a shelf."}
    assert not shop.result.diagnostics
    assert Shop(project, LLAMA_INDEX, "shop.py:workflow").by_name.keys() == calls.keys()
    assert list(Shop(project, LLAMA_INDEX, "shop.py:stock").by_name) == ["count"]


def test_the_tools_of_llama_index_that_are_no_plain_function(project):
    code = """
        from llama_index.core.tools import FunctionTool, RetrieverTool
        def count() -> int: ...
        edited = FunctionTool.from_defaults(count, callback=lambda result: "Many.")
        docs = RetrieverTool.from_defaults(None, name="docs", description="Search the manual.")
    """
    shop = Shop(project, code)
    assert shop.loss_codes == {"count.result": "loss/result"}
    assert shop.accepts("docs", {"input": "mugs"}) and not shop.accepts("docs", {})


STRANDS = '''
from collections.abc import AsyncIterator
from strands import Agent, ToolContext, tool
from strands.models import Model

@tool(name="order", context="ctx")
def get_order(code: str, ctx: ToolContext, agent) -> Order:
    """Fetch an order.

    Args:
        code: As on the receipt.

    Returns:
        The order.
    """
    return ORDER

@tool
def find(query: Query, limit: int | None = None) -> list[Order]:
    return [ORDER]

class Stock:
    @tool(description="Count a shelf.")
    async def count(self, shelf: int) -> AsyncIterator[Count]:
        yield {"open": shelf, "oldest": None}

class _Scripted(Model):
    calls = {}
    def update_config(self, **config): ...
    def get_config(self): return {}
    def structured_output(self, *given, **more): ...
    async def stream(self, messages, *given, **more):
        import json
        calls = self.calls if len(messages) == 1 else {}
        yield {"messageStart": {"role": "assistant"}}
        for name, arguments in calls.items():
            yield {"contentBlockStart": {"start": {"toolUse": {"name": name, "toolUseId": name}}}}
            yield {"contentBlockDelta": {"delta": {"toolUse": {"input": json.dumps(arguments)}}}}
            yield {"contentBlockStop": {}}
        yield {"messageStop": {"stopReason": "tool_use" if calls else "end_turn"}}

agent = Agent(model=_Scripted(), tools=[get_order, find, Stock().count], callback_handler=None)
agent.tool_registry.get_all_tools_config()
'''


def test_a_turn_of_strands(project):
    shop = Shop(project, STRANDS)
    agent = shop.module.agent
    arguments = {"order": {"code": "7", "stray": 1}, "find": {"query": {"text": "mug"}}, "count": {"shelf": 1}}
    agent.model.calls = arguments
    agent("Go.")
    results = [block["toolResult"] for each in agent.messages for block in each["content"] if "toolResult" in block]
    assert {each["status"] for each in results} == {"success"}
    texts = {each["toolUseId"]: each["content"][0]["text"] for each in results}
    calls = {name: (arguments[name], text if name == "find" else json.loads(text)) for name, text in texts.items()}
    assert texts["find"] == str([shop.module.ORDER])
    refused = [
        ("order", "result", BY_ALIAS),
        ("find", "result", [BY_NAME]),
        ("count", "args", {}),
        ("count", "result", {}),
    ]
    shop.check_turn(calls, refused)
    for name, spec in agent.tool_registry.get_all_tools_config().items():
        assert shop.fields(name).keys() == spec["inputSchema"]["json"]["properties"].keys()
    described = {name: tool.notes.description for name, tool in shop.by_name.items()}
    assert described == {"order": "Fetch an order.", "find": "", "count": "Count a shelf."}
    assert shop.loss_codes == {"find.result": "loss/result"}


def test_the_specs_and_interrupts_of_strands(project):
    from contractc.frontends.functions.frameworks import framework_tools

    code = """
        from strands import ToolContext, tool
        from strands.tools import PythonAgentTool
        from strands.types.tools import ToolResult
        @tool(context=True)
        def wipe(tool_context: ToolContext) -> ToolResult:
            tool_context.interrupt("approval")
        @tool(inputSchema={"json": SCHEMA})
        def given(code: str) -> str: ...
        raw = PythonAgentTool("raw", {"name": "raw", "description": "Raw.", "inputSchema": {"json": SCHEMA}}, print)
    """
    shop = Shop(project, code)
    assert shop.interrupts == {"wipe"}
    assert shop.accepts("wipe", "Gone.", "result") and shop.accepts("raw", {"code": "7"})
    assert not shop.accepts("raw", {}) and not shop.losses
    found = [each for name in ("wipe", "given", "raw") for each in framework_tools(getattr(shop.module, name))]
    assert [each.wire.args_schema for each in found] == [None, shop.module.SCHEMA, shop.module.SCHEMA]


@pytest.mark.parametrize(
    "context",
    ["google.adk.tools import ToolContext", "llama_index.core.workflow import Context", "strands import ToolContext"],
)
def test_a_context_is_hidden_on_a_bare_function(project, context):
    shop = Shop(project, f"from {context} as Given\ndef track(code: str, ctx: Given) -> str: ...", "shop.py:track")
    assert list(shop.fields("track")) == ["code"]


def test_a_schema_that_the_framework_wrote_is_no_secret(project):
    code = """
        import google.adk.agents, google.adk.tools, llama_index.core.tools, strands, unittest.mock
        poet = google.adk.tools.AgentTool(google.adk.agents.Agent(name="poet"))
        docs = llama_index.core.tools.RetrieverTool.from_defaults(None, name="docs")
        clerk = strands.Agent(model=unittest.mock.Mock(stateful=False), name="clerk").as_tool()
    """
    assert "3 tools; nothing lost" in said_alone(project, code)


HEAD = """
import google.adk.agents as adk, google.adk.tools, llama_index.core.tools as llama, strands, strands.tools
KEY = os.environ["SHOP_KEY"]
def plain(code: str = KEY) -> str: "Do."
"""
LEAKS = [
    "tool = llama.FunctionTool.from_defaults(plain)",
    "tool = llama.FunctionTool.from_defaults(plain, KEY, KEY)",
    "tool = llama.FunctionTool(plain, llama.ToolMetadata(name='one', description=KEY, fn_schema=Query))",
    "tool = llama.RetrieverTool.from_defaults(None, description=KEY)",
    "tool = strands.tool(plain, name=KEY, description=KEY)",
    "SPEC = {'name': 'a', 'description': KEY, 'inputSchema': SCHEMA}\n"
    "tool = strands.tools.PythonAgentTool('a', SPEC, print)",
    "tool = google.adk.tools.AgentTool(adk.Agent(name='poet', description=KEY))",
    "tool = google.adk.tools.AgentTool(adk.Agent(name=KEY))",
    "plain.__doc__ = KEY\ntool = adk.Agent(name='shop', tools=[plain])",
]


@pytest.mark.parametrize("code", LEAKS)
def test_nothing_from_the_environment_is_written(project, monkeypatch, code):
    monkeypatch.setenv("SHOP_KEY", SECRET)
    shop = Shop(project, HEAD + code)
    assert SECRET not in shop.text + repr(shop.result.contract)
    assert SECRET in repr(Shop(project, HEAD + code, public_values=["shop:KEY"]).result.contract)
