"""Every operation, statement and kind of step, run by Node beside the reference interpreter and checked by tsc."""

import re

import pytest

from contractc.rules.operations import CORE, OPERATIONS
from contractc_emitters.zod import EMITTER
from tests.rules import vectors
from tests.support.runtimes import check_typescript, write_tree
from tests.support.zod import STRICTEST, parse


def respelled(message):
    """JavaScript and Python write a small number's exponent differently."""
    return re.sub(r"(?<=^got )(?:[\d.]+e-\d|0\.0000\d+)$", lambda found: repr(float(found[0])), message)


def disagreements(folder, samples, zod="zod", **options):
    output = EMITTER.emit(vectors.contract(samples), EMITTER.options(**options))
    assert not output.diagnostics
    results = parse(write_tree(folder, output.files), vectors.probes(samples), zod)
    answers = [[(path, respelled(message)) for path, _, message in result.get("issues", ())] for result in results]
    return vectors.disagreements(samples, answers)


def test_every_operation_is_listed():
    assert CORE | set(EMITTER.operations) == set(OPERATIONS)


def test_operations(tmp_path):
    assert disagreements(tmp_path, vectors.VECTORS) == []
    check_typescript(tmp_path, **STRICTEST)


@pytest.mark.parametrize(("layout", "zod"), [("module", "zod"), ("single", "zod-oldest"), ("type", "zod")])
def test_functions_and_steps(tmp_path, layout, zod):
    assert disagreements(tmp_path, vectors.PROGRAMS, zod, layout=layout) == []
    check_typescript(tmp_path, **STRICTEST)
