"""Formatting contract files where they lie. Each keeps its encoding, its line ends and its permissions."""

import codecs
import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from contractc import ir
from contractc.diagnostics import error
from contractc.driver.memory import collector_paused
from contractc.language.formatter import formatted
from contractc.paths import CONTRACT, suffix_of
from contractc.text import read_text

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def contract_files(paths: Iterable[Path]) -> list[Path]:
    """Each once, by its real path, so that a link stays a link."""
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            found += _under(path)
        elif not path.is_file():
            raise error("source/missing", f"There is no file or folder `{path}`.")
        elif suffix_of(path) != CONTRACT:
            raise error("source/kind", f"`{path}` is not a {CONTRACT} file.")
        else:
            found.append(path)
    return list(dict.fromkeys(path.resolve() for path in found))


def _under(top: Path) -> Iterable[Path]:
    """Not what is hidden or installed, nor what a link leads to."""
    for folder, folders, names in os.walk(top):
        own = (name for name in folders if name[0] != "." and name != "node_modules")
        folders[:] = sorted(name for name in own if not os.path.exists(Path(folder, name, "pyvenv.cfg")))  # noqa: PTH110
        files = (Path(folder, name) for name in sorted(names) if name[0] != "." and suffix_of(name) == CONTRACT)
        yield from (file for file in files if file.is_file() and not file.is_symlink())


def format_file(file: Path, *, write: bool) -> bool:
    """Returns whether it was not yet formatted. After a CompileError, the file is as it was."""
    with collector_paused():
        text = formatted(read_text(file, "source/file"), str(file))
    try:
        old = file.read_bytes()
        new = _saved_like(old, text)
        if write and new != old:
            _replace(file, new)
    except OSError as cause:
        message = f"`{file.name}` cannot be written: {cause.strerror}."
        raise error("fmt/write", message, span=ir.Span(str(file), 1)) from cause
    return new != old


def _saved_like(old: bytes, text: str) -> bytes:
    """The first line's end decides for them all."""
    mark = next((mark for mark in _MARKS if old.startswith(mark)), b"")
    encoding = _MARKS.get(mark, "utf-8")
    is_crlf = old.decode(encoding).partition("\n")[0].endswith("\r")
    return mark + (text.replace("\n", "\r\n") if is_crlf else text).encode(encoding)


def _replace(file: Path, data: bytes) -> None:
    file.open("r+b").close()  # A rename would go past a file's being read-only.
    handle, name = tempfile.mkstemp(dir=file.parent, prefix=".contractc-")
    try:
        with os.fdopen(handle, "wb") as stream:
            stream.write(data)
        shutil.copymode(file, name)
        Path(name).replace(file)
    finally:
        Path(name).unlink(missing_ok=True)
