"""Changes as text, JSON or Markdown."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict

from contractc.commands.diff.changes import Change


def as_text(changes: Sequence[Change]) -> str:
    lines = [f"{_verdict(change)}: {change.subject}: {change.message} [{change.rule}]" for change in changes]
    return "\n".join([*lines, _total(changes)]) + "\n"


def as_json(changes: Sequence[Change]) -> str:
    rows = [{**asdict(change), "breaking": bool(change.breaks)} for change in changes]
    return json.dumps({"breaking": any(change.breaks for change in changes), "changes": rows}, indent=2) + "\n"


def as_markdown(changes: Sequence[Change]) -> str:
    rows = [("Effect", "Subject", "Change", "Rule"), ("---",) * 4] if changes else []
    for change in changes:
        verdict = f"**{_verdict(change)}**" if change.breaks else _verdict(change)
        rows.append((verdict, _escaped(change.subject), _escaped(change.message), f"`{change.rule}`"))
    return "".join([f"### Contract changes\n\n{_total(changes)}\n\n", *(f"| {' | '.join(row)} |\n" for row in rows)])


def _verdict(change: Change) -> str:
    if not change.breaks:
        return "compatible"
    victims = " and ".join(change.breaks)
    return f"breaking for {victims}" if change.decided else f"undecided, so counted as breaking for {victims}"


def _total(changes: Sequence[Change]) -> str:
    breaking = sum(bool(change.breaks) for change in changes)
    return f"{breaking} breaking, {len(changes) - breaking} compatible." if changes else "No changes."


def _escaped(text: str) -> str:
    """Our own code spans stay; whatever else Markdown would act on, in a user's names and values, does not."""
    parts = re.split(r"(`[^`]+`)", " ".join(text.splitlines()))
    return "".join(
        part.replace("|", "\\|") if index % 2 else re.sub(r"[\\`*_\[\]<>|&~$@#]", r"\\\g<0>", part)
        for index, part in enumerate(parts)
    )
