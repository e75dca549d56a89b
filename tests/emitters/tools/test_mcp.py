import json
import re

import jsonschema_rs
import pytest
from mcp.shared.tool_name_validation import validate_tool_name
from mcp_types import _v2025_11_25, _v2026_07_28

import contractc
from tests.support.agreement import CASES


def definitions(result):
    return {tool["name"]: tool for tool in json.loads(result.files["tools"]["mcp.json"])}


def accepts(schema, value):
    return jsonschema_rs.validator_for(schema, validate_formats=True).is_valid(value)


@pytest.fixture(scope="module")
def result():
    return contractc.compile(CASES / "tools_dialects.py", emit="tools")


@pytest.fixture(scope="module")
def tools(result):
    return definitions(result)


@pytest.mark.parametrize("revision", [_v2025_11_25, _v2026_07_28])
def test_the_sdk_reads_every_definition_whole(tools, revision):
    for tool in tools.values():
        assert revision.Tool.model_validate(tool).model_dump(by_alias=True, exclude_unset=True) == tool
        assert validate_tool_name(tool["name"]).is_valid


def test_a_definition(result, tools):
    search = tools["kg.search"]
    assert list(result.files["tools"]) == ["mcp.json"]
    assert search["description"] == "Search the graph."
    assert list(search["inputSchema"]["properties"]) == ["query", "limit", "windows", "filter", "priority"]
    assert search["annotations"] == {"readOnlyHint": True}
    assert search["_meta"]["contractc/tool"] == {
        "name": "search",
        "cluster": "kg",
        "is_interrupt": False,
        "needs_data_proxy": True,
        "metadata": {"team": "graph"},
    }
    window = search["inputSchema"]["properties"]["windows"]["items"]
    assert "stop >= start" in window["description"] and "stop is before start" in window["description"]


def test_only_an_object_result_has_an_output_schema(tools):
    assert [name for name, tool in tools.items() if "outputSchema" in tool] == ["fetch", "kg.search"]
    hit = {"id": "0" * 8 + "-0000" * 3 + "-" + "0" * 12, "seen": "2024-02-29T09:30:00"}
    assert accepts(tools["kg.search"]["outputSchema"], hit)
    assert not accepts(tools["kg.search"]["outputSchema"], hit | {"seen": "soon"})


def test_a_rule_on_the_arguments_holds_with_no_union_at_the_root(tools):
    schema = tools["fetch"]["inputSchema"]
    assert not schema.keys() & {"anyOf", "oneOf", "allOf", "not"}
    assert accepts(schema, {"url": "u"}) and not accepts(schema, {"url": None})


def test_a_shortened_pattern_accepts_more_and_says_so(result, tools):
    code = tools["book"]["inputSchema"]["properties"]["code"]
    assert len(json.dumps(code)) < 200 and r"^\w+-\d{3}$" in code["description"]
    assert [accepts(code, text) for text in ("a-123", "é-١٢٣", "a-12", "é")] == [True, True, False, True]
    shortened = {found.subject for found in result.diagnostics if found.code == "loss/compact"}
    assert shortened == {"book.code"}


def test_preconditions_are_in_the_description():
    result = contractc.compile(CASES / "graph.contract", emit="tools")
    assert 'Requires:\n- `context.role == "admin"`' in definitions(result)["kg.reindex"]["description"]
    assert "kg.reindex" in {found.subject for found in result.diagnostics if found.code == "loss/clause"}


def test_an_illegal_name_comes_with_the_way_back(project):
    project.write("shop.py", "def café(size: int): ...")
    files = contractc.compile("shop.py:café", emit="tools").files["tools"]
    assert json.loads(files["mcp.calls.json"])["tools"] == {"cafe": {"tool": "café"}}


def test_bad_metadata_and_idle_options_are_reported(project):
    source = """
        import contractc
        @contractc.tool(metadata={"annotations": "safe", "_meta": {"acme/ui": "card"}})
        def ping(): ...
    """
    result = project.compile(source, emit="tools", options={"tools": {"strict": True}})
    assert {found.code for found in result.diagnostics} >= {"tools/metadata", "tools/option"}
    ping = definitions(result)["ping"]
    assert "annotations" not in ping and ping["_meta"]["acme/ui"] == "card"


def test_sources_without_tools(project):
    result = project.compile("import enum\nclass Size(enum.Enum):\n    S = 's'", emit="tools")
    assert (result.files["tools"], result.diagnostics[0].code) == ({"mcp.json": "[]\n"}, "tools/empty")


def test_a_changed_name_is_reported_unless_only_its_dots_changed(project):
    project.write("a.contract", "tool größe() -> int  tool 店.検索() -> int  tool kg.search() -> int")
    for dialect in ("mcp", "openai"):
        result = contractc.compile("a.contract", emit="tools", options={"tools": {"dialect": dialect}})
        said = {found.subject: found.message for found in result.diagnostics if found.code == "tools/renamed"}
        assert said.keys() == {"größe", "店.検索"} and "`grosse`" in said["größe"]
        assert re.search(r"_[0-9a-f]{8}`", said["店.検索"])


def test_a_date_and_time_is_carried_with_its_calendar(project):
    source = "from datetime import datetime\ndef book(at: datetime): ..."
    result = project.compile(source, functions=True, emit="tools")
    at = definitions(result)["book"]["inputSchema"]["properties"]["at"]
    assert result.diagnostics == ()
    assert all(accepts(at, text) for text in ("2024-02-29T09:30:00Z", "2024-12-31T23:59", "2000-02-29T00:00:00+02:00"))
    assert not any(accepts(at, text) for text in ("2023-02-29T09:30:00Z", "2024-13-01T00:00", "2024-01-01T24:00"))
