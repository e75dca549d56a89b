"""`contractc show`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from contractc.cli.console import Console, reporting
from contractc.cli.options import reading_options, settings_from, sources_argument
from contractc.paths import FILE_SUFFIXES

if TYPE_CHECKING:
    from contractc.commands.catalog import Catalog
    from contractc.settings import Settings

_EXAMPLES = """\b
Examples:
  contractc show Order app.models
  contractc show kg.search --example
  contractc show app.models"""


@click.command("show", epilog=_EXAMPLES)
@click.argument("name", required=False)
@sources_argument
@click.option(
    "--view",
    type=click.Choice(["input", "output"]),
    default="input",
    help="What is accepted (the default) or what is sent: a tool's arguments or result, a route's request or reply.",
)
@click.option("--example", is_flag=True, help="Print a valid value instead of the schema.")
@click.option("--list", "listing", is_flag=True, help="List the names, and take every argument as a source.")
@reading_options
@reporting
def show_command(
    console: Console,
    name: str | None,
    sources: tuple[str, ...],
    view: Literal["input", "output"],
    example: bool,
    listing: bool,
    **arguments: Any,
) -> bool:
    """Print the JSON Schema of a type, tool or route, or list them all.

    The first argument is a source, not a name, if it is written as a path, or if there is no other source.
    """
    from contractc.diagnostics import error
    from contractc.frontends.python.importing import in_project

    settings = settings_from(sources, **arguments)
    if name is not None and (listing or _is_source(name, settings)):
        settings = settings_from((name, *sources), **arguments)
        name = None
    if name is None and example:
        raise error("usage/name", "`--example` needs a name and its source, as in `contractc show Order app.models`.")
    catalog = opened(settings, console)
    if name is None:
        console.print(_listing(catalog))
        return True
    try:
        with console.running_user_code(), in_project(settings):
            answer = catalog.example(name, view) if example else catalog.get_schema(name, view)
    except LookupError as cause:
        is_local = name.partition(".")[0] in (path.stem for path in Path.cwd().iterdir())
        hint = " To list a source, add `--list`." if is_local else ""
        raise error("usage/name", f"{cause}{hint}") from cause
    except ValueError as cause:
        raise error("show/example", str(cause)) from cause
    console.print(json.dumps(answer, indent=2, ensure_ascii=False) + "\n")
    return True


def opened(settings: "Settings", console: Console) -> "Catalog":
    """Losses are left to `compile`: each schema says in words what it leaves out."""
    from contractc.commands.catalog.catalog import CommandCatalog

    with console.running_user_code():
        catalog = CommandCatalog(settings)
    console.report(found for found in catalog.diagnostics if not found.is_loss)
    return catalog


def _is_source(word: str, settings: "Settings") -> bool:
    is_path = word.lower().endswith((*FILE_SUFFIXES, ".")) or any(mark in word for mark in "/\\:")
    return is_path or not settings.sources or (word in settings.sources and not settings.partial)


def _listing(catalog: "Catalog") -> str:
    rows = catalog.list_contracts()
    width = min(max((len(row["name"]) for row in rows), default=0), 40)
    kinds = max((len(row["kind"]) for row in rows), default=0)
    lines = (f"{row['name']:{width}}  {row['kind']:{kinds}}  {row['description']}" for row in rows)
    return "".join(f"{line.rstrip()}\n" for line in lines)
