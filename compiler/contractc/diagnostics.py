"""What the compiler tells its user."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from contractc.ir.contract import Definition, Owner, Tool
from contractc.ir.values import Span


@dataclass(frozen=True, slots=True)
class Diagnostic:
    code: str
    """`area/kind`, such as `loss/validator`."""
    message: str
    severity: Literal["error", "warning", "note"] = "warning"
    subject: str | None = None
    """`Type` or `Type.field`, by source name."""
    span: Span | None = None
    target: str | None = None
    """The target concerned, which the compiler fills in; None when it concerns them all."""
    rule: str | None = None
    """For the loss of a rule: its test, as `describe` prints it."""

    @property
    def is_loss(self) -> bool:
        return self.code.startswith("loss/")


class CompileError(Exception):
    """Bad usage or a bad source. Nothing was written."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(diagnostic.message for diagnostic in self.diagnostics)


class TooLarge(CompileError):
    """Unlike a type that Pydantic cannot read, it is never skipped."""


class UnreadableType(CompileError):
    """Pydantic can build no schema for a type that is not a model."""


def subject_of(owner: Owner, member: str | None = None) -> str:
    """What diagnostics call a type, a tool, a route, or a member of one. A part goes by its tool or route."""
    if isinstance(owner, Definition):
        name = owner.tool or owner.route or owner.source_name
    else:
        name = owner.full_name if isinstance(owner, Tool) else owner.name
    return f"{name}.{member}" if member else name


def error(code: str, message: str, *, subject: str | None = None, span: Span | None = None) -> CompileError:
    return CompileError(Diagnostic(code, message, "error", subject, span))


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message about an unknown word; empty when nothing is close."""
    # Their quotes would make any two short texts look alike.
    folded = {choice.lower().strip('"'): choice for choice in choices}
    close = get_close_matches(word.lower().strip('"'), folded, n=1)
    return f" Did you mean `{folded[close[0]]}`?" if close else ""
