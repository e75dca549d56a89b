"""Python sources, as the front-ends share them: each is imported once, and a name that cannot be read is skipped."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from types import ModuleType, SimpleNamespace

from contractc.diagnostics import CompileError, Diagnostic, TooLarge, UnreadableType, error, suggestion
from contractc.frontends.python.exports import names_in
from contractc.frontends.python.importing import import_file, import_module, running
from contractc.frontends.python.outline import Outlines
from contractc.frontends.sources import Source


class Modules:
    def __init__(self, outlines: Outlines) -> None:
        self.skipped: list[Diagnostic] = []
        self.refusals: dict[str, CompileError] = {}
        """By source: why its first model was skipped, which is the error if it holds nothing else."""
        self.outlines = outlines
        self._modules: dict[Source, ModuleType] = {}
        self._made: dict[tuple[Path | str, str], object] = {}
        self._failed: set[tuple[Source, str]] = set()

    def imported(self, source: Source) -> ModuleType:
        if source not in self._modules:
            place = source.place
            self._modules[source] = import_file(place) if isinstance(place, Path) else import_module(place)
        return self._modules[source]

    def member(self, source: Source, name: str) -> tuple[object, str, object]:
        """What holds a dotted name, the name's last part, and its value. A factory stands for what it makes."""
        module = self.imported(source)
        *outer, last = name.split(".")
        with running(source.text):
            try:
                holder: object = reduce(getattr, outer, module)
                value = getattr(holder, last)
            except AttributeError:
                message = f"`{module.__name__}` has no `{name}`.{suggestion(name, dir(module))}"
                raise error("source/missing", message) from None
        if not source.is_called:
            return holder, last, value
        if not callable(value):
            raise error("source/kind", f"`{name}` is a {type(value).__name__}, which cannot be called. Leave out `()`.")
        if (key := (source.place, name)) not in self._made:
            with running(source.text, "Calling"):
                self._made[key] = value()
        return SimpleNamespace(**{last: self._made[key]}), last, self._made[key]

    def scan(self, source: Source, take: Callable[[ModuleType, str, bool], bool]) -> bool:
        """Offer each name to `take`, with whether `__all__` lists it. Returns whether any was taken.

        A module holds much that was never meant for us, so a name that cannot be read does not fail the build.
        """
        module, held = self.imported(source), False
        with running(source.text):
            names = names_in(module)
        for name, listed in names.items():
            if (source, name) in self._failed:
                continue
            try:
                held |= take(module, name, listed)
            except TooLarge:
                raise
            except (Exception, SystemExit) as cause:
                self._skip(source, name, cause)
        return held

    def _skip(self, source: Source, name: str, cause: BaseException) -> None:
        self._failed.add((source, name))
        if isinstance(cause, CompileError):
            if not isinstance(cause, UnreadableType):
                self.refusals.setdefault(source.text, cause)
            reason, span = cause.diagnostics[0].message, cause.diagnostics[0].span
        else:
            # Its words are left out: a lazy settings object may quote the environment.
            lacking = f" for `{cause.name}`" if isinstance(cause, ImportError) and cause.name else ""
            reason, span = f"Reading `{name}` raised {type(cause).__name__}{lacking}.", None
        entry = self.outlines.find(self.imported(source).__name__, name)
        span = span or (entry.span if entry else None)
        skipped = Diagnostic("source/skipped", f"Skipped. {reason}", subject=name, span=span)
        if skipped not in self.skipped:  # A package re-exports its modules' names.
            self.skipped.append(skipped)
