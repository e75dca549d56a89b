"""Reporting what the front-ends could not carry, and setting aside what the user has accepted."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from contractc import ir
from contractc.diagnostics import Diagnostic, subject_of
from contractc.ir.contract import Owner
from contractc.settings import AcceptedLoss


def gaps_as_losses(contract: ir.Contract) -> Iterator[Diagnostic]:
    owners: list[Owner] = [*contract.definitions, *contract.tools, *contract.routes]
    for owner in owners:
        for gap in owner.gaps:
            yield gap_as_loss(owner, gap)


def gap_as_loss(owner: Owner, gap: ir.Gap) -> Diagnostic:
    return Diagnostic(gap.code, gap.message, subject=subject_of(owner, gap.member), span=gap.span)


def judged(
    diagnostics: Iterable[Diagnostic], accepted: Sequence[AcceptedLoss], *, strict: bool
) -> Iterator[Diagnostic]:
    """Each diagnostic once. An accepted loss becomes a note; under `strict`, any other becomes an error."""
    for found in dict.fromkeys(diagnostics):
        if found.is_loss and any(covers(entry, found) for entry in accepted):
            yield replace(found, severity="note")
        else:
            yield replace(found, severity="error") if strict and found.is_loss else found


def covers(entry: AcceptedLoss, loss: Diagnostic) -> bool:
    """Accepting a type accepts its fields."""
    subject = loss.subject or ""
    named = _matches(entry.subject, subject) or _matches(f"{entry.subject}.*", subject)
    aimed = not (entry.targets and loss.target) or loss.target in entry.targets
    return named and aimed and _matches(entry.code, loss.code)


def _matches(wildcard: str, text: str) -> bool:
    # Not fnmatch: the brackets of `Page[Hit]` are plain text.
    return re.fullmatch(".*".join(map(re.escape, wildcard.split("*"))), text) is not None
