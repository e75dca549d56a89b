"""Snapshots as real files, kept by the same planner and writer as any output folder."""

import os
from collections.abc import Mapping
from pathlib import Path

from contractc.output.drift import drift
from contractc.output.plan import Tree, plan
from contractc.output.writer import apply
from contractc.paths import shown

_UPDATE = "CONTRACTC_UPDATE_SNAPSHOTS"


def assert_snapshot(files: Mapping[str, str], folder: str | os.PathLike[str]) -> None:
    """Assert that a folder holds exactly these files. With CONTRACTC_UPDATE_SNAPSHOTS=1, make it so instead."""
    __tracebackhide__ = True
    planned = plan([Tree("snapshot", Path(folder), files)], complete=True)
    if os.environ.get(_UPDATE) == "1":
        apply(planned)
    elif planned.changes:
        lines = [f"{shown(change.path)}: {drift(change, '').message}" for change in planned.changes]
        raise AssertionError("\n".join([f"The snapshot differs. To accept it, run again with {_UPDATE}=1.", *lines]))
