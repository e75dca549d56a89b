"""The reference interpreter, which defines what the IR means. Every target is held to it."""

from contractc.reference.clauses import Violation, check_ensures, check_requires
from contractc.reference.interpreter import evaluate, message, passes
from contractc.reference.validator import Issue, accepts, issues, prepared
from contractc.rules.operations import NoAnswer

__all__ = [
    "Issue",
    "NoAnswer",
    "Violation",
    "accepts",
    "check_ensures",
    "check_requires",
    "evaluate",
    "issues",
    "message",
    "passes",
    "prepared",
]
