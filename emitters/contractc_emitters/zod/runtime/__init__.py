"""The helpers that generated code may call, kept as TypeScript files in this folder."""

from functools import cache
from importlib.resources import files

from contractc.api import Helpers

GLOBAL_TYPES = frozenset({"NoInfer", "NonNullable", "PropertyKey", "Record", "URL"})
"""The built-in types that the helpers name, which nothing beside them may hide."""
REGISTRY_NAMES = frozenset(
    {"Iterable", "Parameters", "Pick", "Promise", "PromiseLike", "Set", "ToolParts", "parseToolPart", "toolCalled"}
)
"""The same for tools, and what `registry` declares for itself."""
REGISTRY_HELPERS = frozenset({"hasKey", "parseWith", "refusal", "type ParseOutcome", "type Tool"})
"""What `registry` uses."""

_TOPICS = ("checks", "numbers", "text", "network", "time", "structure", "rules")


@cache
def helpers(*, tools: bool = False) -> Helpers:
    """Those for tools are apart, so that their names are free in a contract with none."""
    return Helpers(*map(_read, _TOPICS + ("tools",) * tools))


def registry() -> str:
    """The types and functions that follow the constant `tools`."""
    return _read("registry").split("\n\n", 2)[2].rstrip()


def _read(topic: str) -> str:
    return (files(__name__) / f"{topic}.ts").read_text(encoding="utf-8")
