"""A schema says in words that a step may take other spellings."""

from contractc import ir
from contractc.commands.catalog.entries import Entry
from contractc.commands.catalog.schemas import schema_of
from contractc.driver import plugins
from contractc.settings import Settings, Target
from tests.rules.vectors import PROGRAMS, contract


def test_a_step_is_described_where_it_runs(tmp_path):
    job = plugins.prepare(Target("jsonschema"), Settings(root=tmp_path))
    form, span = (
        schema_of(Entry(name, {"input": ir.Ref(name)}), "input", contract(PROGRAMS), job) for name in ("Form", "Span")
    )
    assert "`blank_to_none`" in form["properties"]["day"]["description"]
    assert "description" not in form
    assert "other spellings" in span["description"]
