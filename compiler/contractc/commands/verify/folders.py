"""All the targets of a run. One whose files are broken is reported and set aside, and the others go on."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Self

from contractc import ir
from contractc.diagnostics import Diagnostic, error
from contractc.driver.plugins import Job, prepare, supported
from contractc.emitting.running import Answer, BrokenFiles, Runner
from contractc.ir.trees import route_parts, tool_types
from contractc.paths import shown
from contractc.settings import Settings


class Folders(ExitStack):
    def __init__(self, settings: Settings, contract: ir.Contract) -> None:
        super().__init__()
        self._settings = settings
        self._jobs: dict[str, Job] = {}
        self._exported = dict(_exported_parts(contract))
        self.runners: dict[str, Runner] = {}
        """By target name, those that work."""
        self.input_defaults: dict[str, str] = {}
        """For each target that returns a parsed value rather than the one that it was given."""
        self.diagnostics: list[Diagnostic] = []

    def __enter__(self) -> Self:
        with ExitStack() as opened:
            for target in self._settings.targets:
                assert target.out
                job = self._jobs[target.name] = prepare(target, self._settings)
                if job.emitter.runner is None:
                    message = "Passed over, because its emitter has no way to run its files."
                    self.diagnostics.append(Diagnostic("verify/skipped", message, "note", target=target.name))
                    continue
                try:
                    runner = self.runners[target.name] = opened.enter_context(job.loaded(target.out))
                    if runner.input_defaults:
                        self.input_defaults[target.name] = runner.input_defaults
                except BrokenFiles as cause:
                    self._set_aside(target.name, cause)
            if not self.runners and all(found.severity == "note" for found in self.diagnostics):
                names = ", ".join(f"`{target.name}`" for target in self._settings.targets)
                raise error("usage/targets", f"Cannot run {names}. Add a target that writes validators.")
            self.push(opened.pop_all())
        return self

    def having(self, definition: ir.Definition) -> list[str]:
        """The targets with a validator for a type, or for a part of a tool or a route."""
        if not definition.is_part:
            return list(self.runners)
        feature = "tools" if definition.tool else "routes"
        return [
            name
            for name, runner in self.runners.items()
            if feature in supported(self._jobs[name].emitter)
            and (feature in runner.registries or definition.name in self._exported)
        ]

    def judge(self, target: str, name: str, texts: Sequence[str]) -> list[Answer]:
        """No answers once the target has been set aside."""
        if not texts or (runner := self.runners.get(target)) is None:
            return []
        if (made := self._exported.get(name)) and ("tools" if made.tool else "routes") not in runner.registries:
            name = made.name
        try:
            return self._jobs[target].answers(runner, name, texts)
        except BrokenFiles as cause:
            self._set_aside(target, cause)
            return []

    def _set_aside(self, name: str, cause: BrokenFiles) -> None:
        self.runners.pop(name, None)
        out = next(target.out for target in self._settings.targets if target.name == name and target.out)
        problem = f"The files in {shown(out)} {cause}" if out.is_dir() else f"There is no folder {shown(out)}"
        message = f"{problem.rstrip('.')}. Run `contractc compile` with the same arguments."
        self.diagnostics.append(Diagnostic("verify/files", message, "error", target=name))


def _exported_parts(contract: ir.Contract) -> Iterator[tuple[str, ir.Definition]]:
    """The definitions that were made for tools and routes, by such names as `kg.search.args`."""
    parts = {
        f"{tool.full_name}.{part.removesuffix('_args')}": type_
        for tool in contract.tools
        for part, type_ in tool_types(tool).items()
    }
    parts |= {f"{route.name}.{part}": t for route in contract.routes for part, (_, t) in route_parts(route).items()}
    for name, type_ in parts.items():
        if isinstance(type_, ir.Ref) and contract.by_id[type_.id].is_part:
            yield name, contract.by_id[type_.id]
