"""Tool definitions for model providers."""

import json
from collections import Counter
from typing import Any

from contractc import api
from contractc.api import ir
from contractc_emitters.jsonschema.documents import tool_schema
from contractc_emitters.jsonschema.keywords import Schema
from contractc_emitters.jsonschema.names import with_legal_keys
from contractc_emitters.jsonschema.walking import LOGIC, every, without
from contractc_emitters.jsonschema.words import described, tool_description
from contractc_emitters.tools.dialects import DIALECTS, Measure, Name, Subset
from contractc_emitters.tools.sizes import excess, measure
from contractc_emitters.tools.subset import Lowering, NotStrict, Place, logic_loss


class Request:
    """The tools of one file, which are taken to be sent together."""

    def __init__(self, contract: ir.Contract, name: Name, *, strict: bool) -> None:
        self.contract, self.name, self.dialect, self.strict = contract, name, DIALECTS[name], strict
        self.spent: Counter[Measure] = Counter()
        self.diagnostics: list[api.Diagnostic] = []

    def add(self, tool: ir.Tool, name: str) -> tuple[dict[str, Any], Schema]:
        """A tool's definition, and its schema with the marks that lead back to the real arguments."""
        description, losses = tool_description(tool)
        self.diagnostics += losses
        schema, strict = self._arguments(tool)
        if schema.get("description") == tool.notes.description:
            del schema["description"]
        if self.dialect.keys:
            schema = with_legal_keys(schema, self.dialect.keys)
        head = {"name": name, "description": description} if description else {"name": name}
        return self._envelope(head, described({"properties": {}} | schema), strict), schema

    def _envelope(self, head: dict[str, str], schema: Schema, strict: bool) -> dict[str, Any]:
        match self.name:
            case "openai":
                return {"type": "function", "function": {**head, "parameters": schema, "strict": strict}}
            case "openai-responses":
                return {"type": "function", **head, "parameters": schema, "strict": strict}
            case "anthropic":
                return {**head, "input_schema": schema} | ({"strict": True} if strict else {})
        return {**head, "parametersJsonSchema": schema}

    def _arguments(self, tool: ir.Tool) -> tuple[Schema, bool]:
        subset = self.dialect.subset
        if subset and (self.strict or not subset.strict):
            try:
                return self._within(subset, tool), subset.strict
            except NotStrict as reason:
                self._warn("not-strict", f"Emitted without {subset.label}, because {reason}.", tool)
        schema, losses = self._source(tool, inline=True)
        self.diagnostics += losses
        if schema.keys() & LOGIC:  # Refused at the root even so.
            self.diagnostics.append(logic_loss(self.dialect.label, schema, Place(tool)))
        return without(schema, *LOGIC), False

    def _within(self, subset: Subset, tool: ir.Tool) -> Schema:
        # Inlining repeats a shared type, so a schema that is too large may fit with references.
        for inline in (True, False):
            source, losses = self._source(tool, inline=inline)
            lowering = Lowering(self.contract, tool, source, subset)
            sizes = measure(schema := lowering.run())
            if not (too_large := excess(sizes, subset.per_schema)):
                break
        too_many = excess(self.spent + sizes, subset.per_request)
        if too_large or too_many:
            reason = f"its arguments have {too_large}" if too_large else f"with it a request would have {too_many}"
            if subset.strict:
                raise NotStrict(reason)
            self._warn("limit", f"{subset.label} may refuse this tool, because {reason}.", tool)
        values = (value for each in every(schema) for value in each.get("enum", ()) if isinstance(value, str))
        if odd := next((value for value in values if not set(value).isdisjoint(subset.doubtful_in_enums)), None):
            message = f"{subset.label} is reported to refuse the quote or line feed in the choice {json.dumps(odd)}. "
            self._warn("limit", message + "If it does, respell the choice or set `strict = false`.", tool)
        self.spent += sizes
        self.diagnostics += losses + lowering.losses
        return schema

    def _source(self, tool: ir.Tool, *, inline: bool) -> tuple[Schema, list[api.Diagnostic]]:
        return tool_schema(self.contract, tool.args, tool, "formats", inline=inline)

    def _warn(self, kind: str, message: str, tool: ir.Tool) -> None:
        self.diagnostics.append(api.Diagnostic(f"tools/{kind}", message, subject=tool.full_name, span=tool.span))
