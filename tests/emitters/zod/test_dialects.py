"""The hard cases and everyday validators give Pydantic's verdicts, and pass tsc, on each real Zod."""

import gzip
import json
from types import SimpleNamespace

import pytest

import contractc
from contractc import ir, reference
from tests.emitters.enforcement import test_registries
from tests.emitters.zod import test_programs, test_schemas
from tests.rules import vectors
from tests.support.agreement import CASES, disagreements, probes_of, samples_of
from tests.support.runtimes import NODE_MODULES, check_typescript, link_node_modules, run, run_typescript, write_tree
from tests.support.zod import EMITTER, STRICTEST, ZODS, define, emit, field, parse, shape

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


@pytest.mark.parametrize("version", ZODS)
def test_tools(version, tmp_path):
    zod, options = ZODS[version]
    contract = contractc.compile([CASES / "graph.contract", CASES / "enforcement.contract"]).contract
    write_tree(tmp_path / "generated", EMITTER.emit(contract, EMITTER.options(**options)).files)
    write_tree(tmp_path, {"typed.ts": test_registries.TYPED_TYPESCRIPT})
    check_typescript(tmp_path, zod, **STRICTEST)
    script = """import { parseToolArgs, tools } from "./generated";
    const copy = tools["files.copy"];
    const host = { exists: (path) => path === "a", owns: () => true, team: "x" };
    const codes = (context) => copy.checkRequires(copy.args.parse(input), context).map(({ code }) => code);
    const paths = parseToolArgs("files.copy", { ...input, target: 1 }).issues.map(({ path }) => path);
    console.log(JSON.stringify([codes({ ...host, user: "ada" }), codes({ ...host, user: 1 }), paths]));"""
    found = run_typescript(tmp_path, script, {"source": {"path": "a", "size": 1}, "target": "b"}, zod)
    assert found == [[], ["NOT_YOURS"], [["target"]]]


@pytest.mark.parametrize(("dialect", "most"), [("v4", 30_000), ("mini", 10_000)])
def test_a_dict_keeps_a_bundle_small(dialect, most, tmp_path):
    write_tree(
        tmp_path, emit([define("Labels", shape(field("by", ir.Map(ir.String(), ir.String()))))], dialect=dialect).files
    )
    link_node_modules(tmp_path)
    bundle = run(NODE_MODULES / ".bin" / "esbuild", "index.ts", "--bundle", "--minify", "--format=esm", cwd=tmp_path)
    assert len(gzip.compress(bundle.encode())) < most


ODD = [
    define("Counts", ir.Map(ir.String(), ir.Integer(), max_length=2)),
    define("Closed", shape(field("constructor", ir.String(), required=False), extra="forbid")),
    define("Open", shape(extra="allow", extra_type=ir.Integer())),
    define("Short", ir.String(2, 3)),
    define("Price", ir.Decimal(ir.Bound("0", inclusive=False))),
]
# A type, a value, and the path and the first words of each issue.
ODD_SAMPLES = [
    ("Counts", {"z": 1, "__proto__": 2}, []),
    ("Counts", {"constructor": 1, "a": 2}, []),
    ("Counts", {"__proto__": "x"}, [["__proto__", "Invalid input: expected number"]]),
    ("Counts", {"__proto__": 1, "a": 1, "b": 1}, [["", "Too big"]]),
    ("Closed", {"__proto__": 1}, [["", "Unrecognized key"]]),
    ("Open", {"a": 1, "__proto__": 2}, []),
    ("Open", {"__proto__": {"a": 1}}, [["__proto__", "Invalid input: expected number"]]),
    ("Short", "😀", [["", "Too small"]]),
    ("Short", "😀😀😀", []),
    ("Short", "😀😀😀😀", [["", "Too big"]]),
    ("Price", "0", [["", "Too small"]]),
    ("Price", "a", [["", "Invalid decimal"]]),
    ("Price", None, [["", "Invalid input: expected number"]]),
]


@pytest.mark.parametrize("version", ["4.0", "4.1", "4.5", "newest"])
def test_odd_keys_and_text_fare_the_same_in_copies_and_every_kind_of_parse(version, tmp_path):
    zod, options = ZODS[version]
    script = """import * as all from "./index";
    const shown = ({ data, error }) =>
      error?.issues.map((one) => [one.path.join(), one.message]) ?? JSON.stringify(data);
    Promise.all(input.map(async ([name, value]) => {
      const schema = all[name + "Schema"];
      const later = await schema.refine(async () => true).safeParseAsync(value);
      const results = [schema.safeParse(value), schema.describe("A copy.").safeParse(value), later];
      return [...results, ...(later.success && schema.safeEncode ? [schema.safeEncode(value)] : [])].map(shown);
    })).then((all) => console.log(JSON.stringify(all)));"""
    found = run_typescript(write_tree(tmp_path, emit(ODD, **options).files), script, ODD_SAMPLES, zod)
    for (_, value, issues), (first, *others) in zip(ODD_SAMPLES, found, strict=True):
        assert others == [first] * len(others), value
        if issues:
            assert [
                [path, text[: len(start)]] for (path, text), (_, start) in zip(first, issues, strict=True)
            ] == issues
        else:
            assert first == json.dumps(value, separators=(",", ":"), ensure_ascii=False)
