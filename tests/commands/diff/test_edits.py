"""Edits that the IR's types do not show, from the source to the report."""

import importlib
import json
import os
import sys

import pytest

from tests.commands.diff.edits import (
    AT_MOST,
    BELOW,
    BREAKING,
    COMPATIBLE,
    HARMLESS,
    LIMIT,
    OPAQUE,
    checked,
    model,
    sides,
)
from tests.support.runtimes import ROOT, run, write_tree


@pytest.fixture(autouse=True)
def importable(project, monkeypatch):
    monkeypatch.syspath_prepend(project.root)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)


def takes(project, request):
    project.forget_modules()
    importlib.invalidate_caches()
    try:
        importlib.import_module("models").Model.model_validate_json(json.dumps(request))
    except ValueError:
        return False
    return True


def report(project, source, request=None):
    """The changes, and whether Pydantic takes the request before and after."""
    verdicts = []
    for files in sides(source):
        write_tree(project.root, files)
        verdicts.append(takes(project, request))
        if len(verdicts) == 1:
            project.write("base.json", project.run("ir", "models.py:Model", "--view=input").stdout)
    done = project.run("diff", "base.json", "models.py:Model", "--view=input", "--format=json")
    assert done.status in (0, 1), done.stderr
    return json.loads(done.stdout)["changes"], verdicts


@pytest.mark.parametrize("name", BREAKING)
def test_a_breaking_edit(project, name):
    changes, verdicts = report(project, *BREAKING[name])
    assert verdicts == [True, False]
    assert any("callers" in change["breaks"] for change in changes)


@pytest.mark.parametrize("name", HARMLESS)
def test_a_harmless_edit(project, name):
    assert report(project, HARMLESS[name])[0] == []


@pytest.mark.parametrize("name", COMPATIBLE)
def test_a_compatible_edit(project, name):
    assert {change["breaking"] for change in report(project, COMPATIBLE[name])[0]} == {False}


def test_a_default_that_its_validator_never_sees_breaks_no_caller(project):
    old, new = sides(checked("v", field="x: int = «1¦0»"))
    write_tree(project.root, old)
    project.write("base.json", project.run("ir", "models.py:Model").stdout)
    write_tree(project.root, new)
    changes = json.loads(project.run("diff", "base.json", "models.py:Model", "--format=json").stdout)["changes"]
    assert {change["breaking"] for change in changes} == {False}


def test_an_edit_to_what_a_serializer_reads_breaks_readers(project):
    source = model("x: Annotated[int, PlainSerializer(lambda v: backend(FORM(v)))]", "FORM = «int¦str»")
    old, new = sides(source)
    write_tree(project.root, old)
    project.write("base.json", project.run("ir", "models.py:Model").stdout)
    write_tree(project.root, new)
    assert "breaking for readers: Model.x" in project.run("diff", "base.json", "models.py:Model").stdout


def test_an_edit_to_what_a_parameter_hides(project):
    old, new = sides(AT_MOST + "def find(x: Annotated[int, AfterValidator(at_most(«9¦3»))], y: «str¦Json») -> int: ...")
    write_tree(project.root, old)
    project.write("base.json", project.run("ir", "models.py:find").stdout)
    write_tree(project.root, new)
    changes = json.loads(project.run("diff", "base.json", "models.py:find", "--format=json").stdout)["changes"]
    assert [(change["subject"], change["breaks"]) for change in changes] == [(f"find.{n}", ["callers"]) for n in "xy"]


@pytest.mark.parametrize(
    "source",
    [
        checked("v < N", "N = int(os.environ['MOST'])"),
        checked("v < cls.N", inside="N: ClassVar[int] = int(os.environ['MOST'])"),
        checked("v in T", "T = [1]\nT.append(os.environ['MOST'])"),
        checked("P.match(v)", "P = re.compile(os.environ['MOST'])"),
        checked("v < rules.most", LIMIT + "rules = Limit(os.environ['MOST'])"),
        checked("ok(v)", "def ok(v, most=os.environ['MOST']): return v < most"),
        model("x: Annotated[str, AfterValidator(at_most(os.environ['MOST']))]", AT_MOST),
        model("x: Annotated[str, AfterValidator(functools.partial(below, limit=os.environ['MOST']))]", BELOW),
        model("x: Annotated[str, AfterValidator(Limit(os.environ['MOST']))]", LIMIT),
        model("x: Annotated[str, AfterValidator(re.compile(os.environ['MOST']).sub('', 'a').join)]"),
        model(f"x: Annotated[str, {OPAQUE}, Field(max_length=int(os.environ['MOST']))]"),
        model("x: Json[Annotated[int, Field(le=int(os.environ['MOST']))]]"),
        model("x: Json[Part]", "class Part(BaseModel):\n    n: int = Field(le=int(os.environ['MOST']))"),
        model("x: int = Field(int(os.environ['MOST']), ge=1, validate_default=True)"),
    ],
    ids=range(14),
)
def test_a_value_from_the_environment_is_in_no_fingerprint(project, monkeypatch, source):
    write_tree(project.root, next(sides(source)))
    saved = []
    for most in ("71", "72"):
        monkeypatch.setenv("MOST", most)
        saved.append(project.run("ir", "models.py:Model").stdout)
    assert '"fingerprint' in saved[0]
    assert saved[0] == saved[1]


def test_fingerprints_are_the_same_under_any_hash_seed_and_in_any_folder(tmp_path):
    """They are also in a snapshot, which holds them to one value on every version of Python."""
    assert fingerprints(tmp_path / "a", "1") == fingerprints(tmp_path / "b", "2")


def test_fingerprints_stay_as_they_were_saved(tmp_path, snapshot):
    """One that changes would show as a change against every saved IR."""
    assert fingerprints(tmp_path, "3") == snapshot


def fingerprints(folder, seed):
    script = "import sys; from pathlib import Path; import contractc\n"
    script += "for d in contractc.compile(sys.argv[1:]).contract.definitions:\n"
    script += "    print(d.name, *(gap.fingerprint for gap in d.gaps))"
    write_tree(folder, {"stable.py": (ROOT / "tests/commands/diff/stable.py.txt").read_text("utf-8")})
    return run(sys.executable, "-c", script, "stable.py", cwd=folder, env={**os.environ, "PYTHONHASHSEED": seed})
