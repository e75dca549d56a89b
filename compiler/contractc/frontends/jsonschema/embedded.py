"""One schema that stands alone: in a list of tools, or where Python has only a schema to offer."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from contractc import ir
from contractc.frontends.jsonschema import settling
from contractc.frontends.jsonschema.documents import Documents, Place
from contractc.frontends.jsonschema.graph import Graph
from contractc.frontends.jsonschema.lowering import Lowering
from contractc.ir.drafts import Draft


@dataclass(frozen=True, slots=True)
class Embedded:
    type: ir.Type
    gaps: list[ir.Gap]
    drafts: list[Draft]
    """All that it refers to. The same schema under the same name gives the same ids."""


def embedded(
    place: Place,
    name: str,
    view: ir.View,
    views: Sequence[ir.View],
    *,
    tool: str | None = None,
    needs_zones: bool = True,
) -> Embedded:
    """For a `tool`, the input view is of its arguments, and what is called `name` is a part of it."""
    documents = Documents()
    graph = Graph(documents)
    lowering, schema = Lowering(graph, needs_zones=needs_zones), graph.schema(documents.add(place))
    if tool and view == "input" and "map" not in schema.kinds:
        raise place.fault("a tool's arguments must be an object.")
    if tool:  # Its title is one that a framework made up, such as `searchArguments`.
        schema.place = replace(place, value={k: v for k, v in schema.written.items() if k != "title"} or place.value)
    with within_stack(place):
        type_ = lowering.record(schema, name) if tool and view == "input" else lowering.type([schema], name)
        lowering.finish()
        definitions = settling.settled(lowering.definitions, [type_])
    if tool and isinstance(type_, ir.Ref) and (top := definitions[type_.id]).name == name:
        definitions[type_.id] = replace(top, origin=f"{top.origin}[{tool}]", tool=tool, notes=ir.NO_NOTES)
    contract = ir.Contract(tuple(definitions.values()))
    type_ = ir.transform(type_, lambda node: settling.tagged(node, contract))
    text = json.dumps([place.document.module, name, tool, place.value])
    prefix = f"schema:{hashlib.sha256(text.encode()).hexdigest()[:16]}:"
    drafts = settling.drafts_of(definitions, [(id_, view) for id_ in ir.references(type_)], prefix, views)
    drafts = [draft._replace(user=name) for draft in drafts]
    return Embedded(settling.in_view(type_, prefix, view), lowering.gaps, drafts)


@contextmanager
def within_stack(place: Place) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise place.fault("its schemas and references nest too deeply.", code="limit/depth") from None
