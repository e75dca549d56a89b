"""Sources to files: front-ends, passes and emitters in a row. Nothing here writes to disk."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from contractc import ir
from contractc.diagnostics import Diagnostic, error
from contractc.driver.memory import collector_paused
from contractc.driver.plugins import prepare
from contractc.frontends.functions.signature import Signature
from contractc.frontends.loader import load
from contractc.frontends.pydantic.source_types import Original
from contractc.passes import link
from contractc.passes.losses import covers, gaps_as_losses, judged
from contractc.settings import Settings, Target, validated
from contractc.settings.choices import Choices
from contractc.settings.tables import locate_key


@dataclass(frozen=True)
class Result:
    """What `compile` returns. It is plain data."""

    files: Mapping[str, Mapping[str, str]]
    """For each target, the text of each file by relative path."""
    diagnostics: tuple[Diagnostic, ...]
    contract: ir.Contract

    @property
    def ok(self) -> bool:
        """False when a loss failed the `strict` setting."""
        return not any(diagnostic.severity == "error" for diagnostic in self.diagnostics)


class Family(NamedTuple):
    """The views of one reading of a source type."""

    ids: Mapping[ir.View, str]
    original: Original | None
    """None for a type with no Python behind it."""


@dataclass(frozen=True)
class Compilation(Result):
    """Not public: a result with the live objects behind it, for the commands that consult the user's code."""

    families: tuple[Family, ...]
    signatures: Mapping[str, Signature]
    """By full name, for the tools that are Python functions."""


def compile(
    sources: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    *,
    emit: str | Sequence[str] = (),
    options: Mapping[str, Mapping[str, object]] | None = None,
    root: str | os.PathLike[str] = ".",
    **settings: Any,
) -> Result:
    """Compile sources, as the command line names them, to the targets in `emit`. Raises CompileError.

    `options` holds each target's options, and `settings` are the other keys of the config, such as `view="input"`.
    No config file is read, and no file is written. Python sources are imported, and so run.
    """
    names = [emit] if isinstance(emit, str) else list(emit)
    options = options or {}
    if stray := sorted(options.keys() - names):
        raise error("config/target", f"There are options for `{stray[0]}`, which is not in `emit`.")
    listed = [sources] if isinstance(sources, str | os.PathLike) else sources
    choices = validated(Choices, {**settings, "sources": [os.fspath(source) for source in listed]}, "compile()")
    targets = tuple(Target(name, options=options.get(name, {})) for name in names)
    done = run(Settings(**vars(choices), root=Path(root).resolve(), targets=targets))
    return Result(done.files, done.diagnostics, done.contract)


def run(settings: Settings) -> Compilation:
    """The whole pipeline."""
    if not settings.sources:
        message = "There is nothing to compile. Name a source, or list `sources` in [tool.contractc] or contractc.toml."
        raise error("usage/sources", message)
    with collector_paused():
        jobs = [prepare(target, settings) for target in settings.targets]  # Bad options fail before user code runs.
        analysed = analyse(settings)
        diagnostics = [*analysed.diagnostics, *gaps_as_losses(analysed.contract)]
        files = {}
        for job in jobs:
            output = job.run(analysed.contract)
            files[job.target.name] = output.files
            diagnostics += output.diagnostics
    diagnostics += _needless_acceptances(settings, diagnostics)
    return replace(
        analysed, files=files, diagnostics=tuple(judged(diagnostics, settings.accept, strict=settings.strict))
    )


def analyse(settings: Settings) -> Compilation:
    """The front-ends and passes alone: there are no files yet, and no losses among the diagnostics."""
    loaded = load(settings)
    contract, ids = link(loaded.drafts, settings)
    families = tuple(Family(views, loaded.originals.get(key)) for key, views in ids.items())
    return Compilation({}, tuple(loaded.diagnostics), contract, families, loaded.signatures)


def _needless_acceptances(settings: Settings, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """An entry that outlives its loss would hide the next one."""
    losses = [diagnostic for diagnostic in diagnostics if diagnostic.is_loss]
    targets = {target.name for target in settings.targets}
    return [
        Diagnostic(
            "config/unused",
            f"`accept` lists `{entry.subject}`, which has no such loss. Remove the entry.",
            span=locate_key(settings.file, "accept"),
        )
        for entry in settings.accept
        if settings.targets and not settings.partial and targets.issuperset(entry.targets)
        if not any(covers(entry, loss) for loss in losses)
    ]
