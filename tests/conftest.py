import json
import os
import sys
import textwrap
from dataclasses import dataclass

import pytest
from click.testing import CliRunner

import contractc
from contractc.cli import main
from contractc.provenance import texts
from tests.support.snapshots import FileTree

# Commands that the tests run must neither fill the developer's cache nor be answered from it.
os.environ["CI"] = "true"


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Leave out the tests marked `slow`, as `make test` does.")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Syrupy stops looking for stale snapshots once it sees a test deselected, so `-m "not slow"` would not do."""
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[item for item in items if not _is_quick(item)])
        items[:] = filter(_is_quick, items)


def _is_quick(item):
    """A test that takes a snapshot always runs, or its snapshot would look stale."""
    marks = {mark.name for mark in item.iter_markers()}
    return "snapshot" in item.fixturenames or marks.isdisjoint(("slow", "mcp_1", "more_agents"))


@dataclass
class Run:
    status: int
    stdout: str
    stderr: str

    @property
    def diagnostics(self):
        return [json.loads(line) for line in self.stderr.splitlines()]


class Project:
    """A user's folder, which is the current one."""

    def __init__(self, root):
        self.root = root
        self._others = set(sys.modules)

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(textwrap.dedent(text).lstrip("\n").encode("utf-8"))
        return path

    def compile(self, text, **settings):
        """Compile Python source as `models.py`."""
        self.write("models.py", text)
        self.forget_modules()
        return contractc.compile("models.py", root=self.root, **settings)

    def run(self, *arguments):
        self.forget_modules()
        result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
        return Run(result.exit_code, result.stdout, result.stderr)

    def forget_modules(self):
        for name in sys.modules.keys() - self._others:
            known = getattr(sys.modules[name], "__dict__", {})
            if str(self.root) in f"{known.get('__file__')} {getattr(known.get('__path__'), '_path', '')}":
                del sys.modules[name]


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Or every compile would search the tests, as a part of the project, for code that changes its constants.
    monkeypatch.setattr(texts, "NOT_THE_PROJECT", (*texts.NOT_THE_PROJECT, "tests"))
    project = Project(tmp_path)
    yield project
    project.forget_modules()


@pytest.fixture
def snapshot_file(snapshot):
    """Use as `text == snapshot_file(name="case/target/file.ts")`. An extension given per call finds no stale file."""
    return snapshot.use_extension(FileTree)
