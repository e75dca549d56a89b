"""Routes on which a client could change a value, or misplace an issue. Most echo what the server read."""

import asyncio
import json
from typing import Annotated, Any, Literal

from fastapi import Body, Cookie, FastAPI, Form, Header, HTTPException, Query, Request, Response, UploadFile
from fastapi.responses import JSONResponse, RedirectResponse, StreamingResponse
from pydantic import AfterValidator, AliasChoices, BaseModel, BeforeValidator, Field, model_validator

app = FastAPI()
TAKEN = set()
"""Filled by the validator, so that only the server can refuse these."""


def free(value):
    TAKEN.update(("taken", 13))
    if value in TAKEN:
        raise ValueError("Not free")
    return value


FreeText = Annotated[str, AfterValidator(free)]
FreeNumber = Annotated[int, AfterValidator(free)]


class Text(BaseModel):
    type: Literal["text"]
    text: FreeText = ""
    size: FreeNumber = 1

    @model_validator(mode="after")
    def _free(self):
        free(self.size + 100)
        free(self.size - 100)
        return self


class Picture(BaseModel):
    type: Literal["picture"]


class Page(BaseModel):
    blocks: list[Annotated[Text | Picture, Field(discriminator="type")]] = []
    either: list[FreeNumber] | FreeText = ""
    counts: dict[FreeText, int] = {}
    author: FreeText = Field("", validation_alias=AliasChoices("author", "by"))


@app.post("/pages/{id}")
def save_page(
    id: FreeNumber,
    page: Page,
    mark: Annotated[list[FreeText] | None, Query()] = None,
    who: Annotated[FreeText, Header(alias="X-Who")] = "",
    seat: Annotated[FreeText, Cookie()] = "",
) -> None: ...


@app.post("/handmade")
def handmade(page: Page) -> None:
    raise HTTPException(400, [{"loc": ["body", "author"], "msg": "Say who you are", "type": "anonymous"}])


def split(value):
    return value.split(",") if isinstance(value, str) else value


class Inner(BaseModel):
    name: str
    size: int = 1


class Outer(BaseModel):
    inner: list[Inner]
    words: Annotated[list[str], BeforeValidator(split)] = []
    author: str = Field("", validation_alias=AliasChoices("author", "by"))
    big: int = 0
    free: Any = None


@app.post("/raw")
async def raw(request: Request, outer: Outer, limit: int = 5) -> list[str]:
    return [request.url.query, (await request.body()).decode()]


@app.get("/numbers/{whole}/{part:float}")
def numbers(whole: int, part: float, more: Annotated[list[int], Query()]) -> list[str]:
    return [str(each) for each in (whole, part, *more)]


@app.get("/odd path/100%/what?/é/{name}.txt")
def odd_path(name: str) -> str:
    return name


@app.get("/headers")
def read_headers(request: Request, user_agent: Annotated[str, Header()], note: Annotated[str, Cookie()]) -> list[Any]:
    return [request.headers.get("x-extra"), note, request.cookies.get("other")]


@app.post("/markdown")
def post_markdown(request: Request, text: Annotated[str, Body(media_type="text/markdown", max_length=9)]) -> list[str]:
    return [request.headers["content-type"], text]


@app.patch("/merge")
def merge(request: Request, inner: Annotated[Inner, Body(media_type="application/merge-patch+json")]) -> list[str]:
    return [request.headers["content-type"], inner.name]


@app.put("/image")
def put_image(request: Request, data: Annotated[bytes, Body(media_type="image/*")]) -> list[str]:
    return [request.headers["content-type"], data.hex()]


@app.post("/own", openapi_extra={"requestBody": {"content": {"application/xml": {}}}})
async def own_body(request: Request) -> list[str]:
    return [request.headers["content-type"], (await request.body()).decode()]


@app.post("/attach")
def attach(file: UploadFile | None = None, text: Annotated[str, Form()] = "none") -> list[str | None]:
    return [file and file.filename, file and file.content_type, text]


@app.get("/search")
def search(inner: Inner | None = None) -> bool:
    return inner is None


class Queued(BaseModel):
    ticket: int


@app.get("/jobs", responses={202: {"model": Queued}, 204: {}, "4XX": {"model": Queued}})
def read_job(status: int, response: Response, queued: bool = False) -> Inner:
    response.status_code = status
    if status == 204:
        return Response(status_code=204)
    return JSONResponse({"ticket": 1}, status) if queued else Inner(name="done")


@app.delete("/nothing")
def nothing() -> None:
    return Response(status_code=204)


@app.get("/vanished")
def vanished() -> Inner:
    return Response(status_code=204)


@app.get("/moved", status_code=307)
def moved() -> RedirectResponse:
    return RedirectResponse("/typed?media=application/json")


@app.get("/typed")
def typed(media: str):
    return Response(b"[1]", media_type=media)


@app.head("/typed")
def probe(): ...


closed = asyncio.Queue()


class EventSourceResponse(StreamingResponse):
    media_type = "text/event-stream"


@app.get("/endless")
def endless(broken: bool = False) -> EventSourceResponse:
    async def events():
        yield 'event: start\nid: 1\ndata: {"n": 1}\n\ndata: [DONE]\n\n'
        if broken:
            raise RuntimeError
        try:
            await asyncio.Event().wait()
        finally:
            closed.put_nowait(True)

    return EventSourceResponse(events())


@app.get("/closed")
async def wait_until_closed() -> bool:
    """Answers once the server has seen a reader of `endless` leave."""
    return await asyncio.wait_for(closed.get(), 30)


class Caption(BaseModel):
    width: int = Field(gt=0)

    @model_validator(mode="before")
    @classmethod
    def from_text(cls, value):
        return json.loads(value) if isinstance(value, str) else value


@app.post("/label")
def label(file: UploadFile, caption: Caption) -> int:
    return caption.width


@app.post("/relabel")
def relabel(caption: Annotated[Caption, Form()], note: Annotated[str, Form()] = "") -> int:
    return caption.width
