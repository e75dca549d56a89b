"""Contracts as an agent reads them: by name, as schemas, and as verdicts on its own values.

entries      what has a name, and finding it from a loose spelling
schemas      an entry's JSON Schema
validation   the backend's verdict on a value
catalog      the public object
server       the same over MCP
"""

from contractc.commands.catalog.catalog import Catalog

__all__ = ["Catalog"]
