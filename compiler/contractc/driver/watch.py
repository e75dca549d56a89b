"""Compiling again whenever an input changes.

Each compile is a fresh process, so no module is stale and no crash ends the watch. It keeps a journal of what it reads
as it goes, so even one that dies says which files could mend it.
"""

import json
import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

from contractc.diagnostics import error
from contractc.driver.inputs import state
from contractc.paths import shown

_JOURNAL = "_CONTRACTC_JOURNAL"


class Journal:
    def __init__(self, file: Path) -> None:
        self._file = file

    @classmethod
    def inherited(cls) -> "Journal | None":
        """The journal to keep, if a watch started this process."""
        file = os.environ.pop(_JOURNAL, None)
        return cls(Path(file)) if file else None

    def add(self, path: Path, found: str) -> None:
        with self._file.open("a", encoding="utf-8") as stream:
            stream.write(json.dumps([str(path), found]) + "\n")

    def replace(self, states: Mapping[Path, str]) -> None:
        self._file.write_bytes(b"")
        for path, found in states.items():
            self.add(path, found)

    def read(self) -> dict[Path, str]:
        lines = self._file.read_text("utf-8").split("\n")[:-1] if self._file.exists() else []
        return {Path(path): found for path, found in map(json.loads, lines)}


def watch(command: Sequence[str], say: Callable[[str], None]) -> NoReturn:
    import subprocess  # A single compile loads this module for `Journal` alone.

    if find_spec("watchfiles") is None:
        raise error(
            "usage/extra", "`--watch` needs the package `watchfiles`. Install it with `pip install watchfiles`."
        )
    states: dict[Path, str] = {}
    while True:
        # A compile that fails stops early, so what the one before it read still counts.
        earlier = {path: state(path) for path in states}
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "journal")
            status = subprocess.run(command, env={**os.environ, _JOURNAL: str(file)}, check=False).returncode
            states = Journal(file).read()
        if status not in (0, 1, 2):
            say(f"The compile died with status {status}.")
        if status:
            states = earlier | states
        say("Watching for changes. Press Ctrl+C to stop.")
        say(f"\n{shown(_next_change(states))} changed.")


def _next_change(states: Mapping[Path, str]) -> Path:
    """Events only wake us. Comparing states also finds a save during the compile, or on a mount without events."""
    import watchfiles

    while True:
        # Folders, because editors save by replacing the file.
        folders = {folder for path in states if (folder := path if path.is_dir() else path.parent).is_dir()}
        with suppress(FileNotFoundError):  # A folder went just now.
            for _ in watchfiles.watch(
                *folders,
                watch_filter=None,
                recursive=False,
                rust_timeout=1000,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ):
                for path, found in states.items():
                    if state(path) != found:
                        return path
