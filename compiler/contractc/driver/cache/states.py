"""How a path stands, in each of the ways in which a run may depend on it."""

import hashlib
import os
import stat
from collections.abc import Collection
from importlib.machinery import all_suffixes
from typing import Literal, TypeAlias

Use: TypeAlias = Literal["read", "installed", "listed", "searched", "probed"]
"""A file that was read, in the project or an installed package; a folder that was listed, or searched for modules; or a
path that was only asked about."""

_LARGEST_HASHED = 50_000_000
_IMPORTED = (*all_suffixes(), ".dist-info", ".egg-info", ".egg-link", ".pth")


def state(use: Use, path: str, ignored: Collection[str] = ()) -> str:
    """`ignored` holds paths that count as absent from their folders."""
    try:
        if use in ("listed", "searched"):
            return "/".join(sorted(names(use, path, ignored)))
        if use == "probed":
            mode = os.lstat(path).st_mode
            if stat.S_ISLNK(mode):
                return f"{os.readlink(path)} {stat.S_IFMT(os.stat(path).st_mode)}"
            return str(stat.S_IFMT(mode))
        found = os.stat(path)
        if not stat.S_ISREG(found.st_mode):
            return "(not a file)"
        if use == "installed" or found.st_size > _LARGEST_HASHED:
            return version(path)
        with open(path, "rb", buffering=0) as stream:
            return of_content(stream.read())
    except (OSError, ValueError) as cause:
        return f"({type(cause).__name__})"


def of_content(content: bytes) -> str:
    """The state of a file that is read, and holds this."""
    return hashlib.sha256(content).hexdigest()


def version(path: str) -> str:
    """Changes when the file is written or replaced. Not by `ctime`, which moves when uv links it into another place."""
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return ""
    return f"{found.st_size} {found.st_mtime_ns} {found.st_ino}"


def names(use: Use, folder: str, ignored: Collection[str] = ()) -> set[str]:
    try:
        listed = os.listdir(folder)
    except (OSError, ValueError):
        return set()
    wanted = (name for name in listed if use == "listed" or name.isidentifier() or name.endswith(_IMPORTED))
    return {
        name for name in wanted if name != "__pycache__" and not (ignored and os.path.join(folder, name) in ignored)
    }
