"""Reads Pydantic's core schema, which keeps the validators, aliases and settings that its JSON Schema loses."""

from contractc.frontends.pydantic.reader import Reader
from contractc.frontends.pydantic.scope import Dumping

__all__ = ["Dumping", "Reader"]
