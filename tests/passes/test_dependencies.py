import pytest

from contractc import CompileError, ir
from contractc.passes.dependencies import check_dependencies, dependency_order


def tool(name, *depends):
    return ir.Tool(str(name), None, "m", ir.Ref(""), ir.Null(), depends=tuple(map(str, depends)))


def test_a_long_ladder_is_ordered():
    """It has exponentially many paths, and is far deeper than the stack."""
    tools = [tool(n, n + 1, n + 2) for n in range(20_000)] + [tool(20_000, 20_001), tool(20_001)]
    check_dependencies(tools, {})
    assert dependency_order(tools) == tools[::-1]


def test_a_cycle_is_shown_by_its_shortest_path():
    tools = [tool("a", "b", "d"), tool("b", "c"), tool("c", "d"), tool("d", "a"), tool("outside", "a")]
    with pytest.raises(CompileError, match=r"^Tools depend on each other in a circle: a -> d -> a\.$"):
        check_dependencies(tools, {})
