import pytest

MODEL = "from pydantic import BaseModel\nclass User(BaseModel):\n    name: str\n"
TABLE = '[tool.contractc]\nsources = ["app/models.py"]\n[tool.contractc.emit.jsonschema]\nout = "schemas"\n'
PLAIN = TABLE.replace("[tool.contractc]\n", "").replace("tool.contractc.", "")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("pyproject.toml", TABLE.encode()),
        ("contractc.toml", TABLE.encode()),
        ("contractc.toml", PLAIN.replace("\n", "\r\n").encode("utf-8-sig")),
        ("contractc.toml", PLAIN.encode("utf-16")),
    ],
)
def test_config_is_found_from_a_subfolder_and_paths_start_from_it(project, monkeypatch, name, content):
    project.write("app/models.py", MODEL)
    project.write("app/pyproject.toml", "[project]\nname = 'other'\ndependencies = ['contractc']\n")
    (project.root / name).write_bytes(content)
    monkeypatch.chdir(project.root / "app")
    assert project.run("compile").status == 0
    assert (project.root / "schemas/User.json").is_file()


def test_the_command_line_replaces_sources_and_targets_but_keeps_options(project, monkeypatch):
    project.write("app/other.py", MODEL)
    project.write("contractc.toml", 'rename = { Absent = "X" }\n' + PLAIN + "bundle = true\n")
    monkeypatch.chdir(project.root / "app")
    assert project.run("compile", "other.py", "--emit", "jsonschema=here").status == 0
    assert not (project.root / "schemas").exists()
    (bundle,) = (project.root / "app/here").glob("*.json")
    assert bundle.name != "User.json"


@pytest.mark.parametrize(
    ("text", "line", "phrase"),
    [
        ('strict = true\nsorces = ["a"]\n', 2, "has no `sorces`. Did you mean `sources`?"),
        ('sources = "a"\n', 1, "`sources` should be a list, not 'a'"),
        ('view = "in"\n', 1, "`view` should be 'both', 'input' or 'output', not 'in'"),
        ('accept = [{ subjet = "A" }]\n', 1, "Did you mean `subject`?"),
        ("strict = true\n[tools.f]\nlimits = 5\n", 3, "`tools.f.limits` should be a list or a string, not 5"),
        ('[[accept]]\nsubject = "A"\ntarget = ["a", 5]\n', 3, "`accept.0.target.1` should be a string, not 5"),
        ('[[accept]]\ncode = "A"\n', 1, "`accept.0.subject` is missing"),
        ('sources = ["a"]\n[emit.zod]\n', 2, "needs an output folder"),
        ('sources = ["a"]\n[emit.zod]\nout = "o"\nwidht = 3\n', 4, "Did you mean `width`?"),
        ('sources = ["a"]\n[emti.zod]\nout = "o"\n', 2, "Did you mean `emit`?"),
        ('strict = true\nsources = ["a" "b"]\n', 2, "not valid TOML"),
    ],
)
def test_bad_config_names_the_key_and_its_line(project, text, line, phrase):
    project.write("contractc.toml", text)
    run = project.run("compile", "--diagnostics", "json")
    (found,) = run.diagnostics
    assert (run.status, found["file"], found["line"]) == (2, "contractc.toml", line)
    assert phrase in found["message"]


def test_a_pasted_look_alike_is_named(project):
    project.write("contractc.toml", "strict =\xa0true\n")
    assert "The character here is NO-BREAK SPACE." in project.run("compile").stderr
