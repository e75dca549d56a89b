"""The HTTP API that the chat page uses."""

from typing import Any

from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel

from generated.checks import TOOLS
from host import calls

app = FastAPI(openapi_url=None)


class NewCall(BaseModel):
    name: str
    args: dict[str, Any] = {}
    drift: bool = False
    """Spoil the result on purpose, to show what the page does with it."""


class Answer(BaseModel):
    answer: Any


@app.post("/api/calls")
async def start(call: NewCall) -> calls.Json:
    if call.name not in TOOLS:
        raise HTTPException(404, f"There is no tool {call.name}.")
    reply = await calls.start(call.name, call.args)
    return _drifted(reply) if call.drift else reply


@app.post("/api/calls/{call_id}/resume")
async def resume(call_id: str, body: Answer) -> calls.Json:
    return await calls.resume(call_id, body.answer)


@app.get("/api/calls/{call_id}/data.csv")
async def data(call_id: str) -> Response:
    """The data proxy: the rows behind a chart, for the tools that are flagged as needing it."""
    call = await calls.look_up(call_id)
    if not TOOLS[call["name"]].needs_data_proxy:
        raise HTTPException(404, f"{call['name']} has no data to download.")
    rows = "".join(f"{day},{euros:.2f}\r\n" for day, euros in call["result"]["chart"]["points"])
    return Response(f"day,euros\r\n{rows}", media_type="text/csv")


@app.exception_handler(calls.NoSuchCall)
def no_such_call(_: Request, error: calls.NoSuchCall) -> Response:
    return JSONResponse({"detail": str(error)}, 404)


def _drifted(value: Any) -> Any:
    """What a later backend might send: the same, but with a severity that this page has never heard of."""
    if isinstance(value, dict):
        return {
            key: "critical" if (key, item) == ("severity", "high") else _drifted(item) for key, item in value.items()
        }
    return [_drifted(item) for item in value] if isinstance(value, list) else value
