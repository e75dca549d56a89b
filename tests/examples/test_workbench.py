"""The example's backend, called over its HTTP API, against the files that are generated from it."""

import importlib
import json
import os
import re
import shutil
import subprocess
import sys

import jsonschema_rs
import pytest
from fastapi.testclient import TestClient

from tests.support.runtimes import NODE_MODULES, ROOT, run_typescript

EXAMPLE = ROOT / "examples" / "workbench"
CALLS = {
    "cases.escalate": {"key": "CASE-1038"},
    "cases.search": {},
    "charts.exposure": {},
    "charts.payments": {"key": "CASE-1042"},
    "kg.ownership": {"company": "eu.nl.tulip_trading"},
    "kg.search": {"query": "tulip"},
}
ANSWER = {"reason": "Five deposits in five days", "review_from": "2026-03-23", "review_until": "2026-04-03"}


@pytest.fixture(scope="module")
def api():
    """A backend of its own, with fresh data, whose modules no other test sees."""

    def loaded():
        return [name for name in sys.modules if name.partition(".")[0] in ("workbench", "host", "generated")]

    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(EXAMPLE)
        for name in loaded():
            patch.delitem(sys.modules, name)
        with TestClient(importlib.import_module("host.web").app) as client:
            yield client
        for name in loaded():
            del sys.modules[name]


def call(api, name, args=None, **more):
    return api.post("/api/calls", json={"name": name, "args": CALLS[name] if args is None else args, **more}).json()


def resume(api, waiting, answer):
    return api.post(f"/api/calls/{waiting['id']}/resume", json={"answer": answer}).json()


def codes(reply):
    return [violation["code"] for violation in reply["violations"]]


@pytest.fixture(scope="module")
def results(api):
    replies = {name: call(api, name) for name in CALLS}
    replies["cases.escalate"] = resume(api, replies["cases.escalate"], ANSWER)
    return {name: reply["result"] for name, reply in replies.items()}


def test_verify_finds_no_disagreement():
    command = [sys.executable, "-m", "contractc", "verify", "--examples=2"]
    env = {**os.environ, "NODE_PATH": str(NODE_MODULES)}
    done = subprocess.run(command, cwd=EXAMPLE, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "verify/no-sample" not in done.stderr


@pytest.mark.mcp_server
def test_zod_keeps_all_of_each_real_reply_and_refuses_a_drifted_one(api, results, tmp_path):
    shutil.copytree(EXAMPLE / "ui" / "src" / "generated", tmp_path / "generated")
    script = """
    import { parseToolInterrupt, parseToolResult, tools } from "./generated";
    console.log(JSON.stringify([
      Object.fromEntries(Object.keys(tools).map((name) => [name, parseToolResult(name, input.results[name]).data])),
      parseToolInterrupt("cases.escalate", input.payload).data,
      parseToolResult("cases.search", input.drifted).issues.map(({ path }) => path),
    ]));
    """
    payload, drifted = call(api, "cases.escalate")["payload"], call(api, "cases.search", drift=True)["result"]
    parsed = run_typescript(tmp_path, script, {"results": results, "payload": payload, "drifted": drifted})
    assert parsed == [results, payload, [["page", "items", 0, "severity"]]]
    assert results["cases.search"]["scanned"] == 4, "an undeclared key"
    assert [hit["score"] for hit in results["kg.search"]["result"]] == [0.31, 0.29, 0.22], "a list, as MCP wraps it"


@pytest.mark.mcp_server
def test_json_schemas_and_tool_definitions_fit_each_real_call(results):
    definitions = json.loads((EXAMPLE / "generated" / "tools" / "mcp.json").read_bytes())
    assert {definition["name"] for definition in definitions} == set(CALLS)
    for definition in definitions:
        name = definition["name"]
        stem = EXAMPLE / "generated" / "schemas" / name.replace(".", "/")
        jsonschema_rs.validate(json.loads(stem.with_suffix(".args.json").read_bytes()), CALLS[name])
        jsonschema_rs.validate(json.loads(stem.with_suffix(".result.json").read_bytes()), results[name])
        jsonschema_rs.validate(definition["inputSchema"], CALLS[name])
        jsonschema_rs.validate(definition["outputSchema"], results[name])


@pytest.mark.parametrize(
    ("name", "args", "expected"),
    [
        ("kg.search", {"query": "t"}, ["INVALID_ARGS"]),
        ("kg.ownership", {"company": "eu..nl"}, ["INVALID_ARGS"]),
        ("kg.ownership", {"company": "apac.sg.lantern"}, ["OUT_OF_REGION"]),
        ("kg.ownership", {"company": "us.nowhere"}, ["OUT_OF_REGION", "NO_SUCH_ENTITY"]),
        ("charts.payments", {"key": "CASE-0000"}, ["NO_SUCH_CASE"]),
        ("cases.escalate", {"key": "CASE-1017"}, ["NOT_OPEN"]),
    ],
)
def test_the_guard_refuses_a_bad_call(api, name, args, expected):
    assert codes(call(api, name, args)) == expected


def test_the_guard_asks_for_a_capability(api, monkeypatch):
    monkeypatch.setattr("host.calls.CAPABILITIES", [])
    assert codes(call(api, "cases.escalate")) == ["MISSING_CAPABILITY"]


@pytest.mark.mcp_server
def test_the_guard_holds_back_a_result_that_breaks_a_postcondition(api, monkeypatch):
    monkeypatch.setitem(sys.modules["workbench.data"].OWNERS["eu.nl.tulip_trading"], "eu.nl.subject_a", 26)
    assert codes(call(api, "kg.ownership")) == ["OVER_OWNED"]


@pytest.mark.parametrize("bad", [ANSWER | {"review_until": "2026-03-22"}, {}, None, "yes"])
def test_a_call_waits_until_it_has_a_valid_answer(api, bad):
    waiting = call(api, "cases.escalate", {"key": "CASE-1031"})
    assert set(codes(resume(api, waiting, bad))) == {"INVALID_ANSWER"}
    result = resume(api, waiting, ANSWER)["result"]
    assert (result["case"]["status"], result["escalation"]) == ("escalated", ANSWER)
    assert resume(api, waiting, ANSWER) == {"detail": "That call is not waiting for an answer."}


def test_only_a_flagged_tool_has_data_to_download(api):
    def download(name):
        return api.get(f"/api/calls/{call(api, name)['id']}/data.csv")

    assert download("charts.payments").text.splitlines()[:2] == ["day,euros", "2026-03-02,8200.00"]
    assert download("charts.exposure").status_code == download("cases.escalate").status_code == 404


def test_a_refusal_has_the_status_that_its_route_declares(api):
    assert api.post("/api/calls", json={"name": "kg.search"}).status_code == 403


def test_a_call_that_is_gone_says_so(api):
    for reply in (api.post("/api/calls/gone/resume", json={"answer": ANSWER}), api.get("/api/calls/gone/data.csv")):
        assert reply.status_code == 404
        assert reply.json()["detail"].startswith("The backend no longer knows this call.")


@pytest.mark.mcp_server
def test_a_search_overlooks_spacing(api):
    def hits(query):
        return [
            (hit["entity"]["name"], hit["score"])
            for hit in call(api, "kg.search", {"query": query})["result"]["result"]
        ]

    assert hits(" tulip \xa0trading\t") == hits("Tulip Trading") == [("Tulip Trading BV", 0.81)]
    assert hits("  ") == []


@pytest.mark.slow
def test_it_compiles_without_the_checks_that_its_app_imports(tmp_path):
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("generated", "ui"))
    done = subprocess.run([sys.executable, "-m", "contractc", "compile"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "ui" / "src" / "generated" / "routes" / "startCall.ts").exists()


def test_an_unknown_tool_is_named(api):
    assert call(api, "kg.drop", {}) == {"detail": "There is no tool kg.drop."}


def test_the_guide_quotes_the_example():
    def words(text):
        return " ".join(text.split())

    files = [*EXAMPLE.glob("*/*.py"), *EXAMPLE.glob("ui/src/**/*.tsx"), EXAMPLE / "ui" / "src" / "api.ts"]
    source = words(" ".join(file.read_text(encoding="utf-8") for file in files))
    guide = (ROOT / "docs" / "ui.md").read_text(encoding="utf-8").partition("## With assistant-ui")[0]
    samples = re.findall(r"```\w+\n(.*?)```", guide, re.DOTALL)
    assert samples and [sample for sample in samples if words(sample) not in source] == []
