"""The helpers that generated code may call, kept as TypeScript files in this folder."""

from functools import cache
from importlib.resources import files

from contractc.api import Helpers

GLOBAL_TYPES = frozenset({"NoInfer", "NonNullable", "PropertyKey", "Record", "URL"})
"""The built-in types that the helpers name, which nothing beside them may hide."""

_TOPICS = ("checks", "numbers", "text", "network", "time", "structure", "rules")


@cache
def helpers() -> Helpers:
    return Helpers(*((files(__name__) / f"{topic}.ts").read_text(encoding="utf-8") for topic in _TOPICS))
