"""Reads functions as tools: `discovery` finds them, `signature` reads them, and a `Toolbox` makes the IR."""

from contractc.frontends.signatures.configuring import mapped_types
from contractc.frontends.signatures.discovery import declared_tools, member_tools
from contractc.frontends.signatures.found import Found
from contractc.frontends.signatures.frameworks import is_framework_tool
from contractc.frontends.signatures.signature import Signature
from contractc.frontends.signatures.toolbox import Entry, Toolbox

__all__ = [
    "Entry",
    "Found",
    "Signature",
    "Toolbox",
    "declared_tools",
    "is_framework_tool",
    "mapped_types",
    "member_tools",
]
