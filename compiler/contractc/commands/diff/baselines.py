"""The contract to compare against: a saved one, or the sources as they were at a git revision."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from contractc import ir
from contractc.diagnostics import CompileError, error
from contractc.ir.codec import UnreadableIr, loads
from contractc.ir.contract import Owner
from contractc.paths import SOURCE_SUFFIXES, suffix_of
from contractc.text import read_text

_MAX_SAVED_BYTES = 1_000_000_000
_HOOK_VARIABLES = frozenset({"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"})


def saved(file: Path) -> tuple[ir.Contract, int]:
    """The contract, and the version of the IR that it was saved in."""
    if suffix_of(file) in SOURCE_SUFFIXES or not file.exists():
        message = f"`{file}` is not a saved `contractc ir`, which comes first. For a git revision, use `--against`."
        raise error("diff/base", message)
    try:
        text = read_text(file, "diff/base", _MAX_SAVED_BYTES)
        return loads(text), json.loads(text)["version"]
    except UnreadableIr as cause:
        raise error("diff/base", f"`{file}` {cause}.") from None


def at_revision(revision: str, arguments: Sequence[str], current: ir.Contract) -> ir.Contract:
    """Run `contractc ir` with these arguments in a temporary copy of the revision. The checkout is not touched."""
    top, repository = _checkout()
    question = ("rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")
    tree = _git(top, *question, environment={"GIT_DIR": repository}, about=revision)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder).resolve() / "tree" / top.name
        _write_tree(top, repository, tree, copy, Path(folder, "index"))
        _link_environment(top, repository, copy)

        def moved(path: Path) -> Path:
            return copy / path.relative_to(top) if path.is_relative_to(top) else path

        # An editable install would lead back to today's code, so the copy's import roots go first.
        roots = [Path(entry).resolve() for entry in sys.path] + _package_roots(current)
        path = [str(moved(root)) for root in dict.fromkeys(roots) if moved(root) != root and moved(root).is_dir()]
        environment = {**_outside_hook(), "PYTHONPATH": os.pathsep.join(filter(None, [*path, os.getenv("PYTHONPATH")]))}
        words = [str(moved(Path(word))) if Path(word).is_absolute() else word for word in arguments]
        here = moved(Path.cwd().resolve())
        here.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "contractc", "ir", "--diagnostics=json", *words]
        done = subprocess.run(command, cwd=here, env=environment, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        last = (done.stderr.splitlines() or [""])[-1]
        reason = json.loads(last)["message"] if last.startswith("{") else last
        raise error("diff/base", f"The sources at `{revision}` do not compile: {reason}")
    return loads(done.stdout)


def _checkout() -> tuple[Path, str]:
    """Its top folder and its repository. Under a hook's `GIT_DIR`, git takes any folder that it runs in for the top."""
    question = ("rev-parse", "--show-toplevel", "--absolute-git-dir")
    given = {name: os.environ[name] for name in _HOOK_VARIABLES if name in os.environ}
    is_placed = all(Path(given.get(name, "")).is_absolute() for name in ("GIT_DIR", "GIT_WORK_TREE"))
    answer = "" if is_placed else _asked(Path.cwd(), *question)
    top, _, repository = (answer or _git(Path.cwd(), *question, environment=given)).partition("\n")
    return Path(top).resolve(), repository


def _outside_hook() -> dict[str, str]:
    """The environment without the variables by which git ties a hook to one repository and one folder."""
    return {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}


def _write_tree(checkout: Path, repository: str, tree: str, copy: Path, index: Path) -> None:
    """Write a tree's files into `copy`, with those of each submodule at the commit that the tree records."""
    copy.mkdir(parents=True, exist_ok=True)
    index.unlink(missing_ok=True)
    place = {"GIT_DIR": repository, "GIT_WORK_TREE": str(copy), "GIT_INDEX_FILE": str(index)}
    _git(copy, "read-tree", "--no-recurse-submodules", "--no-sparse-checkout", tree, environment=place)
    _git(copy, "checkout-index", "--all", environment=place)
    entries = _git(copy, "ls-files", "--stage", "-z", environment=place)
    for commit, path in re.findall(r"(?:^|\0)160000 (\w+) 0\t([^\0]+)", entries):
        homes = _submodule_homes(checkout, repository, copy, path)
        if home := next((home for home in homes if _asked(copy, *_in(home), "cat-file", "-t", commit)), None):
            _write_tree(checkout / path, home, commit, copy / path, index)
        elif homes:  # One that was never initialised is empty in the checkout too.
            message = f"The submodule `{path}` lacks the commit {commit[:12]}. Run `git fetch` in `{checkout / path}`."
            raise error("diff/git", message)


def _link_environment(checkout: Path, repository: str, copy: Path) -> None:
    """An app may not import without its `.env`, which is seldom tracked. Like the variables, it is today's."""
    place = {"GIT_DIR": repository, "GIT_WORK_TREE": str(checkout)}
    # With `--directory`, a folder that holds nothing tracked, such as a virtual environment, is not entered.
    for name in _git(checkout, "ls-files", "--others", "--directory", "-z", environment=place).split("\0"):
        link = copy / name
        is_environment = (link.match(".env*") or link.match("*.env")) and (checkout / name).is_file()
        if is_environment and link.parent.is_dir() and not os.path.lexists(link):
            with suppress(OSError):  # Not every system allows links, and the sources may not need it.
                link.symlink_to(checkout / name)


def _submodule_homes(checkout: Path, repository: str, copy: Path, path: str) -> list[str]:
    """The repositories that may hold a submodule's commits. Git keeps one by name after it is moved or removed."""
    homes = [_git(checkout / path, "rev-parse", "--absolute-git-dir")] if (checkout / path / ".git").exists() else []
    listing = _asked(copy, "config", "--file=.gitmodules", "--null", "--list")
    names = re.findall(rf"submodule\.([^\0]+)\.path\n{re.escape(path)}\0", listing)
    shared = _git(copy, *_in(repository), "rev-parse", "--git-common-dir")
    kept = (Path(base, "modules", name) for base in (repository, shared) for name in names)
    return homes + [str(home) for home in kept if home.is_dir()]


def _in(repository: str) -> tuple[str, str]:
    """The work tree that a submodule's repository names may be gone."""
    return f"--git-dir={repository}", "--work-tree=."


def _package_roots(contract: ir.Contract) -> list[Path]:
    owners: list[Owner] = [*contract.definitions, *contract.tools, *contract.routes]
    files = dict.fromkeys(Path(owner.span.file).resolve() for owner in owners if owner.span)
    return [next(folder for folder in file.parents if not (folder / "__init__.py").is_file()) for file in files]


def _asked(folder: Path, *words: str) -> str:
    """What git answers; nothing if it fails."""
    try:
        return _git(folder, *words)
    except CompileError:
        return ""


def _git(folder: Path, *words: str, environment: Mapping[str, str] | None = None, about: str = "") -> str:
    try:
        done = subprocess.run(
            ["git", *words],
            cwd=folder,
            env={**_outside_hook(), **(environment or {})},
            capture_output=True,
            check=False,
        )
    except OSError as cause:
        raise error("diff/git", f"`--against` needs git, which did not start: {cause.strerror}.") from None
    if done.returncode:
        said = done.stderr.decode("utf-8", "replace").strip()
        message = f"git has no revision `{about}`. A shallow clone may need to fetch it." if about else f"git: {said}"
        raise error("diff/git", message)
    return os.fsdecode(done.stdout).strip()
