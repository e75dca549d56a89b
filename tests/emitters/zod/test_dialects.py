"""The hard cases and everyday validators give Pydantic's verdicts, and pass tsc, on each real Zod."""

from types import SimpleNamespace

import pytest

import contractc
from contractc import ir, reference
from tests.emitters.zod import test_programs, test_schemas
from tests.rules import vectors
from tests.support.agreement import CASES, disagreements, probes_of, samples_of
from tests.support.runtimes import check_typescript, write_tree
from tests.support.zod import EMITTER, STRICTEST, ZODS, emit, parse

pytestmark = pytest.mark.slow

NAMES = [*sorted(path.stem for path in CASES.glob("case_*.py")), "validators.everyday"]


@pytest.fixture(scope="module")
def cases():
    sources = {name: CASES / f"{name.replace('.', '/')}.py" for name in NAMES}
    return {name: (contractc.compile(sources[name]).contract, probes_of(samples_of(name))) for name in NAMES}


@pytest.mark.parametrize("version", ZODS)
def test_models(cases, version, tmp_path):
    zod, options = ZODS[version]
    found = []
    for name, (contract, probes) in cases.items():
        output = EMITTER.emit(contract, EMITTER.options(**options))
        assert not output.diagnostics
        result = SimpleNamespace(contract=contract, files={"zod": output.files})
        found += disagreements(result, "zod", probes, tmp_path / name, zod)
    assert found == []
    check_typescript(tmp_path, zod, **STRICTEST)


@pytest.mark.parametrize("version", ZODS)
def test_awkward_types(version, tmp_path):
    zod, options = ZODS[version]
    definitions, samples = test_schemas.DEFINITIONS, test_schemas.SAMPLES
    write_tree(tmp_path, emit(definitions, brand=True, **options).files)
    by_id = {definition.id: definition for definition in definitions}
    for (name, value), result in zip(samples, parse(tmp_path, samples, zod), strict=True):
        assert ("data" in result) == reference.accepts(ir.Ref(name), value, by_id), (name, value, result)
        assert "issues" in result or test_schemas.keeps(result["data"], value), (name, value, result)
    check_typescript(tmp_path, zod, **STRICTEST)


@pytest.mark.parametrize("version", ["3.22", "mini"])
def test_functions_and_steps(version, tmp_path):
    zod, options = ZODS[version]
    assert test_programs.disagreements(tmp_path, vectors.PROGRAMS, zod, layout="single", **options) == []
    check_typescript(tmp_path, zod, **STRICTEST)
