import itertools
from dataclasses import dataclass

import pytest

from contractc import testing
from contractc.api import MARKER, Diagnostic, Emitter, Output
from contractc.diagnostics import CompileError
from contractc_emitters import jsonschema, pydantic, python, zod
from tests.support.trees import contents

HEAD = f"# {MARKER}\n"
COUNTER = itertools.count()


@dataclass
class Options:
    pass


def emitter(emit):
    return Emitter(api_version=1, summary="", options=Options, emit=lambda contract, options: emit(contract))


@pytest.mark.parametrize("built_in", [jsonschema, pydantic, python, zod])
def test_the_built_in_emitters_conform(built_in):
    testing.assert_conforms(built_in.EMITTER)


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
