"""The vectors cover the language, and can tell a right printer from a wrong one."""

import typing

from contractc import ir, reference
from contractc.ir.trees import expressions
from tests.rules.vectors import PROGRAMS, VECTORS, contract, disagreements, probes


def judged(samples):
    definitions = contract(samples).by_id
    return [(name, reference.issues(ir.Ref(name), value, definitions)) for name, value in probes(samples)]


def test_operands_fit_their_types_and_every_group_has_an_answer():
    found = judged(VECTORS)
    assert {issue.code for _, issues in found for issue in issues} == {"rule"}
    answered = {name for name, issues in found if [issue.path for issue in issues] == [("other",)]}
    assert answered == {sample.name for sample in VECTORS}


def test_every_program_passes_a_value_and_fails_another():
    verdicts = {(name, not issues) for name, issues in judged(PROGRAMS)}
    assert verdicts == {(sample.name, verdict) for sample in PROGRAMS for verdict in (True, False)}


def test_the_programs_use_every_statement():
    nodes = [node for sample in PROGRAMS for node in ir.walk(sample.type) if isinstance(node, ir.Checked)]
    bodies = [expr.function.body for node in nodes for expr in expressions(node) if isinstance(expr, ir.Apply)]
    assert {type(one) for body in bodies for one in ir.statements(body)} == set(typing.get_args(ir.Statement))


def test_a_missing_or_reworded_issue_is_a_disagreement():
    right = [[(issue.path, issue.message) for issue in issues] for _, issues in judged(PROGRAMS)]
    assert disagreements(PROGRAMS, right) == []
    assert len(disagreements(PROGRAMS, [[] for _ in right])) == sum(map(bool, right))
    assert disagreements(PROGRAMS, [[(path, "other words") for path, _ in issues] for issues in right])
