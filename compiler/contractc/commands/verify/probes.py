"""Values for one type, each with the verdict that a target should give."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from contractc import ir
from contractc.commands.verify.oracle import Fault, Oracle
from contractc.commands.verify.visits import visits
from contractc.reference import accepts
from contractc.reference.interpreter import ABSENT
from contractc.samples import NoExample, Sampler
from contractc.samples.rule_mutations import moves
from contractc.samples.values import is_portable, placed, to_text
from contractc.samples.variations import mutated, variations

_NEEDS_REPAIR = re.compile(r"[\0- \\]|^\w+:(?!//)")
"""Mending a URL is coercion too, although the reference validator does it."""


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
                    checks: list[ir.Rule | ir.Step] = [*type_.steps, *type_.rules]
                    moved = list(islice(moves(value, [sampler.rng.choice(checks)], sampler.definitions), 300))
                    yield from sampler.rng.sample(moved, min(len(moved), 10))

    def nested(self, sampler: Sampler, tried: Mapping[str, Sequence[Probe]], count: int) -> Iterator[Any]:
        """Some of the values that were tried on the types that this one uses, each in its place.

        First come the refusals, one of each kind, and then a choice of the valid values.
        """
        with suppress(NoExample):
            base = sampler.natural(ir.Ref(self.definition.id))
            spots = {
                visit.node.id: visit.path
                for visit in visits(self.definition, base, sampler.definitions)
                if isinstance(visit.node, ir.Ref) and visit.value is not ABSENT and not visit.is_key
            }
            refused: dict[object, tuple[ir.Path, Any]] = {}
            valid: list[tuple[ir.Path, Any]] = []
            for id_, path in spots.items():
                for probe in tried.get(id_, ()):
                    if probe.faults:
                        refused.setdefault((id_, probe.faults[0].path, probe.faults[0].code), (path, probe.cause))
                    else:
                        valid.append((path, probe.cause))
            for group in (list(refused.values()), valid):
                yield from (placed(base, *each) for each in sampler.rng.sample(group, min(len(group), count)))

    def probes(self, values: Iterable[Any], definitions: Mapping[str, ir.Definition]) -> Iterator[Probe]:
        tried: set[str] = set()
        dumps: set[str] = set()
        for value in values:
            if not is_portable(value) or (text := to_text(value)) in tried:
                continue
            tried.add(text)
            verdict = self.oracle.judge(text)
            if verdict is None or (verdict.coerced and not self._is_plain(value, definitions)):
                continue
            if verdict.faults or not self.refusals_only:
                yield Probe(self.view, text, verdict.faults, value)
            if verdict.dump and verdict.dump not in dumps and _reads_alike(verdict.dump):
                dumps.add(verdict.dump)
                yield Probe("output", verdict.dump, (), value, is_dump=True)

    def _is_plain(self, value: Any, definitions: Mapping[str, ir.Definition]) -> bool:
        """Strict mode also refuses some values that need no coercion, such as a date behind a `before` validator."""
        if not accepts(self.definition.type, value, definitions):
            return False
        urls = (v.value for v in visits(self.definition, value, definitions) if isinstance(v.node, ir.Url))
        return not any(isinstance(url, str) and _NEEDS_REPAIR.search(url) for url in urls)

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


def _reads_alike(text: str) -> bool:
    """False for a dump that parsers differ on: one with a bare `NaN`, or with an extra key that repeats a field's."""
    oddities: list[object] = []

    def note_repeats(pairs: list[tuple[str, Any]]) -> None:
        if len(dict(pairs)) < len(pairs):
            oddities.append(pairs)

    json.loads(text, parse_constant=oddities.append, object_pairs_hook=note_repeats)
    return not oddities
