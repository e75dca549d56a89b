"""Translated validators against Pydantic: random ones, and a table of awkward ones.

`CONTRACTC_FUZZ=5000:400` tries 400 random models in place of the usual ones, from the seed 5000 on.
"""

import os
from pathlib import Path

import pytest

from tests.pyeval import generator, table
from tests.pyeval.comparison import check_types, compare

pytestmark = pytest.mark.slow

FIRST, COUNT = map(int, os.environ.get("CONTRACTC_FUZZ", "0:120").split(":"))


def report(models, found):
    return "\n\n".join("\n".join([models[name][0], *faults[:3]]) for name, faults in found.faults.items())


def test_random_validators_agree_with_pydantic(tmp_path):
    models = {f"Seed{seed}": generator.model(seed, f"Seed{seed}") for seed in range(FIRST, FIRST + COUNT)}
    found = compare(models, tmp_path)

    assert not found.faults, report(models, found)
    exact = [verdicts for name, verdicts in found.verdicts.items() if name not in found.losses]
    every = [verdict for verdicts in exact for verdict in verdicts]
    assert len(exact) >= 0.65 * COUNT
    assert sum(len(set(verdicts)) == 2 for verdicts in exact) >= 0.35 * COUNT
    assert 0.25 <= sum(every) / len(every) <= 0.75
    check_types(tmp_path)


def test_awkward_validators_agree_with_pydantic(tmp_path):
    models, lossy = table.read(Path(__file__).with_name("validators.txt").read_text("utf-8"))
    found = compare(models, tmp_path)

    assert not found.faults, report(models, found)
    assert {name: losses for name, losses in found.losses.items() if name not in lossy} == {}
    assert [name for name, verdicts in found.verdicts.items() if not any(verdicts)] == []
    check_types(tmp_path)
