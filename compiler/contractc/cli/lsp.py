"""`contractc lsp`."""

import click

from contractc.cli.console import Console, reporting
from contractc.cli.process import take_streams


@click.command("lsp", epilog="\b\nExample:\n  contractc lsp --run-python")
@click.option("--run-python", is_flag=True, help="Import the Python that a file names, when it is opened or saved.")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Many clients add it unasked.
@reporting
def lsp_command(console: Console, run_python: bool) -> bool:
    """Serve contract files to an editor, as a language server over stdio."""
    from contractc.diagnostics import error

    try:
        from contractc.commands.lsp.server import serve
    except ImportError as cause:
        message = "`lsp` needs the package `pygls`. Install it with `pip install pygls`."
        raise error("usage/extra", message) from cause

    incoming, outgoing = take_streams()
    return serve(incoming.buffer, outgoing.buffer, run_python=run_python)
