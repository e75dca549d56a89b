"""Generated models, and the IR read back from them, against the reference on the contract that they came from."""

import json
from contextlib import ExitStack
from typing import get_args

import jsonschema_rs
import pytest
from pydantic import AnyUrl, TypeAdapter, ValidationError

import contractc
from contractc import ir, reference
from tests.emitters.pydantic.packages import (
    HERE,
    built,
    model_disagreements,
    round_trip_disagreements,
    values_of,
    verdict,
)
from tests.support.agreement import CASES, ZOD_SCRIPT
from tests.support.runtimes import check_python, run_typescript, write_tree

CONTRACTS = {path.stem: path for path in [CASES / "graph.contract", *sorted(HERE.glob("*.contract"))]}
MODELS = {path.stem: path for path in sorted(CASES.glob("case_*.py"))} | {"mcp": "mcp.types"}
# The types whose checks do not all translate back. Nothing else may lose any.
ONE_WAY = {
    "one_way": "Anything Flags Rows",
    "corners": "Rec Var",
}
# The types with steps, or with operations beyond the core ones, which this target reports as lost.
NOT_PRINTED = {"case_changes": {"Caption", "Retyped"}, "case_unions": {"ChatLine"}}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("packages")


@pytest.fixture(scope="module")
def get(folder):
    """A source's package, with the values to try on each of its definitions."""
    known = {}

    def get(name):
        if name not in known:
            settings = {} if name in CONTRACTS else {"view": "input"}
            build = stack.enter_context(built((CONTRACTS | MODELS)[name], folder, f"from_{name}", **settings))
            count = 15 if name in CONTRACTS else 2
            printed = (d for d in build.contract.definitions if d.name not in NOT_PRINTED.get(name, ()))
            known[name] = build, {d: values_of(build.contract, d, count) for d in printed}
        return known[name]

    with ExitStack() as stack:
        yield get


def test_the_contracts_use_every_type_and_operation(get):
    nodes = [node for name in ("types", "rules") for d in get(name)[0].contract.definitions for node in ir.walk(d.type)]
    tests = [e for node in nodes for rule in getattr(node, "rules", ()) for e in ir.subexpressions(rule.test)]
    assert {type(node) for node in nodes} == set(get_args(ir.Type)) - {ir.Opaque, ir.File}
    assert {type(expr) for expr in tests} == set(get_args(ir.Expr)) - {ir.Predicate, ir.Apply, ir.Fits, ir.Regex}
    assert {expr.op for expr in tests if isinstance(expr, ir.Call)} == set(get_args(ir.Op))


def test_the_values_pass_and_break_every_rule(get):
    build, values = get("rules")
    for definition, tried in values.items():
        found = [reference.issues(definition.type, value, build.contract.by_id) for value in tried]
        assert [] in found
        assert {rule.code for rule in getattr(definition.type, "rules", ())} <= {i.code for f in found for i in f}


@pytest.mark.parametrize("name", CONTRACTS | MODELS)
def test_models_accept_what_the_contract_does(get, name):
    build, values = get(name)
    lost = {loss.subject.partition(".")[0] for loss in build.result.diagnostics if loss.target == "pydantic"}
    assert lost == NOT_PRINTED.get(name, set())
    assert model_disagreements(build, values) == []


@pytest.mark.parametrize("name", CONTRACTS | MODELS)
def test_the_ir_read_back_accepts_the_same(get, name):
    build, values = get(name)
    back = build.read_back()
    lost = {loss.subject.partition(".")[0] for loss in back.diagnostics}
    assert lost == set(ONE_WAY.get(name, "").split())
    differences = round_trip_disagreements(build, back.contract, values)
    assert [(where, value) for where, value, is_valid in differences if is_valid or where not in lost] == []


def test_a_broken_rule_has_its_code_message_and_place(get):
    build, values = get("rules")
    compared = 0
    for definition, tried in values.items():
        codes = {rule.code for rule in getattr(definition.type, "rules", ())}
        adapter = TypeAdapter(getattr(build.package, definition.name))
        for value in tried:
            issues = reference.issues(definition.type, value, build.contract.by_id)
            # A message shows a duration as Pydantic writes it, not as it was sent.
            if issues and issues[0].code in codes - {"WAIT"}:
                with pytest.raises(ValidationError) as caught:
                    adapter.validate_python(value)
                (error,) = caught.value.errors()
                assert reference.Issue(error["loc"], error["type"], error["msg"]) == issues[0]
                compared += 1
    assert compared > 500


@pytest.mark.parametrize(
    ("name", "value"),
    [("Ratio", {"a": 10**400, "b": 1}), ("Money", {"net": "1e999999", "n": 10}), ("Money", {"net": "9.9", "n": 1})],
)
def test_arithmetic_neither_throws_nor_rounds(get, name, value):
    build, values = get("rules")
    definition = next(definition for definition in values if definition.name == name)
    assert not verdict(build.contract, definition, value)
    assert model_disagreements(build, {definition: [value]}) == []


# Pydantic gives that warning for any recursive union whose tag has an alias.
@pytest.mark.filterwarnings("error", "ignore:.*skipped-discriminator")
@pytest.mark.parametrize("name", CONTRACTS)
def test_dumps_parse_in_every_target(get, name, tmp_path):
    build, values = get(name)
    dumps = []
    for definition, tried in values.items():
        adapter = TypeAdapter(getattr(build.package, definition.name))
        assert adapter.json_schema(mode="validation") is not None
        assert adapter.json_schema(mode="serialization") is not None
        valid = [value for value in tried if verdict(build.contract, definition, value)]
        # A URL that a rule reads is dumped as it was sent, and JSON Schema's pattern takes fewer spellings.
        valid = [value for value in valid if definition.name != "Link" or value["to"] == str(AnyUrl(value["to"]))]
        texts = {adapter.dump_json(adapter.validate_python(value), by_alias=True).decode() for value in valid}
        dumps += [(definition, text) for text in sorted(texts) if not definition.tool]
    assert [(d.name, text) for d, text in dumps if not verdict(build.contract, d, json.loads(text))] == []

    files = contractc.compile(CONTRACTS[name], emit=["zod", "jsonschema"]).files
    schemas = {d: jsonschema_rs.validator_for(json.loads(files["jsonschema"][f"{d.name}.json"])) for d in dict(dumps)}
    assert [(d.name, text) for d, text in dumps if not schemas[d].is_valid(json.loads(text))] == []
    # JavaScript cannot hold larger integers.
    rows = [(d.name, text, True) for d, text in dumps if not any(map(is_huge, numbers(text)))]
    answers = run_typescript(write_tree(tmp_path, files["zod"]), ZOD_SCRIPT, rows)
    assert [row for row, answer in zip(rows, answers, strict=True) if answer is not True] == []


def numbers(text):
    found = []
    json.loads(text, parse_int=found.append)
    return found


def is_huge(digits):
    return abs(int(digits)) >= 2**53


def test_the_packages_pass_mypy(get, folder):
    check_python(folder, *(get(name)[0].package.__name__ for name in CONTRACTS | MODELS))
