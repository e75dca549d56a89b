"""`contractc ir`."""

from typing import Any

import click

from contractc.cli.compile import compiled
from contractc.cli.console import Console, reporting
from contractc.cli.options import settings_from, source_options


@click.command("ir", epilog="\b\nExample:\n  contractc ir app.models > contracts.json")
@source_options
@reporting
def ir_command(console: Console, **arguments: Any) -> bool:
    """Print the intermediate representation as JSON."""
    from contractc.ir.codec import dumps
    from contractc.passes.portable import portable

    settings = settings_from(**arguments, strict=False)
    console.print(dumps(portable(compiled(settings, console).contract, settings.root)))
    return True
