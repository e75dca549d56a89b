"""Looking at folders, to show what a command did or did not touch."""

import os
import sysconfig

MODELS = """
from pydantic import BaseModel

class Order(BaseModel):
    total: int

class Refund(BaseModel):
    reason: str
"""

CONFIG = 'sources = ["models.py"]\n[emit.jsonschema]\nout = "out"\n'


def contents(folder):
    """Every entry by relative path: a file's bytes, a link's target, or None for a folder."""
    return {
        path.relative_to(folder).as_posix(): (
            path.readlink() if path.is_symlink() else None if path.is_dir() else path.read_bytes()
        )
        for path in folder.rglob("*")
    }


def fingerprint(folder):
    """`contents`, with the time and identity of each file."""
    stats = {path: (path.lstat().st_mtime_ns, path.lstat().st_ino) for path in folder.rglob("*") if not path.is_dir()}
    return contents(folder), stats


def with_contractc_on_path(**more):
    return {**os.environ, "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]), **more}
