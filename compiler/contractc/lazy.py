"""Loading a part of the compiler when it is first used, which may be in the middle of a compilation."""

import sys
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

_AT_START = sys.path[:], sys.dont_write_bytecode


@cache
def _imported(name: str) -> ModuleType:
    """By now the project's folders lead the import path and no bytecode is written, which is meant only for sources."""
    now = sys.path[:], sys.dont_write_bytecode
    sys.path[:], sys.dont_write_bytecode = _AT_START
    try:
        return import_module(name)
    finally:
        sys.path[:], sys.dont_write_bytecode = now


class LazyModule:
    """Import the module itself under `TYPE_CHECKING`, so that mypy and the layers see it."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(_imported(self._name), attribute)
