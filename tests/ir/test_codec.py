import json

import pytest

import contractc
from contractc.ir.codec import UnreadableIr, dumps, loads
from tests.support.agreement import CASES


@pytest.mark.parametrize("case", sorted(CASES.glob("case_*.py")), ids=lambda path: path.stem)
def test_a_contract_survives_its_json_form(case):
    contract = contractc.compile(case).contract
    text = dumps(contract)
    assert loads(text) == contract
    assert dumps(loads(text)) == text


def saved(**changes):
    definition = dict.fromkeys(("id", "origin", "name", "source_name", "module"), "A") | {"views": ["input"]}
    return json.dumps({"format": "contractc-ir", "version": 1, "definitions": [definition | changes]})


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ('{"format": "contractc-ir"', "is not JSON"),
        ("[]", "was not written by"),
        ('{"format": "contractc-ir", "version": 99}', "needs a newer contractc"),
        (saved(), "is damaged at definitions.0.type"),
        (saved(type={"kind": "ref", "id": "B"}), "refers to `B`"),
    ],
)
def test_a_bad_file(text, phrase):
    with pytest.raises(UnreadableIr, match=phrase):
        loads(text)
