"""The table of operations. A row says what one takes and gives, what it means, when it fails, and how to do without it.

Adding an operation takes a row here, a line in the TypeScript and Python printers, and a test vector.
"""

from collections.abc import Mapping
from typing import get_args

from contractc import ir
from contractc.rules.operations import collections, logic, numbers, parsing, text, times
from contractc.rules.operations.row import Failure, NoAnswer, Operation

OPERATIONS: Mapping[str, Operation] = {
    name: row for topic in (logic, numbers, collections, text, times, parsing) for name, row in topic.ROWS.items()
}
CORE = frozenset(get_args(ir.Op))
"""Those that every emitter of rules prints."""
UPDATES = frozenset({"append", "concat", "insert", "put", "remove", "merge"})
"""The operations whose result is their first operand with a change."""

__all__ = ["CORE", "OPERATIONS", "UPDATES", "Failure", "NoAnswer", "Operation"]
