"""The files under examples/recipes, run by the tools that they are for."""

import os
import shutil
import subprocess

import pytest
import yaml

from tests.support.runtimes import ROOT, run
from tests.support.trees import CONFIG, MODELS, with_contractc_on_path

RECIPES = ROOT / "examples" / "recipes"


@pytest.fixture
def sh(project):
    project.write("models.py", MODELS)
    project.write("contractc.toml", CONFIG)
    more = {"PRE_COMMIT_HOME": str(project.root / ".git/hooks-home"), "GITHUB_WORKSPACE": str(project.root)}
    env = with_contractc_on_path(**more, npm_config_update_notifier="false", MAKEFLAGS="")

    def sh(command):
        done = subprocess.run(command, shell=True, env=env, capture_output=True, encoding="utf-8")
        return done.returncode, done.stdout + done.stderr

    return sh


def use(recipe):
    shutil.copytree(RECIPES / recipe, ".", dirs_exist_ok=True)


def test_npm(project, sh):
    use("npm")
    assert sh("npm run contracts:check")[0] == 1
    assert sh("npm run prebuild")[0] == project.run("check").status == 0


def test_pre_commit_fails_on_a_file_that_is_merely_missing(project, sh):
    use("pre-commit")
    project.run("compile")
    run("git", "init")
    run("git", "add", ".")
    assert sh("pre-commit run")[0] == 0
    run("git", "rm", "--force", "out/Order.json")
    status, said = sh("pre-commit run")
    assert status == 1 and "out/Order.json:1:1: error[drift/missing]" in said


@pytest.mark.parametrize(
    ("tool", "ask", "idle"), [("make", "make -n", "is up to date"), ("ninja", "ninja -n", "no work")]
)
def test_a_build_tool_rebuilds_only_when_an_input_changes(project, sh, tool, ask, idle):
    use(tool)
    project.write("models.py", "open('odd #1 $name').close()" + MODELS)
    odd = project.write("odd #1 $name", "")
    assert sh(tool)[0] == 0 and (project.root / "out/Order.json").exists()
    project.write("unrelated.py", "")
    assert idle in sh(ask)[1]
    later = (project.root / "contracts.stamp").stat().st_mtime + 5
    os.utime(odd, (later, later))
    assert "contractc compile" in sh(ask)[1]
    odd.unlink()
    project.write("models.py", MODELS.replace("Refund", "Return"))
    assert sh(tool)[0] == 0 and (project.root / "out/Return.json").exists()
    assert idle in sh(ask)[1]


def test_the_last_step_of_the_github_job(sh):
    workflow = yaml.safe_load((RECIPES / "github-actions/contracts.yml").read_bytes())
    status, said = sh(workflow["jobs"]["check"]["steps"][-1]["run"])
    assert status == 1 and said.startswith("::error file=out/Order.json,line=1,")


def test_the_manual_shows_each_recipe_as_it_is():
    manual = (ROOT / "docs/build.md").read_text("utf-8")
    files = [file for file in RECIPES.rglob("*") if file.is_file()]
    assert len(files) == 5
    assert [file for file in files if f"\n{file.read_text('utf-8')}```" not in manual] == []
