"""`contractc emitters`."""

import dataclasses
import json
import typing
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from contractc.cli.console import Console, reporting
from contractc.cli.options import settings_from

if TYPE_CHECKING:
    from contractc.api import Emitter


@click.command("emitters", epilog="\b\nExample:\n  contractc emitters")
@click.option("--config", type=click.Path(path_type=Path), help="The config file, rather than the nearest one.")
@reporting
def emitters_command(console: Console, config: Path | None) -> bool:
    """List the targets and their options.

    These are the installed emitters, and any that the config names as `module:attribute`. One that cannot be loaded
    gets a warning.
    """
    from contractc.diagnostics import CompileError
    from contractc.driver import plugins
    from contractc.driver.config import read_config
    from contractc.settings import Target

    settings = settings_from((), config)
    configured = read_config(settings.file).targets if settings.file else ()
    local = [target for target in configured if ":" in (target.emitter or "")]
    entries = []
    for target in [*map(Target, plugins.registered()), *local]:
        try:
            with console.running_user_code():
                origin, emitter = plugins.load(target, settings)
                with origin.running("load", "has options that cannot be read"):
                    lines = [f"{target.name}: {emitter.summary}", *_details(emitter, origin.home)]
            entries.append("\n  ".join(lines) + "\n")
        except CompileError as cause:
            console.report(dataclasses.replace(found, severity="warning") for found in cause.diagnostics)
    console.print("\n".join(entries))
    return True


def _details(emitter: "Emitter[Any]", home: str) -> Iterator[str]:
    from contractc.driver.plugins import supported

    if not home.startswith("contractc_emitters."):
        features = "all" if emitter.supports == "all" else ", ".join(supported(emitter)) or "no optional features"
        yield f"From {home}; supports {features}."
    hints, defaults = typing.get_type_hints(emitter.options), emitter.options()
    for option in dataclasses.fields(emitter.options):
        hint = hints[option.name]
        choices = typing.get_args(hint) if typing.get_origin(hint) is typing.Literal else ()
        among = f"  (one of {', '.join(map(_spelled, choices))})" if choices else ""
        yield f"{option.name} = {_spelled(getattr(defaults, option.name))}{among}"
        if "help" in option.metadata:
            yield f"    {option.metadata['help']}"


def _spelled(value: object) -> str:
    return "(not set)" if value is None else json.dumps(value, ensure_ascii=False, default=str)
