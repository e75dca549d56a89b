"""How the evaluation of one path ends early."""

from dataclasses import dataclass

from contractc import ir


@dataclass(frozen=True, slots=True)
class Reason:
    """Why a value is not known."""

    construct: str
    """Such as "the call `db.find(value)`"; empty if no source is to blame."""
    why: str = ""
    span: ir.Span | None = None

    def __str__(self) -> str:
        if not self.construct:
            return self.why or "it is not a Python function that can be read"
        return f"{self.construct} is not translated{f', as {self.why}' if self.why else ''}"


class PathEnded(Exception):
    """The path has returned, raised or jumped."""


class Impossible(PathEnded):
    """No input that the model accepts comes this way."""


class Crash(Exception):
    """Python raises here for operands of these types."""

    def __init__(self, cls: type[Exception] = TypeError) -> None:
        self.cls = cls


class Unsupported(Exception):
    """The rule language cannot say this. The call, operator or statement around it becomes unknown."""

    def __init__(self, why: str = "") -> None:
        self.why = why


class OutOfFuel(Exception):
    """Too much code was run."""
