"""What a schema with steps returns, and what it stays."""

import pytest

from contractc import ir
from contractc.rules import cast
from contractc.rules.sorts import ANY, BOOLEAN, INTEGER, STRING
from tests.emitters.zod.test_programs import disagreements
from tests.rules import vectors
from tests.rules.programs import (
    ENTRIES,
    OBJECT,
    RAW,
    SENT,
    Sample,
    function,
    give,
    op,
    record,
    refuse,
    rule,
    ruled,
    stepped,
    value,
    when,
)
from tests.support.runtimes import check_typescript, run_typescript, write_tree
from tests.support.zod import EMITTER, STRICTEST, constant, define, emit, field, parse, shape, tagged

STRIPPED = op("strip", cast(SENT, STRING))
SUFFIXED = op("add", cast(SENT, STRING), "!")
NUMBER = op("if", op("is_string", SENT), op("parse_integer", cast(SENT, STRING), 10), SENT)


def programs(folder):
    return write_tree(folder, EMITTER.emit(vectors.contract(vectors.PROGRAMS), EMITTER.options()).files)


def test_the_result_is_one_that_the_backend_reads_as_it_would_the_input(tmp_path):
    filled = op("put", cast(SENT, ENTRIES), "a", 1)
    types = {
        "Stripped": stepped(ir.String(), STRIPPED),
        "Suffixed": stepped(ir.String(), SUFFIXED),
        "Split": stepped(ir.Array(ir.String()), op("split", cast(SENT, STRING), ",")),
        "Number": stepped(ir.Integer(), NUMBER),
        "Filled": stepped(shape(field("a", ir.Integer()), field("b", ir.Integer(), 2)), filled),
        "Either": ir.union(ir.Ref("Number"), ir.String()),
        "Absent": shape(
            field("a", ir.Ref("Suffixed"), required=False), field("b", ir.Ref("Wrap"), {"a": 5}), field("c", ir.Null())
        ),
        "Wrap": stepped(shape(field("a", ir.Integer()), field("b", ir.Integer(), 2)), op("record", "a", SENT)),
    }  # fmt: skip
    cases = [
        ("Stripped", " a ", "a"),
        ("Suffixed", "a", "a"),
        ("Split", "a,b", "a,b"),
        ("Number", "12", 12),
        ("Number", "12345678901234567891", "12345678901234567891"),
        ("Filled", {"c": 3}, {"a": 1, "b": 2}),
        ("Either", "12", "12"),
        ("Absent", {"c": None}, {"b": {"a": 5}, "c": None}),
    ]
    write_tree(tmp_path, emit([define(name, type_) for name, type_ in types.items()]).files)
    assert parse(tmp_path, [case[:2] for case in cases]) == [{"data": case[2]} for case in cases]
    check_typescript(tmp_path, **STRICTEST)


@pytest.mark.parametrize("zod", ["zod", "zod-4.5"])
def test_a_schema_keeps_its_class_and_leaves_its_input_alone(tmp_path, zod):
    script = """
    import * as z from "zod";
    import { CatSchema, FormSchema, NameSchema, SpanSchema } from "./index";
    const codes = (result) => result.error.issues.map((issue) => issue.params?.code ?? issue.code);
    const sent = { min: 1, high: 2, low: undefined };
    const Wider = SpanSchema.extend({ unit: z.string() });
    NameSchema.refine(async (name) => name === "ab").safeParseAsync(" AB ").then((later) => console.log(JSON.stringify([
      SpanSchema instanceof z.ZodObject && NameSchema instanceof z.ZodString && Object.keys(SpanSchema.shape),
      SpanSchema.parse(sent),
      Object.keys(sent),
      Wider.parse({ min: 1, high: 2, unit: "m" }),
      codes(Wider.safeParse({ min: 3, high: 2, unit: "m" })),
      codes(FormSchema.safeParse({ day: "30/02/2024", count: 1 })),
      z.compile(z.object({ cat: CatSchema })).parse({ cat: { kind: "cat", lives: undefined } }),
      later.data,
    ])));
    """
    assert run_typescript(programs(tmp_path), script, zod=zod) == [
        ["low", "high"],
        {"low": 1, "high": 2},
        ["min", "high", "low"],
        {"low": 1, "high": 2, "unit": "m"},
        ["rule"],
        ["own"],
        {"cat": {"kind": "cat", "lives": 9}},
        "ab",
    ]


def test_steps_and_rules_in_every_kind_of_place(tmp_path):
    lowered = op("lower", cast(SENT, STRING))
    moved = op("put", cast(SENT, ENTRIES), "size", op("get", cast(SENT, ENTRIES), "old", 0))
    size, name = ir.Get(value(OBJECT), "size", INTEGER, (("size",), ("n",))), ir.Get(value(OBJECT), "name", STRING)
    aliased = shape(field("size", ir.Integer(), lookup=size.lookup), field("name", stepped(ir.String(), STRIPPED)))
    rules = rule(op("gt", size, 0), at=("size",)), rule(op("ne", name, "a"), "not ", name, at=("name",))
    thing = cast(SENT, OBJECT)
    is_cat = op("and", op("is_map", SENT), op("eq", ir.Get(thing, "kind", STRING), "cat"))
    weighs = op("if", is_cat, op("gt", ir.Get(thing, "size", INTEGER), ir.Get(thing, "lives", INTEGER)), True)
    pets = [
        {"kind": "cat", "size": 2, "lives": 1},
        {"kind": "cat", "size": 1, "lives": 1},
        {"kind": "dog", "size": "L"},
    ]
    nested = ir.Fits(ir.Get(value(OBJECT), "rest", ANY), ir.union(ir.Ref("Chain"), ir.Null()))
    olds = [{"old": n, "name": s} for n in (0, 1) for s in ("a", " a")]
    samples = [
        Sample("Aliased", stepped(aliased, moved, rules=rules), olds),
        Sample("Mail", stepped(ir.String(format="email"), STRIPPED, lowered), [" A@example.com", "a"]),
        Sample("Small", stepped(ir.Integer(ir.Bound(0), ir.Bound(9)), NUMBER), ["5", "10", "x"]),
        Sample("Keys", ir.Map(stepped(constant("a", "b"), lowered), ir.Integer()), [{"A": 1}, {"A": "x"}, {}]),
        Sample("Cat", record(kind=constant("cat"), size=ir.Integer(), lives=ir.Integer()), []),
        Sample("Dog", record(kind=constant("dog"), size=ir.String()), []),
        Sample("Some", ruled(ir.union(ir.Ref("Cat"), ir.Ref("Dog"), ir.Integer()), weighs), [*pets, 1]),
        Sample("Tagged", ruled(tagged(["kind"], Cat=["cat"], Dog=["dog"]), weighs), pets),
        Sample("Chain", ruled(record(rest=ir.Unknown()), nested), [{"rest": {"rest": None}}, {"rest": {"rest": 1}}]),
    ]  # fmt: skip
    assert disagreements(tmp_path, samples) == []
    check_typescript(tmp_path, **STRICTEST)


def test_a_step_whose_pattern_cannot_be_printed_accepts_more_and_says_so(tmp_path):
    cleaned = op("replace_matches", cast(SENT, STRING), ir.Regex(ir.Pattern("(?:(a)|b)+", "python")), [1])
    output = emit([define("Form", record(code=stepped(ir.String(max_length=1), cleaned)))])
    assert [one.code for one in output.diagnostics] == ["loss/pattern"]
    results = parse(write_tree(tmp_path, output.files), [["Form", {"code": "ab"}], ["Form", {}]])
    assert ["data" in result for result in results] == [True, False]


@pytest.mark.parametrize("layout", ["module", "single"])
def test_helpers_and_functions_give_way_to_the_names_of_types(tmp_path, layout):
    seen, text = ir.Var("as_string", ir.Sort("set", STRING)), cast(RAW, STRING)
    groups = op("groups", text, ir.Regex(ir.Pattern("a", "python")))
    check = function(
        "parse_int", [RAW], BOOLEAN,
        ir.Assign(seen, op("to_set", op("words", text))),
        when(op("eq", op("parse_integer", text, 10), 1), ir.Assign(seen, op("to_set", ["b"]))),
        when(op("or", op("contains", seen, "b"), op("ne", groups, None)), refuse("no")),
        give(True),
    )  # fmt: skip
    names = ["Data", "Data_", "Refusal", "Set", "RegExp", "Promise", "Whole", "prepared"]
    samples = [Sample(name, stepped(ruled(ir.Unknown(), check(SENT)), STRIPPED), ["1", "a", "c"]) for name in names]
    assert disagreements(tmp_path, samples, layout=layout) == []
    check_typescript(tmp_path, **STRICTEST)
    text = "".join(path.read_text() for path in tmp_path.glob("*.ts"))
    assert all(f"export type {name} = z.infer<typeof {name}Schema>;" in text for name in names)
    assert text.count("function parseInt2(") == 1


def test_a_clause_may_call_a_function_on_arguments_that_have_steps(tmp_path):
    name = ir.Get(ir.Var("args", OBJECT), "name", ANY)
    is_text = function("is_text", [RAW], BOOLEAN, give(op("is_string", RAW)))
    clause = ir.Rule(op("and", is_text(name), op("eq", op("len", cast(name, STRING)), 1)), "short", ("no",))
    args = define("Args", record(name=stepped(ir.Array(ir.String()), op("list", SENT))))
    tool = ir.Tool("greet", cluster=None, module="app", args=ir.Ref("Args"), result=ir.Null(), requires=(clause,))
    write_tree(tmp_path, EMITTER.emit(ir.Contract((args,), (tool,)), EMITTER.options()).files)
    script = """
    import { tools } from "./index";
    console.log(JSON.stringify(["a", "ab"].map((name) => tools.greet.checkRequires({ name }).length)));
    """
    assert run_typescript(tmp_path, script) == [0, 1]
    check_typescript(tmp_path, **STRICTEST)
