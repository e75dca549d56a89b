"""An IR that the release saved, against today's reading of the same source."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import contractc
from contractc import ir
from contractc.commands.diff import compare
from contractc.ir.codec import loads

SOURCE, SAVED = (Path(__file__).with_name(name) for name in ("released.py.txt", "released.json"))


def changes(project, old="", new=""):
    text = SOURCE.read_text("utf-8")
    assert old in text
    project.write("models.py", text.replace(old, new))
    done = project.run("diff", SAVED, "models.py", "models.py:find", "--format=json")
    return json.loads(done.stdout)["changes"]


def test_the_same_source_shows_no_change(project):
    assert changes(project) == []


@pytest.mark.parametrize(
    ("old", "new", "subject"),
    [
        ("int(v) > MOST", "int(v) > 1024", "Server.port"),
        ('v.split(",")', 'v.split(";")', "Server.tags"),
        ("not os.path.exists(v)", "not os.path.isdir(v)", "find.path"),
        ("max_length=8", "max_length=4", "Server.ratio"),
        ("note: str", "note: Json", "Server.note"),
        ("note: str", "note: Annotated[str, AfterValidator(exists)]", "Server.note"),
        ("note: str", "note: Annotated[str, BeforeValidator(split)]", "Server.note"),
        ("v > 100", "v > 50", "Server.even"),
        ("v > 100", "v >= 100", "Server.even"),
        ("v % 2 or", "v % 2 and", "Server.even"),
        ('@field_validator("even")', '@field_validator("even", "retries")', "Server"),
        ("self.start > self.end", "self.start >= self.end", "Window"),
        ("exists(self.name)", "exists(self.token)", "Login"),
    ],
)
def test_an_edit_is_still_seen(project, old, new, subject):
    broken = [change["subject"] for change in changes(project, old, new) if "callers" in change["breaks"]]
    assert any(each.startswith(subject) for each in broken), broken


def test_a_looser_constraint_beside_a_lost_validator_still_breaks_readers(project):
    found = changes(project, "max_length=8", "max_length=9")
    assert [(change["subject"], change["breaks"]) for change in found] == [("Server.ratio", ["readers"])]


def test_a_function_that_was_lost_may_now_be_a_rule(project):
    """The saved side is the release's, but for the text of one validator, which is given as lost."""
    text = "from pydantic import *\nclass Model(BaseModel):\n    x: int\n    @field_validator('x')\n"
    today = project.compile(text + "    def small(cls, v):\n        assert v < 5\n        return v\n").contract
    (model,) = today.definitions
    (function,) = model.fingerprints
    bare = ir.transform(model.type, lambda node: node.inner if isinstance(node, ir.Checked) else node)

    def saved(digest):
        gap = ir.Gap("loss/validator", "It runs only in the backend.", "x", digest)
        return ir.Contract((replace(model, type=bare, gaps=(gap,), fingerprints=()),))

    assert compare(saved(function.digest), today, version=1) == []
    assert {change.rule for change in compare(saved("0" * 12), today, version=1)} == {"code/changed", "rule/added"}


def test_a_function_that_was_lost_is_known_by_the_digest_that_the_release_gave_it(project):
    def digests(owners, part):
        return {each.digest for owner in owners for each in getattr(owner, part) if each.digest}

    today = project.compile(SOURCE.read_text("utf-8")).contract
    assert digests(loads(SAVED.read_text("utf-8")).definitions, "gaps") <= digests(today.definitions, "fingerprints")


@pytest.mark.parametrize(
    ("test", "is_same"),
    [("not (a > 5 or a > b)", True), ("b >= a and 5 >= a", True), ("a < b and a <= 5", False), ("a <= b", False)],
)
def test_a_rule_may_be_translated_in_other_words(project, test, is_same):
    old, new = (
        contractc.compile(project.write("a.contract", f"type Pair {{ a: int, b: int\n check {each} }}")).contract
        for each in ("a <= b and a <= 5", test)
    )
    assert (compare(old, new, version=1) == []) == is_same
