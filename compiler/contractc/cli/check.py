"""`contractc check`."""

import os
import shlex
from functools import partial
from typing import Any

import click

from contractc.cli.caching import Cache, cache_option
from contractc.cli.compile import compiled, outcome_of, planned, summary
from contractc.cli.console import Console, counted, reporting
from contractc.cli.options import as_typed, settings_from, source_options, target_options
from contractc.driver.memory import collector_paused

_SHOWN = 20
"""How many files a person is shown. JSON lists them all."""


@click.command("check", epilog="\b\nExample:\n  contractc check --diagnostics github")
@source_options
@target_options
@cache_option
@collector_paused()
@reporting
def check_command(console: Console, no_cache: bool, **arguments: Any) -> bool:
    """Fail if the generated files are out of date.

    Takes the arguments of `compile`, and writes nothing. The status is 1 if `compile` would change anything: a file is
    missing, out of date, edited by hand or no longer generated.
    """
    cache = Cache(arguments, is_wanted=not no_cache)
    if kept := cache.replay(console):
        console.say(kept.summary)
        console.say(f"Up to date: {counted(sum(files for *_, files in kept.targets), 'file')}.")
        return True
    from contractc.output.drift import drift

    with cache.recording():
        settings = settings_from(**arguments)
        result = compiled(settings, console)
    plan = cache.planned(partial(planned, settings, result, complete=not arguments["emit"]))
    if result.ok and not plan.changes:
        cache.keep(outcome_of(settings, result))
    mend = f"Run `{_compile_command(arguments)}`."
    changes = plan.changes
    listed = changes if console.form == "json" else changes[:_SHOWN]
    console.report(drift(change, mend) for change in listed)
    console.say(summary(result) + ("" if result.ok else " Strict mode allows only accepted losses."))
    if changes:
        unlisted = f" ({len(listed)} shown)" if len(listed) < len(changes) else ""
        console.say(f"Out of date: {counted(len(changes), 'file')}{unlisted}. {mend}")
    else:
        console.say(f"Up to date: {counted(sum(map(len, result.files.values())), 'file')}.")
    return result.ok and not changes


def _compile_command(arguments: dict[str, Any]) -> str:
    """`contractc compile`, with the arguments that this command was given."""
    words = ["contractc", "compile", *as_typed(arguments)]
    from subprocess import list2cmdline  # Every command loads this module, and few need that one.

    return list2cmdline(words) if os.name == "nt" else shlex.join(words)
