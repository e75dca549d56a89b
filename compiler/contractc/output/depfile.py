"""A compile's inputs as a rule that Make and Ninja read."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from contractc.diagnostics import error
from contractc.output.plan import Change
from contractc.paths import shown

_OPENING = re.compile(rb".*: \\\r?\n|\Z")


def depfile_changes(file: Path, inputs: Iterable[Path]) -> list[Change]:
    """The change that brings it up to date, if it needs one. The rule is for the file's own name, less any `.d`."""
    target = file.with_suffix("") if file.suffix == ".d" else file
    names = [_escaped(shown(path)) for path in inputs]
    rule = " \\\n  ".join([f"{_escaped(target.as_posix())}:", *names])
    # With an empty rule for each input, deleting one rebuilds instead of stopping Make.
    new = os.fsencode(f"{rule}\n\n" + "".join(f"{name}:\n" for name in names))
    path = Path(os.path.realpath(file))
    old = path.read_bytes() if path.is_file() else None
    if path.exists() and (old is None or not _OPENING.match(old)):
        raise error("build/foreign", f"`{shown(file)}` is in the way, and is not a depfile. Choose another name.")
    return [] if old == new and target != file else [Change(path, path.parent, None, old, new)]


def _escaped(name: str) -> str:
    return re.sub(r"[ #]|(?<!^[A-Za-z]):", r"\\\g<0>", name).replace("$", "$$")
