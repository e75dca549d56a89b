import itertools
import json
from dataclasses import dataclass, replace

import jsonschema_rs
import pytest

from contractc import testing
from contractc.api import MARKER, Diagnostic, Emitter, Output
from contractc.diagnostics import CompileError
from contractc_emitters import jsonschema, python, zod
from tests.support.runtimes import run_python, run_typescript, write_tree
from tests.support.trees import contents

HEAD = f"# {MARKER}\n"
COUNTER = itertools.count()


@dataclass
class Options:
    pass


def emitter(emit):
    return Emitter(api_version=1, summary="", options=Options, emit=lambda contract, options: emit(contract))


def by_json_schema(files, cases):
    schemas = {name: json.loads(files[f"{name}.json"]) for name, _ in cases}
    return [jsonschema_rs.validator_for(schemas[name], validate_formats=True).is_valid(value) for name, value in cases]


@pytest.mark.parametrize("built_in", [jsonschema, python, zod])
def test_the_built_in_emitters_conform(built_in):
    testing.assert_conforms(built_in.EMITTER)


@pytest.mark.parametrize("supports", ["all", ()])
def test_the_built_in_emitters_agree_and_still_do_on_a_lowered_contract(tmp_path, supports):
    def by_zod(files, cases):
        script = """import * as all from "./index";
            console.log(JSON.stringify(input.map(([name, value]) => all[name + "Schema"].safeParse(value).success)));"""
        return run_typescript(write_tree(tmp_path, files), script, cases)

    def by_python(files, cases):
        write_tree(tmp_path / "checks", files)
        script = "import checks\nprint(json.dumps([getattr(checks, 'is_' + n.lower())(v) for n, v in INPUT]))"
        return run_python(tmp_path, script, cases)

    for built_in, judge in ((jsonschema, by_json_schema), (zod, by_zod), (python, by_python)):
        testing.assert_agrees(replace(built_in.EMITTER, supports=supports), judge)


@pytest.mark.parametrize(
    ("verdicts", "phrase"),
    [
        (lambda cases: [True] * len(cases), "`Count` accepted 1.5, which is invalid, and no loss says so"),
        (lambda cases: [False] * len(cases), "`Count` refused 0, which is valid"),
        (lambda cases: [], "gave 0 verdicts"),
    ],
)
def test_disagreement_is_caught(verdicts, phrase):
    with pytest.raises(AssertionError, match=phrase):
        testing.assert_agrees(jsonschema.EMITTER, lambda files, cases: verdicts(cases))


@pytest.mark.parametrize(
    ("emit", "phrase"),
    [
        (lambda c: Output({"a": "bare"}), "does not open with"),
        (lambda c: Output({"a": HEAD + str(next(COUNTER))}), "A second run"),
        (lambda c: Output({"a": HEAD + str([d.span for d in c.definitions])}), "names a source file"),
        (lambda c: Output({"a": HEAD + "\r\n"}), "carriage return"),
        (lambda c: Output({"a": HEAD}, [Diagnostic("loss/x", "")]), "does not name a type, a tool or a route"),
        (lambda c: Output({}), "gave no files"),
        (lambda c: Output({"a": HEAD, "A": HEAD}), "letter case"),
        (lambda c: Output({c.definitions[0].name: HEAD}), "IndexError"),
    ],
)
def test_nonconformance_is_caught(emit, phrase):
    with pytest.raises((AssertionError, CompileError), match=phrase):
        testing.assert_conforms(emitter(emit))


def test_a_format_without_comments_may_go_unmarked():
    testing.assert_conforms(emitter(lambda c: Output({"a.json": "[]"})), marked=False)


def test_snapshots_fail_with_a_diff_until_they_are_updated(tmp_path, monkeypatch):
    monkeypatch.setenv("CONTRACTC_UPDATE_SNAPSHOTS", "1")
    testing.assert_snapshot({"a.txt": "one\n", "b.txt": ""}, tmp_path)
    monkeypatch.delenv("CONTRACTC_UPDATE_SNAPSHOTS")
    testing.assert_snapshot({"a.txt": "one\n", "b.txt": ""}, tmp_path)
    with pytest.raises(AssertionError, match=r"- one\n  \+ two\n.*b.txt: This file is no longer generated"):
        testing.assert_snapshot({"a.txt": "two\n"}, tmp_path)
    assert contents(tmp_path)["a.txt"] == b"one\n"
