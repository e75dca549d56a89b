"""Showing diagnostics and results, and ending with the right status."""

import functools
import json
import os
import sys
import tempfile
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from contractc.paths import shown

if TYPE_CHECKING:
    from contractc.diagnostics import Diagnostic

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_WIDTH = 120


class Console:
    """Diagnostics and summaries go to standard error; a command's own product goes to standard output."""

    def __init__(self, form: str) -> None:
        self.form = form

    def report(self, diagnostics: Iterable["Diagnostic"]) -> None:
        # The summary counts accepted losses.
        wanted = (each for each in diagnostics if not (each.is_loss and each.severity == "note"))
        if self.form == "json":
            entries = map(_as_json, diagnostics)
        else:
            entries = map(_as_annotation, wanted) if self.form == "github" else map(_as_text, _by_cause(wanted))
        for entry in entries:
            click.echo(entry, err=True)

    def say(self, text: str) -> None:
        """A line for people, which would only be in the way of a program."""
        if self.form != "json":
            click.echo(text, err=True)

    def print(self, text: str) -> None:
        """Write to standard output as UTF-8 with plain line ends, whatever the locale."""
        click.echo(text.encode("utf-8", "backslashreplace"), nl=False)

    @contextmanager
    def running_user_code(self, *, report: bool = True) -> Iterator[None]:
        """Hold back whatever is printed, by Python or beneath it, and report it afterwards as one note."""
        from contractc.diagnostics import Diagnostic

        with tempfile.TemporaryFile("w+", 1, "utf-8", errors="backslashreplace") as held:
            try:
                with (
                    _redirected(1, held.fileno()),
                    _redirected(2, held.fileno()),
                    redirect_stdout(held),
                    redirect_stderr(held),
                ):
                    yield
            finally:
                held.seek(0)
                if report and (printed := held.read().strip()):
                    self.report([Diagnostic("source/printed", f"The sources printed:\n{printed}", "note")])


@contextmanager
def _redirected(descriptor: int, to: int) -> Iterator[None]:
    saved = os.dup(descriptor)
    os.dup2(to, descriptor)
    try:
        yield
    finally:
        for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
            stream.flush()
        os.dup2(saved, descriptor)
        os.close(saved)


def reporting(command: Callable[..., bool]) -> Callable[..., None]:
    """Give a command a Console. It returns whether its gates passed, for status 0 or 1; an error gives 2."""

    @click.option(
        "--diagnostics",
        "form",
        type=click.Choice(["text", "json", "github"]),
        default="text",
        help="How to write diagnostics to standard error.",
    )
    @click.option("--debug", is_flag=True, help="Show a traceback on an error.")
    @functools.wraps(command)
    def run(form: str, debug: bool, **arguments: Any) -> None:
        console = Console(form)
        try:
            status = 0 if command(console, **arguments) else 1
        except (click.ClickException, click.Abort, BrokenPipeError):
            raise
        except Exception as cause:
            from contractc.diagnostics import CompileError, Diagnostic

            message = f"contractc itself failed with {cause!r}. This is a bug; `--debug` shows where."
            console.report(
                cause.diagnostics
                if isinstance(cause, CompileError)
                else [Diagnostic("internal/error", message, "error")]
            )
            if debug:
                sys.excepthook(type(cause), cause, cause.__traceback__)
            status = 2
        sys.exit(status)

    return run


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"


def _as_json(diagnostic: "Diagnostic") -> str:
    span = diagnostic.span
    return json.dumps(
        {
            "code": diagnostic.code,
            "severity": diagnostic.severity,
            "message": diagnostic.message,
            "subject": diagnostic.subject,
            "file": span and shown(span.file),
            "line": span and span.line,
            "column": span and span.column,
            "target": diagnostic.target,
        }
    )


def _by_cause(diagnostics: Iterable["Diagnostic"]) -> Iterable[list["Diagnostic"]]:
    """Groups that differ only in their subjects. Losses may differ in their places too, since they show no excerpt."""
    groups: dict[Hashable, list[Diagnostic]] = {}
    for position, each in enumerate(diagnostics):
        cause = (each.code, each.severity, each.message, each.target, None if each.is_loss else each.span)
        groups.setdefault(cause if each.subject else position, []).append(each)
    return groups.values()


def _as_text(group: list["Diagnostic"]) -> str:
    first, span = group[0], group[0].span
    label = click.style(f"{first.severity}[{first.code}]", fg=_COLOURS[first.severity], bold=True)
    text = f"{_place(first)}{label}{_about(first, len(group) - 1)}: {first.message}"
    if span and not first.code.startswith(("loss/", "drift/")):
        text += _excerpt(span.file, span.line, span.column)
    return "\n".join([text, *_subjects(group)]) if len(group) > 1 else text


def _subjects(group: list["Diagnostic"]) -> Iterator[str]:
    """All of them under their places, each unbroken, so that any can be searched for or copied into `accept`."""
    by_place: dict[str, list[str]] = {}
    for each in group:
        by_place.setdefault(_place(each), []).append(each.subject or "")
    for place, (first, *others) in by_place.items():
        line = f"  {place}{first}"
        for subject in others:
            if len(f"{line}, {subject},") > _WIDTH:
                yield f"{line},"
                line = f"    {subject}"
            else:
                line += f", {subject}"
        yield line


def _place(diagnostic: "Diagnostic") -> str:
    span = diagnostic.span
    return f"{shown(span.file)}:{span.line}:{span.column}: " if span else ""


def _as_annotation(diagnostic: "Diagnostic") -> str:
    """A workflow command for GitHub Actions, which wants paths from the top of the checkout."""
    properties: dict[str, object] = {}
    if span := diagnostic.span:
        file, top = Path(span.file), Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
        name = file.relative_to(top).as_posix() if file.is_relative_to(top) else shown(file)
        properties = {"file": name, "line": span.line, "col": span.column}
    properties["title"] = diagnostic.code + _about(diagnostic)
    listed = ",".join(f"{key}={_percent_encoded(str(value), ':,')}" for key, value in properties.items())
    level = "notice" if diagnostic.severity == "note" else diagnostic.severity
    # The log shows only the text, and GitHub keeps just ten annotations of a level, so the text has the place too.
    place = f"{properties['file']}:{span.line}: " if span else ""
    subject = f"{diagnostic.subject}: " if diagnostic.subject else ""
    return f"::{level} {listed}::{_percent_encoded(place + subject + diagnostic.message)}"


def _percent_encoded(text: str, also: str = "") -> str:
    return text.translate({ord(c): f"%{ord(c):02X}" for c in "%\r\n" + also})


def _about(diagnostic: "Diagnostic", others: int = 0) -> str:
    parts = (diagnostic.subject, others and f"and {others} more", diagnostic.target and f"({diagnostic.target})")
    return "".join(f" {part}" for part in parts if part)


def _excerpt(file: str, line: int, column: int) -> str:
    """The source line with a caret under the column; empty if the file cannot be shown."""
    import unicodedata

    from contractc.diagnostics import CompileError
    from contractc.text import read_text

    try:
        text = read_text(Path(file), "source/file").split("\n")[line - 1]
    except (CompileError, IndexError):
        return ""
    start = max(0, column - 80)
    before, after = (part.replace("\t", "    ") for part in (text[start : column - 1], text[column - 1 : column + 60]))
    width = sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in before)
    visible = "".join(c if c.isprintable() else " " for c in before + after).rstrip()
    return f"\n  {line} | {visible}\n  {' ' * len(str(line))} | {' ' * width}^"
