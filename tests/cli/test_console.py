import json
import re

import pytest

from tests.support.runtimes import ROOT

MODELS = """
import socket
from pydantic import BaseModel, FilePath, HttpUrl, field_validator

class Base(BaseModel):
    service: str

    @field_validator("service")
    def known(cls, value):
        if not socket.getservbyname(value):
            raise ValueError("Unknown")
        return value

class A(Base):
    home: HttpUrl
    file: FilePath

class B(Base):
    site: HttpUrl
"""
COMPILE = ("compile", "models.py", "--emit", "jsonschema=out")


def entries(run):
    """Without their messages."""
    return [re.sub(r"(warning|error)(\[.*?): .*", r"\1\2", line) for line in run.stderr.splitlines()]


def test_text_has_one_entry_for_each_cause(project):
    project.write("models.py", MODELS)
    assert entries(project.run(*COMPILE)) == [
        "models.py:9:16: warning[loss/validator] Base.service and 2 more",
        "  models.py:9:16: Base.service, A.service, B.service",
        "models.py:15:5: warning[loss/validator] A.file",
        "models.py:14:5: warning[loss/url] A.home and 1 more (jsonschema)",
        "  models.py:14:5: A.home",
        "  models.py:18:5: B.site",
        "jsonschema: 5 files in out, 5 changed",
        "Compiled 3 types; 6 losses.",
    ]


@pytest.mark.parametrize("form", ["json", "github"])
def test_programs_get_one_for_each_subject(project, form):
    project.write("models.py", MODELS)
    lines = [line for line in project.run(*COMPILE, "--diagnostics", form).stderr.splitlines() if "loss/" in line]
    assert (len(lines), sum("B.service" in line for line in lines)) == (6, 1)


def test_the_subjects_that_an_entry_lists_can_be_accepted(project):
    project.write("models.py", MODELS + "".join(f"class Subclass{n}(Base): ...\n" for n in range(30)))
    listed = [line for line in project.run(*COMPILE).stderr.splitlines() if line.startswith("  ")]
    assert max(map(len, listed)) <= 120
    left, *subjects = re.findall(r"\b[A-Z]\w*\.\w+", "\n".join(listed))
    accepted = ", ".join(f"{{ subject = {json.dumps(subject)} }}" for subject in [*subjects, "A.file"])
    project.write("contractc.toml", f"strict = true\naccept = [{accepted}]\n")
    assert entries(project.run(*COMPILE))[:-1] == [f"models.py:9:16: error[loss/validator] {left}"]


def test_mistakes_in_different_places_keep_their_excerpts(project):
    project.write("a.contract", "type A { x: Gone }\ntype B { x: Gone }\n")
    shown = project.run("ir", "a.contract").stderr
    assert (shown.count("error["), shown.count("^")) == (2, 2)


@pytest.mark.parametrize(("field", "outcome"), [("int", "1 name skipped"), ("FilePath", "1 loss; 1 name skipped")])
def test_the_summary_counts_skipped_names(project, field, outcome):
    project.write(
        "models.py",
        f"from pydantic import *\nclass A(BaseModel):\n    x: {field}\nclass B(BaseModel):\n    x: 'Gone'\n",
    )
    assert project.run(*COMPILE).stderr.endswith(f"Compiled 1 type; {outcome}.\n")


def test_nothing_in_the_wheel_points_to_the_manual_that_it_leaves_out():
    pages = "|".join(re.escape(page.name) for page in (ROOT / "docs").glob("*.md"))
    files = [file for top in ("compiler", "emitters") for file in (ROOT / top).rglob("*.[pt][ys]")]
    assert files
    assert [file.name for file in files if re.search(rf"\bdocs/|\b({pages})", file.read_text("utf-8"))] == []
