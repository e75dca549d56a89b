"""The helpers that generated code may call, kept as TypeScript files in this folder."""

from functools import cache
from importlib.resources import files

from contractc.api import Helpers

_TOPICS = ("checks", "numbers", "text", "network", "time", "structure", "rules")


@cache
def helpers() -> Helpers:
    return Helpers(*((files(__name__) / f"{topic}.ts").read_text(encoding="utf-8") for topic in _TOPICS))
