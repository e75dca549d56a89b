"""The helpers that generated code may call, kept as TypeScript files in this folder."""

import re
from functools import cache
from importlib.resources import files

from contractc.api import Helpers

GLOBAL_TYPES = frozenset({"NoInfer", "NonNullable", "PropertyKey", "Record", "URL"})
"""The built-in types that the helpers name, which nothing beside them may hide."""
REGISTRY_NAMES = frozenset(
    {"Iterable", "Parameters", "Pick", "Promise", "PromiseLike", "ReturnType", "Set"}
    | {"ToolParts", "parseToolPart", "toolCalled", "toolShapes", "toolSpellings"}
)
"""The same for tools, and what `registry` declares for itself."""
REGISTRY_HELPERS = frozenset(
    {"hasKey", "ownValue", "parseWith", "partialArgs", "unknownTool"}
    | {"type ParseOutcome", "type PartialValue", "type Tool"}
)
"""What `registry` uses."""

_TOPICS = ("checks", "numbers", "text", "network", "time", "structure", "rules")
_PROGRAM_TOPICS = ("data", "strings", "arithmetic", "calendar", "parsing", "steps")
_PROGRAM_GLOBALS = frozenset({"Promise", "RegExp"})


@cache
def helpers(*, tools: bool = False, renamed: tuple[tuple[str, str], ...] = ()) -> Helpers:
    """Those for tools are apart, so that their names are free in a contract with none."""
    sources = {topic: _read(topic) for topic in _TOPICS + _PROGRAM_TOPICS + ("tools", "calls") * tools}
    for old, new in renamed:
        for topic in (*_PROGRAM_TOPICS, "text" if old in _PROGRAM_GLOBALS else "rules"):
            sources[topic] = re.sub(rf"(?:(?<![.\w])|(?<=\.\.\.)){old}\b", new, sources[topic])
    return Helpers(*sources.values())


@cache
def yielding_names() -> frozenset[str]:
    """Those that give way to a type of the same name. To the rest, the type gives way."""
    return Helpers(*map(_read, _PROGRAM_TOPICS)).names | {"Refusal", "writeDuration"}


def renamings(taken: set[str]) -> dict[str, str]:
    """Other names for whatever the helpers declare or use that a contract's own names would hide."""
    found = {name: f"globalThis.{name}" for name in sorted(taken & {*_PROGRAM_GLOBALS, "Set"})}
    for name in sorted(taken & yielding_names()):
        found[name] = f"{name}_"
        while found[name] in taken:
            found[name] += "_"
    return found


def registry() -> str:
    """The types and functions that follow the constant `tools`."""
    return _read("registry").split("\n\n", 2)[2].rstrip()


def _read(topic: str) -> str:
    return (files(__name__) / f"{topic}.ts").read_text(encoding="utf-8")
