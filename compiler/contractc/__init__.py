"""A contract compiler: Pydantic models, function signatures and contract files to Zod, JSON Schema and Python."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from contractc.decorator import tool
    from contractc.diagnostics import CompileError, Diagnostic
    from contractc.pipeline import Result, compile

__all__ = ["CompileError", "Diagnostic", "Result", "compile", "tool"]

# Loaded on first use, so that `contractc --help` and a backend's `import contractc` stay quick.
_HOMES = {
    "CompileError": "diagnostics",
    "Diagnostic": "diagnostics",
    "Result": "pipeline",
    "compile": "pipeline",
    "tool": "decorator",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
