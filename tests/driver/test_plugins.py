import sys

import pytest

from contractc.driver import plugins
from contractc.driver.plugins import supported
from contractc.emitting.emitter import FEATURES
from tests.support.runtimes import ROOT
from tests.support.trees import CONFIG, MODELS, fingerprint

PLUGIN = """
from dataclasses import dataclass, field
from contractc.api import *

@dataclass
class Options:
    prefix: str = field(default="- ", metadata={"help": "Goes before each line."})

def emit(contract, options):
    lines = [f"{options.prefix}{d.name} {d.type.fields[0].type}" for d in contract.definitions]
    return Output({"types.txt": "\\n".join(lines)})

EMITTER = Emitter(api_version=1, summary="A list", options=Options, emit=emit)
"""


@pytest.fixture
def local(project):
    project.write("models.py", MODELS)
    project.write("contractc.toml", CONFIG + '[emit.listing]\nout = "txt"\nemitter = "tooling.listing:EMITTER"\n')
    project.write("tooling/listing.py", PLUGIN)
    return project


@pytest.fixture
def install(project, monkeypatch):
    def install(package, entry, text):
        project.write(f"site/{package}.py", text)
        project.write(f"site/{package}-1.dist-info/METADATA", f"Name: {package}\nVersion: 1\n")
        project.write(f"site/{package}-1.dist-info/entry_points.txt", f"[{plugins.GROUP}]\n{entry} = {package}:EMITTER")
        plugins.registered.cache_clear()

    project.write("models.py", MODELS)
    monkeypatch.setattr(sys, "path", [str(project.root / "site"), *sys.path])
    yield install
    plugins.registered.cache_clear()


def test_an_emitter_in_the_project_runs_from_any_folder_with_its_options(local, monkeypatch):
    (local.root / "sub").mkdir()
    monkeypatch.chdir(local.root / "sub")
    assert local.run("compile", "--set", "listing.prefix=>").status == 0
    assert (local.root / "txt/types.txt").read_bytes().startswith(b">Order Integer(")
    assert not list(local.root.rglob("__pycache__"))
    assert "Did you mean `prefix`?" in local.run("compile", "--set", "listing.prefx=>").stderr


@pytest.mark.parametrize(("supports", "lost"), [("()", True), ('{"constraints"}', False), ('"all"', False)])
def test_what_it_does_not_support_is_lowered_with_a_loss(local, supports, lost):
    local.write("models.py", "from pydantic import PositiveInt" + MODELS.replace(": int", ": PositiveInt"))
    local.write("tooling/listing.py", PLUGIN.replace("emit=emit", f"emit=emit, supports={supports}"))
    found = local.run("compile", "--diagnostics", "json").diagnostics
    assert [(d["code"], d["subject"], d["target"], d["line"]) for d in found] == [
        ("loss/constraint", "Order.total", "listing", 5)
    ] * lost
    assert (b"Bound" in (local.root / "txt/types.txt").read_bytes()) != lost


FAULTS = [
    ("from contractc.api import *", "import no_such_library", "plugin/load", "no_such_library"),
    ("class Options:", "class Options", "plugin/load", "SyntaxError"),
    ("from contractc.api import *", "raise SystemExit(0)", "plugin/load", "SystemExit"),
    ("EMITTER =", "OTHER =", "plugin/load", "has no attribute 'EMITTER'"),
    ("EMITTER = Emitter", "EMITTER = dict", "plugin/load", "is a dict"),
    ("api_version=1", "api_version=3", "plugin/version", "Upgrade contractc"),
    ("api_version=1", "api_version=0", "plugin/version", "Upgrade the emitter"),
    ("emit=emit", "emit=emit, supports=['tuple']", "plugin/load", "Did you mean `tuples`?"),
    ("emit=emit", "emit=emit, operations='join'", "plugin/load", "collection of names"),
    ("emit=emit", "emit=emit, operations=['join']", "plugin/load", "needs `api_version=2`"),
    ("emit=emit", "emit=emit, supports='tools'", "plugin/load", "collection of features"),
    ("options=Options", "options=dict", "plugin/load", "dataclass"),
    ('default="- ", ', "", "plugin/load", "no default for its option `prefix`"),
    ("prefix: str", "out: str", "plugin/load", "option `out`"),
    ("emit=emit", "emit=emit, detect=lambda out: 1 / 0", "plugin/failed", "ZeroDivisionError"),
    ("    return Output", "    raise KeyError('oops')\n    return Output", "plugin/failed", "KeyError: 'oops'"),
    ("return Output", "return dict", "plugin/output", "returned a dict"),
    ("return Output(", "return Output([]) or (", "plugin/output", "not a mapping"),
    ("return Output(", "return Output({'a': b''}) or (", "plugin/output", "'a' as bytes"),
    ("return Output(", "return Output({}, ['oops']) or (", "plugin/output", "diagnostics"),
    ("return Output(", "return Output({}, [Diagnostic('my/no', 'No.', 'error')]) or (", "my/no", "No."),
    ('"types.txt"', '"../models.py"', "build/path", "leads out of the output folder"),
]


@pytest.mark.parametrize(("old", "new", "code", "phrase"), FAULTS)
def test_a_broken_emitter_is_named_changes_nothing_and_affects_no_other(local, old, new, code, phrase):
    local.write("tooling/listing.py", PLUGIN.replace(old, new))
    before = fingerprint(local.root)
    run = local.run("compile", "--diagnostics", "json")
    (found,) = run.diagnostics
    assert (run.status, found["code"]) == (2, code)
    assert phrase in found["message"]
    assert "`listing`" in found["message"] or found["target"] == "listing"
    assert fingerprint(local.root) == before
    assert local.run("compile", "--emit", "jsonschema=out").status == 0
    listing = local.run("emitters")
    assert listing.status == 0 and "zod: " in listing.stdout


def test_a_failure_points_at_the_emitters_line(local):
    local.write("tooling/listing.py", PLUGIN.replace("contract.definitions", "contract.types"))
    (found,) = local.run("compile", "--diagnostics", "json").diagnostics
    assert (found["file"], found["line"]) == ("tooling/listing.py", 9)


def test_the_listing_shows_options_and_warns_of_what_is_broken(local, install):
    install("good", "good", "print('noise')" + PLUGIN)
    install("bad", "bad", "1 / 0")
    run = local.run("emitters")
    options = '; supports no optional features.\n  prefix = "- "\n      Goes before each line.\n'
    assert f"good: A list\n  From good:EMITTER{options}" in run.stdout
    assert f"listing: A list\n  From tooling.listing:EMITTER{options}" in run.stdout
    assert 'layout = "module"  (one of "module", ' in run.stdout and "noise" not in run.stdout
    assert "warning[plugin/load]: The emitter `bad` (bad:EMITTER) could not be loaded: ZeroDivisionError" in run.stderr


def test_two_packages_that_claim_one_name(project, install):
    install("thief", "zod", "1 / 0")
    install("first", "twin", PLUGIN)
    install("second", "twin", PLUGIN)
    assert project.run("compile", "models.py", "--emit", "zod=ts").status == 0
    run = project.run("compile", "models.py", "--emit", "twin=txt")
    assert run.status == 2 and "first:EMITTER and second:EMITTER" in run.stderr


def test_the_built_in_emitters_support_everything():
    built_in = [e for (e, *_) in plugins.registered().values() if e.module.startswith("contractc_emitters.")]
    assert len(built_in) >= 3
    lacking = {e.name: {*FEATURES[e.load().api_version]} - {*supported(e.load())} for e in built_in}
    assert [name for name, features in lacking.items() if features - {"routes"}] == []


def test_the_guides_smallest_emitter(project):
    guide = (ROOT / "docs/emitters.md").read_text("utf-8")
    for name, language in (("tooling/names.py", "python"), ("contractc.toml", "toml")):
        project.write(name, guide.split(f"```{language}\n")[1].split("```")[0])
    project.write("models.py", MODELS)
    assert project.run("compile").status == 0
    assert (project.root / "generated/names.txt").read_bytes().endswith(b"\n* Order\n* Refund\n")


def test_set_reads_a_list_as_toml_but_leaves_text_alone(project):
    project.write("models.py", "from pydantic import BaseModel\nclass A(BaseModel): ...")
    project.write(
        "tagging.py",
        """
        from dataclasses import dataclass
        from contractc.api import Emitter, Output

        @dataclass
        class Options:
            title: str = ""
            tags: tuple[str, ...] = ()

        EMITTER = Emitter(api_version=1, summary="", options=Options, emit=lambda _, given: Output({"a": str(given)}))
        """,
    )
    project.write("contractc.toml", 'sources = ["models.py"]\n[emit.tag]\nemitter = "tagging:EMITTER"\nout = "out"\n')
    assert project.run("compile", "--set", "tag.title=[1]", "--set", 'tag.tags=["a", "b"]').status == 0
    assert (project.root / "out/a").read_text() == "Options(title='[1]', tags=('a', 'b'))"
    (refusal,) = project.run("compile", "--set", "tag.tags=a", "--diagnostics", "json").diagnostics
    assert (refusal["message"], refusal["file"]) == ("In the target `tag`, `tags` should be a list, not 'a'.", None)
