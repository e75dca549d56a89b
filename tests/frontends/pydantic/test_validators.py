"""Translated validators against Pydantic itself, over every combination of some awkward values."""

import itertools
import json
import sys
import unicodedata
import warnings
from pathlib import Path

import pytest
from pydantic import ValidationError

import contractc
from contractc import ir, patterns
from contractc.reference import accepts, issues
from contractc.rules import describe
from contractc.rules.passes.characters import CLASSES, method_pattern
from tests.support.agreement import Probe, disagreements
from tests.support.runtimes import check_python, check_typescript

CASES = Path(__file__).parents[2] / "cases" / "validators"
ABSENT = object()


def load(name):
    result = contractc.compile(f"{name}.py", root=CASES)
    return result.contract, sys.modules[name]


EXACT, EXACT_MODULE = load("exact_validators")
PARTIAL, PARTIAL_MODULE = load("partial_validators")


def definition(contract, name, view="input"):
    return next(d for d in contract.definitions if d.source_name == name and view in d.views)


def trials(model, pools):
    """Each sample with Pydantic's dump of it: None if it is refused."""
    for values in itertools.product(*([ABSENT, *pool] for pool in pools.values())):
        sample = {key: value for key, value in zip(pools, values, strict=True) if value is not ABSENT}
        try:
            with warnings.catch_warnings(action="ignore"):
                yield sample, json.loads(model.model_validate_json(json.dumps(sample)).model_dump_json(by_alias=True))
        except (ValidationError, TypeError, LookupError, AttributeError, ZeroDivisionError):
            yield sample, None


def compare(contract, model, pools):
    """The samples that are wrongly refused, and those that are wrongly accepted."""
    received, sent = (definition(contract, model.__name__, view).type for view in ("input", "output"))
    results = list(trials(model, pools))
    assert any(dump is not None for _, dump in results)
    assert [dump for _, dump in results if dump is not None and not accepts(sent, dump, contract.by_id)] == []
    verdicts = [(sample, dump is not None, accepts(received, sample, contract.by_id)) for sample, dump in results]
    return [s for s, valid, ours in verdicts if valid > ours], [s for s, valid, ours in verdicts if valid < ours]


@pytest.mark.parametrize("model", EXACT_MODULE.POOLS, ids=lambda model: model.__name__)
def test_a_translated_validator_agrees_with_pydantic(model):
    assert definition(EXACT, model.__name__).gaps == ()
    assert compare(EXACT, model, EXACT_MODULE.POOLS[model]) == ([], [])


@pytest.mark.parametrize("model", PARTIAL_MODULE.POOLS, ids=lambda model: model.__name__)
def test_any_other_is_reported_and_refuses_nothing_valid(model):
    assert definition(PARTIAL, model.__name__).gaps != ()
    assert compare(PARTIAL, model, PARTIAL_MODULE.POOLS[model])[0] == []


@pytest.mark.parametrize(
    ("target", "check"), [("zod", check_typescript), ("python", lambda at: check_python(at, "checks"))]
)
def test_generated_code_agrees_with_pydantic(target, check, tmp_path):
    result = contractc.compile("exact_validators.py", root=CASES, emit=[target])
    probes = []
    for model, pools in EXACT_MODULE.POOLS.items():
        for sample, dump in trials(model, pools):
            probes.append(Probe(model.__name__, "input", json.dumps(sample), dump is not None))
            probes += [Probe(model.__name__, "output", json.dumps(dump), True)] * (dump is not None)
    assert not result.diagnostics
    assert disagreements(result, target, probes, tmp_path) == []
    check(tmp_path)


def rules_of(contract, name, view="input"):
    checked = (node for node in ir.walk(definition(contract, name, view).type) if isinstance(node, ir.Checked))
    return [rule for node in checked for rule in node.rules]


def test_rules_read_as_a_person_would_write_them(snapshot):
    def shown(rule):
        text = "".join(part if isinstance(part, str) else f"{{{describe(part)}}}" for part in rule.message)
        test = describe(rule.test).replace("compensated_sum", "sum")  # Which it is depends on the Python.
        return f"{test}  # {rule.code}{list(rule.at) or ''}: {text}"

    listing = {model.__name__: list(map(shown, rules_of(EXACT, model.__name__))) for model in EXACT_MODULE.POOLS}
    assert listing == snapshot


def test_losses_name_the_construct_and_its_line(snapshot):
    lines = (CASES / "partial_validators.py").read_text(encoding="utf-8").splitlines()
    listing = {}
    for model in PARTIAL_MODULE.POOLS:
        gaps = definition(PARTIAL, model.__name__).gaps
        losses = [f"{gap.message.partition('. Move')[0]}  @ {lines[gap.span.line - 1].strip()}" for gap in gaps]
        listing[model.__name__] = [*losses, *(describe(rule.test) for rule in rules_of(PARTIAL, model.__name__))]
    assert listing == snapshot


@pytest.mark.parametrize(
    ("name", "sample", "expected"),
    [
        ("Tags", {"tags": ["a", "long!", "longer!"]}, (("tags",), "check", "'long!' is longer than 3")),
        ("UniqueLines", {"lines": [{"sku": "a"}, {"sku": "b"}, {"sku": "b"}]}, (("lines",), "check", "b is repeated")),
        ("CustomError", {"n": 7}, (("n",), "too_odd", "7 is odd, unlike 2")),
        ("Confirmed", {"password": "a", "again": "b"}, (("again",), "check", "again differs")),
        ("Problems", {"a": -1, "b": -1}, ((), "check", "a is negative; b is negative")),
    ],
)
def test_an_issue_has_the_authors_message_on_the_right_field(name, sample, expected):
    found = issues(definition(EXACT, name).type, sample, EXACT.by_id)
    assert [(issue.path, issue.code, issue.message) for issue in found] == [expected]


def test_an_opaque_check_that_changes_nothing_leaves_the_views_alike():
    assert definition(PARTIAL, "OpaqueCheck").views == ("input", "output")
    assert [describe(rule.test) for rule in rules_of(PARTIAL, "OpaqueCheck", "output")] == [
        'code != "x"',
        "len(value) > 1",
    ]


@pytest.mark.parametrize("method", CLASSES)
def test_character_classes_are_pythons(method):
    # Later versions of Unicode added characters, and moved some modifier letters.
    old = [c for c in map(chr, range(0x3000)) if unicodedata.ucd_3_2_0.category(c) not in ("Cn", "Lm", "Lo")]
    pattern = method_pattern(method)
    assert [c for c in old if patterns.search(pattern, c) != getattr(c, method)()] == []


def test_a_validator_without_source_is_reported(project):
    result = project.compile("""
        from typing import Annotated
        from pydantic import AfterValidator, BaseModel

        class Model(BaseModel):
            n: Annotated[int, AfterValidator(eval("lambda n: n"))]
    """)
    assert "its source is not available" in definition(result.contract, "Model").gaps[0].message


def test_a_loss_for_a_standard_function_points_at_the_field(project):
    result = project.compile("""
        import os.path
        from typing import Annotated
        from pydantic import AfterValidator, BaseModel

        class Model(BaseModel):
            size: Annotated[str, AfterValidator(os.path.getsize)]
    """)
    assert {(loss.span.file, loss.span.line) for loss in result.diagnostics} == {(str(project.root / "models.py"), 6)}


NEIGHBOURS = """
    from typing import Annotated
    from pydantic import AfterValidator, AliasPath, BaseModel, BeforeValidator, ConfigDict, Field, field_validator
    from typing_extensions import TypeAliasType

    def known(text):
        assert text == "a"
        return text

    Code = Annotated[str, AfterValidator(known)]
    Count = TypeAliasType("Count", Annotated[int, BeforeValidator(lambda raw: "1" if raw == "one" else raw)])

    class Lowered(BaseModel, str_to_lower=True):
        value: Code

    class Stripped(BaseModel, str_strip_whitespace=True):
        value: Code

    class Lax(BaseModel):
        value: Count

    class Strict(BaseModel, strict=True):
        value: Count

    class Swapped(BaseModel):
        value: list[Annotated[Lax, AfterValidator(lambda lax: Lowered(value="a") if lax.value else lax)]]

    class Nested(BaseModel):
        low: int = 1
        high: int = Field(validation_alias=AliasPath("value", 0))

        @field_validator("high", mode="before")
        @classmethod
        def differs(cls, high, info):
            assert high != info.data.get("low")
            return high
"""


@pytest.mark.parametrize("name", ["Lowered", "Stripped", "Lax", "Strict", "Swapped", "Nested"])
def test_a_validator_is_read_where_it_stands(project, name):
    contract = project.compile(NEIGHBOURS).contract
    pool = ["a", "A", " a", "one", 1, [1], [2], [{"value": 0}], [{"value": 1}]]
    refused, accepted = compare(contract, getattr(sys.modules["models"], name), {"value": pool})
    assert refused == []
    assert bool(accepted) == bool(definition(contract, name).gaps) == (name == "Nested")
