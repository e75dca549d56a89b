"""`SkipJsonSchema`, `json_schema_extra` and titles, from the source to every schema."""

import asyncio
import json
import sys

import jsonschema_rs
import pytest

import contractc
from tests.support.runtimes import NODE_MODULES, write_tree
from tests.support.zod import parse

MODELS = '''
from enum import Enum
from typing import Annotated, ClassVar, Literal
from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.json_schema import SkipJsonSchema

class Level(Enum):
    low = "low"

class Sudo(BaseModel):
    admin_reason: str

class Mail(BaseModel):
    to: str

def tidy(schema, cls):
    del schema["properties"]["admin_note"]
    schema["properties"]["size"]["x-unit"] = "kB"
    schema["x-model"] = cls.__name__ + cls.SUFFIX

class Filter(BaseModel):
    model_config = ConfigDict(title="A filter", extra="forbid", json_schema_extra=tidy)
    SUFFIX: ClassVar[str] = "!"
    size: int = Field(default=1, title="How big", description="At most.", json_schema_extra={"readOnly": True})
    page: int = Field(default=1, json_schema_extra=lambda schema: schema.pop("default"))
    word: str | SkipJsonSchema[None] = None
    admin_note: str = ""
    admin_limit: SkipJsonSchema[int] = 5
    admin_level: SkipJsonSchema[Level] = Level.low
    admin_list: list[SkipJsonSchema[int]] = []
    admin_maybe: SkipJsonSchema[Sudo] | None = None

    @model_validator(mode="after")
    def within(self):
        if self.admin_limit > 50:
            raise ValueError("too many")
        return self

class Card(BaseModel, json_schema_extra={"x-table": "cards"}):
    mode: str = Field(json_schema_extra={"enum": ["a", "b"]})

def run(
    region: Annotated[str, Field(title="Where", json_schema_extra={"x-mcp-header": "Region"})],
    mode: Annotated[str, Field(json_schema_extra={"enum": ["a", "b"]})],
    where: Filter,
    action: Mail | SkipJsonSchema[Sudo],
    speed: Literal["slow"] | SkipJsonSchema[Literal["admin_fast"]],
    tags: list[Annotated[str, Field(json_schema_extra={"x-tag": 1})]],
    zone: Annotated[str, Field(title="Zone name", json_schema_extra={"x-zone": 2})] | None = None,
    count: Annotated[int, Field(json_schema_extra=lambda schema: schema.update(maximum=7))] = 1,
    as_admin: SkipJsonSchema[bool] = False,
    admin_id: Annotated[int | None, SkipJsonSchema()] = None,
) -> Filter:
    """Run."""
'''
SERVER = "\nfrom mcp.server.mcpserver import MCPServer\nserver = MCPServer('s')\nserver.tool()(run)\n"


def compiled(project, source=MODELS, name="run", **settings):
    project.write("models.py", source)
    project.forget_modules()
    return contractc.compile([f"models.py:{each}" for each in name.split()], root=project.root, **settings)


def definition(project, source=MODELS, name="run", **options):
    result = compiled(project, source, name, emit="tools", options={"tools": options})
    return json.loads(result.files["tools"][f"{options.get('dialect', 'mcp')}.json"])[0], result.diagnostics


@pytest.mark.mcp_server
def test_a_model_is_offered_what_the_real_server_offers(project):
    tool, diagnostics = definition(project, MODELS + SERVER, "server")
    ours, theirs = tool["inputSchema"], asyncio.run(sys.modules["models"].server.list_tools())[0].input_schema
    assert diagnostics == ()
    assert ours["properties"].keys() == theirs["properties"].keys()
    for key, keyword in [("region", "x-mcp-header"), ("region", "title"), ("mode", "enum"), ("count", "maximum")]:
        assert ours["properties"][key][keyword] == theirs["properties"][key][keyword]
    assert ours["properties"]["tags"]["items"] == theirs["properties"]["tags"]["items"]
    assert ours["properties"]["zone"].items() >= {"x-zone": 2, "title": "Zone name"}.items()

    mine, real = ours["properties"]["where"], theirs["$defs"]["Filter"]
    assert (mine["title"], mine["x-model"]) == (real["title"], real["x-model"])
    for key in ("page", "word"):
        real["properties"][key].pop("title", None)  # Pydantic made it up.
    assert mine["properties"] == real["properties"]

    good = {"region": "r", "mode": "a", "where": {}, "action": {"to": "x"}, "speed": "slow", "tags": []}
    changes = [{}, {"mode": "c"}, {"count": 8}, {"speed": "admin_fast"}, {"action": {"admin_reason": ""}}]
    for schema in (ours, theirs):
        assert [jsonschema_rs.is_valid(schema, good | change) for change in changes] == [True, *[False] * 4]
    dump = json.loads(sys.modules["models"].Filter().model_dump_json())
    assert jsonschema_rs.is_valid(tool["outputSchema"], dump)


@pytest.mark.parametrize(
    ("dialect", "strict"),
    [(name, strict) for name in ("openai", "openai-responses", "anthropic") for strict in (True, False)]
    + [("gemini", None), ("mcp", None)],
)
def test_every_dialect_hides_and_carries(project, dialect, strict):
    tool, _ = definition(project, dialect=dialect, **({} if strict is None else {"strict": strict}))
    text = json.dumps(tool)
    assert "admin" not in text
    for words in ("x-mcp-header", "Where", '"enum": ["a", "b"]', "readOnly", "How big", "A filter", "kB", "x-tag"):
        assert words in text
    assert ('"x-' in text or '"readOnly"' in text) == (not strict and dialect != "gemini")
    assert ('"strict": true' in text) == bool(strict)


def test_show_hides_and_carries(project):
    project.write("models.py", MODELS)
    for name in ("run", "Filter"):
        shown, example = (project.run("show", name, "models.py:run", *more).stdout for more in ([], ["--example"]))
        assert "admin" not in shown + example
        assert '"readOnly"' in shown and json.loads(example)
    assert json.loads(shown)["title"] == "A filter"


def test_json_schema_says_where_it_departs_from_the_backend(project, monkeypatch):
    result = compiled(project, name="Filter Card", emit="jsonschema")
    files = result.files["jsonschema"]
    assert "admin" not in files["Filter.json"] + files["FilterInput.json"]
    assert json.loads(files["Card.json"])["x-table"] == "cards"
    assert json.loads(files["Filter.json"])["properties"]["word"]["type"] == ["string", "null"]
    assert json.loads(files["FilterInput.json"])["properties"]["word"]["type"] == "string"
    found = {(each.code, each.subject) for each in result.diagnostics}
    assert {("loss/hidden", "Filter.admin_limit"), ("jsonschema/overridden", "Card.mode")} <= found
    assert not any(subject in ("Filter.size", "Filter.page", "Card") for _, subject in found)

    monkeypatch.setenv("NODE_PATH", str(NODE_MODULES))
    arguments = ["models.py:run", "models.py:Card", "--emit=jsonschema=schemas", "--emit=zod=web"]
    assert project.run("compile", *arguments).status == 0
    run = project.run("verify", *arguments, "--examples=3")
    assert run.status == 0, run.stderr


def test_validators_still_check_and_keep_a_hidden_field(project):
    folder = write_tree(project.root / "zod", compiled(project, name="Filter", emit="zod").files["zod"])
    sent = {"admin_limit": 6, "word": None}
    kept, refused = parse(folder, [("FilterInput", sent), ("FilterInput", {"admin_limit": 51})])
    assert (kept, "issues" in refused) == ({"data": sent}, True)


def test_a_hidden_member_of_a_tagged_union_and_of_a_hand_written_model(project):
    source = """
    from typing import Annotated, Literal
    from pydantic import BaseModel, Field
    from pydantic.json_schema import SkipJsonSchema
    from contractc import tool

    class Read(BaseModel):
        op: Literal["read"]
    class Write(BaseModel):
        op: Literal["write"]
    class Drop(BaseModel):
        op: Literal["admin_drop"]
    class Args(BaseModel, json_schema_extra={"x-kind": "query"}):
        step: Annotated[Read | Write | SkipJsonSchema[Drop], Field(discriminator="op")]
        admin_id: SkipJsonSchema[int] = 0

    @tool(args=Args)
    def run(step, admin_id): ...
    """
    for dialect in ("mcp", "openai"):
        text = json.dumps(definition(project, source, dialect=dialect)[0])
        assert "admin" not in text and "write" in text and "x-kind" in text


@pytest.mark.parametrize(
    "extra",
    [
        '{"required": True}', '{"type": "file"}', '{"enum": "ab"}', '{"items": [1]}', '{"$ref": "#/$defs/Gone"}',
        '{"anyOf": [{"$ref": "other.json"}]}', '{"x-rules": 1}', '{"properties": 3}', '{"minimum": "1"}',
    ],
)  # fmt: skip
def test_a_keyword_that_would_break_the_schema_is_left_out_with_a_warning(project, extra):
    source = f"from pydantic import Field\ndef run(a: str = Field(json_schema_extra={extra} | {{'x-ok': 1}})): ..."
    for dialect in ("openai", "gemini", "mcp"):
        tool, diagnostics = definition(project, source, dialect=dialect)
        assert [(each.code, each.subject) for each in diagnostics] == [("jsonschema/extra", "run.a")]
    assert tool["inputSchema"]["properties"]["a"] == {"type": "string", "x-ok": 1}


LEAKS = """
import os
from typing import Annotated, ClassVar
from pydantic import BaseModel, ConfigDict, Field, SecretStr

KEY = os.environ["KEY"]
TABLE = {{"x-key": KEY}}

def late(schema):
    schema["x-key"] = os.environ["KEY"]

def moved(schema):
    schema["x-key"] = schema.pop("default")

class Account(BaseModel):
    model_config = ConfigDict(json_schema_extra={config})
    TOKEN: ClassVar[str] = KEY
    plain: int = Field(default=1, json_schema_extra={{"x-plain": True}})
    token: str = KEY
    other: {field}

    @classmethod
    def key(cls):
        return KEY

def run(account: Account, other: {field}): ...
"""


@pytest.mark.parametrize(
    ("config", "field"),
    [
        *(
            (extra, f"str = Field(default='', json_schema_extra={extra})")
            for extra in ("TABLE", "{'x': [KEY]}", "late")
        ),
        ("None", "list[Annotated[str, Field(title=KEY, json_schema_extra=TABLE)]]"),
        ("None", "Annotated[str, Field(json_schema_extra=lambda s: s.update(x=KEY))] | None"),
        ("None", "str = Field(default=KEY, json_schema_extra=moved)"),
        ("lambda schema: schema.update(x=repr(schema))", "str = Field(description=KEY, examples=[KEY])"),
        ("lambda schema, cls: schema.update(x=cls.TOKEN)", "str"),
        ("lambda schema, cls: schema.update(x=cls.key())", "str"),
        ("lambda schema, cls: schema.update(x=cls.model_fields['token'].default)", "str"),
    ],
)
def test_nothing_from_the_environment_is_carried(project, monkeypatch, config, field):
    monkeypatch.setenv("KEY", "hunter2")
    result = compiled(project, LEAKS.format(config=config, field=field), emit=["tools", "jsonschema"])
    assert "hunter2" not in repr(result)
    assert "x-plain" in result.files["tools"]["mcp.json"]


def test_an_inherited_callable_sees_every_field_and_one_that_raises_is_a_loss(project):
    source = """
    from datetime import datetime
    from enum import Enum
    from pydantic import BaseModel, Field

    class Level(Enum):
        low = "low"

    class Base(BaseModel):
        class Config:
            @staticmethod
            def json_schema_extra(schema, model):
                for order, field in enumerate(schema["properties"].values()):
                    field["x-order"] = order

    class Job(Base):
        level: Level = Field(alias="Level")
        at: datetime = Field(json_schema_extra={"type": "integer"})

    def run(job: Job, name: str = Field(json_schema_extra=lambda schema: schema.pop("gone"))): ...
    """
    tool, diagnostics = definition(project, source)
    assert tool["inputSchema"]["properties"]["job"]["properties"] == {
        "Level": {"type": "string", "const": "low", "x-order": 0},
        "at": {"type": "integer", "x-order": 1},
    }
    assert [(each.code, each.subject) for each in diagnostics if each.is_loss] == [("loss/keywords", "run.name")]
