import pytest

from tests.support.runtimes import NODE_MODULES, ROOT

pytestmark = pytest.mark.slow

APP = """
import datetime
from typing import Annotated
import sqlmodel
from fastapi import Body, FastAPI, Form, Query, UploadFile
from pydantic import BaseModel, ConfigDict, Field, computed_field

app = FastAPI()

class Team(sqlmodel.SQLModel, table=True):
    id: int | None = sqlmodel.Field(default=None, primary_key=True)
    name: str

class Exact(BaseModel):
    model_config = ConfigDict(strict=True)
    at: datetime.datetime | None = None

class Receipt(BaseModel):
    net: int = Field(validation_alias="amount")
    code: str = Field(exclude=True)

    @computed_field
    def label(self) -> str:
        return self.code

class Sparse(BaseModel):
    first_name: str = Field(alias="firstName")
    nick: str | None

class Scan(BaseModel):
    page: UploadFile
"""
ROUTES = """
@app.post("/exact")
def exact(body: Exact) -> Receipt: ...
@app.get("/sparse", response_model_exclude_none=True, response_model_by_alias=False)
def sparse(limit: Annotated[int, Query(le=77)] = 1) -> Sparse: ...
@app.post("/scan")
def scan(form: Annotated[Scan, Form()], copy: UploadFile) -> None: ...
@app.post("/teams")
def teams(low: Annotated[int, Body(le=88)], name: Annotated[str, Body()]) -> list[Team]: ...
"""
TARGETS = [f"--emit={target}=out/{target}" for target in ("zod", "python", "jsonschema")]


@pytest.fixture
def verify(project, monkeypatch):
    monkeypatch.setenv("NODE_PATH", str(NODE_MODULES))
    project.write("api.py", APP + ROUTES)

    def run(*arguments):
        import sqlmodel

        sqlmodel.SQLModel.metadata.clear()  # Each run imports the table again.
        return project.run(*arguments, "api:app", *TARGETS, "--diagnostics=json")

    assert run("compile").status == 0
    return lambda: [each for each in run("verify", "--examples=2").diagnostics if each["code"].startswith("verify/")]


@pytest.mark.filterwarnings("ignore:This declarative base")
def test_what_routes_read_and_send_in_their_own_way_raises_no_alarm(verify):
    (note,) = verify()
    assert (note["code"], "scan" in note["message"]) == ("verify/skipped", True)


@pytest.mark.filterwarnings("ignore:This declarative base")
def test_faults_in_what_is_only_sent_are_found_by_real_dumps(project, verify):
    for name, key in (("Receipt", '"net"'), ("Sparse", '"first_name"')):
        file = project.root / f"out/jsonschema/{name}.json"
        file.write_text(file.read_text().replace(key, '"other"'))
    found = {
        (each["subject"].partition(".")[0], "a dump that Pydantic sends" in each["message"])
        for each in verify()
        if each["subject"]
    }
    assert found >= {("Receipt", True), ("Sparse", True)}


@pytest.mark.filterwarnings("ignore:This declarative base")
def test_faults_in_a_routes_own_parts_are_found(project, verify):
    for file in project.root.glob("out/*/routes/*"):
        file.write_text(file.read_text().replace("77", "78").replace("88", "89"))
    found = {(each["subject"], each["target"]) for each in verify() if each["code"] == "verify/mismatch"}
    assert found == {(subject, target) for subject in ("sparse.limit", "teams.low") for target in ("zod", "jsonschema")}


def test_every_kind_of_route_passes(project, monkeypatch):
    monkeypatch.setenv("NODE_PATH", str(NODE_MODULES))
    project.write("api.py", (ROOT / "tests/support/notes_api.py").read_text("utf-8"))
    assert project.run("compile", "api:app", *TARGETS).status == 0
    run = project.run("verify", "api:app", *TARGETS, "--examples=2")
    assert (run.status, "11 types and 14 routes" in run.stderr) == (0, True), run.stderr


def test_settings_that_a_route_sends_are_not_loaded(project):
    code = """
        import fastapi, pydantic_settings
        class Config(pydantic_settings.BaseSettings):
            size: int = 1
            @classmethod
            def settings_customise_sources(cls, settings_cls, init_settings, **others):
                open("loaded", "w").close()
                return (init_settings,)
        app = fastapi.FastAPI()
        @app.get("/config")
        def config() -> Config: ...
    """
    project.write("api.py", code)
    arguments = ("api:app", "--emit=jsonschema=out")
    assert project.run("compile", *arguments).status == project.run("verify", *arguments, "--examples=0").status == 0
    assert not (project.root / "loaded").exists()
