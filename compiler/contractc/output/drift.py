"""A planned change as a diagnostic: how a file on disk differs from what the sources give."""

import difflib

from contractc import ir
from contractc.diagnostics import Diagnostic
from contractc.output.plan import Change

_DIFF_LINES = 6
"""Of each side."""
_WIDTH = 160
_WINDOW = 500
"""Lines compared after the first difference, because difflib is quadratic."""


def drift(change: Change, mend: str) -> Diagnostic:
    """`mend` is the sentence that says what to do."""
    line = 1
    if change.new is None:
        code, message = "orphaned", f"This file is no longer generated. {mend}"
    elif change.old is None:
        code, message = "missing", f"This generated file is missing. {mend}"
    else:
        line, diff = _first_difference(_lines(change.old), _lines(change.new))
        code, message = "changed", "\n  ".join([f"This file is out of date, or was edited by hand. {mend}", *diff])
    return Diagnostic(f"drift/{code}", message, "error", span=ir.Span(str(change.path), line), target=change.target)


def _lines(data: bytes) -> list[str]:
    lines = data.decode("utf-8", "backslashreplace").replace("\r\n", "\n").split("\n")
    return [*lines[:-1], f"{lines[-1]} (no line end)"] if lines[-1] else lines[:-1]


def _first_difference(old: list[str], new: list[str]) -> tuple[int, list[str]]:
    """Its line on disk, and its lines: `-` for what is there, and `+` for what should be."""
    start = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
    before, after = old[start : start + _WINDOW], new[start : start + _WINDOW]
    gone, come, _ = difflib.SequenceMatcher(None, before, after).get_matching_blocks()[0]
    removed, added = before[:gone], after[:come]
    # In a long line, show the part that differs.
    pairs = zip(removed[0], added[0], strict=False) if removed and added else ()
    column = next((n for n, (a, b) in enumerate(pairs) if a != b), 0)
    skip = column - 40 if column > _WIDTH - 40 else 0
    diff = [f"  {_cut(old[start - 1], 0)}"] if start else []
    for sign, lines in (("-", removed), ("+", added)):
        diff += [f"{sign} {_cut(line, 0 if n else skip)}" for n, line in enumerate(lines[:_DIFF_LINES])]
    if old[start + min(gone, _DIFF_LINES) :] != new[start + min(come, _DIFF_LINES) :]:
        diff.append("(and more)")
    return min(start + 1, max(len(old), 1)), diff


def _cut(line: str, skip: int) -> str:
    part = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line[skip : skip + _WIDTH])
    return "..." * bool(skip) + part + "..." * (len(line) > skip + _WIDTH)
