"""The HTTP API. The page calls it through the client that contractc generates from these routes."""

from typing import Any

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from pydantic import BaseModel

from host import calls
from host.replies import Done, Progress, Refusal

app = FastAPI(openapi_url=None)


class NewCall(BaseModel):
    name: str
    args: dict[str, Any] = {}
    drift: bool = False
    """Spoil the result on purpose, to show what the page does with it."""


class Answer(BaseModel):
    answer: Any


class CsvResponse(PlainTextResponse):
    media_type = "text/csv"


@app.post("/api/calls", responses={403: {"model": Refusal}})
async def start_call(call: NewCall) -> Progress:
    """Call a tool."""
    progress = await calls.start(call.name, call.args)
    if call.drift and isinstance(progress, Done):
        progress.result = _drifted(progress.result)
    return progress


@app.post("/api/calls/{id}/resume", responses={403: {"model": Refusal}})
async def resume_call(id: str, body: Answer) -> Progress:
    """Answer a call that waits. After a refused answer it still waits."""
    return await calls.resume(id, body.answer)


@app.get("/api/calls/{id}/data.csv", response_class=CsvResponse)
async def read_rows(id: str) -> str:
    """The data proxy: the rows behind a chart, for the tools that are flagged as needing it."""
    points = (await calls.proxied_result(id))["chart"]["points"]
    return "day,euros\r\n" + "".join(f"{day},{euros:.2f}\r\n" for day, euros in points)


@app.exception_handler(calls.Refused)
def refused(_: Request, error: calls.Refused) -> Response:
    return JSONResponse(error.refusal.model_dump(), 403)


@app.exception_handler(calls.NotFound)
def not_found(_: Request, error: calls.NotFound) -> Response:
    return JSONResponse({"detail": str(error)}, 404)


def _drifted(value: Any) -> Any:
    """What a later backend might send: the same, but with a severity that this page has never heard of."""
    if isinstance(value, dict):
        return {
            key: "critical" if (key, item) == ("severity", "high") else _drifted(item) for key, item in value.items()
        }
    return [_drifted(item) for item in value] if isinstance(value, list) else value
