"""What a compile read.

An audit hook sees every file that is opened, so no front-end, emitter or user's module has anything to report: Python
modules, contract files, the config, a tsconfig.json and the data behind an enum are all found in the same way.
"""

import os
import site
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any, Literal

from contractc.paths import SOURCE_SUFFIXES

FILE_EVENTS = frozenset({"open", "os.listdir", "os.scandir"})
_NOTABLE = (*SOURCE_SUFFIXES, "contractc.toml", "pyproject.toml")


def state(path: Path) -> str:
    """Text that changes when a file does, or when a folder gains or loses something that could be compiled."""
    try:
        if path.is_dir():
            names = (p.name for p in path.iterdir() if p.name.lower().endswith(_NOTABLE) or p.is_dir())
            return "/".join(sorted(name for name in names if not name.startswith(".") and name != "__pycache__"))
        found = path.stat()
        return f"{found.st_mtime_ns} {found.st_size} {found.st_ino}"
    except (OSError, ValueError):
        return "(missing)"


class Inputs:
    """Paths outside the standard library and site-packages, each with its `state` just before it was first read."""

    def __init__(self, on_read: Callable[[Path, str], object] | None = None) -> None:
        self.states: dict[Path, str] = {}
        self._on_read = on_read
        self._written: set[Path] = set()
        self._sources: list[Path] = []
        self._listening = False
        self._ignored = (*installed_folders(), "/proc/", "/sys/")

    @contextmanager
    def recording(self) -> Iterator[None]:
        listen(FILE_EVENTS, self._hear)  # It cannot be removed, so it is only added when somebody asks for inputs.
        self._listening = True
        self.add(Path.cwd())  # A config may appear there.
        try:
            yield
        finally:
            self._listening = False
            for file in loaded_files():
                self.add(Path(file))

    def add(self, path: Path) -> None:
        path = Path(os.path.abspath(path))  # noqa: PTH100
        if path not in self.states and not f"{path}{os.sep}".startswith(self._ignored):
            self.states[path] = ""  # Taking a folder's state lists it, which comes back here.
            self.states[path] = state(path)
            if self._on_read:
                self._on_read(path, self.states[path])

    def expect(self, sources: Iterable[Path]) -> None:
        """Note where the sources would be, if they are files or folders. They may not be there yet."""
        for source in sources:
            self._sources.append(Path(os.path.realpath(source)))
            self.add(self._sources[-1].parent)
            self.add(self._sources[-1])

    def used(self) -> dict[Path, str]:
        """Only what a successful compile depends on: the files that it read, and the folders under its sources."""

        def counts(path: Path) -> bool:
            if os.path.isdir(path):  # noqa: PTH112
                return path.name != "__pycache__" and any(map(path.is_relative_to, self._sources))
            return os.path.isfile(path) and path not in self._written  # noqa: PTH113

        return {path: found for path, found in sorted(self.states.items()) if counts(path)}

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._listening and (found := file_event(event, arguments)):
            action, name = found
            if action == "write":
                self._written.add(Path(os.path.abspath(name)))  # noqa: PTH100
            elif not name.startswith(self._ignored):
                self.add(Path(name))


def listen(events: frozenset[str], hear: Callable[[str, tuple[Any, ...]], None]) -> None:
    """Each call of `id` is an event too. Python calls a plain function for it far more quickly than a method."""
    sys.addaudithook(lambda event, arguments: hear(event, arguments) if event in events else None)


def file_event(event: str, arguments: tuple[Any, ...]) -> tuple[Literal["read", "write", "list"], str] | None:
    """What an audit event does to which path. Bytecode stands for its source."""
    with suppress(TypeError, ValueError):  # A descriptor, or no valid path. A hook must not raise.
        name = "." if arguments[0] is None else os.fsdecode(arguments[0])
        if event != "open":
            return "list", name
        if arguments[2] & (os.O_WRONLY | os.O_RDWR):
            return "write", name
        return "read", source_from_cache(name) if name.endswith(".pyc") and "__pycache__" in name else name
    return None


def installed_folders() -> tuple[str, ...]:
    """Those of the standard library and of installed packages, each ending in a separator."""
    installed = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    installed += [folder for folder in site.getsitepackages() if folder not in site.PREFIXES]
    installed += [site.getusersitepackages()]
    return tuple({f"{spell(folder)}{os.sep}" for folder in installed for spell in (str, os.path.realpath)})


def loaded_files() -> list[str]:
    """Of every module, since some were imported before anyone listened, and compiled extensions are never opened."""
    return [
        file for module in sys.modules.copy().values() if isinstance(file := _attributes(module).get("__file__"), str)
    ]


def _attributes(module: object) -> dict[str, Any]:
    """Without waking a lazy module."""
    try:
        return dict(object.__getattribute__(module, "__dict__"))
    except AttributeError:
        return {}
