"""Values for types with functions and steps."""

import pytest

from contractc import ir, reference
from contractc.samples import Sampler, example
from contractc.samples.variations import variations
from tests.rules import programs as p
from tests.rules.vectors import PROGRAMS, contract

DEFINITIONS = contract(PROGRAMS).by_id


def tried(name):
    return list(variations(Sampler(DEFINITIONS), DEFINITIONS[name].type))


@pytest.mark.parametrize("name", DEFINITIONS)
def test_valid_and_invalid_values_are_found(name):
    assert reference.accepts(ir.Ref(name), example(ir.Ref(name), DEFINITIONS), DEFINITIONS)
    assert {reference.accepts(ir.Ref(name), value, DEFINITIONS) for value in tried(name)} == {True, False}


@pytest.mark.parametrize(
    ("name", "is_wanted"),
    [
        ("Tags", lambda value: isinstance(value, str) and "," in value),
        ("Span", lambda value: isinstance(value, dict) and "min" in value),
        ("Span", lambda value: isinstance(value, list)),
        ("Wrapped", lambda value: "span" in value),
        ("Form", lambda value: "/" in (value["day"] or "")),
        ("Caught", lambda value: value == "http"),
    ],
)
def test_the_forms_that_only_a_function_takes_are_tried(name, is_wanted):
    assert any(is_wanted(value) for value in tried(name) if reference.accepts(ir.Ref(name), value, DEFINITIONS))


def test_an_example_has_the_form_that_a_step_insists_on():
    split = p.stepped(ir.Array(ir.String(), 2), p.op("split", p.cast(p.SENT, p.STRING), ";"))
    assert ";" in example(split, {})
