"""What is unknown of Pydantic: a key of a core schema, a newer release, or a private name that moved."""

import json
import re
import sys
from typing import get_args

import jsonschema_rs
import pydantic
import pytest
from pydantic_core import core_schema
from typing_extensions import get_type_hints, is_typeddict

from contractc.frontends.pydantic import compat, nodes, unread
from tests.support.runtimes import ROOT, run

MODEL = """
from datetime import timedelta
from typing import Annotated, Any
from pydantic import BaseModel, GetPydanticSchema
from pydantic_core import core_schema as cs
INT = cs.int_schema()
FIELD = cs.typed_dict_field(INT)
class M(BaseModel):
    x: Annotated[Any, GetPydanticSchema(lambda source, handler: {})]
"""


def accepts(result, value):
    return jsonschema_rs.validator_for(json.loads(result.files["jsonschema"]["M.json"])).is_valid(value)


@pytest.mark.parametrize(
    ("schema", "value"),
    [
        ("cs.typed_dict_schema({'a': FIELD}, total=False)", {}),
        ("cs.typed_dict_schema({'a': FIELD}, config={'typed_dict_total': False})", {}),
        ("cs.list_schema(INT, min_length=2, serialization=cs.filter_seq_schema(include={0}))", [1, 2]),
        ("cs.tuple_schema([INT, cs.str_schema()], serialization=cs.filter_seq_schema(exclude={0}))", [1, "a"]),
        ("cs.dict_schema(min_length=1, serialization=cs.filter_dict_schema(exclude={'a'}))", {"a": 1}),
        ("cs.datetime_schema(microseconds_precision='truncate')", "2024-01-01T00:00:00Z"),
    ],
)
def test_a_key_is_honoured(project, schema, value):
    received, sent = (project.compile(MODEL.format(schema), emit="jsonschema", view=v) for v in ("input", "output"))
    dump = sys.modules["models"].M.model_validate_json(json.dumps({"x": value})).model_dump(mode="json")
    assert received.diagnostics == sent.diagnostics == ()
    assert accepts(received, {"x": value}) and accepts(sent, dump)


def test_a_required_key_stays_so_where_the_others_are_not(project):
    schema = "cs.typed_dict_schema({'a': FIELD, 'b': {**FIELD, 'required': True}}, total=False)"
    result = project.compile(MODEL.format(schema), emit="jsonschema", view="input")
    assert accepts(result, {"x": {"b": 1}}) and not accepts(result, {"x": {"a": 1}})


@pytest.mark.parametrize(
    ("schema", "key", "view", "subject"),
    [
        ("cs.datetime_schema(microseconds_precision='error')", "microseconds_precision", "input", "M.x"),
        ("cs.date_schema(now_op='past', now_utc_offset=3600)", "now_utc_offset", "input", "M.x"),
        ("{'type': 'timedelta', 'multiple_of': timedelta(hours=1)}", "multiple_of", "input", "M.x"),
        ("{**INT, 'novel': 3}", "novel", "input", "M.x"),
        ("cs.list_schema(cs.nullable_schema({**INT, 'novel': 3}))", "novel", "output", "M.x"),
        ("cs.typed_dict_schema({'a': {**FIELD, 'novel': 3}})", "novel", "input", "MX.a"),
        ("cs.typed_dict_schema({'a': FIELD}, config={'novel': 3})", "novel", "input", "MX"),
        ("{**INT, 'serialization': {'type': 'to-string', 'novel': 3}}", "novel", "output", "M.x"),
    ],
)
def test_a_key_is_reported(project, schema, key, view, subject):
    (loss,) = project.compile(MODEL.format(schema), view=view).diagnostics
    assert (loss.is_loss, loss.subject) == (True, subject) and f"`{key}`" in loss.message


def test_a_key_that_only_narrows_input_is_no_loss_in_output(project):
    assert not project.compile(
        MODEL.format("cs.time_schema(microseconds_precision='error')"), view="output"
    ).diagnostics


def test_each_kind_that_is_lowered_lists_its_keys():
    reported_whole = {"call", "callable", "is-instance", "is-subclass"}
    assert nodes._LOWERINGS.keys() - unread._KNOWN.keys() == reported_whole


def test_each_key_of_this_pydantic_has_been_considered():
    left = set()
    for shape in filter(is_typeddict, vars(core_schema).values()):
        hints = get_type_hints(shape)
        for kind in unread._KNOWN.keys() & get_args(hints.get("type")):
            known = unread._KNOWN_OF_SERIALIZERS if shape.__name__.endswith("SerSchema") else unread._KNOWN[kind]
            left |= hints.keys() - known
    assert left <= {*unread._NARROWING, "cls", "extra_behavior"}  # The last two, where Pydantic itself never puts them.
    assert core_schema.CoreConfig.__annotations__.keys() <= unread._KNOWN_OF_CONFIG


@pytest.mark.parametrize(("version", "warns"), [("2.14.99", False), ("2.15.0b1", True), ("2.100.0", True)])
def test_a_newer_pydantic_gets_a_warning(project, monkeypatch, version, warns):
    monkeypatch.setattr(pydantic, "VERSION", version)
    result = project.compile(MODEL.format("INT"), strict=True)
    assert result.ok and [each.code for each in result.diagnostics] == ["source/pydantic-version"] * warns


def test_the_newest_tested_pydantic_is_the_pinned_one():
    pinned = re.search(r"^pydantic==(\d+)\.(\d+)", (ROOT / "requirements-dev.txt").read_text("utf-8"), re.M)
    assert tuple(map(int, pinned.groups())) == compat.NEWEST_TESTED


@pytest.mark.parametrize(
    "name", ["_generate_schema", "GenerateSchema", "generate_schema", "_SUPPORTS_TYPEDDICT", "_parent_namespace_depth"]
)
def test_a_private_name_may_move(project, name):
    """On a copy of Pydantic in which it has been renamed throughout."""
    installed = ROOT.joinpath(pydantic.__file__).parent
    for file in installed.rglob("*.py"):
        path, text = (
            re.sub(rf"\b{name}\b", f"{name}_moved", each)
            for each in (file.relative_to(installed).as_posix(), file.read_text("utf-8"))
        )
        project.write(f"moved/pydantic/{path}", "").write_text(text, "utf-8")
    source = """
        from pydantic import BaseModel, Field
        class Late(BaseModel, defer_build=True):
            size: int = Field(gt=0, description="In bytes.")
        Sizes = list[Late]
        def total(sizes: dict[str, Late]) -> int: ...
    """
    project.write("shop.py", source)
    command = [sys.executable, "-m", "contractc", "ir", "shop.py", "--functions"]
    assert run("env", "PYTHONPATH=moved", *command, cwd=project.root) == run(*command, cwd=project.root)
