import json
from dataclasses import replace

import pytest

import contractc
from contractc import ir
from contractc.commands.diff import compare, reports
from contractc.rules import call, const
from tests.support.runtimes import run

HEAD = "import os\nfrom typing import *\nfrom pydantic import *\nclass Model(BaseModel):\n    "
BOTH = ("callers", "readers")


def changes(old, new):
    return [(change.rule, change.subject, change.breaks) for change in compare(old, new)]


@pytest.mark.parametrize(
    ("old", "new", "rule", "breaks"),
    [
        ("x: int", "x: int; y: str | None = None", "field/added", ()),
        ("x: int", "x: int; y: str", "field/added", ("callers",)),
        ("x: int; y: str", "x: int", "field/removed", ("readers",)),
        ("y: int", "y: int = 0", "field/optional", ("readers",)),
        ("y: int = 0", "y: int", "field/required", ("callers",)),
        ("y: int = 0", "y: int = 1", "field/default", ()),
        ("y: int", "y: str", "type/changed", BOTH),
        ("y: int", "y: float", "type/changed", ("readers",)),
        ("y: int", "y: int | None", "union/member-added", ("readers",)),
        ("y: int | str", "y: int", "union/member-removed", ("callers",)),
        ("y: Literal['a']", "y: Literal['a', 'b']", "enum/value-added", ("readers",)),
        ("y: Literal['a', 'b']", "y: Literal['b']", "enum/value-removed", ("callers",)),
        ("y: int = Field(le=9)", "y: int = Field(le=5)", "constraint/max", ("callers",)),
        ("y: int = Field(gt=0)", "y: int = Field(ge=1)", "constraint/min", ()),
        ("y: int = Field(multiple_of=4)", "y: int = Field(multiple_of=2)", "constraint/multiple-of", ("readers",)),
        ("y: str = Field(pattern='a')", "y: str = Field(pattern='b')", "constraint/patterns", BOTH),
        ("y: str", "y: str = Field(deprecated=True)", "notes/deprecated", ()),
        ("y: str", "y: Annotated[str, BeforeValidator(os.listdir)]", "code/changed", ("callers",)),
    ],
)
def test_a_change_to_a_model(project, old, new, rule, breaks):
    before, after = (project.compile(HEAD + body).contract for body in (old, new))
    assert changes(before, after) == [(rule, "Model.y", breaks)]
    assert changes(after, after) == []


def tool_contract(order=("new",), status=("ok",), **terms):
    def definition(name, type_, **more):
        return ir.Definition(name, name, name, name, "m", type_, **{"views": ("input", "output"), **more})

    args = ir.Object((ir.Field("order", "order", ir.Ref("Order")),))
    definitions = [definition(n, ir.literal(*map(ir.Json.of, v))) for n, v in (("Order", order), ("Status", status))]
    tool = ir.Tool("search", "kg", "m", ir.Ref("Args"), ir.Ref("Status"), **terms)
    return ir.Contract((*definitions, definition("Args", args, views=("input",), tool="kg.search")), (tool,))


RULE = ir.Rule(call("eq", const(1), const(1)), "SAME", ("",))


@pytest.mark.parametrize(
    ("edit", "forward", "backward"),
    [
        ({"order": ("new", "old")}, (), ("callers",)),
        ({"status": ("ok", "late")}, ("readers",), ()),
        ({"requires": (RULE,)}, ("callers",), ()),
        ({"ensures": (RULE,)}, (), ("readers",)),
        ({"capabilities": ("graph.read",)}, ("callers",), ()),
        ({"limits": ir.Limits(timeout_ms=5)}, ("callers",), ()),
        ({"is_interrupt": True}, ("callers",), ("callers",)),
    ],
)
def test_a_tool_gives_its_types_a_direction(edit, forward, backward):
    assert [change.breaks for change in compare(tool_contract(), tool_contract(**edit))] == [forward]
    assert [change.breaks for change in compare(tool_contract(**edit), tool_contract())] == [backward]


def test_a_changed_rule_is_undecided_and_a_removed_tool_breaks():
    other = replace(RULE, test=call("lt", const(1), const(2)))
    (change,) = compare(tool_contract(requires=(RULE,)), tool_contract(requires=(other,)))
    assert (change.rule, change.breaks, change.decided) == ("requires/changed", ("callers",), False)
    assert "undecided, so counted as breaking" in reports.as_text([change])
    assert changes(tool_contract(), replace(tool_contract(), tools=())) == [("tool/removed", "kg.search", ("callers",))]


def test_a_renamed_recursive_type_is_compared_by_shape(project):
    text = HEAD + "part: 'Old'\nclass Old(BaseModel):\n    more: list['Old']\n"
    found = changes(project.compile(text).contract, project.compile(text.replace("Old", "New")).contract)
    assert found == [("type/removed", "Old", BOTH), ("type/added", "New", ())]


def test_against_a_saved_file_in_each_format(project):
    project.write("models.py", HEAD + "x: Literal['a']")
    project.write("base.json", project.run("ir", "models.py").stdout)
    assert project.run("diff", "base.json", "models.py").stdout == "No changes.\n"
    project.write("models.py", HEAD + "x: Literal['a', '<b>|*']")
    text, data, table = (
        project.run("diff", "base.json", "models.py", f"--format={f}") for f in ("text", "json", "markdown")
    )
    assert (text.status, text.stdout.splitlines()[-1]) == (1, "1 breaking, 0 compatible.")
    assert json.loads(data.stdout)["changes"][0]["breaks"] == ["readers"]
    assert r'| **breaking for readers** | Model.x | the value "\<b\>\|\*" was added |' in table.stdout
    project.write("base.json", '{"format": "contractc-ir", "version": 99}')
    newer = project.run("diff", "base.json", "models.py")
    assert (newer.status, "needs a newer contractc" in newer.stderr) == (2, True)


@pytest.mark.slow
def test_against_a_revision_reads_the_old_code_even_when_the_new_is_installed(project, monkeypatch):
    project.write("src/shop/__init__.py", HEAD + "x: int")
    for words in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m."],
    ):
        run("git", *words)
    project.write("src/shop/__init__.py", HEAD + "x: int; y: int")
    monkeypatch.syspath_prepend(project.root / "src")
    monkeypatch.setenv("PYTHONPATH", str(project.root / "src"))
    assert project.run("diff", "--against", "HEAD", "shop").status == 1
    assert project.run("diff", "--against", "HEAD", "shop", "--view", "output").status == 0
    assert run("git", "status", "--short") == " M src/shop/__init__.py\n"
    missing = project.run("diff", "--against", "nowhere", "shop")
    assert (missing.status, "no revision `nowhere`" in missing.stderr) == (2, True)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("-> float", "-> int", [("type/changed", ())]),
        ("-> float", "-> float | null", [("union/member-added", ("readers",))]),
        ("= 5", "= 9", [("ensures/changed", ("readers",)), ("field/default", ())]),
    ],
)
def test_a_rule_changes_with_its_fields_only_where_its_answer_may(project, old, new, expected):
    text = "tool count(limit: int = 5) -> float { ensures result <= limit }"
    before, after = (contractc.compile(project.write("a.contract", t)).contract for t in (text, text.replace(old, new)))
    assert [(rule, breaks) for rule, _, breaks in changes(before, after)] == expected


@pytest.mark.parametrize(
    ("words", "phrase"),
    [
        (["main"], "For a git revision, use `--against`."),
        (["models.py"], "is not a saved `contractc ir`"),
        (["old.json", "--against", "main"], "but not both"),
    ],
)
def test_a_mistaken_base_is_explained(project, words, phrase):
    project.write("models.py", HEAD + "x: int")
    done = project.run("diff", *words)
    assert (done.status, phrase in done.stderr) == (2, True)


def test_a_changed_description_of_a_tool_is_reported(project):
    text = (
        'def find(name: str) -> int:\n    """Find a user\n    by name.\n\n    Args:\n        name: In full.\n    """\n'
    )
    project.write("tools.py", text)
    project.write("base.json", project.run("ir", "tools.py:find").stdout)
    project.write("tools.py", text.replace("user\n    by", "user by"))
    assert project.run("diff", "base.json", "tools.py:find").stdout == "No changes.\n"
    project.write("tools.py", text.replace("Find", "Delete").replace("In full", "A prefix"))
    assert project.run("diff", "base.json", "tools.py:find").stdout.splitlines()[:2] == [
        "compatible: find: the description changed [tool/description]",
        "compatible: find.name: the description changed [tool/description]",
    ]


def test_each_use_of_one_change_is_reported(project):
    text = "tool a(x: {0} | null, y: {0} | null) -> int\ntool b(x: {0} | null) -> int"
    old, new = (contractc.compile(project.write("a.contract", text.format(t))).contract for t in ("int", "bool"))
    assert {subject for _, subject, breaks in changes(old, new) if breaks} == {"a.x", "a.y", "b.x"}


def test_compiling_does_not_read_the_code_that_only_diff_needs(project, monkeypatch):
    project.write("models.py", HEAD + "y: Annotated[str, BeforeValidator(os.listdir)]")
    assert '"fingerprint"' in project.run("ir", "models.py").stdout
    monkeypatch.delattr("contractc.frontends.pydantic.hidden.Hidden")
    assert project.run("compile", "models.py", "--emit", "zod=out").status == 0
