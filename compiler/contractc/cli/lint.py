"""`contractc lint`."""

from typing import Any

import click

from contractc.cli.console import Console, reporting
from contractc.cli.options import settings_from, source_options
from contractc.paths import shown


@click.command("lint", epilog="\b\nExample:\n  contractc lint app.tools --functions --min-score 90")
@source_options
@click.option("--min-score", type=click.IntRange(0, 100), default=0, help="Fail if the overall score is lower.")
@click.option("--format", "form_", type=click.Choice(["text", "json"]), default="text", help="How to print the report.")
@reporting
def lint_command(console: Console, min_score: int, form_: str, **arguments: Any) -> bool:
    """Score each tool's annotations, schemas and descriptions, and say how to improve them."""
    from contractc.commands.lint import as_json, as_text, lint
    from contractc.diagnostics import Diagnostic

    settings = settings_from(**arguments)
    with console.running_user_code():
        report, diagnostics = lint(settings)
    console.report(diagnostics)
    console.print((as_json if form_ == "json" else as_text)(report, shown))
    score = report.overall["score"]
    if score < min_score:
        console.report([Diagnostic("lint/score", f"The score is {score}, below the minimum of {min_score}.", "error")])
    return score >= min_score
