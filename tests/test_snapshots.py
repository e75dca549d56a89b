"""Generated files as real trees under snapshots/<case>/<target>/. `make snapshots` rewrites them."""

import shutil
import subprocess
import sys

import pytest

import contractc
from tests.support.agreement import CASES, TARGETS
from tests.support.runtimes import ROOT

SOURCES = {path.stem: path for path in sorted((CASES / "snapshots").glob("*.py"))}
SOURCES["graph"] = CASES / "graph.contract"


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("case", SOURCES)
def test_output_is_unchanged(case, target, snapshot_file):
    for name, text in contractc.compile(SOURCES[case], emit=target).files[target].items():
        assert text == snapshot_file(name=f"{case}/{target}/{name}")


@pytest.mark.parametrize("dialect", ["mcp", "openai", "openai-responses", "anthropic", "gemini"])
def test_tool_definitions_are_unchanged(dialect, snapshot_file):
    result = contractc.compile(SOURCES["graph"], emit="tools", options={"tools": {"dialect": dialect}})
    for name, text in result.files["tools"].items():
        assert text == snapshot_file(name=f"graph/tools/{name}")


def test_routes_are_unchanged(snapshot_file):
    for name, text in contractc.compile("tests/support/notes_api.py:app", root=ROOT, emit="zod").files["zod"].items():
        if name.startswith("routes"):
            assert text == snapshot_file(name=f"notes/zod/{name}")


ONE_OF_EACH = """
import pytest

@pytest.mark.slow
def test_snapshot(snapshot_file): assert "text" == snapshot_file(name="case/used.ts")
def test_quick(): pass
@pytest.mark.slow
def test_slow(): assert False
@pytest.mark.mcp_1
def test_mcp_1(): assert False
"""


@pytest.mark.slow
def test_a_stale_snapshot_fails_a_quick_parallel_run(project, monkeypatch):
    monkeypatch.delenv("PYTEST_XDIST_WORKER", raising=False)
    shutil.copytree(ROOT / "tests" / "support", project.root / "tests" / "support")
    for name in ("pyproject.toml", "tests/conftest.py"):
        shutil.copy(ROOT / name, project.root / name)
    project.write("tests/test_one.py", ONE_OF_EACH)
    project.write("snapshots/case/used.ts", "text")
    project.write("snapshots/gone/zod/stale.ts", "text")
    command = [sys.executable, "-m", "pytest", "--quick", "--numprocesses=2"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 1
    assert "1 snapshot passed. 1 snapshot unused." in done.stdout
    assert " 2 passed in " in done.stdout
