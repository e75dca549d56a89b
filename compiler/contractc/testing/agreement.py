"""Holding generated validators to the reference's verdicts."""

import copy
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from contractc import ir
from contractc.driver.plugins import Job
from contractc.emitting.emitter import Emitter, Output
from contractc.emitting.running import ACCEPTED, Answer, BrokenFiles
from contractc.output.plan import Tree, plan
from contractc.output.writer import apply
from contractc.passes.relax import relaxed_by
from contractc.reference import accepts
from contractc.samples.values import to_text
from contractc.testing.cases import Case, cases_of, corpus_cases, corpus_contract
from contractc.testing.conformance import fail, job_of

Judge = Callable[[Mapping[str, str], list[tuple[str, Any]]], Sequence[bool]]

_SHOWN = 5
"""The most failures to show for one type."""


def assert_agrees(
    emitter: Emitter[Any],
    judge: Judge | None = None,
    options: Mapping[str, object] | None = None,
    *,
    contract: ir.Contract | None = None,
    expected_failures: Collection[str | tuple[str, Any]] = (),
) -> None:
    """Assert that generated validators accept every valid value, and refuse each invalid one that no loss is about.

    The values are the corpus's, or else are made for `contract`. They go to the emitter's runner, or else to `judge`.
    That is called once, with the generated files and a list of (type name, JSON value), and returns whether each value
    was accepted. An expected failure is a type's name, or a name and one value; it is a fault if it does not fail.
    """
    __tracebackhide__ = True
    if judge is None and emitter.runner is None:
        raise TypeError("The emitter has no `runner`, so `assert_agrees` needs a `judge`.")
    cases = corpus_cases() if contract is None else list(cases_of(contract))
    if not cases:
        fail(["The contract has no types to try."])
    contract = corpus_contract() if contract is None else contract
    job = job_of(emitter, options)
    output = job.run(contract)
    answers = _judged(judge, output, cases) if judge else _run(job, output, cases)
    fail(list(_report(list(failures(contract, output, cases, answers)), expected_failures)))


def failures(
    contract: ir.Contract, output: Output, cases: Sequence[Case], answers: Sequence[Answer]
) -> Iterator[tuple[Case, str]]:
    """Each case that went wrong, and how."""
    losses = [found for found in output.diagnostics if found.is_loss]
    loosest = relaxed_by(contract.definitions, losses)
    # A target that cannot run a step is not asked for the other spellings that only the step would take.
    declared = relaxed_by(contract.definitions, (loss for loss in losses if loss.code == "loss/validator"))
    refs = {definition.name: ir.Ref(definition.id) for definition in contract.definitions}
    for case, answer in zip(cases, answers, strict=True):
        if answer.outcome == "failed":
            yield case, f"gave no verdict on {to_text(case.value)}: {answer.reason}"
        elif answer.outcome == "refused":
            if case.valid and accepts(refs[case.name], case.value, declared):
                yield case, f"refused {to_text(case.value)}, which is valid"
        elif not case.valid and not accepts(refs[case.name], case.value, loosest):
            yield case, f"accepted {to_text(case.value)}, which is invalid, and no loss says so"


def _judged(judge: Judge, output: Output, cases: list[Case]) -> list[Answer]:
    __tracebackhide__ = True
    verdicts = judge(output.files, [(case.name, copy.deepcopy(case.value)) for case in cases])
    if len(verdicts) != len(cases):
        fail([f"The judge gave {len(verdicts)} verdicts on {len(cases)} values."])
    return [ACCEPTED if verdict else Answer("refused") for verdict in verdicts]


def _run(job: Job, output: Output, cases: list[Case]) -> list[Answer]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "generated"
        apply(plan([Tree("test", folder, output.files)], complete=True))
        try:
            with job.loaded(folder) as runner:
                return [
                    answer
                    for name, own in groupby(cases, lambda case: case.name)
                    for answer in job.answers(runner, name, [to_text(case.value) for case in own])
                ]
        except BrokenFiles as cause:
            raise AssertionError(f"The generated files {cause}") from cause


def _report(found: list[tuple[Case, str]], expected: Collection[str | tuple[str, Any]]) -> Iterator[str]:
    # Values go by their text, in which `1` and `true` differ.
    wanted = dict.fromkeys((each, None) if isinstance(each, str) else (each[0], to_text(each[1])) for each in expected)
    met: set[tuple[str, str | None]] = set()
    for name, own in groupby(found, lambda failure: failure[0].name):
        lines = []
        for case, how in own:
            listed = wanted.keys() & {(name, None), (name, to_text(case.value))}
            met |= listed
            lines += [] if listed else [f"`{name}` {how}."]
        yield from lines[:_SHOWN]
        if len(lines) > _SHOWN:
            yield f"`{name}` has {len(lines) - _SHOWN} more failures."
    for name, text in (each for each in wanted if each not in met):
        yield f"`{name}` is expected to fail{f' on {text}' if text else ''}, but does not."
