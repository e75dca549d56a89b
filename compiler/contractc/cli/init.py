"""`contractc init`."""

import os
from pathlib import Path

import click

from contractc.cli.console import Console, counted, reporting


@click.command("init", epilog="\b\nExample:\n  contractc init && contractc compile")
@reporting
def init_command(console: Console) -> bool:
    """Write contractc.toml from what is in this folder.

    Looks for a FastAPI app, Pydantic models, tools, contract files and a TypeScript project. It runs none of your
    code, and never replaces a config.
    """
    from contractc.commands.init import survey
    from contractc.diagnostics import error
    from contractc.driver.config import find_config
    from contractc.output.plan import Change, Plan
    from contractc.output.writer import apply

    here = Path.cwd()
    file = here / "contractc.toml"
    existing = file if os.path.lexists(file) else find_config(here)
    if existing and existing.parent == here:
        raise error("config/exists", f"`{existing.name}` already configures contractc here. Edit it instead.")
    found = survey(here)
    if not found.sources:
        message = "There is no app, Pydantic model, tool or .contract file under this folder, so no config was written."
        raise error("source/empty", message)
    apply(Plan(writes=[Change(file, here, None, None, found.config().encode())]))
    targets = " and ".join(f"{target} in {folder}" for target, folder in found.outputs.items())
    console.say(f"Wrote {file.name}: {counted(len(found.sources), 'source')}, and {targets}.")
    console.say("Look it over, since compiling imports each source, and then run `contractc compile`.")
    return True
