import pytest

TOOLS = """
tool a.report() -> null { depends end, "b.__load__" }
tool end() -> null { depends b.__load__ }
tool b.__load__() -> null
"""
PRINTED = {
    "order": "b.__load__\nend\na.report\n",
    "mermaid": """\
flowchart TD
  t0["b.#95;#95;load#95;#95;"]
  t1["end"]
  t2["a.report"]
  t1 --> t0
  t2 --> t1
  t2 --> t0
""",
    "dot": """\
digraph tools {
  "b.__load__";
  "end";
  "a.report";
  "end" -> "b.__load__";
  "a.report" -> "end";
  "a.report" -> "b.__load__";
}
""",
}


@pytest.mark.parametrize("form", PRINTED)
def test_the_graph_is_printed(project, form):
    project.write("tools.contract", TOOLS)
    run = project.run("graph", "tools.contract", "--format", form)
    assert (run.status, run.stdout, run.stderr) == (0, PRINTED[form], "")
