"""Generated files as real trees under snapshots/<case>/<target>/. `make snapshots` rewrites them."""

import pytest

import contractc
from tests.support.agreement import CASES, TARGETS
from tests.support.snapshots import FileTree

SOURCES = {path.stem: path for path in sorted((CASES / "snapshots").glob("*.py"))}
SOURCES["graph"] = CASES / "graph.contract"


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("case", SOURCES)
def test_output_is_unchanged(case, target, snapshot):
    for name, text in contractc.compile(SOURCES[case], emit=target).files[target].items():
        assert text == snapshot(name=f"{case}/{target}/{name}", extension_class=FileTree)


@pytest.mark.parametrize("dialect", ["mcp", "openai", "openai-responses", "anthropic", "gemini"])
def test_tool_definitions_are_unchanged(dialect, snapshot):
    result = contractc.compile(SOURCES["graph"], emit="tools", options={"tools": {"dialect": dialect}})
    for name, text in result.files["tools"].items():
        assert text == snapshot(name=f"graph/tools/{name}", extension_class=FileTree)
