"""The contract to compare against: a saved one, or the sources as they were at a git revision."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from contractc import ir
from contractc.diagnostics import error
from contractc.ir.codec import UnreadableIr, loads
from contractc.text import read_text

_MAX_SAVED_BYTES = 1_000_000_000


def saved(file: Path) -> ir.Contract:
    if file.suffix in (".py", ".contract") or not file.exists():
        message = f"`{file}` is not a saved `contractc ir`, which comes first. For a git revision, use `--against`."
        raise error("diff/base", message)
    try:
        return loads(read_text(file, "diff/base", _MAX_SAVED_BYTES))
    except UnreadableIr as cause:
        raise error("diff/base", f"`{file}` {cause}.") from None


def at_revision(revision: str, arguments: Sequence[str], current: ir.Contract) -> ir.Contract:
    """Run `contractc ir` with these arguments in a temporary copy of the revision. The checkout is not touched."""
    top = Path(_git(Path.cwd(), "rev-parse", "--show-toplevel")).resolve()
    tree = _git(top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}", about=revision)
    with tempfile.TemporaryDirectory() as folder:
        copy, index = Path(folder).resolve() / top.name, {"GIT_INDEX_FILE": str(Path(folder, "index"))}
        _git(top, "read-tree", tree, environment=index)
        _git(top, "checkout-index", "--all", f"--prefix={copy.as_posix()}/", environment=index)

        def moved(path: Path) -> Path:
            return copy / path.relative_to(top) if path.is_relative_to(top) else path

        # An editable install would lead back to today's code, so the copy's import roots go first.
        roots = [Path(entry).resolve() for entry in sys.path] + _package_roots(current)
        path = [str(moved(root)) for root in dict.fromkeys(roots) if moved(root) != root and moved(root).is_dir()]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, [*path, os.getenv("PYTHONPATH")]))}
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


def _package_roots(contract: ir.Contract) -> list[Path]:
    owners: list[ir.Definition | ir.Tool] = [*contract.definitions, *contract.tools]
    files = dict.fromkeys(Path(owner.span.file).resolve() for owner in owners if owner.span)
    return [next(folder for folder in file.parents if not (folder / "__init__.py").is_file()) for file in files]


def _git(folder: Path, *words: str, environment: Mapping[str, str] | None = None, about: str = "") -> str:
    try:
        done = subprocess.run(
            ["git", *words], cwd=folder, env={**os.environ, **(environment or {})}, capture_output=True, check=False
        )
    except OSError as cause:
        raise error("diff/git", f"`--against` needs git, which did not start: {cause.strerror}.") from None
    if done.returncode:
        said = done.stderr.decode("utf-8", "replace").strip()
        message = f"git has no revision `{about}`. A shallow clone may need to fetch it." if about else f"git: {said}"
        raise error("diff/git", message)
    return os.fsdecode(done.stdout).strip()
