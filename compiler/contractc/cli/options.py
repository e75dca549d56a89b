"""The arguments that commands share, and how they combine with the config file."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from contractc.settings import Settings, Target

Command = TypeVar("Command", bound=Callable[..., Any])


def _together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


sources_argument = click.argument("sources", nargs=-1, metavar="[SOURCE]...")

reading_options = _together(
    click.option("--by-alias/--by-name", default=None, help="Whether the backend dumps by alias (the default)."),
    click.option("--exclude-none", is_flag=True, default=None, help="The backend dumps with exclude_none."),
    click.option("--exclude-unset", is_flag=True, default=None, help="The backend dumps with exclude_unset."),
    click.option("--non-finite-floats", is_flag=True, default=None, help="Any float that is sent may be inf or NaN."),
    click.option("--functions", is_flag=True, default=None, help="Take every public function of a module as a tool."),
    click.option("--config", type=click.Path(path_type=Path), help="The config file, rather than the nearest one."),
)

source_options = _together(
    sources_argument,
    click.option("--view", type=click.Choice(["both", "input", "output"]), help="What models accept, send, or both."),
    reading_options,
)

target_options = _together(
    click.option("--emit", multiple=True, metavar="TARGET=DIR", help="Generate a target, such as zod, in a folder."),
    click.option("--set", "sets", multiple=True, metavar="TARGET.OPTION=VALUE", help="Set an option of a target."),
    click.option("--strict/--no-strict", default=None, help="Fail on any loss that the config does not accept."),
)


def settings_from(
    sources: tuple[str, ...],
    config: Path | None,
    emit: tuple[str, ...] | None = None,
    sets: tuple[str, ...] = (),
    **flags: Any,
) -> "Settings":
    """The config, with whatever the command line gave on top. A command without `target_options` gets no targets."""
    from contractc.diagnostics import error
    from contractc.driver.config import find_config, read_config
    from contractc.settings import Settings

    here = Path.cwd()
    file = config.resolve() if config else find_config(here)
    settings = read_config(file) if file else Settings(root=here)
    settings = replace(settings, **{name: value for name, value in flags.items() if value is not None})
    if sources:
        rebased = tuple(_from_root(source, here, settings.root) for source in sources)
        settings = replace(settings, sources=rebased, partial=rebased != settings.sources)
    if emit is None:
        return replace(settings, targets=())
    targets = _with_options(_targets(emit, settings) if emit else settings.targets, sets)
    if settings.sources and not targets:
        message = (
            "There is no target. Add one, such as `--emit zod=web/src/contracts`, or an `emit` table to the config."
        )
        raise error("usage/targets", message)
    partial = settings.partial or len(targets) < len(settings.targets)
    return replace(settings, targets=targets, partial=partial, fingerprints=False)


def as_typed(arguments: Mapping[str, Any]) -> list[str]:
    """The words that would give the current command these arguments."""
    words = []
    for parameter in click.get_current_context().command.params:
        value = arguments.get(parameter.name or "")
        if isinstance(value, bool):
            words += parameter.opts[:1] if value else parameter.secondary_opts[:1]
        elif value is not None:
            for item in value if isinstance(value, tuple) else (value,):
                words += [parameter.opts[0], str(item)] if isinstance(parameter, click.Option) else [item]
    return words


def _from_root(source: str, here: Path, root: Path) -> str:
    """A path on the command line is relative to the current folder, not to the config's."""
    exists = any(place and os.path.exists(place) for place in (source, source.rpartition(":")[0]))  # noqa: PTH110
    return str(here / source) if exists and here != root else source


def _targets(emit: tuple[str, ...], settings: "Settings") -> tuple["Target", ...]:
    from contractc.diagnostics import error
    from contractc.settings import Target

    configured = {target.name: target for target in settings.targets}
    chosen: dict[str, Target] = {}
    for text in emit:
        name, _, folder = text.partition("=")
        if not (name and folder):
            raise error("usage/emit", f"`--emit {text}` should be TARGET=DIR, such as `zod=web/src/contracts`.")
        if name in chosen:
            raise error("usage/emit", f"`--emit` names `{name}` twice.")
        chosen[name] = replace(configured.get(name, Target(name)), out=Path(folder).expanduser().absolute())
    return tuple(chosen.values())


def _with_options(targets: tuple["Target", ...], sets: tuple[str, ...]) -> tuple["Target", ...]:
    from contractc.diagnostics import error, suggestion

    by_name = {target.name: target for target in targets}
    for text in sets:
        key, equals, value = text.partition("=")
        name, _, option = key.partition(".")
        if not (equals and option):
            raise error("usage/set", f"`--set {text}` should be TARGET.OPTION=VALUE, such as `zod.layout=single`.")
        if name not in by_name:
            raise error(
                "usage/set", f"`--set {text}` is for `{name}`, which is not emitted.{suggestion(name, by_name)}"
            )
        by_name[name] = replace(by_name[name], flags={**by_name[name].flags, option: value})
    return tuple(by_name.values())
