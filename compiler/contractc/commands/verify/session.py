"""Trying every type on every target, and boiling the disagreements down."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from contractc import ir
from contractc.commands.verify.attribution import Excuses
from contractc.commands.verify.folders import Folders
from contractc.commands.verify.known_divergences import holds_exotic_spelling, needs_idna_tables
from contractc.commands.verify.meanings import filled_in, wrongly_filled
from contractc.commands.verify.oracle import ContractOracle, PydanticOracle, reads_environment
from contractc.commands.verify.probes import Probe, Trial
from contractc.commands.verify.routes import route_trials
from contractc.commands.verify.tools import tool_trials
from contractc.commands.verify.visits import visits
from contractc.diagnostics import Diagnostic, subject_of
from contractc.driver.pipeline import Compilation, run
from contractc.emitting.running import Answer
from contractc.ir.trees import holding_files
from contractc.reference import accepts
from contractc.reference.interpreter import ABSENT
from contractc.samples import Sampler
from contractc.samples.values import smaller, to_text
from contractc.settings import Settings

_SHOWN = 8
"""The most unexplained disagreements to show for one view of a type in one target."""
_SHRINKS = 300
_NESTED = 3
"""For each random example, how many refused and how many valid values of inner types to try in their places."""


@dataclass(frozen=True)
class Disagreement:
    target: str
    definition: ir.Definition
    oracle: str
    probe: Probe
    answer: Answer
    loss: Diagnostic | None
    """The loss that explains it."""

    @property
    def field(self) -> ir.Field | None:
        """The field in which the two sides part."""
        path = self.probe.faults[0].path if self.probe.faults else self.answer.path
        record = self.definition.type
        record = record.inner if isinstance(record, ir.Checked) else record
        fields = record.fields if path and isinstance(record, ir.Object) else ()
        return next((f for f in fields if path[0] in (f.key, f.name, *(place[0] for place in f.lookup))), None)

    @property
    def kind(self) -> tuple[object, ...]:
        """Disagreements of one kind are shown once, and shrinking keeps to the kind."""
        return (self.probe.view, self.probe.is_dump, self.answer.outcome, self.loss, self.field and self.field.name)


@dataclass
class Report:
    disagreements: list[Disagreement] = field(default_factory=list)
    """Each with a minimal value. A loss has at most one in each target."""
    values: int = 0
    valid: Counter[str] = field(default_factory=Counter)
    """How many valid values were tried, by the origin of each type that was tested."""
    tools: dict[str, str] = field(default_factory=dict)
    """The tool's name, for each of those origins that is a part of one."""
    routes: dict[str, str] = field(default_factory=dict)
    """Likewise."""


class Session:
    def __init__(self, settings: Settings, result: Compilation, folders: Folders, seed: int) -> None:
        # Dumps come from inputs, so those are needed even where only the output view was emitted.
        lacks_inputs = settings.view == "output" or (settings.view == "both" and result.contract.routes)
        whole = run(replace(settings, view="both", targets=(), keeps_inputs=True)) if lacks_inputs else result
        self._with_files = holding_files(whole.contract)
        parts = [*tool_trials(settings, whole), *route_trials(whole.contract, self._with_files)]
        self._definitions = {**whole.contract.by_id, **{each.definition.id: each.definition for each in parts}}
        self._folders = folders
        self._emitted = result.contract
        self._seed = seed
        self._sampler = Sampler(self._definitions)
        self._excuses = {
            name: Excuses(self._definitions, [d for d in result.diagnostics if d.target == name])
            for name in folders.runners
        }
        self._tried: dict[str, list[Probe]] = {}
        self._shown: set[tuple[str, Diagnostic]] = set()
        self._faulty: set[tuple[str, str]] = set()
        self._altering: set[tuple[str, str]] = set()
        trials = [*_trials(settings, whole, result.contract), *parts]
        self.trials = [trial for trial in trials if trial.definition.id not in self._with_files]
        self.report = Report()

    def run(self, trial: Trial, examples: int) -> None:
        targets = self._folders.having(trial.definition)
        if not targets:
            return
        # A seed for each type, so that adding one type does not change the values of another.
        self._sampler.rng.seed(f"{self._seed} {trial.definition.id}")
        own = list(trial.probes(trial.values(self._sampler, examples), self._definitions))
        copying = [name for name in targets if self._folders.runners[name].copies_types]
        values = trial.nested(self._sampler, self._tried, _NESTED * examples) if copying else ()
        nested = list(trial.probes(values, self._definitions))
        self._tried.setdefault(trial.definition.id, [probe for probe in own if not probe.is_dump])

        counted = [probe for probe in own + nested if probe.view in trial.tested]
        self.report.values += len(counted)
        self.report.valid[trial.definition.origin] += sum(not probe.faults for probe in counted)
        if trial.definition.tool:
            self.report.tools[trial.definition.origin] = trial.definition.tool
        if trial.definition.route:
            self.report.routes[trial.definition.origin] = trial.definition.route
        for target in targets:
            found = self._compare(trial, target, own + nested if target in copying else own)
            self.report.disagreements += self._distinct(trial, sorted(found, key=lambda each: len(each.probe.text)))

    def omissions(self) -> Iterator[Diagnostic]:
        """What a pass says nothing about."""
        for origin, definition in {d.origin: d for d in self._definitions.values()}.items():
            if self.report.valid.get(origin) == 0:
                message = "No valid value was found, so only refusals were tested. Give it or its fields `examples`."
                yield Diagnostic("verify/no-sample", message, subject=definition.source_name, span=definition.span)
        if self._folders.runners and not self.report.valid.total():
            yield Diagnostic("verify/no-sample", "No type got a valid value, so nothing was shown to work.", "error")
        if names := sorted({subject_of(self._definitions[id_]) for id_ in self._with_files}):
            message = f"An upload is not JSON, so what holds one was not tested: {', '.join(names)}."
            yield Diagnostic("verify/skipped", message, "note")
        if any(tool.requires or tool.ensures for tool in self._emitted.tools):
            message = "Tools' `requires` and `ensures` clauses were not tested."
            yield Diagnostic("verify/skipped", message, "note")

    def _compare(self, trial: Trial, target: str, probes: Sequence[Probe]) -> Iterator[Disagreement]:
        for view, definition in trial.tested.items():
            asked = [probe for probe in probes if probe.view == view]
            # Where one definition has both views, a parser may still have a schema for each.
            parses = view == "input" and target in self._folders.input_defaults
            names = [definition.name, *definition.aliases * parses]
            rows = [self._folders.judge(target, name, [probe.text for probe in asked]) for name in names]
            for probe, *answers in zip(asked, *rows, strict=False):
                shown = (replace(definition, name=name) if name != definition.name else definition for name in names)
                found = (self._on_verdict(trial, target, d, probe, a) for d, a in zip(shown, answers, strict=True))
                if wrong := next(filter(None, found), None):
                    yield wrong
                elif parses and not probe.faults and answers[-1].parsed:
                    request = replace(definition, name=names[-1])
                    yield from self._on_meaning(trial, target, request, probe, answers[-1].parsed)

    def _on_verdict(
        self, trial: Trial, target: str, definition: ir.Definition, probe: Probe, answer: Answer
    ) -> Disagreement | None:
        if answer.outcome == "dropped" and not probe.is_dump:
            answer = Answer("accepted")  # A parser may drop or trim what a model would.
        if answer.outcome == ("refused" if probe.faults else "accepted"):
            return None
        value, excuses, loss = json.loads(probe.text), self._excuses[target], None
        if answer.outcome == "accepted":
            loss = excuses.for_accepting(definition, value, probe.faults)
        elif answer.outcome == "dropped":
            loss = excuses.for_dropping(definition, value, answer.path)
        elif answer.outcome == "refused":
            loss = excuses.for_refusing(definition, value, probe.view)
            if not loss and probe.is_dump and not accepts(definition.type, value, self._definitions):
                # Code that takes more than the declared type may hand that on.
                loss = excuses.for_refusing(trial.definition, probe.cause, "input")
        if loss or probe.is_dump or not self._is_beyond_limits(definition, value, probe.view, answer):
            return Disagreement(target, definition, trial.oracle.name, probe, answer, loss)
        return None

    def _on_meaning(
        self, trial: Trial, target: str, definition: ir.Definition, probe: Probe, text: str
    ) -> Iterator[Disagreement]:
        """A valid input came out of the target as `text`."""
        value, parsed, loss = json.loads(probe.text), json.loads(text), None
        reached = list(visits(definition, value, self._definitions))
        filled = filled_in(reached, parsed)
        path = wrongly_filled(reached, filled, parsed, omit=self._folders.input_defaults[target] == "omit")
        if path is not None:
            reason = "was not sent"
        elif fault := trial.oracle.change(probe.text, text):
            path = fault.path
            reason = (
                f"{trial.oracle.name} then {f'refuses it: {fault.message}' if fault.message else 'reads another value'}"
            )
            reason += '; to fill in no defaults, set `input_defaults = "omit"`' * bool(filled)
            loss = self._excuses[target].for_altering(definition, value, path)
        else:
            return
        yield Disagreement(target, definition, trial.oracle.name, probe, Answer("altered", path, reason, text), loss)

    def _is_beyond_limits(self, definition: ir.Definition, value: Any, view: ir.View, answer: Answer) -> bool:
        reached = list(visits(definition, value, self._definitions))
        # Pydantic takes such a spelling and the contract does not, so neither can hold it against a target.
        is_open = answer.outcome == ("refused" if view == "input" else "accepted")
        if is_open and not accepts(definition.type, value, self._definitions):
            return holds_exotic_spelling(reached) or needs_idna_tables(reached)
        return answer.outcome != "failed" and needs_idna_tables(reached)

    def _distinct(self, trial: Trial, found: Iterable[Disagreement]) -> list[Disagreement]:
        """One for each loss, and one for each way and place of going wrong."""
        explained: list[Disagreement] = []
        faults: dict[object, Disagreement] = {}
        for each in found:
            if each.loss:
                if (each.target, each.loss) not in self._shown:
                    self._shown.add((each.target, each.loss))
                    explained.append(self._shrunk(trial, each))
            elif each.kind not in faults and len(faults) < _SHOWN and not self._is_inherited(each):
                faults[each.kind] = self._shrunk(trial, each)
        self._faulty |= {(each.target, each.definition.id) for each in faults.values()}
        self._altering |= {(f.target, f.definition.id) for f in faults.values() if f.answer.outcome == "altered"}
        return [*explained, *faults.values()]

    def _is_inherited(self, found: Disagreement) -> bool:
        """Whether the value holds one of a type that is already known to be wrong in just this way."""
        for visit in visits(found.definition, json.loads(found.probe.text), self._definitions):
            if isinstance(visit.node, ir.Ref) and (found.target, visit.node.id) in self._faulty:
                inner = self._definitions[visit.node.id]
                if visit.value is ABSENT or inner is found.definition:
                    continue
                if found.answer.outcome == "altered":
                    if (found.target, inner.id) in self._altering and found.answer.path[
                        : len(visit.path)
                    ] == visit.path:
                        return True
                    continue
                answers = self._folders.judge(found.target, inner.name, [to_text(visit.value)])
                is_valid = accepts(inner.type, visit.value, self._definitions)
                if answers and answers[0].outcome == found.answer.outcome and is_valid == (not found.probe.faults):
                    return True
        return False

    def _shrunk(self, trial: Trial, found: Disagreement) -> Disagreement:
        kind = found.kind
        for _ in range(_SHRINKS):
            probes = trial.probes(smaller(found.probe.cause), self._definitions)
            alike = [
                p for p in probes if (p.is_dump, bool(p.faults)) == (found.probe.is_dump, bool(found.probe.faults))
            ]
            others = self._compare(trial, found.target, alike)
            simpler = next((other for other in others if other.kind == kind), None)
            if simpler is None:
                break
            found = simpler
        return found


def _trials(settings: Settings, whole: Compilation, emitted: ir.Contract) -> list[Trial]:
    """Inner types come first, so that their valid values and their faults are known to the types that use them."""
    definitions = whole.contract.by_id
    exported = {(d.name, view) for d in emitted.definitions if not d.is_part for view in d.views}
    trials: dict[object, Trial] = {}
    for ids, original in whole.families:
        views = {view: definitions[id_] for view, id_ in ids.items()}
        tested = {view: d for view, d in views.items() if (d.name, view) in exported}
        key = tuple(sorted(ids.items()))
        if not tested or key in trials:
            continue
        if original and "input" not in tested and reads_environment(original):
            original = None  # Its dumps would hold this machine's settings, which each value would load again.
        source = views.get("input") or views["output"]
        if original:
            # A type that is only ever sent has no input view. Its own values are the best guess at what it takes.
            trials[key] = Trial(source, "input", PydanticOracle(original, settings), tested)
        for view, definition in tested.items():
            # No model can say what it would never send, so for a view that is only output, the contract does.
            if not original or (view == "output" and definition is not tested.get("input")):
                oracle = ContractOracle(definition.type, definitions)
                trial = Trial(definition, view, oracle, {view: definition}, refusals_only=bool(original))
                trials.setdefault(definition.id, trial)
    groups = ir.components({id_: ir.references(definition.type) for id_, definition in definitions.items()})
    rank = {id_: number for number, group in enumerate(groups) for id_ in group}
    return sorted(trials.values(), key=lambda trial: (trial.refusals_only, rank[trial.definition.id]))
