"""Sources to files: front-ends, passes and emitters in a row. Nothing here writes to disk."""

import gc
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from contractc import ir
from contractc.config import Settings, Target, validated
from contractc.config.files import locate_key
from contractc.config.settings import Choices
from contractc.diagnostics import Diagnostic, error
from contractc.frontends.loader import load
from contractc.frontends.pydantic.originals import Original
from contractc.frontends.signatures.signature import Signature
from contractc.passes import link
from contractc.passes.losses import covers, gaps_as_losses, judged
from contractc.plugins import prepare


@dataclass(frozen=True)
class Result:
    files: Mapping[str, Mapping[str, str]]
    """For each target, the text of each file by relative path."""
    diagnostics: tuple[Diagnostic, ...]
    contract: ir.Contract
    # Not public: for `verify`, the ids of each type's views, and the Python type that it was read from, if any.
    _families: tuple[tuple[Mapping[ir.View, str], Original | None], ...] = field(default=(), repr=False, compare=False)

    _signatures: Mapping[str, Signature] = field(default_factory=dict, repr=False, compare=False)

    @property
    def ok(self) -> bool:
        """False when a loss failed the `strict` setting."""
        return not any(diagnostic.severity == "error" for diagnostic in self.diagnostics)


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
    return run(Settings(**vars(choices), root=Path(root).resolve(), targets=targets))


def run(settings: Settings) -> Result:
    if not settings.sources:
        message = "There is nothing to compile. Name a source, or list `sources` in [tool.contractc] or contractc.toml."
        raise error("usage/sources", message)
    with collector_paused():
        jobs = [prepare(target, settings) for target in settings.targets]  # Bad options fail before user code runs.
        loaded = load(settings)
        contract, ids = link(loaded.drafts, settings)
        diagnostics = [*loaded.diagnostics, *gaps_as_losses(contract)]
        files = {}
        for job in jobs:
            output = job.run(contract)
            files[job.target.name] = output.files
            diagnostics += output.diagnostics
    diagnostics += _needless_acceptances(settings, diagnostics)
    families = tuple((views, loaded.originals.get(family)) for family, views in ids.items())
    return Result(
        files,
        tuple(judged(diagnostics, settings.accept, strict=settings.strict)),
        contract,
        families,
        loaded.signatures,
    )


def _needless_acceptances(settings: Settings, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """An entry that outlives its loss would hide the next one."""
    losses = [diagnostic for diagnostic in diagnostics if diagnostic.is_loss]
    targets = [None, *(target.name for target in settings.targets)]
    return [
        Diagnostic(
            "config/unused",
            f"`accept` lists `{entry.subject}`, which has no such loss. Remove the entry.",
            span=locate_key(settings.file, "accept"),
        )
        for entry in settings.accept
        if settings.targets and not settings.partial and entry.target in targets
        if not any(covers(entry, loss) for loss in losses)
    ]


@contextmanager
def collector_paused() -> Iterator[None]:
    """Nearly everything made here lives to the end, so collecting would only cost time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
