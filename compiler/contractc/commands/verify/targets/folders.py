"""All the targets of a run. One whose files are broken is reported and set aside, and the others go on."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Self

from contractc.commands.verify.targets.runner import Answer, BrokenFiles, Runner, open_runner
from contractc.diagnostics import Diagnostic, error
from contractc.driver.plugins import prepare
from contractc.paths import shown
from contractc.settings import Settings


class Folders(ExitStack):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self.runners: dict[str, Runner] = {}
        """By target name, those that work."""
        self.input_defaults: dict[str, str] = {}
        """That option, for each target that returns a parsed value rather than the one that it was given."""
        self.diagnostics: list[Diagnostic] = []

    def __enter__(self) -> Self:
        with ExitStack() as opened:
            for target in self._settings.targets:
                assert target.out
                options = prepare(target, self._settings).options
                if (runner := open_runner(target.emitter or target.name, target.out, options)) is None:
                    message = "Passed over, because only `zod`, `python` and `jsonschema` files can be run."
                    self.diagnostics.append(Diagnostic("verify/skipped", message, "note", target=target.name))
                    continue
                if policy := getattr(options, "input_defaults", None):
                    self.input_defaults[target.name] = policy
                try:
                    self.runners[target.name] = opened.enter_context(runner)
                except BrokenFiles as cause:
                    self._set_aside(target.name, cause)
            if not self.runners and all(found.severity == "note" for found in self.diagnostics):
                names = ", ".join(f"`{target.name}`" for target in self._settings.targets)
                raise error("usage/targets", f"Cannot run {names}. Add a `zod`, `python` or `jsonschema` target.")
            self.push(opened.pop_all())
        return self

    def judge(self, target: str, name: str, texts: Sequence[str]) -> list[Answer]:
        """No answers once the target has been set aside."""
        try:
            return self.runners[target].judge(name, texts) if texts and target in self.runners else []
        except BrokenFiles as cause:
            self._set_aside(target, cause)
            return []

    def _set_aside(self, name: str, cause: BrokenFiles) -> None:
        self.runners.pop(name, None)
        out = next(target.out for target in self._settings.targets if target.name == name and target.out)
        problem = f"The files in {shown(out)} {cause}" if out.is_dir() else f"There is no folder {shown(out)}"
        message = f"{problem.rstrip('.')}. Run `contractc compile` with the same arguments."
        self.diagnostics.append(Diagnostic("verify/files", message, "error", target=name))
