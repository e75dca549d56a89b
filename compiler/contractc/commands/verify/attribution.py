"""Whether a reported loss explains a disagreement.

Between a model and a target stands the contract, whose reference validator shows which step lost something:

    model ── a front-end's gap ──> contract ── an emitter's loss ──> target

A gap explains a difference between the model and the contract, at the gap's own place. An emitter's loss explains only
that the target accepts what the contract would without the lost check, or refuses what only a lost step would
take. So whatever is wrong in a generated file shows, even in a field that has a loss of another kind.
"""

from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from contractc import ir
from contractc.commands.verify.known_divergences import holds_exotic_spelling
from contractc.commands.verify.oracle import Fault
from contractc.commands.verify.visits import Visit, visits
from contractc.diagnostics import Diagnostic, subject_of
from contractc.passes.losses import gap_as_loss
from contractc.passes.relax import relaxed, without_check
from contractc.reference import accepts
from contractc.reference.interpreter import ABSENT


class Excuses:
    """For one target. Each method returns the loss that explains a disagreement, or None."""

    def __init__(self, definitions: Mapping[str, ir.Definition], diagnostics: Iterable[Diagnostic]) -> None:
        self._definitions = definitions
        self._losses: dict[str | None, list[Diagnostic]] = {}
        self._overrides: dict[str | None, Diagnostic] = {}
        """Where the source itself tells a schema to say something other than what the model does."""
        for found in diagnostics:
            if found.is_loss:
                self._losses.setdefault(found.subject, []).append(found)
            elif found.code.endswith("/overridden"):
                self._overrides[found.subject] = found

    def for_accepting(self, definition: ir.Definition, value: Any, faults: Sequence[Fault]) -> Diagnostic | None:
        """The target accepts a value in which the source finds these faults."""
        reached = list(visits(definition, value, self._definitions))
        if not accepts(definition.type, value, self._definitions):
            loss = self._needed(definition, value, self._lost_at(reached), without_check) or self._override(reached)
            if loss or not holds_exotic_spelling(reached):  # A target may take one of those, as the model does.
                return loss
        for visit, gap in _gaps(reached):
            if any(_could_raise(gap, visit, fault) for fault in faults):
                return gap_as_loss(visit.owner, gap)
        return None

    def for_refusing(self, definition: ir.Definition, value: Any, view: ir.View) -> Diagnostic | None:
        """The target refuses a value that the model takes or sends. That takes an override, or code that respells."""
        reached = list(visits(definition, value, self._definitions))
        if accepts(definition.type, value, self._definitions):
            steps = [(visit, loss) for visit, loss in self._lost_at(reached) if loss.code == "loss/validator"]
            return self._needed(definition, value, steps, without_check, verdict=False) or self._override(reached)
        lost = [(visit, gap_as_loss(visit.owner, gap)) for visit, gap in _gaps(reached) if gap.respells == view]
        return self._needed(definition, value, lost, lambda type_, loss: ir.Unknown())

    def for_dropping(self, definition: ir.Definition, value: Any, path: ir.Path) -> Diagnostic | None:
        """Parsing loses a part of a dump. Only a key that the contract does not declare can be excused."""
        reached = list(visits(definition, value, self._definitions))
        holders = {v.node.extra for v in reached if isinstance(v.node, ir.Object) and v.path == path[:-1]}
        if not path or "allow" in holders or any(visit.path == path and visit.field for visit in reached):
            return None
        for visit, gap in _gaps(reached) if holders else ():
            if gap.respells == "output" and path[: len(visit.path)] == visit.path:
                return gap_as_loss(visit.owner, gap)
        return None

    def for_altering(self, definition: ir.Definition, value: Any, path: ir.Path) -> Diagnostic | None:
        """The model reads a parsed input differently. Code that runs before the fields may read undeclared keys."""
        fault = Fault(path, "changed", "")
        for visit, gap in _gaps(visits(definition, value, self._definitions)):
            if gap.respells == "input" and _could_raise(gap, visit, fault):
                return gap_as_loss(visit.owner, gap)
        return None

    def _lost_at(self, reached: Iterable[Visit]) -> list[tuple[Visit, Diagnostic]]:
        places = {(v.owner.id, v.field and v.field.name): v for v in reached}.values()
        return [(visit, loss) for visit in places for loss in self._losses.get(_subject(visit), ())]

    def _override(self, reached: Iterable[Visit]) -> Diagnostic | None:
        subjects = (_subject(visit) for visit in reached if visit.value is not ABSENT)
        return next(filter(None, map(self._overrides.get, subjects)), None) if self._overrides else None

    def _needed(
        self,
        definition: ir.Definition,
        value: Any,
        lost: list[tuple[Visit, Diagnostic]],
        relax: Callable[[ir.Type, Diagnostic], ir.Type],
        verdict: bool = True,
    ) -> Diagnostic | None:
        """Relax the contract by one loss after another, and return the one with which the value gets this verdict."""
        loosened = ChainMap[str, ir.Definition]({}, self._definitions)  # type: ignore[arg-type]
        for visit, loss in lost:
            owner = loosened[visit.owner.id]
            loosened[owner.id] = replace(owner, type=relaxed(owner.type, visit.field, loss, relax))
            if accepts(ir.Ref(definition.id), value, loosened) == verdict:
                return loss
        return None


def _subject(visit: Visit) -> str:
    return subject_of(visit.owner, visit.field.name if visit.field else None)


def _gaps(reached: Iterable[Visit]) -> Iterator[tuple[Visit, ir.Gap]]:
    """Each gap with every place in the value that it covers, inner ones first."""
    for visit in reversed(list(reached)):
        if visit.node is (visit.field.type if visit.field else visit.owner.type):
            member = visit.field and visit.field.name
            yield from ((visit, gap) for gap in visit.owner.gaps if gap.member == member)


def _could_raise(gap: ir.Gap, visit: Visit, fault: Fault) -> bool:
    """Whether the code behind a gap could have found this fault: it is at or below the gap's place."""
    if gap.respells == "output":
        return False
    names = {visit.field.name} if visit.field else set()
    steps = iter(fault.path)  # The path may name a field by its Python name, and has labels of union members in it.
    keys = (key for key in visit.path if isinstance(key, str))
    if not all(any(step == key or step in names for step in steps) for key in keys):
        return False
    record = ir.object_of(visit.node)
    if gap.code == "loss/validator" and record and not gap.respells:
        # A model's `after` validator does not run until the fields have passed their own checks.
        below = set(steps)
        return fault.code == "value_error" or not any({field.key, field.name} & below for field in record.fields)
    return True
