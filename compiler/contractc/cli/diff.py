"""`contractc diff`."""

from pathlib import Path
from typing import Any

import click

from contractc.cli.console import Console, reporting
from contractc.cli.options import as_typed, settings_from, source_options


@click.command(
    "diff",
    options_metavar="[OPTIONS] [BASE.json]",
    epilog="\b\nExamples:\n  contractc diff released.json app.models\n  contractc diff --against main",
)
@source_options
@click.option("--against", metavar="GIT_REF", help="Compare with the sources at this revision, not with BASE.json.")
@click.option(
    "--format", "style", type=click.Choice(["text", "json", "markdown"]), default="text", help="Of the report."
)
@reporting
def diff_command(console: Console, sources: tuple[str, ...], against: str | None, style: str, **flags: Any) -> bool:
    """List what changed since BASE.json, a saved `contractc ir`, and exit 1 if a change breaks callers or readers."""
    from contractc.commands.diff import baselines, compare, reports
    from contractc.diagnostics import error
    from contractc.driver.pipeline import run
    from contractc.ir.codec import VERSION

    if not (against or sources):
        raise error("usage/base", "There is nothing to compare with. Name a saved `contractc ir`, or use `--against`.")
    if against and sources and sources[0].endswith(".json"):
        raise error("usage/base", f"Compare with `{sources[0]}` or with `--against`, but not both.")
    base, version = (None, VERSION) if against else baselines.saved(Path(sources[0]))
    sources = sources if against else sources[1:]
    settings = settings_from(sources, **flags, strict=False)
    with console.running_user_code():
        current = run(settings).contract
    base = base or baselines.at_revision(against or "", [*as_typed(flags), "--", *sources], current)
    changes = compare(base, current, version)
    console.print({"text": reports.as_text, "json": reports.as_json, "markdown": reports.as_markdown}[style](changes))
    return not any(change.breaks for change in changes)
