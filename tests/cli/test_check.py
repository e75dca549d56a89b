import shlex

import pytest

from contractc.cli.console import Console
from contractc.diagnostics import Diagnostic
from contractc.ir import Span
from tests.support.trees import CONFIG, MODELS, contents, fingerprint


@pytest.fixture
def built(project):
    project.write("models.py", MODELS)
    project.write("contractc.toml", CONFIG)
    assert project.run("compile").status == 0
    return project


def edit(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))


def test_fresh_output_passes_even_with_crlf_and_files_of_the_users(built):
    for path in (built.root / "out").iterdir():
        edit(path, b"\n", b"\r\n")
    built.write("out/mine.json", "{}")
    run = built.run("check")
    assert (run.status, run.stderr.splitlines()[-1]) == (0, "Up to date: 2 files.")


MANIFEST = ("drift/changed", "out/.contractc-manifest")
DRIFTS = {
    "missing": (lambda root: (root / "out/Order.json").unlink(), [("drift/missing", "out/Order.json")]),
    "source changed": (
        lambda root: edit(root / "models.py", b": int", b": bool"),
        [("drift/changed", "out/Order.json")],
    ),
    "hand-edited": (lambda root: (root / "out/Order.json").write_bytes(b"\xff"), [("drift/changed", "out/Order.json")]),
    "type removed": (
        lambda root: edit(root / "models.py", b"Refund", b"_Refund"),
        [("drift/orphaned", "out/Refund.json"), MANIFEST],
    ),
    "unlisted copy": (
        lambda root: (root / "out/Old.json").write_bytes((root / "out/Order.json").read_bytes()),
        [("drift/orphaned", "out/Old.json")],
    ),
    "manifest deleted": (lambda root: (root / MANIFEST[1]).unlink(), [("drift/missing", MANIFEST[1])]),
}


@pytest.mark.parametrize("kind", DRIFTS)
def test_drift_fails_writes_nothing_and_is_mended_by_compile(built, kind):
    damage, expected = DRIFTS[kind]
    damage(built.root)
    before = fingerprint(built.root)
    run = built.run("check", "--diagnostics", "json")
    assert run.status == 1
    assert [(found["code"], found["file"]) for found in run.diagnostics] == expected
    assert all("Run `contractc compile`." in found["message"] for found in run.diagnostics)
    assert fingerprint(built.root) == before
    assert built.run("compile").status == built.run("check").status == 0


def test_text_shows_a_short_diff(built):
    edit(built.root / "models.py", b": int", b": bool")
    assert built.run("check").stderr.splitlines() == [
        "out/Order.json:7:1: error[drift/changed] (jsonschema): "
        "This file is out of date, or was edited by hand. Run `contractc compile`.",
        '      "properties": {',
        '  -     "total": {"type": "integer"}',
        '  +     "total": {"type": "boolean"}',
        "Compiled 2 types; nothing lost.",
        "Out of date: 1 file. Run `contractc compile`.",
    ]


def test_much_drift_stays_short(built):
    built.write("out/Order.json", ("x" * 10_000 + "\n") * 1000)
    built.write("models.py", MODELS + "".join(f"class M{n}(BaseModel): ...\n" for n in range(40)))
    lines = built.run("check").stderr.splitlines()
    assert len(lines) < 40 and max(map(len, lines)) < 200
    assert lines[-1].startswith("Out of date: 42 files (20 shown).")
    assert len(built.run("check", "--diagnostics", "json").diagnostics) == 42


def test_the_command_that_it_gives_mends_it(project):
    project.write("my models.py", MODELS)
    arguments = ["my models.py", "--emit=jsonschema=a b", "--set=jsonschema.bundle=true", "--by-name", "--view=input"]
    run = project.run("check", *arguments, "--debug")
    assert run.status == 1 and set(contents(project.root)) == {"my models.py"}
    program, *words = shlex.split(run.stderr.split("`")[-2])
    assert (program, words[0]) == ("contractc", "compile") and "--by-name" in words and "--debug" not in words
    assert project.run(*words).status == project.run("check", *arguments).status == 0


def test_github_annotations_are_placed_from_the_top_of_the_checkout(built, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(built.root.parent))
    edit(built.root / "models.py", b": int", b": bool")
    first = built.run("check", "--diagnostics", "github").stderr.splitlines()[0]
    assert first.startswith(f"::error file={built.root.name}/out/Order.json,line=7,col=1,title=drift/changed")
    assert "`contractc compile`" in first and '%0A  +     "total"' in first


def test_github_annotations_are_escaped(project, capsys, monkeypatch):
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    span = Span(str(project.root / "a,b.py"), 2, 3)
    Console("github").report(
        [Diagnostic("a/b", "5%\r\n::x", subject="M[a, b]", span=span), Diagnostic("c/d", "e", "note")]
    )
    assert capsys.readouterr().err.splitlines() == [
        "::warning file=a%2Cb.py,line=2,col=3,title=a/b M[a%2C b]::a,b.py:2: M[a, b]: 5%25%0D%0A::x",
        "::notice title=c/d::e",
    ]


def test_a_strict_loss_fails_up_to_date_files(built):
    lossy = "from pydantic import AfterValidator\nfrom typing import Annotated\nimport os\n"
    built.write("models.py", lossy + MODELS.replace(": str", ": Annotated[str, AfterValidator(os.path.expanduser)]"))
    assert [built.run(*words).status for words in (["compile"], ["check"], ["check", "--strict"])] == [0, 0, 1]


@pytest.mark.parametrize("command", ["compile", "check"])
def test_a_foreign_file_stops_every_target(built, command):
    built.write("contractc.toml", CONFIG + '[emit.zod]\nout = "ts"\n')
    built.write("ts/index.ts", "export const mine = 1;\n")
    edit(built.root / "models.py", b": int", b": bool")
    before = fingerprint(built.root)
    run = built.run(command)
    assert run.status == 2 and "`ts/index.ts` is in the way" in run.stderr
    assert fingerprint(built.root) == before


def test_only_a_run_of_the_whole_config_removes_another_targets_files(built):
    assert built.run("compile", "--emit", "zod=out").status == 0
    assert {"Order.json", "index.ts"} <= set(contents(built.root / "out"))
    assert "zod: no longer a target, " in built.run("compile").stderr
    assert set(contents(built.root / "out")) == {".contractc-manifest", "Order.json", "Refund.json"}
