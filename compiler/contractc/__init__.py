"""A contract compiler: Pydantic models, function signatures and contract files to Zod, JSON Schema and Python."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from contractc.commands.catalog import Catalog
    from contractc.decorator import tool
    from contractc.diagnostics import CompileError, Diagnostic
    from contractc.driver.pipeline import Result, compile
    from contractc.frontends.functions.models import model_from_function, models_from_class

__all__ = [
    "Catalog",
    "CompileError",
    "Diagnostic",
    "Result",
    "compile",
    "model_from_function",
    "models_from_class",
    "tool",
]

# Loaded on first use, so that `contractc --help` and a backend's `import contractc` stay quick.
_HOMES = {
    "Catalog": "commands.catalog",
    "CompileError": "diagnostics",
    "Diagnostic": "diagnostics",
    "Result": "driver.pipeline",
    "compile": "driver.pipeline",
    "model_from_function": "frontends.functions.models",
    "models_from_class": "frontends.functions.models",
    "tool": "decorator",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
