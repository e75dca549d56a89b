"""What changed between two contracts, and whom each change breaks."""

from contractc.commands.diff.changes import Change
from contractc.commands.diff.contracts import compare

__all__ = ["Change", "compare"]
