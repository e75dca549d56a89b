from contractc import ir


def test_dependencies_come_first_and_cycles_stay_together():
    graph = {"a": ["b"], "b": ["c", "elsewhere"], "c": ["b", "d"], "d": [], "e": ["e", "d"]}
    assert ir.components(graph) == [["d"], ["b", "c"], ["a"], ["e"]]


def test_a_long_chain_needs_no_recursion():
    assert ir.components({n: [n + 1] for n in range(50_000)})[0] == [49_999]
