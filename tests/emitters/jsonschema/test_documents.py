"""Files, options, tools and the function for other emitters."""

import json
from dataclasses import replace

import pytest

from contractc import ir
from contractc.api import MARKER
from contractc.rules import call, const, describe, get
from contractc_emitters.jsonschema import schema_for
from tests.emitters.jsonschema.validators import define, emit, field, one_of, optional, verdicts

STRING, INTEGER = ir.String(), ir.Integer()
SIZE = define("Größe", one_of("s", "m"), semantic=True, aliases=("GrößeInput",))
SHELF = define("Shelf", ir.Object((field("boxes", ir.Array(ir.Ref("Box"))),)))
BOX = define(
    "Box",
    ir.Object(
        (
            field("size", ir.union(ir.Ref("Größe"), ir.Null()), notes=ir.Notes("How big.", deprecated="Weigh it.")),
            field("shelf", ir.Ref("Shelf"), required=False),
            optional("link", ir.Unknown(), {"$ref": "#/$defs/Box"}),
        ),
        "forbid",
    ),
    notes=ir.Notes("A box.", examples=(ir.Json('{"size":"s"}'),)),
)
BOXES = [{"size": "s"}, {"size": None, "shelf": {"boxes": [{"size": "m"}]}}]
NOT_BOXES = [{"size": "l"}, {"size": "s", "shelf": {"boxes": [{}]}}]


def documents(*definitions, **options):
    return {path: json.loads(text) for path, text in emit(*definitions, **options).files.items()}


def test_a_file_is_self_contained_and_reads_plainly():
    files = emit(BOX, SHELF, SIZE).files
    assert list(files) == ["Box.json", "Shelf.json", "Größe.json"]
    expected = """{
  "$schema": "https://json-schema.org/draft/2020-12/schema",
  "$comment": "MARKER",
  "title": "Box",
  "description": "A box.",
  "type": "object",
  "properties": {
    "size": {
      "description": "How big.\\n\\nDeprecated: Weigh it.",
      "deprecated": true,
      "anyOf": [{"$ref": "#/$defs/Gr%C3%B6%C3%9Fe"}, {"type": "null"}]
    },
    "shelf": {"$ref": "#/$defs/Shelf"},
    "link": {"default": {"$ref": "#/$defs/Box"}}
  },
  "required": ["size"],
  "additionalProperties": false,
  "examples": [{"size": "s"}],
  "$defs": {
    "Größe": {
      "title": "Größe",
      "type": "string",
      "enum": ["s", "m"],
      "x-semantic": "Größe"
    },
    "Shelf": {
      "title": "Shelf",
      "type": "object",
      "properties": {
        "boxes": {"type": "array", "items": {"$ref": "#"}}
      },
      "required": ["boxes"]
    }
  }
}
"""
    assert files["Box.json"] == expected.replace("MARKER", MARKER)


def test_every_layout_gives_the_same_verdicts():
    schemas = []
    for inline in (False, True):
        schemas.append(documents(BOX, SHELF, SIZE, inline=inline)["Box.json"])
        (bundle,) = documents(BOX, SHELF, SIZE, inline=inline, bundle=True).values()
        assert list(bundle["$defs"]) == ["Box", "Größe", "Shelf"]
        schemas.append(bundle | {"$ref": "#/$defs/Box"})
        schemas.append(schema_for(ir.Contract((BOX, SHELF, SIZE)), ir.Ref("Box"), inline=inline)[0])
    assert verdicts([(schema, BOXES + NOT_BOXES) for schema in schemas]) == [[True, True, False, False]] * 6


def test_inlining_leaves_only_recursive_references():
    box = documents(BOX, SHELF, SIZE, inline=True)["Box.json"]
    assert list(box["$defs"]) == ["Shelf"]
    assert box["properties"]["size"]["enum"] == ["s", "m", None]
    assert box["properties"]["size"]["description"].startswith("How big.")


def chain(length, width):
    def link(n):
        return ir.Object(tuple(field(f"f{i}", ir.Ref(f"T{n + 1}")) for i in range(width)))

    return [define(f"T{n}", link(n)) for n in range(length)] + [define(f"T{length}", INTEGER)]


def test_inlining_stops_before_it_explodes():
    output = emit(*chain(40, 2), inline=True, bundle=True)
    assert len(output.files["schemas.json"]) < 3_000_000
    assert [(note.code, note.severity) for note in output.diagnostics] == [("jsonschema/not-inlined", "note")]


@pytest.mark.parametrize("inline", [False, True])
def test_long_chains_compile(inline):
    schema, _ = schema_for(ir.Contract(tuple(chain(2000, 1))), ir.Ref("T0"), inline=inline)
    assert json.dumps(schema).count('"f0": ') == 2000


def test_wide_unions_compile():
    members = [define(f"M{n}", ir.Object((field("tag", one_of(n)),))) for n in range(3000)]
    tag = ir.Tag(("tag",), tuple((ir.Json.of(n),) for n in range(3000)))
    wide = documents(define("Wide", ir.Union(tuple(ir.Ref(m.id) for m in members), tag)), *members)["Wide.json"]
    assert len(wide["anyOf"]) == len(wide["$defs"]) == 3000


def test_any_text_survives():
    text = 'a "b" \\ \n    \0 \u2028 \ud800 😀 $ref'
    note = define("Note", ir.Object((optional(text, STRING, text),)), notes=ir.Notes(text))
    written = emit(note).files["Note.json"].encode("utf-8")
    assert "😀".encode() in written
    assert json.loads(written)["description"] == text
    assert json.loads(written)["properties"] == {text: {"type": "string", "default": text}}


def test_a_loss_is_reported_once_for_all_files_and_both_views():
    span = ir.Span("shop.py", 4)
    dose = define("Dose", ir.Object((field("grams", ir.Number(multiple_of=0.1), span=span),)))
    users = [define(name, ir.Array(ir.Ref("Dose"))) for name in ("Morning", "Evening")]
    (loss,) = emit(dose, replace(dose, id="DoseInput", name="DoseInput"), *users).diagnostics
    assert (loss.code, loss.subject, loss.span) == ("loss/multiple-of", "Dose.grams", span)


LIMIT = optional("limit", INTEGER, 10)
ARGS = define("SearchArgs", ir.Object((field("query", STRING), LIMIT), "forbid"), tool="kg.search")
SMALL = call("le", get(ir.Var("args", ir.Sort("object")), LIMIT, ir.Sort("integer")), const(50))
SEARCH = ir.Tool(
    "search",
    "kg",
    "shop",
    ir.Ref("SearchArgs"),
    ir.Array(ir.Ref("Box")),
    notes=ir.Notes("Find boxes."),
    result_notes=ir.Notes("Best first."),
    is_interrupt=True,
    interrupt_args=ir.Ref("Shelf"),
    resume=ir.Boolean(),
    requires=(ir.Rule(SMALL, "too_many", ("at most 50",)),),
    depends=("ping",),
    capabilities=("graph.read",),
    limits=ir.Limits(timeout_ms=500),
)
PING = ir.Tool("ping", None, "shop", ir.Ref("Box"), ir.Null())


def test_a_tool_has_a_file_for_each_of_its_types():
    files = documents(ARGS, BOX, SHELF, SIZE, tools=(SEARCH, PING))
    assert list(files)[3:] == [
        *(f"kg/search.{part}.json" for part in ("args", "result", "interrupt", "resume")),
        *("ping.args.json", "ping.result.json"),
    ]
    args = files["kg/search.args.json"]
    assert (args["description"], args["type"], "$defs" in args) == ("Find boxes.", "object", False)
    assert args["x-tool"] == {
        "name": "search",
        "cluster": "kg",
        "is_interrupt": True,
        "needs_data_proxy": False,
        "requires": [{"code": "too_many", "message": "at most 50", "rule": describe(SMALL)}],
        "depends": ["ping"],
        "capabilities": ["graph.read"],
        "limits": {"timeout_ms": 500},
    }
    assert files["kg/search.result.json"]["description"] == "Best first."
    assert files["ping.args.json"]["type"] == "object"
    jobs = [
        (args, [{"query": "a"}, {}]),
        (files["kg/search.result.json"], [BOXES, NOT_BOXES]),
        (files["ping.args.json"], [BOXES[1], NOT_BOXES[1]]),
    ]
    assert verdicts(jobs) == [[True, False]] * 3


def test_a_bundle_holds_tools_and_clauses_are_a_loss():
    output = emit(ARGS, BOX, SHELF, SIZE, tools=(SEARCH, PING), bundle=True)
    names = json.loads(output.files["schemas.json"])["$defs"].keys()
    assert {"kg.search.args", "ping.result"} <= names
    assert "SearchArgs" not in names
    assert [(loss.code, loss.subject) for loss in output.diagnostics] == [("loss/clause", "kg.search")]


def test_a_tool_name_stays_one_step_of_a_path():
    files = emit(BOX, SHELF, SIZE, tools=(replace(PING, cluster="..", name="a/b"),)).files
    assert "%2E./a%2Fb.args.json" in files


def test_schema_for_reports_only_what_the_type_reaches():
    contract = ir.Contract((define("Mail", ir.String(format="email")), SIZE))
    schema, losses = schema_for(contract, ir.Tuple((ir.Ref("Größe"), ir.Number(multiple_of=0.5))), owner=PING)
    assert list(schema["$defs"]) == ["Größe"]
    assert [(loss.code, loss.subject) for loss in losses] == [("loss/multiple-of", "ping")]


def test_schema_for_opens_an_alias_and_gives_a_copy():
    contract = ir.Contract((define("Crate", ir.Ref("Box")), BOX, SHELF, SIZE))
    schema, _ = schema_for(contract, ir.Ref("Crate"))
    assert (schema["title"], schema["type"]) == ("Crate", "object")
    schema["properties"]["size"]["anyOf"][1]["type"] = "spoilt"
    assert schema_for(contract, ir.Null())[0] == {"type": "null"}
