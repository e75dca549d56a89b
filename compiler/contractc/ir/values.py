"""The small values that types, rules and definitions are made of."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

View: TypeAlias = Literal["input", "output"]
"""`input` is what a model accepts; `output` is what it sends."""

Path: TypeAlias = tuple[str | int, ...]
"""Keys and indexes that lead into a JSON value. A negative index counts from the end."""

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode
# The commonest defaults, for which `json` is slow to start up.
_WORDS = {None: "null", True: "true", False: "false"}
_MEANINGS = {word: value for value, word in _WORDS.items()}


@dataclass(frozen=True, slots=True)
class Json:
    """A JSON value, held as text so that it is hashable and `1`, `true` and `1.0` stay apart."""

    text: str

    @classmethod
    def of(cls, value: object) -> "Json":
        """Raises ValueError or TypeError for a value that JSON cannot hold."""
        return cls(_WORDS[value] if value is None or value is True or value is False else _encode(value))

    @property
    def value(self) -> Any:
        return _MEANINGS[self.text] if self.text in _MEANINGS else json.loads(self.text)


@dataclass(frozen=True, slots=True)
class Span:
    """A place in a source file, counted from 1. Generated files never mention one."""

    file: str
    line: int
    column: int = 1
    end: tuple[int, int] | None = field(default=None, compare=False, repr=False, metadata={"saved": False})
    """The line and column just after it, if they are known. They are for editors, and a saved IR has none."""


@dataclass(frozen=True, slots=True)
class Notes:
    """What the author wrote for readers. None of it affects a verdict."""

    description: str = ""
    title: str = ""
    examples: tuple[Json, ...] = ()
    deprecated: str | None = None
    """The reason, which may be empty; None when not deprecated."""
    hidden: bool = False
    """Whether a field is kept out of the schemas that people and language models read."""
    keywords: Json | None = None
    """An object of further JSON Schema keywords, as written. They go on top of those that the type gives."""
    without: tuple[str, ...] = ()
    """JSON Schema keywords that the author took out."""


NO_NOTES = Notes()


@dataclass(frozen=True, slots=True)
class Pattern:
    """A regular expression as its author wrote it. Print it with `contractc.api.patterns`; never paste it."""

    source: str
    syntax: Literal["rust", "python"] = "rust"
    flags: str = ""
    """Letters from `aimsx`, sorted, for flags that were given beside the source."""
    anchor: Literal["none", "start", "both"] = "none"
    """How it is applied: as by `re.search`, `re.match` or `re.fullmatch`."""
