"""Which disagreements the loss of a step or a function explains."""

import pytest

from contractc import ir, testing
from contractc.commands.verify.attribution import Excuses
from contractc.commands.verify.visits import visits
from contractc_emitters import jsonschema
from tests.rules import programs as p
from tests.rules.vectors import PROGRAMS, Sample, contract

TYPES = {sample.name: sample.type for sample in PROGRAMS}
ORDER = p.record(tags=TYPES["Tags"], card=TYPES["Card"], span=ir.Ref("Span"), size=ir.Integer())
UNWRAPPED = p.op("get", p.cast(p.SENT, p.ENTRIES), "order", p.SENT)
CONTRACT = contract([Sample("Order", p.stepped(ORDER, UNWRAPPED), []), Sample("Span", TYPES["Span"], [])])
VALID = {"tags": ["a"], "card": "0", "span": {"low": 1, "high": 2}, "size": 1}


def excuses(*without):
    losses = testing.run(jsonschema.EMITTER, CONTRACT).diagnostics
    return Excuses(CONTRACT.by_id, [loss for loss in losses if loss.subject not in without])


@pytest.mark.parametrize(
    ("value", "subject"),
    [
        (VALID | {"tags": "a,b"}, "Order.tags"),
        (VALID | {"span": {"min": 1, "high": 2}}, "Span"),
        ({"order": VALID}, "Order"),
        (VALID, None),
    ],
)
def test_a_lost_step_explains_refusing_only_what_it_would_take(value, subject):
    found = excuses().for_refusing(CONTRACT.by_id["Order"], value, "input")
    assert (found and found.subject) == subject
    assert excuses(subject).for_refusing(CONTRACT.by_id["Order"], value, "input") is None


@pytest.mark.parametrize(
    ("value", "subject"),
    [
        (VALID | {"span": {"low": 3, "high": 2}}, "Span"),
        (VALID | {"order": 1}, "Order"),
        (VALID | {"card": "1"}, "Order.card"),
        (VALID | {"size": "1"}, None),
        (VALID | {"tags": [""]}, None),
    ],
)
def test_a_loss_explains_accepting_only_what_the_lost_code_would_refuse(value, subject):
    found = excuses().for_accepting(CONTRACT.by_id["Order"], value, ())
    assert (found and found.subject) == subject


def test_what_a_step_makes_is_visited_too():
    reached = visits(CONTRACT.by_id["Order"], {"order": VALID | {"tags": "a,b"}}, CONTRACT.by_id)
    assert {visit.value for visit in reached if visit.node is TYPES["Tags"].inner.item} == {"a", "b"}
