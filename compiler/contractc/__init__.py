"""A contract compiler: Pydantic models, function signatures and contract files to Zod, JSON Schema and Python."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from contractc.catalog import Catalog
    from contractc.decorator import tool
    from contractc.diagnostics import CompileError, Diagnostic
    from contractc.frontends.signatures.models import model_from_function, models_from_class
    from contractc.pipeline import Result, compile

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
    "Catalog": "catalog",
    "CompileError": "diagnostics",
    "Diagnostic": "diagnostics",
    "Result": "pipeline",
    "compile": "pipeline",
    "model_from_function": "frontends.signatures.models",
    "models_from_class": "frontends.signatures.models",
    "tool": "decorator",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
