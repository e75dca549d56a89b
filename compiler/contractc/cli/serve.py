"""`contractc serve`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from contractc.cli.console import Console, reporting
from contractc.cli.options import reading_options, settings_from, sources_argument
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
    from contractc.frontends.python.importing import importable

    try:
        from contractc.catalog.server import serve
    except ImportError as cause:
        message = "`serve` needs version 2 of the MCP SDK. Install it with `pip install 'contractc[serve]'`."
        raise error("usage/extra", message) from cause

    settings = settings_from(**arguments)
    with _without_input():
        catalog = opened(settings, console)
    with importable(settings.root, Path.cwd()):
        serve(catalog)
    return True


@contextmanager
def _without_input() -> Iterator[None]:
    """Keep a source that reads standard input from taking the client's first message."""
    saved = os.dup(0)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    try:
        yield
    finally:
        os.dup2(saved, 0)
        os.close(saved)
