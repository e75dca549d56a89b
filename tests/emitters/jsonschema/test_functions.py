"""Functions, steps and further operations: keywords where they are exact, and otherwise words and a loss."""

import json
from dataclasses import replace

import pytest

from contractc import ir, reference, testing
from contractc.rules import cast
from contractc.rules.sorts import BOOLEAN, INTEGER, STRING
from contractc.samples.values import KINDS
from contractc_emitters import tools
from contractc_emitters.jsonschema import schema_for
from tests.emitters.jsonschema.validators import define, verdicts
from tests.rules import programs as p
from tests.rules.vectors import PROGRAMS, VECTORS, contract

TEXT, KIND_TESTS = cast(p.SENT, STRING), ("is_boolean", "is_integer", "is_number", "is_string", "is_list", "is_map")
SHORT = p.function(
    "short", [p.TEXT], BOOLEAN, p.when(p.op("gt", p.op("len", p.TEXT), 2), p.refuse("long")), p.give(True)
)
EXACT = [
    *(p.op(name, p.SENT) for name in (*KIND_TESTS, "truthy")),
    p.op("ne", TEXT, "x"),
    p.op("gt", cast(p.SENT, INTEGER), 0),
    p.op("or", p.op("is_list", p.SENT), p.op("gt", p.op("len", TEXT), 0)),
    p.op("if", p.op("is_string", p.SENT), p.op("starts_with", TEXT, "x"), p.op("is_map", p.SENT)),
    p.op("contains", cast(p.SENT, p.ENTRIES), "x"),
]


def schema_of(type_):
    return schema_for(ir.Contract((define("Subject", type_),)), ir.Ref("Subject"))


def test_tests_of_kind_and_casts_have_exact_keywords():
    types = [p.ruled(ir.Unknown(), each) for test in EXACT for each in (test, p.op("not", test))]
    schemas, losses = zip(*map(schema_of, types), strict=True)
    assert not any(losses)
    assert verdicts([(s, KINDS) for s in schemas]) == [[reference.accepts(t, v, {}) for v in KINDS] for t in types]


def test_a_simple_function_has_exact_keywords():
    schema, losses = schema_of(p.ruled(ir.String(), SHORT(p.value(STRING))))
    assert (schema["maxLength"], losses) == (2, [])


def test_a_verdict_differs_only_with_a_loss_and_only_a_lost_step_refuses_more():
    # Only the first rule of a vector can pass.
    samples = PROGRAMS + [s._replace(type=replace(s.type, rules=s.type.rules[:1])) for s in VECTORS]
    whole = contract(samples)
    made = [schema_for(whole, ir.Ref(sample.name)) for sample in samples]
    found = verdicts([(schema, sample.values) for sample, (schema, _) in zip(samples, made, strict=True)])
    for sample, (_, losses), answers in zip(samples, made, found, strict=True):
        codes = {loss.code for loss in losses}
        for value, accepted in zip(sample.values, answers, strict=True):
            if accepted != reference.accepts(sample.type, value, whole.by_id):
                assert codes if accepted else "loss/validator" in codes, (sample.name, value)


@pytest.mark.parametrize("dialect", ["mcp", "openai", "anthropic", "gemini"])
def test_a_tool_keeps_its_fields_and_the_words_of_its_validators(dialect):
    types = {sample.name: sample.type for sample in PROGRAMS}
    args = define("Args", p.record(span=ir.Ref("Span"), card=types["Card"], tags=types["Tags"]), tool="pay")
    tool = ir.Tool("pay", None, "shop", ir.Ref("Args"), ir.Null())
    output = testing.run(
        tools.EMITTER, ir.Contract((define("Span", types["Span"]), args), (tool,)), {"dialect": dialect}
    )
    text = json.dumps(json.loads(output.files[f"{dialect}.json"]))
    assert all(words in text for words in ('"low"', '"high"', "low <= high", "not a digit", '"array"'))
    assert len([loss for loss in output.diagnostics if loss.code == "loss/validator"]) == 2
