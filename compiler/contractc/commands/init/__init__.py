"""Drafting a config from what a project holds. Its code is parsed, never run."""

from contractc.commands.init.survey import survey

__all__ = ["survey"]
