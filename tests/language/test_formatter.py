import random
from pathlib import Path

import pytest

import contractc
from contractc.language.formatter import formatted
from tests.language.generating import Writer, comments_of, scattered
from tests.support.runtimes import ROOT

UNTIDY = "type  Hit{é:int,// 🙂\nb?:string}"
TIDY = "type Hit {\n  é: int // 🙂\n  b?: string\n}\n"


def test_the_style(snapshot_file):
    text = Path(__file__).with_name("untidy.txt").read_text(encoding="utf-8")
    assert formatted(text, "a") == snapshot_file(name="format/tidy.contract")


@pytest.mark.parametrize("seeds", [range(10), pytest.param(range(10, 150), marks=pytest.mark.slow)], ids=str)
def test_it_is_idempotent_and_keeps_every_comment_and_the_ir(project, seeds):
    def compiled(text):
        (project.root / "a.contract").write_text(text, encoding="utf-8")
        return contractc.compile("a.contract").contract

    for seed in seeds:
        chance = random.Random(seed)
        text = scattered(Writer(chance).file(), chance)
        result = formatted(text, "a")
        assert formatted(result, "a") == result, seed
        assert comments_of(result) == comments_of(text), seed
        assert compiled(result) == compiled(text), seed


def test_spaces_line_ends_and_optional_commas_make_no_difference():
    one = "type A=|B|C enum E{a,b,}tool t(a:int,)->A{requires a>0,depends x,}"
    other = "type A\n= B\n| C\nenum E {\n a,\n b\n}\ntool t(\na: int) -> A {\n requires a > 0 depends x }"
    assert formatted(one, "a") == formatted(other, "a")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "// Only a comment.\n",
        "type A {\n  n: int\n  check n > 0, // 2\n}\n",
        "tool t(n: int) -> null {\n  requires n > 0, // n\n}\n",
        "type A {\n  a: int\n    /// Not about b.\n    ,\n  b: int\n}\n",
        f"type A = int(min: 1) // {'long ' * 30}remark\n",
    ],
)
def test_what_must_stay_as_it_is(text):
    assert formatted(text, "a") == text


def test_the_projects_own_files_are_formatted(project):
    run = project.run("fmt", "--check", ROOT / "examples", ROOT / "tests")
    assert run.status == 0, run.stderr
    assert not run.stderr.startswith("0 ")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"), [("", "utf-8"), *(("\ufeff", f"utf-{n}") for n in (8, "16-le", "16-be"))]
)
def test_a_file_stays_as_it_was_saved(project, mark, encoding, ending):
    file = project.root / "a.contract"
    file.write_bytes((mark + UNTIDY).replace("\n", ending).encode(encoding))
    assert project.run("fmt", file).status == 0
    assert file.read_bytes() == (mark + TIDY).replace("\n", ending).encode(encoding)
    assert project.run("fmt", "--check", file).status == 0


def test_check_names_the_file_and_writes_nothing(project):
    file = project.write("a.contract", UNTIDY)
    project.write("b.contract", TIDY)
    run = project.run("fmt", "--check", ".", "--diagnostics", "json")
    assert (run.status, [(each["code"], each["file"]) for each in run.diagnostics]) == (
        1,
        [("drift/format", file.name)],
    )
    assert file.read_text("utf-8") == UNTIDY


@pytest.mark.parametrize(
    "data", [b"type  A { a int }", b'type  A = "\\d"', b"type  A = \xff", b"type A { check " + b"1 + " * 9000 + b"1 }"]
)
def test_a_file_that_does_not_parse_is_left_alone(project, data):
    (project.root / "a.contract").write_bytes(data)
    other = project.write("b.contract", UNTIDY)
    run = project.run("fmt", ".")
    assert (run.status, "a.contract:1:" in run.stderr, "internal" in run.stderr) == (2, True, False)
    assert ((project.root / "a.contract").read_bytes(), other.read_text("utf-8")) == (data, TIDY)


def test_a_folder_is_searched_for_the_users_own_files(project):
    names = ["tests/A.CONTRACT", ".git/a.contract", "node_modules/a.contract", "env/a.contract", "a.txt"]
    files = [project.write(name, UNTIDY) for name in names]
    project.write("env/pyvenv.cfg", "")
    project.run("fmt", ".")
    assert [file.read_text("utf-8") for file in files] == [TIDY, *[UNTIDY] * 4]
    assert [project.run("fmt", name).status for name in ("a.txt", "missing.contract")] == [2, 2]


def test_links_and_permissions_stay_and_a_formatted_file_is_not_touched(project):
    file, link = project.write("real/a.contract", UNTIDY), project.root / "link.contract"
    file.chmod(0o640)
    link.symlink_to(file)
    project.run("fmt", link)
    written = file.stat()
    assert (link.is_symlink(), written.st_mode & 0o777, file.read_text("utf-8")) == (True, 0o640, TIDY)
    project.run("fmt", link)
    assert (file.stat().st_ino, file.stat().st_mtime_ns) == (written.st_ino, written.st_mtime_ns)


def test_a_failed_write_leaves_the_file_and_nothing_else(project, monkeypatch):
    def refuse(*arguments):
        raise OSError(28, "No space left on device")

    file = project.write("a.contract", UNTIDY)
    monkeypatch.setattr(Path, "replace", refuse)
    run = project.run("fmt", file)
    assert (run.status, "No space left" in run.stderr) == (2, True)
    assert (list(project.root.iterdir()), file.read_text("utf-8")) == ([file], UNTIDY)
