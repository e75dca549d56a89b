"""Calls a tool as an agent would: through its framework, behind its generated guard, in a graph that can pause."""

from functools import partial
from typing import Any, NotRequired, TypedDict
from uuid import uuid4

import mcp
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command
from pydantic import ValidationError

from generated.checks import TOOLS, ContractError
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


class NoSuchCall(Exception):
    pass


class Call(TypedDict):
    name: str
    args: Json
    result: NotRequired[Any]


async def _run_tool(state: Call) -> Json:
    guarded = TOOLS[state["name"]].guard(HANDLERS[state["name"]])
    return {"result": await guarded(state["args"], context=CONTEXT, capabilities=CAPABILITIES)}


_GRAPH = StateGraph(Call).add_node("tool", _run_tool).add_edge(START, "tool").compile(checkpointer=InMemorySaver())


async def start(name: str, args: Json) -> Json:
    """Call a tool. The reply's `status` is `done`, `waiting` or `refused`."""
    return await _advance(uuid4().hex, Call(name=name, args=args))


async def resume(call_id: str, answer: Any) -> Json:
    """Answer a call that waits. After a refused answer it still waits."""
    waiting = (await _GRAPH.aget_state(_thread(call_id))).interrupts
    if not waiting:
        raise NoSuchCall("That call is not waiting for an answer.")
    return await _advance(call_id, Command(resume={waiting[0].id: answer}))


async def look_up(call_id: str) -> Json:
    call = (await _GRAPH.aget_state(_thread(call_id))).values
    if "result" not in call:
        raise NoSuchCall("That call has no result.")
    return call


async def _advance(call_id: str, step: Call | Command[Any]) -> Json:
    try:
        state = await _GRAPH.ainvoke(step, _thread(call_id))
    except ContractError as error:
        violations = [{"code": each.code, "message": each.message} for each in error.violations]
        return {"id": call_id, "status": "refused", "violations": violations}
    except ValidationError as error:  # LangGraph holds an answer to the tool's resume type.
        violations = [{"code": "INVALID_ANSWER", "message": each["msg"]} for each in error.errors()]
        return {"id": call_id, "status": "refused", "violations": violations}
    if "__interrupt__" in state:
        return {"id": call_id, "status": "waiting", "payload": state["__interrupt__"][0].value}
    return {"id": call_id, "status": "done", "result": state["result"]}


def _thread(call_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": call_id}}
