"""An app with every kind of route. Most echo what they were given, so that a test sees what the server read."""

import datetime
import enum
import uuid
from collections.abc import AsyncIterable
from typing import Annotated, Any, Literal

import fastapi
from fastapi import (
    APIRouter,
    Body,
    Cookie,
    Depends,
    FastAPI,
    File,
    Form,
    Header,
    HTTPException,
    Query,
    Response,
    UploadFile,
)
from fastapi.responses import FileResponse, HTMLResponse, PlainTextResponse, StreamingResponse
from fastapi.security import OAuth2PasswordRequestForm
from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

HAS_STREAMS = hasattr(fastapi, "sse")


class Order(enum.StrEnum):
    NEWEST = "newest"
    OLDEST = "oldest"


class NoteDraft(BaseModel):
    title: str = Field(min_length=1, max_length=40)
    text: str = ""
    tags: list[str] = []


class NotePatch(BaseModel):
    title: str | None = Field(None, min_length=1)
    text: str | None = None


class Note(BaseModel):
    id: int
    title: str
    created: datetime.datetime


class StoredNote(Note):
    owner_secret: str


class Person(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)
    id: uuid.UUID = Field(default_factory=uuid.uuid4)
    first_name: str
    nick_name: str | None
    role: str = "member"


class Gone(BaseModel):
    reason: str


class Window(BaseModel):
    low: int = 0
    high: int = 100

    @model_validator(mode="after")
    def _ordered(self):
        if self.low > self.high:
            raise ValueError("The window is upside down")
        return self


class Tracing(BaseModel):
    x_trace: str
    x_hops: int = 0


class Signup(BaseModel):
    name: str
    age: int | None = None
    topics: list[str] = []


def paging(limit: Annotated[int, Query(le=50)] = 10, offset: int = 0):
    return {"limit": limit, "offset": offset}


def stored(id):
    return StoredNote(id=id, title="Milk", created=datetime.datetime(2026, 1, 2, 3, 4), owner_secret="s")


notes = APIRouter(prefix="/notes", tags=["notes"])


@notes.get("/")
def list_notes(
    page: Annotated[dict, Depends(paging)],
    limit: Annotated[int, Query(ge=1)] = 10,
    tag: Annotated[list[str], Query()] = [],  # noqa: B006
    order: Order = Order.NEWEST,
    since: datetime.date | None = None,
    search: str | None = None,
) -> dict[str, Any]:
    """List the notes that match."""
    return {**page, "tag": tag, "order": order, "since": since, "search": search}


@notes.post("/", status_code=201)
def create_note(draft: NoteDraft) -> list[str]:
    if draft.title == "taken":
        raise HTTPException(422, "That title is taken")
    return sorted(draft.model_fields_set)


@notes.get("/{id}", response_model=Note, responses={404: {"model": Gone, "description": "It was archived."}})
def read_note(id: int) -> Any:
    if id == 404:
        return Response('{"reason": "archived"}', 404, media_type="application/json")
    if id == 403:
        raise HTTPException(403, "Not yours")
    if id == 500:
        raise RuntimeError
    return Response('{"id": "one"}', media_type="application/json") if id == 0 else stored(id)


@notes.patch("/{id}")
def update_note(id: int, patch: NotePatch, dry_run: Annotated[bool, Query(alias="dry-run")] = False) -> dict[str, Any]:
    return {"id": id, "dry": dry_run, "set": patch.model_dump(exclude_unset=True)}


@notes.delete("/{id}", status_code=204, deprecated=True)
def delete_note(id: int) -> None: ...


@notes.post("/{id}/move")
def move_note(id: int, folder: Annotated[str, Body()], draft: Annotated[NoteDraft | None, Body()] = None) -> str:
    return f"{id} to {folder}" + (f" as {draft.title}" if draft else "")


@notes.post("/{id}/touch", operation_id="notes-touch")
def touch(id: int, patch: NotePatch | None = None) -> None: ...


teams = APIRouter()


@teams.get("/members/{name}")
def read_member(name: str) -> str:
    return name


outer = APIRouter(prefix="/orgs/{org}")
outer.include_router(teams)

admin = FastAPI()


@admin.get("/health", response_class=PlainTextResponse)
def health() -> str:
    return "fine"


app = FastAPI()
app.include_router(notes)
app.include_router(outer, prefix="/v1")
app.include_router(outer, prefix="/v2")
app.mount("/admin", admin)


@app.get("/files/{name:path}")
def read_path(name: str) -> str:
    return name


@app.get("/session")
def read_session(
    x_tenant: Annotated[str, Header()],
    authorization: Annotated[str | None, Header()] = None,
    theme: Annotated[Literal["light", "dark"], Cookie()] = "light",
) -> list[str | None]:
    return [x_tenant, authorization, theme]


@app.get("/window")
def read_window(window: Annotated[Window, Query()]) -> Window:
    return window


@app.get("/trace")
def read_trace(tracing: Annotated[Tracing, Header()]) -> list[str | int]:
    return [tracing.x_trace, tracing.x_hops]


@app.post("/login")
def log_in(form: Annotated[OAuth2PasswordRequestForm, Depends()]) -> list[str]:
    return [form.username, form.password, *form.scopes]


@app.post("/signup")
def sign_up(form: Annotated[Signup, Form()]) -> Signup:
    return form


@app.post("/upload")
async def upload(
    main: UploadFile,
    caption: Annotated[str, Form()],
    extras: list[UploadFile] | None = None,
    raw: Annotated[bytes | None, File()] = None,
) -> dict[str, Any]:
    names = [each.filename for each in extras or ()]
    return {"name": main.filename, "text": await main.read(), "caption": caption, "extras": names, "raw": raw}


@app.put("/blob")
def put_blob(data: Annotated[bytes, Body(media_type="application/octet-stream")]) -> int:
    return len(data)


def person():
    return Person(first_name="Ada", nick_name=None)


for option, name in [
    ({}, "person"),
    ({"response_model_exclude_none": True}, "person_without_none"),
    ({"response_model_exclude_unset": True}, "person_without_unset"),
    ({"response_model_exclude_defaults": True}, "person_without_defaults"),
    ({"response_model_by_alias": False}, "person_by_name"),
    ({"response_model_exclude": {"first_name"}}, "person_without_name"),
    ({"response_model_include": {"role"}}, "person_role"),
]:
    app.get(f"/people/{name}", response_model=Person, operation_id=name, **option)(person)


@app.get("/page")
def read_page() -> HTMLResponse:
    return HTMLResponse("<p>Hello</p>")


@app.get("/download", response_class=FileResponse)
def download():
    return __file__


@app.get("/chunks")
def read_chunks() -> StreamingResponse:
    return StreamingResponse(iter([b"one", b"two"]))


@app.get("/untyped")
def untyped():
    return {"any": "thing"}


@app.get("/internal", include_in_schema=False)
def internal() -> StoredNote:
    return stored(1)


if HAS_STREAMS:
    from fastapi.sse import EventSourceResponse

    @app.get("/lines")
    async def stream_lines(count: int = 2) -> AsyncIterable[Note]:
        for id in range(count):
            yield stored(id)

    @app.post("/events", response_class=EventSourceResponse)
    async def stream_events(draft: NoteDraft) -> AsyncIterable[Person]:
        yield person()
        yield Person(first_name=draft.title, nick_name="two\nlines")
