"""What translating one definition, or one part of a tool or a route, needs and finds."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple
from urllib.parse import quote

from contractc import api
from contractc.api import ir
from contractc_emitters.jsonschema.compact import LONGEST_GUARD, Style, shortened
from contractc_emitters.jsonschema.keywords import Schema, ordered

ELSEWHERE = "Check it where the value is used, or with the `zod` or `python` target."


def pointer(name: str) -> str:
    return "#/$defs/" + quote(name)


class Translation(NamedTuple):
    """A schema in which nothing was lost, with what it refers to."""

    node: ir.Type
    schema: Schema
    definitions: dict[str, ir.Definition]
    formats: dict[str, Schema]


@dataclass
class Context:
    contract: ir.Contract
    owner: ir.Definition | ir.Tool | ir.Route | None
    style: Style = "exact"
    known: dict[int, Translation] = field(default_factory=dict)
    """By the `id` of a field's type. Most recur, so the contexts of one contract and style may share this."""
    member: ir.Field | None = None
    """The field being translated."""
    definitions: dict[str, ir.Definition] = field(default_factory=dict)
    formats: dict[str, Schema] = field(default_factory=dict)
    losses: list[api.Diagnostic] = field(default_factory=list)

    def refer(self, ref: ir.Ref) -> Schema:
        definition = self.contract.by_id[ref.id]
        self.definitions[definition.name] = definition
        return {"$ref": pointer(definition.name)}

    def format(self, name: str, description: str, keywords: Schema) -> Schema:
        """Keep a long pattern out of the reader's way, under `$defs`. The name has a hyphen, as no type's does."""
        if self.style != "exact":
            short = shortened(name, keywords, self.style)
            if short.lost:
                self.shorten(short.lost)
            return ordered({"type": "string", **short.keywords, **in_words(description)})
        self.formats[name] = ordered({"description": description, "type": "string", **keywords})
        return {"$ref": pointer(name)}

    def guard(self, lookaheads: str, what: str) -> Schema:
        """A pattern for limits that are also given in words."""
        if self.style != "exact" and len(lookaheads) > LONGEST_GUARD[self.style]:
            self.shorten(what)
            return {}
        return {"pattern": f"^{lookaheads}"} if lookaheads else {}

    def shorten(self, what: str) -> None:
        self.lose("compact", f"{what} without a long pattern, so words stand in for one")

    def lose(self, kind: str, what: str, way_out: str = ELSEWHERE, rule: ir.Rule | None = None) -> None:
        """Report a loss. `what` completes "JSON Schema cannot check"."""
        self.report(kind, f"JSON Schema cannot check {what}. {way_out}", rule.span if rule else None, rule)

    def report(self, kind: str, message: str, span: ir.Span | None, rule: ir.Rule | None = None) -> None:
        loss = self._placed(kind, message, rule)
        self.losses.append(replace(loss, span=span) if span else loss)

    def tell(self, kind: str, message: str, severity: Literal["warning", "note"]) -> None:
        """Report something that is no loss."""
        self.losses.append(replace(self._placed(kind, message), code=f"jsonschema/{kind}", severity=severity))

    def _placed(self, kind: str, message: str, rule: ir.Rule | None = None) -> api.Diagnostic:
        if self.owner is None:
            return api.Diagnostic(f"loss/{kind}", message)
        return api.loss(kind, message, self.owner, self.member, rule=rule)


def in_words(*constraints: str) -> Schema:
    """The annotation for constraints that no keyword states plainly."""
    return {"x-constraints": list(constraints)} if constraints else {}
