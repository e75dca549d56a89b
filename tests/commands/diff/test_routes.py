import pytest

import contractc
from contractc.commands.diff import compare

HEAD = """
import os
from typing import *
from fastapi import *
from fastapi.responses import *
from pydantic import AfterValidator, BaseModel
app = FastAPI()
class Gone(BaseModel):
    why: str
@app.put("/other")
def other(n: int) -> Gone: ...
"""
CALLERS, READERS = ("callers",), ("readers",)


def route(parameters="", *, at='get("/a")', name="read", returns="int", before=""):
    return f"{before}\n@app.{at}\ndef {name}({parameters}) -> {returns}: ...\n"


def post(parameters="", **more):
    return route(parameters, at='post("/a")', **more)


def model(field):
    return f"class Note(BaseModel):\n    {field}"


def compiled(project, code):
    project.write("api.py", HEAD + code)
    project.forget_modules()
    return contractc.compile("api:app", root=project.root).contract


CHECKED = "Annotated[str, AfterValidator(os.{}), {}()]"
CASES = {
    "added": ("", route("q: int"), [("route/added", "read", ())]),
    "removed": (route("q: int"), "", [("route/removed", "read", CALLERS)]),
    "renamed": (route("q: int"), route("q: int", name="fetch"), [("route/name", "fetch", CALLERS)]),
    "method": (route(), post(), [("route/method", "read", CALLERS)]),
    "path": (route(), route(at='get("/b")'), [("route/path", "read", CALLERS)]),
    "a newer version takes the name": (
        route(),
        route(at='get("/v2/a")') + route(),
        [("route/name", "readGet", CALLERS), ("route/added", "read", ())],
    ),
    "slashes": (
        route("p: str", at='get("/a/{p:path}")'),
        route("p: str", at='get("/a/{p}")'),
        [("route/path", "read.path.p", CALLERS)],
    ),
    "first parameter": (route(), route("q: int"), [("field/added", "read.query.q", CALLERS)]),
    "optional parameter": (route(), route("q: int = 1"), [("field/added", "read.query.q", ())]),
    "last parameter": (route("q: int"), route(), [("field/removed", "read.query.q", ())]),
    "limit": (route("q: int"), route("q: int = Query(le=5)"), [("constraint/max", "read.query.q", CALLERS)]),
    "moved to a header": (
        route("q: int"),
        route("q: int = Header()"),
        [("field/added", "read.headers.q", CALLERS), ("field/removed", "read.query.q", ())],
    ),
    "parameters become a model": (
        route("q: int"),
        route("n: Annotated[Note, Query()]", before=model("q: int")),
        [("type/added", "Note", ())],
    ),
    "body added": (post(), post("b: list[int]"), [("route/body", "read.body", CALLERS)]),
    "body removed": (post("b: list[int]"), post(), [("route/body", "read.body", ())]),
    "body required": (post("b: list[int] = []"), post("b: list[int]"), [("route/body", "read.body", CALLERS)]),
    "body embedded": (
        post("b: list[int]"),
        post("b: list[int], c: int = Body(0)"),
        [("type/changed", "read.body", CALLERS)],
    ),
    "body becomes a form": (
        post("b: int = Body(embed=True)"),
        post("b: int = Form()"),
        [("route/encoding", "read.body", CALLERS)],
    ),
    "optional upload": (
        post("b: int = Form()"),
        post("b: int = Form(), f: UploadFile | None = None"),
        [("route/encoding", "read.body", ()), ("field/added", "read.body.f", ())],
    ),
    "a model is judged only as it travels": (
        post("b: Note", before=model("x: int")),
        post("b: Note", before=model("x: int | None")),
        [("union/member-added", "Note.x", ())],
    ),
    "reply": (route(), route(returns="int | None"), [("union/member-added", "read.reply", READERS)]),
    "reply untyped": (route(), route(returns="Any"), [("route/encoding", "read.reply", READERS)]),
    "reply typed": (route(returns="Any"), route(), [("route/encoding", "read.reply", ())]),
    "status": (route(), route(at='get("/a", status_code=201)'), [("route/status", "read.reply", READERS)]),
    "dump settings": (
        route(returns="Note", before=model("x: int | None")),
        route(at='get("/a", response_model_exclude={"x"})', returns="Note", before=model("x: int | None")),
        [("type/removed", "Note", READERS), ("field/removed", "read.reply.x", READERS)],
    ),
    "error declared": (
        route(),
        route(at='get("/a", responses={404: {"model": Gone}})'),
        [("route/reply", "read.404", ())],
    ),
    "error dropped": (
        route(at='get("/a", responses={404: {"model": Gone}})'),
        route(),
        [("route/reply", "read.404", READERS)],
    ),
    "deprecated": (route(), route(at='get("/a", deprecated=True)'), [("notes/deprecated", "read", ())]),
    "a parameter's validator": (
        route("q: " + CHECKED.format("listdir", "Query")),
        route("q: " + CHECKED.format("stat", "Query")),
        [("code/changed", "read.query.q", CALLERS)],
    ),
    "a body's validator": (
        post("b: " + CHECKED.format("listdir", "Body")),
        post("b: " + CHECKED.format("stat", "Body")),
        [("code/changed", "read.b", CALLERS)],
    ),
}


@pytest.mark.parametrize(("old", "new", "expected"), CASES.values(), ids=CASES)
def test_a_change_to_a_route(project, old, new, expected):
    before, after = compiled(project, old), compiled(project, new)
    assert [(change.rule, change.subject, change.breaks) for change in compare(before, after)] == expected
    assert compare(after, after) == []


def test_a_saved_contract_has_its_routes(project):
    project.write("api.py", HEAD + route())
    project.write("old.json", project.run("ir", "api:app").stdout)
    project.write("api.py", HEAD)
    run = project.run("diff", "old.json", "api:app")
    assert (run.status, run.stdout.splitlines()[0]) == (
        1,
        "breaking for callers: read: `GET /a` was removed [route/removed]",
    )
