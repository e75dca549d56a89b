"""Finding a target's emitter, checking its options, and running it."""

from dataclasses import dataclass, replace
from functools import cache, partial
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from contractc import ir
from contractc.config import Settings, Target, validated
from contractc.config.files import locate_key
from contractc.diagnostics import error, suggestion
from contractc.emitting.emitter import Emitter, Output


@cache
def registered() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="contractc.emitters")}


@dataclass(frozen=True)
class Job:
    """A target that is ready to run."""

    target: Target
    emitter: Emitter[Any]
    options: object

    def run(self, contract: ir.Contract) -> Output:
        output = self.emitter.emit(contract, self.options)
        return Output(output.files, [replace(found, target=self.target.name) for found in output.diagnostics])


def prepare(target: Target, settings: Settings) -> Job:
    name = target.emitter or target.name
    locate = partial(locate_key, settings.file)
    if name not in registered():
        hint = suggestion(name, registered()) or f" There are {', '.join(sorted(registered()))}."
        raise error("config/target", f"There is no target `{name}`.{hint}", span=locate(name))
    emitter: Emitter[Any] = registered()[name].load()
    detected = emitter.detect(target.out) if emitter.detect and target.out else {}
    table = {**detected, **target.options}
    return Job(target, emitter, validated(emitter.options, table, f"the target `{target.name}`", locate, ("out",)))
