"""How well each tool tells a language model what it takes and gives: findings, and scores out of 100."""

from contractc.commands.lint.checks import lint
from contractc.commands.lint.report import Report, as_json, as_text

__all__ = ["Report", "as_json", "as_text", "lint"]
