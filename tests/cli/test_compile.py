import json
import subprocess
import sys
import tomllib

import pytest

from contractc.diagnostics import Diagnostic
from contractc.passes.losses import judged
from contractc.settings import validated
from contractc.settings.choices import Choices

MODEL = "from pydantic import BaseModel\nclass User(BaseModel):\n    name: str\n"
LOSSY = "from pydantic import BaseModel, FilePath\nclass Upload(BaseModel):\n    file: FilePath\n"
CONFIG = 'sources = ["models.py"]\n{}\n[emit.jsonschema]\nout = "out"\n'


def test_writes_files_and_sums_up(project):
    project.write("models.py", MODEL)
    run = project.run("compile", "models.py", "--emit", "jsonschema=out")
    assert (run.status, run.stdout) == (0, "")
    assert run.stderr.endswith("Compiled 1 type; nothing lost.\n")
    assert json.loads((project.root / "out/User.json").read_bytes())["required"] == ["name"]


def test_a_loss_in_json(project):
    project.write("models.py", LOSSY)
    (loss,) = project.run("compile", "models.py", "--emit", "jsonschema=out", "--diagnostics", "json").diagnostics
    assert loss | {"message": ""} == {
        "code": "loss/validator", "severity": "warning", "message": "", "subject": "Upload.file",
        "file": "models.py", "line": 3, "column": 5, "target": None,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("accept", "status"),
    [
        ("", 1),
        ('accept = [{ subject = "Upload.file", code = "loss/validator", reason = "Server only." }]', 0),
        ('accept = [{ subject = "Upload" }]', 0),
        ('accept = [{ subject = "Up*" }]', 0),
        ('accept = [{ subject = "Upload.file", code = "loss/type" }]', 1),
        ('accept = [{ subject = "Up" }]', 1),
    ],
)
def test_strict_fails_on_a_loss_that_is_not_accepted(project, accept, status):
    project.write("models.py", LOSSY)
    project.write("contractc.toml", CONFIG.format(accept))
    run = project.run("compile", "--strict")
    assert (run.status, (project.root / "out").exists()) == (status, status == 0)
    assert ("config/unused" in run.stderr) == bool(accept and status)


@pytest.mark.parametrize(
    ("target", "left"), [('"jsonschema"', ["python"]), ('["python"]', ["jsonschema"]), ('["jsonschema", "python"]', [])]
)
def test_a_loss_is_accepted_for_some_targets(target, left):
    losses = [Diagnostic("loss/rule", "", subject="A", target=name) for name in ("jsonschema", "python")]
    settings = validated(Choices, tomllib.loads(f'accept = [{{ subject = "A", target = {target} }}]'), "the config")
    assert [loss.target for loss in judged(losses, settings.accept, strict=True) if loss.severity == "error"] == left


def test_a_syntax_error_names_the_file_that_has_it(project):
    project.write("limits.py", "MOST = (")
    project.write("models.py", "import limits")
    assert "`limits.py` is not valid Python" in project.run("ir", "models.py").stderr


def test_what_sources_print_stays_out_of_json(project):
    project.write("models.py", MODEL + "import os, sys\nprint('one')\nprint('two', file=sys.stderr)\nos.write(1, b'3')")
    command = [sys.executable, "-m", "contractc", "ir", "models.py", "--diagnostics", "json"]
    done = subprocess.run(command, capture_output=True, check=True)
    assert json.loads(done.stdout)["definitions"][0]["span"] == {"file": "models.py", "line": 2}
    assert json.loads(done.stderr)["message"] == "The sources printed:\none\ntwo\n3"


@pytest.mark.parametrize(
    ("content", "code", "line", "phrase"),
    [
        (None, "source/missing", None, "no file or folder `bad.py`"),
        (b"x = 1\n", "source/empty", None, "has no public models"),
        (b"\x89PNG\0\0\xff", "source/syntax", None, "not valid Python"),
        (b"x = 1\nraise KeyError('DB_URL')\n", "source/import", 2, "KeyError: 'DB_URL'"),
        (b"import asyncio\nraise asyncio.CancelledError\n", "source/import", 2, "raised CancelledError."),
        (b"class E(Exception): __str__ = None\nraise E\n", "source/import", 2, "raised E."),
        (b"import no_such_library\n", "source/import", 1, "no_such_library"),
        (b"x = 1\nclass A(:\n", "source/syntax", 2, "not valid Python"),
        (b"import sys\nsys.exit(0)\n", "source/exit", 2, "sys.exit(0)"),
        (b"import pydantic\nclass A(pydantic.BaseModel):\n    x: 'Gone'\n", "source/unresolved", 2, "`Gone`"),
        (b"import pydantic.v1\nclass A(pydantic.v1.BaseModel):\n    x: int\n", "source/pydantic-1", 2, "Pydantic 1"),
    ],
)
def test_a_bad_source_gives_one_message_and_changes_nothing(project, content, code, line, phrase):
    if content is not None:
        (project.root / "bad.py").write_bytes(content)
    before = sorted(project.root.rglob("*"))
    run = project.run("compile", "bad.py", "--emit", "zod=out", "--diagnostics", "json")
    (found,) = run.diagnostics
    assert (run.status, found["code"], sorted(project.root.rglob("*"))) == (2, code, before)
    assert phrase in found["message"]
    assert line is None or (found["file"], found["line"]) == ("bad.py", line)


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        ([], "nothing to compile"),
        (["models.py"], "There is no target"),
        (["models.py", "--emit", "zod"], "should be TARGET=DIR"),
        (["models.py", "--emit", "zdo=out"], "Did you mean `zod`?"),
        (["models.py", "--emit", "zod=out", "--set", "zod.layuot=single"], "Did you mean `layout`?"),
        (["models.py", "--emit", "zod=out", "--set", "zod.width=wide"], "`width` should be a valid integer"),
        (["models.py", "--emit", "zod=out", "--set", "python.width=80"], "which is not emitted"),
        (["modles.py", "--emit", "zod=out"], "Did you mean `models.py`?"),
        (["models:Usr", "--emit", "zod=out"], "Did you mean `User`?"),
        (["no.such.module", "--emit", "zod=out"], "no file, folder or module `no.such.module`"),
    ],
)
def test_bad_usage(project, arguments, phrase):
    project.write("models.py", MODEL)
    run = project.run("compile", *arguments)
    assert run.status == 2
    assert phrase in run.stderr


def test_help_loads_neither_pydantic_nor_lark_and_every_command_has_an_example():
    script = """
import sys
from click.testing import CliRunner
from contractc.cli import main
for command in [[], *([name] for name in main.commands)]:
    assert "Example" in CliRunner().invoke(main, [*command, "--help"]).stdout, command
assert not {"pydantic", "pydantic_core", "lark"} & sys.modules.keys()
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr == b""
