"""What changed between two contracts, and whom each change breaks."""

from contractc.diff.changes import Change
from contractc.diff.contracts import compare

__all__ = ["Change", "compare"]
