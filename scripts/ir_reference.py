"""Writes docs/ir.md from the IR's classes, the table of operations and the corpus: `python -m scripts.ir_reference`."""

import ast
import inspect
import json
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Literal, get_args, get_origin

from contractc import ir
from contractc.api import formats
from contractc.rules.operations import CORE, OPERATIONS
from contractc.testing.corpus.types import entries

PAGE = Path(__file__).parents[1] / "docs" / "ir.md"
OPENING = """\
<!-- Written by `python -m scripts.ir_reference`. Change the definitions, and run it again. -->

# The IR

These are the nodes and operations that [an emitter](emitters.md) is given, as `contractc.api.ir` has them. A type
describes a set of JSON values. `contractc ir` prints a contract of your own in these terms.
"""
SPELLINGS = """\
## Spellings

Decimals, times, bytes and formats travel as strings. Here are some values for each, from
[the corpus](emitters.md#testing-against-the-corpus).
Where a pattern is exact, `formats.pattern(node)` gives it.

| Type | Pattern | Accepted | Refused |
|---|---|---|---|
"""
OPERATIONS_OPENING = """\
## Operations

Every emitter of rules prints the core ones, and is given any other only if it lists it. `*` is a value of any sort.
An operation has no answer for null where it needs a value, or where Python would raise. Its whole rule then fails.

| Operation | Core | Operands | Result |
|---|---|---|---|
"""


def row(*cells):
    return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |\n"


def node_row(kind):
    (tree,) = ast.parse(inspect.getsource(kind)).body
    attributes = []
    for statement, after in pairwise([*tree.body, None]):
        if isinstance(statement, ast.AnnAssign) and statement.target.id not in ("kind", "span", "sort"):
            annotation = kind.__annotations__[statement.target.id]
            choices = [f"`{one}`" for one in get_args(annotation) if get_origin(annotation) is Literal]
            words = f" ({', '.join(choices)})" if choices else ""
            words += f": {after.value.value}" if isinstance(after, ast.Expr) else ""
            attributes.append(f"`{statement.target.id}`{words}")
    return row(f"`{kind.__name__}`", ast.get_docstring(tree), "<br>".join(attributes))


def nodes(title, *kinds):
    return f"## {title}\n\n| Node | Meaning | Attributes |\n|---|---|---|\n" + "".join(map(node_row, kinds))


def some(texts, room=90):
    return [text for text, used in zip(texts, accumulate(map(len, texts)), strict=True) if used <= room]


def spelling_rows():
    plain = [ir.Decimal(), ir.Url(), *(ir.String(format=name) for name in get_args(ir.Format))]
    plain += map(ir.Temporal, get_args(ir.Temporal.__annotations__["unit"]))
    plain += map(ir.Bytes, get_args(ir.Bytes.__annotations__["encoding"])[1:])
    by_type = {entry.type: entry for entry in entries()}
    for node in plain:
        name = getattr(node, "format", None) or getattr(node, "unit", None) or getattr(node, "encoding", None)
        sides = (
            some([f"`{json.dumps(value)}`" for value in values if isinstance(value, str)])
            for values in (by_type[node].valid, by_type[node].invalid)
        )
        title = f"`{type(node).__name__}`" + (f" `{name}`" if name else "")
        yield row(title, "Yes" if formats.pattern(node) else "No", *map(" ".join, sides))


def page():
    operations = (
        row(f"`{name}`", "Yes" * (name in CORE), one.signature.takes.replace("*", "`*`"), one.summary)
        for name, one in OPERATIONS.items()
    )
    return "\n".join(
        [
            OPENING,
            nodes("Types", *get_args(ir.Type), ir.Field, ir.Bound, ir.Tag, ir.Pattern),
            SPELLINGS + "".join(spelling_rows()),
            nodes("Rules and expressions", ir.Rule, ir.Step, ir.Sort, *get_args(ir.Expr)),
            nodes("Functions", ir.Function, *get_args(ir.Statement)),
            OPERATIONS_OPENING + "".join(operations),
        ]
    )


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
