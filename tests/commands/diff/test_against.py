"""`--against` in real repositories: in hooks, worktrees and submodules."""

import shlex
import subprocess
import sys

import pytest

from tests.support.runtimes import run, write_tree

MODEL = "from pydantic import BaseModel\nclass Model(BaseModel):\n    x: int\n"
BROKEN = MODEL + "    y: int\n"
FOUND = "breaking for callers: Model.y"
GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"]


def commit(folder, files=()):
    write_tree(folder, dict(files))
    for words in (["init"], ["add", "."], ["commit", "--no-verify", "-m."]):
        run(*GIT, *words, cwd=folder)
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("in_worktree", [True, False])
@pytest.mark.parametrize("folder", [".", "backend"])
def test_in_a_hook(tmp_path, in_worktree, folder):
    checkout = commit(tmp_path / "main", {f"{folder}/models.py": MODEL})
    command = f"cd {folder} && {shlex.quote(sys.executable)} -B -m contractc diff --against HEAD models.py"
    write_tree(checkout, {".git/hooks/pre-commit": f"#!/bin/sh\n{command}\n"})
    (checkout / ".git/hooks/pre-commit").chmod(0o755)
    if in_worktree:
        run(*GIT, "worktree", "add", tmp_path / "side", cwd=checkout)
        checkout = tmp_path / "side"
    write_tree(checkout, {f"{folder}/models.py": BROKEN})
    refused = subprocess.run([*GIT, "commit", "-am."], cwd=checkout, capture_output=True, encoding="utf-8")
    assert (refused.returncode, FOUND in refused.stderr) == (1, True), refused.stderr
    write_tree(checkout, {f"{folder}/models.py": MODEL + "    y: int = 0\n    z: int = 0\n"})
    run(*GIT, "commit", "-am.", cwd=checkout)
    assert run(*GIT, "status", "--short", cwd=checkout) == ""


@pytest.fixture
def nested(project, tmp_path_factory):
    """The models are in `shared/base`, a submodule of a submodule."""
    base = commit(tmp_path_factory.mktemp("base"), {"things.py": MODEL, ".gitignore": "__pycache__\n"})
    shared = commit(tmp_path_factory.mktemp("shared"), {"__init__.py": "", ".gitignore": "__pycache__\n"})
    run(*GIT, "submodule", "add", base, "base", cwd=shared)
    commit(shared)
    commit(project.root, {"models.py": "from shared.base import things\nclass Model(things.Model): ...\n"})
    run(*GIT, "submodule", "add", shared, "shared")
    run(*GIT, "submodule", "update", "--init", "--recursive")
    commit(project.root)
    return project


@pytest.mark.slow
def test_a_submodule_is_read_at_the_commit_that_the_revision_records(nested):
    assert nested.run("diff", "--against", "HEAD", "models.py").stdout == "No changes.\n"
    commit(nested.root / "shared/base", {"things.py": BROKEN})
    assert FOUND in nested.run("diff", "--against", "HEAD", "models.py").stdout


def test_a_submodule_that_has_since_been_removed(nested):
    run(*GIT, "rm", "shared")
    nested.write("models.py", BROKEN)
    assert FOUND in nested.run("diff", "--against", "HEAD", "models.py").stdout


def test_a_submodule_that_lacks_the_commit(nested):
    run(*GIT, "update-index", "--cacheinfo", f"160000,{'1' * 40},shared")
    run(*GIT, "commit", "-m.")
    done = nested.run("diff", "--against", "HEAD", "models.py")
    assert (done.status, "The submodule `shared` lacks the commit 111111111111" in done.stderr) == (2, True)


def test_an_app_finds_its_untracked_environment_file(project):
    app = "import fastapi\nopen('../.env').close()\napp = fastapi.FastAPI()\n@app.get('/a')\ndef read(): ...\n"
    config = 'sources = ["main:app"]\nworking_dir = "api"'
    commit(project.root, {"api/main.py": app, "contractc.toml": config, ".env": "A=1", ".gitignore": ".env"})
    project.write("api/main.py", app.replace("/a", "/b"))
    done = project.run("diff", "--against", "HEAD")
    assert (done.status, "[route/path]" in done.stdout) == (1, True), done.stderr
    assert (project.root / ".env").read_text() == "A=1"
