"""A tool's arguments, result, interrupt payload and resume value, each as a type to try."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from contractc import ir
from contractc.commands.verify.oracle import ContractOracle, Fault, Oracle, PydanticOracle, Verdict
from contractc.commands.verify.probes import Trial
from contractc.driver.pipeline import Compilation
from contractc.frontends.functions.objects import bare_type, opened
from contractc.frontends.pydantic.annotations import Annotations
from contractc.frontends.pydantic.source_types import Original
from contractc.reference import Issue, issues
from contractc.reference.interpreter import ABSENT, find
from contractc.samples.values import to_text
from contractc.settings import Settings


def tool_trials(settings: Settings, result: Compilation) -> Iterator[Trial]:
    """Each has a definition of its own, named like `kg.search.args`, which the runners look up in the registry."""
    definitions = result.contract.by_id
    originals = {ids["input"]: original for ids, original in result.families if original and "input" in ids}
    annotations = Annotations()

    def judge_of_args(tool: ir.Tool, type_: ir.Type) -> Oracle | None:
        if original := originals.get(tool.args.id):
            return PydanticOracle(original, settings)
        signature = result.signatures.get(tool.full_name)
        if not signature or isinstance(type_, ir.Ref):
            return None
        shape, _ = opened(type_)
        parameters = {parameter.name: parameter for parameter in signature.parameters}
        arguments = []
        for field in shape.fields:
            # Fields from a hand-written model, less its hidden ones, are not the parameters of the same names.
            if not (parameter := parameters.get(field.name)) or field.span != parameter.span:
                return None
            schema = annotations.schema(bare_type(parameter), signature.module, parameter.span)
            arguments.append(_Argument(field, PydanticOracle(Original(*schema, {}), settings)))
        return _ArgumentsOracle(shape, arguments, definitions)

    for tool in result.contract.tools:
        parts: dict[str, tuple[ir.View, ir.Type | None]] = {
            "args": ("input", tool.args),
            "result": ("output", tool.result),
            "interrupt": ("output", tool.interrupt_args),
            "resume": ("input", tool.resume),
        }
        for part, (view, type_) in parts.items():
            if type_ is not None:
                definition = _definition(tool, part, view, type_, definitions)
                oracle = judge_of_args(tool, definition.type) if part == "args" else None
                oracle = oracle or ContractOracle(definition.type, definitions)
                yield Trial(definition, view, oracle, {view: definition})


def _definition(
    tool: ir.Tool, part: str, view: ir.View, type_: ir.Type, definitions: Mapping[str, ir.Definition]
) -> ir.Definition:
    gaps: tuple[ir.Gap, ...] = ()
    reads_fields_set = isinstance(type_, ir.Ref) and definitions[type_.id].reads_fields_set
    if isinstance(type_, ir.Ref) and (made := definitions[type_.id]).tool:
        type_, gaps = made.type, made.gaps
    name = f"{tool.full_name}.{part}"
    id_ = f"tool {name}"
    return ir.Definition(
        id_, id_, name, tool.full_name, tool.module, type_, (view,), tool=tool.full_name, gaps=gaps, span=tool.span,
        reads_fields_set=reads_fields_set,
    )  # fmt: skip


class _Argument(NamedTuple):
    field: ir.Field
    oracle: Oracle


class _ArgumentsOracle:
    """A function has no model, so Pydantic judges each argument by its annotation, and the contract the keys."""

    name = "Pydantic"

    def __init__(self, shape: ir.Object, arguments: list[_Argument], definitions: Mapping[str, ir.Definition]) -> None:
        self._judges = {f"argument {each.field.key}": partial(self._issues, each) for each in arguments}
        fields = tuple(replace(field, type=ir.Ref(f"argument {field.key}")) for field in shape.fields)
        self._shape = replace(shape, fields=fields)
        self._definitions = definitions
        self._arguments = arguments
        self._coerced = False

    def judge(self, text: str) -> Verdict:
        self._coerced = False
        found = issues(self._shape, json.loads(text), self._definitions, self._judges)
        faults = tuple(Fault(issue.path, issue.code, issue.message) for issue in found)
        return Verdict(faults, coerced=self._coerced and not faults)

    def change(self, sent: str, parsed: str) -> Fault | None:
        before, after = json.loads(sent), json.loads(parsed)
        for field, oracle in self._arguments:
            (_, old), (_, new) = find(before, field), find(after, field)
            if old is not ABSENT and new is ABSENT:
                return Fault((field.key,), "changed", "")
            if old is not ABSENT and old != new and (fault := oracle.change(to_text(old), to_text(new))):
                return replace(fault, path=(field.key, *fault.path))
        return None

    def _issues(self, argument: _Argument, value: Any) -> list[Issue]:
        verdict = argument.oracle.judge(to_text(value))
        if verdict is None:  # As for a class with no JSON form.
            return issues(argument.field.type, value, self._definitions)
        self._coerced |= verdict.coerced
        return [Issue(fault.path, fault.code, fault.message) for fault in verdict.faults]
