"""What the command does when it owns the process, and not when it is called from other code."""

import atexit
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

import click


class Program(click.Group):
    owns_process = False

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if args or "args" in kwargs:
            return super().__call__(*args, **kwargs)
        _restart_in_utf8()
        Program.owns_process = True
        try:
            return super().__call__(**kwargs)
        finally:
            atexit.register(_fall_silent)  # The last to be registered is the first to run.


def _restart_in_utf8() -> None:
    """Python reads file names and arguments by the locale, which would make the output depend on it."""
    if sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys._xoptions:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def _fall_silent() -> None:
    """The sources' exit handlers and finalizers may print, which would spoil JSON output."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError, ValueError):  # It may be closed.
            stream.flush()
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        for descriptor in (1, 2):
            os.dup2(nowhere.fileno(), descriptor)


def take_streams() -> tuple[TextIO, TextIO]:
    """Make standard input and output the client's alone. Any other code reads nothing, and prints to standard error.

    They are never put back, because a source's threads, buffers and exit handlers outlive the server.
    """
    incoming = os.fdopen(os.dup(0), encoding="utf-8", errors="replace")
    outgoing = os.fdopen(os.dup(1), "w", encoding="utf-8", newline="\n")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return incoming, outgoing
