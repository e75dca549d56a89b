import re
from pathlib import Path

import pytest

import contractc

PAGE = (Path(__file__).parents[3] / "docs" / "tools.md").read_text("utf-8")


def samples(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.S)


def test_the_samples_work(project, monkeypatch):
    shop, _, run_time = samples("python")
    project.write("shop.py", shop)
    for command in samples("sh"):
        assert project.run(*command.split()[1:]).status == 0
    assert (project.root / "schemas" / "stock" / "search.args.json").is_file()
    monkeypatch.syspath_prepend(project.root)
    exec(run_time, {})
    project.write("pyproject.toml", '[tool.contractc]\nsources = ["shop.py"]\n' + samples("toml")[0])
    assert '"ShopSearchArgs"' in project.run("ir").stdout


@pytest.mark.slow
@pytest.mark.mcp_server
@pytest.mark.parametrize("source", ["desk.py", "desk.py:agent"])
def test_the_agent_gives_what_the_page_says(project, source):
    project.write("desk.py", samples("python")[1])
    contract = contractc.compile(source).contract
    [tool] = contract.tools
    assert (tool.name, tool.is_interrupt) == ("refund", True)
    assert [field.key for field in contract.resolve(tool.args).fields] == ["order", "pence"]
