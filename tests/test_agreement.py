"""The hard cases, run in every target beside Pydantic."""

import pytest

import contractc
from contractc import ir
from tests.support.agreement import CASES, TARGETS, disagreements, probes_of, samples_of
from tests.support.runtimes import check_python, check_typescript, write_tree

NAMES = sorted(path.stem for path in CASES.glob("case_*.py"))

# Every model that is not listed here is exact. Each that is must accept more, never less, and report a loss.
INEXACT = {
    "zod": {},
    "python": {},
    "jsonschema": {
        "ArticleLabels": "a set's size is counted after merging repeats",
        "PriceRange": "a rule compares two fields",
        "ClearanceRange": "a rule compares two fields",
        "Registration": "a rule compares two fields",
        "HotelStay": "a rule subtracts dates",
        "Meeting": "a rule compares two instants",
        "Ownership": "a rule sums a list",
        "Poll": "a rule looks for one field in another",
        "GlossaryVolume": "a rule orders two strings",
        "Boundary": "a rule compares two items",
        "Squad": "a rule compares two fields",
        "Switches": "a rule masks bits",
        "DosageStep": "`multipleOf` has no tolerance for floats",
        "InvoiceAmount": "a decimal's digits are limited",
        "InterestRate": "a decimal in a string has bounds",
        "RawNote": "a length is in UTF-8 bytes",
        "FirewallRule": "a network may not have host bits",
        "NameServer": "a network may not have host bits",
        "EmbargoedStory": "an instant has a bound",
        "RetryDelay": "a duration has bounds",
        "Warranty": "past and future follow the clock",
    },
}


@pytest.fixture(scope="module")
def results():
    return {name: contractc.compile(CASES / f"{name}.py", emit=TARGETS) for name in NAMES}


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("case", NAMES)
def test_agrees_or_says_so(results, case, target, tmp_path):
    samples = samples_of(case)
    found = disagreements(results[case], target, probes_of(samples), tmp_path)

    listed = INEXACT[target].keys() & {model.__name__ for model in samples}
    assert [(probe, answer) for probe, answer in found if probe.model not in listed or answer is not True] == []
    assert {probe.model for probe, _ in found} == listed
    losses = [loss for loss in results[case].diagnostics if loss.is_loss and loss.target in (None, target)]
    lossy = {loss.subject.partition(".")[0] for loss in losses}
    contract = results[case].contract
    for definition in contract.definitions:
        if definition.source_name in listed and "input" in definition.views:
            used = [contract.by_id[id_].source_name for id_ in ir.references(definition.type)]
            assert lossy & {definition.source_name, *used}


@pytest.mark.parametrize("dumping", [{"by_alias": False}, {"exclude_none": True}, {"exclude_unset": True}], ids=str)
@pytest.mark.parametrize("case", ["case_objects", "case_unions", "case_edges", "case_rules"])
def test_other_ways_of_dumping(case, dumping, tmp_path):
    result = contractc.compile(CASES / f"{case}.py", emit=TARGETS, view="output", **dumping)
    dumps = [probe for probe in probes_of(samples_of(case), **dumping) if probe.view == "output"]
    for target in TARGETS:
        assert disagreements(result, target, dumps, tmp_path) == []


def test_the_zod_passes_tsc(results, tmp_path):
    for case, result in results.items():
        write_tree(tmp_path / case, result.files["zod"])
    check_typescript(tmp_path)


def test_the_python_passes_mypy(results, tmp_path):
    for case, result in results.items():
        write_tree(tmp_path / case, result.files["python"])
    check_python(tmp_path, *results)
