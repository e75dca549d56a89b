"""What the TypeScript registry has for a model's calls: JSON Schemas, providers' names, and streaming arguments."""

import json

import pytest

import contractc
from contractc import samples
from contractc_emitters import tools, zod
from contractc_emitters.jsonschema.walking import every
from tests.emitters.tools.test_providers import PROVIDERS, Emitted, case, corpus, lowered
from tests.support.agreement import CASES
from tests.support.runtimes import NODE_MODULES, check_typescript, link_node_modules, run, run_typescript, write_tree
from tests.support.zod import STRICTEST

SOURCE = """
from typing import Annotated, Any, Literal
from pydantic import AliasChoices, BaseModel, ConfigDict, Field
import contractc

class Card(BaseModel):
    kind: Literal["card"]
    number: str

class Cash(BaseModel):
    kind: Literal["cash"]
    coins: list[int]

class Note(BaseModel):
    model_config = ConfigDict(extra="allow")
    replies: list["Note"] = []

@contractc.tool(cluster="shop")
def pay(
    to: Annotated[str, Field(min_length=5, validation_alias=AliasChoices("to", "payee"))],
    how: Annotated[Card | Cash, Field(discriminator="kind")],
    speed: Literal["slow", "fast"] = "slow",
    at: tuple[int, str] | None = None,
    note: Note | None = None,
    data: Any = None,
) -> None: ...
"""

TYPED = """
import { parsePartialToolArgs, type tools } from "./index";

const parsed = parsePartialToolArgs("shop.pay", "{");
if (parsed.success) {
  const { to, how, speed, at, note } = parsed.data;
  const seen: [string?, ("slow" | "fast")?, number?, number?] = [to ?? "", speed ?? "slow", at?.[0] ?? 0];
  if (how?.kind === "cash") seen[3] = how.coins?.length ?? note?.replies?.[0]?.replies?.length ?? 0;
  // @ts-expect-error It may be yet to come.
  to.length;
}
export const empty: tools.PartialArgs<"shop.pay"> = { how: {}, at: [] };
// @ts-expect-error That is not one of the values.
export const wrong: tools.PartialArgs<"shop.pay"> = { speed: "fa" };
"""

PARTIAL = """
import { parsePartialToolArgs } from "./index";
const outcomes = input.map((sent) => parsePartialToolArgs("shop_pay", sent));
console.log(JSON.stringify(outcomes.map((one) => (one.success ? one.data : one.issues[0].code))));
"""


@pytest.fixture(scope="module")
def offered(tmp_path_factory):
    compiled = contractc.compile(CASES / "tools_dialects.py", emit=["zod", "tools"])
    return write_tree(tmp_path_factory.mktemp("offered"), compiled.files["zod"]), compiled.files["tools"]


@pytest.fixture
def shop(project):
    project.write("shop.py", SOURCE)
    return write_tree(project.root / "web", contractc.compile("shop.py", root=project.root, emit="zod").files["zod"])


def test_the_schemas_are_those_of_the_tools_target(offered):
    folder, files = offered
    found = run_typescript(folder, 'import { toolSchemas } from "./index"; console.log(JSON.stringify(toolSchemas));')
    wanted = [{key: tool[key] for key in tool if key.endswith("Schema")} for tool in json.loads(files["mcp.json"])]
    assert list(found) == [tool.full_name for tool in case().tools]
    assert list(found.values()) == wanted


@pytest.mark.parametrize("layout", ["module", "single"])
def test_a_bundle_has_only_the_tables_that_it_uses(tmp_path, layout):
    link_node_modules(write_tree(tmp_path, zod.EMITTER.emit(case(), zod.Options(layout=layout)).files))

    def held(names):
        flags = ["--bundle", "--format=esm", "--loader=ts", "--external:zod", "--external:zod/*"]
        bundle = run(
            NODE_MODULES / ".bin" / "esbuild", *flags, cwd=tmp_path, stdin=f'export {{ {names} }} from "./index";'
        )
        return [word for word in ("inputSchema", "toolShapes", "readJsonStart", "readAsMeant") if word in bundle]

    assert held("tools, parseToolArgs, findToolName") == []
    assert held("toolSchemas") == ["inputSchema"]
    assert held("parsePartialToolArgs") == ["toolShapes", "readJsonStart"]


def test_every_providers_spelling_is_found(offered):
    spelled = {seen: one["tool"] for name in PROVIDERS for seen, one in Emitted(case(), name).calls["tools"].items()}
    script = """
    import { findToolName, isToolName, parseToolArgs } from "./index";
    const verdict = (name) => parseToolArgs(name, 1).issues[0].code;
    console.log(JSON.stringify(input.map((name) => [findToolName(name) ?? null, isToolName(name), verdict(name)])));
    """
    strangers = ["constructor", "__proto__", ""]
    assert any(seen != real.replace(".", "_") != real for seen, real in spelled.items())
    assert run_typescript(offered[0], script, [*spelled, *strangers]) == [
        *([real, seen == real, "invalid_type"] for seen, real in spelled.items()),
        *[[None, False, "unknown_tool"]] * 3,
    ]


def with_nulls(value, keys):
    """As a strict model sends it, give or take: with null for keys that were left out."""
    if isinstance(value, list):
        return [with_nulls(item, keys) for item in value]
    if isinstance(value, dict):
        return dict.fromkeys(keys) | {key: with_nulls(item, keys) for key, item in value.items()}
    return value


def examples(contract, tool):
    sampler = samples.Sampler(contract.by_id)
    try:
        return [sampler.least(tool.args), sampler.natural(tool.args)]
    except samples.NoExample:
        return []


def test_restoring_a_call_agrees_with_python(offered):
    files = [(case(), Emitted(case(), dialect).calls) for dialect in ("openai", "anthropic")]
    files += [(corpus(), each.calls) for each in lowered("openai").values()]
    calls = []
    for number, (contract, file) in enumerate(files):
        for name, entry in file["tools"].items():
            parts = list(every(entry.get("shape", {})))
            omitted = sorted({key for part in parts for key in part.get("x-omit", ())})
            respelled = {key: 1 for part in parts for key in part.get("x-keys", ())}
            tool = next(tool for tool in contract.tools if tool.full_name == entry["tool"])
            for value in examples(contract, tool):
                calls += [(number, name, value | respelled), (number, name, with_nulls(value, omitted))]
    script = """
    import { restoreCall } from "./index";
    const restored = input.calls.map(([file, name, args]) => Object.values(restoreCall(input.files[file], name, args)));
    try { restoreCall(input.files[0], "constructor", {}); } catch (error) { restored.push(String(error)); }
    console.log(JSON.stringify(restored));
    """
    *found, unknown = run_typescript(offered[0], script, {"files": [file for _, file in files], "calls": calls})
    wanted = [list(tools.restore_call(files[number][1], name, value)) for number, name, value in calls]
    assert found == wanted
    assert sum(call[2] != restored[1] for call, restored in zip(calls, wanted, strict=True)) > 100
    assert unknown == "RangeError: Unknown tool: constructor"


def test_streaming_arguments(shop):
    rows = [
        ("", {}),
        (None, {}),
        ('{"t', {}),
        ('{"to": ', {}),
        ('{"to": "A', {"to": "A"}),
        ('{"payee": "A\\u00', {"to": "A"}),
        ('{"to": "A\\\\\\ud83d', {"to": "A\\"}),
        ('{"speed": "fa', {}),
        ('{"speed": "fast', {"speed": "fast"}),
        ('{"how": {"kind": "ca', {"how": {}}),
        ('{"how": {"coins": [1, 25', {"how": {"coins": [1]}}),
        ('{"how": {"kind": "cash", "number": "1", "coins": [1, 25,', {"how": {"kind": "cash", "coins": [1, 25]}}),
        ('{"at": nul', {}),
        ('{"at": null', {"at": None}),
        ('{"note": {"replies": [{"__proto__": [tr', {"note": {"replies": [{"__proto__": []}]}}),
        ({"to": 1, "at": [1, 2], "speed": "fa", "other": 1, "data": {"a": 1}}, {"at": [1], "data": {"a": 1}}),
        *((bad, "unreadable") for bad in ("hello", "[", "[]", '{"to" 1,', '{"to": "\\uZZ", "a', "{}}", 1, [])),
        ('{"note": ' + '{"replies": [' * 50_000, "unreadable"),
    ]
    assert run_typescript(shop, PARTIAL, [sent for sent, _ in rows]) == [wanted for _, wanted in rows]

    whole = {"to": 'A "b" \\ 😀 {', "how": {"kind": "card", "number": "1"}, "data": [-1.5e-9, True, {"é": [[], {}]}]}
    for text in (json.dumps(whole), json.dumps(whole, indent=1, ensure_ascii=False)):
        steps = run_typescript(shop, PARTIAL, [text[:end] for end in range(len(text) + 1)])
        assert all(whole["to"].startswith(step.get("to", "")) for step in steps)
        assert steps[-1] == whole
    check_typescript(write_tree(shop, {"typed.ts": TYPED}), **STRICTEST)
