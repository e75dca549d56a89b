"""What each provider takes, by its documentation and SDK as of December 2026. No live API was called.

One refused schema fails a whole request, so a keyword that a provider does not list counts as refused.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from contractc_emitters.jsonschema.names import TOOL_NAMES, Spelling

Name: TypeAlias = Literal["mcp", "openai", "openai-responses", "anthropic", "gemini"]

Measure: TypeAlias = Literal[
    "tools", "properties", "levels of nesting", "enum values", "characters in names and values",
    "characters in an enum of over 250 values", "optional parameters", "parameters with a union type",
]  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class Subset:
    """A part of JSON Schema. All have `type`, `enum`, `anyOf`, `$ref`, `description` and the structural keywords."""

    label: str
    keywords: frozenset[str]
    formats: frozenset[str] | None = None
    """None for any."""
    strict: bool = False
    """Whether objects are closed, and every value has a type."""
    all_required: bool = False
    recursion: Literal["any", "optional properties", "none"] = "any"
    boolean_enums: bool = True
    largest_min_items: int | None = None
    largest_repeat: int | None = None
    """In a pattern's `{n,m}`. Anthropic refuses "large" ones and gives no figure."""
    per_schema: Mapping[Measure, int] = field(default_factory=dict)
    per_request: Mapping[Measure, int] = field(default_factory=dict)
    doubtful_in_enums: str = ""
    """Characters that users report it to refuse there, of which its documentation says nothing."""


@dataclass(frozen=True, kw_only=True)
class Dialect:
    label: str
    names: Spelling
    keys: Spelling | None = None
    """Of properties; None for any."""
    subset: Subset | None = None
    """A strict one can be turned off; any other always applies."""
    strict_by_default: bool = False
    doubtful_past: int | None = None
    """How many tools users report it to take, of which its documentation says nothing."""


_FORMATS = frozenset({"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"})
_RANGES = frozenset({"minimum", "maximum", "minItems", "maxItems"})

_OPENAI = Dialect(
    label="OpenAI",
    names=TOOL_NAMES["openai"],
    strict_by_default=True,
    doubtful_past=128,
    subset=Subset(
        label="OpenAI's strict mode",
        keywords=_RANGES | {"exclusiveMinimum", "exclusiveMaximum", "multipleOf", "pattern", "format"},
        formats=_FORMATS,
        strict=True,
        all_required=True,
        doubtful_in_enums='"\n',
        per_schema={
            "properties": 5000,
            "levels of nesting": 10,
            "enum values": 1000,
            "characters in names and values": 120_000,
            "characters in an enum of over 250 values": 15_000,
        },
    ),
)

DIALECTS: Mapping[Name, Dialect] = {
    "mcp": Dialect(label="MCP", names=TOOL_NAMES["mcp"]),
    "openai": _OPENAI,
    "openai-responses": _OPENAI,
    "anthropic": Dialect(
        label="Anthropic",
        names=TOOL_NAMES["anthropic"],
        keys=Spelling(".-", 64),
        subset=Subset(
            label="Anthropic's strict mode",
            keywords=frozenset({"minItems", "pattern", "format", "default"}),
            formats=_FORMATS | {"uri"},
            strict=True,
            recursion="none",
            largest_min_items=1,
            largest_repeat=100,
            per_request={"tools": 20, "optional parameters": 24, "parameters with a union type": 16},
        ),
    ),
    "gemini": Dialect(
        label="Gemini",
        names=TOOL_NAMES["gemini"],
        subset=Subset(
            label="Gemini",
            keywords=_RANGES | {"prefixItems", "format"},
            recursion="optional properties",
            boolean_enums=False,
            per_schema={"levels of nesting": 32},
            per_request={"tools": 512},
        ),
    ),
}
