"""Semantic types: values with a name and a format, which Pydantic validates and every target carries by name.

    from contractc.semantic import LtreePath, Semantic

    TicketKey = Annotated[str, Field(pattern=r"^[A-Z]+-[0-9]+$"), Semantic("TicketKey")]

Backends import this, so it needs nothing but the standard library. Contract files take their built-in semantic types
from here too, which is what makes the two the same.
"""

import sys
from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeAlias

__all__ = ["FilePath", "JsonObject", "LtreePath", "ModuleRef", "ResourceId", "Semantic", "Semver", "Unknown", "Uuid"]


class Semantic:
    """Inside `Annotated`, names everything before it as a semantic type."""

    def __init__(self, name: str) -> None:
        if not (isinstance(name, str) and name.isidentifier()):
            raise ValueError(f"A semantic type's name is an identifier, not {name!r}.")
        self.name = name
        self.module: str = sys._getframe(1).f_globals.get("__name__", "__main__")

    def __repr__(self) -> str:
        return f"Semantic({self.name!r})"

    def __get_pydantic_core_schema__(self, source: Any, handler: Callable[[Any], Mapping[str, Any]]) -> Any:
        schema = handler(source)
        return {**schema, "metadata": {**schema.get("metadata", {}), "contractc_semantic": (self, dict(schema))}}


class _Matching:
    """A pattern for the linear-time engine, whichever one the model prefers."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def __repr__(self) -> str:
        return f"Matching({self.pattern!r})"

    def __get_pydantic_core_schema__(self, source: Any, handler: Callable[[Any], Mapping[str, Any]]) -> Any:
        return {**handler(source), "pattern": self.pattern, "regex_engine": "rust-regex"}


# No text can be split among a pattern's parts in more than a few ways, so backtracking engines take linear time too.
_LABEL = "[A-Za-z0-9_-]+"
_DOTTED = r"[A-Za-z_][A-Za-z0-9_]*(\.[A-Za-z_][A-Za-z0-9_]*)*"
_COUNT = "(0|[1-9][0-9]*)"
_STAGE = "(0|[1-9][0-9]*|[0-9]*[A-Za-z-][0-9A-Za-z-]*)"
_VERSION = rf"{_COUNT}\.{_COUNT}\.{_COUNT}(-{_STAGE}(\.{_STAGE})*)?(\+[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?"
_HEX = "-".join(f"[0-9a-fA-F]{{{digits}}}" for digits in (8, 4, 4, 4, 12))

LtreePath: TypeAlias = Annotated[str, _Matching(rf"^{_LABEL}(\.{_LABEL})*$"), Semantic("LtreePath")]
"""Labels of ASCII letters, digits, `_` and `-`, joined by dots, as in PostgreSQL's ltree."""

ResourceId: TypeAlias = Annotated[str, _Matching("^[A-Za-z0-9][A-Za-z0-9_.:/-]*$"), Semantic("ResourceId")]
"""An ASCII letter or digit, then any of those, `_`, `.`, `:`, `/` and `-`."""

ModuleRef: TypeAlias = Annotated[str, _Matching(f"^{_DOTTED}(:{_DOTTED})?$"), Semantic("ModuleRef")]
"""A dotted module name in ASCII, and optionally `:` and a dotted name inside it."""

Uuid: TypeAlias = Annotated[str, _Matching(f"^{_HEX}$"), Semantic("Uuid")]
"""A UUID of any version, with its hyphens, in either letter case."""

Semver: TypeAlias = Annotated[str, _Matching(f"^{_VERSION}$"), Semantic("Semver")]
"""A version by Semantic Versioning 2.0.0, with no `v` before it."""

FilePath: TypeAlias = Annotated[str, _Matching(r"^[^\x00-\x1f\x7f]+$"), Semantic("FilePath")]
"""A path on any system: some text with no ASCII control character. It need not exist, and may hold `..`."""

JsonObject: TypeAlias = Annotated[dict[str, Any], Semantic("JsonObject")]
"""A JSON object with any keys and values."""

Unknown: TypeAlias = Annotated[Any, Semantic("Unknown")]
"""Any JSON value."""
