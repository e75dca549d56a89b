"""Answering `compile` and `check` from the cache, when the inputs and the files on disk are as a run left them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from contractc.cli.console import Console
from contractc.cli.options import as_typed
from contractc.cli.process import Program

if TYPE_CHECKING:
    from contractc.driver.cache.recording import Recording
    from contractc.driver.cache.store import Entry
    from contractc.output.plan import Plan

cache_option = click.option("--no-cache", is_flag=True, help="Import the sources even if nothing has changed.")


class Outcome(NamedTuple):
    """What there is to say of a compile that succeeded."""

    summary: str
    targets: list[tuple[str, str, int]]
    """Each one's name, folder and number of files."""
    diagnostics: list[dict[str, Any]]


class Cache:
    def __init__(self, arguments: Mapping[str, Any], *, is_wanted: bool) -> None:
        self._entry: Entry | None = None
        self._recording: Recording | None = None
        # Inside another program, the sources may have been imported before anything was recorded.
        if is_wanted and Program.owns_process:
            from contractc.driver.cache import store

            self._entry = store.Entry(as_typed(arguments)) if store.is_wanted() else None

    def replay(self, console: Console) -> Outcome | None:
        """Show the diagnostics of the last run, if it still stands."""
        kept = self._entry.recall() if self._entry else None
        if kept is None:
            return None
        outcome = Outcome(*kept)
        if outcome.diagnostics:
            from contractc.diagnostics import Diagnostic
            from contractc.ir import Span

            def restored(span: dict[str, Any] | None, **fields: Any) -> Diagnostic:
                return Diagnostic(**fields, span=Span(**span) if span else None)

            console.report([restored(**each) for each in outcome.diagnostics])
        return outcome

    @contextmanager
    def recording(self) -> Iterator[None]:
        if self._entry and not self._recording:
            from contractc.driver.cache.recording import Recording

            self._recording = Recording()
        with self._recording.running() if self._recording else nullcontext():
            yield

    def planned(self, make_plan: Callable[[], "Plan"]) -> "Plan":
        """The generated files count as inputs too, as the plan will leave them."""
        if not self._recording:
            return make_plan()
        inputs = set(self._recording.paths)
        with self._recording.running():
            plan = make_plan()
        for change in plan.changes:
            self._recording.expect(str(change.path), str(change.folder), change.new, inputs)
        return plan

    def keep(self, outcome: Outcome) -> None:
        """Call this once the plan has been applied."""
        if self._entry and self._recording:
            self._entry.keep(self._recording, outcome)
