"""What a schema says for readers."""

from collections.abc import Sequence

from contractc import ir
from contractc.frontends.jsonschema import keywords
from contractc.frontends.jsonschema.graph import Schema
from contractc.frontends.jsonschema.scalars import FORMATS
from contractc.ir.tools import pascal_case


def notes_of(schemas: Sequence[Schema], name: str) -> ir.Notes:
    """Where several say something of one value, the last wins. A title that only repeats the name says nothing."""
    written = {keyword: value for schema in schemas for keyword, value in schema.written.items()}
    kept = {key: value for key, value in written.items() if key in keywords.KEPT or key.startswith("x-")}
    if "format" in written and written["format"] not in FORMATS:
        kept["format"] = written["format"]
    examples, title = written.get("examples"), written.get("title", "")
    return ir.Notes(
        description=written.get("description", "").strip(),
        title="" if pascal_case(title).lower() == pascal_case(name).lower() else title,
        examples=tuple(map(ir.Json.of, examples)) if isinstance(examples, list) else (),
        deprecated="" if written.get("deprecated") is True else None,
        keywords=ir.Json.of(kept) if kept else None,
    )


def default_of(schemas: Sequence[Schema]) -> ir.Json | None:
    """`settling` checks that it is safe to fill in."""
    return next((ir.Json.of(each.written["default"]) for each in reversed(schemas) if "default" in each.written), None)
