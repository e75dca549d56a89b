"""Carrying out a plan. Every new file is staged first, and then each moves into place atomically."""

import errno
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from contractc.diagnostics import error
from contractc.output.names import TEMPORARY
from contractc.output.plan import Change, Plan
from contractc.paths import shown


def apply(plan: Plan) -> None:
    """Raises CompileError."""
    stage = _Stage()
    outcome = "Nothing was changed."
    try:
        for change in plan.removals:
            with _explained(change, outcome):
                if not os.access(change.path.parent, os.W_OK):
                    raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        steps = []
        for change in (*plan.interim, *plan.removals, *plan.writes, *plan.manifests):
            with _explained(change, outcome):
                steps.append((change, None if (data := change.new) is None else stage.add(change, data)))
        for change, staged in steps:
            with _explained(change, outcome):
                if staged:
                    if not (folder := change.path.parent).is_dir():
                        folder.mkdir(parents=True, exist_ok=True)
                    staged.replace(change.path)
                else:
                    _remove(change)
            outcome = "Every file is whole, but some are out of date: compile again."
    except BaseException:
        stage.discard()
        raise


@contextmanager
def exclusive(project: Path) -> Iterator[None]:
    """Make runs in one project take turns from planning to writing, where the system can lock a folder."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                descriptor = os.open(project, os.O_RDONLY)
                stack.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


class _Stage:
    """Temporary files, and the output folders that were made to hold them."""

    def __init__(self) -> None:
        self._prefix = f"{TEMPORARY}{os.urandom(4).hex()}-"
        self._files: list[Path] = []
        self._folders: list[Path] = []
        self._homes: dict[Path, Path] = {}

    def add(self, change: Change, data: bytes) -> Path:
        file = self._home(change.path.parent, change.folder) / f"{self._prefix}{len(self._files)}"
        self._files.append(file)
        with file.open("xb") as stream:
            stream.write(data)
        if change.old is not None:
            shutil.copymode(change.path, file)
        return file

    def discard(self) -> None:
        for undo in [file.unlink for file in self._files] + [folder.rmdir for folder in reversed(self._folders)]:
            with suppress(OSError):
                undo()

    def _home(self, folder: Path, top: Path) -> Path:
        """The nearest folder that is there already: staging in it shows that it can be written."""
        if folder not in self._homes:
            if folder == top:
                self._make(top)
                self._homes[folder] = top
            else:
                above = self._home(folder.parent, top)
                # Not `exists`, which may find a folder in another letter case that is about to go.
                there = above == folder.parent and folder.is_dir() and folder.name in os.listdir(above)  # noqa: PTH208
                self._homes[folder] = folder if there else above
        return self._homes[folder]

    def _make(self, folder: Path) -> None:
        if not folder.is_dir():
            self._make(folder.parent)
            folder.mkdir()
            self._folders.append(folder)


def _remove(change: Change) -> None:
    change.path.unlink(missing_ok=True)
    folder = change.path.parent
    with suppress(OSError):  # It stops at the first folder that holds anything.
        while folder != change.folder:
            folder.rmdir()
            folder = folder.parent


@contextmanager
def _explained(change: Change, outcome: str) -> Iterator[None]:
    try:
        yield
    except OSError as cause:
        verb = "removed" if change.content is None else "written"
        raise error("build/write", f"`{shown(change.path)}` cannot be {verb}: {cause.strerror}. {outcome}") from cause
