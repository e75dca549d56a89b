"""Holding an emitter to what the compiler promises of every target."""

import copy
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from contractc import ir
from contractc.driver import plugins
from contractc.emitting.emitter import API_VERSION, Emitter, Output
from contractc.output.names import has_marker
from contractc.output.plan import Tree, wanted_files
from contractc.settings import Target
from contractc.testing.samples import SOURCE, sample_contract


def run(emitter: Emitter[Any], contract: ir.Contract, options: Mapping[str, object] | None = None) -> Output:
    """Run an emitter as the compiler does: with options checked, and unsupported features lowered."""
    return job_of(emitter, options).run(contract)


def job_of(emitter: Emitter[Any], options: Mapping[str, object] | None) -> plugins.Job:
    target = Target("test", options=options or {})
    return plugins.configure(target, plugins.adopt(emitter, target.name), emitter)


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
    fail(faults)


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


def fail(faults: list[str]) -> None:
    __tracebackhide__ = True
    if faults:
        raise AssertionError("\n".join(dict.fromkeys(faults)))
