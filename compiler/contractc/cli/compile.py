"""`contractc compile`."""

from typing import TYPE_CHECKING, Any

import click

from contractc.cli.console import Console, counted, reporting, shown
from contractc.cli.options import settings_from, source_options, target_options

if TYPE_CHECKING:
    from contractc.config import Settings
    from contractc.pipeline import Result


@click.command("compile", epilog="\b\nExample:\n  contractc compile app.models --emit zod=web/src/contracts")
@source_options
@target_options
@reporting
def compile_command(console: Console, **arguments: Any) -> bool:
    """Generate code from the sources.

    A SOURCE is a module, a .py or .contract file or a folder; add `:Name` to a module or file for just that name.
    Without arguments, the sources and targets come from [tool.contractc] in pyproject.toml, or from contractc.toml.
    """
    from contractc.build.writer import write

    settings = settings_from(**arguments)
    result = compiled(settings, console)
    if result.ok:
        for target in settings.targets:
            assert target.out
            files = result.files[target.name]
            changed = write(target.out, files)
            console.say(f"{target.name}: {counted(len(files), 'file')} in {shown(target.out)}, {changed} changed")
    console.say(summary(result))
    return result.ok


def compiled(settings: "Settings", console: Console) -> "Result":
    """Run the compiler and show its diagnostics."""
    from contractc.pipeline import run

    with console.running_user_code():
        result = run(settings)
    console.report(result.diagnostics)
    return result


def summary(result: "Result") -> str:
    contract = result.contract
    parts = [counted(len({d.origin for d in contract.definitions if not d.tool}), "type")]
    parts += [counted(len(contract.tools), "tool")] * bool(contract.tools)
    losses = [diagnostic for diagnostic in result.diagnostics if diagnostic.is_loss]
    accepted = sum(loss.severity == "note" for loss in losses)
    lost = counted(len(losses), "loss") + f" ({accepted} accepted)" * bool(accepted) if losses else "nothing lost"
    refusal = "" if result.ok else " Nothing was written, because strict mode allows only accepted losses."
    return f"Compiled {' and '.join(parts)}; {lost}.{refusal}"
