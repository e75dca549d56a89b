"""The built-in targets are held to the corpus, and `assert_agrees` excuses no more than it should."""

import json
from dataclasses import dataclass, replace

import jsonschema_rs
import pytest

import contractc
from contractc import ir, reference, testing
from contractc.api import Emitter, Output, loss
from contractc_emitters import jsonschema, pydantic, python, zod
from tests.support.runtimes import NODE_MODULES
from tests.support.zod import define, field, shape

AGE = field("age", ir.Integer(ir.Bound(0), multiple_of=2))
PERSON = ir.Contract((define("Person", shape(AGE, field("name", ir.String(max_length=3)))),))


@dataclass
class Options:
    pass


def losing(*losses):
    """Each is a kind, and the field that it is about."""

    def emit(contract, options):
        return Output({}, [loss(kind, "Lost.", contract.definitions[0], at) for kind, at in losses])

    return Emitter(api_version=1, summary="", options=Options, emit=emit, supports="all")


def behaving_as(age=AGE.type, name=ir.String(max_length=3)):  # noqa: B008
    type_ = shape(field("age", age), field("name", name))
    return lambda files, cases: [reference.accepts(type_, value, {}) for _, value in cases]


@pytest.mark.slow
@pytest.mark.parametrize("supports", [None, ()], ids=["whole", "lowered"])
@pytest.mark.parametrize("built_in", [jsonschema, pydantic, python, zod], ids=lambda module: module.__name__)
def test_the_built_in_emitters_pass_the_corpus(built_in, supports, monkeypatch):
    monkeypatch.setenv("NODE_PATH", str(NODE_MODULES))
    emitter = built_in.EMITTER if supports is None else replace(built_in.EMITTER, supports=supports)
    testing.assert_agrees(emitter)


@pytest.mark.slow
@pytest.mark.parametrize("built_in", [python, zod], ids=lambda module: module.__name__)
def test_two_of_them_need_no_excuse(built_in):
    lost = {found.subject for found in testing.run(built_in.EMITTER, testing.corpus_contract()).diagnostics}
    assert lost <= {"Upload"}


@pytest.mark.slow
def test_a_judge_takes_the_place_of_a_runner():
    def judge(files, cases):
        schemas = {name: json.loads(files[f"{name}.json"]) for name in dict(cases)}
        validators = {name: jsonschema_rs.validator_for(s, validate_formats=True) for name, s in schemas.items()}
        return [validators[name].is_valid(value) for name, value in cases]

    emitter = replace(jsonschema.EMITTER, api_version=1, supports="all", operations=(), runner=None)
    testing.assert_agrees(emitter, judge)
    with pytest.raises(TypeError, match="needs a `judge`"):
        testing.assert_agrees(emitter)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("verdicts", "phrase"),
    [
        (lambda cases: [True] * len(cases), "`Count` accepted 1.5, which is invalid, and no loss says so"),
        (lambda cases: [False] * len(cases), "`Count` refused 0, which is valid"),
        (lambda cases: [], "gave 0 verdicts"),
    ],
)
def test_disagreement_is_caught(verdicts, phrase):
    with pytest.raises(AssertionError, match=phrase):
        testing.assert_agrees(jsonschema.EMITTER, lambda files, cases: verdicts(cases))


@pytest.mark.parametrize(
    ("losses", "judge", "is_excused"),
    [
        ([], behaving_as(), True),
        ([], behaving_as(age=ir.Integer(ir.Bound(0))), False),
        ([("multiple-of", AGE)], behaving_as(age=ir.Integer(ir.Bound(0))), True),
        ([("multiple-of", AGE)], behaving_as(age=ir.Integer()), False),
        ([("constraint", AGE)], behaving_as(age=ir.Integer()), True),
        ([("constraint", AGE)], behaving_as(age=ir.Number()), False),
        ([("constraint", AGE)], behaving_as(name=ir.String()), False),
        ([("constraint", None)], behaving_as(age=ir.Integer()), False),
        ([("constraint", AGE)], behaving_as(age=ir.Integer(ir.Bound(1), multiple_of=2)), False),
        ([("own-kind", AGE)], behaving_as(age=ir.Unknown()), True),
        ([("own-kind", AGE)], behaving_as(name=ir.String()), False),
        ([("own-kind", AGE)], behaving_as(age=ir.Never()), False),
    ],
)
def test_a_loss_excuses_only_accepting_what_it_is_about(losses, judge, is_excused):
    if is_excused:
        testing.assert_agrees(losing(*losses), judge, contract=PERSON)
    else:
        with pytest.raises(AssertionError, match=r"`Person` (accepted|refused)"):
            testing.assert_agrees(losing(*losses), judge, contract=PERSON)


def test_expected_failures_must_fail():
    contract = ir.Contract((define("Flag", ir.Boolean()), define("Text", ir.String())))

    def check(*expected):
        def judge(files, cases):
            return [value in (True, False) if name == "Flag" else isinstance(value, str) for name, value in cases]

        testing.assert_agrees(losing(), judge, contract=contract, expected_failures=expected)

    check("Flag")
    check(("Flag", 0), ("Flag", 1))
    with pytest.raises(AssertionError, match=r"^`Flag` accepted 1, which is invalid, and no loss says so.$"):
        check(("Flag", 0))
    with pytest.raises(AssertionError, match=r"^`Flag` is expected to fail on true, but does not.\n`Text` is expected"):
        check("Flag", ("Flag", True), "Text")


def test_a_contract_of_the_authors_goes_to_the_runner(project):
    project.write("shop.contract", "type Line { count: int(min: 1, max: 99) }")
    contract = contractc.compile(project.root / "shop.contract").contract
    testing.assert_agrees(python.EMITTER, contract=contract)

    def emit(contract, options):
        return Output({n: t.replace("99", "98") for n, t in python.EMITTER.emit(contract, options).files.items()})

    with pytest.raises(AssertionError, match=r'`Line` refused \{"count": 99\}'):
        testing.assert_agrees(replace(python.EMITTER, emit=emit), contract=contract)
    with pytest.raises(AssertionError, match=r"The generated files have no `__init__\.py`"):
        testing.assert_agrees(replace(python.EMITTER, emit=lambda *_: Output({"a.py": ""})), contract=contract)
