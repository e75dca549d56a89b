"""Holding an emitter to what the compiler promises of every target."""

import copy
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from contractc import ir
from contractc.driver import plugins
from contractc.emitting.emitter import API_VERSION, Emitter, Output
from contractc.ir.graph import reachable
from contractc.output.names import has_marker
from contractc.output.plan import Tree, wanted_files
from contractc.settings import Target
from contractc.testing.samples import SAMPLES, SOURCE, sample_contract

Judge = Callable[[Mapping[str, str], list[tuple[str, Any]]], Sequence[bool]]


def run(emitter: Emitter[Any], contract: ir.Contract, options: Mapping[str, object] | None = None) -> Output:
    """Run an emitter as the compiler does: with options checked, and unsupported features lowered."""
    target = Target("test", options=options or {})
    return plugins.configure(target, plugins.adopt(emitter, target.name), emitter).run(contract)


def assert_conforms(emitter: Emitter[Any], options: Mapping[str, object] | None = None, *, marked: bool = True) -> None:
    """Assert that an emitter's output is safe to write, stable, and marked, and that its losses say where they are.

    Pass `marked=False` for a format that has no place for a comment.
    """
    __tracebackhide__ = True
    faults: list[str] = []
    for contract in (ir.Contract(), sample_contract(API_VERSION)):
        output = run(emitter, contract, options)
        wanted_files([Tree("test", Path("out"), output.files)])
        faults += _faults(output, contract, marked)
        if dict(run(emitter, copy.deepcopy(contract), options).files) != dict(output.files):
            faults.append("A second run gave different files.")
    if not output.files:
        faults.append("The sample contract gave no files.")
    _fail(faults)


def assert_agrees(emitter: Emitter[Any], judge: Judge, options: Mapping[str, object] | None = None) -> None:
    """Assert that generated validators accept every valid sample, and refuse each invalid one or report a loss.

    `judge` is called once, with the generated files and a list of (type name, JSON value). It runs the generated code,
    and returns whether each value was accepted.
    """
    __tracebackhide__ = True
    contract = sample_contract(API_VERSION)
    output = run(emitter, contract, options)
    cases = [(s.name, value, valid) for s in SAMPLES for valid in (True, False) for value in s.values(valid)]
    verdicts = judge(output.files, [(name, copy.deepcopy(value)) for name, value, _ in cases])
    if len(verdicts) != len(cases):
        _fail([f"The judge gave {len(verdicts)} verdicts on {len(cases)} values."])
    lossy = {(found.subject or "").partition(".")[0] for found in output.diagnostics if found.is_loss}
    faults = []
    for (name, value, valid), accepted in zip(cases, verdicts, strict=True):
        if valid and not accepted:
            faults.append(f"`{name}` refused {json.dumps(value)}, which is valid.")
        elif accepted and not valid and not lossy & _reach(contract, name):
            faults.append(f"`{name}` accepted {json.dumps(value)}, which is invalid, and no loss says so.")
    _fail(faults)


def _faults(output: Output, contract: ir.Contract, marked: bool) -> Iterator[str]:
    for name, text in output.files.items():
        if marked and not has_marker(text.encode()):
            yield f"{name} does not open with contractc.api.MARKER."
        if SOURCE in text:
            yield f"{name} names a source file, whose path differs between machines."
        if "\r" in text:
            yield f"{name} has a carriage return. Line ends are plain, and one in a user's text needs escaping."
    owners = [d.source_name for d in contract.definitions] + [tool.full_name for tool in contract.tools]
    owners += [route.name for route in contract.routes]
    for found in output.diagnostics:
        if found.is_loss and not any(f"{found.subject}.".startswith(f"{owner}.") for owner in owners):
            yield f"A `{found.code}` does not name a type, a tool or a route. Make it with contractc.api.loss."


def _reach(contract: ir.Contract, name: str) -> set[str]:
    """The names of a type and of all that it refers to."""
    starts = [definition.id for definition in contract.definitions if definition.name == name]
    ids = reachable(starts, lambda id_: ir.references(contract.by_id[id_].type))
    return {contract.by_id[id_].name for id_ in ids}


def _fail(faults: list[str]) -> None:
    __tracebackhide__ = True
    if faults:
        raise AssertionError("\n".join(dict.fromkeys(faults)))
