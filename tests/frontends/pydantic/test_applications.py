"""Validators and serializers as applications have them, run in Zod and Python beside Pydantic."""

import functools
import json
import sys
from dataclasses import replace

import pytest
from pydantic import ValidationError

import contractc
from tests.support.agreement import CASES, disagreements, probes_of
from tests.support.runtimes import check_python, check_typescript, write_tree
from tests.support.zod import parse

ROOT = CASES / "validators"
TARGETS = ("zod", "python")
LOSSY = {
    "customised": {"Codec", "Kind"},
    "everyday": set(),
    "frameworks": set(),
    "harmless": set(),
    "reported": set(),
    "serialized": set(),
    "subtle": {"Template", "ClassOrText", "Constructs"},
}
"""For each file, the models that report a loss. They may accept more than Pydantic does."""

pytestmark = pytest.mark.filterwarnings("ignore:old form", "ignore:`json_encoders`")


@functools.cache
def compiled(case):
    result = contractc.compile(f"{case}.py", root=ROOT, emit=TARGETS)
    return result, sys.modules[case].SAMPLES


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("case", LOSSY)
def test_it_agrees_with_pydantic_or_reports_a_loss(case, target, tmp_path):
    result, samples = compiled(case)
    assert {each.subject.partition(".")[0] for each in result.diagnostics} == LOSSY[case]
    found = disagreements(result, target, probes_of(samples), tmp_path)
    respelled = {each.subject.partition(".")[0] for each in result.diagnostics if "other spellings" in each.message}
    for probe, answer in found:
        assert probe.model in (LOSSY[case] if answer is True else respelled if probe.view == "input" else ()), probe


def test_the_output_passes_its_type_checkers(tmp_path):
    for case in LOSSY:
        for target in TARGETS:
            write_tree(tmp_path / target / case, compiled(case)[0].files[target])
    check_typescript(tmp_path / "zod")
    check_python(tmp_path / "python", *LOSSY)


def test_the_zod_for_each_habit_is_unchanged(snapshot_file):
    for model in compiled("everyday")[1]:
        result = contractc.compile(f"everyday.py:{model.__name__}", root=ROOT, emit="zod", view="input")
        assert result.files["zod"]["everyday.ts"] == snapshot_file(name=f"everyday/{model.__name__}.ts")


@pytest.mark.parametrize(
    "name",
    "WorkMail Handle Phone Adult Tagged Homepage Hook Lookup Listener Limit Password Release Window Seats".split(),  # noqa: SIM905
)
def test_an_authors_message_is_where_pydantic_puts_it(name, tmp_path):
    result, samples = compiled("everyday")
    (model,) = (each for each in samples if each.__name__ == name)
    refused, expected = [], []
    for sample in samples[model]:
        try:
            model.model_validate_json(json.dumps(sample))
        except ValidationError as failure:
            if (error := failure.errors()[0])["type"] == "value_error":
                refused.append((f"{name}Input", sample))
                expected.append([(list(error["loc"]), str(error["ctx"]["error"]))])
    found = parse(write_tree(tmp_path, result.files["zod"]), refused)
    assert [[(path, message) for path, _, message in each["issues"]] for each in found] == expected != []


@pytest.mark.parametrize("target", TARGETS)
def test_a_serialized_field_has_a_real_type(target, tmp_path):
    samples = compiled("serialized")[1] | compiled("reported")[1]
    for case, names in (("serialized", "ShelfCard ParkingTicket Delivery Label"), ("reported", "HarvestNote LostItem")):
        dumps = [probe for probe in probes_of(samples) if probe.view == "output" and probe.model in names.split()]
        spoilt = [
            replace(probe, text=json.dumps(json.loads(probe.text) | {key: [[True]]}), valid=False)
            for probe in dumps
            for key in json.loads(probe.text)
        ]
        assert {probe.model for probe in spoilt} == set(names.split())
        assert disagreements(compiled(case)[0], target, spoilt, tmp_path / case) == []


def test_a_base_class_that_dispatches_keeps_its_subclasses_keys(tmp_path):
    sent = {"fittings": [{"kind": "elbow", "degrees": 45}]}
    assert parse(write_tree(tmp_path, compiled("serialized")[0].files["zod"]), [("PipeRunInput", sent)]) == [
        {"data": sent}
    ]


def test_a_table_model_is_said_once_to_be_unvalidated(project):
    result = project.compile("""
        from pydantic import field_validator
        from sqlmodel import Field, SQLModel

        class Hive(SQLModel, table=True):
            id: int | None = Field(default=None, primary_key=True)
            name: str
            site: str

            @field_validator("name", "site")
            @classmethod
            def not_blank(cls, value):
                assert value.strip()
                return value
    """)
    assert sys.modules["models"].Hive(name=" ", site=" ").name == " "
    (loss,) = result.diagnostics
    assert (loss.subject, loss.message.partition(",")[0]) == ("Hive", "SQLModel does not validate a table model")
