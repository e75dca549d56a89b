"""`contractc compile`."""

import gc
import sys
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from contractc.cli.caching import Cache, Outcome, cache_option
from contractc.cli.console import Console, counted, reporting
from contractc.cli.options import settings_from, source_options, target_options
from contractc.driver.memory import collector_paused
from contractc.paths import shown

if TYPE_CHECKING:
    from contractc.driver.pipeline import Compilation, Result
    from contractc.driver.watch import Journal
    from contractc.output.plan import Change, Plan
    from contractc.settings import Settings


@click.command("compile", epilog="\b\nExample:\n  contractc compile app.models --emit zod=web/src/contracts")
@source_options
@target_options
@click.option("--watch", is_flag=True, help="Compile again whenever an input changes. Needs the extra `watch`.")
@click.option(
    "--depfile",
    type=click.Path(path_type=Path),
    metavar="NAME.d",
    help="Write a rule for Make or Ninja that makes NAME depend on every input.",
)
@cache_option
@reporting
def compile_command(console: Console, watch: bool, depfile: Path | None, no_cache: bool, **arguments: Any) -> bool:
    """Generate code from the sources.

    A SOURCE is a module, a .py or .contract file or a folder; add `:Name` to a module or file for just that name.
    Without arguments, the sources and targets come from [tool.contractc] in pyproject.toml, or from contractc.toml.
    """
    cache = Cache(arguments, is_wanted=not (no_cache or watch or depfile))
    if kept := cache.replay(console):
        _say_written(console, kept, [], [])
        return True
    with collector_paused():
        from contractc.driver import watch as watching

        journal = watching.Journal.inherited()
        if journal or not watch:
            return _compile(console, cache, journal, depfile, arguments)
    with suppress(KeyboardInterrupt):
        watching.watch([sys.executable, "-P", "-m", "contractc", *sys.argv[1:]], console.say)
    return True


def _compile(
    console: Console, cache: Cache, journal: "Journal | None", depfile: Path | None, arguments: dict[str, Any]
) -> bool:
    from contractc.driver.inputs import Inputs
    from contractc.output.depfile import depfile_changes
    from contractc.output.writer import apply, exclusive

    inputs = Inputs(journal.add if journal else None) if journal or depfile else None
    with inputs.recording() if inputs else cache.recording():
        settings = settings_from(**arguments)
        if inputs:
            inputs.expect(settings.root / source for source in settings.sources)
        result = compiled(settings, console)
    if not result.ok:
        console.say(f"{summary(result)} Nothing was written, because strict mode allows only accepted losses.")
        return False
    outcome = outcome_of(settings, result)
    with exclusive(settings.root):
        plan = cache.planned(partial(planned, settings, result, complete=not arguments["emit"]))
        if inputs and depfile:
            plan.writes += depfile_changes(depfile, inputs.used())
        apply(plan)
        cache.keep(outcome)
    if inputs and journal:
        journal.replace(inputs.used())
    _say_written(console, outcome, plan.writes, plan.removals)
    return True


def compiled(settings: "Settings", console: Console) -> "Compilation":
    """Run the compiler and show its diagnostics."""
    with collector_paused():
        from contractc.driver.pipeline import run

        with console.running_user_code():
            result = run(settings)
        gc.freeze()  # All of it lives until the process ends, so no later collection need look through it.
    console.report(result.diagnostics)
    return result


def planned(settings: "Settings", result: "Result", *, complete: bool) -> "Plan":
    """`complete` says that the targets are the config's, and not a choice made with `--emit`."""
    from contractc.output.plan import Tree, plan

    return plan([Tree(t.name, t.out, result.files[t.name]) for t in settings.targets if t.out], complete=complete)


def summary(result: "Result") -> str:
    contract = result.contract
    types = counted(len({d.origin for d in contract.definitions if not d.is_part}), "type")
    made = with_callables(types, len(contract.tools), len(contract.routes))
    losses = [diagnostic for diagnostic in result.diagnostics if diagnostic.is_loss]
    missing = [counted(len(losses), "loss")] if losses else []
    if accepted := sum(loss.severity == "note" for loss in losses):
        missing[0] += f" ({accepted} accepted)"
    if skipped := sum(diagnostic.code == "source/skipped" for diagnostic in result.diagnostics):
        missing.append(f"{counted(skipped, 'name')} skipped")
    return f"Compiled {made}; {'; '.join(missing) or 'nothing lost'}."


def with_callables(types: str, tools: int, routes: int) -> str:
    """Such as `3 types, 1 tool and 2 routes`."""
    *others, last = [types, *(counted(n, noun) for n, noun in ((tools, "tool"), (routes, "route")) if n)]
    return f"{', '.join(others)} and {last}" if others else last


def outcome_of(settings: "Settings", result: "Result") -> Outcome:
    from dataclasses import asdict

    targets = [(target.name, shown(target.out or ""), len(result.files[target.name])) for target in settings.targets]
    return Outcome(summary(result), targets, list(map(asdict, result.diagnostics)))


def _say_written(console: Console, outcome: Outcome, writes: list["Change"], removals: list["Change"]) -> None:
    changed = Counter(change.target for change in writes)
    removed = Counter(change.target for change in removals if change.target)
    for name, folder, files in outcome.targets:
        line, gone = f"{name}: {counted(files, 'file')} in {folder}, {changed[name]} changed", removed.pop(name, 0)
        console.say(f"{line}, {gone} removed" if gone else line)
    for name, gone in removed.items():
        console.say(f"{name}: no longer a target, {counted(gone, 'file')} removed")
    console.say(outcome.summary)
