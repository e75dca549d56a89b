"""`contractc serve`."""

from typing import Any

import click

from contractc.cli.console import Console, reporting
from contractc.cli.options import reading_options, settings_from, sources_argument
from contractc.cli.process import take_streams
from contractc.cli.show import opened


@click.command("serve", epilog="\b\nExample:\n  contractc serve app.models app.tools")
@sources_argument
@reading_options
@reporting
def serve_command(console: Console, **arguments: Any) -> bool:
    """Serve the contracts to an agent, as a read-only MCP server over stdio.

    Its tools are list_contracts, get_schema and validate.
    """
    from contractc.diagnostics import error
    from contractc.frontends.python.importing import in_project

    try:
        from contractc.commands.catalog.server import serve
    except ImportError as cause:
        message = "`serve` needs the package `mcp`. Install it with `pip install mcp`."
        raise error("usage/extra", message) from cause

    settings = settings_from(**arguments)
    incoming, outgoing = take_streams()
    with incoming, outgoing:
        catalog = opened(settings, console)
        with in_project(settings):
            serve(catalog, incoming, outgoing)
    return True
