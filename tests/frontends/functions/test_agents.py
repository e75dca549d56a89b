"""pydantic-ai, openai-agents and LangGraph run a turn on a fake model, and the generated code parses what they send."""

import asyncio
import json

import pytest

import contractc
from tests.support.agents import SECRET, Shop, said_alone

pytestmark = [pytest.mark.slow, pytest.mark.mcp_server]

BY_ALIAS = {"orderId": "7", "day": "2030-01-02", "total": "9.50", "note": None}
BY_NAME = {"order_id": "7", "day": "2030-01-02", "total": "9.50", "note": None}


@pytest.fixture(autouse=True)
def no_tracing(monkeypatch):
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "1")
    monkeypatch.setenv("LANGSMITH_TRACING", "false")


PYDANTIC_AI = '''
from pydantic import ConfigDict
from pydantic_ai import Agent, FunctionToolset, RunContext, Tool, ToolReturn

class Aliased(Order):
    model_config = ConfigDict(serialize_by_alias=True)

stock = FunctionToolset()

@stock.tool_plain
def count(*shelves: int) -> Count:
    return {"open": len(shelves), "oldest": None}

def latest(context, days: Annotated[int, Field(gt=0, alias="inDays")] = 1) -> list[Aliased]:
    return [Aliased(**ORDER.model_dump(by_alias=True))]

renamed = stock.prefixed("stock").renamed({"tally": "stock_count"})
agent = Agent(tools=[Tool(latest, takes_ctx=True)], toolsets=[renamed])

@agent.tool(name="order")
def get_order(ctx: RunContext[_Session], code: str) -> Order:
    """Fetch an order.

    Args:
        code: As on the receipt.

    Returns:
        The order.
    """
    return ORDER

@agent.tool
def find(text: RunContext[_Session], query: Query) -> ToolReturn[Order] | None:
    return ToolReturn(ORDER, metadata="private")
'''


def test_a_turn_of_pydantic_ai(project):
    from pydantic_ai.models.test import TestModel
    from pydantic_ai.ui.vercel_ai import VercelAIAdapter

    shop, model = Shop(project, PYDANTIC_AI), TestModel()
    messages = VercelAIAdapter.dump_messages(asyncio.run(shop.module.agent.run("Go.", model=model)).all_messages())
    parts = [part for each in messages for part in json.loads(each.model_dump_json(by_alias=True))["parts"]]
    calls = {part["type"].removeprefix("tool-"): (part["input"], part["output"]) for part in parts if "output" in part}
    refused = [
        ("order", "result", BY_ALIAS),
        ("find", "result", BY_ALIAS),
        ("latest", "result", [BY_NAME]),
        ("order", "args", {"code": "7", "stray": 1}),
        ("find", "args", {"limit": 1}),
        ("latest", "args", {"inDays": 0}),
        ("tally", "args", {"shelves": ["top"]}),
    ]
    shop.check_turn(calls, refused)
    for shown in model.last_model_request_parameters.function_tools:
        assert shop.fields(shown.name).keys() == shown.parameters_json_schema["properties"].keys()
    assert shop.by_name["order"].notes.description == "Fetch an order."
    assert shop.by_name["find"].notes.description == "Look for orders."
    assert "api_token" not in shop.text
    assert not shop.result.diagnostics


@pytest.mark.parametrize(
    ("source", "names"),
    [("shop.py:agent", {"latest", "order", "find", "tally"}), ("shop.py:stock", {"count"}), ("shop.py:find", {"find"})],
)
def test_an_agent_a_toolset_or_a_bare_function_is_a_source(project, source, names):
    shop = Shop(project, PYDANTIC_AI, source)
    assert shop.by_name.keys() == names
    assert "api_token" not in shop.text


def test_what_pydantic_ai_decides_at_run_time_is_named(project):
    code = """
        from pydantic_ai import Agent, ApprovalRequired, ExternalToolset, FunctionToolset, Tool, ToolDefinition
        from pydantic_ai.mcp import MCPToolset
        from fastmcp import FastMCP
        def refund(pence: int) -> bool: ...
        def cancel(code: str) -> bool: ...
        def wipe(force: bool) -> bool:
            raise ApprovalRequired
        def ping() -> str: ...
        def checked(size: int) -> str: ...
        def prices(table: RootModel[dict[str, int]]) -> str: ...
        guarded = FunctionToolset([cancel])
        agent = Agent(
            tools=[
                Tool(refund, requires_approval=True),
                wipe,
                prices,
                Tool(ping, prepare=lambda ctx, definition: definition),
                Tool(checked, args_validator=lambda ctx, size: None),
                Tool.from_schema(lambda **given: 1, "raw", "Takes a code.", SCHEMA),
            ],
            toolsets=[
                guarded.approval_required(),
                ExternalToolset([ToolDefinition(name="pick", parameters_json_schema=SCHEMA)]),
                MCPToolset(FastMCP("remote")),
                lambda ctx: guarded,
            ],
        )
    """
    shop = Shop(project, code)
    assert shop.by_name.keys() == {"refund", "wipe", "prices", "ping", "checked", "raw", "cancel", "pick"}
    assert shop.interrupts == {"refund", "wipe", "cancel"}
    assert shop.loss_codes == {"ping": "loss/arguments", "checked": "loss/validator", "prices": "loss/arguments"}
    assert shop.accepts("prices", {"mug": 4})
    for name in ("raw", "pick"):
        assert shop.accepts(name, {"code": "7"}) and not shop.accepts(name, {"code": 7})
    assert shop.by_name["pick"].module == "shop"
    assert sorted(shop.skipped) == [
        f"Skipped. The `{kind}` in `agent` has tools that are known only at run time."
        for kind in ("DynamicToolset", "MCPToolset")
    ]


@pytest.mark.parametrize(
    "agent",
    [
        "Agent(toolsets=[FunctionToolset([ping]).prepared(edit)])",
        "Agent(tools=[ping], capabilities=[PrepareTools(edit)])",
        "Agent(tools=[ping], capabilities=[Hooks(prepare_tools=edit)])",
        "Agent(toolsets=[Own(FunctionToolset([ping]))])",
    ],
)
def test_each_way_to_prepare_a_tool_is_a_loss(project, agent):
    code = f"""
        from pydantic_ai import Agent, FunctionToolset, WrapperToolset
        from pydantic_ai.capabilities import Hooks, PrepareTools
        class Own(WrapperToolset):
            async def get_tools(self, ctx): ...
        def ping() -> str: ...
        def edit(ctx, definitions): ...
        agent = {agent}
    """
    assert Shop(project, code, "shop.py:agent").loss_codes == {"ping": "loss/arguments"}


def test_a_clash_between_the_agents_of_a_module_is_an_error_only_if_they_are_named(project):
    code = """
        from pydantic_ai import Agent, Tool
        def by_text(text: str) -> str: ...
        def by_code(code: int) -> str: ...
        one = Agent(tools=[Tool(by_text, name="search")])
        two = Agent(tools=[Tool(by_code, name="search")])
    """
    shop = Shop(project, code)
    assert list(shop.fields("search")) == ["text"]
    assert "are both the tool `search`" in shop.skipped[0]
    with pytest.raises(contractc.CompileError, match="are both the tool `search`"):
        Shop(project, code, ["shop.py:one", "shop.py:two"])


def test_a_source_with_nothing_but_dynamic_tools_says_so(project):
    with pytest.raises(contractc.CompileError, match="`DynamicToolset` in `agent` has tools that are known only at"):
        Shop(project, "from pydantic_ai import Agent\nagent = Agent(toolsets=[lambda ctx: None])", "shop.py:agent")


OPENAI_AGENTS = '''
import contractc
from agents import Agent, FunctionTool, RunContextWrapper, ToolOutputText, WebSearchTool, function_tool, handoff
from agents.tool_context import ToolContext

@contractc.tool(needs_data_proxy=True)
@function_tool(name_override="order", output_type=Order)
def get_order(ctx: RunContextWrapper[_Session], code: str, copies: Annotated[int, Field(gt=0)] = 1):
    """Fetch an order.

    Args:
        code: As on the receipt.
    """
    return ORDER

@function_tool
def find(ctx: ToolContext, query: Query) -> list[Order]:
    return [ORDER]

@function_tool
def count(*shelves: int) -> int:
    return len(shelves)

@function_tool(strict_mode=False)
def label(**words: str) -> Literal["done"]:
    return "done"

@function_tool
def show() -> ToolOutputText:
    return ToolOutputText(text="A mug.")

async def _echo(ctx, arguments):
    return arguments

raw = FunctionTool("raw", "Takes a code.", SCHEMA, _echo)
agent = Agent("shop", tools=[get_order, find, count, label, show, raw])
'''


def test_a_turn_of_openai_agents(project):
    import agents
    from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage

    arguments = {
        "order": {"code": "7", "stray": 1},
        "find": {"query": {"text": "mug"}},
        "count": {"shelves": [1, 2]},
        "label": {"words": {"a": "b"}},
        "show": {},
        "raw": {"code": "7"},
    }
    outputs = {}

    class Scripted(agents.Model):
        async def get_response(self, system_instructions, input, *rest, **more):
            outputs.update({item["call_id"]: item["output"] for item in input if "output" in item})
            calls = [
                ResponseFunctionToolCall(type="function_call", call_id=name, name=name, arguments=json.dumps(given))
                for name, given in arguments.items()
            ]
            done = ResponseOutputMessage(type="message", id="1", role="assistant", status="completed", content=[])
            return agents.ModelResponse([done] if outputs else calls, agents.Usage(), None)

        def stream_response(self, *rest, **more):
            raise NotImplementedError

    shop = Shop(project, OPENAI_AGENTS)
    config = agents.RunConfig(model=Scripted(), tracing_disabled=True)
    asyncio.run(agents.Runner.run(shop.module.agent, "Go.", run_config=config))
    assert (outputs["find"], outputs["count"]) == (str([shop.module.ORDER]), "2")
    outputs["order"] = json.loads(outputs["order"])
    refused = [
        ("order", "result", BY_NAME),
        ("count", "result", 2),
        ("label", "result", "other"),
        ("order", "args", {"code": "7", "copies": None}),
        ("find", "args", {"text": "mug"}),
        ("label", "args", {"a": "b"}),
        ("raw", "args", {"code": 7}),
    ]
    shop.check_turn({name: (arguments[name], output) for name, output in outputs.items()}, refused)
    for tool in shop.module.agent.tools[:-1]:
        assert shop.fields(tool.name).keys() == tool.params_json_schema["properties"].keys()
    assert shop.loss_codes == {"find.result": "loss/result"}
    assert shop.by_name["order"].needs_data_proxy
    assert shop.by_name["order"].notes.description == "Fetch an order."
    assert "api_token" not in shop.text


def test_the_handoffs_approvals_and_hosted_tools_of_openai_agents(project):
    code = """
        from agents import Agent, WebSearchTool, function_tool, handoff, tool_namespace
        @function_tool(needs_approval=True)
        def refund(pence: int) -> str: ...
        @function_tool(is_enabled=False)
        def retired() -> str: ...
        @function_tool
        def lookup() -> None: ...
        billing = Agent("billing", tools=[refund, retired])
        crm = Agent("crm", tools=tool_namespace(name="crm", description="People.", tools=[lookup]))
        poet = Agent("poet").as_tool("rhyme", "Write a verse.")
        front = Agent("front", tools=[WebSearchTool(), poet], handoffs=[billing, handoff(crm)])
        billing.handoffs.append(front)
    """
    shop = Shop(project, code, "shop.py:front")
    assert shop.by_name.keys() == {"refund", "crm.lookup", "rhyme"}
    assert shop.interrupts == {"refund"}
    assert shop.accepts("rhyme", {"input": "Mugs."}) and not shop.accepts("rhyme", {"input": 1})
    assert not shop.losses
    assert shop.skipped == ["Skipped. The `WebSearchTool` in `front` has no function or schema to read."]


def test_agents_that_all_hand_over_to_one_another_are_each_read_once():
    from agents import Agent, function_tool

    from contractc.frontends.functions.frameworks import framework_tools

    names = [f"step_{at}" for at in range(6)]
    team = [Agent(name, tools=[function_tool(lambda: "", name_override=name)]) for name in names]
    for agent in team:
        agent.handoffs = [other for other in team if other is not agent]
    assert [found.name for found in framework_tools(team[0])] == names


def test_a_schema_that_the_framework_wrote_is_no_secret(project):
    code = "from agents import Agent\nrhyme = Agent('poet').as_tool('rhyme', 'A verse.')"
    assert "1 tool; nothing lost" in said_alone(project, code)


def test_a_turn_of_a_tool_node_with_single_input_tools(project):
    from langchain_core.messages import AIMessage
    from langchain_core.utils.function_calling import convert_to_openai_function

    code = """
        from langchain_core.runnables import RunnableLambda
        from langchain_core.tools import Tool
        from langgraph.graph import MessagesState, StateGraph
        from langgraph.prebuilt import InjectedState, ToolNode
        def count(shelf: int, state: Annotated[dict, InjectedState]) -> Count:
            "Count the orders."
            return {"open": shelf, "oldest": None}
        def shout(text: str) -> str:
            return text.upper()
        def _limit(query: Count) -> str:
            return "ok"
        node = ToolNode([
            count,
            Tool("loud", shout, "Shout."),
            RunnableLambda(shout).as_tool(name="piped", description="Shout too."),
            RunnableLambda(_limit).as_tool(name="typed", description="Take fields."),
        ])
        graph = StateGraph(MessagesState).add_node(node).set_entry_point("tools").compile()
    """
    shop = Shop(project, code, "shop.py:graph")
    arguments = {"count": {"shelf": 2}, "loud": {"__arg1": "a"}, "piped": {"__arg1": "b"}}
    arguments["typed"] = {"open": 1, "oldest": "7"}
    asked = AIMessage("", tool_calls=[{"id": name, "name": name, "args": given} for name, given in arguments.items()])
    replies = {each.name: each.content for each in shop.module.graph.invoke({"messages": [asked]})["messages"][1:]}
    replies["count"] = json.loads(replies["count"])
    assert replies == {"count": {"open": 2, "oldest": None}, "loud": "A", "piped": "B", "typed": "ok"}
    refused = [("loud", "args", {"__arg1": "a", "b": "c"}), ("piped", "args", {}), ("typed", "args", {"open": "x"})]
    shop.check_turn({name: (arguments[name], reply) for name, reply in replies.items()}, refused)
    for name, tool in shop.module.node.tools_by_name.items():
        assert shop.fields(name).keys() == convert_to_openai_function(tool)["parameters"]["properties"].keys()
    assert not shop.result.diagnostics
    assert Shop(project, code).by_name.keys() == arguments.keys()


def test_a_client_of_fastmcp_gets_the_highest_version_from_a_factory(project):
    import fastmcp

    code = """
        from fastmcp import FastMCP
        def create_server(name: str = "shop"):
            server, inner = FastMCP(name), FastMCP("inner")
            for each in (server, inner):
                @each.tool(name="add", version="2")
                def old(a: int) -> int: return a
                @each.tool(name="add", version="10")
                def new(a: int, b: int) -> int: return a + b
                @each.tool(name="add", version="1")
                def oldest() -> int: return 0
            server.mount(inner, namespace="inner")
            return server
    """
    shop, given = Shop(project, code, "shop.py:create_server()"), {"a": 1, "b": 2}

    async def calls():
        async with fastmcp.Client(shop.module.create_server()) as client:
            names = [tool.name for tool in await client.list_tools()]
            return {name: (given, (await client.call_tool(name, given)).structured_content) for name in names}

    shop.check_turn(asyncio.run(calls()), [("add", "args", {"a": 1}), ("inner_add", "args", {"a": 1})])


def test_a_factory_makes_a_server_of_the_sdk(project):
    code = """
        from mcp.server import MCPServer
        def create_server():
            server = MCPServer("shop")
            @server.tool()
            def order(code: str, copies: int = 1) -> Order: ...
            return server
    """
    shop = Shop(project, code, "shop.py:create_server()")
    assert shop.fields("order")["copies"].default.value == 1
    assert shop.accepts("order", BY_ALIAS, "result") and not shop.accepts("order", BY_NAME, "result")


def test_only_a_schema_that_was_given_is_handed_on(project):
    from contractc.frontends.functions.frameworks import framework_tools

    code = """
        from agents import FunctionTool, function_tool
        from fastmcp import FastMCP
        from langchain_core.tools import StructuredTool
        from pydantic_ai import Tool
        def plain(code: str) -> dict[str, int]: "Do."
        server = FastMCP()
        server.tool(plain)
        server.tool(plain, name="given", output_schema=SCHEMA)
        _OTHERS = [
            Tool(plain), Tool.from_schema(plain, "given", "", SCHEMA),
            function_tool(plain), FunctionTool("given", "", SCHEMA, plain, strict_json_schema=False),
            StructuredTool.from_function(plain), StructuredTool(name="given", func=plain, args_schema=SCHEMA),
        ]
    """
    module = Shop(project, code, "shop.py:server").module
    found = [each for holder in (module.server, *module._OTHERS) for each in framework_tools(holder)]
    assert [each.wire.result_schema or each.wire.args_schema for each in found] == [None, module.SCHEMA] * 4


HEAD = """
import agents, fastmcp, langchain_core.tools as lc, pydantic_ai as ai
KEY = os.environ["SHOP_KEY"]
def plain(code: str = KEY) -> str: "Do."
class Desk:
    def ask(self, code: str) -> str: ...
"""
LEAKS = [
    "tool = agents.function_tool(plain, description_override=f'Uses {KEY}')",
    "tool = agents.function_tool(name_override=f'get_{KEY}')(plain)",
    "tool = agents.FunctionTool('raw', KEY, SCHEMA, None)",
    "tool = agents.FunctionTool(name=KEY, description='', params_json_schema=SCHEMA, on_invoke_tool=None)",
    "def make():\n    server = fastmcp.FastMCP()\n    @server.tool(KEY)\n    def other(): ...\n"
    "    return server\napp = make()",
    "tool = agents.Agent('poet').as_tool(tool_name='rhyme', tool_description=KEY)",
    "tool = agents.Agent(KEY).as_tool(None, 'Rhyme.')",
    "tool = agents.tool_namespace(name=KEY, description='All.', tools=[agents.function_tool(plain)])",
    "tool = ai.Tool(Desk().ask, description=KEY)",
    "tool = ai.Tool.from_schema(lambda **given: 1, 'raw', KEY, SCHEMA)",
    "tool = ai.FunctionToolset([plain]).prefixed(KEY)",
    "tool = ai.FunctionToolset([plain]).renamed({KEY: 'plain'})",
    "tool = ai.ExternalToolset([ai.ToolDefinition(name='pick', description=KEY)]).prefixed('ui')",
    "tools = [ai.Tool(each, description=text) for each, text in [(plain, KEY)]]",
    "tools = [ai.Tool(each, name=f'{KEY}_{each.__name__}') for each in [plain]]",
    "agent = ai.Agent()\n@agent.tool_plain(name=KEY)\ndef other() -> str: ...",
    "class Q(BaseModel):\n    __doc__ = KEY\n    a: int\ndef other(q: Q) -> str: ...\ntool = ai.Tool(other)",
    "tool = lc.Tool('one', lambda text: text, KEY)",
    "class Ask(lc.BaseTool):\n    name: str = KEY\n    description: str = 'Ask.'\n    def _run(self) -> str: ...",
    "@lc.tool(KEY)\ndef other() -> str: 'Do.'",
    "inner = fastmcp.FastMCP(tools=[plain])\nserver = fastmcp.FastMCP()\nserver.mount(inner, KEY)\ndel inner",
]


@pytest.mark.parametrize("code", LEAKS)
def test_nothing_from_the_environment_is_written(project, monkeypatch, code):
    monkeypatch.setenv("SHOP_KEY", SECRET)
    shop = Shop(project, HEAD + code)
    assert SECRET not in shop.text + repr(shop.result.contract)
    assert "os.environ" in shop.text
    assert SECRET in repr(Shop(project, HEAD + code, public_values=["shop:KEY"]).result.contract)


@pytest.mark.parametrize(
    "code",
    [
        "tool = agents.FunctionTool('raw', '', {**SCHEMA, 'description': KEY}, None)",
        "tool = ai.Tool.from_schema(print, 'raw', '', {'type': 'object', 'properties': {'a': {'enum': [KEY]}}})",
        "tool = fastmcp.tools.Tool.from_tool(fastmcp.tools.Tool.from_function(plain), name='raw')",
    ],
)
def test_nothing_from_the_environment_is_written_through_a_schema(project, monkeypatch, code):
    monkeypatch.setenv("SHOP_KEY", SECRET)
    shop = Shop(project, HEAD + code)
    assert list(shop.by_name) == ["raw"] and SECRET not in shop.text + repr(shop.result.contract)


def test_constants_are_kept_beside_what_is_not(project, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", SECRET)
    code = """
PREFIX, TABLE = "desk", [("first", "One."), ("second", "Two.")]
server = fastmcp.FastMCP(KEY)
class Ask(lc.BaseTool):
    name: str = "ask"
    description: str = "Ask."
    def _run(self) -> str: ...
def unused():
    return ai.Tool(lambda: 1, name=KEY, description=KEY)
def reply(client):
    client.call_tool(name=KEY, description=KEY)
secret = ai.Tool(Desk().ask, name="secret", description=KEY)
if KEY:
    chosen = ai.Tool(Desk.ask, name="chosen", description="If there is a key.")
looped = [ai.Tool(plain, name=name, description=text) for name, text in TABLE]
agent = ai.Agent(name=KEY, description=KEY, toolsets=[ai.FunctionToolset(looped).prefixed(PREFIX)])
"""
    shop = Shop(project, HEAD + code)
    described = {name: tool.notes.description for name, tool in shop.by_name.items()}
    assert described == {
        "secret": "",
        "ask": "Ask.",
        "chosen": "If there is a key.",
        "desk_first": "One.",
        "desk_second": "Two.",
    }
    assert shop.loss_codes == {"secret": "loss/withheld"}
