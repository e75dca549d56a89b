"""The live Python types behind the definitions, for running Pydantic beside what was generated."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from contractc.frontends.pydantic.scope import Node
from contractc.frontends.pydantic.transports import Transport


@dataclass(frozen=True, slots=True, eq=False)
class Original:
    """One reading of a named type, as the core schema that was read. Its two views share it."""

    node: Node
    shared: Mapping[str, Node]
    """The nodes that `definition-ref` nodes point to."""
    config: Mapping[str, Any]
    """The settings that reach it from its user."""
    transport: Transport | None = None

    def whole_schema(self) -> Any:
        """The node with the shared nodes that it needs, and no others: there may be hundreds."""
        needed: dict[str, Any] = {}
        seen: set[int] = set()
        pending: list[Any] = [self.node]
        while pending:
            part = pending.pop()
            if isinstance(part, dict | list | tuple) and id(part) not in seen:
                seen.add(id(part))
                if isinstance(part, dict) and isinstance(ref := part.get("schema_ref"), str) and ref in self.shared:
                    pending.append(needed.setdefault(ref, self.shared[ref]))
                pending.extend(part.values() if isinstance(part, dict) else part)
        ref = self.node.get("ref")
        top = {"type": "definition-ref", "schema_ref": ref} if ref in needed else self.node
        return {"type": "definitions", "schema": top, "definitions": list(needed.values())}
