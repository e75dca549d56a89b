import importlib.metadata
import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from packaging.requirements import Requirement
from uv import find_uv_bin

from contractc import testing
from tests.support.runtimes import ROOT, run
from tests.support.trees import MODELS

EXAMPLE = ROOT / "examples" / "markdown-emitter"
ALONE = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


def link_dependencies(requirements, site):
    """Lend an environment the packages that are required and no others, so that installing needs no network."""
    for requirement in map(Requirement, requirements):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            package = importlib.metadata.distribution(requirement.name)
            for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
                if top.endswith(".dist-info"):
                    shutil.copytree(package.locate_file(top), site / top, dirs_exist_ok=True)
                elif not (site / top).exists():
                    (site / top).symlink_to(package.locate_file(top))
            link_dependencies(package.requires or (), site)


def installed(example, folder):
    """A clean environment with the wheels of contractc and of an example."""
    uv, env = [find_uv_bin(), "--offline", "--no-cache", "--no-config"], folder / "env"
    for package in (ROOT, example):
        run(sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}", cwd=package)
    run(*uv, "venv", "--python", sys.executable, env)
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    link_dependencies(declared, next(env.glob("lib/*/site-packages")))
    run(*uv, "pip", "install", "--python", env / "bin/python", "--no-index", *folder.glob("*.whl"))
    return env


def test_it_installs_into_a_clean_environment_and_works(project):
    env = installed(EXAMPLE, project.root)

    project.write("models.py", MODELS)
    command = env / "bin/contractc"
    assert "markdown: Reference docs in Markdown" in run(command, "emitters")
    run(command, "compile", "models.py", "--emit", "markdown=docs", "--set", "markdown.title=Shop")
    page = Path("docs/reference.md").read_text("utf-8")
    assert "# Shop\n" in page and "| `total` | integer | refused |" in page
    run(env / "bin/python", "-c", "from contractc import testing; testing.sample_contract()")

    done = subprocess.run([command, "compile", "--watch"], capture_output=True, encoding="utf-8", timeout=60)
    assert done.returncode == 2 and "`pip install watchfiles`" in done.stderr


def test_its_own_tests_pass():
    run(sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", cwd=EXAMPLE, env=ALONE)


def test_tools_the_graph_and_users_text_when_rendered():
    emitter = runpy.run_path(str(EXAMPLE / "contractc_markdown.py"))["EMITTER"]
    contract = testing.sample_contract()
    output = testing.run(emitter, contract, {"title": "1. # <script> ---"})
    page = output.files["reference.md"]
    assert not output.diagnostics
    assert "- Requires `offset <= limit`\n- Ensures `result.found <= limit`" in page
    assert '  f_order(["order"]) -.-> f_shop_2e_search(["shop.search"])\n' in page
    assert '  t_Pet["Pet"] --> t_Cat["Cat"]\n' in page

    rendered = MarkdownIt("commonmark").enable("table").render(page)
    description = contract.tools[1].notes.description
    assert "<h1>1. # &lt;script&gt; ---</h1>" in rendered
    assert f"<p>{escapeHtml(description)}</p>" in rendered
    assert f"<td>{escapeHtml(description.replace(chr(10), ' '))}</td>" in rendered
    headings = {name.lower() for name in re.findall(r"<h3>(\w+)</h3>", rendered)}
    assert set(re.findall(r'href="#?([^"]*)"', rendered)) <= headings


@pytest.mark.parametrize(("name", "next_heading"), [("Markdown", "The Valibot"), ("Valibot", "Printing")])
def test_the_guide_quotes_an_example_as_it_is(name, next_heading):
    files = EXAMPLE.with_name(f"{name.lower()}-emitter").rglob("*")
    sources = "\n".join(file.read_text("utf-8") for file in files if file.suffix in (".py", ".toml"))
    guide = (ROOT / "docs/emitters.md").read_text("utf-8")
    walk = guide[guide.index(f"## The {name} emitter") : guide.index(f"## {next_heading}")]
    quoted = re.findall(r"```(?:python|toml)\n(.*?)\n```\n", walk, re.S)
    assert len(quoted) >= 3
    assert [block for block in quoted if block not in sources] == []
