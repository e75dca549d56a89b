"""An unchanged rerun imports nothing, and any change to what a run looked at makes the next one cold."""

import os
import subprocess
import sys

import pytest

from contractc.api import MARKER

MODELS = """
import os, pathlib
from pydantic import BaseModel, field_validator
import helper, installed
with open("imports.log", "a") as log:
    log.write("imported\\n")
try:
    import optional
except ImportError:
    pass
print(os.getenv("MODE"), pathlib.Path("data.txt").read_text(), pathlib.Path("flag").exists(), os.listdir("plugins"))
class Item(BaseModel):
    name: str
    @field_validator("name")
    @classmethod
    def known(cls, name):
        return open(name).read()
"""
SECRET = "hunter2-of-the-backend"


class Rig:
    def __init__(self, project, outside):
        self.project, self.cache, self.site = project, outside / "cache", outside / "site-packages"
        self.environment = {**os.environ, "CI": "", "XDG_CACHE_HOME": str(self.cache), "HOME": str(self.cache)}
        self.environment |= {"PYTHONPATH": str(self.site), "MODE": SECRET}
        self.site.mkdir()
        (self.site / "installed.py").write_text("")
        files = {"models.py": MODELS, "helper.py": "A = 1", "data.txt": SECRET, "plugins/a": ""}
        for name, text in {**files, "contractc.toml": 'sources = ["models"]\n[emit.zod]\nout = "web/api"'}.items():
            project.write(name, text)

    def run(self, *arguments, **variables):
        """The finished process, with whether it imported the sources."""
        log = self.project.root / "imports.log"
        log.unlink(missing_ok=True)
        command = [sys.executable, "-P", "-m", "contractc", *(arguments or ["compile"])]
        done = subprocess.run(command, env=self.environment | variables, capture_output=True, text=True)
        done.is_cold = log.exists()
        return done


@pytest.fixture
def rig(project, tmp_path_factory):
    return Rig(project, tmp_path_factory.mktemp("outside"))


def test_an_unchanged_rerun_says_the_same_without_importing(rig):
    first, again, checked = rig.run(), rig.run(UNREAD="1"), rig.run("check", "--diagnostics", "json")
    assert [(run.returncode, run.is_cold) for run in (first, again, checked)] == [(0, True), (0, False), (0, False)]
    assert again.stderr == first.stderr[first.stderr.index("models.py:") :].replace("2 changed", "0 changed")
    assert '"code": "loss/validator"' in checked.stderr
    [entry] = rig.cache.rglob("*.json")
    assert SECRET not in entry.read_text()


def keeping_its_time(path, text):
    before = path.stat()
    path.write_text(text)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


CHANGES = {
    "a module, keeping its size and time": lambda rig: keeping_its_time(rig.project.root / "helper.py", "A = 2"),
    "a data file": lambda rig: rig.project.write("data.txt", "other"),
    "a file that was only asked about": lambda rig: rig.project.write("flag", ""),
    "a listed folder": lambda rig: rig.project.write("plugins/b.txt", ""),
    "a module that was missing": lambda rig: rig.project.write("optional.py", ""),
    "an installed module": lambda rig: (rig.site / "installed.py").write_text("A = 1"),
    "a new package": lambda rig: (rig.site / "other-1.0.dist-info").mkdir(),
    "a variable": lambda rig: rig.environment.update(MODE="other"),
    "the config": lambda rig: rig.project.write(
        "contractc.toml", 'sources = ["models.py"]\n[emit.zod]\nout = "web/api"'
    ),
    "a package.json above the output": lambda rig: rig.project.write("web/package.json", "{}"),
    "a generated file": lambda rig: (rig.project.root / "web/api/index.ts").unlink(),
    "a generated file, edited": lambda rig: (path := rig.project.root / "web/api/index.ts").write_text(
        path.read_text() + "// mine"
    ),
    "a stray generated file": lambda rig: rig.project.write("web/api/old.ts", f"// {MARKER}"),
    "a damaged entry": lambda rig: next(rig.cache.rglob("*.json")).write_text('{"digest": 1}'),
    "an entry that was altered": lambda rig: (path := next(rig.cache.rglob("*.json"))).write_text(
        path.read_text().replace("1 loss", "no loss")
    ),
}


@pytest.mark.slow
def test_each_change_makes_one_run_cold(rig):
    rig.run()
    found = {}
    for name, change in CHANGES.items():
        change(rig)
        found[name] = [(run.returncode, run.is_cold) for run in (rig.run(), rig.run())]
    assert found == {name: [(0, True), (0, False)] for name in CHANGES}


@pytest.mark.slow
def test_it_can_be_turned_off_and_never_hides_a_failure(rig):
    rig.run()
    assert [run.is_cold for run in (rig.run("compile", "--no-cache"), rig.run(CI="true"), rig.run())] == [
        True,
        True,
        False,
    ]
    assert [rig.run("check", "--strict").returncode for _ in range(2)] == [1, 1]
    rig.project.write("web/api/index.ts", "edited")
    assert [rig.run("check").returncode for _ in range(2)] == [1, 1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "variables"),
    [
        ("import subprocess, sys; subprocess.run([sys.executable, '-S', '-c', ''])", {}),
        ("import sqlite3; sqlite3.connect('shop.db')", {}),
        ("import os; dict(os.environ)", {"ANY": "1"}),
        ("import pathlib; file = pathlib.Path('data.txt'); file.write_text(file.read_text() + '.')", {}),
        ("import pathlib; file = pathlib.Path('web/api/index.ts'); file.exists() and file.read_text()", {}),
        ("try:\n    import web\nexcept ImportError:\n    pass", {}),
    ],
    ids=[
        "a subprocess",
        "a database",
        "the whole environment",
        "an input saved meanwhile",
        "its output",
        "its package",
    ],
)
def test_a_doubtful_run_is_not_replayed(rig, code, variables):
    rig.project.write("helper.py", code)
    assert [(run.returncode, run.is_cold) for run in (rig.run(), rig.run(**variables))] == [(0, True), (0, True)]


@pytest.mark.slow
def test_a_source_that_reads_a_file_which_the_run_then_replaces_is_not_replayed(rig):
    rig.run()
    rig.project.write("helper.py", "open('web/api/index.ts').read()")
    rig.project.write("web/api/index.ts", f"// {MARKER}")
    assert [rig.run().is_cold for _ in range(3)] == [True, True, False]
