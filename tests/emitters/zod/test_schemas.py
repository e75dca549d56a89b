"""Schemas give the reference's verdicts in real Zod, lose no data, and pass tsc, in every layout."""

import pytest

from contractc import ir, reference, rules
from contractc.ir import Bound, Ref
from tests.support.runtimes import check_typescript, run_typescript, write_tree
from tests.support.zod import STRICTEST, constant, define, emit, field, parse, shape, tagged

TEXT, INT = ir.String(), ir.Integer()
ODD_TEXT = "@ts-expect-error */ `${x}` \\ \u2028 \ud800 \0 '\""
ODD_NAMES = ("ShortSchema", "Index", "Object", "Rule", "Map", "URL", "delete")
ODD_NOTES = ir.Notes(ODD_TEXT, examples=(ir.Json.of(ODD_TEXT),), deprecated="*/")
KIDS = field("kids", ir.Array(Ref("Ruled")), [])
FEW_KIDS = rules.call(
    "lt",
    rules.call("len", rules.get(ir.Var("value", ir.Sort("object")), KIDS, ir.Sort("list", ir.Sort("object")))),
    rules.const(2),
)


def maybe(type_):
    return ir.union(type_, ir.Null())


# A type, and values on both sides of it.
CASES = {
    "Big": (ir.Integer(max=Bound(2**63, inclusive=False), multiple_of=3), [2**63 - 2, 2**64, 3 * 10**15 + 1, 1.5]),
    "Money": (ir.Decimal(Bound("0", False), None, "0.25", 4, 2), ["1.250", "100", "0.3", "25E-2", "1e999999", 0, "."]),
    "Hex": (ir.Bytes("hex", max_length=2), ["aB01", "a", "aabbcc", "zz"]),
    "Packed": (ir.Bytes("base64", 2), ["AQI", "AQI=", "AQJ=", "AQ==", "+-AA", "AQID="]),
    "Padded": (ir.Bytes("base64url-padded"), ["-_8=", "-_8", "===="]),
    "Tag": (ir.String(1, 2, (ir.Pattern("^a"),), trimmed=True), [" ab\x85", "\ufeffa", " ", 1]),
    "Net": (ir.String(format="ip-network"), ["10.0.0.0/255.0.0.0", "10.0.0.1/8", "1::8/125", "1::8/124", "::/"]),
    "Port": (ir.String(format="ipv6-interface"), ["fe80::1%eth0/64", "::1.2.3.4", "::1/129", "1.2.3.4"]),
    "Dsn": (ir.Url(("postgres",), multi_host=True), ["postgres://u:p@a:1,b:2/db", "postgres://a:x,b", "http://a"]),
    "Shift": (ir.Temporal("time", min=Bound("09:00:00Z", False)), ["09:00:00.000001", "10:00+01:00", "09:00Z"]),
    "Wait": (ir.Temporal("duration", max=Bound("P1M")), ["P30D", "P4W2DT0.000001S", "P1.5DT1H", "PT", "-P1Y"]),
    "Prices": (ir.Array(ir.Decimal(), max_length=1, is_set=True), [["1.0", 1], ["1", "2"]]),
    "Corner": (constant([0, 1], {"a": 1, "b": 2}), [[0, 1], {"b": 2, "a": 1}, [1, 0], None]),
    "Row": (ir.Tuple((TEXT, INT), 1, ir.Boolean()), [["a"], ["a", 1, True], [], ["a", 1, 2]]),
    "Flags": (ir.Map(constant("a", "b"), INT), [{"a": 1}, {"c": 1}, {"__proto__": 1}]),
    "Counts": (ir.Map(TEXT, INT, max_length=1), [{"__proto__": 1}, {"__proto__": 1, "a": 1}, {"__proto__": "x"}]),
    "Stock": (shape(field("n", INT), extra="allow", extra_type=INT), [{"n": 1, "__proto__": 2}, {"n": 1, "x": ""}]),
    "Own": (
        shape(field("valueOf", ir.Unknown()), extra="forbid"),
        [{}, {"valueOf": 1}, {"valueOf": 1, "__proto__": 1}],
    ),
    "Cat": (shape(field("petKind", constant("cat"), "cat", lookup=(("petKind",), ("pet_kind",)))), []),
    "Dog": (shape(field("petKind", constant("dog")), field("tricks", INT, 0)), []),
    "Pet": (tagged(["pet_kind", "petKind"], Cat=["cat"], Dog=["dog"]), [{}, {"petKind": "dog"}, {"pet_kind": "dog"}]),
    "Lit": (shape(field("op", constant("lit"), "lit"), field("v", INT, 0, lookup=(("v",), ("w",)))), []),
    "Neg": (shape(field("op", constant("neg"), "neg"), field("of", Ref("Sum"))), []),
    "Sum": (tagged(["op"], Lit=["lit"], Neg=["neg"]), [{}, {"op": "neg", "of": {"op": "lit", "v": 1}}, {"op": "neg"}]),
    "Only": (tagged(["op"], Lit=["lit"]), [{}, {"op": "lit"}]),
    "Outer": (tagged(["op"], Only=["lit"], Neg=["neg"]), [{}, {"op": "lit"}, {"op": "other"}]),
    "Short": (shape(field("a", INT)), []),
    "Long": (shape(field("a", INT), field("b", INT)), []),
    "Lists": (ir.union(ir.Array(Ref("Short")), ir.Array(Ref("Long"))), [[{"a": 1, "b": 2}], [{}]]),
    "Json": (ir.union(INT, ir.Array(Ref("Json")), ir.Map(TEXT, Ref("Json")), ir.Null()), [[{"a": [None]}], [[""]]]),
    "Ruled": (
        ir.Checked(shape(KIDS, field("home", maybe(Ref("Branch")), None)), (ir.Rule(FEW_KIDS, "few", (ODD_TEXT,)),)),
        [{"kids": [{}]}, {"kids": [{"kids": [{}, {}]}]}, {"home": {"x": {}}}, {"home": {"x": 1}}],
    ),
    "Branch": (shape(extra="allow", extra_type=Ref("Ruled")), []),
    "Node": (
        shape(field("next", maybe(Ref("Node")), required=False), field("by", ir.Map(constant("l"), Ref("Node")), {})),
        [{"next": {"by": {"l": {}}}}, {"by": {"r": {}}}],
    ),
    "Holder": (
        shape(
            field("dog", Ref("Dog"), {"petKind": "dog", "fleas": [1]}),
            field("slug", Ref("Slug"), "a"),
            field("pair", ir.Tuple((TEXT, maybe(INT))), ["", None]),
            field("pairs", ir.Array(ir.Tuple((INT, constant("x")))), [[1, "x"]]),
            field(ODD_TEXT, TEXT, ODD_TEXT, notes=ODD_NOTES),
        ),
        [{}],
    ),
    **{name: (shape(field("a", Ref("Short"))), [{"a": {"a": 1}}]) for name in ("z", "Record", "string", "integer")},
    **{name: (ir.Array(Ref("Long")), [[], [1]]) for name in ODD_NAMES},
}  # fmt: skip
# Dealt round three modules, which therefore all import each other.
DEFINITIONS = [
    define(name, type_, f"app.{('index', 'one', 'two')[n % 3]}", aliases=(f"{name}Input",))
    for n, (name, (type_, _)) in enumerate(CASES.items())
] + [define("Slug", ir.String(min_length=1), semantic=True)]
SAMPLES = [[name, value] for name, (_, values) in CASES.items() for value in values]
TYPES = """
import type * as z from "zod";
import * as all from "./index";
type Same<A, B> = [A] extends [B] ? ([B] extends [A] ? (0 extends 1 & A ? false : true) : false) : false;
export const facts: true[] = [
  true as Same<all.Node["next"], all.Node | null | undefined>,
  true as Same<z.output<typeof all.RuledSchema>["kids"], all.Ruled[]>,
  true as Same<Extract<all.Sum, { op: "neg" }>["of"], all.Sum>,
  true as Same<all.ShortSchema, all.Long[]>,
  true as Same<z.output<typeof all.ShortSchema>, { a: number }>,
  true as Same<all.z, all.RecordInput>,
  true as Same<all.Slug, string & z.$brand<"Slug">>,
];
export const unparsed: z.input<typeof all.RuledSchema> = { kids: [{}] };
"""


def keeps(parsed, sent):
    if isinstance(sent, dict):
        return all(key in parsed and keeps(parsed[key], value) for key, value in sent.items())
    if isinstance(sent, list):
        return len(parsed) == len(sent) and all(map(keeps, parsed, sent))
    return parsed == sent or float(parsed) == float(sent)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zod")
    for layout in ("module", "single", "type"):
        write_tree(folder / layout, {**emit(DEFINITIONS, layout=layout, brand=True).files, "facts.ts": TYPES})
    return folder


@pytest.mark.parametrize(("layout", "zod"), [("module", "zod"), ("single", "zod"), ("type", "zod-4.0")])
def test_verdicts_agree_and_nothing_is_lost(root, layout, zod):
    by_id = {definition.id: definition for definition in DEFINITIONS}
    for (name, value), result in zip(SAMPLES, parse(root / layout, SAMPLES, zod), strict=True):
        assert ("data" in result) == reference.accepts(Ref(name), value, by_id), (name, value, result)
        assert "issues" in result or keeps(result["data"], value), (name, value, result)


def test_types_are_exact(root):
    check_typescript(root, **STRICTEST)


@pytest.mark.parametrize(
    ("layout", "first"),
    [("module", "one"), ("module", "two"), ("module", "app_index"), ("type", "Sum"), ("type", "Neg")],
)
def test_any_file_may_load_first(root, layout, first):
    script = f"""import "./{first}"; import * as all from "./index";
    const value = {{ op: "neg", of: {{ op: "lit", w: 2 }} }};
    console.log(JSON.stringify([all.SumSchema.parse(value), all.ListsSchema.parse([{{ a: 1 }}])]));"""
    assert run_typescript(root / layout, script) == [{"op": "neg", "of": {"op": "lit", "v": 2}}, [{"a": 1}]]


def test_depth_defaults_and_metadata(root):
    script = """import * as all from "./index";
    const nest = (depth, wrap, value) => { while (depth--) value = wrap(value); return value; };
    const verdicts = (depth) => [
      all.JsonSchema.safeParse(nest(depth, (v) => [v], 1)),
      all.NodeSchema.safeParse(nest(depth, (next) => ({ next }), null)),
      all.SumSchema.safeParse(nest(depth, (of) => ({ op: "neg", of }), { op: "lit" })),
    ].map((result) => result.success || !result.error.message);
    all.HolderSchema.parse({}).pairs[0].push("changed");
    all.HolderSchema.parse({}).pair.push("changed");
    console.log(JSON.stringify([verdicts(1e5), verdicts(255), all.HolderSchema.parse({}), all.SlugSchema.meta()]));"""
    too_deep, deep, holder, meta = run_typescript(root / "module", script)
    assert (too_deep, deep) == ([False] * 3, [True] * 3)
    dog = {"petKind": "dog", "tricks": 0}
    assert holder == {"dog": dog, "slug": "a", "pair": ["", None], "pairs": [[1, "x"]], ODD_TEXT: ODD_TEXT}
    assert meta == {"semanticType": "Slug"}


def test_aliases_return_what_the_model_reads_even_when_compiled(tmp_path):
    name = field("userName", TEXT, lookup=(("userName",), ("user_name",)))
    city = field("city", TEXT, "Oslo", lookup=(("address", "city"),))
    more = field("tags", ir.Map(TEXT, INT), {}), field("at", ir.Temporal("datetime"), required=False)
    write_tree(tmp_path, emit([define("User", shape(name, city, *more, extra="forbid"))]).files)
    script = """import * as z from "zod"; import { UserSchema } from "./index";
    const list = z.compile(z.array(UserSchema), { strict: true });
    const parsers = [(value) => UserSchema.safeParse(value).data, (value) => list.safeParse([value]).data?.[0]];
    console.log(JSON.stringify(parsers.map((parse) => input.map((value) => parse(value) ?? null))));"""
    values = [
        {"user_name": "a", "address": {"city": "Rome"}},
        {"userName": "a"},
        {"userName": "a", "user_name": "b"},
        {"userName": "a", "address": {}},
        {"userName": "a", "address": {"city": 1}},
    ]
    expected = [{"userName": "a", "address": {"city": "Rome"}, "tags": {}}, {"userName": "a", "tags": {}}] + [None] * 3
    assert run_typescript(tmp_path, script, values) == [expected, expected]


def test_an_ordinary_model_is_plain_zod():
    age = field("age", maybe(ir.Integer(Bound(0), Bound(150))), None, notes=ir.Notes("In years."))
    files = emit([define("User", shape(field("name", ir.String(min_length=1)), age))], layout="single").files
    assert files["index.ts"].splitlines()[2:] == [
        'import * as z from "zod";',
        "",
        "export const UserSchema = z.object({",
        "  name: z.string().min(1),",
        "  /** In years. */",
        "  age: z.int().min(0).max(150).nullable().default(null),",
        "});",
        "export type User = z.infer<typeof UserSchema>;",
    ]


def test_long_chains_and_wide_unions_are_emitted():
    links = [define(f"Link{n}", shape(field("next", Ref(f"Link{n + 1}")))) for n in range(3000)]
    wide = define("Link3000", ir.union(*(Ref(f"Leaf{n}") for n in range(2000))))
    leaves = [define(f"Leaf{n}", shape(field("kind", constant(n)))) for n in range(2000)]
    text = emit([*links, wide, *leaves]).files["models.ts"]
    assert text.index("const Link3000Schema = z.union([") < text.index("const Link0Schema")


def test_a_pattern_that_javascript_lacks_is_a_loss():
    pattern = ir.Pattern(r"(a)?(?(1)b|c)", "python")
    output = emit([define("Code", shape(field("text", ir.String(patterns=(pattern,)))))])
    assert [(loss.code, loss.subject) for loss in output.diagnostics] == [("loss/pattern", "Code.text")]
    assert "text: z.string()," in output.files["models.ts"]


def test_compiling_keeps_our_own_test_of_a_format(tmp_path):
    formats = [define("Site", ir.Url(schemes=("https",))), define("Blob", ir.Bytes("base64"))]
    script = """
    import * as z from "zod";
    import { BlobSchema, SiteSchema } from "./index";
    const verdict = (schema, value) => z.compile(schema).safeParse(value).success;
    console.log(JSON.stringify([verdict(SiteSchema, "ftp://a.example"), verdict(BlobSchema, "QR==")]));
    """
    assert run_typescript(write_tree(tmp_path, emit(formats).files), script) == [False, False]


def test_depth_stays_limited_when_zod_compiles_every_schema(tmp_path):
    write_tree(tmp_path, emit([define("Chain", shape(field("next", Ref("Chain"), required=False)))]).files)
    script = """import "zod/compile"; import { ChainSchema } from "./index";
    let deep = ChainSchema.parse({});
    for (let level = 0; level < 5000; level++) deep = { next: deep };
    console.log(JSON.stringify(ChainSchema.safeParse(deep).error.issues.map((issue) => issue.params.code)));"""
    assert run_typescript(tmp_path, script) == ["too_deep"]
