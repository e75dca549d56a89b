"""Where Python has only a JSON Schema to offer."""

import pytest

from contractc import ir, reference
from contractc.ir import codec
from tests.support.runtimes import check_typescript, run_typescript, write_tree

HEAD = """
import os
from typing import Annotated, Any
from pydantic import BaseModel, PlainSerializer, PlainValidator, WithJsonSchema
from pydantic_core import core_schema
class Curve:
    def __init__(self, points):
        self.points = __import__("array").array("d", points)
def curve(schema, **options):
    sent = PlainSerializer(lambda c: c.points.tolist())
    return Annotated[Curve, PlainValidator(Curve), sent, WithJsonSchema(schema, **options)]
POINTS = {"type": "array", "items": {"type": "number"}}
"""


def verdicts(result, view, *values):
    [model] = [d for d in result.contract.definitions if d.source_name == "Glaze" and view in d.views]
    return [reference.accepts(model.type, {"cooling": value}, result.contract.by_id) for value in values]


def losses(result):
    return [(found.code, found.subject) for found in result.diagnostics]


def test_with_json_schema_types_what_is_otherwise_opaque(project):
    result = project.compile(HEAD + "class Glaze(BaseModel):\n    cooling: curve(POINTS)")
    assert verdicts(result, "input", [1.5], ["a"]) == verdicts(result, "output", [1.5], ["a"]) == [True, False]
    assert losses(result) == [("loss/validator", "Glaze.cooling")]


def test_it_completes_what_was_inferred_of_a_serializer(project):
    field = "Annotated[list, PlainSerializer(lambda items: [*items]), WithJsonSchema(POINTS)]"
    result = project.compile(HEAD + f"class Glaze(BaseModel):\n    cooling: {field}")
    assert verdicts(result, "output", [1.5], ["a"]) + verdicts(result, "input", ["a"]) == [True, False, True]


def test_it_counts_only_in_its_own_mode(project):
    result = project.compile(HEAD + "class Glaze(BaseModel):\n    cooling: curve(POINTS, mode='validation')")
    assert verdicts(result, "input", ["a"]) + verdicts(result, "output", ["a"]) == [False, True]


@pytest.mark.parametrize("annotation", ["Any", "str"])
def test_it_does_not_replace_what_pydantic_really_checks(project, annotation):
    result = project.compile(
        HEAD + f"class Glaze(BaseModel):\n    cooling: Annotated[{annotation}, WithJsonSchema(POINTS)]"
    )
    assert (verdicts(result, "input", "text"), losses(result)) == ([True], [])


def test_a_classs_own_hook_gives_a_named_object(project):
    result = project.compile(
        HEAD
        + """
class Ramp(Curve):
    @classmethod
    def __get_pydantic_core_schema__(cls, source, handler):
        return core_schema.no_info_plain_validator_function(cls)
    @classmethod
    def __get_pydantic_json_schema__(cls, schema, handler):
        return {"type": "object", "title": "Ramp", "properties": {"rate": {"type": "number"}}, "required": ["rate"]}
class Glaze(BaseModel):
    cooling: Ramp | None
"""
    )
    assert verdicts(result, "input", {"rate": 1}, None, {}) == [True, True, False]
    assert [(d.name, d.views) for d in result.contract.definitions if d.name != "Glaze"] == [
        ("Ramp", ("input", "output"))
    ]


@pytest.mark.parametrize(
    ("schema", "code"),
    [
        ("{'type': 'strng'}", "loss/type"),
        ("{'enum': [os.environ['TOKEN']]}", "loss/withheld"),
        ("{'properties': {os.environ['TOKEN']: {}}}", "loss/withheld"),
        (
            "{'properties': {'a': {'default': os.environ['TOKEN']}}, 'description': os.environ['TOKEN']}",
            "loss/validator",
        ),
    ],
)
def test_a_broken_or_secret_schema_spoils_only_its_field(project, monkeypatch, schema, code):
    monkeypatch.setenv("TOKEN", token := hex(11**20))
    result = project.compile(HEAD + f"class Glaze(BaseModel):\n    cooling: curve({schema})")
    assert (code, "Glaze.cooling") in losses(result)
    assert token not in codec.dumps(result.contract) + repr(result.diagnostics)


@pytest.mark.mcp_server
def test_tools_that_have_a_schema_for_a_signature(project):
    result = project.compile(
        """
        from fastmcp import FastMCP
        from langchain_core.tools import StructuredTool
        SIZE = {"type": "object", "properties": {"size": {"type": "integer"}, "user": {}}, "required": ["size", "user"]}
        order = StructuredTool(name="order", description="Order.", args_schema=SIZE, func=lambda **given: None)
        server = FastMCP("shop")
        @server.tool(output_schema=SIZE)
        def measure() -> dict: ...
        """,
        tools={"order": {"hidden": ["user"]}},
    )
    contract = result.contract
    measure, order = contract.tools
    assert [field.key for field in contract.resolve(order.args).fields] == ["size"]
    assert contract.resolve(measure.result).fields[0].type == ir.Integer(floats=True)
    assert losses(result) == []


def test_a_types_entry_that_cannot_apply_says_so(project):
    code = HEAD + "class Item(BaseModel): ...\nclass Glaze(BaseModel):\n    item: Item"
    result = project.compile(code, types={"models:Item": "str", "models:Curve": "str"})
    assert [found.message.partition(": ")[2] for found in result.diagnostics if found.code == "config/unused"] == [
        "only a class with no JSON form of its own can be mapped. Remove the entry.",
        "no source uses it. Remove the entry.",
    ]


def test_a_class_with_a_json_form_is_taken_to_send_it(project):
    result = project.compile(
        HEAD
        + """
class Link:
    @classmethod
    def __get_pydantic_core_schema__(cls, source, handler):
        sent = core_schema.plain_serializer_function_ser_schema(lambda link: link.reference())
        instance = core_schema.is_instance_schema(cls)
        return core_schema.json_or_python_schema(core_schema.dict_schema(), instance, serialization=sent)
class Glaze(BaseModel):
    cooling: Link
"""
    )
    assert (verdicts(result, "output", {}, []), losses(result)) == (
        [True, False],
        [("loss/serializer", "Glaze.cooling")],
    )


def test_an_upload_is_a_file_without_any_route(project):
    code = "import fastapi, pydantic\nclass Blob(pydantic.BaseModel):\n    file: fastapi.UploadFile"
    result = project.compile(code, emit="zod", options={"zod": {"layout": "single"}})
    folder = write_tree(project.root / "zod", result.files["zod"])
    script = """
        import { BlobSchema } from "./index";
        console.log(JSON.stringify([new File([], "a"), 7].map((file) => BlobSchema.safeParse({ file }).success)));
    """
    assert (run_typescript(folder, script), losses(result)) == ([True, False], [])
    check_typescript(folder)
