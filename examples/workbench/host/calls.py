"""Calls a tool as an agent would: through its framework, behind its generated guard, in a graph that can pause."""

from functools import partial
from types import ModuleType
from typing import Any, NotRequired, TypedDict
from uuid import uuid4

import mcp
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, StateSnapshot
from pydantic import ValidationError

from host.replies import Breach, Done, Progress, Refusal, Waiting
from workbench import cases, charts, kg

Json = dict[str, Any]

# The facts and predicates that policy.contract asks for. A real host would take the analyst from the sign-in.
CAPABILITIES = ["cases.write"]
CONTEXT = {
    "analyst": {"region": "eu"},
    "case_is": lambda key, stages: key in cases.CASES and cases.CASES[key].status in stages,
    "in_graph": lambda path: path in kg.ENTITIES,
}


async def _langchain(tool: BaseTool, args: Json) -> Any:
    message = await tool.ainvoke({"type": "tool_call", "id": uuid4().hex, "name": tool.name, "args": args})
    return message.artifact.model_dump(mode="json")


async def _mcp(name: str, args: Json) -> Any:
    async with mcp.Client(kg.server) as client:
        reply = await client.call_tool(name, args)
    return reply.structured_content


HANDLERS = {
    "cases.escalate": partial(_langchain, cases.escalate),
    "cases.search": partial(_langchain, cases.search),
    "charts.exposure": partial(_langchain, charts.exposure),
    "charts.payments": partial(_langchain, charts.payments),
    "kg.ownership": partial(_mcp, "ownership"),
    "kg.search": partial(_mcp, "search"),
}


class NotFound(Exception):
    pass


class Refused(Exception):
    def __init__(self, violations: list[Breach]) -> None:
        self.refusal = Refusal(violations=violations)


class Call(TypedDict):
    name: str
    args: Json
    result: NotRequired[Any]


def _checks() -> ModuleType:
    """Imported late, because contractc imports this app in order to generate them."""
    from generated import checks

    return checks


async def _run_tool(state: Call) -> Json:
    guarded = _checks().TOOLS[state["name"]].guard(HANDLERS[state["name"]])
    return {"result": await guarded(state["args"], context=CONTEXT, capabilities=CAPABILITIES)}


_GRAPH = StateGraph(Call).add_node("tool", _run_tool).add_edge(START, "tool").compile(checkpointer=InMemorySaver())


async def start(name: str, args: Json) -> Progress:
    if name not in HANDLERS:
        raise NotFound(f"There is no tool {name}.")
    return await _advance(uuid4().hex, Call(name=name, args=args))


async def resume(call_id: str, answer: Any) -> Progress:
    waiting = (await _look_up(call_id)).interrupts
    if not waiting:
        raise NotFound("That call is not waiting for an answer.")
    return await _advance(call_id, Command(resume={waiting[0].id: answer}))


async def proxied_result(call_id: str) -> Any:
    call = (await _look_up(call_id)).values
    if "result" not in call or not _checks().TOOLS[call["name"]].needs_data_proxy:
        raise NotFound("That call has no data to download.")
    return call["result"]


async def _look_up(call_id: str) -> StateSnapshot:
    state = await _GRAPH.aget_state(_thread(call_id))
    if not state.values:
        raise NotFound("The backend no longer knows this call. It may have restarted, so ask again.")
    return state


async def _advance(call_id: str, step: Call | Command[Any]) -> Progress:
    try:
        state = await _GRAPH.ainvoke(step, _thread(call_id))
    except _checks().ContractError as error:
        raise Refused([Breach(code=each.code, message=each.message) for each in error.violations]) from error
    except ValidationError as error:  # LangGraph holds an answer to the tool's resume type.
        raise Refused([Breach(code="INVALID_ANSWER", message=each["msg"]) for each in error.errors()]) from error
    if "__interrupt__" in state:
        return Waiting(id=call_id, payload=state["__interrupt__"][0].value)
    return Done(id=call_id, result=state["result"])


def _thread(call_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": call_id}}
