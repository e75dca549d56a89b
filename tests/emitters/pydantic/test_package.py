"""What a user of the package sees: its files, names, text, and FastAPI."""

import json
import sys

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from pydantic import ValidationError

import contractc
from contractc import ir
from contractc_emitters.pydantic import EMITTER, Options
from tests.emitters.pydantic.packages import accepts, built, imported
from tests.emitters.python.packages import define, field, record
from tests.support.agreement import CASES
from tests.support.runtimes import check_python, run, write_tree

GRAPH = CASES / "graph.contract"


def emit(*definitions):
    return EMITTER.emit(ir.Contract(definitions), Options())


def test_the_files_for_a_first_contract(snapshot_file, tmp_path):
    files = contractc.compile(GRAPH, emit="pydantic", strict=True).files["pydantic"]
    for name, text in files.items():
        assert text == snapshot_file(name=f"graph/pydantic/{name}")
    write_tree(tmp_path, files)
    ruff = [sys.executable, "-m", "ruff"]
    run(*ruff, "format", "--isolated", "--line-length=100", "--diff", tmp_path)
    run(*ruff, "check", "--isolated", "--select=E,F,B", "--line-length=100", tmp_path)


def test_models_serve_a_fastapi_route(tmp_path):
    with built(GRAPH, tmp_path) as build:
        models, app = build.package, FastAPI()

        @app.post("/search")
        def search(args: models.KgSearchArgs) -> list[models.Hit]:
            assert isinstance(args.filter, models.Span | None)
            assert args.order is models.Order.NEWEST
            return [models.Hit(path=args.root, score=1, children=[models.Hit(path="b", score=0, ticket="AB-1")])]

        client = TestClient(app)
        child = {"path": "b", "score": 0, "ticket": "AB-1", "children": []}
        assert client.post("/search", json={"root": "a"}).json() == [{"path": "a", "score": 1, "children": [child]}]

        def errors(**sent):
            response = client.post("/search", json={"root": "a", **sent})
            assert response.status_code == 422
            return [(error["loc"][1:], error["type"]) for error in response.json()["detail"]]

        assert errors(filter={"kind": "span", "start": 2, "end": 1}) == [(["filter", "span", "end"], "BAD_SPAN")]
        assert errors(limit="5", other=1) == [(["limit"], "int_type"), (["other"], "extra_forbidden")]
        assert [place for place, _ in errors(filter=None)] == [["filter"]]

        schemas = client.get("/openapi.json").json()["components"]["schemas"]
        assert schemas["Hit"]["properties"]["ticket"].keys() == {"type", "pattern", "title"}
        assert schemas["KgSearchArgs"]["properties"]["root"]["description"] == "Where to start."
        assert schemas["KgSearchArgs"]["properties"]["filter"]["discriminator"]["propertyName"] == "kind"


@pytest.mark.parametrize("preconditions", [False, True])
def test_preconditions_on_arguments_alone_are_an_option(preconditions, tmp_path):
    with built(GRAPH, tmp_path, options={"preconditions": preconditions}) as build:
        assert accepts(build.package.KgSearchArgs.model_validate, {"root": "sys.users"}) is not preconditions
        assert accepts(build.package.KgSearchArgs.model_validate, {"root": "users"})
        assert accepts(build.package.KgReindexArgs.model_validate, {"root": "users"})


def test_modules_that_import_each_other(tmp_path):
    author = define("Author", record(books=ir.Array(ir.Ref("Book"))), "people")
    book = define("Book", ir.Object((field("author", ir.Ref("Author"), required=False),)), "books")
    shelf = define("Shelf", ir.Array(ir.Ref("Book")), "shop", aliases=("ShelfInput",))
    with imported(tmp_path, "generated", emit(book, author, shelf).files) as models:
        value = {"books": [{"author": {"books": [{}]}}]}
        assert models.Author.model_validate(value).model_dump() == value
        assert models.__all__ == ["Author", "Book", "Shelf", "ShelfInput"]
        assert models.ShelfInput == list[models.Book]


KEYS = [
    "class", "_id", "id", "model_config", "model_dump_x", "model_name", "schema", "copy", "register", "Config", "self",
    "list", "str", "date", "dt", "Field", "Omittable", "Thing", "a-b", "a_b", "", "1st", "__proto__", "ﬁ", "fi", "é",
    "model_validator", 'say "hi"\n', "from", "from_",
]  # fmt: skip
NAMES = ["Thing", "Field", "Model", "Any", "class", "list", "len", "value", "runtime", "dt", "TypeAlias", "T"]
TEXT = '"""\\ \'{x}\' {0} \n\r\0\u2028 😀 # type: ignore \\'


@pytest.mark.filterwarnings("error")
def test_any_name_and_text_stays_what_it_is(tmp_path):
    notes = ir.Notes(description=TEXT, title=TEXT, examples=(ir.Json.of(TEXT),))
    day = ir.Array(ir.Temporal("date"))
    fields = [field(key, day, required=index % 2 == 0, notes=notes) for index, key in enumerate(KEYS)]
    fields.append(field("text", ir.Ref("Words"), required=False, default=ir.Json.of(TEXT)))
    text = ir.Get(ir.Var("value", ir.Sort("object")), "text", ir.Sort("string"), (), False, ir.Json.of(TEXT))
    test = ir.Call("ne", (text, ir.Const(ir.Json.of("{x}"), text.sort)), ir.Sort("boolean"))
    thing = ir.Checked(ir.Object(tuple(fields), "forbid"), (ir.Rule(test, TEXT, (TEXT, text), (TEXT,)),))
    words = ir.Literal(tuple(map(ir.Json.of, (TEXT, "{x}", "", "name"))), (TEXT, "{x}", "", "name"))
    output = emit(define("Words", words, notes=notes), *(define(name, thing, "class", notes=notes) for name in NAMES))

    value = {key: ["2024-01-01"] for key in KEYS}
    with imported(tmp_path, "generated", output.files) as models:
        for name in NAMES:
            model = getattr(models, "class_" if name == "class" else name)
            assert json.loads(model.model_validate(value).model_dump_json()) == {**value, "text": TEXT}
            assert model.model_json_schema()["properties"]["class"]["description"] == TEXT
            with pytest.raises(ValidationError) as caught:
                model.model_validate({**value, "text": "{x}"})
            assert [(e["type"], e["msg"], e["loc"]) for e in caught.value.errors()] == [(TEXT, TEXT + "{x}", (TEXT,))]
        assert (models.Model.__name__, models.Field.__name__) == ("Model", "Field")
        attributes = {info.alias or name: name for name, info in models.Thing.model_fields.items()}
    kept = {key: key for key in ("id", "date", "model_name", "a_b", "fi", "é", "from_")}
    assert attributes.items() >= {**kept, "copy": "copy_", "_id": "id_", "schema": "schema_", "a-b": "a_b_"}.items()
    check_python(tmp_path, "generated")


def test_a_field_is_found_in_the_first_of_its_places(tmp_path):
    found = ir.Field("total", "sum", ir.Integer(), lookup=(("sum",), ("totals", -1)))
    with imported(tmp_path, "generated", emit(define("Bill", ir.Object((found,)))).files) as models:
        assert models.Bill.model_validate({"totals": [1, 2]}).model_dump() == {"sum": 2}
        assert not accepts(models.Bill.model_validate, {"sum": "x", "totals": [1]})


def test_what_cannot_be_carried_accepts_more_and_is_reported(project, tmp_path):
    source = """
        type Point { x: int }
        type Path { points: set<Point>(max_length: 1) }
        type When { at: date | int  check at != 0 else ZERO }
    """
    with built(project.write("lossy.contract", source), tmp_path) as build:
        losses = [(loss.code, loss.subject) for loss in build.result.diagnostics]
        assert losses == [("loss/set", "Path.points"), ("loss/rule", "When")]
        assert accepts(build.package.Path.model_validate, {"points": [{"x": 1}, {"x": 1}, {"x": 2}]})
        assert accepts(build.package.When.model_validate, {"at": 0})
