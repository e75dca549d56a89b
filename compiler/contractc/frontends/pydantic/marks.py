"""Finding the mark that `contractc.semantic.Semantic` leaves on a node."""

import sys
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache

from contractc.frontends.pydantic.schemas import schema_of
from contractc.frontends.pydantic.scope import Node
from contractc.semantic import Semantic

_KEY = "contractc_semantic"


@dataclass(frozen=True, slots=True)
class Marked:
    semantic: Semantic
    node: Node
    """Without the mark."""
    key: Hashable
    """The same for each use of one semantic type."""


def marked(node: Node) -> Marked | None:
    """None also where a use has added a constraint, which makes it another type."""
    if "metadata" not in node or _KEY not in node["metadata"]:
        return None
    semantic, original = node["metadata"][_KEY]
    if _settings(node) != _settings(original) or _as_declared(semantic) not in (None, _settings(node)):
        return None
    is_leaf = not any(isinstance(value, dict | list) for key, value in node.items() if key != "metadata")
    key = (semantic, repr(_settings(node)) if is_leaf else id(node))
    return Marked(semantic, {**node, "metadata": original.get("metadata", {})}, key)


@lru_cache(maxsize=1024)
def _as_declared(semantic: Semantic) -> dict[str, object] | None:
    """Pydantic applies a field's `= Field(...)` before the mark, so only the alias itself shows what was added."""
    alias = getattr(sys.modules.get(semantic.module), semantic.name, None)
    if semantic not in getattr(alias, "__metadata__", ()):
        return None
    return _settings(schema_of(alias, semantic.name, semantic.module, None)[0])


def _settings(node: Node) -> dict[str, object]:
    """Pydantic tidies inner nodes afterwards, so only their presence counts. Strictness changes no JSON type."""
    own = {key: value for key, value in node.items() if key not in ("metadata", "strict")}
    return {key: None if isinstance(value, dict | list) else value for key, value in own.items()}
