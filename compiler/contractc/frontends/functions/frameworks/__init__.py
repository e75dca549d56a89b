"""The agent frameworks, a file each. Their objects are recognised by lineage, so none is imported.

To add one, write a `Framework` and list it here. Its file is the only place that uses its attributes.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from contractc.frontends.functions.found import DiscoveredTool, Found, Unlisted
from contractc.frontends.functions.frameworks import (
    fastmcp,
    google_adk,
    langchain,
    llama_index,
    mcp,
    openai_agents,
    pydantic_ai,
    strands,
)
from contractc.frontends.python.classes import lineage

FRAMEWORKS = tuple(
    each.FRAMEWORK for each in (langchain, mcp, fastmcp, pydantic_ai, openai_agents, google_adk, llama_index, strands)
)

_TOOLS = frozenset(cls for framework in FRAMEWORKS for cls in framework.tools)
_TOOL_CLASSES = frozenset(cls for framework in FRAMEWORKS for cls in framework.tool_classes)
_HOLDERS = frozenset(cls for framework in FRAMEWORKS for cls in framework.holders)
_PEERS = frozenset(cls for framework in FRAMEWORKS for cls in framework.peers)
_MAKERS = frozenset(cls for framework in FRAMEWORKS for cls in framework.makers)
BASE_PACKAGES = frozenset(package for package, _ in _TOOL_CLASSES)
"""Those whose classes users derive their own from."""


def is_framework_tool(value: object) -> bool:
    return not lineage(value).isdisjoint(_TOOL_CLASSES if issubclass(type(value), type) else _TOOLS)


def is_holder(value: object) -> bool:
    return not issubclass(type(value), type) and not lineage(value).isdisjoint(_HOLDERS)


def is_framework_object(value: object) -> bool:
    is_maker = not issubclass(type(value), type) and not lineage(value).isdisjoint(_MAKERS)
    return is_maker or is_holder(value) or is_framework_tool(value)


def framework_tools(value: Any) -> Iterator[Found]:
    return _read(value, (), set())


def _read(value: Any, path: tuple[object, ...], peers_met: set[int]) -> Iterator[Found]:
    """A toolset is read again for each path to it, since each may rename its tools."""
    path = (*path, value)
    if lineage(value) & _PEERS:
        peers_met.add(id(value))

    def within(parts: Iterable[Any]) -> Iterator[Found]:
        for part in parts:
            if id(part) in peers_met or any(part is outer for outer in path):
                continue
            if is_framework_tool(part) or is_holder(part):
                yield from _read(part, path, peers_met)
            elif is_framework_object(part):
                yield Unlisted(part, "makes its tools at run time, and is asked for them only if a source names it")
            else:
                yield Unlisted(part, "has no function or schema to read")

    framework = next(each for each in FRAMEWORKS if lineage(value) & (each.tools | each.holders | each.makers))
    for found in framework.read(value, within):
        if isinstance(found, DiscoveredTool) and not found.path:
            found = replace(found, path=path, first_name=found.name, is_optional=framework.is_optional)
        yield found
