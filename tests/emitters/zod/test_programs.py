"""Every operation, statement and kind of step, run by Node beside the reference interpreter and checked by tsc."""

import re

import pytest

from contractc import ir
from contractc.rules.operations import CORE, OPERATIONS
from contractc.rules.sorts import STRING
from contractc_emitters.zod import EMITTER
from tests.rules import vectors
from tests.rules.programs import TEXT, WORD, N, Sample, function, give, let, loop, op, rule, ruled, update, value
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


@pytest.mark.parametrize(("layout", "zod"), [("module", "zod"), ("single", "zod-4.0"), ("type", "zod")])
def test_functions_and_steps(tmp_path, layout, zod):
    assert disagreements(tmp_path, vectors.PROGRAMS, zod, layout=layout) == []
    check_typescript(tmp_path, **STRICTEST)


def test_a_loop_splits_a_string_into_code_points_once(tmp_path):
    pair = op("add", op("index", TEXT, N), op("slice", TEXT, N, op("len", TEXT)))
    tails = function(
        "tails", [TEXT], STRING,
        let(WORD, ""),
        loop(N, op("indices", op("characters", TEXT)), update(WORD, "add", pair)),
        give(WORD),
    )(value(STRING))  # fmt: skip
    sample = Sample("Tails", ruled(ir.String(), rule(op("eq", tails, ""), tails)), ["", "a😀b"])
    assert disagreements(tmp_path, [sample]) == []
    assert "word += itemAt(textChars, n) + textChars.slice(n)" in (tmp_path / "made.ts").read_text()
