"""A disagreement as a diagnostic."""

import json
import re
from dataclasses import replace

from contractc import ir
from contractc.commands.verify.session import Disagreement
from contractc.diagnostics import Diagnostic

_LONG_RUN = re.compile(r"((?:\\u....){1,2}|.{1,12}?)\1{40,}")


def as_diagnostic(found: Disagreement) -> Diagnostic:
    definition, probe, answer = found.definition, found.probe, found.answer
    noun = "a dump" if probe.is_dump else f"an {probe.view}"
    if answer.outcome == "accepted":
        fault = probe.faults[0]
        what = f"accepts {noun} that {found.oracle} refuses ({_at(fault.path)}{fault.message})"
    elif answer.outcome == "refused":
        source = "sends" if probe.is_dump else "accepts"
        why = f" ({_at(answer.path)}{answer.reason})" if answer.reason else ""
        what = f"refuses {noun} that {found.oracle} {source}{why}"
    elif answer.outcome == "dropped":
        what = f"parses a dump, but drops or changes {f'`{_dotted(answer.path)}`' if answer.path else 'it'}"
    elif answer.outcome == "altered":
        what = f"changes the meaning of an input ({_at(answer.path)}{answer.reason})"
    else:
        what = f"fails on {noun} ({answer.reason})"
    message = f"`{definition.name}` {what}: {_shown(probe.text)}"
    if answer.outcome == "altered" and answer.parsed:
        message += f" becomes {_shown(answer.parsed)}"
    if found.loss and not found.loss.is_loss:
        return replace(found.loss, message=_visible(f"{found.loss.message} So {message}"), target=found.target)
    if found.loss:
        message = f"As its {found.loss.code} says, {message}"
        return Diagnostic("verify/explained", _visible(message), "note", found.loss.subject, target=found.target)
    field = found.field
    subject = f"{definition.source_name}.{field.name}" if field else definition.source_name
    span = (field and field.span) or definition.span
    return Diagnostic("verify/mismatch", _visible(message), "error", subject, span, found.target)


def _dotted(path: ir.Path) -> str:
    return ".".join(map(str, path))


def _at(path: ir.Path) -> str:
    return f"{_dotted(path)}: " if path else ""


def _shown(text: str) -> str:
    """A value of ordinary size is whole, and can be pasted. In a huge one, long repeats are counted."""
    text = json.dumps(json.loads(text), ensure_ascii=False)
    if len(text) < 600:
        return text
    return _LONG_RUN.sub(lambda run: f"{run[1]}…({len(run[0]) // len(run[1])} times)", text)


def _visible(text: str) -> str:
    """With JSON escapes for the characters that a terminal would hide or obey."""
    return "".join(character if character.isprintable() else json.dumps(character)[1:-1] for character in text)
