"""Schemas, run in Zod and Python beside another validator. No verdict is written down."""

import json
import random

import jsonschema_rs
import pytest

import contractc
from contractc.api import naming, patterns
from contractc.patterns.ecma import from_ecma
from tests.support.agreement import CASES, probes_of, samples_of
from tests.support.runtimes import check_python, check_typescript, run_python, run_typescript, write_tree

DRAFT_7 = "http://json-schema.org/draft-07/schema#"
KEYS = ["a", "b", "ab"]
SCALARS = [None, True, False, 0, 1, 2, 2.0, 2.5, -3, 6, "", "a", "ab", "b1", "\U0001f600"]

ZOD = """
import * as schemas from "./index";
console.log(JSON.stringify(input.map(([name, text]) => schemas[`${name}Schema`].safeParse(JSON.parse(text)).success)));
"""
PYTHON = """
import checks
def verdict(name, value):
    try:
        getattr(checks, "validate_" + name)(value)
    except checks.ValidationError:
        return getattr(checks, "is_" + name)(value) and "inconsistent"
    return getattr(checks, "is_" + name)(value) or "inconsistent"
print(json.dumps([verdict(name, json.loads(text)) for name, text in INPUT]))
"""


def compiled(folder, schemas):
    write_tree(folder, {f"{name}.json": json.dumps(schema) for name, schema in schemas.items()})
    result = contractc.compile([f"{name}.json" for name in schemas], root=folder, emit=["zod", "python"], view="input")
    write_tree(folder / "zod", result.files["zod"])
    write_tree(folder / "checks", result.files["python"])
    return result


def disagreements(folder, schemas, probes):
    judges = {name: jsonschema_rs.validator_for(schema, validate_formats=True) for name, schema in schemas.items()}
    expected = [judges[name].is_valid(json.loads(text)) for name, text in probes]
    assert set(expected) == {True, False}
    answers = {
        "zod": run_typescript(folder / "zod", ZOD, probes),
        "python": run_python(folder, PYTHON, [(naming.snake_case(name), text) for name, text in probes]),
    }
    return [
        (target, json.dumps(schemas[name]), text, answer)
        for target, given in answers.items()
        for (name, text), answer, valid in zip(probes, given, expected, strict=True)
        if answer is not valid
    ]


def random_value(rng, depth=2):
    kind = rng.randrange(4) if depth else 0
    if kind == 1:
        return [random_value(rng, depth - 1) for _ in range(rng.randrange(4))]
    if kind > 1:
        return {key: random_value(rng, depth - 1) for key in rng.sample(KEYS, rng.randrange(4))}
    return rng.choice(SCALARS)


def random_schema(rng, depth, references, *, is_old):
    """`references` may be used in place. Inside a container, so may the root."""

    def beside():
        return random_schema(rng, depth - 1, references, is_old=is_old)

    def inside():
        return random_schema(rng, depth - 1, [*references, "#"], is_old=is_old)

    def keys():
        return rng.sample(KEYS, rng.randint(1, 2))

    def count():
        return rng.randrange(3)

    kinds = ["null", "boolean", "integer", "number", "string", "array", "object"]
    makers = {
        "type": lambda: rng.choice([rng.choice(kinds), rng.sample(kinds, 3), "object"]),
        "enum": lambda: [random_value(rng, rng.randrange(2)) for _ in range(3)],
        "const": lambda: rng.choice(SCALARS),
        "default": lambda: rng.choice(SCALARS),
        "pattern": lambda: rng.choice(["^a", r"\d$", "^.$"]),
        "multipleOf": lambda: rng.choice([2, 0.5, 1.5]),
        "uniqueItems": lambda: True,
        "required": keys,
        "dependencies" if is_old else "dependentRequired": lambda: {key: keys() for key in keys()},
        **dict.fromkeys(["minimum", "exclusiveMaximum", "minLength", "maxLength", "minItems", "maxItems"], count),
        **dict.fromkeys(["minProperties", "maxProperties"], count),
        **({"$ref": lambda: rng.choice(references)} if references else {}),
    }
    nested = {
        **dict.fromkeys(["allOf", "anyOf", "oneOf"], lambda: [beside() for _ in range(rng.randint(1, 3))]),
        **dict.fromkeys(["not", "if", "then", "else"], beside),
        **dict.fromkeys(["items", "contains", "additionalProperties", "propertyNames"], inside),
        "properties": lambda: {key: inside() for key in keys()},
        "patternProperties": lambda: {rng.choice(["^a", "b$"]): inside()},
        "dependencies" if is_old else "dependentSchemas": lambda: {key: beside() for key in keys()},
        "items" if is_old else "prefixItems": lambda: [inside() for _ in range(rng.randint(1, 2))],
        **dict.fromkeys(["additionalItems"] if is_old else ["unevaluatedItems", "unevaluatedProperties"], inside),
    }
    if rng.random() < 0.1:
        return rng.random() < 0.6
    chosen = rng.sample([*makers.items()], rng.randint(0 if depth else 1, 2))
    chosen += rng.sample([*nested.items()], rng.randint(1, 3) if depth > 0 else 0)
    schema = {keyword: make() for keyword, make in chosen}
    if depth > 0 and rng.random() < 0.4:
        schema |= {"type": "object", "properties": nested["properties"]()}
    if "if" in schema:
        schema["then"] = beside()
    if "contains" in schema and not is_old:
        schema[rng.choice(["minContains", "maxContains"])] = count()
    return schema


def random_document(rng, *, is_old):
    table = "definitions" if is_old else "$defs"
    root = random_schema(rng, rng.randint(1, 2), [f"#/{table}/part"], is_old=is_old)
    document = {**(root if isinstance(root, dict) else {}), table: {"part": random_schema(rng, 1, [], is_old=is_old)}}
    return {"$schema": DRAFT_7, **document} if is_old else document


@pytest.mark.slow
@pytest.mark.parametrize("is_old", [False, True], ids=["2020-12", "draft 7"])
def test_random_schemas(tmp_path, is_old, seed=0, count=60):
    rng = random.Random(seed)
    schemas = {f"Case{at}": random_document(rng, is_old=is_old) for at in range(count)}
    result = compiled(tmp_path, schemas)
    assert result.diagnostics == ()
    probes = [(name, json.dumps(random_value(rng))) for name in schemas for _ in range(80)]
    assert disagreements(tmp_path, schemas, probes)[:3] == []
    check_typescript(tmp_path / "zod")
    check_python(tmp_path, "checks")


PATTERNS = [
    r"^\d+$",
    r"^\w\W$",
    r"^\s\S$",
    "^.$",
    "^[^]$",
    r"\ba\b",
    "^(?!a)..",
    r"^(?<x>a)\k<x>$",
    r"^[\w-]+$",
    "^[[&&a]+$",
    r"^\u{1F600}$",
    r"^\cJ$",
    r"^\p{Lu}",
    r"^[^\D]$",
]
TEXTS = [
    "1",
    "1\n",
    "\u0661",
    "a-",
    "\xe9-",
    "\xa0a",
    "\x85a",
    "\r",
    "\n",
    "\U0001f600",
    "\xe9a",
    "aa",
    "ba",
    "[&",
    "\xc9",
]


@pytest.mark.parametrize("pattern", [r"^[a\&\&b]+$", r"^[a\~\~b]+$"])
def test_needless_escapes_in_a_class_are_no_operators(pattern):
    assert patterns.search(from_ecma(pattern), "ab" + pattern[4])


def test_a_u_that_starts_no_code_point_is_a_letter():
    assert patterns.search(from_ecma(r"^\u{zz}$"), "u{zz}")


def test_patterns_are_read_as_javascript_reads_them(tmp_path):
    schemas = {f"Case{at}": {"type": "string", "pattern": pattern} for at, pattern in enumerate(PATTERNS)}
    assert compiled(tmp_path, schemas).diagnostics == ()
    pairs = [(name, schema["pattern"], text) for name, schema in schemas.items() for text in TEXTS]
    script = 'console.log(JSON.stringify(input.map(([, pattern, text]) => new RegExp(pattern, "u").test(text))));'
    expected = run_typescript(tmp_path / "zod", script, pairs)
    assert run_typescript(tmp_path / "zod", ZOD, [(name, json.dumps(text)) for name, _, text in pairs]) == expected
    assert run_python(tmp_path, PYTHON, [(name.lower(), json.dumps(text)) for name, _, text in pairs]) == expected


FORMATS = {
    "date": ["2026-02-28", "2026-02-30"],
    "time": ["10:00:00Z", "10:00:00"],
    "date-time": ["2026-01-02T03:04:05+01:00", "2026-01-02T03:04:05"],
    "duration": ["P1DT2H", "1 day"],
    "email": ["ada@example.org", "ada"],
    "hostname": ["a-b.example", "-a.example"],
    "ipv4": ["10.0.0.1", "10.0.0.256"],
    "ipv6": ["::1", "1::2::3"],
    "uri": ["urn:isbn:1", "/relative"],
    "uri-reference": ["../a?b=%20", "a b"],
    "uuid": ["123e4567-e89b-12d3-a456-426614174000", "123e4567"],
    "json-pointer": ["/a~1b", "a"],
    "no-such-format": ["anything"],
}


def test_known_formats_are_asserted(tmp_path):
    schemas = {f"Case{at}": {"format": name, "maxLength": 36} for at, name in enumerate(FORMATS)}
    compiled(tmp_path, schemas)
    probes = [(name, json.dumps(v)) for name, schema in schemas.items() for v in (*FORMATS[schema["format"]], 1)]
    assert disagreements(tmp_path, schemas, probes) == []


def test_dynamic_references_and_ids(tmp_path):
    items = {"$id": "list", "items": {"$dynamicRef": "#item"}, "$defs": {"any": {"$dynamicAnchor": "item"}}}

    def listing(kind):
        return {"$id": kind, "$ref": "list", "$defs": {"item": {"$dynamicAnchor": "item", "type": kind}}}

    schema = {
        "$id": "https://schemas.example/lists",
        "properties": {"a": listing("string"), "b": listing("number"), "c": {"$ref": "list"}, "d": {"$ref": "#short"}},
        "$defs": {"list": items, "a/b": {"$anchor": "short", "maxItems": 0}},
    }
    compiled(tmp_path, {"Case": schema})
    probes = [("Case", json.dumps({key: value})) for key in "abcd" for value in (["x"], [1], [])]
    assert disagreements(tmp_path, {"Case": schema}, probes) == []


@pytest.mark.slow
@pytest.mark.parametrize("case", sorted(path.stem for path in CASES.glob("case_*.py")))
def test_our_own_schemas_read_back_accept_the_same_values(tmp_path, case):
    written = contractc.compile(CASES / f"{case}.py", emit="jsonschema")
    names = {(d.source_name, view): d.name for d in reversed(written.contract.definitions) for view in d.views}
    asked = [(names[probe.model, probe.view], probe.text) for probe in probes_of(samples_of(case))]
    files = {name: f"Case{at}" for at, name in enumerate(dict(asked))}
    schemas = {
        own: json.loads(written.files["jsonschema"][f"{name}.json"]) | {"title": own} for name, own in files.items()
    }
    assert compiled(tmp_path, schemas).diagnostics == ()
    assert disagreements(tmp_path, schemas, [(files[name], text) for name, text in asked]) == []
