"""What an emitter is given of functions, steps and further operations."""

from dataclasses import dataclass, replace

import pytest

from contractc import ir, reference, testing
from contractc.api import Emitter, Output
from contractc.emitting.emitter import FEATURES
from contractc.ir.graph import reachable
from contractc.ir.trees import expressions
from contractc.passes.lower import lower
from contractc.rules import cast, const
from contractc.rules.operations import CORE, OPERATIONS
from contractc.rules.sorts import ANY, BOOLEAN, STRING
from contractc_emitters import pydantic
from tests.rules import programs as p
from tests.rules.vectors import PROGRAMS, VECTORS, Sample, contract, probes
from tests.support.runtimes import check_python, write_tree

MAYBE = p.value(replace(STRING, nullable=True))
OLD_NODES = (ir.Const, ir.Var, ir.Get, ir.Has, ir.Call, ir.Each, ir.Matches)


@dataclass
class Options:
    pass


def given(samples, **declared):
    """The contract that an emitter sees, and the losses on the way."""
    seen = []
    emitter = Emitter(summary="", options=Options, emit=lambda got, _: seen.append(got) or Output({}), **declared)
    losses = testing.run(emitter, contract(samples)).diagnostics
    return seen[0], losses


def parts_of(lowered):
    nodes = (node for d in lowered.definitions for node in ir.walk(d.type) if isinstance(node, ir.Checked))
    return [part for node in nodes for part in expressions(node)]


def lowered_type(type_, features=FEATURES[1], operations=(), others=()):
    lowered, losses = lower(contract([Sample("Subject", type_, []), *others]), features, operations)
    return lowered.by_id["Subject"].type, [loss for loss in losses if loss.subject.startswith("Subject")]


def test_a_version_1_emitter_sees_nothing_new():
    lowered, _ = given(VECTORS + PROGRAMS, api_version=1, supports="all")
    parts = parts_of(lowered)
    assert all(isinstance(part, OLD_NODES) and part.sort.kind not in ("set", "pattern") for part in parts)
    assert {part.op for part in parts if isinstance(part, ir.Call | ir.Each)} <= {*CORE, "all", "any", "map"}
    assert not any(ir.has_steps(d.type, lowered.by_id) for d in lowered.definitions)


def test_an_emitter_sees_only_the_operations_that_it_lists():
    lowered, _ = given(VECTORS, api_version=2, supports="all", operations=["cast", "join", "of_a_later_release"])
    assert {part.op for part in parts_of(lowered) if isinstance(part, ir.Call)} == {*CORE, "cast", "join"}


@pytest.mark.parametrize("missing", ["functions", "steps", "fits", "rules", "constraints", "cast", "get", "to_set"])
def test_a_verdict_changes_only_where_a_loss_says_so(missing):
    samples = PROGRAMS + [sample for sample in VECTORS if sample.name.startswith(("Get", "Contains", "Cast"))]
    before = contract(samples)
    after, losses = lower(before, set(FEATURES[2]) - {missing}, OPERATIONS.keys() - {missing})
    changed = 0
    for name, value in probes(samples):
        found = [reference.issues(ir.Ref(name), value, side.by_id) for side in (before, after)]
        if found[0] != found[1]:
            reached = reachable([name], lambda id_: ir.references(before.by_id[id_].type))
            codes = {loss.code for loss in losses if loss.subject.partition(".")[0] in reached}
            assert "loss/validator" in codes if not found[0] else codes, (name, value)
            changed += 1
    assert bool(changed) == (missing != "get")


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        (p.op("starts_with", cast(MAYBE, STRING), "a"), p.op("starts_with", MAYBE, "a")),
        (p.op("ne", cast(MAYBE, STRING), "a"), None),
        (
            p.op("or", p.op("eq", MAYBE, None), p.op("ne", cast(MAYBE, STRING), "a")),
            p.op("or", p.op("eq", MAYBE, None), p.op("ne", MAYBE, "a")),
        ),
        (p.op("starts_with", cast(p.SENT, STRING), "a"), None),
        (p.op("eq", cast(MAYBE, ANY), 1), None),
        (p.op("contains", p.op("to_set", ["a"]), MAYBE), p.op("contains", ["a"], MAYBE)),
        (
            p.op("eq", p.op("get", {"a": 1}, MAYBE, 2), 1),
            p.op("eq", p.op("if", p.op("contains", {"a": 1}, MAYBE), p.op("index", {"a": 1}, MAYBE), 2), 1),
        ),
    ],
)
def test_a_test_is_expanded_or_lost(test, expected):
    type_, losses = lowered_type(p.ruled(ir.Unknown(), test))
    assert type_ == (p.ruled(ir.Unknown(), expected) if expected else ir.Unknown())
    assert [loss.code for loss in losses] == ["loss/rule"] * (not expected)


def test_a_hole_that_cannot_be_given_does_not_cost_its_rule():
    test, hole = p.op("ne", MAYBE, ""), p.op("title", MAYBE)
    assert lowered_type(p.ruled(ir.String(), p.rule(test, hole, MAYBE))) == (
        p.ruled(ir.String(), p.rule(test, "…", MAYBE)),
        [],
    )

    def refusing(*message):
        return p.ruled(ir.String(), p.function("no", [MAYBE], BOOLEAN, p.refuse(*message))(MAYBE))

    assert lowered_type(refusing("no ", hole), FEATURES[2]) == (refusing("no ", "…"), [])


def test_a_simple_function_is_given_as_rules():
    short = p.function(
        "short", [p.TEXT], BOOLEAN, p.when(p.op("gt", p.op("len", p.TEXT), 2), p.refuse("long")), p.give(True)
    )
    type_, losses = lowered_type(p.ruled(ir.String(), short(p.value(STRING))))
    assert losses == []
    assert [[issue.message for issue in reference.issues(type_, text, {})] for text in ("ab", "abc")] == [[], ["long"]]


def test_a_type_with_steps_keeps_its_fields_and_has_one_loss():
    (span,) = (sample.type for sample in PROGRAMS if sample.name == "Span")
    type_, (loss,) = lowered_type(span)
    assert (type_, loss.code) == (span.inner, "loss/validator")
    assert "`rename`" in loss.message
    assert "other spellings" in loss.message


def test_rules_stay_behind_steps_that_return_their_input():
    copy, rule = ir.Var("copy", ANY), p.rule(p.op("ne", p.value(STRING), "a"))
    checking = [p.let(copy, p.RAW), p.when(p.op("eq", copy, ""), p.refuse("blank"))]
    for body, kept in ((checking, True), ([*checking, p.when(const(True), p.let(p.RAW, const("b")))], False)):
        step = p.function("check", [p.RAW], ANY, *body, p.give(p.op("if", True, copy, p.RAW)))(p.SENT)
        type_, (loss,) = lowered_type(p.stepped(ir.String(), step, rules=[rule]))
        assert type_ == (p.ruled(ir.String(), rule) if kept else ir.String())
        assert ("other spellings" not in loss.message) == kept


def test_a_test_of_fit_is_lost_when_its_type_would_widen():
    unlike = p.ruled(ir.Unknown(), p.op("not", ir.Fits(p.SENT, ir.Array(ir.Ref("Small")))))
    features = set(FEATURES[2]) - {"constraints"}
    for small, expected in ((ir.Integer(), unlike), (ir.Integer(max=ir.Bound(3)), ir.Unknown())):
        assert lowered_type(unlike, features, others=[Sample("Small", small, [])])[0] == expected


def test_the_pydantic_target_is_given_what_it_can_print(tmp_path):
    output = testing.run(pydantic.EMITTER, contract(PROGRAMS))
    assert {"loss/rule", "loss/validator"} <= {loss.code for loss in output.diagnostics}
    write_tree(tmp_path / "models", output.files)
    check_python(tmp_path, "models")


def test_rules_around_a_step_still_see_what_was_sent():
    around = p.ruled(p.stepped(ir.String(), p.op("strip", cast(p.SENT, STRING))), p.op("ne", p.value(STRING), "a"))
    assert lowered_type(around, FEATURES[2], ["cast"]) == (around, [])
