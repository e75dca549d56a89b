"""JSON files as sources: what they give, and what is said of those that are wrong."""

import json

import pytest

import contractc
from contractc import ir, reference

TEXT, WHOLE = {"type": "string"}, {"type": "integer"}


def record(**properties):
    return {"type": "object", "properties": properties}


def read(project, schema, source="order.json", **settings):
    project.write("order.json", schema if isinstance(schema, str) else json.dumps(schema, indent=1))
    return contractc.compile(source, root=project.root, **settings)


def types(result):
    return {definition.name: definition.type for definition in result.contract.definitions}


def accepts(result, name, value):
    return reference.accepts(types(result)[name], value, result.contract.by_id)


def test_an_ordinary_schema_gives_what_its_model_does(project):
    from_model = project.compile(
        """
        import enum
        from typing import Literal
        from pydantic import BaseModel, Field
        class Size(enum.StrEnum):
            small = "small"
            large = "large"
        class Card(BaseModel, extra="forbid"):
            kind: Literal["card"]
        class Cash(BaseModel, extra="forbid"):
            kind: Literal["cash"]
        class Order(BaseModel, extra="forbid"):
            "Something bought."
            payment: Card | Cash = Field(discriminator="kind")
            size: Size
            count: int = Field(1, ge=1, description="How many.")
            notes: dict[str, list[float]] | None = None
        """,
        emit="zod",
    )
    from_schema = read(project, __import__("models").Order.model_json_schema(), emit="zod")
    ours, theirs = from_schema.files["zod"]["order.ts"], from_model.files["zod"]["models.ts"]
    assert sorted(ours.strip().split("\n\n")) == sorted(theirs.strip().split("\n\n"))


def test_names(project):
    schema = record(
        ship_to=record(town=TEXT),
        lines={"type": "array", "items": record(sku=TEXT)},
        payer={**record(a=TEXT), "title": "Person"},
    )
    schema["$defs"] = {"line-item": TEXT, "HTTPCode": WHOLE}
    assert types(read(project, schema)).keys() == {
        "Order",
        "OrderShipTo",
        "OrderLinesItem",
        "Person",
        "LineItem",
        "HTTPCode",
    }
    assert "PurchaseOrder" in types(read(project, {**schema, "title": "Purchase order"}))
    assert types(read(project, schema, "order.json:LineItem")).keys() == {"LineItem"}


def test_all_of_gives_one_object_and_one_of_a_union(project):
    base = {**record(id=WHOLE), "required": ["id"]}
    schema = {
        "allOf": [{"$ref": "#/$defs/Base"}, record(name={"oneOf": [TEXT, {"const": 1}, {"const": 2}]})],
        "$defs": {"Base": base},
    }
    id_, name = types(read(project, schema))["Order"].fields
    assert (id_.required, name.type) == (True, ir.union(ir.String(), ir.literal(ir.Json("1"), ir.Json("2"))))


@pytest.mark.parametrize(
    ("more", "default", "is_filled"), [({}, 1, True), ({}, "one", False), ({"maxProperties": 0}, 1, False)]
)
def test_a_default_is_filled_only_where_that_changes_no_verdict(project, more, default, is_filled):
    [field] = ir.object_of(types(read(project, record(count={**WHOLE, "default": default}) | more))["Order"]).fields
    assert (field.default is not None) == is_filled


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"$schema": "http://json-schema.org/draft-04/schema#", "minimum": 1, "exclusiveMinimum": True}, 2, 1),
        ({"items": [TEXT], "additionalItems": False}, ["a"], ["a", "b"]),
        (
            {
                "$schema": "http://json-schema.org/draft-07/schema",
                "$ref": "#/definitions/a",
                "maxLength": 0,
                "definitions": {"a": TEXT},
            },
            "a",
            1,
        ),
        ({"$ref": "#/components/a", "components": {"a": TEXT}}, "a", 1),
    ],
)
def test_earlier_drafts(project, schema, good, bad):
    result = read(project, schema)
    assert (accepts(result, "Order", good), accepts(result, "Order", bad)) == (True, False)


@pytest.mark.parametrize("head", [{}, {"$id": "https://schemas.example/shop/order.json"}])
def test_references_to_files_beside_it(project, head):
    project.write("common/money.json", json.dumps({"$defs": {"Amount": WHOLE, "Back": {"$ref": "../order.json"}}}))
    project.write("my address.json", json.dumps(record(town=TEXT)))
    schema = record(
        total={"$ref": "common/money.json#/$defs/Amount"},
        to={"$ref": "my%20address.json"},
        again={"$ref": "common/money.json#/$defs/Back"},
    )
    result = read(project, head | schema, ["order.json", "my address.json"])
    modules = {definition.name: definition.module for definition in result.contract.definitions}
    assert modules == {"Order": "order", "Amount": "money", "Back": "money", "MyAddress": "my_address"}
    assert not accepts(result, "Order", {"again": {"to": {"town": 1}}})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_an_editor_saves_it(project, encoding):
    (project.root / "saved.json").write_bytes(json.dumps(TEXT, indent=1).replace("\n", "\r\n").encode(encoding))
    assert types(contractc.compile("saved.json", root=project.root)) == {"Saved": ir.String()}


def test_a_folder_does_not_give_its_json_files(project):
    project.write("app/package.json", "{}")
    project.write("app/json.py", "import enum\nclass Size(enum.Enum):\n    S = 1")
    project.write("app/__init__.py", "")
    assert [list(types(contractc.compile(source, root=project.root))) for source in ("app", "app.json")] == [
        ["Size"]
    ] * 2


def nested(depth):
    return {"items": nested(depth - 1)} if depth else TEXT


def doubling(size):
    """Each level refers to the next one twice."""

    def level(at):
        return {"anyOf": [{"$ref": f"#/$defs/d{at + 1}", "required": [f"{side}{at}"]} for side in "ab"]}

    return {"$ref": "#/$defs/d0", "$defs": {**{f"d{at}": level(at) for at in range(size)}, f"d{size}": record(a=TEXT)}}


@pytest.mark.parametrize(
    ("schema", "code", "message"),
    [
        (record(a={"type": "strng"}), "schema/invalid", "At `#/properties/a/type`.*Did you mean `string`"),
        (
            record(**{"a/b": {"required": True}}),
            "schema/invalid",
            "At `#/properties/a~1b/required`.*list of property names",
        ),
        (record(a="string"), "schema/invalid", "At `#/properties/a`: a schema is an object"),
        ({"anyOf": [{}, {"minLength": -1}]}, "schema/invalid", "At `#/anyOf/1/minLength`"),
        ({"pattern": "("}, "schema/invalid", "At `#/pattern`.*not a regular expression"),
        (
            {"$ref": "#/$defs/Adress", "$defs": {"Address": {}}},
            "schema/reference",
            r"At `#/\$ref`.*Did you mean `Address`",
        ),
        ({"$ref": "#nowhere"}, "schema/reference", "no anchor `nowhere`"),
        ({"$ref": "ordr.json"}, "schema/reference", "no file `ordr.json`. Did you mean `order.json`"),
        ({"anyOf": [{"$ref": "#"}]}, "schema/reference", "leads back to itself"),
        ({"$ref": "https://schemas.example/a.json"}, "schema/remote", "nothing is ever fetched"),
        ('{"type": "string", // why\n}', "source/syntax", "JSON has no comments"),
        ('{"type": "string", "type": "null"}', "source/syntax", "the key `type` twice"),
        ('{"minimum": NaN}', "source/syntax", "no finite number"),
        ("", "source/syntax", "not valid JSON"),
        ({"name": "shop", "version": "1"}, "source/kind", "neither a JSON Schema nor a list of tools"),
        ({"openapi": "3.1.0"}, "source/kind", "name `module:app`"),
        ("7", "schema/invalid", "a schema is an object"),
        (nested(65), "limit/depth", "more than 64 deep"),
        pytest.param("[" * 100_000, "limit/depth", "nests more than", id="brackets"),
        (doubling(30), "limit/size", "combine in too many ways"),
    ],
)
def test_a_broken_schema_is_told_where(project, schema, code, message):
    with pytest.raises(contractc.CompileError, match=message) as caught:
        read(project, schema)
    assert caught.value.diagnostics[0].code == code


def test_the_deepest_schema_compiles(project):
    assert read(project, {"type": "array", **nested(64)}, emit=["zod", "python", "jsonschema"]).diagnostics == ()


def test_a_pattern_that_cannot_run_only_widens_and_names_its_line(project):
    odd = {"pattern": r"(?=a)\p{L}"}
    result = read(project, record(a=TEXT, b=odd, c={"not": odd}))
    assert {(found.code, found.subject, found.span.line) for found in result.diagnostics} == {
        ("loss/pattern", "Order.b", 7), ("loss/pattern", "Order.c", 10),
    }  # fmt: skip
    assert accepts(result, "Order", {"b": "1", "c": "1"})


@pytest.mark.parametrize("step", [1, -1])
def test_the_opposite_of_such_a_pattern_is_not_relied_on_in_any_order(project, step):
    odd, refuses = {"items": {"pattern": r"(?=a)\p{L}"}}, {"not": {"anyOf": [{"$ref": "#/$defs/Odd"}]}}
    result = read(project, {"$defs": dict([("Odd", odd), ("Other", refuses)][::step])})
    assert {found.subject for found in result.diagnostics} == {"Odd", "Other"}
    assert accepts(result, "Other", ["1"])


PLACE = {"$defs": {"Place": record(town=TEXT)}}
TOOLS = [
    {
        "name": "find_place",
        "description": "Find a place.",
        "inputSchema": {
            **record(near={"$ref": "#/$defs/Place"}),
            "required": ["near"],
            "title": "find_placeArguments",
            **PLACE,
        },
        "outputSchema": {**record(result={"$ref": "#/$defs/Place"}), **PLACE},
        "annotations": {"readOnlyHint": True},
    },
    {"name": "ping", "inputSchema": {"type": "object", **PLACE}},
]


@pytest.mark.parametrize("reply", [TOOLS, {"tools": TOOLS}, {"jsonrpc": "2.0", "id": 1, "result": {"tools": TOOLS}}])
def test_a_saved_list_of_tools(project, reply):
    result = read(project, reply, emit=["tools", "zod", "python"])
    assert (types(result).keys(), result.diagnostics) == ({"FindPlaceArgs", "FindPlaceResult", "PingArgs", "Place"}, ())
    find, ping = json.loads(result.files["tools"]["mcp.json"])
    assert (find["description"], find["annotations"], find["inputSchema"]["required"]) == (
        "Find a place.",
        {"readOnlyHint": True},
        ["near"],
    )
    assert "outputSchema" in find
    assert "outputSchema" not in ping


def test_the_config_applies_to_listed_tools(project):
    [tool] = read(
        project, TOOLS, "order.json:ping", tools={"ping": {"cluster": "net", "is_interrupt": True}}
    ).contract.tools
    assert (tool.full_name, tool.is_interrupt) == ("net.ping", True)
    with pytest.raises(contractc.CompileError, match="`hidden`, which needs a Python function"):
        read(project, TOOLS, tools={"ping": {"hidden": ["a"]}})


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"name": "x"}, "At `#/tools/2`: a tool is an object with"),
        ({"name": "x", "inputSchema": TEXT}, "At `#/tools/2/inputSchema`.*must be an object"),
        ({"name": "../x", "inputSchema": {}}, "cannot be a tool's name"),
        (TOOLS[1], "Two tools are called `ping`"),
    ],
)
def test_a_broken_tool_is_told_where(project, entry, message):
    with pytest.raises(contractc.CompileError, match=message):
        read(project, {"tools": [*TOOLS, entry]})


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        (record(n={"type": "integer", "format": "int32"}), {"n": 1}, {"n": ""}),
        ({"type": "object", "propertyNames": {"enum": ["a", "b"]}}, {"a": 1}, {"c": 1}),
        (
            {
                "type": "object",
                "propertyNames": {"$ref": "#/$defs/Key"},
                "$defs": {"Key": {**TEXT, "enum": ["a", "b"]}},
            },
            {"a": 1},
            {"c": 1},
        ),
        (
            record(id={**TEXT, "format": "uuid"}, name=TEXT)
            | {"oneOf": [{"required": ["id"]}, {"required": ["name"]}]},
            {"id": "00000000-0000-4000-8000-000000000000"},
            {"id": "00000000-0000-4000-8000-000000000000", "name": ""},
        ),
    ],
)
def test_an_everyday_schema_reaches_every_target_without_a_word(project, schema, good, bad):
    result = read(project, schema, emit=["zod", "python", "jsonschema", "pydantic"])
    assert not result.diagnostics
    assert (accepts(result, "Order", good), accepts(result, "Order", bad)) == (True, False)
