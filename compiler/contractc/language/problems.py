"""Collecting errors, so that one run reports several, and the limits that keep a refusal quick."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from contractc import ir
from contractc.diagnostics import CompileError, Diagnostic, error, suggestion

T = TypeVar("T")

MAX_CHARACTERS = 2_000_000
MAX_NESTING = 50
MAX_NUMBER_LENGTH = 100
MAX_EXPANSION = 1_000_000
MAX_RULE_EXPANSION = 10_000
MAX_ERRORS = 50


class Problem(Exception):
    """An error that spoils one part of a declaration. With no diagnostic, its cause was already reported."""

    def __init__(self, diagnostic: Diagnostic | None = None) -> None:
        self.diagnostic = diagnostic


def problem(kind: str, message: str, span: ir.Span | None) -> Problem:
    return Problem(Diagnostic(f"contract/{kind}", message, "error", span=span))


class Problems:
    def __init__(self) -> None:
        self._found: dict[Diagnostic, None] = {}

    def add(self, kind: str, message: str, span: ir.Span | None) -> None:
        self.extend([Diagnostic(f"contract/{kind}", message, "error", span=span)])

    def extend(self, diagnostics: Iterable[Diagnostic]) -> None:
        for diagnostic in diagnostics:
            self._found[diagnostic] = None
            if len(self._found) >= MAX_ERRORS:
                note = Diagnostic("limit/errors", f"Checking stopped after {MAX_ERRORS} errors.", "note")
                raise CompileError(*self.found, note)

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Note a Problem, and carry on after the block."""
        try:
            yield
        except Problem as cause:
            self.extend(filter(None, [cause.diagnostic]))

    def distinct(self, items: Iterable[T], name_of: Callable[[T], tuple[str, ir.Span]], what: str) -> dict[str, T]:
        """Items by name. A repeat is an error, and is left out."""
        kept: dict[str, T] = {}
        for item in items:
            name, span = name_of(item)
            if name in kept:
                first = name_of(kept[name])[1]
                self.add("duplicate", f"The {what} `{name}` is already given on line {first.line}.", span)
            kept.setdefault(name, item)
        return kept

    def check(self) -> None:
        if self._found:
            raise CompileError(*self.found)

    @property
    def found(self) -> tuple[Diagnostic, ...]:
        """In the order of their places."""
        return tuple(sorted(self._found, key=lambda d: (d.span.file, d.span.line, d.span.column) if d.span else ()))


def too_deep(span: ir.Span | None) -> CompileError:
    return error("limit/nesting", f"This is nested more than {MAX_NESTING} deep. Split it up.", span=span)


def too_large(limit: int, span: ir.Span | None) -> CompileError:
    message = f"Written out in full, this has more than {limit:,} parts. Simplify it."
    return error("limit/expansion", message, span=span)


def listed(words: Iterable[str], joiner: str = "or") -> str:
    *most, last = words
    return f"{', '.join(most)} {joiner} {last}" if most else last


def quoted(names: Iterable[str], joiner: str = "or") -> str:
    return listed((f"`{name}`" for name in names), joiner)


def hint(word: str, choices: Iterable[str]) -> str:
    """A sentence to append: the closest choice, or else all of them, if they are few."""
    names = list(dict.fromkeys(choices))
    return suggestion(word, names) or (f" Use {quoted(names)}." if 0 < len(names) <= 12 else "")
