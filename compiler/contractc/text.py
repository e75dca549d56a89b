"""Reading a file that a person wrote, in whatever editor."""

import ast
import codecs
import warnings
from pathlib import Path

from contractc import ir
from contractc.diagnostics import error

MAX_BYTES = 10_000_000


def read_text(file: Path, code: str, limit: int = MAX_BYTES) -> str:
    """The text with plain line ends, from UTF-8, or from UTF-16 with a byte order mark. `code` is for errors."""
    try:
        with file.open("rb") as stream:
            data = stream.read(min(limit, file.stat().st_size or limit) + 1)
    except OSError as cause:
        raise error(code, f"`{file.name}` cannot be read: {cause.strerror}.", span=ir.Span(str(file), 1)) from cause
    if len(data) > limit:
        raise error("limit/size", f"`{file.name}` is larger than {limit:,} bytes.", span=ir.Span(str(file), 1))
    try:
        text = data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError as cause:
        span = ir.Span(str(file), data.count(b"\n", 0, cause.start) + 1)
        raise error(code, f"`{file.name}` is not UTF-8 text. Save it as UTF-8.", span=span) from cause
    if "\0" in text:
        raise error(code, f"`{file.name}` is not text: it holds a NUL byte.", span=ir.Span(str(file), 1))
    return text.replace("\r\n", "\n").replace("\r", "\n")


def python_tree(source: Path | str) -> ast.Module | None:
    """A Python file or text, parsed; None if it cannot be. Its warnings are for the import to show."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source.read_bytes() if isinstance(source, Path) else source)
    except (OSError, SyntaxError, ValueError, RecursionError):
        return None
