"""A package of its own, on the public API alone, run in real Valibot."""

import ast
import importlib
import os
import sys
from dataclasses import replace

import pytest

import contractc
from contractc import ir, testing
from contractc.api import Output
from tests.examples.test_markdown_emitter import ALONE, installed
from tests.rules import programs as p
from tests.support.runtimes import NODE_MODULES, ROOT, check_typescript, run, run_typescript, write_tree
from tests.support.zod import define

EXAMPLE = ROOT / "examples" / "valibot-emitter"
BOOKING = """
from datetime import date
from pydantic import BaseModel, EmailStr, Field, model_validator

class Booking(BaseModel):
    guest: EmailStr
    rooms: int = Field(ge=1, le=77)
    start: date
    end: date

    @model_validator(mode="after")
    def ordered(self):
        if self.end <= self.start:
            raise ValueError("the stay must end after it starts")
        return self
"""


@pytest.fixture
def emitter(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("NODE_PATH", str(NODE_MODULES))
    return importlib.import_module("contractc_valibot").EMITTER


def test_it_imports_only_what_is_public():
    trees = [ast.parse(file.read_text("utf-8")) for file in (EXAMPLE / "contractc_valibot").glob("*.py")]
    imports = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    ours = [node for node in imports if node.module.startswith(("contractc.", "contractc_emitters."))]
    assert {node.module for node in ours} == {"contractc.api", "contractc_emitters.typescript_printer"}
    assert all(name.name in importlib.import_module(node.module).__all__ for node in ours for name in node.names)


@pytest.mark.slow
def test_once_installed_it_compiles_is_verified_and_passes_the_corpus(project):
    env, outside = installed(EXAMPLE, project.root), {**os.environ, "NODE_PATH": str(NODE_MODULES)}
    project.write("booking.py", BOOKING.replace("EmailStr, ", "").replace("EmailStr", "str"))
    command = [env / "bin/contractc", "compile", "booking.py", "--emit=valibot=web", "--strict"]
    run(*command)
    command[1] = "verify"
    run(*command, "--examples=2", env=outside)
    index = project.root / "web/index.ts"
    index.write_text(index.read_text("utf-8").replace("77", "78"), "utf-8")
    with pytest.raises(AssertionError, match=r"verify/mismatch.*Booking\.rooms"):
        run(*command, "--examples=2", env=outside)
    script = "from contractc import testing; import contractc_valibot as it; testing.assert_agrees(it.EMITTER)"
    run(env / "bin/python", "-c", script, env=outside)


@pytest.mark.slow
def test_its_own_tests_pass():
    env = {**ALONE, "NODE_PATH": str(NODE_MODULES)}
    run(sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", cwd=EXAMPLE, env=env)


@pytest.mark.slow
def test_on_the_corpus_it_loses_only_what_it_does_not_ask_for_and_passes_tsc(emitter, tmp_path):
    output = testing.run(emitter, testing.corpus_contract())
    assert {found.code for found in output.diagnostics} == {"loss/alias", "loss/tool", "loss/type"}
    assert "zod" not in "".join(output.files.values())
    check_typescript(write_tree(tmp_path, output.files))


@pytest.mark.slow
def test_a_copy_with_a_wrong_format_and_a_wrong_operation_fails(emitter):
    def emit(contract, options):
        output = emitter.emit(contract, options)
        wrong = {
            name: text.replace("emailAddress()", "absoluteUrl()").replace(".endsWith(", ".includes(")
            for name, text in output.files.items()
        }
        return Output({**output.files, "index.ts": wrong["index.ts"]}, output.diagnostics)

    with pytest.raises(AssertionError) as caught:
        testing.assert_agrees(replace(emitter, emit=emit))
    assert {line.split("`")[1] for line in str(caught.value).splitlines()} == {"Email", "Endswith01"}


def test_an_issue_has_its_words_and_place(emitter, project):
    project.write("booking.py", BOOKING)
    write_tree(project.root, testing.run(emitter, contractc.compile("booking.py").contract).files)
    script = """import * as v from "valibot"; import { BookingSchema } from "./index";
    const said = (value) => v.safeParse(BookingSchema, value).issues.map((one) => [v.getDotPath(one), one.message]);
    console.log(JSON.stringify(input.map(said)));"""
    stay = {"guest": "ann@example.com", "rooms": 1, "start": "2030-01-02", "end": "2030-01-01"}
    assert run_typescript(project.root, script, [stay, stay | {"guest": "ann"}]) == [
        [[None, "the stay must end after it starts"]],
        [["guest", "Invalid email"]],
    ]


def test_a_pattern_that_javascript_cannot_run_is_a_loss(emitter):
    pattern = ir.Pattern(r"^(a)?(?(1)b|c)$", "python")
    test = ir.Matches(p.value(p.STRING), pattern)
    types = ir.String(1, patterns=(pattern,)), p.ruled(ir.String(), test), p.stepped(ir.Boolean(), test)
    contract = ir.Contract(tuple(define(f"Type{at}", type_) for at, type_ in enumerate(types)))
    codes = [found.code for found in testing.run(emitter, contract).diagnostics]
    assert codes == ["loss/pattern", "loss/rule", "loss/unchecked"]
    testing.assert_agrees(emitter, contract=contract)
