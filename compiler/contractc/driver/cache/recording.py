"""Everything that a run looks at: files, folders and environment variables, whoever asks for them."""

import os
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from typing import Any

from contractc.driver.cache import states
from contractc.driver.cache.states import Use
from contractc.driver.inputs import FILE_EVENTS, file_event, installed_folders, listen, loaded_files

# What comes in by these cannot be looked at again.
_OUTSIDE = frozenset({
    "subprocess.Popen", "os.system", "os.exec", "os.fork", "os.posix_spawn", "os.spawn", "socket.connect",
    "socket.getaddrinfo", "socket.gethostname", "socket.sendto", "sqlite3.connect", "builtins.input",
})  # fmt: skip
_HEARD = _OUTSIDE | FILE_EVENTS | {"import"}
_IMPORTERS = ("_frozen_importlib", "importlib._bootstrap", "importlib.metadata")
_NOT_INPUTS = ("/proc/", "/sys/", "/dev/null", "/dev/random", "/dev/urandom")


class Recording:
    def __init__(self) -> None:
        self.environment = dict(os.environ)
        """As it was before the run, which may change it."""
        self.variables: set[str] | None = set()
        """None once all have been gone through."""
        self.paths: dict[tuple[Use, str], Any] = {}
        """Each with how it stood just before it was first used."""
        self.written: set[str] = set()
        self.made: dict[str, str] = {}
        """The files that this run generates, each with the state in which it leaves them."""
        self._changed: set[str] = set()
        self._folders: set[str] = set()
        self._imports: set[str] = set()
        self._is_doubtful = self._is_on = False
        self._installed = installed_folders()
        listen(_HEARD, self._hear)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Python has no audit events for variables or for `stat`, so those are wrapped meanwhile."""
        environ = type(os.environ)
        with ExitStack() as stack:
            for name in ("stat", "lstat", "access", "readlink"):
                stack.enter_context(_watched(os, name, self._probe))
            stack.enter_context(_watched(environ, "__getitem__", self._variable))
            stack.enter_context(_watched(environ, "__iter__", self._variable))
            self._is_on = True
            try:
                yield
            finally:
                self._is_on = False

    def expect(self, path: str, top: str, content: bytes | None, inputs: Collection[tuple[Use, str]]) -> None:
        """A file under `top` is about to be written, or removed. That spoils the run only if it is among `inputs`."""
        self._changed.add(path)
        if ("read", path) not in inputs:
            self.paths.pop(("read", path), None)
        if content is not None:
            self.made[path] = states.of_content(content)
        for folder in takewhile(lambda each: each not in self._folders, _above(path)):
            self._folders.add(folder)
            if folder.startswith(top):
                self._add("listed", folder)

    def finish(self) -> None:
        """Add what Python may have looked at before the recording began."""
        for path in loaded_files():
            self._add("read", path)
        for folder in sys.path:
            self._add("searched", folder or ".")

    def is_sound(self) -> bool:
        """Whether a run from here would see what this one did, apart from the changes that were expected."""
        folders = self._folders
        new = self._changed | folders

        def is_steady(use: Use, path: str, before: Any) -> bool:
            now = _first_state(use, path)
            if use not in ("listed", "searched"):
                return bool(now == before or (use == "probed" and (path in folders or path in self.written)))
            return all(is_harmless(use, path, name) for name in now ^ before)

        def is_harmless(use: Use, folder: str, name: str) -> bool:
            """Of a name that came or went. Our output must not be something that the sources tried to import."""
            path = os.path.join(folder, name)
            was_wanted = use == "searched" and name.partition(".")[0] in self._imports
            return path in self.written or (path in new and not was_wanted)

        return not self._is_doubtful and all(is_steady(*key, before) for key, before in self.paths.items())

    def _add(self, use: Use, name: str) -> None:
        path = os.path.abspath(name)
        use = "installed" if use == "read" and path.startswith(self._installed) else use
        if (use, path) in self.paths or path.startswith(_NOT_INPUTS) or "__pycache__" in path:
            return
        was_on, self._is_on = self._is_on, False  # Looking at it is no part of the run.
        try:
            self.paths[use, path] = _first_state(use, path)
            if use == "read" and os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
                self._is_doubtful = True  # A pipe or a device.
        finally:
            self._is_on = was_on

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self._is_on:
            return
        if event in _OUTSIDE:
            self._is_doubtful |= arguments[:1] != (":memory:",)
        elif event == "import":
            self._imports.update(arguments[0].split("."))
        elif found := file_event(event, arguments):
            action, name = found
            if action == "write":
                self.written.add(os.path.abspath(name))
            if action == "list":
                caller = sys._getframe(2)  # Past the hook that `listen` added.
                is_import = str(caller.f_globals.get("__name__")).startswith(_IMPORTERS)
                self._add("searched" if is_import else "listed", name)
            elif action == "read" or (_shows_contents(flags=arguments[2]) and os.path.isfile(name)):
                self._add("read", name)

    def _probe(self, path: Any = None, *_: Any, **options: Any) -> None:
        if self._is_on and options.get("dir_fd") is None:
            with suppress(TypeError, ValueError):  # A descriptor, or no valid path.
                self._add("probed", os.fsdecode(path))

    def _variable(self, _: object, name: str | bytes | None = None) -> None:
        if self._is_on and self.variables is not None:
            if isinstance(name, str | bytes):
                self.variables.add(os.fsdecode(name))
            else:
                self.variables = None


def _shows_contents(flags: int) -> bool:
    """Whether a file that is opened for writing can be read as it was, as in the mode `r+`."""
    return bool(flags & os.O_RDWR) and not flags & (os.O_TRUNC | os.O_EXCL)


def _first_state(use: Use, path: str) -> Any:
    if use in ("listed", "searched"):
        return states.names(use, path)
    return states.state(use, path) if use == "probed" else states.version(path)


def _above(path: str) -> Iterator[str]:
    while path != (path := os.path.dirname(path)):
        yield path


@contextmanager
def _watched(holder: object, name: str, see: Callable[..., None]) -> Iterator[None]:
    function = getattr(holder, name)

    def watched(*arguments: Any, **options: Any) -> Any:
        see(*arguments, **options)
        return function(*arguments, **options)

    # The standard library asks what each function supports by looking it up in these.
    for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks, os.supports_effective_ids):
        if function in able:
            able.add(watched)
    setattr(holder, name, watched)
    try:
        yield
    finally:
        setattr(holder, name, function)
