"""Values for one type, each with the verdict that a target should give."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from contractc import ir
from contractc.reference import accepts
from contractc.samples import NoExample, Sampler
from contractc.samples.steering import moves
from contractc.samples.values import is_portable, to_text
from contractc.samples.variations import mutated, variations
from contractc.verify.oracle import Fault, Oracle


@dataclass(frozen=True, slots=True)
class Probe:
    view: ir.View
    text: str
    faults: tuple[Fault, ...]
    """Why it should be refused; empty if it should be accepted."""
    cause: Any
    """The value that was tried. For a dump, that is what the model was given."""
    is_dump: bool = False


@dataclass(frozen=True)
class Trial:
    """One view of a type, and who judges it."""

    definition: ir.Definition
    view: ir.View
    oracle: Oracle
    tested: Mapping[ir.View, ir.Definition]
    """Where its probes go: the values to its own view, and dumps to the output view. Either may not be emitted."""
    refusals_only: bool = False

    def values(self, sampler: Sampler, examples: int) -> Iterator[Any]:
        """Both sides of every edge, then random values and a near miss of each."""
        ref, type_ = ir.Ref(self.definition.id), self.definition.type
        bases = [self._valid(sampler, make) for make in ("least", "natural")]
        if not self._faults(bases[0]):
            sampler.known[ref.id] = bases[0]
        elif not self._faults(bases[1]):
            sampler.known[ref.id] = bases[0] = bases[1]
        yield from variations(sampler, type_, bases)
        for _ in range(examples):
            with suppress(NoExample):
                # Through the rules' own type, because the values that break them are wanted too.
                value = sampler.random(type_.inner if isinstance(type_, ir.Checked) else ref)
                yield from (value, mutated(sampler, value))
                if isinstance(type_, ir.Checked) and accepts(type_.inner, value, sampler.definitions):
                    steps = list(islice(moves(value, [sampler.rng.choice(type_.rules)]), 300))
                    yield from sampler.rng.sample(steps, min(len(steps), 10))

    def probes(self, values: Iterable[Any], definitions: Mapping[str, ir.Definition]) -> Iterator[Probe]:
        tried: set[str] = set()
        dumps: set[str] = set()
        for value in values:
            if not is_portable(value) or (text := to_text(value)) in tried:
                continue
            tried.add(text)
            verdict = self.oracle.judge(text)
            # Strict mode also refuses some plain values, as after a `before` validator. Those are not coercion.
            if verdict is None or (verdict.coerced and not accepts(self.definition.type, value, definitions)):
                continue
            if verdict.faults or not self.refusals_only:
                yield Probe(self.view, text, verdict.faults, value)
            if verdict.dump and verdict.dump not in dumps and _is_json(verdict.dump):
                dumps.add(verdict.dump)
                yield Probe("output", verdict.dump, (), value, is_dump=True)

    def _valid(self, sampler: Sampler, make: str) -> Any:
        """A value to vary. Code that the contract does not carry may refuse the first, so it is searched for."""
        ref = ir.Ref(self.definition.id)
        try:
            value = getattr(sampler, make)(ref)
        except NoExample as cause:
            value = cause.nearest
        return sampler.mended(ref, value, self._faults)

    def _faults(self, value: Any) -> int:
        verdict = self.oracle.judge(to_text(value)) if is_portable(value) else None
        if verdict is None:
            return 1000
        # Until the fields pass, the model's own validators do not run, so a fault in a field is the further off.
        return sum(2 if fault.path else 1 for fault in verdict.faults)


def _is_json(text: str) -> bool:
    """False for a dump with a bare `NaN` or `Infinity`, which JavaScript cannot even parse."""
    constants: list[str] = []
    if "NaN" in text or "Infinity" in text:
        json.loads(text, parse_constant=constants.append)
    return not constants
