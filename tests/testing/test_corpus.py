"""The corpus is complete, its verdicts are the reference's, and it notices whatever is sabotaged."""

import json
import os
from dataclasses import fields, replace
from functools import cache
from pathlib import Path
from typing import get_args

import pytest

from contractc import ir, reference, testing
from contractc.api import Output, running
from contractc.ir import codec
from contractc.ir.trees import expressions
from contractc.reference import interpreter, scalars
from contractc.rules.operations import OPERATIONS, NoAnswer
from contractc.testing import corpus
from contractc.testing.agreement import failures
from contractc.testing.corpus.operations import vectors
from contractc.testing.corpus.types import entries
from tests.rules.programs import PROGRAMS
from tests.rules.vectors import contract as contract_of

CONTRACT = cache(testing.corpus_contract)


def nodes():
    return [node for definition in CONTRACT().definitions for node in ir.walk(definition.type)]


@cache
def cases_by_name():
    found = {}
    for case in testing.corpus_cases():
        found.setdefault(case.name, []).append(case)
    return found


def noticed(names, definitions=None):
    """What the kit makes of validators that behave as the reference now does."""
    definitions = definitions or CONTRACT().by_id
    cases = [case for name in names for case in cases_by_name()[name]]
    verdicts = (reference.accepts(ir.Ref(f"shop:{case.name}"), case.value, definitions) for case in cases)
    answers = [running.ACCEPTED if verdict else running.Answer("refused") for verdict in verdicts]
    return [
        (case, answer) for case, answer in zip(cases, answers, strict=True) if case.valid != (answer[0] == "accepted")
    ]


def reported(wrong):
    """Of the wrong answers, once the reference is itself again."""
    return list(failures(CONTRACT(), Output({}), *zip(*wrong, strict=True))) if wrong else []


def test_it_has_every_node_format_and_operation():
    assert set(map(type, nodes())) == set(get_args(ir.Type))
    assert {node.format for node in nodes() if isinstance(node, ir.String)} == {None, *get_args(ir.Format)}
    for kind, attribute in ((ir.Bytes, "encoding"), (ir.Temporal, "unit"), (ir.Temporal, "zone"), (ir.Object, "extra")):
        used = {getattr(node, attribute) for node in nodes() if isinstance(node, kind)}
        assert used == set(get_args(kind.__annotations__[attribute]))
    assert {vector.op for vector in vectors()} == OPERATIONS.keys()
    parts = [part for node in nodes() if isinstance(node, ir.Checked) for part in expressions(node)]
    assert set(map(type, parts)) == set(get_args(ir.Expr)) - {ir.Predicate}  # That is only for a tool's clauses.
    assert {part.op for part in parts if isinstance(part, ir.Each)} == set(get_args(ir.Each.__annotations__["op"]))


@pytest.mark.slow
def test_every_verdict_is_the_references():
    assert noticed(cases_by_name()) == []
    assert len({name.lower() for name in cases_by_name()}) == len([d for d in CONTRACT().definitions if not d.is_part])


def test_the_functions_are_those_of_the_programs():
    taken = {entry.name for entry in entries()}
    names = {one.name: one.name.capitalize() + "2" * (one.name.capitalize() in taken) for one in PROGRAMS}
    definitions, lines = contract_of(PROGRAMS).by_id, []
    for name, type_, values in PROGRAMS:
        text = json.dumps(codec.plain(type_), separators=(",", ":"))
        for old, new in names.items():
            text = text.replace(f'"id":"{old}"', f'"id":"shop:{new}"')
        valid, invalid = (
            json.dumps([value for value in values if reference.accepts(type_, value, definitions) is verdict])
            for verdict in (True, False)
        )
        lines.append(
            f'  "{names[name]}": {{\n    "type": {text},\n    "valid": {valid},\n    "invalid": {invalid}\n  }}'
        )
    file, text = Path(corpus.__file__).with_name("functions.json"), "{\n" + ",\n".join(lines) + "\n}\n"
    if os.environ.get("CONTRACTC_UPDATE_SNAPSHOTS") == "1":
        file.write_text(text, "utf-8")
    assert file.read_text("utf-8") == text, "Run again with CONTRACTC_UPDATE_SNAPSHOTS=1."


def other_than(answer):
    if isinstance(answer, bool):
        return not answer
    if isinstance(answer, int | float):
        return answer + 1
    return answer[1:] if isinstance(answer, list) and answer else None if answer is not None else 0


@pytest.mark.slow
@pytest.mark.parametrize("op", OPERATIONS)
def test_a_sabotaged_operation_is_noticed(op, monkeypatch):
    """Only the call under test is wrong, and not the comparison with what is expected."""
    own, value = [vector for vector in vectors() if vector.op == op], interpreter.Interpreter.value
    calls = {id(part) for vector in own for part in ir.subexpressions(vector.result) if getattr(part, "op", "") == op}
    assert cases_by_name() and calls

    def no_answer(work):
        raise NoAnswer

    for sabotage in (lambda work: other_than(work()), no_answer):

        def sabotaged(self, expr, variables, sabotage=sabotage):
            return sabotage(lambda: value(self, expr, variables)) if id(expr) in calls else value(self, expr, variables)

        with monkeypatch.context() as patch:
            patch.setattr(interpreter.Interpreter, "value", sabotaged)
            wrong = noticed([own[0].name])
        assert reported(wrong)


@pytest.mark.slow
@pytest.mark.parametrize("name", get_args(ir.Format))
def test_a_sabotaged_format_is_noticed(name, monkeypatch):
    """It takes everything, takes nothing, or is mistaken for any one of the others."""
    has_format = scalars.has_format
    names = [entry.name for entry in entries() if getattr(entry.type, "format", None) == name]
    others = [lambda text, _, other=other: has_format(text, other) for other in get_args(ir.Format) if other != name]
    for sabotaged in (lambda *_: True, lambda *_: False, *others):
        with monkeypatch.context() as patch:
            patch.setattr(scalars, "has_format", sabotaged)
            wrong = noticed(names)
        assert reported(wrong)


def test_each_attribute_of_each_node_decides_some_verdict():
    """A target that overlooks one, or takes a bound for the other sort, is noticed."""
    # JavaScript cannot tell `1.0` from `1`, and the others are for readers.
    unseen = {(ir.Integer, "floats"), (ir.Literal, "names"), (ir.Union, "hidden")}
    wanted = {
        (kind, field.name)
        for kind in get_args(ir.Type)
        for field in fields(kind)
        if field.name != "kind" and isinstance(field.default, type(None) | tuple | int | str)
    }
    decisive, flipped = set(), set()
    for entry in entries():

        def is_noticed(**changes):
            changed = replace(CONTRACT().by_id[f"shop:{entry.name}"], type=replace(entry.type, **changes))  # noqa: B023
            return reported(noticed([entry.name], {**CONTRACT().by_id, changed.id: changed}))  # noqa: B023

        for field in fields(entry.type):
            key, given = (type(entry.type), field.name), getattr(entry.type, field.name)
            if key in wanted - decisive and given != field.default and is_noticed(**{field.name: field.default}):
                decisive.add(key)
            if isinstance(given, ir.Bound):
                assert is_noticed(**{field.name: replace(given, inclusive=not given.inclusive)}), key
                flipped.add(key)
    assert decisive == wanted - unseen
    assert flipped == {key for key in wanted if key[1] in ("min", "max")}


@pytest.mark.parametrize("kept", [slice(1), slice(-1, None)], ids=["first", "last"])
@pytest.mark.parametrize("name", ["Basket", "Stock", "Shelves", "Open"])
def test_checking_only_one_item_is_noticed(name, kept):
    def seen(value):
        return dict(list(value.items())[kept]) if isinstance(value, dict) else value[kept]

    pairs = [each.value for each in cases_by_name()[name] if not each.valid and each.value and len(each.value) == 2]
    assert any(reference.accepts(ir.Ref(f"shop:{name}"), seen(value), CONTRACT().by_id) for value in pairs)


def test_a_union_that_wants_exactly_one_member_is_noticed():
    assert any(
        sum(reference.accepts(member, value, CONTRACT().by_id) for member in entry.type.members) > 1
        for entry in entries()
        if isinstance(entry.type, ir.Union)
        for value in entry.valid
    )
