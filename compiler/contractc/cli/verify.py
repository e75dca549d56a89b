"""`contractc verify`."""

import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

import click

from contractc.cli.compile import compiled, with_callables
from contractc.cli.console import Console, counted, reporting
from contractc.cli.options import settings_from, source_options, target_options

if TYPE_CHECKING:
    from contractc.commands.verify.session import Report
    from contractc.diagnostics import Diagnostic


@click.command("verify", epilog="\b\nExample:\n  contractc verify app.models --emit zod=web/src/contracts")
@source_options
@target_options
@click.option("--seed", default=0, show_default=True, help="Another seed tries other random values.")
@click.option(
    "--examples",
    type=click.IntRange(min=0),
    default=20,
    show_default=True,
    help="Random values for each type, beside those at the edges of its constraints.",
)
@reporting
def verify_command(console: Console, seed: int, examples: int, **arguments: Any) -> bool:
    """Test the generated files against Pydantic.

    Gives valid and nearly valid values to your models and to the files in each target's folder, and fails if they
    disagree in a way that no reported loss explains. It takes the arguments of `compile`, and writes nothing.
    """
    from contractc.commands.verify.folders import Folders
    from contractc.commands.verify.session import Session
    from contractc.commands.verify.wording import as_diagnostic
    from contractc.frontends.python.importing import in_project

    settings = settings_from(**arguments)
    result = compiled(settings, console)
    with ExitStack() as stack:
        folders = stack.enter_context(Folders(settings, result.contract))
        show_progress = stack.enter_context(_progress(console))
        # The user's validators run from here on, and may import, warn or print.
        stack.enter_context(in_project(settings))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(console.running_user_code(report=False))
        session = Session(settings, result, folders, seed)
        for done, trial in enumerate(session.trials):
            show_progress(f"Verifying {done + 1}/{len(session.trials)}: {trial.definition.source_name}")
            if folders.runners:
                session.run(trial, examples)
    report = session.report
    found = [*folders.diagnostics, *map(as_diagnostic, report.disagreements), *session.omissions()]
    console.report(sorted(found, key=lambda each: ("note", "warning", "error").index(each.severity)))
    console.say(_summary(report, list(folders.runners), found, seed))
    return result.ok and not any(each.severity == "error" for each in found)


def _summary(report: "Report", targets: list[str], found: list["Diagnostic"], seed: int) -> str:
    if not targets:
        return "Nothing was verified."
    codes = [each.code for each in found]
    mismatches, explained = codes.count("verify/mismatch"), codes.count("verify/explained")
    parts = report.tools | report.routes
    counts = [count for origin, count in report.valid.items() if origin not in parts]
    tested = sum(count > 0 for count in counts)
    types = counted(tested, "type") if tested == len(counts) else f"{tested} of {len(counts)} types"
    types = with_callables(types, len(set(report.tools.values())), len(set(report.routes.values())))
    outcome = counted(mismatches, "unexplained disagreement") if mismatches else "no unexplained disagreements"
    outcome += f", {explained} explained by losses" * bool(explained)
    return f"Tried {counted(report.values, 'value')} of {types} on {', '.join(targets)} (seed {seed}): {outcome}."


@contextmanager
def _progress(console: Console) -> Iterator[Callable[[str], None]]:
    """A line that is rewritten in place, on a terminal only."""
    if console.form != "text" or not sys.stderr.isatty():
        yield lambda text: None
        return
    # A descriptor of our own, because standard error is held back while the user's code runs.
    with os.fdopen(os.dup(sys.stderr.fileno()), "w", encoding=sys.stderr.encoding, errors="replace") as terminal:

        def show(text: str) -> None:
            print(f"\r{text[:70]:70}\r", end="", file=terminal, flush=True)

        try:
            yield show
        finally:
            show("")
