"""Changes to steps and functions."""

import pytest

from contractc import ir
from contractc.commands.diff import compare
from contractc.rules.sorts import ANY, BOOLEAN
from tests.rules import programs as p
from tests.rules.vectors import PROGRAMS, Sample, contract

BOTH = ("callers", "readers")


def check(barred="", words="no", name="check", result=p.RAW):
    body = p.when(p.op("eq", p.RAW, barred), p.refuse(words)), p.give(result)
    return p.function(name, [p.RAW], ANY if result is p.RAW else BOOLEAN, *body)(p.SENT)


def stepped(*results):
    return p.stepped(ir.String(), *results) if results else ir.String()


LOWER, STRIP = (p.op(name, p.cast(p.SENT, p.STRING)) for name in ("lower", "strip"))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (stepped(), stepped(LOWER), {("step/added", BOTH)}),
        (stepped(LOWER, STRIP), stepped(STRIP), {("step/removed", BOTH)}),
        (stepped(LOWER, STRIP), stepped(STRIP, LOWER), {("step/changed", BOTH)}),
        (stepped(), stepped(check()), {("step/added", ("callers",))}),
        (stepped(check()), stepped(), {("step/removed", ("readers",))}),
        (stepped(check()), stepped(check("x")), {("step/changed", BOTH)}),
        (stepped(check()), stepped(check(words="never", name="renamed")), set()),
        (
            p.ruled(ir.String(), check(result=True)),
            p.ruled(ir.String(), check("x", result=True)),
            {("rule/changed", BOTH)},
        ),
        (p.ruled(ir.String(), check(result=True)), p.ruled(ir.String(), check(words="never", result=True)), set()),
    ],
)
def test_a_change(old, new, expected):
    before, after = (contract([Sample("Model", p.record(name=type_), [])]) for type_ in (old, new))
    assert {(change.rule, change.breaks) for change in compare(before, after)} == expected


def test_the_same_programs_have_no_changes():
    assert list(compare(contract(PROGRAMS), contract(PROGRAMS))) == []
