"""The providers' SDKs are the oracles. No API is called."""

import copy
import json
import re
from dataclasses import replace
from functools import cache

import anthropic
import jsonschema_rs
import pytest
from anthropic.types import ToolParam
from google.genai import types as genai
from openai.lib._pydantic import _ensure_strict_json_schema
from openai.types.chat import ChatCompletionFunctionToolParam
from openai.types.responses import FunctionToolParam
from pydantic import TypeAdapter

import contractc
from contractc import ir, reference, samples
from contractc_emitters.jsonschema.walking import every, targets
from contractc_emitters.tools import Options, emit, restore_call
from tests.support.agreement import CASES
from tests.support.runtimes import run_typescript

PROVIDERS = ["openai", "openai-responses", "anthropic", "gemini"]


class Emitted:
    def __init__(self, contract, dialect, strict=None):
        output = emit(contract, Options(dialect, strict))
        self.definitions = json.loads(output.files[f"{dialect}.json"])
        self.calls = json.loads(output.files[f"{dialect}.calls.json"])
        self.diagnostics = output.diagnostics
        self.tools = {tool["name"]: tool for tool in (each.get("function", each) for each in self.definitions)}
        keys = ("parameters", "input_schema", "parametersJsonSchema")
        self.schemas = {name: next(tool[k] for k in keys if k in tool) for name, tool in self.tools.items()}
        self.strict = {name: self.schemas[name] for name, tool in self.tools.items() if tool.get("strict")}

    def said(self, code):
        return {found.subject: found.message for found in self.diagnostics if found.code == code}


@cache
def case():
    return contractc.compile(CASES / "tools_dialects.py").contract


@cache
def corpus():
    """For each type of the test corpus, a tool that takes it, once required and once not."""
    contract = contractc.compile(sorted(CASES.glob("case_*.py")), view="input").contract
    holders, tools = [], []
    for each in contract.definitions:
        fields = (ir.Field("value", "value", ir.Ref(each.id)), ir.Field("more", "more", ir.Ref(each.id), False))
        holders.append(ir.Definition(f"{each.id}()", "", f"Takes{each.name}", "", "", ir.Object(fields), ("input",)))
        tools.append(ir.Tool(each.name, None, "", ir.Ref(holders[-1].id), ir.Null()))
    return ir.Contract((*contract.definitions, *holders), tuple(tools))


@cache
def lowered(dialect):
    """Each tool alone, so that a request's limits do not hide it."""
    contract = corpus()
    return {tool: Emitted(replace(contract, tools=(tool,)), dialect, True) for tool in contract.tools}


def strict_schemas(dialect):
    schemas = [schema for each in lowered(dialect).values() for schema in each.strict.values()]
    assert len(schemas) > len(lowered(dialect)) / 2
    return [*schemas, *Emitted(case(), dialect, True).strict.values()]


def from_source(project, source, dialect, strict=None):
    return Emitted(project.compile(source, functions=True).contract, dialect, strict)


@pytest.mark.parametrize(
    ("dialect", "envelope"),
    [("openai", ChatCompletionFunctionToolParam), ("openai-responses", FunctionToolParam), ("anthropic", ToolParam)],
)
@pytest.mark.parametrize("strict", [True, False])
def test_the_sdk_keeps_every_key_of_the_envelope(dialect, envelope, strict):
    emitted = Emitted(case(), dialect, strict)
    assert TypeAdapter(list[envelope]).validate_python(emitted.definitions) == emitted.definitions
    assert bool(emitted.strict) == strict


def test_gemini_reads_the_declarations():
    definitions = Emitted(case(), "gemini").definitions
    tool = genai.Tool.model_validate({"functionDeclarations": definitions})
    assert tool.model_dump(by_alias=True, exclude_none=True) == {"functionDeclarations": definitions}


def test_strict_is_the_default_for_openai_alone():
    assert [bool(Emitted(case(), dialect).strict) for dialect in PROVIDERS] == [True, True, False, False]


def test_openai_finds_nothing_to_change(tmp_path):
    schemas = strict_schemas("openai")
    for schema in schemas:
        other = copy.deepcopy(schema)
        assert _ensure_strict_json_schema(other, path=(), root=other) == schema
        for inner in every(schema):  # What the SDKs let through, and the API does not.
            assert inner.keys() & {"type", "anyOf", "$ref"} and not inner.keys() & {"oneOf", "default", "minLength"}
            assert "$ref" not in inner or len(inner) == 1
            assert not re.search(r"\(\?<?[=!]", inner.get("pattern", ""))
    script = """
        import { toStrictJsonSchema } from "openai/lib/transform";
        console.log(JSON.stringify(input.map((schema) => {
          try { toStrictJsonSchema(schema); return null; } catch (error) { return String(error); }
        })));
    """
    *verdicts, on_a_map = run_typescript(tmp_path, script, [*schemas, Emitted(case(), "openai").schemas["label"]])
    assert on_a_map and not list(filter(None, verdicts))


def test_anthropic_finds_nothing_to_move():
    def comparable(schema):
        """The SDK demotes `pattern` and `default`, which the API takes, and drops a type beside an enum."""
        schema = copy.deepcopy(schema)
        for inner in every(schema):
            for keyword in ("pattern", "default", "type" if "enum" in inner else ""):
                inner.pop(keyword, None)
        return schema

    for schema in map(comparable, strict_schemas("anthropic")):
        assert anthropic.transform_schema(schema) == schema


def test_gemini_gets_only_the_keywords_that_it_lists():
    listed = "$defs $ref type format description enum items prefixItems minItems maxItems minimum maximum anyOf"
    listed = {*listed.split(), "properties", "additionalProperties", "required"}
    for each in lowered("gemini").values():
        for inner in every(*each.schemas.values()):
            assert inner.keys() <= listed and isinstance(inner.get("type", ""), str)
    emitted = Emitted(case(), "gemini")
    assert emitted.schemas["kg.match"]["$defs"]["Group"]["required"] == ["kind"]
    assert "Group.parts" in emitted.said("loss/constraint")
    assert emitted.schemas["kg.search"]["properties"]["limit"]["minimum"] == 1


def as_sent(value, schema, table):
    """Every way to write a value under a strict schema: null for what is left out, and no undeclared keys."""
    if "$ref" in schema:
        yield from as_sent(value, table[schema["$ref"]], table)
    elif "anyOf" in schema:
        for member in schema["anyOf"]:
            yield from as_sent(value, member, table)
    elif isinstance(value, dict) and "properties" in schema and value.keys() <= schema["properties"].keys():
        yield {key: fitting(value.get(key), child, table) for key, child in schema["properties"].items()}
    elif isinstance(value, list) and "items" in schema:
        yield [fitting(item, schema["items"], table) for item in value]


def fitting(value, schema, table):
    root = json.loads(json.dumps(schema | {"$defs": {k.split("/")[-1]: v for k, v in table.items() if k != "#"}}))
    return next((sent for sent in as_sent(value, schema, table) if jsonschema_rs.is_valid(root, sent)), value)


def test_what_openai_may_send_is_restored_to_valid_arguments():
    definitions, tried = corpus().by_id, 0
    for tool, emitted in lowered("openai").items():
        for name, schema in emitted.strict.items():
            try:
                arguments = samples.Sampler(definitions).least(tool.args)
            except samples.NoExample:
                continue
            sent = fitting(arguments, schema, targets(schema))
            if jsonschema_rs.is_valid(schema, sent):  # Not so where a strict schema offers only one spelling.
                tried += 1
                real, restored = restore_call(emitted.calls, name, sent)
                assert real == tool.full_name and reference.issues(tool.args, restored, definitions) == []
    assert tried > 0.9 * sum(len(each.strict) for each in lowered("openai").values())


@pytest.mark.parametrize("dialect", ["mcp", "gemini"])
def test_a_schema_that_is_not_strict_refuses_no_example(dialect):
    contract = corpus()
    definitions = json.loads(emit(contract, Options(dialect)).files[f"{dialect}.json"])
    for tool, definition in zip(contract.tools, definitions, strict=True):
        try:
            value = samples.example(tool.args, contract.by_id)
        except samples.NoExample:
            continue
        schema = definition.get("inputSchema") or definition["parametersJsonSchema"]
        assert jsonschema_rs.is_valid(schema, value, validate_formats=dialect == "mcp"), (tool.name, value)


def test_nulls_are_removed_at_any_depth_and_real_ones_stay():
    emitted = Emitted(case(), "openai")
    sent = {
        "query": "q",
        "limit": None,
        "windows": [{"start": None, "stop": None}],
        "filter": {"kind": "range", "weight": None},
        "priority": None,
    }
    before = copy.deepcopy(sent)
    assert jsonschema_rs.is_valid(emitted.schemas["kg_search"], sent)
    assert restore_call(emitted.calls, "kg_search", sent) == (
        "kg.search",
        {"query": "q", "windows": [{"stop": None}], "filter": {"kind": "range", "weight": None}},
    )
    assert sent == before
    leaves = [{"kind": "text", "weight": None}, {"kind": "range", "weight": None}]
    group = {"kind": "group", "label": None, "parts": [{"kind": "group", "label": "x", "parts": leaves}]}
    assert restore_call(emitted.calls, "kg_match", {"group": group})[1]["group"] == {
        "kind": "group",
        "parts": [{"kind": "group", "label": "x", "parts": [{"kind": "text"}, leaves[1]]}],
    }


def test_restoring_leaves_bad_arguments_to_validation():
    calls = Emitted(case(), "openai").calls
    wrong = {"query": None, "windows": "all", "other": None}
    assert restore_call(calls, "kg_search", wrong) == ("kg.search", wrong)
    with pytest.raises(LookupError, match=r"kg\.search"):
        restore_call(calls, "kg.search", {})


def test_a_null_that_some_member_really_takes_stays(project):
    source = """
        from pydantic import BaseModel
        class A(BaseModel):
            x: int = 1
        class B(BaseModel):
            x: str | None
        def pick(one: A | B): ...
    """
    assert restore_call(from_source(project, source, "openai").calls, "pick", {"one": {"x": None}})[1] == {
        "one": {"x": None}
    }


def test_a_refused_constraint_moves_into_the_description():
    emitted = Emitted(case(), "anthropic", True)
    assert emitted.schemas["kg_search"]["properties"]["limit"] == {
        "description": "How many hits to give.\nAbove 0.\nAt most 100.",
        "type": "integer",
        "default": 20,
    }
    guests = emitted.schemas["book"]["properties"]["guests"]
    assert (guests["minItems"], guests["description"]) == (1, "At least 2 items.\nAt most 5 items.")
    assert {"kg.search.limit", "book.guests", "Window.start"} <= emitted.said("loss/constraint").keys()
    assert "kg.search.limit" not in Emitted(case(), "openai").said("loss/constraint")


def test_a_tool_that_cannot_be_strict_says_why():
    emitted = Emitted(case(), "anthropic", True)
    reasons = emitted.said("tools/not-strict")
    assert reasons.keys() == {"label", "kg.match"} and emitted.tools.keys() - emitted.strict == {"label", "kg_match"}
    assert "`label.tags` is a dictionary" in reasons["label"] and "recursive" in reasons["kg.match"]
    assert emitted.schemas["label"]["properties"]["tags"]["additionalProperties"] == {"type": "integer"}


@pytest.mark.parametrize(
    ("parameters", "reason"),
    [
        ("value: list[Any]", "`f.value` takes any value"),
        ("**rest: int", "`f` takes keys that it does not declare"),
        ("value: " + "list[" * 10 + "int" + "]" * 10, "11 levels of nesting, over the limit of 10"),
        ("value: Literal[*range(1001)]", "1,001 enum values"),
        ("value: Literal[*(f'{n:060}' for n in range(251))]", "15,060 characters in an enum"),
    ],
)
def test_what_openai_cannot_take_strictly(project, parameters, reason):
    emitted = from_source(project, f"from typing import Any, Literal\ndef f({parameters}): ...", "openai")
    assert emitted.tools["f"]["strict"] is False and reason in emitted.said("tools/not-strict")["f"]


def test_a_shared_type_keeps_its_reference_where_inlining_passes_a_limit(project):
    source = """
        import enum
        Code = enum.Enum("Code", {f"c{n}": f"c{n}" for n in range(400)})
        def route(a: Code, b: Code, c: Code): ...
    """
    assert list(from_source(project, source, "openai").strict["route"]["$defs"]) == ["Code"]


@pytest.mark.parametrize(
    ("parameters", "fitting_tools", "reason"),
    [("a: int", 20, "21 tools"), ("a: int = 0, b: int = 0", 12, "26 optional"), ("a: int | None", 16, "17 parameters")],
)
def test_anthropic_limits_are_summed_over_the_request(project, parameters, fitting_tools, reason):
    emitted = from_source(project, "".join(f"def f{n:02}({parameters}): ...\n" for n in range(21)), "anthropic", True)
    assert len(emitted.strict) == fitting_tools and reason in emitted.said("tools/not-strict")["f20"]


@pytest.mark.parametrize(("choice", "is_doubtful"), [('5" disk', True), ("two\nlines", True), ("it's a \\", False)])
def test_a_choice_that_openai_is_reported_to_refuse_stays_with_a_warning(project, choice, is_doubtful):
    source = f"from typing import Literal\ndef f(sizes: list[Literal['a', {choice!r}]]): ..."
    emitted = from_source(project, source, "openai")
    assert emitted.strict["f"]["properties"]["sizes"]["items"]["enum"] == ["a", choice]
    assert (json.dumps(choice) in emitted.said("tools/limit").get("f", "")) == is_doubtful
    assert not from_source(project, source, "openai", strict=False).diagnostics
    assert not from_source(project, source, "anthropic", strict=True).diagnostics


@pytest.mark.parametrize("strict", [True, False])
def test_more_tools_than_openai_is_reported_to_take_stay_with_a_warning(project, strict):
    contract = project.compile("".join(f"def f{n}(): ...\n" for n in range(129)), functions=True).contract
    emitted = Emitted(contract, "openai", strict)
    assert len(emitted.tools) == 129 and "over 128 tools, and there are 129" in emitted.said("tools/limit")[None]
    assert not Emitted(replace(contract, tools=contract.tools[1:]), "openai", strict).diagnostics


def test_gemini_takes_a_name_of_128_characters():
    contract = replace(case(), tools=tuple(replace(case().tools[-1], name="x" * n, cluster=None) for n in (128, 129)))
    assert list(Emitted(contract, "gemini").said("tools/renamed")) == ["x" * 129]


@pytest.mark.parametrize("dialect", PROVIDERS)
def test_names_are_legal_distinct_and_lead_back(dialect):
    names = ["a.b", "a_b", "a:b", "搜索", "查找", "1st", "x" * 200, "x" * 201]
    contract = replace(case(), tools=tuple(replace(case().tools[-1], name=name) for name in names))
    emitted = Emitted(contract, dialect)
    legal = {"anthropic": r"[\w-]{1,128}", "gemini": r"[A-Za-z_][\w.:-]{0,127}"}.get(dialect, r"[\w-]{1,64}")
    assert all(re.fullmatch(legal, name, re.ASCII) for name in emitted.tools) and "a_b" in emitted.tools
    assert [restore_call(emitted.calls, name, {})[0] for name in emitted.tools] == names


@pytest.mark.parametrize("strict", [True, False])
def test_anthropic_keys_are_respelled_and_restored(strict):
    emitted = Emitted(case(), "anthropic", strict)
    assert list(emitted.schemas["fetch"]["properties"]) == ["_id", "url"] and "anyOf" not in emitted.schemas["fetch"]
    assert restore_call(emitted.calls, "fetch", {"_id": "a", "url": None}) == ("fetch", {"$id": "a", "url": None})


def test_options_on_the_command_line(project):
    sets = ["--set", "tools.dialect=anthropic", "--set", "tools.strict=true"]
    project.write("shop.py", "def buy(count: int): ...")
    assert project.run("compile", "shop.py:buy", "--emit", "tools=out", *sets).status == 0
    assert json.loads((project.root / "out" / "anthropic.json").read_bytes())[0]["strict"] is True
    assert project.run("check", "shop.py:buy", "--emit", "tools=out", *sets).status == 0
