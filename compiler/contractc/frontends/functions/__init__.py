"""Reads functions as tools: `discovery` finds them, `signature` reads them, and a `ToolCollector` makes the IR."""

from contractc.frontends.functions.collector import Entry, ToolCollector
from contractc.frontends.functions.configuring import mapped_types
from contractc.frontends.functions.discovery import declared_tools, member_tools
from contractc.frontends.functions.found import DiscoveredTool
from contractc.frontends.functions.frameworks import is_framework_tool
from contractc.frontends.functions.signature import Signature

__all__ = [
    "DiscoveredTool",
    "Entry",
    "Signature",
    "ToolCollector",
    "declared_tools",
    "is_framework_tool",
    "mapped_types",
    "member_tools",
]
