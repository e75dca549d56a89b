"""`contractc fmt`."""

from pathlib import Path

import click

from contractc.cli.console import Console, counted, reporting
from contractc.paths import shown


@click.command("fmt", epilog="\b\nExample:\n  contractc fmt --check contracts")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--check", is_flag=True, help="Write nothing, and fail if a file is not formatted.")
@reporting
def fmt_command(console: Console, paths: tuple[Path, ...], check: bool) -> bool:
    """Format contract files, or those in folders. One that does not parse is left alone."""
    from contractc.commands.fmt import contract_files, format_file
    from contractc.diagnostics import CompileError, Diagnostic
    from contractc.ir import Span

    files = contract_files(paths)
    changed, failed = 0, 0
    for file in files:
        try:
            if not format_file(file, write=not check):
                continue
        except CompileError as cause:
            console.report(cause.diagnostics)
            failed += 1
            continue
        changed += 1
        if check:
            message = "This file is not formatted. Run `contractc fmt` on it."
            console.report([Diagnostic("drift/format", message, "error", span=Span(str(file), 1))])
        else:
            console.say(f"Formatted {shown(file)}")
    errors = f", {failed} with errors" if failed else ""
    console.say(f"{counted(len(files), 'contract file')}: {changed} {'to format' if check else 'changed'}{errors}.")
    if failed:
        raise CompileError
    return not (check and changed)
