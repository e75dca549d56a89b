"""The list of generated files that each output folder keeps. Users commit it, so every release reads every format.

It has a sorted line for each file and no hashes, so it changes only when a file comes or goes.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote, unquote

from contractc import ir
from contractc.diagnostics import CompileError, error
from contractc.emitting.emitter import MARKER
from contractc.output.names import fault
from contractc.paths import shown
from contractc.text import read_text

FORMAT = 1

_HEADER = f"# {MARKER}\n# The files here that contractc may replace or remove, by target. Commit it with them.\n"
# Skipping Git's conflict markers keeps both sides of a merge, and the next compile settles it.
_SKIPPED = ("#", "<<<<<<<", "|||||||", "=======", ">>>>>>>")


def render(owners: Mapping[str, str]) -> bytes:
    """`owners` gives the target of each relative path."""
    lines = sorted(f"{quote(target, safe='', errors='replace')} {name}\n" for name, target in owners.items())
    return f"{_HEADER}format {FORMAT}\n\n{''.join(lines)}".encode()


def read(file: Path) -> dict[str, str]:
    def refusal(number: int, reason: str) -> CompileError:
        message = f"`{shown(file)}` {reason}. Restore it, or delete it and compile again."
        return error("build/manifest", message, span=ir.Span(str(file), number))

    numbered = enumerate(read_text(file, "build/manifest").split("\n"), 1)
    lines = ((number, line) for number, line in numbered if line.strip() and not line.startswith(_SKIPPED))
    number, first = next(lines, (1, ""))
    if not (version := re.fullmatch(r"format ([1-9][0-9]{0,8})", first)):
        raise refusal(number, "is damaged: it does not give its format")
    if int(version[1]) > FORMAT:
        message = f"`{shown(file)}` has format {version[1]}, so it needs a newer contractc. Upgrade contractc."
        raise error("build/manifest", message, span=ir.Span(str(file), number))
    owners = {}
    for number, line in lines:
        target, _, name = line.partition(" ")
        if not name:
            raise refusal(number, "is damaged: each line should be a target and a path")
        if reason := fault(name):
            raise refusal(number, f"lists {name!r}, which is refused: it {reason}")
        if line != first:
            owners[name] = unquote(target)
    return owners
