"""The live Python types behind the definitions, for running Pydantic beside what was generated."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from contractc.frontends.pydantic.scope import Node


@dataclass(frozen=True, slots=True, eq=False)
class Original:
    """One reading of a named type, as the core schema that was read. Its two views share it."""

    node: Node
    shared: Mapping[str, Node]
    """The nodes that `definition-ref` nodes point to."""
    config: Mapping[str, Any]
    """The settings that reach it from its user."""
