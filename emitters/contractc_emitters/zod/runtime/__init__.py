"""The helpers that generated code may call, kept as TypeScript files in this folder."""

import re
from functools import cache
from importlib.resources import files

from contractc.api import Helpers
from contractc_emitters.zod import syntax

GLOBAL_TYPES = frozenset({"NoInfer", "NonNullable", "PropertyKey", "Record", "ReturnType", "URL"})
"""The built-in types that the helpers name, which nothing beside them may hide."""
REGISTRY_NAMES = frozenset(
    {"Iterable", "Parameters", "Pick", "Promise", "PromiseLike", "Set"}
    | {"ToolParts", "parseToolPart", "toolCalled", "toolShapes", "toolSpellings"}
)
"""The same for tools, and what `registry` declares for itself."""
REGISTRY_HELPERS = frozenset(
    {"hasKey", "ownValue", "parseWith", "partialArgs", "unknownTool"}
    | {"type ParseOutcome", "type PartialValue", "type Tool"}
)
"""What `registry` uses."""
HTTP_GLOBALS = frozenset(
    {"AbortSignal", "ArrayBuffer", "ArrayBufferView", "AsyncGenerator", "AsyncIterable", "Blob", "DataTag", "Error"}
    | {"Exclude", "Extract", "Headers", "Lowercase", "Map", "Partial", "Promise", "PromiseLike", "ReadableStream"}
    | {"RequestInit", "Response", "ReturnType", "Uint8Array"}
)
"""The types that the client names and does not declare."""
CLIENT_HELPERS = frozenset(
    {"bindRoutes", "type ClientOptions", "type RouteArgs", "type RouteData", "type RouteResult", "type RoutesClient"}
    | {"type SharedHeaders", "type SharedNames"}
)
"""What `http/registry` uses."""

_TOPICS = ("checks", "numbers", "text", "network", "time", "structure", "unions", "judging", "rules")
_PROGRAM_TOPICS = ("data", "strings", "arithmetic", "calendar", "parsing", "patterns", "steps")
_HTTP_TOPICS = tuple(
    f"http/{topic}"
    for topic in ("client", "results", "calling", "parameters", "bodies", "replies", "rejections", "queries")
)
_PROGRAM_GLOBALS = frozenset({"Promise", "RegExp"})


@cache
def helpers(
    layers: tuple[str, ...], *, tools: bool = False, routes: bool = False, renamed: tuple[tuple[str, str], ...] = ()
) -> Helpers:
    """Those for tools and for routes are apart, so that their names are free in a contract with none."""
    callers = ("tools",) * tools + ("issues",) * (tools or routes) + ("calls",) * tools + _HTTP_TOPICS * routes
    sources = {topic: _read(topic) for topic in ("payloads", *layers, *_TOPICS, *_PROGRAM_TOPICS, *callers)}
    for old, new in renamed:
        # Elsewhere, a name in lower case is that of a variable.
        for topic in sources if old[0].isupper() else (*_PROGRAM_TOPICS, "rules"):
            sources[topic] = syntax.renamed(sources[topic], old, new)
    return Helpers(*sources.values())


@cache
def yielding_names() -> frozenset[str]:
    """Those that give way to a type of the same name. To the rest, the type gives way."""
    return Helpers(*map(_read, _PROGRAM_TOPICS)).names | {"Refusal", "writeDuration"}


@cache
def named_patterns() -> dict[str, str]:
    """The names of the patterns that are too long to read in place, by their literals."""
    return {literal: name for name, literal in re.findall(r"^export const (\w+) =\s+(/.*);$", _read("patterns"), re.M)}


def renamings(taken: set[str]) -> dict[str, str]:
    """Other names for whatever the helpers declare or use that a contract's own names would hide."""
    found = {name: f"globalThis.{name}" for name in sorted(taken & {*_PROGRAM_GLOBALS, "Set"})}
    for name in sorted(taken & yielding_names()):
        found[name] = f"{name}_"
        while found[name] in taken:
            found[name] += "_"
    return found


def registry(topic: str = "registry") -> str:
    """The types and functions that follow the constant `tools`, or in `http/registry` the constant `routes`."""
    return _read(topic).split("\n\n", 2)[2].rstrip()


def _read(topic: str) -> str:
    return (files(__name__) / f"{topic}.ts").read_text(encoding="utf-8")
