"""The commands, with an app among the sources."""

import json

import jsonschema_rs
import pytest

import contractc
from contractc.commands.catalog import Catalog
from tests.support.runtimes import ROOT

NOTES = (ROOT / "tests/support/notes_api.py").read_text("utf-8")


@pytest.fixture
def notes(project):
    project.write("notes.py", NOTES)
    project.write("contractc.toml", 'sources = ["notes:app"]\n[emit.jsonschema]\nout = "out"')
    return project


def test_the_summary_counts_routes_but_not_their_parts(notes):
    notes.write("tools.py", "import contractc\n@contractc.tool\ndef ping(n: int) -> int: ...")
    summary = notes.run("compile", "notes:app", "tools").stderr.splitlines()[-1]
    assert summary == "Compiled 11 types, 1 tool and 31 routes; 1 loss."
    assert notes.run("graph", "notes:app", "tools").stdout == "ping\n"
    assert "ping" in notes.run("lint", "notes:app", "tools").stdout


def test_show_prints_a_route(notes):
    assert "listNotes route GET /notes/: List the notes that match." in " ".join(notes.run("show").stdout.split())
    request = json.loads(notes.run("show", "update_note").stdout)
    assert (request["x-route"]["method"], request["x-route"]["path"]) == ("PATCH", "/notes/{id}")
    assert (list(request["properties"]), request["required"]) == (["path", "query", "body"], ["path", "body"])
    reply = json.loads(notes.run("show", "readNote", "--view", "output").stdout)
    assert reply["required"] == ["id", "title", "created"]
    assert list(json.loads(notes.run("show", "updateNote.query").stdout)["properties"]) == ["dry-run"]


def test_every_route_has_examples_that_fit_its_schemas(notes):
    catalog = Catalog(root=notes.root)
    names = [row["name"] for row in catalog.list_contracts() if row["kind"] == "route"]
    assert len(names) == 31
    for name in names:
        for view in ("input", "output"):
            jsonschema_rs.validate(catalog.get_schema(name, view), catalog.example(name, view))
    verdict = catalog.validate("PATCH /notes/{id}", {"path": {"id": 1}, "body": {"title": ""}})
    assert [issue["path"] for issue in verdict["issues"]] == [["body", "title"]]


def test_json_schema_has_each_part_and_says_where_the_others_are(notes):
    files = contractc.compile("notes:app", emit="jsonschema", root=notes.root).files["jsonschema"]
    schemas = {name: json.loads(text) for name, text in files.items()}
    assert "ListNotesQuery.json" not in schemas
    query = jsonschema_rs.validator_for(schemas["routes/listNotes.query.json"])
    assert [query.is_valid({"limit": limit}) for limit in (0, 1, 50, 51)] == [False, True, True, False]
    assert schemas["routes/upload.reply.json"]["x-route"] == {
        "name": "upload",
        "method": "POST",
        "path": "/upload",
        "body": {"required": True, "encoding": "multipart", "schema": "upload.body"},
        "replies": {
            "200": {"encoding": "json", "schema": "upload.reply"},
            "422": {"encoding": "json", "schema": "HTTPValidationError"},
            "default": {"encoding": "json", "schema": "HTTPError"},
        },
    }


def test_a_declared_reply_with_no_name_has_a_file(project):
    code = "import fastapi\napp = fastapi.FastAPI()\n@app.get('/', responses={409: {'model': list[int]}})\ndef a(): ..."
    project.write("api.py", code)
    result = contractc.compile("api:app", emit="jsonschema", options={"jsonschema": {"bundle": True}})
    table = json.loads(result.files["jsonschema"]["schemas.json"])["$defs"]
    assert table[table["a.reply"]["x-route"]["replies"]["409"]["schema"]]["items"] == {"type": "integer"}


def test_a_changed_route_is_drift_and_its_module_is_an_input(notes):
    assert notes.run("compile", "--depfile", "out.d").status == notes.run("check").status == 0
    assert "notes.py" in (notes.root / "out.d").read_text()
    notes.write("notes.py", NOTES.replace("le=50", "le=60"))
    stale = notes.run("check", "--diagnostics", "json").diagnostics
    assert [found["file"] for found in stale if found["severity"] == "error"] == ["out/routes/listNotes.query.json"]
