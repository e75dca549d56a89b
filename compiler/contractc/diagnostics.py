"""What the compiler tells its user."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from contractc.ir import Span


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


def error(code: str, message: str, *, subject: str | None = None, span: Span | None = None) -> CompileError:
    return CompileError(Diagnostic(code, message, "error", subject, span))


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message about an unknown word; empty when nothing is close."""
    folded = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word.lower(), folded, n=1)
    return f" Did you mean `{folded[close[0]]}`?" if close else ""
