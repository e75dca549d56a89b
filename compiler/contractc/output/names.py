"""Which paths an output folder may hold, and which files in it are ours."""

import os
import re
import unicodedata
from pathlib import Path

from contractc.emitting.emitter import MARKER

MANIFEST = ".contractc-manifest"
TEMPORARY = ".contractc-tmp-"

_UNPORTABLE = re.compile(r'[\x00-\x1f\x7f\ud800-\udfff\\:*?"<>|]')
_MARK = re.escape(MARKER.encode())
_HEADER = re.compile(rb'[^\w\n]*%b|\W*\{\s*(?:"\$\w+":\s*"[^"]*",\s*)*"\$comment":\s*"%b' % (_MARK, _MARK))
_HEADER_BYTES = 512


def fault(name: str) -> str | None:
    """Why a relative path is refused, to follow "it". The answer is the same on every system."""
    parts = name.split("/")
    if name.startswith("/") or ".." in parts:
        return "leads out of the output folder"
    if found := _UNPORTABLE.search(name):
        return f"holds {found[0]!a}, which not every system allows in a file name"
    for part in parts:
        if not part or part.endswith((".", " ")):
            return "has a part that is empty, or ends in a dot or a space"
        if len(part.encode()) > 255:
            return "has a part longer than 255 bytes"
        if part.lower() in (".git", MANIFEST) or part.lower().startswith(TEMPORARY):
            return f"uses the reserved name `{part}`"
    return None


def located(folder: Path, name: str) -> Path:
    """Where a file goes. Its name is UTF-8 on disk, whatever the locale."""
    return folder / os.fsdecode(name.encode())


def folded(name: str) -> str:
    """Equal for names that macOS or Windows take for the same file."""
    return unicodedata.normalize("NFC", name).casefold()


def has_marker(data: bytes) -> bool:
    """Whether a file opens with the marker. One that only mentions it does not."""
    return _HEADER.match(data[:_HEADER_BYTES]) is not None


def is_marked(file: Path) -> bool:
    try:
        with file.open("rb") as stream:
            return has_marker(stream.read(_HEADER_BYTES))
    except OSError:
        return False
